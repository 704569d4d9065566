//! Staves with their captions, and the key's table, for people.

use std::io::{self, Write};

use crate::staves::ast::{Length, Note, Stave, Symbol};
use crate::staves::key::Layout;
use crate::staves::{Key, ascii, cipher};

/// Columns for each glyph: enough for `1/16` and a gap.
const SPACING: usize = 5;

/// Columns for the names of the rows.
const GUTTER: usize = 7;

const USUAL_WIDTH: usize = 80;

pub fn width() -> usize {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured =
        || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into());
    asked.filter(|&columns| columns > 0).or_else(measured).unwrap_or(USUAL_WIDTH)
}

fn fraction(length: Length) -> &'static str {
    ["1/16", "1/8", "3/16", "1/4"][length.sixteenths() - 1]
}

pub fn write_stave(
    out: &mut impl Write,
    stave: &Stave,
    number: usize,
    key: &Key,
    width: usize,
) -> io::Result<()> {
    let letter = |symbol: Symbol| cipher::letter(symbol, key).unwrap_or('?');
    let title: Vec<char> = format!("stave {number}: ")
        .chars()
        .chain(stave.symbols.iter().copied().map(letter))
        .collect();
    let mut left = &title[..];
    while !left.is_empty() {
        let space = left.get(..width).and_then(|line| line.iter().rposition(|&c| c == ' '));
        let end = space.filter(|_| left.len() > width).map_or(width.min(left.len()), |at| at + 1);
        let part;
        (part, left) = left.split_at(end);
        writeln!(out, "{}", String::from_iter(part).trim_end())?;
    }
    writeln!(out)?;
    for symbols in stave.symbols.chunks((width.saturating_sub(GUTTER + 1) / SPACING).max(1)) {
        for row in ascii::draw::rows(symbols, SPACING).skip_while(|row| row.trim().is_empty()) {
            writeln!(out, "{}", format!("{:GUTTER$}{row}", "").trim_end())?;
        }
        let mut caption = |name: &str, of_rest: &str, of_note: &dyn Fn(Note) -> String| {
            let cells =
                symbols.iter().map(|symbol| symbol.note().map_or(of_rest.to_owned(), of_note));
            let cells: String = cells.map(|cell| format!("{cell:SPACING$}")).collect();
            writeln!(out, "{}", format!("{name:GUTTER$} {cells}").trim_end())
        };
        caption("pitch", "rest", &|note| note.pitch.to_string())?;
        caption("length", "", &|note| fraction(note.length).to_owned())?;
        caption("letter", "", &|note| letter(Symbol::Note(note)).to_string())?;
        writeln!(out)?;
    }
    Ok(())
}

pub fn write_key(out: &mut impl Write, key: &Key) -> io::Result<()> {
    let layout = key.layout();
    let mut notes: Vec<Note> = Note::all().collect();
    notes.sort_by_key(|&note| layout.cell(note));
    notes.dedup_by_key(|note| layout.cell(*note));
    let row = |name: &str, notes: &[Note], cell: &dyn Fn(Note) -> String| {
        let cells: String = notes.iter().map(|&note| format!("{:3}", cell(note))).collect();
        format!("{name:GUTTER$} {cells}").trim_end().to_owned()
    };
    let heading = row("", &notes[..layout.columns()], &|note| match layout {
        Layout::Names => note.pitch.name().to_string(),
        Layout::Pitches => note.pitch.to_string(),
    });
    writeln!(out, "key {key}\n\n{heading}")?;
    notes.chunks(layout.columns()).try_for_each(|notes| {
        let letter = |note| key.letter(note).unwrap_or('_').to_string();
        writeln!(out, "{}", row(fraction(notes[0].length), notes, &letter))
    })
}
