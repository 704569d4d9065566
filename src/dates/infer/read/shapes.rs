//! A small cache from the shape of a cell, which is its text with the digits masked, to a value.

use foldhash::HashMap;

/// A text must have this many bytes to have a shape.
pub const SHORTEST: usize = 4;

/// Enough for every month with every weekday, padded or not. A fuller cache starts again.
const MOST_SHAPES: usize = 512;

/// 1 in each byte.
const EACH: u64 = u64::MAX / 255;

#[derive(Clone, Debug)]
pub struct Shapes<T> {
    entries: Vec<Entry<T>>,
    by_hash: HashMap<u64, u16>,
    /// Most columns have one shape, so the last one found is tried first.
    last: usize,
}

#[derive(Clone, Debug)]
struct Entry<T> {
    length: usize,
    /// The first eight bytes and the last eight, which is all of most dates.
    ends: [MaskedWord; 2],
    middle: Vec<MaskedWord>,
    value: T,
}

/// Eight bytes of a shape.
#[derive(Clone, Copy, Debug)]
struct MaskedWord {
    masked: u64,
    /// For each byte, what overflows into its top bit if it differs by too much from `masked`.
    room: u64,
}

impl MaskedWord {
    fn new(word: u64) -> Self {
        Self { masked: masked(word), room: EACH * 0x7F - digits(word) * 9 }
    }

    /// Zero if `word` has this shape.
    #[inline(always)]
    fn mismatch(self, word: u64) -> u64 {
        let difference = word ^ self.masked;
        (difference.wrapping_add(self.room) | difference) & (EACH * 0x80)
    }
}

impl<T> Entry<T> {
    #[inline(always)]
    fn matches(&self, text: &[u8], ends: [u64; 2]) -> bool {
        self.length == text.len()
            && self.ends[0].mismatch(ends[0]) | self.ends[1].mismatch(ends[1]) == 0
            && (self.middle.is_empty()
                || middle(text).zip(&self.middle).all(|(word, known)| known.mismatch(word) == 0))
    }
}

/// Looks up the shapes of many texts, and tries the last one found first.
pub struct Cursor<'a, T> {
    shapes: &'a Shapes<T>,
    entry: &'a Entry<T>,
}

impl<'a, T> Cursor<'a, T> {
    /// The value of the last shape found.
    #[inline(always)]
    pub fn value(&self) -> &'a T {
        &self.entry.value
    }

    #[inline(always)]
    pub fn find(&mut self, text: &[u8]) -> Option<&'a T> {
        let ends = ends(text)?;
        if !self.entry.matches(text, ends) {
            self.entry = &self.shapes.entries[self.shapes.look_up(text, ends)?];
        }
        Some(self.value())
    }
}

impl<T> Default for Shapes<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), by_hash: HashMap::default(), last: 0 }
    }
}

impl<T> Shapes<T> {
    #[inline(always)]
    pub fn find(&mut self, text: &[u8]) -> Option<usize> {
        let ends = ends(text)?;
        if !self.entries.get(self.last)?.matches(text, ends) {
            self.last = self.look_up(text, ends)?;
        }
        Some(self.last)
    }

    /// Starts at the shape of `text`, if that is known.
    #[inline(always)]
    pub fn cursor(&mut self, text: &[u8]) -> Option<Cursor<'_, T>> {
        let index = self.find(text)?;
        Some(Cursor { shapes: self, entry: &self.entries[index] })
    }

    #[inline(never)]
    fn look_up(&self, text: &[u8], ends: [u64; 2]) -> Option<usize> {
        let index = usize::from(*self.by_hash.get(&hash(text, ends))?);
        self.entries[index].matches(text, ends).then_some(index)
    }

    #[inline(always)]
    pub fn get(&mut self, index: usize) -> &mut T {
        &mut self.entries[index].value
    }

    /// `text` has at least [`SHORTEST`] bytes.
    pub fn insert(&mut self, text: &[u8], value: T) -> usize {
        if self.entries.len() == MOST_SHAPES {
            *self = Self::default();
        }
        let ends = ends(text).unwrap_or_default();
        self.last = self.entries.len();
        self.by_hash.insert(hash(text, ends), self.last as u16);
        // A very wide table has a cache for each column, and nearly all hold one shape.
        self.entries.reserve_exact(usize::from(self.entries.is_empty()));
        self.entries.push(Entry {
            length: text.len(),
            ends: ends.map(MaskedWord::new),
            middle: middle(text).map(MaskedWord::new).collect(),
            value,
        });
        self.last
    }
}

/// The first eight bytes and the last eight, or four and four of a shorter text.
#[inline(always)]
fn ends(text: &[u8]) -> Option<[u64; 2]> {
    Some(match (text.first_chunk(), text.last_chunk()) {
        (Some(&first), Some(&last)) => [u64::from_le_bytes(first), u64::from_le_bytes(last)],
        _ => {
            [*text.first_chunk()?, *text.last_chunk()?].map(|half| u32::from_le_bytes(half).into())
        }
    })
}

/// The words after the first that [`ends`] does not cover.
#[inline(always)]
fn middle(text: &[u8]) -> impl Iterator<Item = u64> {
    let inner = text.get(8..text.len() - 1).unwrap_or_default();
    inner.as_chunks::<8>().0.iter().map(|&word| u64::from_le_bytes(word))
}

/// `word` with `0` for each of its bytes that is a digit.
#[inline(always)]
fn masked(word: u64) -> u64 {
    word & !(digits(word) * 0x0F)
}

/// 1 for each byte of `word` that is a digit, and 0 for each other.
#[inline(always)]
fn digits(word: u64) -> u64 {
    let from_zero = word ^ (EACH * 0x30);
    // The top bit of each byte that is 10 or more.
    let is_other = ((from_zero & (EACH * 0x7F)) + EACH * 0x76) | from_zero;
    !is_other >> 7 & EACH
}

#[inline]
fn hash(text: &[u8], ends: [u64; 2]) -> u64 {
    let mix = |hash: u64, word: u64| {
        (hash ^ masked(word)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
    };
    middle(text).fold(mix(mix(text.len() as u64, ends[0]), ends[1]), mix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_share_a_shape_only_if_they_differ_in_digits_alone() {
        for length in SHORTEST..40 {
            let text: Vec<u8> = b"12/3 a".iter().copied().cycle().take(length).collect();
            let mut shapes = Shapes::default();
            shapes.insert(&text, ());
            for (at, byte) in (0..length).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
                let mut other = text.clone();
                other[at] = byte;
                let is_alike =
                    byte == text[at] || byte.is_ascii_digit() && text[at].is_ascii_digit();
                assert_eq!(shapes.find(&other).is_some(), is_alike, "{other:?}");
            }
        }
    }
}
