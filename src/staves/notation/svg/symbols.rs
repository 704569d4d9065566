//! Draws one note or rest.

use std::io::{self, Write};

use crate::staves::glyph::StavePitch;
use crate::staves::melody::{Length, Pitch, Symbol};
use crate::staves::notation::Signs;

/// From the centre of a head to the middle of its stem.
const STEM_OFFSET: f64 = 5.9;
const STEM_LENGTH: f64 = 35.0;
const FLAG_GAP: f64 = 8.5;

/// The room before a head for an accidental, and for a bar line.
const SIGN_ROOM: f64 = 12.0;

/// The room for each further head of a length that is drawn as tied notes.
const TIED_ROOM: f64 = 30.0;

/// A whole note is halved at most this often.
const MOST_HALVINGS: u32 = 6;

const MOST_TIED: usize = 4;

/// The length of one head: a whole note, halved and dotted.
#[derive(Clone, Copy)]
struct NoteValue {
    halvings: u32,
    dots: u32,
}

impl NoteValue {
    /// From the longest to the shortest.
    fn all() -> impl Iterator<Item = Self> {
        (0..=MOST_HALVINGS).flat_map(|halvings| [2, 1, 0].map(|dots| Self { halvings, dots }))
    }

    fn ticks(self) -> u64 {
        let plain = u64::from(Length::WHOLE.0 >> self.halvings);
        2 * plain - (plain >> self.dots)
    }

    fn flags(self) -> u32 {
        self.halvings.saturating_sub(2)
    }
}

/// The heads that add up to `length`, and what to write above them if they need a number.
fn values(length: Length) -> (Vec<NoteValue>, Option<String>) {
    let ticks = u64::from(length.or_quarter().0);
    for (notes, time) in [(1, 1), (3, 2), (5, 4), (7, 4), (9, 8)] {
        let fits = |value: &NoteValue| {
            value.ticks() * time == ticks * notes && (notes == 1 || value.dots == 0)
        };
        if let Some(value) = NoteValue::all().find(fits) {
            return (vec![value], (notes > 1).then(|| notes.to_string()));
        }
    }
    let (mut tied, mut left) = (Vec::new(), ticks);
    while let Some(value) = NoteValue::all().find(|value| value.dots == 0 && value.ticks() <= left)
        && tied.len() < MOST_TIED
    {
        left -= value.ticks();
        tied.push(value);
    }
    let longest = tied.first().copied().unwrap_or(NoteValue { halvings: MOST_HALVINGS, dots: 0 });
    if left == 0 { (tied, None) } else { (vec![longest], Some(length.to_string())) }
}

/// The room before the head of `symbol`, and from there on. A note with no `caption` gets more
/// room the longer it is.
pub fn room(symbol: Symbol, signs: Signs, caption: Option<f64>) -> (f64, f64) {
    let alteration = symbol.pitch.map_or(0, |pitch| pitch.alteration);
    let accidentals =
        u8::from(signs.accidental.is_some() || alteration != 0) + u8::from(alteration < -1);
    let before = SIGN_ROOM * f64::from(accidentals + u8::from(signs.has_bar_line));
    let tied = TIED_ROOM * (values(symbol.length).0.len() - 1) as f64;
    let sixteenths = symbol.length.or_quarter().sixteenths().clamp(1.0, 6.0);
    (
        before,
        tied + if symbol.is_rest() { 30.0 } else { caption.unwrap_or(24.0 + 4.0 * sixteenths) },
    )
}

fn height(pitch: Pitch) -> f64 {
    STAVE_HEIGHT - f64::from(pitch.steps() - StavePitch::BOTTOM_LINE) * SPACE / 2.0
}

/// The least and the greatest y of a head.
pub fn extent(symbols: &[Symbol]) -> (f64, f64) {
    let heights = symbols.iter().filter_map(|symbol| symbol.pitch).map(height);
    heights.fold((0.0, STAVE_HEIGHT), |(top, bottom), y| (y.min(top), y.max(bottom)))
}

