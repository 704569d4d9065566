//! Finds each stave by its five lines.
//!
//! Blank lines cannot delimit staves: a stave's own rows are often blank, and editors trim or drop
//! the blank rows above its top line.

use std::collections::VecDeque;

use bstr::ByteSlice;

use super::errors;
use super::geometry::LINE_ROWS;
use crate::report::{Code, grouped};
use crate::source::{Character, Line, LineBuf, Lines, Span};
use crate::{Error, limits};

/// Rows above the top line.
const HEADROOM: usize = LINE_ROWS[0];

/// Rows from the top line to the bottom line.
const HEIGHT: usize = LINE_ROWS[4] - LINE_ROWS[0];

/// The rows of one stave. Blank rows above the top line are left out.
pub struct Frame {
    lines: Vec<LineBuf>,
}

impl Frame {
    /// TextRow 0 to 10. A row that was left out is blank.
    pub fn row(&self, row: usize) -> Line<'_> {
        let left_out = HEADROOM + HEIGHT + 1 - self.lines.len();
        match row.checked_sub(left_out) {
            Some(index) => self.lines[index].as_line(),
            None => {
                // A stave may start on line 1. A label for the rows above goes on that line.
                let number = self.lines[0].number.saturating_sub((left_out - row) as u64);
                Line { number: number.max(1), text: b"" }
            }
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.lines.iter().map(LineBuf::as_line)
    }

    pub fn into_lines(self) -> Vec<LineBuf> {
        self.lines
    }
}

struct TextRow {
    line: LineBuf,
    /// Where the row runs, if it looks like one of a stave's lines.
    staff_line: Option<Span>,
}

/// Looks a few rows ahead, and no further than it must.
#[derive(Default)]
pub struct Finder {
    ahead: VecDeque<TextRow>,
}

impl Finder {
    /// The next stave, or what stands in its place. The outer error ends the input.
    pub fn next(&mut self, lines: &mut Lines<'_>) -> Result<Option<Result<Frame, Error>>, Error> {
        while self.peek(lines, 0)?.is_some_and(|row| row.line.text.is_empty()) {
            self.ahead.pop_front();
        }
        let Some(first) = self.ahead.front() else {
            return Ok(None);
        };
        if is_text(first.line.as_line()) {
            return Ok(Some(Err(errors::stray_text(self.take(1)[0].as_line()))));
        }
        Ok(Some(match self.top_line(lines)? {
            Some(top) if top > HEADROOM => Err(errors::stray_marks(&self.take(top - HEADROOM))),
            Some(top) if self.has_sixth_line(lines, top)? => {
                Err(errors::sixth_line(&self.take(top + HEIGHT + 3)))
            }
            Some(top) => Ok(Frame { lines: self.take(top + HEIGHT + 1) }),
            None => Err(self.skip_broken(lines)?),
        }))
    }

    /// The first row ahead that has four more lines under it. It looks past the headroom, so that
    /// marks just above a good stave are not taken for a broken one.
    fn top_line(&mut self, lines: &mut Lines<'_>) -> Result<Option<usize>, Error> {
        for top in 0..=2 * HEADROOM {
            if self.count_lines(lines, top)? < 5 {
                continue;
            }
            // A stray `-` two rows above a stave looks like a line too, but a short one.
            let width = |index: usize| self.ahead[index].staff_line.map_or(0, Span::len);
            let is_short = width(top) * 2 < width(top + 2);
            if !is_short || self.count_lines(lines, top + 2)? < 5 {
                return Ok(Some(top));
            }
        }
        Ok(None)
    }

    fn has_sixth_line(&mut self, lines: &mut Lines<'_>, top: usize) -> Result<bool, Error> {
        let fifth = self.ahead[top + HEIGHT].staff_line;
        let below = top + HEIGHT + 2;
        // It may also be the top line of the next stave, whose blank rows were dropped.
        Ok(self.staff_line(lines, below)? == fifth && self.count_lines(lines, below)? < 5)
    }

