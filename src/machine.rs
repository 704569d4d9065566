//! What depends on the processor or the C library.

#![allow(unsafe_code)]

use wide::u8x16;

/// Text is scanned so many bytes at a time.
pub const BLOCK: usize = 64;

/// Hands freed memory back to the system. Left alone, glibc keeps it for the thread that first
/// had it, and the process outgrows the memory in use by a third.
pub fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` has no preconditions, locks the heaps, and touches only free memory.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// The operations that some processors have instructions for. The provided methods define them.
pub trait Instructions: Copy {
    /// Packs the bits of `word` that `mask` selects into the low bits.
    #[inline]
    fn extract(self, word: u64, mask: u64) -> u64 {
        runs(mask).fold(0, |packed, (run, shift)| packed | (word & run) >> shift)
    }

    /// Spreads the low bits of `word` to the places that `mask` selects.
    #[inline]
    fn deposit(self, word: u64, mask: u64) -> u64 {
        runs(mask).fold(0, |spread, (run, shift)| spread | word << shift & run)
    }

    /// Starts to load `word` into the cache.
    #[inline]
    fn prefetch(self, _word: &u64) {}

    /// Where `block` has one of the `wanted` bytes. Bit n stands for byte n.
    #[inline(always)]
    fn places<const N: usize>(self, block: &[u8; BLOCK], wanted: [u8; N]) -> u64 {
        let mut places = 0;
        for (index, &lane) in block.as_chunks::<16>().0.iter().enumerate() {
            let is = |byte| u8x16::from_array(lane).simd_eq(u8x16::splat(byte));
            let found = wanted.into_iter().fold(u8x16::ZERO, |found, byte| found | is(byte));
            places |= u64::from(found.to_bitmask()) << (16 * index);
        }
        places
    }
}

/// Each run of set bits in `mask`, and how many clear bits lie below it.
#[inline]
fn runs(mut mask: u64) -> impl Iterator<Item = (u64, u32)> {
    let mut set_below = 0;
    std::iter::from_fn(move || {
        let start = (mask != 0).then(|| mask.trailing_zeros())?;
        let len = (mask >> start).trailing_ones();
        let run = (u64::MAX >> (u64::BITS - len) << start, start - set_below);
        mask ^= run.0;
        set_below += len;
        Some(run)
    })
}

/// Code to be compiled once for each kind of processor.
pub trait Kernel {
    type Output;

    /// Only what is inlined into this gets the processor's vector instructions, so it and the
    /// functions it calls are `#[inline(always)]`.
    fn run(self, instructions: impl Instructions) -> Self::Output;
}

/// A kind of processor that the running one belongs to.
#[derive(Clone, Copy, Debug)]
pub enum Cpu {
    /// One of which nothing special is used.
    Portable,
    /// One with AVX2 and BMI2.
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
}

impl Cpu {
    /// The fastest kind.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = x86::Avx2::detect() {
            return Self::Avx2(avx2);
        }
        Self::Portable
    }

    /// Runs `kernel` as it is compiled for this kind.
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            Self::Portable => kernel.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.run(kernel),
        }
    }
}

/// The instructions that every processor has.
#[derive(Clone, Copy)]
pub struct Portable;

impl Instructions for Portable {}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{
        _MM_HINT_T0, _mm_prefetch, _mm256_cmpeq_epi8, _mm256_loadu_si256, _mm256_movemask_epi8,
        _mm256_or_si256, _mm256_set1_epi8, _mm256_setzero_si256, _pdep_u64, _pext_u64,
    };

    use super::{BLOCK, Instructions, Kernel};

    /// Proof that the processor has the features used here: only `detect` makes one.
    #[derive(Clone, Copy, Debug)]
    pub struct Avx2(());

    impl Avx2 {
        pub fn detect() -> Option<Self> {
            let present = is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt");
            present.then_some(Self(()))
        }

        pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn with_features<K: Kernel>(avx2: Avx2, kernel: K) -> K::Output {
                kernel.run(avx2)
            }
            // SAFETY: `self` proves that the processor has these features.
            unsafe { with_features(self, kernel) }
        }
    }

    impl Instructions for Avx2 {
        #[inline(always)]
        fn extract(self, word: u64, mask: u64) -> u64 {
            // SAFETY: `self` proves BMI2.
            unsafe { _pext_u64(word, mask) }
        }

        #[inline(always)]
        fn deposit(self, word: u64, mask: u64) -> u64 {
            // SAFETY: `self` proves BMI2.
            unsafe { _pdep_u64(word, mask) }
        }

        #[inline(always)]
        fn prefetch(self, word: &u64) {
            // SAFETY: every x86-64 processor has SSE, and a prefetch has no visible effect.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(word).cast()) }
        }

        #[inline(always)]
        fn places<const N: usize>(self, block: &[u8; BLOCK], wanted: [u8; N]) -> u64 {
            // SAFETY: `self` proves AVX2, and the two loads read just the 64 bytes of `block`.
            unsafe {
                let low = _mm256_loadu_si256(block.as_ptr().cast());
                let high = _mm256_loadu_si256(block.as_ptr().add(BLOCK / 2).cast());
                let (mut in_low, mut in_high) = (_mm256_setzero_si256(), _mm256_setzero_si256());
                for byte in wanted {
                    let byte = _mm256_set1_epi8(byte as i8);
                    in_low = _mm256_or_si256(in_low, _mm256_cmpeq_epi8(low, byte));
                    in_high = _mm256_or_si256(in_high, _mm256_cmpeq_epi8(high, byte));
                }
                u64::from(_mm256_movemask_epi8(in_high) as u32) << 32
                    | u64::from(_mm256_movemask_epi8(in_low) as u32)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Places([u8; BLOCK]);

    impl Kernel for Places {
        type Output = [u64; 2];

        fn run(self, instructions: impl Instructions) -> [u64; 2] {
            [instructions.places(&self.0, *b";"), instructions.places(&self.0, *b"\n\r")]
        }
    }

    #[test]
    fn the_widest_instructions_find_what_the_portable_ones_do() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let block = [(); BLOCK].map(|()| random.choice(*b";\n\r\"a\xBB\x8A\0").unwrap());
            assert_eq!(Cpu::detect().run(Places(block)), Cpu::Portable.run(Places(block)));
        }
    }
}
