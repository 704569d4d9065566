//! Which part of an input is read, and how, where it holds more than one melody.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pick {
    /// A MIDI track and a channel, counted from 1.
    pub track: Option<usize>,
    pub channel: Option<u8>,
    /// What stands in for the pitch of each MIDI note.
    pub field: Option<Field>,
    pub silences: Option<Silences>,
    pub second_readings: SecondReadings,
}

/// The numbers, from 1, of the second readings that are taken in a picture or a recording.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SecondReadings([usize; Self::MOST]);

impl SecondReadings {
    pub const MOST: usize = 8;

    /// `None` if there are more than [`Self::MOST`].
    pub fn new(numbers: &[usize]) -> Option<Self> {
        let mut all = Self::default();
        all.0.get_mut(..numbers.len())?.copy_from_slice(numbers);
        Some(all)
    }

    pub fn numbers(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().filter(|&number| number > 0)
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }
}

impl Pick {
    pub fn is_for_midi(self) -> bool {
        Self { second_readings: SecondReadings::default(), ..self } != Self::default()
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
