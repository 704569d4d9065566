//! Gathers the evidence of one column.

use std::fmt::Display;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::iter::repeat_with;
use std::str::FromStr;

use pyo3::prelude::*;
use unriddle::dates::infer::{self, Calendar, Options, Serials, Swaps};

use crate::cells::Cells;
use crate::{choice, value_error, workers};

/// A sample is this many rows at the start of each block.
const SAMPLED_ROWS: usize = workers::BLOCK / 64;

/// A sample with this many other values and no date shows that a column is not one of dates.
const FEWEST_OTHERS: u64 = 256;

#[pyclass(frozen, module = "unriddle._native")]
pub struct Evidence(pub infer::Evidence);

/// The keywords of the Python functions, each as text.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Keywords {
    order: Vec<String>,
    years: Option<String>,
    calendar: Option<String>,
    language: Option<String>,
    serials: Option<String>,
    format: Option<String>,
    unswap: bool,
    switch_at: Vec<u64>,
    current_year: i16,
}

#[pymethods]
impl Evidence {
    /// The evidence of no cells.
    #[new]
    fn new(given: Keywords) -> PyResult<Self> {
        let calendars = [
            ("gregorian", Calendar::Gregorian),
            ("buddhist", Calendar::Buddhist),
            ("minguo", Calendar::Minguo),
            ("other", Calendar::Other),
        ];
        let serials = [("plain", Serials::Plain), ("swapped", Serials::Swapped)];
        let mut options = Options::new(given.current_year);
        options.orders =
            given.order.iter().map(|order| parsed("order", order)).collect::<PyResult<_>>()?;
        options.years = given.years.map(|text| parsed("years", &text)).transpose()?;
        options.language = given.language.map(|text| parsed("language", &text)).transpose()?;
        options.format = given.format.map(|text| parsed("format", &text)).transpose()?;
        options.calendar =
            given.calendar.map(|t| choice("calendar", &t, &calendars)).transpose()?;
        options.serials =
            given.serials.map(|text| choice("serials", &text, &serials)).transpose()?;
        options.swaps = given.unswap.then_some(Swaps::Repair);
        options.switches = given.switch_at;
        Ok(Self(infer::Evidence::new(options)))
    }

    /// With `cells` too, which start at `first_row` of `part`.
    fn updated(&self, py: Python<'_>, cells: &Cells, part: u32, first_row: u64) -> PyResult<Self> {
        self.gather(py, cells, part, first_row, usize::MAX)
    }

    /// With `cells` too, whose rows have no order. Each is numbered by a hash of its text, so the
    /// same cells become witnesses however the rows are dealt out.
    fn updated_unordered(&self, py: Python<'_>, cells: &Cells) -> PyResult<Self> {
        workers::detached(py, || {
            let mut cursor = cells.cursor();
            let hasher = BuildHasherDefault::<DefaultHasher>::new();
            let mut numbered: Vec<_> =
                (0..cells.rows()).map(|row| (hasher.hash_one(cursor.read(row)), row)).collect();
            // Evidence wants the numbers to grow, so each batch is sorted and gathered apart.
            numbered.sort_unstable();
            let mut all = infer::Evidence::new(self.0.options().clone());
            all.forget_row_order();
            for same in numbered.chunk_by(|a, b| a.0 == b.0) {
                all.push_n(cursor.read(same[0].1), same[0].0, same.len() as u64);
            }
            all.merge(&self.0).map_err(value_error)?;
            Ok(Self(all))
        })
    }

    /// With a sample of `cells`, if that is enough to show that they are no dates.
    fn sampled(&self, py: Python<'_>, cells: &Cells) -> PyResult<Option<Self>> {
        if cells.rows() < FEWEST_OTHERS as usize / SAMPLED_ROWS * workers::BLOCK {
            return Ok(None);
        }
        let sample = self.gather(py, cells, 0, 0, SAMPLED_ROWS)?;
        Ok(matches!(sample.0.dates_and_others(), (0, FEWEST_OTHERS..)).then_some(sample))
    }

    fn merged(&self, other: &Self) -> PyResult<Self> {
        let mut evidence = self.0.clone();
        evidence.merge(&other.0).map_err(value_error)?;
        Ok(Self(evidence))
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        infer::Evidence::from_bytes(bytes).map(Self).map_err(value_error)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Vec<u8>,))> {
        Ok((py.get_type::<Self>().getattr("from_bytes")?, (self.to_bytes(),)))
    }
}

impl Evidence {
    fn gather(
        &self,
        py: Python<'_>,
        cells: &Cells,
        part: u32,
        first_row: u64,
        rows_of_block: usize,
    ) -> PyResult<Self> {
        let mut empty = infer::Evidence::new(self.0.options().clone());
        empty.set_input(part);
        let (rows, share) = (cells.rows(), workers::share(cells.rows()));
        let states = repeat_with(|| empty.clone());
        let shares = workers::for_blocks(py, rows, share, states, |own, block| {
            let taken = block.start..block.end.min(block.start.saturating_add(rows_of_block));
            cells.with_texts(taken, |texts| own.push_all(texts, first_row + block.start as u64));
        })?;
        let mut evidence = self.0.clone();
        shares.iter().try_for_each(|own| evidence.merge(own)).map_err(value_error)?;
        Ok(Self(evidence))
    }
}

fn parsed<T: FromStr<Err: Display>>(keyword: &str, text: &str) -> PyResult<T> {
    text.parse().map_err(|advice| value_error(format!("{keyword}={text:?} is not valid: {advice}")))
}
