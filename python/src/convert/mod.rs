//! Reads a column's cells into an Arrow array or a list, and never drops a part of one unasked.

mod dates;
mod tally;
mod target;

use arrow_array::types::{Date32Type, TimestampMicrosecondType, TimestampNanosecondType};
use arrow_array::{ArrowPrimitiveType, PrimitiveArray};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use jiff::tz::Offset;
use pyo3::prelude::*;
use pyo3::types::PyList;
use unriddle::dates::infer::{Options, Parser, Time, Value};

pub use self::dates::Dates;
use self::tally::Tally;
use self::target::{Container, Loss, SECONDS_A_DAY, Unit};
pub use self::target::{Target, python_date};
use crate::cells::Cells;
use crate::notes::Witness;
use crate::repeats::Repeats;
use crate::workers;

pub struct Conversion<'a> {
    pub parser: Parser,
    pub options: &'a Options,
    pub cells: &'a Cells,
    pub years: Option<&'a Cells>,
    pub target: Target,
}

#[derive(IntoPyObject)]
pub struct Converted<'py> {
    /// A list, or [`Dates`].
    dates: Bound<'py, PyAny>,
    invalid_count: usize,
    invalid: Vec<Witness>,
    /// The first cell that looks like a date, but stands for a missing value.
    placeholder: Option<Witness>,
    /// The first cell that the target cannot hold, and the name of what would be lost.
    loss: Option<(&'static str, Witness)>,
    /// Whether the instants have lost offsets that differ.
    has_lost_offsets: bool,
}

