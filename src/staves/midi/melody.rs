//! Fits the notes of one message to the grid of sixteenths. All times here are in sixteenths.

use super::file::{File, Sounded};
use super::length::{LENGTHS, Timed, check_legato, check_staccato};
use super::{END_MARKER, Part, SLACK, too_many_glyphs};
use crate::Error;
use crate::staves::ast::{Note, Pitch, Stave, Symbol};
use crate::staves::origin::{Moment, Origin};

struct Glyphs {
    room: usize,
    symbols: Vec<Symbol>,
    ticks: Vec<u32>,
}

/// The message in `part`, which may have `room` glyphs.
pub fn stave(file: &File, part: &Part, room: usize) -> Result<Stave, Error> {
    let (track, clock) = (&file.tracks[part.track], file.clock(part.track));
    let are_rests_exact = file.marks(part.track).has_exact_rests;
    let origin = clock.sixteenths(part.start);
    let time = |tick: u32| clock.sixteenths(tick) - origin;
    let mut glyphs = Glyphs { room, symbols: Vec::new(), ticks: Vec::new() };
    let (mut reached, mut silent_from) = (0.0, part.start);
    let mut notes = Vec::with_capacity(part.notes.len());
    for index in part.notes.clone() {
        let (sounded, here) = (track.notes[index], track.moment(part.track, index));
        let pitch = pitch(sounded, here)?;
        let start = time(sounded.start).round();
        if (time(sounded.start) - start).abs() > SLACK {
            let error = here.error("staves::rhythm", "this note starts between two sixteenths");
            return Err(error.with_help(format!(
                "{LENGTHS}: remove triplets and swing, or quantise to sixteenths"
            )));
        }
        // An end marker at the very start may be that of the message before.
        if part.closed.is_some_and(|end| end > part.start && start >= time(end).round()) {
            let message = format!("this note follows the marker `{END_MARKER}`");
            let error = here.error("staves::outside_tune", message);
            return Err(
                error.with_help("move the marker, or start a message with one like `Stave 2`")
            );
        }
        if !sounded.is_released {
            let error = here.error("staves::bad_midi", "this note never ends");
            return Err(error.with_help("export the file again"));
        }
        let (end, next) = (time(sounded.end), track.notes.get(index + 1));
        if next.is_some_and(|next| end > time(next.start) + SLACK || next.start == sounded.start) {
            let message = format!("this note sounds together with note {}", here.note);
            let error = track.moment(part.track, index + 1).error("staves::chord", message);
            return Err(error.with_help("the cipher is one melody: keep one note at a time"));
        }
        let next = next.map(|next| time(next.start));
        let timed = Timed { start: time(sounded.start), end, next, place: here };
        let length = timed.length()?;
        notes.push(timed);
        glyphs.rest(start - reached, are_rests_exact, silent_from)?;
        glyphs.push(Symbol::Note(Note { pitch, length }), sounded.start)?;
        (reached, silent_from) = (start + length.sixteenths() as f64, sounded.end);
    }
    check_staccato(&notes)?;
    check_legato(&notes)?;
    if let Some(end) = part.end {
        glyphs.rest(time(end).round() - reached, are_rests_exact, silent_from)?;
    }
    let Glyphs { symbols, ticks, .. } = glyphs;
    let origin = Origin::Played { track: part.track + 1, notes_before: part.notes.start, ticks };
    Ok(Stave { symbols, origin })
}

impl Glyphs {
    fn push(&mut self, symbol: Symbol, tick: u32) -> Result<(), Error> {
        self.room = self.room.checked_sub(1).ok_or_else(too_many_glyphs)?;
        self.symbols.push(symbol);
        self.ticks.push(tick);
        Ok(())
    }

    /// A silence of any length is one rest, unless the file says that rests are exact.
    fn rest(&mut self, silence: f64, is_exact: bool, tick: u32) -> Result<(), Error> {
        let rests = if is_exact { silence } else { silence.min(1.0) } as usize;
        (0..rests).try_for_each(|_| self.push(Symbol::Rest, tick))
    }
}

fn pitch(sounded: Sounded, here: Moment) -> Result<Pitch, Error> {
    const NAMES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];
    Pitch::all().find(|pitch| pitch.semitone() == sounded.semitone).ok_or_else(|| {
        let name = NAMES[usize::from(sounded.semitone % 12)];
        let octave = i32::from(sounded.semitone / 12) - 1;
        here.error("staves::pitch", format!("{name}{octave} is not one of the cipher's pitches")).with_help(
            "they are the white keys from E4 to F5; check the key signature, octave and transposition",
        )
    })
}
