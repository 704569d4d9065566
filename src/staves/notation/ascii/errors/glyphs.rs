//! Faults of notes and rests. The grammar names a column; this finds the wrong cell in it.

use crate::Error;
use crate::report::{Code, Label};
use crate::source::Span;
use crate::source::parse::Fault;
use crate::staves::glyph::{Glyph, StaveLength};
use crate::staves::notation::ascii::columns::{Cells, Column, Grid};
use crate::staves::notation::ascii::frame::Frame;
use crate::staves::notation::ascii::geometry::{REST_ROW, ROWS, STEM_RISE};
use crate::staves::notation::ascii::syntax::Expected;

const NOTE: &str =
    "a note is a head `o`, then a stem `|` in the next column, on the head's row and the two above";

/// The column that the grammar stopped at.
struct FaultyColumn<'a> {
    frame: &'a Frame,
    grid: Grid<'a>,
    column: usize,
    cells: Cells,
}

pub fn in_column(frame: &Frame, fault: Fault<Expected>) -> Error {
    let grid = Grid::new(frame);
    let place = FaultyColumn { frame, cells: grid.cells(fault.at), grid, column: fault.at };
    let (error, labels) = match fault.kind {
        Expected::Glyph => place.no_glyph(),
        Expected::Stem { row } => place.broken_stem(row),
        Expected::Gap { row, start, symbol } => place.no_gap(row, start, symbol),
    };
    error.with_labels_among(frame.lines(), labels)
}

type Finding<'a> = (Error, Vec<Label<'a>>);

impl<'a> FaultyColumn<'a> {
    fn label(&self, row: usize, message: impl Into<String>) -> Label<'a> {
        self.label_at(row, self.column, message)
    }

    fn label_at(&self, row: usize, column: usize, message: impl Into<String>) -> Label<'a> {
        self.frame.row(row).label(Span::byte(column), message)
    }

    /// The rows on which this column is not drawn as `wanted` is.
    fn differences(&self, wanted: Column) -> impl Iterator<Item = usize> {
        let (cells, wanted) = (self.cells, wanted.cells());
        (0..ROWS).filter(move |&row| cells[row] != wanted[row])
    }

    /// A label on the first cell that keeps this column from being `wanted`.
    fn first_difference(&self, wanted: Column) -> Label<'a> {
        let row = self.differences(wanted).next().unwrap_or(0);
        match wanted.cells()[row] {
            b' ' => {
                self.label(row, format!("this `{}` does not belong", char::from(self.cells[row])))
            }
            mark => self.label(row, format!("expected `{}` here", char::from(mark))),
        }
    }

    fn broken_stem(&self, row: usize) -> Finding<'a> {
        let head = self.label_at(row, self.column - 1, "the head");
        let message = match self.cells.contains(&b'|') {
            true => "this note's stem is misdrawn",
            false => "this head has no stem",
        };
        let error = Error::new(Code::StavesBadStem, message).with_help(NOTE);
        (error, vec![self.first_difference(Column::Stem(row as u8)), head])
    }

    fn no_gap(&self, row: usize, start: usize, symbol: Glyph) -> Finding<'a> {
        let is_after_stem =
            matches!(symbol, Glyph::Note(note) if note.length == StaveLength::Quarter);
        let is_glyph = matches!(self.grid.column(self.column), Column::Head(_) | Column::Rest);
        if is_after_stem && !is_glyph {
            return self.bad_tail(row, start);
        }
        let before = self.label_at(
            row,
            start,
            if symbol == Glyph::Rest { "the rest before it" } else { "the note before it" },
        );
        let mark = self.label(
            self.differences(Column::Blank).next().unwrap_or(0),
            "this column must be empty",
        );
        let error = Error::new(Code::StavesNoGap, "a mark touches the glyph before it").with_help(
            "leave an empty column after each note and each rest; a rest is a single `-`",
        );
        (error, vec![mark, before])
    }

    fn bad_tail(&self, row: usize, start: usize) -> Finding<'a> {
        let tails = [
            StaveLength::Eighth,
            StaveLength::DottedEighth,
            StaveLength::Sixteenth,
            StaveLength::Quarter,
        ];
        let tails = tails.map(|length| Column::Tail(row as u8, length));
        let nearest = tails.into_iter().min_by_key(|&tail| self.differences(tail).count());
        let error = Error::new(Code::StavesBadLength, "the column after this stem gives no length")
            .with_help(
                "sixteenth: `\\` beside the stem's top two rows; eighth: beside its top row alone\n\
             dotted eighth: an eighth with `.` on the head's row; quarter: nothing",
            );
        let mark = self.first_difference(nearest.unwrap_or(Column::Blank));
        (error, vec![mark, self.label_at(row, start, "the head")])
    }

    fn no_glyph(&self) -> Finding<'a> {
        if let Column::Stem(row) = self.grid.column(self.column) {
            return self.missing_head(row.into());
        }
        if let Column::Stem(row) = self.grid.column(self.column + 1) {
            let error = Error::new(
                Code::StavesBadHead,
                "a stem needs one head, alone in the column before it",
            );
            let stem = self.label_at(row.into(), self.column + 1, "the stem");
            return (error.with_help(NOTE), vec![self.first_difference(Column::Head(row)), stem]);
        }
        // Beside a rest, the other mark is the stray one.
        let beside_rest =
            self.differences(Column::Rest).next().filter(|_| self.cells[REST_ROW] == b'-');
        let row = beside_rest.or(self.differences(Column::Blank).next()).unwrap_or(0);
        let (code, message, help) = match self.cells[row] {
            b'-' => (
                Code::StavesBadRest,
                "a rest is on the wrong row",
                "a rest is one `-` on row 5, just above the middle line",
            ),
            b'o' if row < STEM_RISE => (
                Code::StavesBadHead,
                "this head is above the stave",
                "the highest head stands on the top line (F5)",
            ),
            _ => (Code::StavesStrayMark, "this mark is part of no note or rest", NOTE),
        };
        let label = self.label(row, format!("a stray `{}`", char::from(self.cells[row])));
        (Error::new(code, message).with_help(help), vec![label])
    }

    fn missing_head(&self, row: usize) -> Finding<'a> {
        let head = self
            .column
            .checked_sub(1)
            .map(|column| self.label_at(row, column, "expected `o` here"));
        let stem = self.label(row - STEM_RISE, "the stem");
        let error = Error::new(Code::StavesBadHead, "this stem has no head").with_help(NOTE);
        (error, head.into_iter().chain([stem]).collect())
    }
}
