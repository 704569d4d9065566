//! Positions as the records of a batch: a size, then the numbers, on one line or on two.

use super::listing::{self, BOUND, NumberSet};
use super::search::{Goal, Limits, Solver};
use super::{errors, syntax};
use crate::Error;
use crate::report::Code;
use crate::source::batch::{Records, Step};
use crate::source::parse::Number;
use crate::source::{Line, LineBuf, Lines};

/// Marks an entry of [`CachedSolver::known`] as filled. Bit 0 is free, since 0 is never a move.
const KNOWN: u32 = 1;

/// A position of a batch, and its answer.
#[derive(Clone, Copy)]
pub struct Solved {
    pub available: NumberSet,
    pub winning: NumberSet,
}

#[derive(Default)]
pub struct Positions {
    numbers: Vec<Number>,
    size_line: LineBuf,
    solver: CachedSolver,
}

impl Records for Positions {
    type Record = Solved;

    const NOUN: &str = "position";
    const EXAMPLE: &str = "write a count, then for each position its size and its numbers: `1`, `2`, `2 3` on three lines";

    fn starts_record(&mut self, line: Line<'_>) -> bool {
        syntax::numbers(line, &mut self.numbers).is_ok()
    }

    /// A lone number may be a size, whose numbers follow.
    fn ends_record(line: &[u8]) -> bool {
        line == b"0" || line.iter().any(u8::is_ascii_whitespace)
    }

    #[inline]
    fn read(
        &mut self,
        lines: &mut Lines<'_>,
        start: Option<&mut LineBuf>,
    ) -> Result<Step<Solved>, Error> {
        let Some(line) = lines.next_filled()? else {
            return Ok(Step::End);
        };
        if let Some(start) = start {
            start.set(line);
        }
        if let Err(error) = syntax::numbers(line, &mut self.numbers) {
            // A lone word was meant as a size, so its numbers follow: they are no record.
            if !line.text.trim_ascii().iter().any(u8::is_ascii_whitespace) {
                lines.next()?;
            }
            return Ok(Step::Unframed(error));
        }
        let size = self.numbers[0];
        if size.value == 0 || self.numbers.len() > 1 {
            return Ok(self.solver.record((line, size), line, &self.numbers[1..]));
        }
        self.size_line.set(line);
        let size_line = self.size_line.as_line();
        let Some(line) = lines.next_filled()? else {
            return Ok(Step::Record(Err(errors::missing_numbers(size_line, size))));
        };
        Ok(match syntax::numbers(line, &mut self.numbers) {
            Ok(()) => self.solver.record((size_line, size), line, &self.numbers),
            Err(error) => Step::Record(Err(error)),
        })
    }
}

/// Winning moves, worked out once for each position: only 3,515 can arise.
struct CachedSolver {
    solver: Solver,
    /// Indexed by the available numbers. Only the pages that are used take memory.
    known: Vec<u32>,
}

impl Default for CachedSolver {
    fn default() -> Self {
        // Every position of this bound fits many times over, so only the system can refuse memory.
        let solver = Solver::new(Limits::new(16 << 20));
        Self { solver, known: vec![0; 1 << (BOUND - 1)] }
    }
}

impl CachedSolver {
    #[inline]
    fn record(
        &mut self,
        size: (Line<'_>, Number),
        line: Line<'_>,
        numbers: &[Number],
    ) -> Step<Solved> {
        if size.1.value != numbers.len() as u64 {
            return Step::Unframed(errors::size_mismatch(size, line, numbers));
        }
        Step::Record(self.solve(line, numbers))
    }

    #[inline]
    fn solve(&mut self, line: Line<'_>, numbers: &[Number]) -> Result<Solved, Error> {
        let known = listing::as_set(numbers).map(|set| (set, self.known[set.bits as usize >> 2]));
        match known {
            Some((available, known @ KNOWN..)) => {
                Ok(Solved { available, winning: NumberSet { bits: known & !KNOWN } })
            }
            _ => self.search(line, numbers),
        }
    }

    #[cold]
    fn search(&mut self, line: Line<'_>, numbers: &[Number]) -> Result<Solved, Error> {
        let position =
            listing::position(numbers, BOUND).map_err(|flaw| errors::flawed(line, flaw))?;
        let analysis = self.solver.analyse(&position, Goal::All);
        if analysis.stopped.is_some() {
            let error = Error::new(
                Code::LimitMemory,
                "the system refused the memory to solve this position",
            );
            return Err(error.with_labels([line.label_all("not solved")]));
        }
        let (available, winning) = (set_of(position.available()), set_of(analysis.winning));
        self.known[available.bits as usize >> 2] = winning.bits | KNOWN;
        Ok(Solved { available, winning })
    }
}

fn set_of(numbers: impl IntoIterator<Item = u32>) -> NumberSet {
    NumberSet { bits: numbers.into_iter().fold(0, |bits, number| bits | 1 << number) }
}
