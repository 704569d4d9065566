//! Writes all messages on one track, so that any player plays them in turn.

use midly::num::{u4, u7, u15, u24, u28};
use midly::{Format, Header, MetaMessage, MidiMessage, Timing, TrackEvent, TrackEventKind};

use super::{END_MARKER, START_MARKER, too_large, too_many_glyphs};
use crate::staves::ast::Symbol;
use crate::staves::{EXACT_RESTS, PAUSE_SIXTEENTHS, QUARTERS_A_MINUTE};
use crate::{Error, limits};

const SIXTEENTH_TICKS: usize = 120;
const VELOCITY: u7 = u7::new(80);

/// The least that an event takes, besides any text in it.
const EVENT_BYTES: usize = 4;

pub fn bytes(messages: &[Vec<Symbol>]) -> Result<Vec<u8>, Error> {
    if messages.iter().map(Vec::len).sum::<usize>() > limits::TUNE_GLYPHS {
        return Err(too_many_glyphs());
    }
    // Events take far more memory than the file does, so refuse before making them.
    let notes = messages.iter().flatten().filter(|&&symbol| symbol != Symbol::Rest).count();
    let events = 2 * (notes + messages.len());
    if events * EVENT_BYTES + messages.len() * (START_MARKER.len() + END_MARKER.len())
        > limits::MIDI_BYTES
    {
        return Err(too_large());
    }
    let names: Vec<_> =
        (1..=messages.len()).map(|number| format!("{START_MARKER}{number}")).collect();
    let mut track = Track { events: Vec::with_capacity(events + 4), waited: 0 };
    track.meta(MetaMessage::Text(EXACT_RESTS.as_bytes()));
    // With no key signature, notation programs guess one.
    track.meta(MetaMessage::KeySignature(0, false));
    track.meta(MetaMessage::Tempo(u24::new(60_000_000 / QUARTERS_A_MINUTE)));
    for (index, (symbols, name)) in messages.iter().zip(&names).enumerate() {
        track.waited += if index == 0 { 0 } else { PAUSE_SIXTEENTHS };
        track.meta(MetaMessage::Marker(name.as_bytes()));
        symbols.iter().for_each(|&symbol| track.play(symbol));
        track.meta(MetaMessage::Marker(END_MARKER.as_bytes()));
    }
    track.meta(MetaMessage::EndOfTrack);

    let timing = Timing::Metrical(u15::new(4 * SIXTEENTH_TICKS as u16));
    let mut bytes = Vec::new();
    midly::write_std(&Header::new(Format::SingleTrack, timing), [&track.events], &mut bytes)
        .map_err(Error::writing)?;
    if bytes.len() > limits::MIDI_BYTES { Err(too_large()) } else { Ok(bytes) }
}

struct Track<'a> {
    events: Vec<TrackEvent<'a>>,
    /// Sixteenths since the last event.
    waited: usize,
}

impl<'a> Track<'a> {
    fn play(&mut self, symbol: Symbol) {
        let Symbol::Note(note) = symbol else {
            self.waited += symbol.sixteenths();
            return;
        };
        let (channel, key) = (u4::new(0), u7::new(note.pitch.semitone()));
        self.push(TrackEventKind::Midi {
            channel,
            message: MidiMessage::NoteOn { key, vel: VELOCITY },
        });
        self.waited += symbol.sixteenths();
        self.push(TrackEventKind::Midi {
            channel,
            message: MidiMessage::NoteOff { key, vel: u7::new(0) },
        });
    }

    fn meta(&mut self, message: MetaMessage<'a>) {
        self.push(TrackEventKind::Meta(message));
    }

    fn push(&mut self, kind: TrackEventKind<'a>) {
        let delta = u28::new((std::mem::take(&mut self.waited) * SIXTEENTH_TICKS) as u32);
        self.events.push(TrackEvent { delta, kind });
    }
}
