//! Remembers something of each short text. A long column of dates has few distinct ones, and a
//! look-up costs far less than the general way of reading a cell.

use foldhash::HashMap;

/// A column with fewer rows has too few repeats to pay for the table.
const FEWEST_ROWS: usize = 1 << 15;

/// Three centuries of days. A column with more distinct texts is given up on.
const MOST_TEXTS: usize = 110_000;

/// A text of 4 to 15 bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u128);

pub struct Repeats<T> {
    known: HashMap<Key, T>,
    is_used: bool,
}

impl<T> Repeats<T> {
    pub fn for_rows(rows: usize) -> Self {
        Self { known: HashMap::default(), is_used: rows >= FEWEST_ROWS }
    }

    /// `None` if `text` is not to be remembered.
    #[inline(always)]
    pub fn key(&self, text: &str) -> Option<Key> {
        let text = text.as_bytes();
        // The two ends overlap, and the length says by how much.
        let [first, last] = match text.len() {
            _ if !self.is_used => return None,
            8..=15 => [
                u64::from_le_bytes(*text.first_chunk()?),
                u64::from_le_bytes(*text.last_chunk()?) >> 8,
            ],
            4..=7 => [
                u32::from_le_bytes(*text.first_chunk()?).into(),
                u32::from_le_bytes(*text.last_chunk()?).into(),
            ],
            _ => return None,
        };
        Some(Key(u128::from(first) | u128::from(last | (text.len() as u64) << 56) << 64))
    }

    #[inline(always)]
    pub fn get(&mut self, key: Option<Key>) -> Option<&mut T> {
        self.known.get_mut(&key?)
    }

    #[inline(always)]
    pub fn insert(&mut self, key: Option<Key>, value: T) {
        if let Some(key) = key {
            self.known.insert(key, value);
            self.is_used = self.known.len() < MOST_TEXTS;
        }
    }
}
