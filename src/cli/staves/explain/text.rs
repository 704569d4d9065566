//! Melodies with the letter of each note, and the scheme's table, for people.

use std::io::{self, Write};

use super::explainer::Explainer;
use crate::cli::staves::listing;
use crate::report::visible;
use crate::staves::melody::{Melody, Pitch, Symbol};
use crate::staves::notation::ascii;
use crate::staves::scheme::check_glyphs;
use crate::staves::scheme::syntax::written_cell;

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

impl Explainer {
    pub fn write_text(
        &self,
        out: &mut impl Write,
        melody: &Melody,
        number: usize,
    ) -> io::Result<()> {
        let message = self.message(melody).unwrap_or_else(|| {
            let first = |characters: String| characters.chars().next();
            self.characters(melody)
                .filter_map(|characters| characters.map_or(Some('?'), first))
                .collect()
        });
        let guess = if self.is_guess { ", at a guess" } else { "" };
        self.write_folded(out, &format!("stave {number}{guess}: {message}"))?;
        writeln!(out)?;
        let letters =
            self.characters(melody).map(|letters| letters.unwrap_or_else(|| "?".to_owned()));
        if self.scheme.is_plain && check_glyphs(melody).is_ok() {
            return self.write_staves(out, &melody.symbols, letters);
        }
        let name = if self.scheme.digits.is_some() { "digit" } else { "letter" };
        let has_beats = self.scheme.beats().is_some();
        let cells =
            letters.zip(self.scheme.beats_of(&melody.symbols)).map(|(letters, beat)| match beat {
                _ if letters.trim().is_empty() => letters,
                Ok(None) => letters,
                Ok(Some(beat)) => format!("{beat:<4} {letters}"),
                Err(_) => format!("{:4} {letters}", "?"),
            });
        let heading = if has_beats { format!("beat {name}") } else { name.to_owned() };
        listing::write_table(out, melody, (&heading, cells))?;
        writeln!(out)
    }

    /// Breaks `text` after spaces, where it has any.
    fn write_folded(&self, out: &mut impl Write, text: &str) -> io::Result<()> {
        let (text, width) = (Vec::from_iter(text.chars()), self.width);
        let mut left = &text[..];
        while !left.is_empty() {
            let space = left.get(..width).and_then(|line| line.iter().rposition(|&c| c == ' '));
            let end =
                space.filter(|_| left.len() > width).map_or(width.min(left.len()), |at| at + 1);
            let part;
            (part, left) = left.split_at(end);
            writeln!(out, "{}", String::from_iter(part).trim_end())?;
        }
        Ok(())
    }

    fn write_staves(
        &self,
        out: &mut impl Write,
        symbols: &[Symbol],
        mut letters: impl Iterator<Item = String>,
    ) -> io::Result<()> {
        for symbols in symbols.chunks((self.width.saturating_sub(GUTTER + 1) / SPACING).max(1)) {
            for row in ascii::draw::rows(symbols, SPACING).skip_while(|row| row.trim().is_empty()) {
                writeln!(out, "{}", format!("{:GUTTER$}{row}", "").trim_end())?;
            }
            let pitch =
                |symbol: &Symbol| symbol.pitch.map_or("rest".to_owned(), |pitch| pitch.to_string());
            let length = |symbol: &Symbol| {
                symbol.pitch.map(|_| symbol.length.to_string()).unwrap_or_default()
            };
            write_row(out, ("pitch", GUTTER), symbols.iter().map(pitch), SPACING)?;
            write_row(out, ("length", GUTTER), symbols.iter().map(length), SPACING)?;
            write_row(out, ("letter", GUTTER), letters.by_ref().take(symbols.len()), SPACING)?;
            writeln!(out)?;
        }
        Ok(())
    }

    /// The table of the scheme, folded to the width.
    pub fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let (scheme, key) = (&self.scheme, self.scheme.key());
        match &key {
            Some(key) => writeln!(out, "key {key}")?,
            None => writeln!(out, "scheme {}", visible(self.name.as_deref().unwrap_or_default()))?,
        }
        let names = || scheme.rows.iter().map(|row| row.when.to_string().len());
        let gutter = names().fold(GUTTER, usize::max);
        let spacing =
            scheme.notes.iter().map(|note| note.to_string().len() + 1).fold(3, usize::max);
        let count = match key {
            Some(_) => scheme.notes.len(),
            None => (self.width.saturating_sub(gutter + 1) / spacing).max(1),
        };
        let shown = |&cell: &Option<char>| match cell {
            Some(character) if !" _".contains(character) => character.to_string(),
            _ => written_cell(cell),
        };
        for (part, notes) in scheme.notes.chunks(count).enumerate() {
            writeln!(out)?;
            write_row(out, ("", gutter), notes.iter().map(Pitch::to_string), spacing)?;
            for row in &scheme.rows {
                let cells = row.cells.iter().skip(part * count).take(count).map(shown);
                write_row(out, (&row.when.to_string(), gutter), cells, spacing)?;
            }
        }
        Ok(())
    }
}

fn write_row(
    out: &mut impl Write,
    (name, gutter): (&str, usize),
    cells: impl Iterator<Item = String>,
    spacing: usize,
) -> io::Result<()> {
    let cells: String = cells.map(|cell| format!("{cell:spacing$}")).collect();
    writeln!(out, "{}", format!("{name:gutter$} {cells}").trim_end())
}
