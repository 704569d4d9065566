//! The native half of the Python package: it carries cells to `unriddle::dates::infer`, and
//! findings and dates back. `unriddle/_native.pyi` has its signatures.

mod capsule;
mod cells;
mod convert;
mod evidence;
mod file;
mod findings;
mod notes;
mod repeats;
mod survey;
mod workers;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDate;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<cells::Cells>()?;
    module.add_class::<convert::Dates>()?;
    module.add_class::<evidence::Evidence>()?;
    module.add_class::<survey::Relations>()?;
    module.add_class::<survey::Survey>()?;
    module.add_function(wrap_pyfunction!(file::read_table, module)?)?;
    module.add_function(wrap_pyfunction!(readings, module)?)?;
    module.add_function(wrap_pyfunction!(run_program, module)?)
}

/// Every distinct reading of `text`. A `ValueError` has a message, a column and perhaps advice.
#[pyfunction]
fn readings<'py>(py: Python<'py>, text: &str) -> PyResult<Vec<Bound<'py, PyDate>>> {
    let readings = unriddle::dates::readings(text).map_err(|error| {
        let help = miette::Diagnostic::help(&error).map(|help| help.to_string());
        PyValueError::new_err((error.to_string(), error.column(), help))
    })?;
    readings.iter().map(|reading| convert::python_date(py, reading.date())).collect()
}

/// Runs the `unriddle` program on the process's streams, and returns its exit status.
#[pyfunction]
fn run_program(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
    let status = workers::detached(py, || Ok(unriddle::cli::run(&arguments)))?;
    // Rust flushes only at the end of its own `main`.
    _ = std::io::stdout().flush();
    Ok((0..=u8::MAX).find(|&number| ExitCode::from(number) == status).unwrap_or(1))
}

fn value_error(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// The value that `keyword` has if it is given `text`.
fn choice<T: Copy>(keyword: &str, text: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|(name, _)| *name == text).map(|(_, value)| *value).ok_or_else(|| {
        let names =
            unriddle::report::joined(choices.iter().map(|(name, _)| format!("{name:?}")), "or");
        value_error(format!("{keyword}={text:?} is not valid: write {names}"))
    })
}
