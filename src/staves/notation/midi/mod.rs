//! Reads and writes Standard MIDI Files.
//!
//! Reading takes three steps: [`file`] gathers the notes of each track, this module divides them
//! into messages, and [`message`] makes a melody of each. A file holds only how long each note
//! sounds, so its written length comes from [`grid`] or, where that does not fit, from [`unmetered`].

mod clock;
mod errors;
mod file;
mod grid;
mod message;
mod timing;
mod unmetered;
mod write;

use std::borrow::Borrow;
use std::io::Read;

use self::errors::too_large;
pub use self::file::File;
use self::file::Sounded;
use self::timing::{Part, SLACK};
pub use self::write::bytes;
use crate::report::{Class, Code, counted, joined};
use crate::staves::melody::{MarkKind, Melody};
use crate::{Error, limits};

/// Reads a whole file.
pub fn open(reader: impl Read) -> Result<File, Error> {
    let mut bytes = Vec::new();
    reader.take(limits::MIDI_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(Error::reading)?;
    if bytes.len() > limits::MIDI_BYTES {
        return Err(too_large());
    }
    File::parse(&bytes)
}

/// The number of each track that has notes.
pub fn tracks_with_notes(file: &File) -> impl Iterator<Item = usize> {
    file.tracks.iter().zip(1..).filter(|(track, _)| !track.notes.is_empty()).map(|(_, n)| n)
}

/// The messages of the track with this number, or else of all tracks.
pub fn read<F: Borrow<File>>(
    file: F,
    track: Option<usize>,
) -> Result<impl Iterator<Item = Result<Melody, Error>>, Error> {
    let parts = match track {
        Some(number) if tracks_with_notes(file.borrow()).any(|known| known == number) => {
            divide(file.borrow(), number - 1)
        }
        Some(number) => {
            let message = format!("the MIDI file has no notes in a track {number}");
            let error = Error::new(Code::StavesNoNotes, message);
            return Err(error.with_help(track_choices(file.borrow())).at_start());
        }
        None => parts(file.borrow())?,
    };
    if parts.is_empty() {
        let error = Error::new(Code::StavesNoNotes, "the MIDI file has no notes");
        return Err(error.with_help("check that the melody's track was exported").at_start());
    }
    let are_all_read = track.is_none() && !file.borrow().is_sequential;
    // A pitch bend in a track with no notes moves those of the other tracks.
    let silent = file.borrow().tracks.iter().filter(|track| are_all_read && track.notes.is_empty());
    let shared: Vec<_> = silent.flat_map(|track| track.pitch_changes.clone()).take(1).collect();
    // A few bytes can stand for any number of rests, so the messages share one allowance.
    let mut room = Some(limits::TUNE_GLYPHS);
    Ok(parts.into_iter().map_while(move |part| {
        let melody = message::melody(file.borrow(), &part, &shared, room?);
        room = match &melody {
            Ok(melody) => room.map(|room| room - melody.symbols.len()),
            Err(error) => room.filter(|_| error.class() != Class::Limit),
        };
        Some(melody)
    }))
}

fn parts(file: &File) -> Result<Vec<Part>, Error> {
    let tracks = file.tracks.iter().enumerate();
    if file.is_sequential {
        return Ok(tracks.flat_map(|(index, _)| divide(file, index)).collect());
    }
    let mut voices: Vec<_> = tracks.clone().filter(|(_, track)| !track.notes.is_empty()).collect();
    if voices.len() <= 1 {
        let voice = voices.pop().or(tracks.clone().next());
        return Ok(voice.map_or_else(Vec::new, |(index, _)| divide(file, index)));
    }
    voices.sort_by_key(|(_, track)| track.notes[0].start);
    let time = |tick| file.clock(0).sixteenths(tick);
    for ((first, earlier), (second, later)) in voices.iter().zip(&voices[1..]) {
        let entry = time(later.notes[0].start);
        let is_unfinished =
            |note: &Sounded| entry <= time(note.start) || entry < time(note.end) - SLACK;
        if earlier.notes.iter().any(is_unfinished) || !file.markers(0).starts.is_empty() {
            let message = format!("a second voice joins that of track {}", first + 1);
            let error = later.midi_place(*second, 0).error(Code::StavesVoices, message);
            return Err(error.with_help(track_choices(file)));
        }
    }
    let parts = voices.iter().enumerate().map(|(turn, &(index, track))| {
        // The silence before a later track is the earlier ones playing.
        let start = if turn == 0 { 0 } else { track.notes[0].start };
        Part { track: index, notes: 0..track.notes.len(), start, closed: None, end: None }
    });
    Ok(parts.collect())
}

fn track_choices(file: &File) -> String {
    const SHOWN: usize = 16;
    let choices = tracks_with_notes(file).take(SHOWN).map(|number| {
        let notes = counted(file.tracks[number - 1].notes.len() as u64, "note");
        let changes = &file.tracks[number - 1].pitch_changes;
        let has_drums = changes.iter().any(|change| change.0 == MarkKind::Drum);
        format!("{number} ({notes}{})", if has_drums { ", drums" } else { "" })
    });
    match joined(choices, "or") {
        choices if choices.is_empty() => "check that the melody's track was exported".to_owned(),
        choices => format!("choose one track: {choices}"),
    }
}

/// Divides a track at the start markers. Every note falls in some part.
fn divide(file: &File, index: usize) -> Vec<Part> {
    let (track, markers) = (&file.tracks[index], file.markers(index));
    let time = |tick| file.clock(index).sixteenths(tick);
    let notes_before =
        |tick: u32| track.notes.partition_point(|note| time(note.start) < time(tick) - SLACK);
    let has_opening = match markers.starts.first() {
        Some(&first) => notes_before(first) > 0,
        None => !track.notes.is_empty() || markers.exact_rest.is_some(),
    };
    let starts: Vec<u32> =
        has_opening.then_some(0).into_iter().chain(markers.starts.iter().copied()).collect();
    let part = |(number, &start): (usize, &u32)| {
        let next = starts.get(number + 1).copied();
        let marked_end = markers.ends.get(markers.ends.partition_point(|&end| end < start));
        let closed = marked_end.copied().filter(|&end| next.is_none_or(|next| end <= next));
        let end = closed.or(next.is_none().then_some(track.end));
        let notes = notes_before(start)..next.map_or(track.notes.len(), notes_before);
        Part { track: index, notes, start, closed, end: markers.exact_rest.and(end) }
    };
    starts.iter().enumerate().map(part).collect()
}
