//! A note as it sounds, before it has a written length.

/// The seconds in the shortest note.
pub const SHORTEST: f32 = 0.075;

#[derive(Clone)]
pub struct Tone {
    /// In seconds. Until its release is found, it ends where the next starts.
    pub start: f32,
    pub end: f32,
    /// The earliest and the latest that it may end.
    pub end_bounds: Option<[f32; 2]>,
    pub pitch: HeardPitch,
    /// The times at which it may be played again, and how near each comes to being taken, below 1.
    pub possible_repeats: Vec<(f32, f32)>,
    /// Whether it may be only the rest of the tone before.
    pub may_be_held: bool,
    /// Each with its time.
    pub doubts: Vec<(f32, &'static str)>,
}

impl Tone {
    pub fn new(start: f32, end: f32, pitch: HeardPitch) -> Self {
        let (possible_repeats, doubts) = Default::default();
        Self { start, end, end_bounds: None, pitch, possible_repeats, may_be_held: false, doubts }
    }
}

#[derive(Clone, Copy)]
pub struct HeardPitch {
    /// A MIDI number, and another that fits nearly as well.
    pub key: u8,
    pub rival: Option<u8>,
    /// Of the fundamental, as it is tuned.
    pub hertz: f32,
    /// Whether much of the sound lies outside its harmonics.
    pub is_mixed: bool,
}

impl HeardPitch {
    /// Whether `other` is this key, or one of its first harmonics.
    pub fn holds(self, other: Self) -> bool {
        matches!(other.key.checked_sub(self.key), Some(0 | 12 | 19 | 24 | 28))
    }

    /// Whether `hertz` is too near one of its harmonics to be measured apart from it.
    pub fn covers(self, hertz: f32) -> bool {
        let nearest = (hertz / self.hertz).round().max(1.0) * self.hertz;
        (hertz - nearest).abs() < (0.015 * hertz).max(40.0)
    }
}

/// The value that this `part` of `values` is below.
pub fn quantile(values: impl Iterator<Item = f32>, part: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get((values.len() as f32 * part) as usize).copied()
}

/// The largest of `values`, or else the least number that can be divided by.
pub fn most<'a>(values: impl IntoIterator<Item = &'a f32>) -> f32 {
    values.into_iter().copied().fold(1e-18, f32::max)
}
