//! A hash table from short cells to what was made of them.
//!
//! The dates of some decades outgrow a core's cache, so each lookup waits on slower memory. The
//! standard map cannot overlap those waits. Here a key's slot is known without a branch, so a
//! whole batch of slots can be fetched at once before any is compared.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;

const FIRST_SLOTS: usize = 1 << 10;

/// Room for every day of 170 years. A table that is fuller starts again.
const MOST_BYTES: usize = 4 << 20;

/// A column and the whole text of a cell of 1 to 15 bytes.
#[derive(Clone, Copy, Default)]
pub struct Key {
    /// The last byte is the length, so only the key of an empty slot is all zeros.
    text: [u8; 16],
    column: u32,
}

impl Key {
    /// `None` for an empty cell, a long one, and the few at the very end of `bytes`.
    #[inline(always)]
    pub fn new(bytes: &[u8], text: Range<usize>, column: usize) -> Option<Self> {
        /// Shifting a `u128` by a variable takes several instructions.
        static MASKS: [u128; 15] = {
            let (mut masks, mut index) = ([0; 15], 0);
            while index < 15 {
                masks[index] = (1 << (8 * (index + 1))) - 1;
                index += 1;
            }
            masks
        };
        let length = text.end - text.start;
        let window = u128::from_le_bytes(*bytes[text.start..].first_chunk()?);
        let packed = window & MASKS.get(length.wrapping_sub(1))? | (length as u128) << 120;
        Some(Self { text: packed.to_le_bytes(), column: column as u32 })
    }

    /// The key of all cells that go on from this text with a time of one `shape`.
    pub fn before_time(self, shape: u8) -> Self {
        // No row has 2^24 fields, as it has fewer bytes.
        Self { column: self.column | u32::from(shape) << 24, ..self }
    }

    /// Unlike `!=`, this takes no branch.
    #[inline(always)]
    fn differs(&self, other: &Self) -> bool {
        let texts = u128::from_le_bytes(self.text) ^ u128::from_le_bytes(other.text);
        texts | u128::from(self.column ^ other.column) != 0
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.text[15] == 0
    }
}

pub struct Memory<V> {
    /// A power of two of them, under half full.
    slots: Vec<(Key, V)>,
    filled: usize,
    hasher: RandomState,
}

impl<V: Copy + Default> Memory<V> {
    pub fn new() -> Self {
        Self {
            slots: vec![Default::default(); FIRST_SLOTS],
            filled: 0,
            hasher: RandomState::default(),
        }
    }

    #[inline(always)]
    pub fn hash(&self, key: &Key) -> usize {
        self.hasher.hash_one(u128::from_le_bytes(key.text) ^ u128::from(key.column) << 88) as usize
    }

    /// Takes the first step of a lookup with no branch, so that many can wait on memory at once.
    ///
    /// Gives the `hash` to go on with. If the table changes first, [`Self::get`] may miss the key.
    #[inline(always)]
    pub fn approach(&self, key: &Key, hash: usize) -> usize {
        hash.wrapping_add(self.slots[hash & (self.slots.len() - 1)].0.differs(key).into())
    }

    #[inline(always)]
    pub fn get(&self, key: &Key, hash: usize) -> Option<&V> {
        let (found, value) = &self.slots[self.slot(key, hash)];
        (!found.is_empty()).then_some(value)
    }

    pub fn insert(&mut self, key: Key, value: V) {
        if 2 * self.filled == self.slots.len() {
            self.make_room();
        }
        let slot = self.slot(&key, self.hash(&key));
        self.filled += usize::from(self.slots[slot].0.is_empty());
        self.slots[slot] = (key, value);
    }

    fn make_room(&mut self) {
        self.filled = 0;
        if 2 * size_of_val(&self.slots[..]) > MOST_BYTES {
            return self.slots.fill(Default::default());
        }
        let doubled = vec![Default::default(); 2 * self.slots.len()];
        let old = std::mem::replace(&mut self.slots, doubled);
        old.into_iter()
            .filter(|(key, _)| !key.is_empty())
            .for_each(|(key, value)| self.insert(key, value));
    }

    /// The slot that has `key`, or the empty one where it belongs.
    #[inline(always)]
    fn slot(&self, key: &Key, mut hash: usize) -> usize {
        loop {
            let slot = hash & (self.slots.len() - 1);
            let found = &self.slots[slot].0;
            if !found.differs(key) || found.is_empty() {
                return slot;
            }
            hash = slot + 1;
        }
    }
}
