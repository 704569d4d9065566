//! Draws piano rolls as SVG: time runs to the right, and pitch upward.

use std::io::{self, Write};

use super::midi::File;
use super::svg::worksheet::escaped;
use crate::report::shorten;
use crate::staves::melody::{Length, Symbol, starts};

/// In pixels.
const KEY_HEIGHT: f64 = 6.0;
const SIXTEENTH_WIDTH: f64 = 6.0;
const TITLE_HEIGHT: f64 = 24.0;
const MARGIN: f64 = 10.0;

/// Time is stretched or squeezed to make the longest roll this wide.
const WIDTHS: (f64, f64) = (600.0, 4000.0);

pub struct Roll {
    title: String,
    /// The start and the end of each note in sixteenths, and its MIDI number.
    notes: Vec<(f64, f64, i32)>,
}

/// A roll for each track that has notes, or only for the `chosen` one.
pub fn of_tracks(file: &File, chosen: Option<usize>) -> Vec<Roll> {
    let tracks = file.tracks.iter().enumerate();
    let tracks = tracks.filter(|(index, _)| chosen.is_none_or(|number| number == index + 1));
    let rolls = tracks.map(|(index, track)| {
        let name = track.texts.iter().find(|text| text.kind == "name");
        let name = name.map(|name| format!(": {}", shorten(&name.text))).unwrap_or_default();
        let time = |tick| file.clock(index).sixteenths(tick);
        let notes = track.notes.iter().map(|it| (time(it.start), time(it.end), it.semitone.into()));
        Roll { title: format!("Track {}{name}", index + 1), notes: notes.collect() }
    });
    rolls.filter(|roll| !roll.notes.is_empty()).collect()
}

pub fn of_messages(messages: &[Vec<Symbol>]) -> Vec<Roll> {
    let roll = |(symbols, number): (&Vec<Symbol>, usize)| {
        let is_timed = symbols.iter().any(|symbol| symbol.length != Length::NONE);
        let notes =
            symbols.iter().zip(starts(symbols)).zip(0..).filter_map(|((symbol, start), at)| {
                let start = start as f64 / f64::from(Length::SIXTEENTH.0);
                let start = if is_timed { start } else { 4.0 * f64::from(at) };
                Some((
                    start,
                    start + symbol.length.or_quarter().sixteenths(),
                    symbol.pitch?.number(),
                ))
            });
        Roll { title: format!("Message {number}"), notes: notes.collect() }
    };
    messages.iter().zip(1..).map(roll).collect()
}

impl Roll {
    /// The highest key, and the height of all from there down to the lowest.
    fn keys(&self) -> (i32, f64) {
        let keys = || self.notes.iter().map(|note| note.2);
        let (low, high) = (keys().min().unwrap_or(0), keys().max().unwrap_or(0));
        (high, f64::from(high - low + 1) * KEY_HEIGHT)
    }
}

pub fn write(rolls: &[Roll], out: &mut impl Write) -> io::Result<()> {
    let end = rolls.iter().flat_map(|roll| &roll.notes).fold(1.0, |end, note| note.1.max(end));
    let room = (end * SIXTEENTH_WIDTH).clamp(WIDTHS.0, WIDTHS.1);
    let height = MARGIN + rolls.iter().map(|roll| TITLE_HEIGHT + roll.keys().1).sum::<f64>();
    let (width, scale) = (room + 2.0 * MARGIN, room / end);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="Piano rolls" viewBox="0 0 {width} {height}">"#
    )?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
    let mut top = 0.0;
    for roll in rolls {
        let ((highest, height), title) = (roll.keys(), escaped(&roll.title));
        top += TITLE_HEIGHT;
        writeln!(out, r#"<text x="{MARGIN}" y="{}" font-size="13">{title}</text>"#, top - 6.0)?;
        let frame = format!("M{MARGIN} {top}h{room}v{height}H{MARGIN}Z");
        writeln!(out, r#"<path d="{frame}" fill="none" stroke="black" stroke-width=".3"/>"#)?;
        for &(start, end, key) in &roll.notes {
            let (x, y) = (MARGIN + start * scale, top + f64::from(highest - key) * KEY_HEIGHT);
            let length = ((end - start) * scale).max(1.0);
            writeln!(out, r#"<path d="M{x:.1} {y}h{length:.1}v{KEY_HEIGHT}H{x:.1}Z"/>"#)?;
        }
        top += height;
    }
    writeln!(out, "</svg>")
}
