//! Gathers the notes and markers of a MIDI file, in ticks.

use std::collections::{BTreeMap, VecDeque};

use bstr::ByteSlice;
use midly::{EventIter, Format, MetaMessage, MidiMessage, Timing, TrackEventKind};

use super::channels::{Channel, bad_controller, retunes};
use super::clock::Clock;
use super::errors::{limit, too_many_glyphs};
use super::timing::{END_MARKER, START_MARKER};
use crate::report::{Code, counted, grouped};
use crate::staves::melody::origin::{MidiPlace, MidiText, Touch};
use crate::staves::melody::{Length, MarkKind};
use crate::staves::notation::EXACT_RESTS;
use crate::{Error, limits};

/// General MIDI's channel 10, counted from 0.
const DRUMS: u8 = 9;

/// `RIFF`, a size, and `RMID`.
const RIFF_HEADER_BYTES: usize = 12;

pub struct File {
    /// Format 2, whose tracks are separate pieces.
    pub is_sequential: bool,
    pub tracks: Vec<Track>,
    /// One for each piece.
    pieces: Vec<(Markers, Clock)>,
}

#[derive(Default)]
pub struct Track {
    /// In order of their starts.
    pub notes: Vec<Sounded>,
    pub end: u32,
    /// The first drum beat, pitch bend, tuning and bad controller.
    pub marks: Vec<(MarkKind, MidiPlace)>,
    pub texts: Vec<MidiText>,
}

#[derive(Clone, Copy)]
pub struct Sounded {
    pub start: u32,
    /// Meaningless unless `is_released`.
    pub end: u32,
    pub semitone: u8,
    pub is_released: bool,
    pub touch: Touch,
}

struct Channels {
    each: [Channel; 16],
    only: Option<u8>,
}

/// What the meta events of a piece say, on whichever of its tracks they stand.
#[derive(Default)]
pub struct Markers {
    pub starts: Vec<u32>,
    pub ends: Vec<u32>,
    /// How long each rest lasts, if the file says so.
    pub exact_rest: Option<Length>,
    /// Ticks, and the microseconds that a quarter lasts from there on.
    tempos: Vec<(u32, u32)>,
}

impl File {
    /// With a `channel`, counted from 1, the others are silent.
    pub fn parse(bytes: &[u8], channel: Option<u8>) -> Result<Self, Error> {
        let mut rest = if bytes.starts_with(b"RIFF") { riff_data(bytes)? } else { bytes };
        let (format, timing, promised) = header(&mut rest)?;
        let is_sequential = format == Format::Sequential;
        let (mut tracks, mut markers) = (Vec::new(), Vec::new());
        let mut room = limits::TUNE_GLYPHS;
        // One track may set up the channels that later ones play on.
        let mut channels = Channels { each: Default::default(), only: channel };
        // Padding after the last track is common, and holds no music.
        while tracks.len() < promised || rest.starts_with(b"MT") {
            let number = tracks.len() + 1;
            match chunk(&mut rest) {
                Some((b"MTrk", events)) if number <= promised => {
                    if is_sequential || markers.is_empty() {
                        markers.push(Markers::default());
                    }
                    let piece = markers.len() - 1;
                    let track =
                        Track::parse(events, number, &mut markers[piece], &mut channels, room)?;
                    room -= track.notes.len();
                    tracks.push(track);
                }
                Some((b"MThd", _)) => return Err(damaged("a second file is joined to its end")),
                _ if number > promised => {
                    let promised = counted(promised as u64, "track");
                    return Err(damaged(&format!("it has more than the {promised} in its header")));
                }
                Some(_) => {}
                None => {
                    return Err(damaged(&format!(
                        "it is cut short in track {number} of {promised}"
                    )));
                }
            }
        }
        let pieces = markers.into_iter().map(|mut markers| {
            markers.starts.sort_unstable();
            markers.ends.sort_unstable();
            let clock = Clock::new(timing, std::mem::take(&mut markers.tempos));
            (markers, clock)
        });
        Ok(Self { is_sequential, tracks, pieces: pieces.collect() })
    }

    pub fn markers(&self, track: usize) -> &Markers {
        &self.piece(track).0
    }

    pub fn clock(&self, track: usize) -> &Clock {
        &self.piece(track).1
    }

