//! Reads and writes Standard MIDI Files.
//!
//! Reading takes three steps: [`file`] gathers the notes of each track, this module divides them
//! into messages, and [`message`] makes a melody of each. A file holds only how long each note
//! sounds, so its written length comes from [`grid`] or, where that does not fit, from [`unmetered`].

mod channels;
mod clock;
mod errors;
mod fields;
mod file;
mod grid;
mod message;
mod timing;
mod unmetered;
mod write;

use std::collections::BTreeSet;
use std::io::Read;

use self::errors::too_large;
pub use self::file::File;
use self::file::Sounded;
use self::timing::{Part, SLACK};
pub use self::write::bytes;
use crate::report::{Class, Code, counted, joined};
use crate::staves::melody::origin::Origin;
use crate::staves::melody::{MarkKind, Melody};
use crate::staves::notation::pick::Pick;
use crate::{Error, limits};

/// The bytes of a whole file.
pub fn load(reader: impl Read) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    reader.take(limits::MIDI_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(Error::reading)?;
    if bytes.len() > limits::MIDI_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// The number of each track that has notes.
fn tracks_with_notes(file: &File) -> impl Iterator<Item = usize> {
    file.tracks.iter().zip(1..).filter(|(track, _)| !track.notes.is_empty()).map(|(_, n)| n)
}

/// The parts of a file that may each hold a message, within what is `given`.
///
/// They are the whole file, or else each of its tracks; each channel that shares a track; and the
/// fields that vary.
pub fn picks(bytes: &[u8], given: Pick) -> Result<Vec<Pick>, Error> {
    let file = File::parse(bytes, given.channel)?;
    let is_whole = given.track.is_some() || parts(&file).is_ok();
    let is_too_many = tracks_with_notes(&file).count() > limits::CRACKED_TRACKS;
    if given.field.is_some() || !is_whole && is_too_many {
        return Ok(vec![given]);
    }
    let (mut voices, mut coded) = (Vec::from_iter(is_whole.then_some(given)), Vec::new());
    let tracks = file.tracks.iter().zip(1..);
    for (track, number) in tracks.filter(|it| given.track.is_none_or(|given| given == it.1)) {
        let own = Pick { track: (file.tracks.len() > 1).then_some(number), ..given };
        voices.extend((!is_whole && !track.notes.is_empty()).then_some(own));
        let channels = BTreeSet::from_iter(track.notes.iter().map(|note| note.touch.channel));
        let shared = channels.iter().filter(|_| channels.len() > 1);
        voices.extend(shared.map(|&channel| Pick { channel: Some(channel), ..own }));
        let fields = fields::worth_trying(track).into_iter();
        coded.extend(fields.map(|field| Pick { field: Some(field), ..own }));
    }
    Ok(voices.into_iter().chain(coded).take(2 * limits::CRACKED_TRACKS).collect())
}

/// The tracks of a file, with only the channel and the field that are picked.
pub fn open(bytes: &[u8], pick: Pick) -> Result<File, Error> {
    let mut file = File::parse(bytes, pick.channel)?;
    if let Some(field) = pick.field {
        file.tracks.iter_mut().for_each(|track| fields::substitute(track, field));
    }
    Ok(file)
}

/// The messages of the part that is picked.
pub fn read(
    bytes: &[u8],
    pick: Pick,
) -> Result<impl Iterator<Item = Result<Melody, Error>> + use<>, Error> {
    let (mut file, track) = (open(bytes, pick)?, pick.track);
    let parts = match track {
        Some(number) if tracks_with_notes(&file).any(|known| known == number) => {
            divide(&file, number - 1)
        }
        Some(number) => {
            let message = format!("the MIDI file has no notes in a track {number}");
            let error = Error::new(Code::StavesNoNotes, message);
            return Err(error.with_help(track_choices(&file)).at_start());
        }
        None => parts(&file)?,
    };
    if parts.is_empty() {
        let place =
            pick.channel.map(|channel| format!(" on channel {channel}")).unwrap_or_default();
        let error = Error::new(Code::StavesNoNotes, format!("the MIDI file has no notes{place}"));
        return Err(error.with_help("check that the melody's track was exported").at_start());
    }
    let are_all_read = track.is_none() && !file.is_sequential;
    // A pitch bend in a track with no notes moves those of the other tracks.
    let silent = file.tracks.iter().filter(|track| are_all_read && track.notes.is_empty());
    let mut shared: Vec<_> = silent.flat_map(|track| track.marks.clone()).collect();
    shared.sort_by_key(|mark| mark.0.is_advisory());
    shared.truncate(1);
    // A few bytes can stand for any number of rests, so the messages share one allowance.
    let mut room = Some(limits::TUNE_GLYPHS);
    let mut texts: Vec<_> = file.tracks.iter_mut().flat_map(|it| it.texts.drain(..)).collect();
    Ok(parts.into_iter().map_while(move |part| {
        let mut melody = message::melody(&file, &part, &shared, pick.silences, room?);
        if let Ok(Melody { origin: Origin::Played { texts: own, .. }, marks, .. }) = &mut melody {
            *own = std::mem::take(&mut texts);
            // The marks are about pitches and lengths, which a field does not have.
            marks.retain(|_| pick.field.is_none());
        }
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
        let changes = &file.tracks[number - 1].marks;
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
