//! The leaves of a diagram: one bit for each subset of the available top numbers.
//!
//! Bit `s` is set if the position is lost in which the `i`th of those numbers is taken for each
//! bit `i` of `s`. So the first six numbers choose a bit in a word, and the others choose the word.

use std::array;

use crate::game::position::ones;
use crate::machine::{Instructions, Kernel};

/// A table covers at most this many numbers, and then fills a mebibyte.
const MAX_TOP: u32 = 23;

/// How many top numbers to cover if `largest` is the largest. They must lie in the upper half, so
/// that no sum of two is available. Beyond a third, too many of their subsets are no positions.
pub fn best_top(largest: u32) -> u32 {
    (largest / 3).min(MAX_TOP)
}

/// The words in a table over the numbers in `top`.
pub fn len(top: u32) -> usize {
    1 << top.count_ones().saturating_sub(6)
}

/// The bit of a subset, given as whether each number is in it.
pub fn is_set(words: &[u64], subset: impl Iterator<Item = bool>) -> bool {
    let bit: usize = subset.enumerate().map(|(i, taken)| usize::from(taken) << i).sum();
    words[bit / 64] >> (bit % 64) & 1 == 1
}

/// Fills a zeroed table.
pub struct Fill<'a, I> {
    pub words: &'a mut [u64],
    pub top: u32,
    /// Bit `n` is set if the small number `n` is taken.
    pub taken: u64,
    /// The top numbers and the table that each lower move leads to.
    pub children: I,
}

impl<'a, I: Iterator<Item = (u32, &'a [u64])> + Clone> Kernel for Fill<'_, I> {
    type Output = ();

    #[inline(always)]
    fn run(self, cpu: impl Instructions) {
        for (_, lost) in self.children.clone() {
            cpu.prefetch(&lost[0]);
        }
        for (top, lost) in self.children {
            mark_won(cpu, self.words, lost, cpu.extract(top.into(), self.top.into()));
        }
        settle(cpu, self.words, self.top.into(), self.taken);
    }
}

/// The bits of a word whose subsets lack the `i`th number.
const WITHOUT: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

/// For each set of the first six numbers, the bits of a word whose subsets lie within it.
const WITHIN: [u64; 64] = {
    let mut masks = [0; 64];
    let mut pair = 0;
    while pair < 64 * 64 {
        let (set, subset) = (pair / 64, pair % 64);
        masks[set] |= ((subset & !set == 0) as u64) << subset;
        pair += 1;
    }
    masks
};

/// Words that vector instructions handle together.
const BLOCK: usize = 8;

/// Marks in `won` the subsets at which a low move leads to a position in `lost`.
///
/// The move leaves the top numbers in `kept`, so `lost` is a table over those alone, and each of
/// its bits holds whichever of the other numbers were taken before.
#[inline(always)]
fn mark_won(cpu: impl Instructions, won: &mut [u64], lost: &[u64], kept: u64) {
    let in_word = kept as usize % 64;
    let (places, copies) = (WITHIN[in_word], WITHIN[63 - in_word]);
    let width = 1 << in_word.count_ones();
    let word = |piece: u64| {
        let bit = piece as usize * width;
        // The copies of a bit do not overlap, so the product has no carries.
        cpu.deposit(lost[bit / 64] >> (bit % 64), places).wrapping_mul(copies)
    };
    if won.len() < BLOCK {
        for (index, won) in won.iter_mut().enumerate() {
            *won |= word(cpu.extract(index as u64, kept >> 6));
        }
        return;
    }
    let (won, _) = won.as_chunks_mut::<BLOCK>();
    let (in_block, across) = ((kept >> 6) % BLOCK as u64, (kept >> 6) as usize / BLOCK);
    let dropped = (won.len() - 1) & !across;
    let mut first = 0;
    for source in 0..1 << across.count_ones() {
        let mut block = [0; BLOCK];
        if kept as usize % (64 * BLOCK) == 64 * BLOCK - 1 {
            block = lost.as_chunks().0[source];
        } else {
            for (index, slot) in (0..).zip(&mut block) {
                *slot =
                    word((source as u64) << in_block.count_ones() | cpu.extract(index, in_block));
            }
        }
        let mut offset = 0;
        loop {
            or(&mut won[first | offset], &block);
            offset = next_subset(offset, dropped);
            if offset == 0 {
                break;
            }
        }
        first = next_subset(first, across);
    }
}

