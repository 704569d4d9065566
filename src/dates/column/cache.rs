//! Remembers what was made of each short cell. Real columns repeat few values.

use std::ops::Range;

use foldhash::HashMap;

/// Every day of 150 years, in about 2 MB. A fuller cache starts again.
const MOST_ENTRIES: usize = 57_000;

const ONES: u128 = u128::MAX / 255;

/// The text of a cell of up to 15 bytes, with its length in the last byte.
#[derive(Clone, Copy)]
pub struct Short(u128);

impl Short {
    #[inline]
    pub fn new(bytes: &[u8], text: Range<usize>) -> Option<Self> {
        /// Shifting a `u128` by a variable takes several instructions.
        static MASKS: [u128; 16] = {
            let (mut masks, mut length) = ([0; 16], 0);
            while length < 16 {
                masks[length] = (1 << (8 * length)) - 1;
                length += 1;
            }
            masks
        };
        let length = text.end - text.start;
        let mask = MASKS.get(length)?;
        let rest = &bytes[text.start..];
        let window = match rest.first_chunk() {
            Some(window) => *window,
            None => std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0)),
        };
        Some(Self(u128::from_le_bytes(window) & mask | (length as u128) << 120))
    }

    /// Whether all bytes but one at most are digits, and none is a letter as in `4X2001`.
    #[inline]
    pub fn is_plain_number(self) -> bool {
        let length = (self.0 >> 120) as u32;
        // The top bit of each byte that is not a digit, the padding included.
        let from_zero = self.0 ^ (ONES * u128::from(b'0'));
        let others = (((from_zero & (ONES * 0x7F)) + ONES * 0x76) | from_zero) & (ONES * 0x80);
        self.0 & (ONES * 0xC0) == 0 && (others & (others - 1)).trailing_zeros() >= 8 * length
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    text: (u64, u64),
    column: usize,
}

pub struct Cache<V> {
    entries: HashMap<Key, V>,
}

impl<V: Copy> Cache<V> {
    pub fn new() -> Self {
        Self { entries: HashMap::default() }
    }

    #[inline]
    pub fn get(&self, column: usize, text: Option<Short>) -> Option<V> {
        self.entries.get(&Key::new(column, text?)).copied()
    }

    pub fn insert(&mut self, column: usize, text: Option<Short>, value: V) {
        if self.entries.len() == MOST_ENTRIES {
            self.entries.clear();
        }
        self.entries.extend(text.map(|text| (Key::new(column, text), value)));
    }
}

impl Key {
    #[inline]
    fn new(column: usize, text: Short) -> Self {
        Self { text: (text.0 as u64, (text.0 >> 64) as u64), column }
    }
}
