//! Where a number of one or two digits stands in the cells of one shape.

use std::ops::Range;

use wide::u16x8;

/// It reads without a branch, as the width of a day changes from row to row.
#[derive(Clone, Copy, Debug, Default)]
pub struct Field {
    /// The offset of two bytes that hold the digits.
    window: u8,
    constant: u8,
    /// The digits within those bytes.
    mask: u16,
    /// Multiplying by this adds the digits up in the second byte.
    factor: u16,
}

impl Field {
    /// The digits at `span` of a text of at least two bytes. Without any it reads 0.
    pub fn new(span: Range<usize>) -> Self {
        let (window, mask, factor) = match (span.len(), span.start) {
            (0, _) => return Self::default(),
            (1, 0) => (0, 0x000F, 0x0100),
            (1, start) => (start - 1, 0x0F00, 0x0001),
            (_, start) => (start, 0x0F0F, 0x0A01),
        };
        Self { window: window as u8, constant: 0, mask, factor }
    }

    /// The century and the ending of the year at `span`, which has up to four digits.
    pub fn year(span: Range<usize>) -> [Self; 2] {
        let middle = span.end - span.len().min(2);
        [Self::new(span.start..middle), Self::new(middle..span.end)]
    }

    /// A number that is not written in digits, such as a month with a name.
    pub fn constant(value: u8) -> Self {
        Self { constant: value, ..Self::default() }
    }

    /// It then reads so much more than is written.
    pub fn plus(self, more: u8) -> Self {
        Self { constant: self.constant + more, ..self }
    }

    #[inline(always)]
    pub fn read(&self, text: &[u8]) -> u8 {
        let at = usize::from(self.window);
        let bytes = &text[at..at + 2];
        let digits = u16::from_le_bytes([bytes[0], bytes[1]]) & self.mask;
        (digits.wrapping_mul(self.factor) >> 8) as u8 + self.constant
    }

    /// The bytes that it reads. A constant has none.
    pub fn span(self) -> Range<usize> {
        let end = usize::from(self.window) + if self.mask > 0xFF { 2 } else { 1 };
        end - self.mask.count_ones() as usize / 4..end
    }
}

/// Up to eight fields, which are read at once.
#[derive(Clone, Debug)]
pub struct Fields {
    windows: [u8; 8],
    masks: u16x8,
    factors: u16x8,
    constants: u16x8,
}

impl Fields {
    pub fn new(fields: &[Field]) -> Self {
        let all: [Field; 8] = std::array::from_fn(|n| fields.get(n).copied().unwrap_or_default());
        Self {
            windows: all.map(|field| field.window),
            masks: all.map(|field| field.mask).into(),
            factors: all.map(|field| field.factor).into(),
            constants: all.map(|field| u16::from(field.constant)).into(),
        }
    }

    /// What [`Field::read`] gives for each of the first `N`.
    #[inline(always)]
    pub fn read<const N: usize>(&self, text: &[u8]) -> [u16; 8] {
        // Slices of one length need one check of an offset between them.
        let (firsts, seconds) = (&text[..text.len() - 1], &text[1..]);
        let mut pairs = [0; 8];
        for (pair, &at) in pairs[..N].iter_mut().zip(&self.windows) {
            *pair = u16::from_le_bytes([firsts[usize::from(at)], seconds[usize::from(at)]]);
        }
        ((((u16x8::from(pairs) & self.masks) * self.factors) >> 8_u32) + self.constants).to_array()
    }
}

/// A cell that is a whole number below 10,000. Data frames write those as `2021.0` if some are missing.
pub fn small_number(text: &[u8]) -> Option<u16> {
    let text = str::from_utf8(text).ok()?.trim();
    text.strip_suffix(".0").unwrap_or(text).parse().ok().filter(|&number| number < 10_000)
}

/// The value of the at most 18 digits at `span`.
#[inline]
pub fn long_number(text: &[u8], span: Range<usize>) -> u64 {
    text[span].iter().fold(0, |value, digit| value * 10 + u64::from(digit & 0x0F))
}
