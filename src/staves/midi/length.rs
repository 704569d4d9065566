//! Finds the length that a note was written with from how long it sounds, in sixteenths.

use crate::Error;
use crate::staves::ast::Length;
use crate::staves::origin::Moment;

pub const LENGTHS: &str = "the cipher's notes last 1, 2, 3 or 4 sixteenths";
const AS_WRITTEN: &str = "export the notes at their written lengths";

/// How far past its length a note may sound into a silence.
const OVERHANG: f64 = 0.1;

/// The part of its length that a note must sound. With less, a quarter that is cut short could not
/// be told from a dotted eighth and a rest.
const FULLNESS: f64 = 0.78;

/// The same for a sixteenth, which only has to be told from a thirty-second.
const SIXTEENTH_FULLNESS: f64 = 0.6;

/// How long a note played legato may sound, and how short one may that was not cut, in lengths.
const LEGATO: f64 = 1.15;
const UNCUT: f64 = 0.98;

/// An end this near to the grid was put there.
const ON_GRID: f64 = 0.02;

/// Notes are cut alike if the fullest is at most this many times as full as the least.
const ALIKE: f64 = 1.05;

/// When one note sounds.
#[derive(Clone, Copy)]
pub struct Timed {
    pub start: f64,
    pub end: f64,
    /// The start of the next note.
    pub next: Option<f64>,
    pub place: Moment,
}

impl Timed {
    pub fn length(self) -> Result<Length, Error> {
        // A note that ends on the grid may have had only its start moved.
        let ends_on_grid = (self.end - self.end.round()).abs() < ON_GRID;
        let by_grid = fit(self.room().min(self.end - self.start.round())).filter(|_| ends_on_grid);
        match (fit(self.duration()), by_grid) {
            (Some(played), Some(other)) if played != other => {
                let message = format!("this note is an early {other}, or a {played} cut short");
                Err(self.place.error("staves::length", message).with_help("quantise to sixteenths"))
            }
            (played, _) => played.or(by_grid).ok_or_else(|| self.no_length()),
        }
    }

    /// The grid from this note to the next.
    fn room(self) -> f64 {
        self.next.map_or(f64::INFINITY, |next| next.round() - self.start.round())
    }

    /// A note that reaches the next fills its room, however early or late either is.
    fn duration(self) -> f64 {
        match self.next {
            Some(next) if self.end >= next.min(next.round()) => self.room(),
            _ => self.room().min(self.end - self.start),
        }
    }

    fn no_length(self) -> Error {
        let help = match Length::from_sixteenths(written(self.duration()) as usize) {
            Some(_) => format!("{LENGTHS}; if it is staccato, {AS_WRITTEN}"),
            None => LENGTHS.to_owned(),
        };
        let duration = (self.duration().max(0.0) * 100.0).round() / 100.0;
        let message = format!("this note lasts {duration} sixteenths");
        self.place.error("staves::length", message).with_help(help)
    }
}

/// The least whole length that can sound for `duration`.
fn written(duration: f64) -> f64 {
    (duration - OVERHANG).ceil().max(1.0)
}

fn fit(duration: f64) -> Option<Length> {
    let written = written(duration);
    let fullness = if written == 1.0 { SIXTEENTH_FULLNESS } else { FULLNESS };
    Length::from_sixteenths(written as usize).filter(|_| duration >= written * fullness)
}

/// Refuses a message whose notes are cut unevenly as they read, but alike if some are longer.
///
/// A staccato quarter alone passes for a dotted eighth and a rest. Its neighbours give it away.
pub fn check_staccato(notes: &[Timed]) -> Result<(), Error> {
    let as_read = |note: &Timed| written(note.duration());
    if notes.is_empty() || are_cut_alike(notes, as_read) {
        return Ok(());
    }
    let shortest = notes.iter().map(|note| note.duration()).fold(f64::INFINITY, f64::min);
    for its_length in Length::ALL {
        let held = shortest / its_length.sixteenths() as f64;
        let meant = |note: &Timed| (note.duration() / held).round();
        let fits = |note: &Timed| {
            meant(note) <= note.room() && Length::from_sixteenths(meant(note) as usize).is_some()
        };
        if held < FULLNESS
            && notes.iter().all(fits)
            && are_cut_alike(notes, meant)
            && let Some(note) = notes.iter().find(|note| meant(note) != as_read(note))
        {
            let percent = (held * 100.0).round();
            let message = format!("this note seems to be staccato, at {percent}% of its length");
            return Err(note.place.error("staves::length", message).with_help(AS_WRITTEN));
        }
    }
    Ok(())
}

/// Refuses a note that reads as cut short where others are not, if it may be a shorter one held on.
pub fn check_legato(notes: &[Timed]) -> Result<(), Error> {
    let is_uncut = |note: &Timed| note.duration() >= written(note.duration()) * UNCUT;
    let may_be_held = |note: &&Timed| {
        let duration = note.duration();
        fit(duration).is_some() && duration <= (written(duration) - 1.0) * LEGATO
    };
    let Some(note) = notes.iter().find(may_be_held).filter(|_| notes.iter().any(is_uncut)) else {
        return Ok(());
    };
    let message = "this note is a dotted eighth held too long, or a quarter cut short";
    Err(note.place.error("staves::length", message).with_help(AS_WRITTEN))
}

fn are_cut_alike(notes: &[Timed], length: impl Fn(&Timed) -> f64) -> bool {
    let parts = || notes.iter().map(|note| note.duration() / length(note));
    parts().fold(0.0, f64::max) <= parts().fold(f64::INFINITY, f64::min) * ALIKE
}