impl Conversion<'_> {
    pub fn run(self, py: Python<'_>) -> PyResult<Converted<'_>> {
        let target = &self.target;
        let (dates, tally) = match (target.container, target.unit) {
            (Container::List, _) => self.list(py)?,
            (Container::Arrow, Unit::Day) => self.array::<Date32Type>(
                py,
                i32::MIN,
                #[inline(always)]
                |value| target.days(value).map(|days| days as i32),
            )?,
            (Container::Numpy, Unit::Day) => self.array::<TimestampMicrosecondType>(
                py,
                i64::MIN,
                #[inline(always)]
                |value| target.days(value).map(|days| days * SECONDS_A_DAY * 1_000_000),
            )?,
            (_, Unit::Microsecond) => self.array::<TimestampMicrosecondType>(
                py,
                i64::MIN,
                #[inline(always)]
                |value| target.ticks::<1000>(value),
            )?,
            (_, Unit::Nanosecond) => self.array::<TimestampNanosecondType>(
                py,
                i64::MIN,
                #[inline(always)]
                |value| target.ticks::<1>(value),
            )?,
        };
        let differ = tally.offsets.is_some_and(|(least, greatest)| least != greatest);
        let is_utc = tally.offsets.is_none_or(|ends| ends == (Offset::UTC, Offset::UTC));
        Ok(Converted {
            dates,
            invalid_count: tally.invalid_count,
            invalid: tally.invalid,
            placeholder: tally.placeholder,
            loss: tally.loss.map(|(loss, witness)| (loss.name(), witness)),
            has_lost_offsets: target.is_instant
                && if target.keeps_offsets {
                    differ && target.container != Container::List
                } else {
                    !is_utc
                },
        })
    }

    /// `null` stands in the slots of nulls, where NumPy takes the least integer for NaT.
    fn array<'py, T: ArrowPrimitiveType>(
        &self,
        py: Python<'py>,
        null: T::Native,
        native: impl Fn(Value) -> Result<T::Native, Loss> + Sync,
    ) -> PyResult<(Bound<'py, PyAny>, Tally)> {
        let (values, tally) = self.fill(py, null, native)?;
        let valid = || BooleanBuffer::collect_bool(values.len(), |row| values[row] != null);
        let nulls = tally.has_nulls.then(|| NullBuffer::new(py.detach(valid)));
        let zone = (self.target.is_instant && self.target.unit != Unit::Day).then(|| {
            match tally.offsets {
                Some((offset, greatest)) if self.target.keeps_offsets && offset == greatest => {
                    offset
                }
                _ => Offset::UTC,
            }
        });
        let dates = Dates::new(PrimitiveArray::<T>::new(values.into(), nulls), zone);
        Ok((Bound::new(py, dates)?.into_any(), tally))
    }

    fn list<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Tally)> {
        let (target, is_day) = (&self.target, self.target.unit == Unit::Day);
        let (values, tally) = self.fill(py, None, |value| {
            if is_day {
                target.date(value)?;
            } else {
                target.ticks::<1000>(value)?;
                target.wall_clock(value).ok_or(Loss::Year)?;
            }
            Ok(Some(value))
        })?;
        let list = PyList::empty(py);
        for (row, value) in values.into_iter().enumerate() {
            workers::pause(py, row)?;
            match value {
                None => list.append(py.None())?,
                Some(value) if is_day => {
                    list.append(python_date(py, target.date(value).unwrap_or_default())?)?
                }
                Some(value) => list.append(target.python_datetime(py, value)?)?,
            }
        }
        Ok((list.into_any(), tally))
    }

    fn fill<T: Copy + Default + Send + Sync>(
        &self,
        py: Python<'_>,
        null: T,
        convert: impl Fn(Value) -> Result<T, Loss> + Sync,
    ) -> PyResult<(Vec<T>, Tally)> {
        let (rows, share) = (self.cells.rows(), workers::share(self.cells.rows()));
        let mut values = vec![T::default(); rows];
        #[inline(always)]
        fn store<T>(
            convert: &impl Fn(Value) -> Result<T, Loss>,
            tally: &mut Tally,
            value: Value,
            row: usize,
            text: &str,
        ) -> Option<T> {
            tally.add_offset(value.time().and_then(Time::offset));
            convert(value).map_err(|loss| tally.add_loss(loss, row, text)).ok()
        }
        // A year column or a switch of order can make two dates of one text.
        let varies = self.years.is_some() || !self.options.switches.is_empty();
        let repeats = || Repeats::for_rows(if varies { 0 } else { rows });
        let state = |out| (self.parser.clone(), Tally::default(), repeats(), out);
        let states = values.chunks_mut(share).map(state);
        let shares = workers::for_blocks(
            py,
            rows,
            share,
            states,
            |(parser, tally, repeats, out), block| {
                self.cells.with_texts(block.clone(), |texts| {
                    for ((slot, text), row) in
                        out[block.start % share..].iter_mut().zip(texts).zip(block)
                    {
                        let quick = parser.read_quickly_into(
                            text.as_bytes(),
                            #[inline(always)]
                            |value| store(&convert, tally, value, row, text),
                        );
                        let converted = quick.unwrap_or_else(|| {
                            let value = self.read(parser, tally, repeats, row, text)?;
                            store(&convert, tally, value, row, text)
                        });
                        *slot = converted.unwrap_or_else(|| {
                            tally.has_nulls = true;
                            null
                        });
                    }
                });
            },
        )?;
        let tally = shares.into_iter().map(|state| state.1).fold(Tally::default(), Tally::and);
        Ok((values, tally))
    }

    /// The value of any cell. One that has none is noted in `tally`.
    #[inline(never)]
    fn read(
        &self,
        parser: &mut Parser,
        tally: &mut Tally,
        repeats: &mut Repeats<Value>,
        row: usize,
        text: &str,
    ) -> Option<Value> {
        let key = repeats.key(text);
        if let Some(known) = repeats.get(key) {
            return Some(*known);
        }
        let mut years = self.years.map(Cells::cursor);
        parser.seek(row as u64);
        match parser.parse_with_year(text, years.as_mut().map_or("", |years| years.read(row))) {
            Ok(Some(value)) => {
                repeats.insert(key, value);
                return Some(value);
            }
            Ok(None) => tally.add_missing(row, text),
            Err(fault) => tally.add_invalid(&fault, self.options, row, text),
        }
        None
    }
}
