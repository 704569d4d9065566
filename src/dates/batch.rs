//! Dates as the records of a batch: one a line.

use super::ast::Split;
use super::{Reading, errors, reading, syntax};
use crate::Error;
use crate::source::batch::{Records, Step};
use crate::source::{Line, LineBuf, Lines};

#[derive(Default)]
pub struct Dates {
    splits: Vec<Split>,
}

impl Records for Dates {
    type Record = Vec<Reading>;

    const NOUN: &str = "date";
    const EXAMPLE: &str = "write a count, then one date a line: `1`, and under it `01-02-03`";

    fn starts_record(&mut self, line: Line<'_>) -> bool {
        syntax::parse_into(line, &mut self.splits).is_ok()
    }

    fn ends_record(_: &[u8]) -> bool {
        true
    }

    #[inline]
    fn read(
        &mut self,
        lines: &mut Lines<'_>,
        start: Option<&mut LineBuf>,
    ) -> Result<Step<Vec<Reading>>, Error> {
        let Some(line) = lines.next_filled()? else {
            return Ok(Step::End);
        };
        if let Some(start) = start {
            start.set(line);
        }
        let parsed = syntax::parse_into(line, &mut self.splits)
            .map_err(|fault| errors::from_fault(line, fault));
        Ok(Step::Record(parsed.map(|()| reading::distinct(&self.splits))))
    }
}