/// Draws `symbol` with its first head at `x`. The default cipher has every head hollow.
pub fn write(
    out: &mut impl Write,
    symbol: Symbol,
    signs: Signs,
    x: f64,
    is_hollow: bool,
) -> io::Result<()> {
    let (values, number) = values(symbol.length);
    let y = symbol.pitch.map_or(2.0 * SPACE, height);
    write_signs(out, signs, x, y)?;
    for (value, index) in values.into_iter().zip(0..) {
        let x = x + TIED_ROOM * f64::from(index);
        match symbol.pitch {
            None if is_hollow => place(out, "rest", x + 2.0, 2.0 * SPACE)?,
            None => write_rest(out, value, x + 2.0)?,
            Some(_) => write_note(out, value, x, y, is_hollow)?,
        }
        if index > 0 && !symbol.is_rest() {
            let bow = if y > 2.0 * SPACE { 7.0 } else { -7.0 };
            let (start, width) = (x - TIED_ROOM + 3.0, TIED_ROOM - 6.0);
            let curve = format!("M{start:.1} {}q{} {bow} {width} 0", y + bow, width / 2.0);
            writeln!(out, r#"<path d="{curve}" fill="none" stroke="black" stroke-width="1.2"/>"#)?;
        }
    }
    number.map_or(Ok(()), |number| {
        let y = y.min(-6.0) - 12.0;
        writeln!(out, r#"<text class="tuplet" x="{x:.1}" y="{y}" font-size="10" font-style="italic" text-anchor="middle">{number}</text>"#)
    })
}

fn write_signs(out: &mut impl Write, signs: Signs, x: f64, y: f64) -> io::Result<()> {
    let shapes: &[&str] = match signs.accidental {
        None => &[],
        Some(..-1) => &["flat", "flat"],
        Some(-1) => &["flat"],
        Some(0) => &["natural"],
        Some(1) => &["sharp"],
        Some(2..) => &["double-sharp"],
    };
    for (shape, index) in shapes.iter().zip(0..) {
        place(out, shape, x - 15.5 - 8.0 * f64::from(index), y)?;
    }
    if signs.has_bar_line { place(out, "bar", x - 16.0, 0.0) } else { Ok(()) }
}

fn write_note(
    out: &mut impl Write,
    value: NoteValue,
    x: f64,
    y: f64,
    is_hollow: bool,
) -> io::Result<()> {
    let above = (1..).map(|line| -SPACE * f64::from(line)).take_while(|&line| line >= y);
    let below =
        (1..).map(|line| STAVE_HEIGHT + SPACE * f64::from(line)).take_while(|&line| line <= y);
    above.chain(below).try_for_each(|line| place(out, "ledger", x, line))?;
    let head = match value.halvings {
        0 => "whole-head",
        2.. if !is_hollow => "filled-head",
        _ => "head",
    };
    place(out, head, x, y)?;
    // From the middle line up, stems hang down on the left of their heads.
    let (up, flag) = if y > 2.0 * SPACE { (1.0, "flag-up") } else { (-1.0, "flag-down") };
    if value.halvings > 0 {
        let length = STEM_LENGTH + FLAG_GAP * f64::from(value.flags().saturating_sub(1));
        let (stem, tip) = (x + up * STEM_OFFSET, y - up * length.max((y - 2.0 * SPACE).abs()));
        let start = y - up * 1.8;
        writeln!(out, r#"<path d="M{stem:.1} {start}V{tip}" stroke="black" stroke-width="1.2"/>"#)?;
        for index in 0..value.flags() {
            place(out, flag, stem, tip + up * FLAG_GAP * f64::from(index))?;
        }
    }
    // A dot stands in a space, and clear of a flag that hangs beside the head.
    let lift = if y % SPACE == 0.0 { SPACE / 2.0 } else { 0.0 };
    let gap = if up > 0.0 && value.flags() > 0 { 19.0 } else { 12.5 };
    write_dots(out, value, x + gap, y - lift)
}

fn write_rest(out: &mut impl Write, value: NoteValue, x: f64) -> io::Result<()> {
    match value.halvings {
        0 => place(out, "rest", x, 1.5 * SPACE)?,
        1 => place(out, "rest", x, 2.0 * SPACE)?,
        2 => place(out, "quarter-rest", x, 2.0 * SPACE)?,
        _ => (0..value.flags()).map(f64::from).try_for_each(|index| {
            let highest = if value.flags() > 2 { SPACE } else { 2.0 * SPACE };
            place(out, "rest-hook", x - 3.0 * index, highest + SPACE * index)
        })?,
    }
    write_dots(out, value, x + 11.0, 1.5 * SPACE)
}

fn write_dots(out: &mut impl Write, value: NoteValue, x: f64, y: f64) -> io::Result<()> {
    (0..value.dots).try_for_each(|index| place(out, "dot", x + 5.5 * f64::from(index), y))
}

pub const SPACE: f64 = 10.0;

pub const STAVE_HEIGHT: f64 = 4.0 * SPACE;

pub fn place(out: &mut impl Write, shape: &str, x: f64, y: f64) -> io::Result<()> {
    writeln!(out, r##"<use xlink:href="#{shape}" x="{x:.1}" y="{y}"/>"##)
}
