//! Writes all messages on one track, so that any player plays them in turn.

use midly::num::{u4, u7, u15, u24, u28};
use midly::{Format, Header, MetaMessage, MidiMessage, Timing, TrackEvent, TrackEventKind};

use super::errors::{limit, too_large, too_many_glyphs};
use super::timing::{END_MARKER, START_MARKER};
use crate::staves::melody::{Length, Symbol};
use crate::staves::notation::{PAUSE, QUARTERS_A_MINUTE, exact_rests};
use crate::{Error, limits};

/// The usual resolution. A file with a length that this cannot hold gets the ticks of [`Length`].
const QUARTER_TICKS: u32 = 480;
const VELOCITY: u7 = u7::new(80);

/// The least that an event takes, besides any text in it.
const EVENT_BYTES: usize = 4;

/// Every pitch must have a MIDI number from 0 to 127.
pub fn bytes(messages: &[Vec<Symbol>]) -> Result<Vec<u8>, Error> {
    if messages.iter().map(Vec::len).sum::<usize>() > limits::TUNE_GLYPHS {
        return Err(too_many_glyphs());
    }
    // Events take far more memory than the file does, so refuse before making them.
    let notes = messages.iter().flatten().filter(|symbol| !symbol.is_rest()).count();
    let events = 2 * (notes + messages.len());
    if events * EVENT_BYTES + messages.len() * (START_MARKER.len() + END_MARKER.len())
        > limits::MIDI_BYTES
    {
        return Err(too_large());
    }
    let names: Vec<_> =
        (1..=messages.len()).map(|number| format!("{START_MARKER}{number}")).collect();
    let usual = Length::QUARTER.0 / QUARTER_TICKS;
    let is_usual = messages.iter().flatten().all(|symbol| symbol.length.0.is_multiple_of(usual));
    let tick = Length(if is_usual { usual } else { 1 });
    let events = Vec::with_capacity(events + 4);
    let mut track = Track { events, tick, waited: 0, longest_wait: 0, end: 0 };
    if let Some(comment) = exact_rests(messages) {
        track.meta(MetaMessage::Text(comment.as_bytes()));
    }
    // With no key signature, notation programs guess one.
    track.meta(MetaMessage::KeySignature(0, false));
    track.meta(MetaMessage::Tempo(u24::new(60_000_000 / QUARTERS_A_MINUTE)));
    for (index, (symbols, name)) in messages.iter().zip(&names).enumerate() {
        track.wait(if index == 0 { Length::NONE } else { PAUSE });
        track.meta(MetaMessage::Marker(name.as_bytes()));
        symbols.iter().for_each(|&symbol| track.play(symbol));
        track.meta(MetaMessage::Marker(END_MARKER.as_bytes()));
    }
    track.meta(MetaMessage::EndOfTrack);
    if track.end > u32::MAX.into() || track.longest_wait > u28::max_value().as_int().into() {
        return Err(limit("4,294,967,295 ticks, and 268,435,455 in one note or silence"));
    }

    let timing = Timing::Metrical(u15::new((Length::QUARTER.0 / tick.0) as u16));
    let mut bytes = Vec::new();
    midly::write_std(&Header::new(Format::SingleTrack, timing), [&track.events], &mut bytes)
        .map_err(Error::writing)?;
    if bytes.len() > limits::MIDI_BYTES { Err(too_large()) } else { Ok(bytes) }
}

struct Track<'a> {
    events: Vec<TrackEvent<'a>>,
    /// How long one tick of the file lasts.
    tick: Length,
    /// Ticks since the last event.
    waited: u64,
    longest_wait: u64,
    end: u64,
}

impl<'a> Track<'a> {
    fn play(&mut self, symbol: Symbol) {
        let Some(pitch) = symbol.pitch else { return self.wait(symbol.length.or_quarter()) };
        let (channel, key) = (u4::new(0), u7::new(pitch.number() as u8));
        self.push(TrackEventKind::Midi {
            channel,
            message: MidiMessage::NoteOn { key, vel: VELOCITY },
        });
        self.wait(symbol.length.or_quarter());
        self.push(TrackEventKind::Midi {
            channel,
            message: MidiMessage::NoteOff { key, vel: u7::new(0) },
        });
    }

    fn wait(&mut self, length: Length) {
        let ticks = u64::from(length.0 / self.tick.0);
        self.waited += ticks;
        self.end += ticks;
        self.longest_wait = self.longest_wait.max(self.waited);
    }

    fn meta(&mut self, message: MetaMessage<'a>) {
        self.push(TrackEventKind::Meta(message));
    }

    fn push(&mut self, kind: TrackEventKind<'a>) {
        let delta = u28::new(std::mem::take(&mut self.waited) as u32);
        self.events.push(TrackEvent { delta, kind });
    }
}
