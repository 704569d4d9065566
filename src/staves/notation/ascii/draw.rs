//! Draws staves in ASCII. Every symbol must have a glyph.

use std::io::{self, Write};

use super::columns::Column;
use super::geometry::{LINE_ROWS, ROWS};
use crate::staves::glyph::{Glyph, StaveLength, StaveNote, glyphs};
use crate::staves::melody::Symbol;

/// Writes the count, then the staves with an empty line between them.
pub fn write(messages: &[Vec<Symbol>], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}", messages.len())?;
    for (index, symbols) in messages.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        for mut row in rows(symbols, 0) {
            row.push('\n');
            out.write_all(row.as_bytes())?;
        }
    }
    Ok(())
}

/// The columns of the stave that [`write`] draws for `symbols`.
pub fn width(symbols: &[Symbol]) -> usize {
    1 + glyphs(symbols).map(|glyph| columns(glyph).count()).sum::<usize>()
}

/// The rows of a stave on which glyphs start at least `spacing` columns apart.
pub fn rows(symbols: &[Symbol], spacing: usize) -> impl Iterator<Item = String> {
    let mut cells = vec![Column::Blank.cells()];
    for glyph in glyphs(symbols) {
        let next = cells.len() + spacing;
        cells.extend(columns(glyph).map(Column::cells));
        cells.resize(cells.len().max(next), Column::Blank.cells());
    }
    (0..ROWS).map(move |row| {
        let empty = if LINE_ROWS.contains(&row) { '-' } else { ' ' };
        cells
            .iter()
            .map(|column| if column[row] == b' ' { empty } else { column[row].into() })
            .collect()
    })
}

/// A glyph, and the gap after it.
fn columns(glyph: Glyph) -> impl Iterator<Item = Column> {
    let parts = match glyph {
        Glyph::Rest => [Some(Column::Rest), None, None],
        Glyph::Note(StaveNote { pitch, length }) => {
            let row = (ROWS - 1 - pitch.step()) as u8;
            let tail = (length != StaveLength::Quarter).then_some(Column::Tail(row, length));
            [Some(Column::Head(row)), Some(Column::Stem(row)), tail]
        }
    };
    parts.into_iter().flatten().chain([Column::Blank])
}
