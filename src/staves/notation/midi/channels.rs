//! Follows the messages that change how a channel sounds: its program, bend and tuning.

use midly::MidiMessage;

use crate::staves::melody::MarkKind;

/// The semitones by which a bend or a tuning may move a note unheard.
const INAUDIBLE: f64 = 0.2;

/// The controllers that choose a parameter, unregistered or registered, and the one that sets it.
const UNREGISTERED: [u8; 2] = [99, 98];
const REGISTERED: [u8; 2] = [101, 100];
const DATA_ENTRY: u8 = 6;

const BEND_RANGE: [u8; 2] = [0, 0];
const FINE_TUNING: [u8; 2] = [0, 1];
const COARSE_TUNING: [u8; 2] = [0, 2];
const NO_PARAMETER: [u8; 2] = [127, 127];
const IN_TUNE: u8 = 64;

#[derive(Clone, Copy)]
pub struct Channel {
    pub program: u8,
    parameter: [u8; 2],
    /// From -1 to 1, and the semitones that 1 stands for.
    bend: f64,
    bend_range: u8,
}

impl Default for Channel {
    fn default() -> Self {
        Self { program: 0, parameter: NO_PARAMETER, bend: 0.0, bend_range: 2 }
    }
}

impl Channel {
    /// Follows `message`, and says how it moves the notes off their keys, if it does.
    pub fn follow(&mut self, message: MidiMessage) -> Option<MarkKind> {
        match message {
            MidiMessage::ProgramChange { program } => self.program = program.as_int(),
            MidiMessage::PitchBend { bend } => self.bend = bend.as_f64(),
            MidiMessage::Controller { controller, value } if controller == DATA_ENTRY => {
                match (self.parameter, value.as_int()) {
                    (BEND_RANGE, range) => self.bend_range = range,
                    (FINE_TUNING, value) if is_detuned(value) => {
                        return Some(MarkKind::Tuning);
                    }
                    (COARSE_TUNING, value) if value != IN_TUNE => {
                        return Some(MarkKind::Tuning);
                    }
                    _ => {}
                }
            }
            MidiMessage::Controller { controller, value } => {
                if let Some(half) = REGISTERED.iter().position(|&half| controller == half) {
                    self.parameter[half] = value.as_int();
                } else if UNREGISTERED.contains(&controller.as_int()) {
                    self.parameter = NO_PARAMETER;
                }
            }
            _ => return None,
        }
        (self.bend.abs() * f64::from(self.bend_range) > INAUDIBLE).then_some(MarkKind::PitchBend)
    }
}

/// A fine tuning goes a semitone each way.
fn is_detuned(value: u8) -> bool {
    f64::from(value.abs_diff(IN_TUNE)) / f64::from(IN_TUNE) > INAUDIBLE
}

/// Whether a system exclusive message moves the notes of every channel.
pub fn retunes(message: &[u8]) -> bool {
    match *message {
        [0x7F, _, 4, 3, _, fine, ..] => is_detuned(fine),
        // The master transposition in General MIDI, in Roland's GS and in Yamaha's XG.
        [0x7F, _, 4, 4, _, coarse, ..]
        | [0x41, _, 0x42, 0x12, 0x40, 0, 5, coarse, ..]
        | [0x43, _, 0x4C, 0, 0, 6, coarse, ..] => coarse != IN_TUNE,
        // The MIDI Tuning Standard gives single keys other pitches.
        [0x7E | 0x7F, _, 8, 1 | 2 | 4 | 7, ..] => true,
        _ => false,
    }
}

/// If `event` sets a controller that moves no pitch to more than 127: its delay, its status, and
/// the bytes after it.
pub fn bad_controller(event: &[u8], running: Option<u8>) -> Option<(u32, u8, &[u8])> {
    let (delay, rest) = event.split_at(event.iter().take(4).position(|&byte| byte < 0x80)? + 1);
    let delay = delay.iter().fold(0, |sum, &byte| sum << 7 | u32::from(byte & 0x7F));
    let (status, data) = match rest {
        [status @ 0x80..=0xFF, data @ ..] => (*status, data),
        _ => (running?, rest),
    };
    match (status, data) {
        (0xB0..=0xBF, [controller @ 0..0x60, 0x80..=0xFF, after @ ..])
            if *controller != DATA_ENTRY =>
        {
            Some((delay, status, after))
        }
        _ => None,
    }
}
