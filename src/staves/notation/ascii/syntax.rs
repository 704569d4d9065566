//! The glyph grammar of `grammar/staves.abnf`, over the columns of one stave.

use nom::branch::alt;
use nom::bytes::complete::{take, take_while, take_while1};
use nom::combinator::{eof, opt};
use nom::multi::fold_many0;
use nom::sequence::delimited;
use nom::{IResult, Input, Parser};

use super::columns::{Column, Columns, Grid};
use super::errors;
use super::frame::Frame;
use super::geometry::{LINE_ROWS, REST_ROW, pitch_on};
use crate::Error;
use crate::source::Span;
use crate::source::parse::{Fault, Located, expect, finish};
use crate::staves::glyph::{Glyph, StaveLength, StaveNote};
use crate::staves::melody::Symbol;

/// What the grammar needed in the column where it stopped.
#[derive(Clone, Copy, Debug, Default)]
pub enum Expected {
    #[default]
    Glyph,
    /// The stem of the head on `row` of the column before.
    Stem { row: usize },
    /// An empty column after the glyph on `row` that starts in column `start`.
    Gap { row: usize, start: usize, symbol: Glyph },
}

/// The symbols of a stave, and the line and span of each.
type Glyphs = (Vec<Symbol>, Vec<(u64, Span)>);

type Parsed<'a, O> = IResult<Columns<'a>, O, Fault<Expected>>;

/// `stave = *blank *(glyph (1*blank / END))`
pub fn glyphs(frame: &Frame) -> Result<Glyphs, Error> {
    let columns = Grid::new(frame).columns();
    check_lines_reach(frame, &columns)?;
    let glyphs = fold_many0(glyph, Glyphs::default, |mut glyphs, (symbol, row, span)| {
        glyphs.extend([(symbol.symbol(), (frame.row(row).number, span))]);
        glyphs
    });
    let mut stave = delimited(take_while(is_blank), glyphs, eof);
    finish(stave.parse(Columns::new(&columns))).map_err(|fault| errors::in_column(frame, fault))
}

/// A line that stops short may have lost a dot or a flag, which would change a letter in silence.
fn check_lines_reach(frame: &Frame, columns: &[Column]) -> Result<(), Error> {
    let Some(last) = columns.iter().rposition(|&column| !is_blank(column)) else {
        return Ok(());
    };
    match LINE_ROWS.into_iter().find(|&row| frame.row(row).text.len() <= last) {
        Some(row) => Err(errors::short_line(frame, row, last)),
        None => Ok(()),
    }
}

/// `glyph = note / rest`, and the gap after it.
fn glyph(input: Columns<'_>) -> Parsed<'_, (Glyph, usize, Span)> {
    let start = input.at();
    let rest = exactly(Column::Rest).map(|()| (Glyph::Rest, REST_ROW));
    let (input, (symbol, row)) = alt((note, rest)).parse(input)?;
    let span = Span::new(start, input.at());
    let gap = alt((take_while1(is_blank), eof));
    let (input, _) = expect(gap, Expected::Gap { row, start, symbol }).parse(input)?;
    Ok((input, (symbol, row, span)))
}

/// `note = head stem [tail]`, all for one row.
fn note(input: Columns<'_>) -> Parsed<'_, (Glyph, usize)> {
    let (input, (row, pitch)) = column(|column| match column {
        Column::Head(row) => Some((row, pitch_on(row.into())?)),
        _ => None,
    })
    .parse(input)?;
    let stem = expect(exactly(Column::Stem(row)), Expected::Stem { row: row.into() });
    let tail = column(|column| match column {
        Column::Tail(of, length) if of == row => Some(length),
        _ => None,
    });
    let (input, ((), length)) = (stem, opt(tail)).parse(input)?;
    let note = StaveNote { pitch, length: length.unwrap_or(StaveLength::Quarter) };
    Ok((input, (Glyph::Note(note), row.into())))
}

/// One column that `select` accepts.
fn column<'a, O>(
    select: impl Fn(Column) -> Option<O>,
) -> impl Parser<Columns<'a>, Output = O, Error = Fault<Expected>> {
    take(1_usize).map_opt(move |taken: Columns<'a>| select(taken.iter_elements().next()?))
}

fn exactly<'a>(wanted: Column) -> impl Parser<Columns<'a>, Output = (), Error = Fault<Expected>> {
    column(move |column| (column == wanted).then_some(()))
}

fn is_blank(column: Column) -> bool {
    column == Column::Blank
}
