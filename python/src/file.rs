//! Reads the table of a file, as `dates convert --tidy` does.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use unriddle::cli::render::{self, Style};
use unriddle::dates::notes::Dialect;
use unriddle::report::{Class, Code, Message};
use unriddle::tables::commands::{Command, Conversion, OnInvalid};
use unriddle::tables::destination::Destination;
use unriddle::tables::driver::{FrontEnd, Job};
use unriddle::tables::overrides::FileSettings;
use unriddle::tables::settings::{Given, Scoped, Settings};
use unriddle::tables::target::Target;

use crate::evidence::Evidence;
use crate::notes::Keywords;
use crate::{value_error, workers};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    path: PathBuf,
    layout: Option<PathBuf>,
    /// What is said about the file, in JSON, with the keys of a layout's `[file]`.
    file: String,
    columns: Vec<String>,
    /// For one column or for all, the evidence of no cells under its keywords.
    rules: Vec<(Option<String>, Py<Evidence>)>,
    guess: bool,
    makes_nulls: bool,
}

#[derive(IntoPyObject)]
pub struct Table<'py> {
    csv: Bound<'py, PyBytes>,
    /// Whether it has a header, its width, and its date columns. `None` if it is refused.
    shape: Option<(bool, usize, Vec<usize>)>,
    /// Each with the kind of warning or exception that it calls for.
    messages: Vec<(&'static str, String)>,
}

#[pyfunction]
pub fn read_table(py: Python<'_>, request: Request) -> PyResult<Table<'_>> {
    let file: FileSettings = serde_json::from_str(&request.file).map_err(value_error)?;
    let rules = request.rules.into_iter().map(|(column, evidence)| Scoped {
        column,
        value: evidence.get().0.options().clone().into(),
    });
    let given = Given {
        column: request.columns,
        guess: request.guess,
        layout: request.layout,
        rules: rules.collect(),
        ..Given::default()
    };
    let csv = Arc::new(Mutex::new(Vec::new()));
    let command = Command::Convert(Conversion {
        destination: Destination::Memory(csv.clone()),
        target: Target::Iso,
        on_invalid: if request.makes_nulls { OnInvalid::Blank } else { OnInvalid::Stop },
        is_tidy: true,
    });
    let (shape, messages) = workers::detached(py, || {
        let settings = Settings::of_each_layout(&given, &file);
        let job = match settings.and_then(|all| Job::new(command, &[request.path], false, all)) {
            Ok(job) => job,
            Err(error) => return Ok((None, Vec::from_iter(worded(error.as_ref())))),
        };
        let front = FrontEnd {
            spell: |all| Keywords.settings(all),
            progress: &|_| {},
            report: &|_| Ok(()),
        };
        let (outcome, _) = job.run(&front).swap_remove(0);
        let errors = outcome.errors.iter().map(AsRef::as_ref);
        let all = outcome.warnings.iter().chain(&outcome.objections).chain(errors);
        let messages = all.chain(&outcome.decisions).filter_map(worded).collect();
        Ok((outcome.shape.map(|own| (own.has_header, own.width, own.dates)), messages))
    })?;
    let csv = PyBytes::new(py, &csv.lock().unwrap_or_else(PoisonError::into_inner));
    Ok(Table { csv, shape, messages })
}

/// `None` for a remark that only says what was asked for.
fn worded(message: &Message) -> Option<(&'static str, String)> {
    let kind = match (message.class, message.code) {
        (_, Code::DatesProved) => return None,
        (_, Code::DatesAssumed) => "guess",
        (Class::Remark | Class::Warning, _) => "warning",
        (Class::Undecided, _) => "undecided",
        (_, Code::DatesInvalidCell | Code::DatesSerialNumber) => "invalid",
        (_, Code::IoRead | Code::IoWrite) => "io",
        _ => "other",
    };
    let text = match message.class {
        Class::Remark => message.text.clone(),
        _ => render::remark(message, Style::default()).trim().to_owned(),
    };
    Some((kind, text))
}
