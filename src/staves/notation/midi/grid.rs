//! Fits notes to the grid of sixteenths, though they sound a little early, late, long or short.

use super::timing::{Played, SLACK, Written};
use crate::staves::melody::MarkKind;

/// How far past its length a note may sound into a silence.
const OVERHANG: f64 = 0.1;

/// The part of its length that a note must sound. With less, a quarter that is cut short could not
/// be told from a dotted eighth and a rest.
pub const FULLNESS: f64 = 0.78;

/// The same for a sixteenth, which only has to be told from a thirty-second.
const SIXTEENTH_FULLNESS: f64 = 0.6;

/// How long a note played legato may sound, and how short one may that was not cut, in lengths.
const LEGATO: f64 = 1.15;
const UNCUT: f64 = 0.98;

/// An end this near to the grid was put there.
const ON_GRID: f64 = 0.02;

/// Notes are cut alike if the fullest is at most this many times as full as the least.
const ALIKE: f64 = 1.05;

const QUARTER: f64 = 4.0;

/// The lengths above a quarter that one note head can have.
const LONG_VALUES: [f64; 6] = [6.0, 8.0, 12.0, 16.0, 24.0, 32.0];

/// The index of the first note that does not fit, and why.
pub type Misfit = (usize, MarkKind);

pub fn fit(played: &[Played]) -> Result<Vec<Written>, Misfit> {
    let (mut notes, mut written) = (Vec::new(), Vec::new());
    for (index, &Played { start, end, next }) in played.iter().enumerate() {
        if (start - start.round()).abs() > SLACK {
            return Err((index, MarkKind::OffGrid));
        }
        let end = end.ok_or((index, MarkKind::NeverEnds))?;
        if next == Some(start) {
            return Err((index + 1, MarkKind::Chord));
        }
        if next.is_some_and(|next| end > next + SLACK) {
            return Err((index + 1, MarkKind::Overlap));
        }
        let note = Timed { start, end, next };
        written.push((start.round(), note.length().map_err(|why| (index, why))?));
        notes.push(note);
    }
    check_staccato(&notes)?;
    check_long_notes(&notes, &written)?;
    check_legato(&notes)?;
    Ok(written)
}

/// `played` with every note lengthened by one factor, so that the fullest reaches the next.
pub fn sustained(played: &[Played]) -> Vec<Played> {
    let part = |note: &Played| Some((note.end? - note.start) / (note.next? - note.start));
    let fullest = played.iter().filter_map(part).reduce(f64::max);
    let fullest = fullest.filter(|&part| part > 0.0 && part < 1.0).unwrap_or(1.0);
    let sustain = |&note: &Played| Played {
        end: note.end.map(|end| note.start + (end - note.start) / fullest),
        ..note
    };
    played.iter().map(sustain).collect()
}

/// A note that starts near the grid and ends by the next.
#[derive(Clone, Copy)]
struct Timed {
    start: f64,
    end: f64,
    next: Option<f64>,
}

impl Timed {
    fn length(self) -> Result<f64, MarkKind> {
        // A note that ends on the grid may have had only its start moved.
        let ends_on_grid = (self.end - self.end.round()).abs() < ON_GRID;
        let to_its_end = self.room().min(self.end - self.start.round());
        match (full_length(self.duration()), full_length(to_its_end).filter(|_| ends_on_grid)) {
            (Some(played), Some(other)) if played != other && played <= QUARTER => {
                Err(MarkKind::EarlyOrCut(other, played))
            }
            (played, by_grid) => (by_grid.or(played).map(|length| length.min(self.room())))
                .ok_or(MarkKind::OddLength(self.duration().max(0.0))),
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
}

/// The least whole length that can sound for `duration`. A long note that is cut loses several
/// sixteenths, so it takes the next length of a note head.
fn least_length(duration: f64) -> f64 {
    let whole = (duration - OVERHANG).ceil().max(1.0);
    let is_cut = whole > QUARTER && whole - duration > OVERHANG;
    LONG_VALUES.into_iter().find(|&value| is_cut && value >= whole).unwrap_or(whole)
}

fn full_length(duration: f64) -> Option<f64> {
    let length = least_length(duration);
    let fullness = if length == 1.0 { SIXTEENTH_FULLNESS } else { FULLNESS };
    (duration >= length * fullness).then_some(length)
}

/// Finds a message whose notes are cut unevenly as they read, but alike if some are longer.
///
/// A staccato quarter alone passes for a dotted eighth and a rest. Only its neighbours show the cut.
fn check_staccato(notes: &[Timed]) -> Result<(), Misfit> {
    let as_read = |note: &Timed| least_length(note.duration());
    if notes.is_empty() || are_cut_alike(notes, as_read) {
        return Ok(());
    }
    let shortest = notes.iter().map(|note| note.duration()).fold(f64::INFINITY, f64::min);
    for its_length in [1.0, 2.0, 3.0, QUARTER] {
        let held = shortest / its_length;
        let meant = |note: &Timed| (note.duration() / held).round();
        if held < FULLNESS
            && notes.iter().all(|note| meant(note) <= note.room().min(QUARTER))
            && are_cut_alike(notes, meant)
            && let Some(index) = notes.iter().position(|note| meant(note) != as_read(note))
        {
            return Err((index, MarkKind::Staccato(held)));
        }
    }
    Ok(())
}

/// In inexact playing, a long note that no note head has is one that was let go early or late.
fn check_long_notes(notes: &[Timed], written: &[Written]) -> Result<(), Misfit> {
    let is_inexact = notes.iter().any(|note| (note.start - note.start.round()).abs() > ON_GRID);
    let is_odd = |&(_, length): &Written| length > QUARTER && !LONG_VALUES.contains(&length);
    let odd = written.iter().position(is_odd).filter(|_| is_inexact);
    odd.map_or(Ok(()), |index| Err((index, MarkKind::OddLength(notes[index].duration()))))
}

/// Finds a note that reads as cut short where others are not, if it may be a shorter one held on.
fn check_legato(notes: &[Timed]) -> Result<(), Misfit> {
    let is_uncut = |note: &Timed| note.duration() >= least_length(note.duration()) * UNCUT;
    let may_be_held = |note: &Timed| {
        full_length(note.duration())
            .is_some_and(|length| length <= QUARTER && note.duration() <= (length - 1.0) * LEGATO)
    };
    let held = notes.iter().position(may_be_held).filter(|_| notes.iter().any(is_uncut));
    held.map_or(Ok(()), |index| Err((index, MarkKind::HeldOrCut)))
}

fn are_cut_alike(notes: &[Timed], length: impl Fn(&Timed) -> f64) -> bool {
    let parts = || notes.iter().map(|note| note.duration() / length(note));
    parts().fold(0.0, f64::max) <= parts().fold(f64::INFINITY, f64::min) * ALIKE
}