/// The subsets of `set` ascend from 0, and then wrap around.
#[inline(always)]
fn next_subset(subset: usize, set: usize) -> usize {
    subset.wrapping_sub(set) & set
}

#[inline(always)]
fn or(into: &mut [u64], from: &[u64]) {
    for (into, from) in into.iter_mut().zip(from) {
        *into |= from;
    }
}

/// Turns a table of the subsets won by a low move into the table of the lost ones.
///
/// `top` and `taken` are as in [`Fill`].
#[inline(always)]
fn settle(cpu: impl Instructions, words: &mut [u64], top: u64, taken: u64) {
    let count = top.count_ones();
    let unused = if count < 6 { !0 << (1 << count) } else { 0 };
    words[0] |= unused;
    let distances = taken & ((1 << MAX_TOP) - 2);
    if ones(distances).all(|distance| top & top << distance == 0) {
        if words.len() < BLOCK {
            settle_free(words.as_chunks_mut().0, |[word]| [parents(word)]);
        } else {
            settle_free(words.as_chunks_mut().0, block_parents);
        }
    } else {
        settle_linked(cpu, words, top, distances);
    }
}

/// The subsets within a word that are one number short of a subset in `word`.
#[inline(always)]
fn parents(word: u64) -> u64 {
    (0..6).fold(0, |parents, i| parents | word >> (1 << i) & WITHOUT[i])
}

/// The subsets within a block that are one number short of a subset in `block`.
#[inline(always)]
fn block_parents(block: [u64; BLOCK]) -> [u64; BLOCK] {
    array::from_fn(|index| {
        let with = |bit: usize| if index & bit == 0 { block[index | bit] } else { 0 };
        parents(block[index]) | with(1) | with(2) | with(4)
    })
}

/// A subset depends only on larger ones, so each round makes one more size right.
#[inline(always)]
fn fixed_point<T: Copy + PartialEq>(mut lost: T, round: impl Fn(T) -> T) -> T {
    loop {
        let next = round(lost);
        if next == lost {
            return lost;
        }
        lost = next;
    }
}

/// Settles a table in which a top move takes just its own number, `N` words at a time.
#[inline(always)]
fn settle_free<const N: usize>(items: &mut [[u64; N]], parents: impl Fn([u64; N]) -> [u64; N]) {
    for index in (0..items.len()).rev() {
        let open = items[index].map(|won| !won);
        items[index] = fixed_point(open, |lost| {
            let won = parents(lost);
            array::from_fn(|i| open[i] & !won[i])
        });
        // This completes a run of items that all have one number taken. Their lost subsets win
        // the same subsets in the run before, which lack it.
        let run = index & index.wrapping_neg();
        let (before, after) = items.split_at_mut(index);
        for (won, lost) in before[index - run..].iter_mut().zip(after) {
            or(won, lost);
        }
    }
}

/// Settles a table in which some top numbers lie a taken distance apart, so that taking one
/// forces the other. A subset that lacks a forced number is no position. It gets the value of the
/// subset with that number, so that a move can still be looked up by adding its own number alone.
#[inline(always)]
fn settle_linked(cpu: impl Instructions, words: &mut [u64], top: u64, distances: u64) {
    // For each number, those that force it: as bits of a word, and as bits of a word's index.
    let mut forced_by = [(0, 0); MAX_TOP as usize];
    for (forced_by, number) in forced_by.iter_mut().zip(ones(top)) {
        let forcing = cpu.extract(distances.reverse_bits() >> (63 - number), top) as usize;
        *forced_by = (!WITHIN[63 - forcing % 64], forcing / 64);
    }
    let in_word: [u64; 6] = array::from_fn(|i| forced_by[i].0 & WITHOUT[i]);
    let lacking_in_word = in_word.iter().fold(0, |all, bits| all | bits);
    let used = WITHIN[(1 << top.count_ones().min(6)) - 1];
    for index in (0..words.len()).rev() {
        let (mut won, mut lacking, mut copied) = (words[index], lacking_in_word, 0);
        for i in ones(((words.len() - 1) & !index) as u64) {
            let (bits, indices) = forced_by[6 + i as usize];
            let forced = if index & indices == 0 { bits } else { !0 };
            let lost = words[index | 1 << i];
            won |= lost;
            lacking |= forced;
            copied |= lost & forced;
        }
        let open = !won & !lacking;
        words[index] = used
            & fixed_point(open | copied, |lost| {
                let copies = (0..6).fold(copied, |all, i| all | lost >> (1 << i) & in_word[i]);
                copies | open & !parents(lost)
            });
    }
}