    fn piece(&self, track: usize) -> &(Markers, Clock) {
        &self.pieces[if self.is_sequential { track } else { 0 }]
    }
}

/// What follows the name and size of the chunk `data`. Some programs leave its size at zero.
fn riff_data(bytes: &[u8]) -> Result<&[u8], Error> {
    let mut rest = bytes.get(RIFF_HEADER_BYTES..).unwrap_or_default();
    while let Some((&[a, b, c, d, ref size @ ..], after)) = rest.split_first_chunk::<8>() {
        if [a, b, c, d] == *b"data" {
            return Ok(after);
        }
        // Each chunk is padded to an even size.
        let size = u32::from_le_bytes(*size) as usize;
        rest = after.get(size.saturating_add(size % 2)..).unwrap_or_default();
    }
    Err(damaged("its RIFF wrapper has no chunk `data`"))
}

/// Takes one chunk off `rest`: its kind and its content.
fn chunk<'a>(rest: &mut &'a [u8]) -> Option<(&'a [u8; 4], &'a [u8])> {
    let (kind, after) = rest.split_first_chunk()?;
    let (length, after) = after.split_first_chunk()?;
    let (content, after) = after.split_at_checked(u32::from_be_bytes(*length) as usize)?;
    *rest = after;
    Some((kind, content))
}

/// The format, the timing, and the number of tracks.
fn header(rest: &mut &[u8]) -> Result<(Format, Timing, usize), Error> {
    let whole = *rest;
    let Some((b"MThd", &[_, _, tracks_high, tracks_low, unit, ticks, ..])) = chunk(rest) else {
        return Err(damaged("its header is cut short"));
    };
    // midly overflows on the frame rate -128, and accepts a unit of no ticks.
    let has_no_unit = unit == 0x80 || ticks == 0 && (unit == 0 || unit > 0x80);
    match has_no_unit {
        true => Err(damaged("its header gives no unit of time")),
        false => {
            let (header, _) =
                midly::parse(whole).map_err(|_| damaged("its header is malformed"))?;
            Ok((header.format, header.timing, u16::from_be_bytes([tracks_high, tracks_low]).into()))
        }
    }
}

impl Track {
    /// Reads track `number`, which may have `room` notes.
    fn parse(
        bytes: &[u8],
        number: usize,
        markers: &mut Markers,
        channels: &mut Channels,
        room: usize,
    ) -> Result<Self, Error> {
        let mut track = Self::default();
        let mut held = Held::default();
        let mut events = EventIter::new(bytes);
        let mut status = None;
        while let (unread, Some(event)) = (events.unread(), events.next()) {
            let Ok(event) = event else {
                let (delay, its_status, after) =
                    bad_controller(unread, status).ok_or_else(|| {
                        damaged(&format!(
                            "track {number} has a malformed event after tick {}",
                            track.end
                        ))
                    })?;
                track.wait(delay)?;
                track.mark(MarkKind::BadController, number);
                (events, status) = (EventIter::new(after), Some(its_status));
                *events.running_status_mut() = status;
                continue;
            };
            // Some programs carry a running status across meta events, and players go along.
            status = events.running_status().or(status);
            *events.running_status_mut() = status;
            track.wait(event.delta.as_int())?;
            match event.kind {
                TrackEventKind::Midi { channel, message } => {
                    let channel = channel.as_int();
                    if channels.only.is_none_or(|only| only == channel + 1) {
                        let state = &mut channels.each[usize::from(channel)];
                        track.play(number, &mut held, (channel, state), message);
                    }
                }
                // Players stop here, and some programs pad what is left.
                TrackEventKind::Meta(MetaMessage::EndOfTrack) => {
                    if events.map_while(Result::ok).any(|event| starts_note(event.kind)) {
                        return Err(damaged(&format!("track {number} has notes after its end")));
                    }
                    break;
                }
                TrackEventKind::Meta(meta) => {
                    markers.note(meta, track.end);
                    track.add_text(number, meta);
                }
                TrackEventKind::SysEx(message) if retunes(message) => {
                    track.mark(MarkKind::Tuning, number);
                }
                TrackEventKind::SysEx(_) | TrackEventKind::Escape(_) => {}
            }
            if track.notes.len() > room {
                return Err(too_many_glyphs());
            }
        }
        Ok(track)
    }

