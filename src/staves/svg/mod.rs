//! Engraves messages as a picture that needs no font.
//!
//! Distances are in tenths of the space between two lines. On each line of music, y is 0 on the
//! top line of the stave and grows downward.

use std::io::{self, Write};

use super::ast::{Length, Note, Pitch, Symbol};

/// The clef, the head, the flag and the rest, as `<defs>`.
const SHAPES: &str = include_str!("shapes.svg");

/// Pixels to a unit.
const SCALE: f64 = 1.2;

const SPACE: f64 = 10.0;
const STAVE_HEIGHT: f64 = 4.0 * SPACE;
const MARGIN: f64 = 16.0;
const LINE_HEIGHT: f64 = 100.0;
const MESSAGE_GAP: f64 = 16.0;

/// From the start of a stave to its first glyph, and from the room of its last glyph to its end.
const CLEF_ROOM: f64 = 54.0;
const END_ROOM: f64 = 6.0;

/// The room for glyphs on one line.
const MOST_ROOM: f64 = 620.0;

/// From the centre of a head to the middle of its stem.
const STEM_OFFSET: f64 = 5.9;
const STEM_LENGTH: f64 = 35.0;
const FLAG_GAP: f64 = 8.5;

/// Each message starts a new line, and ends with a final bar line.
pub fn write(messages: &[Vec<Symbol>], out: &mut impl Write) -> io::Result<()> {
    let room = messages.iter().map(|symbols| room_of(symbols)).fold(0.0, f64::max).min(MOST_ROOM);
    let line_count: usize = messages.iter().map(|symbols| wrap(symbols).len()).sum();
    let gaps = messages.len().saturating_sub(1) as f64 * MESSAGE_GAP;
    let width = 2.0 * MARGIN + CLEF_ROOM + room + END_ROOM;
    let height = line_count.max(1) as f64 * LINE_HEIGHT + gaps;
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" aria-label="Notes on a stave" width="{:.0}" height="{:.0}" viewBox="0 0 {width} {height}">"#,
        width * SCALE,
        height * SCALE,
    )?;
    out.write_all(SHAPES.as_bytes())?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
    let mut top = (LINE_HEIGHT - STAVE_HEIGHT) / 2.0;
    for symbols in messages {
        let lines = wrap(symbols);
        for (index, line) in lines.iter().enumerate() {
            writeln!(out, r#"<g transform="translate({MARGIN} {top})">"#)?;
            write_line(out, line, room, index + 1 == lines.len())?;
            writeln!(out, "</g>")?;
            top += LINE_HEIGHT;
        }
        top += MESSAGE_GAP;
    }
    writeln!(out, "</svg>")
}

/// A longer note gets more room, as engravers give it.
fn room_of(symbols: &[Symbol]) -> f64 {
    let room = |symbol: &Symbol| {
        symbol.note().map_or(30.0, |note| 24.0 + 4.0 * note.length.sixteenths() as f64)
    };
    symbols.iter().map(room).fold(0.0, |sum, room| sum + room)
}

/// Divides a message into lines of about the same fullness, between words unless they are long.
/// An empty message has one line.
fn wrap(mut symbols: &[Symbol]) -> Vec<&[Symbol]> {
    let mut lines = Vec::new();
    let mut left = room_of(symbols);
    while left > MOST_ROOM {
        let share = left / (left / MOST_ROOM).ceil();
        let count =
            (1..symbols.len()).find(|&count| room_of(&symbols[..count]) >= share).unwrap_or(1);
        let after_word = (count * 2 / 3..count).rfind(|&at| symbols[at] == Symbol::Rest);
        let line;
        (line, symbols) = symbols.split_at(after_word.map_or(count, |rest| rest + 1));
        left -= room_of(line);
        lines.push(line);
    }
    lines.push(symbols);
    lines
}

fn write_line(
    out: &mut impl Write,
    symbols: &[Symbol],
    room: f64,
    is_last: bool,
) -> io::Result<()> {
    // A line is justified unless it is so short that its notes would drift apart.
    let natural = room_of(symbols);
    let room = if natural * 2.0 > room || !is_last { room } else { natural };
    let end = CLEF_ROOM + room + END_ROOM;
    let lines: String =
        (0..5).map(|line| format!("M0 {}H{end}", f64::from(line) * SPACE)).collect();
    writeln!(out, r#"<path d="{lines}" stroke="black" stroke-width=".9"/>"#)?;
    place(out, "clef", 20.0, 3.0 * SPACE)?;
    for (index, symbol) in symbols.iter().enumerate() {
        let x = CLEF_ROOM + room_of(&symbols[..index]) * room / natural;
        match symbol.note() {
            Some(note) => write_note(out, note, x)?,
            None => place(out, "rest", x + 2.0, 2.0 * SPACE)?,
        }
    }
    place(out, if is_last { "final-bar" } else { "bar" }, end, 0.0)
}

fn write_note(out: &mut impl Write, Note { pitch, length }: Note, x: f64) -> io::Result<()> {
    let y = STAVE_HEIGHT - pitch.step() as f64 * SPACE / 2.0;
    let flags = match length {
        Length::Sixteenth => 2,
        Length::Eighth | Length::DottedEighth => 1,
        Length::Quarter => 0,
    };
    // From the middle line up, stems hang down on the left of their heads.
    let (up, flag) = if pitch < Pitch::MIDDLE { (1.0, "flag-up") } else { (-1.0, "flag-down") };
    let (stem, tip) =
        (x + up * STEM_OFFSET, y - up * (STEM_LENGTH + if flags == 2 { FLAG_GAP } else { 0.0 }));
    place(out, "head", x, y)?;
    writeln!(
        out,
        r#"<path d="M{stem:.1} {}V{tip}" stroke="black" stroke-width="1.2"/>"#,
        y - up * 1.8
    )?;
    for index in 0..flags {
        place(out, flag, stem, tip + up * FLAG_GAP * f64::from(index))?;
    }
    if length == Length::DottedEighth {
        // A dot stands in a space, and clear of a flag that hangs beside the head.
        let lift = if pitch.step().is_multiple_of(2) { SPACE / 2.0 } else { 0.0 };
        place(out, "dot", x + if up > 0.0 { 19.0 } else { 12.5 }, y - lift)?;
    }
    Ok(())
}

fn place(out: &mut impl Write, shape: &str, x: f64, y: f64) -> io::Result<()> {
    writeln!(out, r##"<use xlink:href="#{shape}" x="{x:.1}" y="{y}"/>"##)
}
