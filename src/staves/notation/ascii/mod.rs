//! Reads and draws staves in ASCII.
//!
//! A stave is two-dimensional, so it is read in steps: [`frame`] finds its five lines, [`rows`]
//! lexes each row, [`columns`] turns each column into a token, and [`syntax`] parses the tokens.

mod columns;
pub mod draw;
mod errors;
mod frame;
mod geometry;
mod rows;
mod syntax;

use std::io::Read;

pub use self::frame::{is_staff_line, is_text};
use self::geometry::LINE_ROWS;
use crate::Error;
use crate::source::batch::{Batch, Records, Step};
use crate::source::{Line, LineBuf, Lines};
use crate::staves::melody::Melody;
use crate::staves::melody::origin::Origin;

/// Reads an optional count and then staves.
pub fn read<'r>(reader: impl Read + 'r) -> impl Iterator<Item = Result<Melody, Error>> {
    Batch::open(reader, Staves::default())
}

#[derive(Default)]
struct Staves {
    finder: frame::Finder,
}

impl Records for Staves {
    type Record = Melody;

    const NOUN: &str = "stave";
    const EXAMPLE: &str = "draw a stave: five lines of `-` with a row between them, and notes on it\n\
        or type the notes as ABC: `A/2 E A/2 z F A/2`";
    const COUNT_IS_OPTIONAL: bool = true;

    fn starts_record(&mut self, line: Line<'_>) -> bool {
        !is_text(line)
    }

    fn read(
        &mut self,
        lines: &mut Lines<'_>,
        start: Option<&mut LineBuf>,
    ) -> Result<Step<Melody>, Error> {
        let frame = match self.finder.next(lines)? {
            None => return Ok(Step::End),
            Some(Err(error)) => return Ok(Step::Unframed(error)),
            Some(Ok(frame)) => frame,
        };
        if let Some(start) = start {
            start.set(frame.row(LINE_ROWS[0]));
        }
        let glyphs = rows::check(&frame).and_then(|()| syntax::glyphs(&frame));
        Ok(Step::Record(glyphs.map(|(symbols, spans)| Melody {
            symbols,
            marks: Vec::new(),
            origin: Origin::Drawn { rows: frame.into_lines(), spans },
        })))
    }
}