    fn wait(&mut self, ticks: u32) -> Result<(), Error> {
        let end = self.end.checked_add(ticks);
        self.end = end.ok_or_else(|| limit(&format!("{} ticks", grouped(u32::MAX.into()))))?;
        Ok(())
    }

    fn play(
        &mut self,
        number: usize,
        held: &mut Held,
        (channel, state): (u8, &mut Channel),
        message: MidiMessage,
    ) {
        let tick = self.end;
        match message {
            MidiMessage::NoteOn { key, vel } if vel > 0 => {
                if channel == DRUMS {
                    self.mark(MarkKind::Drum, number);
                }
                held.entry((channel, key.as_int())).or_default().push_back(self.notes.len());
                let semitone = key.as_int();
                let touch =
                    Touch { velocity: vel.as_int(), channel: channel + 1, program: state.program };
                self.notes.push(Sounded {
                    start: tick,
                    end: tick,
                    semitone,
                    is_released: false,
                    touch,
                });
            }
            MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. } => {
                if let Some(index) =
                    held.get_mut(&(channel, key.as_int())).and_then(VecDeque::pop_front)
                {
                    self.notes[index] =
                        Sounded { end: tick, is_released: true, ..self.notes[index] };
                }
            }
            _ => state.follow(message).into_iter().for_each(|kind| self.mark(kind, number)),
        }
    }

    /// Marks the next note of this track, which has this `number`.
    fn mark(&mut self, kind: MarkKind, number: usize) {
        if self.marks.iter().all(|mark| mark.0 != kind) {
            let next = MidiPlace { track: number, note: self.notes.len() + 1, tick: self.end };
            self.marks.push((kind, next));
        }
    }

    fn add_text(&mut self, track: usize, meta: MetaMessage<'_>) {
        let (kind, text) = match meta {
            MetaMessage::TrackName(text) => ("name", text),
            MetaMessage::Text(text) => ("text", text),
            MetaMessage::Lyric(text) => ("lyric", text),
            MetaMessage::Copyright(text) => ("copyright", text),
            MetaMessage::InstrumentName(text) => ("instrument", text),
            MetaMessage::Marker(text) => ("marker", text),
            MetaMessage::CuePoint(text) => ("cue", text),
            _ => return,
        };
        if !text.is_empty() {
            self.texts.push(MidiText { track, tick: self.end, kind, text: text.into() });
        }
    }

    /// The place of one of the notes, if this track has the `index`.
    pub fn midi_place(&self, index: usize, note: usize) -> MidiPlace {
        MidiPlace { track: index + 1, note: note + 1, tick: self.notes[note].start }
    }
}

/// For each channel and key, the notes that still sound. A repeated note may start before the last
/// one is released.
type Held = BTreeMap<(u8, u8), VecDeque<usize>>;

impl Markers {
    fn note(&mut self, meta: MetaMessage<'_>, tick: u32) {
        let is_number = |text: &[u8]| !text.is_empty() && text.iter().all(u8::is_ascii_digit);
        match meta {
            MetaMessage::Tempo(tempo) if tempo > 0 => self.tempos.push((tick, tempo.as_int())),
            MetaMessage::Text(text) => {
                let said = EXACT_RESTS.iter().find(|(_, label)| text.contains_str(label));
                self.exact_rest = self.exact_rest.or(said.map(|&(length, _)| length));
            }
            MetaMessage::Marker(text) if text == END_MARKER.as_bytes() => self.ends.push(tick),
            MetaMessage::Marker(text)
                if text.strip_prefix(START_MARKER.as_bytes()).is_some_and(is_number) =>
            {
                self.starts.push(tick);
            }
            _ => {}
        }
    }
}

fn starts_note(event: TrackEventKind<'_>) -> bool {
    matches!(event, TrackEventKind::Midi { message: MidiMessage::NoteOn { vel, .. }, .. } if vel > 0)
}

fn damaged(how: &str) -> Error {
    Error::new(Code::StavesBadMidi, format!("the MIDI file is damaged: {how}"))
        .with_help("export or copy it again; a MIDI file must be copied as binary, not as text")
        .at_start()
}
