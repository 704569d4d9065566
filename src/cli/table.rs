//! Lays rows of text out in columns.

use std::io::{self, Write};

/// Writes `rows` indented, with the columns that `right_aligned` names aligned to the right.
pub fn write<const N: usize>(
    out: &mut impl Write,
    rows: &[[String; N]],
    right_aligned: &[usize],
) -> io::Result<()> {
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: [usize; N] = std::array::from_fn(|column| widest(column).unwrap_or(0));
    for row in rows {
        let cells = row.iter().zip(widths).enumerate().map(|(column, (cell, width))| {
            match right_aligned.contains(&column) {
                true => format!("  {cell:>width$}"),
                false => format!("  {cell:<width$}"),
            }
        });
        writeln!(out, "{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}
