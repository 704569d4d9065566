//! Reads and writes Standard MIDI Files.
//!
//! Reading takes three steps: [`file`] gathers the notes of each track, this module divides them
//! into messages, and [`melody`] fits each message to the grid of sixteenths that [`clock`] gives,
//! with [`length`] for notes that do not sound just as they were written.

mod clock;
mod file;
mod length;
mod melody;
mod write;

use std::io::Read;
use std::ops::Range;

use self::file::{File, Sounded};
pub use self::write::bytes;
use super::ast::Stave;
use crate::report::{Class, grouped, size};
use crate::{Error, limits};

/// The markers that frame a message. The first is followed by the message's number.
const START_MARKER: &str = "Stave ";
const END_MARKER: &str = "End of stave";

/// The sixteenths by which a note may start off the grid, or run on into the next. A triplet is a
/// third off.
const SLACK: f64 = 0.25;

/// The stretch of one track that holds one message.
struct Part {
    /// An index into [`File::tracks`].
    track: usize,
    notes: Range<usize>,
    start: u32,
    /// Where a marker ends the message.
    closed: Option<u32>,
    /// Known only where rests are exact: other programs pad the end of a track.
    end: Option<u32>,
}

pub fn read(
    reader: impl Read,
) -> Result<impl Iterator<Item = Result<Stave, Error>> + 'static, Error> {
    let mut bytes = Vec::new();
    reader.take(limits::MIDI_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(Error::reading)?;
    if bytes.len() > limits::MIDI_BYTES {
        return Err(too_large());
    }
    let file = File::parse(&bytes)?;
    let parts = parts(&file)?;
    if parts.is_empty() {
        let error = Error::new("staves::no_notes", "the MIDI file has no notes");
        return Err(error.with_help("check that the melody's track was exported").at_start());
    }
    // A few bytes can stand for any number of rests, so the messages share one allowance.
    let mut room = Some(limits::TUNE_GLYPHS);
    Ok(parts.into_iter().map_while(move |part| {
        let stave = melody::stave(&file, &part, room?);
        room = match &stave {
            Ok(stave) => room.map(|room| room - stave.symbols.len()),
            Err(error) => room.filter(|_| error.class() != Class::Limit),
        };
        Some(stave)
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
        if earlier.notes.iter().any(is_unfinished) || !file.marks(0).starts.is_empty() {
            let message = format!("a second voice joins that of track {}", first + 1);
            return Err(later.moment(*second, 0).error("staves::voices", message).with_help(
                "the cipher is one melody: export its track alone, or let the tracks play in turn",
            ));
        }
    }
    let parts = voices.iter().enumerate().map(|(turn, &(index, track))| {
        // The silence before a later track is the earlier ones playing.
        let start = if turn == 0 { 0 } else { track.notes[0].start };
        Part { track: index, notes: 0..track.notes.len(), start, closed: None, end: None }
    });
    Ok(parts.collect())
}

/// Divides a track at the start markers. Every note falls in some part.
fn divide(file: &File, index: usize) -> Vec<Part> {
    let (track, marks) = (&file.tracks[index], file.marks(index));
    let time = |tick| file.clock(index).sixteenths(tick);
    let notes_before =
        |tick: u32| track.notes.partition_point(|note| time(note.start) < time(tick) - SLACK);
    let has_opening = match marks.starts.first() {
        Some(&first) => notes_before(first) > 0,
        None => !track.notes.is_empty() || marks.has_exact_rests,
    };
    let starts: Vec<u32> =
        has_opening.then_some(0).into_iter().chain(marks.starts.iter().copied()).collect();
    let part = |(number, &start): (usize, &u32)| {
        let next = starts.get(number + 1).copied();
        let marked_end = marks.ends.get(marks.ends.partition_point(|&end| end < start));
        let closed = marked_end.copied().filter(|&end| next.is_none_or(|next| end <= next));
        let end = closed.or(next.is_none().then_some(track.end));
        let notes = notes_before(start)..next.map_or(track.notes.len(), notes_before);
        Part { track: index, notes, start, closed, end: end.filter(|_| marks.has_exact_rests) }
    };
    starts.iter().enumerate().map(part).collect()
}

fn too_large() -> Error {
    limit(&size(limits::MIDI_BYTES as u64))
}

fn too_many_glyphs() -> Error {
    limit(&format!("{} notes and rests", grouped(limits::TUNE_GLYPHS as u64)))
}

fn limit(most: &str) -> Error {
    Error::limit("limit::midi", format!("a MIDI file may hold at most {most}"))
        .with_help("split the music into several files")
        .at_start()
}
