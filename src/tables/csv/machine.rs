//! What the scanner does in its own way on each kind of processor.

use wide::u8x16;

use super::delimiter::Delimiter;

pub const BLOCK: usize = 64;

pub trait Find: Copy {
    /// The delimiters, the line breaks and the quotes. Bit n stands for byte n.
    fn find(self, block: &[u8; BLOCK], delimiter: Delimiter) -> [u64; 3];
}

/// Code to be compiled once for each kind of processor. Only what is inlined into it is.
pub trait Scan {
    type Output;

    fn run(self, finder: impl Find) -> Self::Output;
}

/// Runs `scan` with the widest instructions that the processor has.
pub fn run<S: Scan>(scan: S) -> S::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = x86::Avx2::detect() {
        return avx2.run(scan);
    }
    scan.run(Portable)
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Find for Portable {
    #[inline(always)]
    fn find(self, block: &[u8; BLOCK], delimiter: Delimiter) -> [u64; 3] {
        let mut bits = [0; 3];
        for (index, &lane) in block.as_chunks::<16>().0.iter().enumerate() {
            let is = |byte| u8x16::from_array(lane).simd_eq(u8x16::splat(byte));
            for (bits, found) in
                bits.iter_mut().zip([is(delimiter.0), is(b'\n') | is(b'\r'), is(b'"')])
            {
                *bits |= u64::from(found.to_bitmask()) << (16 * index);
            }
        }
        bits
    }
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "no safe code can choose instructions at run time")]
mod x86 {
    use std::arch::x86_64::{
        _mm256_cmpeq_epi8, _mm256_loadu_si256, _mm256_movemask_epi8, _mm256_set1_epi8,
    };

    use super::{BLOCK, Delimiter, Find, Scan};

    /// Proof that the processor has the features used here: only `detect` makes one.
    #[derive(Clone, Copy)]
    pub struct Avx2(());

    impl Avx2 {
        pub fn detect() -> Option<Self> {
            let is_present = is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("popcnt");
            is_present.then_some(Self(()))
        }

        pub fn run<S: Scan>(self, scan: S) -> S::Output {
            #[target_feature(enable = "avx2,bmi1,popcnt")]
            fn with_features<S: Scan>(avx2: Avx2, scan: S) -> S::Output {
                scan.run(avx2)
            }
            // SAFETY: `self` proves that the processor has these features.
            unsafe { with_features(self, scan) }
        }
    }

    impl Find for Avx2 {
        #[inline(always)]
        fn find(self, block: &[u8; BLOCK], delimiter: Delimiter) -> [u64; 3] {
            // SAFETY: `self` proves AVX2, and the two loads read just the 64 bytes of `block`.
            unsafe {
                let low = _mm256_loadu_si256(block.as_ptr().cast());
                let high = _mm256_loadu_si256(block.as_ptr().add(BLOCK / 2).cast());
                // A closure would not be compiled with the processor's features.
                macro_rules! places {
                    ($byte:expr) => {{
                        let wanted = _mm256_set1_epi8($byte as i8);
                        let low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(low, wanted)) as u32;
                        let high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(high, wanted)) as u32;
                        u64::from(high) << 32 | u64::from(low)
                    }};
                }
                [places!(delimiter.0), places!(b'\n') | places!(b'\r'), places!(b'"')]
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Once([u8; BLOCK]);

    impl Scan for Once {
        type Output = [u64; 3];

        fn run(self, finder: impl Find) -> [u64; 3] {
            finder.find(&self.0, Delimiter(b';'))
        }
    }

    #[test]
    fn the_widest_instructions_find_what_the_portable_ones_do() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let block = [(); BLOCK].map(|()| random.choice(*b";\n\r\"a\xBB\x8A\0").unwrap());
            assert_eq!(run(Once(block)), Once(block).run(Portable));
        }
    }
}
