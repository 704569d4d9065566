//! Which part of an input is read, and how, where it holds more than one melody.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pick {
    /// A MIDI track and a channel, counted from 1.
    pub track: Option<usize>,
    pub channel: Option<u8>,
    /// What stands in for the pitch of each MIDI note.
    pub field: Option<Field>,
    pub silences: Option<Silences>,
    /// The doubtful note of a picture or a recording that gets its second reading, counted from 1.
    pub second_reading: Option<usize>,
}

impl Pick {
    pub fn is_for_midi(self) -> bool {
        Self { second_reading: None, ..self } != Self::default()
    }
}

/// A number in a MIDI file that can carry a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Velocity,
    /// The velocities but for the commonest, which only fills the gaps.
    OddVelocity,
    Channel,
    Program,
    /// The bytes of the track's name and text events.
    Text,
}

/// What the silences between detached MIDI notes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Silences {
    Rests,
    Staccato,
}
