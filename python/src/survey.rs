//! Judges the columns of a table together.

use std::iter::repeat_with;

use pyo3::prelude::*;
use unriddle::dates::infer::{self, Column, Inference, Policy};

use crate::cells::Cells;
use crate::convert::{Conversion, Converted, Target};
use crate::evidence::Evidence;
use crate::findings::Findings;
use crate::{value_error, workers};
use unriddle::dates::notes::{Subject, Subjects};

/// A column's evidence, its header, whether it is chosen, and whether it is from a spreadsheet.
type Surveyed = (Py<Evidence>, String, bool, bool);

#[pyclass(frozen, module = "unriddle._native")]
pub struct Survey {
    #[pyo3(get)]
    columns: Vec<Surveyed>,
    weighed: Option<Py<Relations>>,
    /// What whole rows could still say, with nothing gathered yet.
    wanted: Option<infer::Relations>,
    inferences: Vec<Inference>,
}

#[pymethods]
impl Survey {
    #[new]
    #[pyo3(signature = (columns, weighed=None))]
    fn new(
        py: Python<'_>,
        columns: Vec<Surveyed>,
        weighed: Option<Py<Relations>>,
    ) -> PyResult<Self> {
        let (wanted, inferences) = workers::detached(py, || {
            let columns: Vec<_> = (columns.iter())
                .map(|(cells, name, is_chosen, is_in_spreadsheet)| {
                    let column = Column::new(&cells.get().0).named(name);
                    column.chosen(*is_chosen).in_spreadsheet(*is_in_spreadsheet)
                })
                .collect();
            let mut survey = infer::Survey::new(&columns, "");
            let wanted = survey.relations().filter(|_| weighed.is_none());
            if let Some(relations) = &weighed {
                survey.weigh(&relations.get().0).map_err(value_error)?;
            }
            Ok((wanted, survey.finish()))
        })?;
        Ok(Self { columns, weighed, wanted, inferences })
    }

    fn __getnewargs__(&self) -> (&Vec<Surveyed>, Option<&Py<Relations>>) {
        (&self.columns, self.weighed.as_ref())
    }

    /// What to gather from whole rows, if they could change a verdict.
    fn relations(&self) -> Option<Relations> {
        self.wanted.clone().map(Relations)
    }

    /// What is known of each column. Each has a label for sentences, a key for keywords, and may be
    /// only a neighbour of those that are wanted.
    fn findings(&self, columns: Vec<(String, String, bool)>) -> Vec<Findings> {
        let all = columns.into_iter().zip(&self.inferences).map(
            |((label, key, is_wanted), inference)| Subject {
                label,
                key,
                inference,
                is_taken: is_wanted && inference.skipped.is_none(),
            },
        );
        let subjects = Subjects { all: all.collect(), has_layout: false };
        (0..subjects.all.len()).map(|column| Findings::new(&subjects, column)).collect()
    }

    /// The dates of `cells`, read as `column` is. `years` are the cells of its year column.
    fn convert<'py>(
        &self,
        py: Python<'py>,
        column: usize,
        cells: &Cells,
        years: Option<&Cells>,
        target: Target,
    ) -> PyResult<Converted<'py>> {
        let policy = if target.guess { Policy::Guess } else { Policy::Proof };
        let parser = self.inferences.get(column).and_then(|found| found.resolve(policy));
        let parser = parser.ok_or_else(|| value_error("the column's layout is not settled"))?;
        Conversion { parser, options: &self.inferences[column].options, cells, years, target }
            .run(py)
    }
}

#[pyclass(frozen, module = "unriddle._native")]
pub struct Relations(infer::Relations);

#[pymethods]
impl Relations {
    /// The columns that `gathered` reads, by their index in the survey.
    fn columns(&self) -> Vec<usize> {
        self.0.columns()
    }

    /// What the rows of `columns` say. They are those of `Self::columns`, and `self` is empty.
    fn gathered(&self, py: Python<'_>, columns: Vec<Py<Cells>>, first_row: u64) -> PyResult<Self> {
        let wanted = self.0.columns();
        let mut places = vec![0; wanted.last().map_or(0, |last| last + 1)];
        wanted.iter().enumerate().for_each(|(place, &column)| places[column] = place);
        let rows = columns.first().map_or(0, |cells| cells.get().rows());
        let states = repeat_with(|| self.0.clone());
        let shares = workers::for_blocks(py, rows, workers::share(rows), states, |own, block| {
            let mut cursors: Vec<_> = columns.iter().map(|cells| cells.get().cursor()).collect();
            for row in block {
                cursors.iter_mut().for_each(|cursor| _ = cursor.read(row));
                own.seek(first_row + row as u64);
                own.push_row(|column| cursors[places[column]].text());
            }
        })?;
        let mut all = self.0.clone();
        shares.into_iter().try_for_each(|mut next| all.append(&mut next)).map_err(value_error)?;
        Ok(Self(all))
    }

    /// With the rows of `other` too.
    fn merged(&self, other: &Self) -> PyResult<Self> {
        let mut all = self.0.clone();
        all.append(&mut other.0.clone()).map_err(value_error)?;
        Ok(Self(all))
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        infer::Relations::from_bytes(bytes).map(Self).map_err(value_error)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Vec<u8>,))> {
        Ok((py.get_type::<Self>().getattr("from_bytes")?, (self.0.to_bytes(),)))
    }
}
