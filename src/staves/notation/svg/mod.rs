//! Engraves messages as a picture.
//!
//! Distances are in tenths of the space between two lines. On each line of music, y is 0 on the
//! top line of the stave and grows downward.

mod symbols;
pub mod worksheet;

use std::io::{self, Write};
use std::ops::Range;

use self::symbols::{SPACE, STAVE_HEIGHT, place};
use super::signs;
use crate::staves::melody::Symbol;

/// The clef, the hollow head, the flags and the block rest, as `<defs>`.
const SHAPES: &str = include_str!("shapes.svg");

/// What ordinary notation needs besides: other heads and rests, accidentals and ledger lines.
const MORE_SHAPES: &str = include_str!("more-shapes.svg");

const NAMESPACES: &str =
    r#"xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#;

/// Pixels to a unit.
const SCALE: f64 = 1.2;

const MARGIN: f64 = 16.0;
const MESSAGE_GAP: f64 = 16.0;

/// The room above the highest head or line, and below the lowest.
const CLEARANCE: f64 = 30.0;

/// From the start of a stave to its first symbol, and from the room of its last symbol to its end.
const CLEF_ROOM: f64 = 54.0;
const END_ROOM: f64 = 6.0;

/// The room for symbols on one line.
const MOST_ROOM: f64 = 620.0;

/// The room that a line of captions keeps for its last note.
const LAST_CAPTION: f64 = 30.0;

/// Each message starts a new line, and ends with a final bar line.
pub fn write(messages: &[Vec<Symbol>], is_hollow: bool, out: &mut impl Write) -> io::Result<()> {
    let (mut room, mut height) = (0.0_f64, -MESSAGE_GAP);
    for music in messages.iter().map(|symbols| Music::new(symbols, is_hollow, None)) {
        room = room.max(music.room(0..music.symbols.len()).min(MOST_ROOM));
        let heights = music.lines().into_iter().map(|line| music.extent(line));
        height += MESSAGE_GAP + heights.map(|(top, bottom)| bottom - top).sum::<f64>();
    }
    let width = 2.0 * MARGIN + CLEF_ROOM + room + END_ROOM;
    let height = height.max(STAVE_HEIGHT + 2.0 * CLEARANCE);
    writeln!(
        out,
        r#"<svg {NAMESPACES} role="img" aria-label="Notes on a stave" width="{:.0}" height="{:.0}" viewBox="0 0 {width} {height}">"#,
        width * SCALE,
        height * SCALE,
    )?;
    write_shapes(out, is_hollow)?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
    let mut y = 0.0;
    for music in messages.iter().map(|symbols| Music::new(symbols, is_hollow, None)) {
        for line in music.lines() {
            let (top, bottom) = music.extent(line.clone());
            writeln!(out, r#"<g transform="translate({MARGIN} {})">"#, y - top)?;
            music.write_line(out, line, room)?;
            writeln!(out, "</g>")?;
            y += bottom - top;
        }
        y += MESSAGE_GAP;
    }
    writeln!(out, "</svg>")
}

fn write_shapes(out: &mut impl Write, is_hollow: bool) -> io::Result<()> {
    write!(out, "{SHAPES}{}", if is_hollow { "" } else { MORE_SHAPES })
}

/// One message, and the room that each of its symbols needs.
struct Music<'a> {
    symbols: &'a [Symbol],
    is_hollow: bool,
    /// Whether something is written under its notes.
    is_captioned: bool,
    /// Before each head, and from there on.
    rooms: Vec<(f64, f64)>,
}

impl<'a> Music<'a> {
    /// A longer note gets more room, unless each gets the room of a `caption` under it.
    fn new(symbols: &'a [Symbol], is_hollow: bool, caption: Option<f64>) -> Self {
        let rooms = symbols
            .iter()
            .zip(signs(symbols, true))
            .map(|(&symbol, signs)| symbols::room(symbol, signs, caption));
        Self { symbols, is_hollow, is_captioned: caption.is_some(), rooms: rooms.collect() }
    }

    fn room(&self, range: Range<usize>) -> f64 {
        self.rooms[range].iter().fold(0.0, |sum, (before, after)| sum + before + after)
    }

    /// The least and the greatest y that a line needs.
    fn extent(&self, line: Range<usize>) -> (f64, f64) {
        let (top, bottom) = symbols::extent(&self.symbols[line]);
        (top - CLEARANCE, bottom + CLEARANCE)
    }

    /// Divides the message into lines of about the same fullness, between words unless they are
    /// long. An empty message has one line.
    fn lines(&self) -> Vec<Range<usize>> {
        let (mut lines, mut start, end) = (Vec::new(), 0, self.symbols.len());
        let mut left = self.room(0..end);
        while left > MOST_ROOM {
            // Under captions, a line is filled, and a word is split only if it has a line to itself.
            let share = if self.is_captioned {
                MOST_ROOM - LAST_CAPTION
            } else {
                left / (left / MOST_ROOM).ceil()
            };
            let count = (1..end - start).find(|count| self.room(start..start + count) >= share);
            let count = count.unwrap_or(end - start - 1).max(1);
            let earliest = if self.is_captioned { 1 } else { count * 2 / 3 };
            let after_word = (earliest..count).rfind(|at| self.symbols[start + at].is_rest());
            let line = start..start + after_word.map_or(count, |rest| rest + 1);
            (left, start) = (left - self.room(line.clone()), line.end);
            lines.push(line);
        }
        lines.push(start..end);
        lines
    }

    /// Draws one line, `room` wide unless it is the last and short. Returns the x of each head.
    fn write_line(
        &self,
        out: &mut impl Write,
        line: Range<usize>,
        room: f64,
    ) -> io::Result<Vec<f64>> {
        let (natural, is_last) = (self.room(line.clone()), line.end == self.symbols.len());
        // A line is justified unless it is so short that its notes would drift apart.
        let is_justified = natural * 2.0 > room || !is_last;
        // Captions keep their even spacing, on a stave of the full width.
        let (room, stretch) = match (self.is_captioned, is_justified) {
            (true, _) => (room, (room / natural).min(1.0)),
            (false, true) => (room, room / natural),
            (false, false) => (natural, 1.0),
        };
        let end = CLEF_ROOM + room + END_ROOM;
        let lines: String =
            (0..5).map(|line| format!("M0 {}H{end}", f64::from(line) * SPACE)).collect();
        writeln!(out, r#"<path d="{lines}" stroke="black" stroke-width=".9"/>"#)?;
        place(out, "clef", 20.0, 3.0 * SPACE)?;
        let mut heads = Vec::new();
        // The bar line at the end of a line cancels its accidentals.
        for (index, signs) in line.clone().zip(signs(&self.symbols[line.clone()], true)) {
            let x = CLEF_ROOM + self.room(line.start..index) * stretch + self.rooms[index].0;
            symbols::write(out, self.symbols[index], signs, x, self.is_hollow)?;
            heads.push(x);
        }
        place(out, if is_last { "final-bar" } else { "bar" }, end, 0.0)?;
        Ok(heads)
    }
}
