//! Makes a melody of the notes of one message. All times here are in sixteenths.

use super::errors::too_many_glyphs;
use super::file::File;
use super::timing::{END_MARKER, Part, Played, SLACK};
use super::{grid, unmetered};
use crate::Error;
use crate::report::Code;
use crate::staves::melody::origin::{MidiPlace, Origin};
use crate::staves::melody::{Length, Mark, MarkKind, MarkPlace, Melody, Pitch, Symbol, staccato};
use crate::staves::notation::pick::Silences;

struct Symbols {
    /// How many more there may be.
    room: usize,
    /// How long each rest lasts, if the file says so.
    exact_rest: Option<Length>,
    symbols: Vec<Symbol>,
    places: Vec<(u32, u32)>,
}

/// The message in `part`, which may have `room` symbols. `shared` marks hold for every track.
pub fn melody(
    file: &File,
    part: &Part,
    shared: &[(MarkKind, MidiPlace)],
    silences: Option<Silences>,
    room: usize,
) -> Result<Melody, Error> {
    let (track, clock) = (&file.tracks[part.track], file.clock(part.track));
    let origin = clock.sixteenths(part.start);
    let time = |tick: u32| clock.sixteenths(tick) - origin;
    let played: Vec<Played> = (part.notes.clone())
        .map(|index| Played {
            start: time(track.notes[index].start),
            end: track.notes[index].is_released.then(|| time(track.notes[index].end)),
            next: track.notes.get(index + 1).map(|next| time(next.start)),
        })
        .collect();
    let midi_place = |index: usize| track.midi_place(part.track, part.notes.start + index);

    // An end marker at the very start may be that of the message before.
    if let Some(end) = part.closed.filter(|&end| end > part.start).map(time)
        && let Some(late) = played.iter().position(|note| note.start > end - SLACK)
    {
        let message = format!("this note follows the marker `{END_MARKER}`");
        let error = midi_place(late).error(Code::StavesOutsideTune, message);
        return Err(error.with_help("move the marker, or start a message with one like `Stave 2`"));
    }

    let mut found = [shared, &track.marks].concat();
    let on_grid = grid::fit(&played).or_else(|misfit| match silences {
        Some(Silences::Staccato) => grid::fit(&grid::sustained(&played)).or(Err(misfit)),
        _ => Err(misfit),
    });
    let is_on_grid = on_grid.is_ok();
    let written = on_grid.unwrap_or_else(|(index, kind)| {
        let fitted = unmetered::fit(&played);
        found.push((kind, midi_place(index)));
        let chord = fitted.notes.windows(2).position(|pair| pair[0].0 == pair[1].0);
        if let Some(first) = chord.filter(|_| kind != MarkKind::Chord) {
            found.push((MarkKind::Chord, midi_place(first + 1)));
        }
        let is_ambiguous =
            matches!(kind, MarkKind::EarlyOrCut(..) | MarkKind::HeldOrCut | MarkKind::NeverEnds);
        if fitted.is_estimated || is_ambiguous {
            found.push((MarkKind::EstimatedLengths, midi_place(index)));
        }
        fitted.notes
    });

    let exact_rest = file.markers(part.track).exact_rest;
    let mut all = Symbols { room, exact_rest, symbols: Vec::new(), places: Vec::new() };
    let (mut reached, mut silence_place) = (0.0, (part.notes.start as u32, part.start));
    for ((start, length), index) in written.into_iter().zip(part.notes.clone()) {
        let (note, number) = (track.notes[index], index as u32 + 1);
        all.push_silence(start - reached, silence_place)?;
        let pitch = Pitch::from_number(note.semitone.into());
        all.push(Symbol::note(pitch, Length::from_sixteenths(length)), (number, note.start))?;
        (reached, silence_place) = (start + length, (number, note.end));
    }
    if let Some(end) = part.end {
        all.push_silence(time(end).round() - reached, silence_place)?;
    }

    let Symbols { mut symbols, mut places, .. } = all;
    // A file that says how long its rests last has no other silences.
    let first_detached = staccato::first(&symbols).filter(|_| is_on_grid && exact_rest.is_none());
    match (first_detached, silences) {
        (Some(index), None) => {
            let (note, tick) = places[index];
            let place = MidiPlace { track: part.track + 1, note: note as usize, tick };
            found.push((MarkKind::RestsOrStaccato, place));
        }
        (Some(_), Some(Silences::Staccato)) => {
            let held = staccato::held(&symbols).into_iter().zip(places);
            (symbols, places) = held.filter(|(symbol, _)| symbol.length != Length::NONE).unzip();
        }
        _ => {}
    }
    let marks = found.into_iter().map(|(kind, midi_place)| {
        let is_before = |&(note, _): &(u32, u32)| (note as usize) < midi_place.note;
        Mark { kind, index: places.partition_point(is_before), place: MarkPlace::Midi(midi_place) }
    });
    let marks = marks.collect();
    let touches = track.notes[part.notes.clone()].iter().map(|note| note.touch).collect();
    let origin =
        Origin::Played { track: part.track + 1, notes: places, touches, texts: Vec::new() };
    Ok(Melody { symbols, marks, origin })
}

impl Symbols {
    fn push(&mut self, symbol: Symbol, place: (u32, u32)) -> Result<(), Error> {
        self.room = self.room.checked_sub(1).ok_or_else(too_many_glyphs)?;
        self.symbols.push(symbol);
        self.places.push(place);
        Ok(())
    }

    /// A silence of any length is one rest, unless the file says how long each rest lasts.
    fn push_silence(&mut self, sixteenths: f64, place: (u32, u32)) -> Result<(), Error> {
        // Less than this is an error of rounding.
        const LEAST: f64 = 0.01;
        let (length, count) = match self.exact_rest {
            Some(rest) => (rest, (sixteenths / rest.sixteenths() + LEAST) as usize),
            None => (Length::from_sixteenths(sixteenths), usize::from(sixteenths > LEAST)),
        };
        (0..count).try_for_each(|_| self.push(Symbol::rest(length), place))
    }
}
