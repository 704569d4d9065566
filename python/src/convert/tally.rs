//! What a conversion meets in the rows, beside their dates.

use jiff::tz::Offset;
use unriddle::dates::infer::{Fault, Options};
use unriddle::dates::notes::invalid_reason;

use super::target::Loss;
use crate::notes::Witness;

/// Invalid cells that are shown.
const WITNESSES: usize = 3;

#[derive(Default)]
pub struct Tally {
    pub has_nulls: bool,
    pub invalid_count: usize,
    pub invalid: Vec<Witness>,
    pub placeholder: Option<Witness>,
    pub loss: Option<(Loss, Witness)>,
    /// The least offset and the greatest.
    pub offsets: Option<(Offset, Offset)>,
}

impl Tally {
    #[inline(always)]
    pub fn add_offset(&mut self, offset: Option<Offset>) {
        if let Some(offset) = offset {
            let (least, greatest) = self.offsets.unwrap_or((offset, offset));
            self.offsets = Some((least.min(offset), greatest.max(offset)));
        }
    }

    #[cold]
    pub fn add_invalid(&mut self, fault: &Fault, options: &Options, row: usize, text: &str) {
        self.invalid_count += 1;
        if self.invalid.len() < WITNESSES {
            let witness = Witness::at_row(row, text, invalid_reason(text, fault, options));
            self.invalid.push(witness.blaming(&fault.span));
        }
    }

    /// `0001-01-01` is worth a word, unlike `NA` or `0000-00-00`.
    pub fn add_missing(&mut self, row: usize, text: &str) {
        if self.placeholder.is_none() && text.contains(|digit| matches!(digit, '1'..='9')) {
            self.placeholder = Some(Witness::at_row(row, text, String::new()));
        }
    }

    #[cold]
    pub fn add_loss(&mut self, loss: Loss, row: usize, text: &str) {
        self.loss.get_or_insert_with(|| (loss, Witness::at_row(row, text, String::new())));
    }

    /// With the tally of the rows that follow.
    pub fn and(mut self, next: Self) -> Self {
        self.has_nulls |= next.has_nulls;
        self.invalid_count += next.invalid_count;
        self.invalid.extend(next.invalid);
        self.invalid.truncate(WITNESSES);
        self.add_offset(next.offsets.map(|ends| ends.0));
        self.add_offset(next.offsets.map(|ends| ends.1));
        let placeholder = self.placeholder.or(next.placeholder);
        Self { loss: self.loss.or(next.loss), placeholder, ..self }
    }
}
