//! Tables in little over half of their size, for parts that wait for a later pass.
//!
//! Few positions are lost, so about half of the bytes of a table are 0.

use super::Stop;
use super::memory::{Budget, List};

/// In bytes. Less would not pay for the allocations.
const MIN_SAVING: usize = 128;

pub struct Packed {
    /// For each word, which of its bytes are not 0.
    masks: List<u8>,
    /// Those bytes, and one spare that lets the loops below run without a branch.
    bytes: List<u8>,
}

impl Packed {
    /// `None` if packing would save too little.
    pub fn new(words: &[u64], budget: &Budget) -> Result<Option<Self>, Stop> {
        let kept: usize = words.iter().map(|&word| mask(word).count_ones() as usize).sum();
        if kept + MIN_SAVING > 7 * words.len() {
            return Ok(None);
        }
        let (mut masks, mut bytes) = (List::new(budget), List::new(budget));
        masks.extend(words.iter().map(|&word| mask(word)))?;
        bytes.pad(kept + 1, 0)?;
        let (slots, mut next) = (&mut bytes[..], 0);
        for word in words {
            for byte in word.to_le_bytes() {
                slots[next] = byte;
                next += usize::from(byte != 0);
            }
        }
        Ok(Some(Self { masks, bytes }))
    }

    pub fn unpack(&self, budget: &Budget) -> Result<List<u64>, Stop> {
        let (bytes, mut next) = (&self.bytes[..], 0);
        let mut words = List::new(budget);
        words.extend(self.masks.iter().map(|&mask| {
            (0..8).fold(0, |word, place| {
                let is_kept = mask >> place & 1;
                let byte = bytes[next] * is_kept;
                next += usize::from(is_kept);
                word | u64::from(byte) << (8 * place)
            })
        }))?;
        Ok(words)
    }
}

/// Bit `i` is set if byte `i` is not 0.
fn mask(word: u64) -> u8 {
    const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    // The sum carries into a byte's high bit if a low one is set; the product gathers those.
    let high_bits = (((word & LOW_BITS) + LOW_BITS) | word) & !LOW_BITS;
    (high_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
}
