//! How a value is stored in the type that the caller gets, and what that type cannot hold.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, date};
use jiff::tz::Offset;
use pyo3::prelude::*;
use pyo3::types::{PyDate, PyDateTime, PyDelta, PyTzInfo};
use unriddle::dates::infer::Value;

use crate::choice;

const EPOCH: Date = date(1970, 1, 1);
pub const SECONDS_A_DAY: i64 = 24 * 60 * 60;

/// What the cells are to become.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Target {
    pub guess: bool,
    #[pyo3(from_py_with = Container::named)]
    pub container: Container,
    #[pyo3(from_py_with = Unit::named)]
    pub unit: Unit,
    /// Whether what is finer than the unit may be dropped.
    cuts: bool,
    /// Whether times are instants in UTC, or as written.
    pub is_instant: bool,
    /// Whether a cell may have an offset though `is_instant` is not set, or lack one though it is.
    mixes_offsets: bool,
    /// Whether an instant keeps its offset, where the container can hold that.
    pub keeps_offsets: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Arrow,
    List,
    /// Its days count in microseconds too.
    Numpy,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Day,
    Microsecond,
    Nanosecond,
}

/// What the target cannot hold of a valid cell.
#[derive(Clone, Copy)]
pub enum Loss {
    Time,
    Digits,
    LeapSecond,
    Range,
    Offset,
    Year,
}

impl Container {
    fn named(name: &Bound<'_, PyAny>) -> PyResult<Self> {
        let all = [("arrow", Self::Arrow), ("list", Self::List), ("numpy", Self::Numpy)];
        choice("container", name.extract()?, &all)
    }
}

impl Unit {
    fn named(name: &Bound<'_, PyAny>) -> PyResult<Self> {
        let all = [("day", Self::Day), ("us", Self::Microsecond), ("ns", Self::Nanosecond)];
        choice("unit", name.extract()?, &all)
    }
}

impl Loss {
    /// Its key in `_conversion.LOSSES`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Digits => "digits",
            Self::LeapSecond => "leap_second",
            Self::Range => "range",
            Self::Offset => "offset",
            Self::Year => "year",
        }
    }
}

impl Target {
    #[inline(always)]
    pub fn date(&self, value: Value) -> Result<Date, Loss> {
        match value.time() {
            Some(_) if !self.cuts => Err(Loss::Time),
            Some(_) if self.is_instant => Ok(self.wall_clock(value).ok_or(Loss::Year)?.0.date()),
            _ => Ok(value.date()),
        }
    }

    /// The days since 1970.
    #[inline(always)]
    pub fn days(&self, value: Value) -> Result<i64, Loss> {
        match value.time() {
            None => Ok(value.day_number().into()),
            Some(_) => Ok(self.date(value)?.duration_since(EPOCH).as_secs() / SECONDS_A_DAY),
        }
    }

    /// The time since 1970, in ticks of so many nanoseconds.
    #[inline(always)]
    pub fn ticks<const TICK: i64>(&self, value: Value) -> Result<i64, Loss> {
        let time = value.time().unwrap_or_default();
        let (clock, offset) = (time.since_midnight(), time.offset());
        let nanoseconds = i64::from(clock.subsec_nanos());
        if offset.is_some() != self.is_instant && !self.mixes_offsets {
            return Err(Loss::Offset);
        }
        if time.is_leap_second() && !self.cuts {
            return Err(Loss::LeapSecond);
        }
        if (nanoseconds % TICK != 0 || time.is_finer_than_nanoseconds()) && !self.cuts {
            return Err(Loss::Digits);
        }
        let ahead = offset.filter(|_| self.is_instant).map_or(0, Offset::seconds);
        let seconds =
            i64::from(value.day_number()) * SECONDS_A_DAY + clock.as_secs() - i64::from(ahead);
        let ticks = seconds.checked_mul(1_000_000_000 / TICK);
        ticks.and_then(|ticks| ticks.checked_add(nanoseconds / TICK)).ok_or(Loss::Range)
    }

    /// The time to show and its offset in seconds, unless it is past the end of the year 9999.
    pub fn wall_clock(&self, value: Value) -> Option<(DateTime, i32)> {
        let time = value.time().unwrap_or_default();
        let written = time.offset().filter(|_| self.is_instant).map_or(0, Offset::seconds);
        let shown = if self.keeps_offsets { written } else { 0 };
        let clock = time.since_midnight() - SignedDuration::from_secs((written - shown).into());
        Some((DateTime::from(value.date()).checked_add(clock).ok()?, shown))
    }

    pub fn python_datetime<'py>(
        &self,
        py: Python<'py>,
        value: Value,
    ) -> PyResult<Bound<'py, PyDateTime>> {
        let (at, ahead) = self.wall_clock(value).unwrap_or_default();
        let zone = || PyTzInfo::fixed_offset(py, PyDelta::new(py, 0, ahead, 0, true)?);
        let zone = self.is_instant.then(zone).transpose()?;
        let [month, day, hour, minute, second] =
            [at.month(), at.day(), at.hour(), at.minute(), at.second()].map(|part| part as u8);
        let (year, micro) = (at.year().into(), at.subsec_nanosecond() as u32 / 1000);
        PyDateTime::new(py, year, month, day, hour, minute, second, micro, zone.as_ref())
    }
}

pub fn python_date(py: Python<'_>, date: Date) -> PyResult<Bound<'_, PyDate>> {
    PyDate::new(py, date.year().into(), date.month() as u8, date.day() as u8)
}
