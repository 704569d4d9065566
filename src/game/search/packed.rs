//! Bits of lost positions without their zero bytes, for tables and rows that wait to be read.
//!
//! Few positions are lost, so half of the bytes of a table are 0, and three quarters of a layer's.

use std::ops::Range;

use super::Stop;
use super::memory::{Budget, List};
use crate::machine::Instructions;

/// In bytes. Less would not pay for the allocations.
const MIN_SAVING: usize = 128;

pub struct Packed {
    /// For each word, which of its bytes are not 0.
    masks: List<u8>,
    /// Those bytes, and a spare word that lets the loops below run without a branch.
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
        bytes.pad(kept + 8, 0)?;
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

    /// How many bytes are kept of those words.
    pub fn bytes_of(&self, words: Range<usize>) -> usize {
        self.masks[words].iter().map(|mask| mask.count_ones() as usize).sum()
    }

    /// Fills `words` from the word `first` on, before which `skipped` bytes are kept.
    #[inline(always)]
    pub fn read(&self, first: usize, skipped: usize, words: &mut [u64], cpu: impl Instructions) {
        let mut rest = &self.bytes[skipped..];
        for (word, &mask) in words.iter_mut().zip(&self.masks[first..]) {
            let bytes = rest.first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes));
            *word = cpu.deposit(bytes, cpu.deposit(mask.into(), u64::MAX / 0xFF) * 0xFF);
            rest = &rest[mask.count_ones() as usize..];
        }
    }
}

/// Bit `i` is set if byte `i` is not 0.
fn mask(word: u64) -> u8 {
    const LOW_BITS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    // The sum carries into a byte's high bit if a low one is set; the product gathers those.
    let high_bits = (((word & LOW_BITS) + LOW_BITS) | word) & !LOW_BITS;
    (high_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
}