    /// Skips what is left of a stave that lacks a line, so that it makes one error.
    fn skip_broken(&mut self, lines: &mut Lines<'_>) -> Result<Error, Error> {
        let mut best = (0, 0);
        for top in 0..=HEADROOM {
            // Among equals, a top row that is a line itself is the likelier.
            let score = 2 * self.count_lines(lines, top)? + usize::from(self.is_line(top));
            if score > best.0 {
                best = (score, top);
            }
        }
        let (score, top) = best;
        if score == 0 {
            let marks = self.ahead.iter().take_while(|row| !row.line.text.is_empty()).count();
            return Ok(errors::stray_marks(&self.take(marks)));
        }
        let missing = (0..5).find(|line| !self.is_line(top + 2 * line)).unwrap_or(0);
        self.peek(lines, top + HEIGHT + 1)?;
        let reach = self.ahead.len().min(top + HEIGHT + 2);
        let found: Vec<usize> =
            (top..reach).filter(|&row| self.is_long_line(row)).take(5).collect();
        let mut end = found.last().map_or(top, |last| last + 1).max(1);
        while end < reach && !self.ahead[end].line.text.is_empty() && !self.is_long_line(end) {
            end += 1;
        }
        Ok(errors::missing_line(&self.take(end), top + 2 * missing, missing + 1, found.len()))
    }

    fn is_line(&self, index: usize) -> bool {
        self.ahead.get(index).is_some_and(|row| row.staff_line.is_some())
    }

    /// A line that cannot be a lone rest.
    fn is_long_line(&self, index: usize) -> bool {
        self.ahead[index].staff_line.is_some_and(|span| span.len() > 1)
    }

    /// How many of the five lines are there, if the top one is at `top`.
    fn count_lines(&mut self, lines: &mut Lines<'_>, top: usize) -> Result<usize, Error> {
        self.peek(lines, top + HEIGHT)?;
        Ok((0..5).filter(|line| self.is_line(top + 2 * line)).count())
    }

    fn staff_line(&mut self, lines: &mut Lines<'_>, index: usize) -> Result<Option<Span>, Error> {
        Ok(self.peek(lines, index)?.and_then(|row| row.staff_line))
    }

    fn peek(&mut self, lines: &mut Lines<'_>, index: usize) -> Result<Option<&TextRow>, Error> {
        while self.ahead.len() <= index {
            let Some(line) = lines.next()? else { break };
            if line.text.len() > limits::STAVE_COLUMNS {
                return Err(too_wide(line));
            }
            let staff_line = is_staff_line(line).then(|| line.content());
            self.ahead.push_back(TextRow { line: line.into(), staff_line });
        }
        Ok(self.ahead.get(index))
    }

    fn take(&mut self, count: usize) -> Vec<LineBuf> {
        self.ahead.drain(..count).map(|row| row.line).collect()
    }
}

/// Lenient, so that a line with a hole or with the wrong dashes is found, and then explained.
pub fn is_staff_line(line: Line<'_>) -> bool {
    let content = line.text.trim_ascii();
    let spaces = memchr::memchr_iter(b' ', content).count();
    content.chars().filter(|&character| is_dash(character)).nth(spaces).is_some()
}

fn is_dash(character: char) -> bool {
    let is_lookalike = || !character.is_ascii() && Character::lookalike_of(character) == Some('-');
    matches!(character, '-' | '_' | '=') || is_lookalike()
}

/// Whether a line reads as words or a number, and not as a row of a stave with a typo in it.
pub fn is_text(line: Line<'_>) -> bool {
    let (mut foreign, mut marks) = (0, 0);
    for character in line.text.chars().filter(|character| !character.is_whitespace()) {
        let is_mark = "o|\\.".contains(character) || is_dash(character);
        marks += 1;
        foreign += usize::from(!is_mark && Character::lookalike_of(character).is_none());
    }
    let content = line.text.trim_ascii();
    foreign >= 2 && foreign * 2 > marks || content.iter().all(u8::is_ascii_digit)
}

fn too_wide(line: Line<'_>) -> Error {
    let limit = grouped(limits::STAVE_COLUMNS as u64);
    Error::new(Code::LimitStave, format!("a stave is wider than {limit} columns"))
        .with_labels([line.label(Span::byte(limits::STAVE_COLUMNS), "the limit is here")])
        .with_help("split the message over several staves")
}
