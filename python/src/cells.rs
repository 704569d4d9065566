//! A column as text, cell by cell. A null is the empty text, and a number is written out.

use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::ops::Range;

use arrow_array::builder::LargeStringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type};
use arrow_array::{
    Array, ArrayAccessor, ArrowPrimitiveType, LargeStringArray, StringArray, StringViewArray,
    downcast_integer,
};
use arrow_buffer::ArrowNativeType;
use arrow_schema::DataType;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDate, PyFloat, PyString};

use crate::{capsule, workers};

#[pyclass(frozen, module = "unriddle._native")]
#[derive(Default)]
pub struct Cells {
    chunks: Vec<Chunk>,
    rows: usize,
    /// Whether the column holds text or numbers. If not, it has no rows here.
    #[pyo3(get)]
    is_readable: bool,
    /// Whether it has a date or timestamp type already.
    #[pyo3(get)]
    is_dated: bool,
    /// Whether some cells are Python's dates, as a reader of spreadsheets gives them.
    #[pyo3(get)]
    has_date_objects: bool,
    /// Whether one of those is in a zone such as Europe/Paris, of which its text has only the offset.
    #[pyo3(get)]
    has_named_zones: bool,
    /// The name of its Arrow type.
    #[pyo3(get)]
    type_name: Option<String>,
}

struct Chunk {
    start: usize,
    end: usize,
    keys: Option<Keys>,
    values: Values,
}

/// Where each row's value is in a dictionary, unless it is null.
type Keys = Box<dyn Fn(usize) -> Option<usize> + Send + Sync>;

type WriteNumber = Box<dyn Fn(usize, &mut String) + Send + Sync>;

enum Values {
    Strings(StringArray),
    LargeStrings(LargeStringArray),
    Views(StringViewArray),
    Numbers(WriteNumber),
    Nulls,
}

#[pymethods]
impl Cells {
    #[staticmethod]
    fn from_arrow(column: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (kind, arrays) = capsule::import(column, is_readable)?;
        let mut cells = Self {
            is_readable: kind.as_ref().is_some_and(is_readable),
            is_dated: matches!(
                kind,
                Some(DataType::Date32 | DataType::Date64 | DataType::Timestamp(..))
            ),
            type_name: kind.map(|kind| kind.to_string()),
            ..Self::default()
        };
        arrays.iter().for_each(|array| cells.append(array));
        Ok(cells)
    }

    #[staticmethod]
    fn from_objects(objects: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut texts = LargeStringBuilder::new();
        let mut cells = Self { is_readable: true, ..Self::default() };
        let fixed_offset = objects.py().import("datetime")?.getattr("timezone")?;
        for (row, object) in objects.try_iter()?.enumerate() {
            workers::pause(objects.py(), row)?;
            let object = object?;
            append_object(&mut texts, &object)?;
            // NaT is a date too, and is unequal to itself.
            if !object.is_instance_of::<PyString>()
                && object.is_instance_of::<PyDate>()
                && object.eq(&object)?
            {
                cells.has_date_objects = true;
                let zone = object.getattr_opt(pyo3::intern!(object.py(), "tzinfo"))?;
                if let Some(zone) = zone.filter(|zone| !zone.is_none()) {
                    cells.has_named_zones |= !zone.is_instance(&fixed_offset)?;
                }
            }
        }
        cells.append(&texts.finish());
        Ok(cells)
    }

    fn __len__(&self) -> usize {
        self.rows
    }
}

impl Cells {
    fn append(&mut self, array: &dyn Array) {
        let (keys, values) = match array.as_any_dictionary_opt() {
            Some(dictionary) => (Some(keys(dictionary.keys())), values(dictionary.values())),
            None => (None, values(array)),
        };
        let start = self.rows;
        self.rows += array.len();
        self.chunks.push(Chunk { start, end: self.rows, keys, values });
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Shows `visit` the texts of `rows`. That is quicker than a [`Cursor`].
    pub fn with_texts<T>(&self, rows: Range<usize>, visit: impl FnOnce(&[&str]) -> T) -> T {
        fn slice<'a>(all: impl ArrayAccessor<Item = &'a str>, own: Range<usize>) -> Vec<&'a str> {
            match all.null_count() {
                0 => own.map(|at| all.value(at)).collect(),
                _ => own.map(|at| if all.is_valid(at) { all.value(at) } else { "" }).collect(),
            }
        }
        let chunk = self.chunks.get(self.chunks.partition_point(|chunk| chunk.end <= rows.start));
        if let Some(Chunk { start, end, keys: None, values }) = chunk
            && rows.end <= *end
        {
            let own = rows.start - start..rows.end - start;
            match values {
                Values::Strings(all) => return visit(&slice(all, own)),
                Values::LargeStrings(all) => return visit(&slice(all, own)),
                Values::Views(all) => return visit(&slice(all, own)),
                Values::Numbers(_) | Values::Nulls => {}
            }
        }
        let mut cursor = self.cursor();
        let texts = Vec::from_iter(rows.map(|row| {
            cursor.read(row);
            cursor.text.map_or_else(|| Cow::from(cursor.number.clone()), Cow::from)
        }));
        visit(&Vec::from_iter(texts.iter().map(Cow::as_ref)))
    }

    pub fn cursor(&self) -> Cursor<'_> {
        static NONE: Chunk = Chunk { start: 0, end: 0, keys: None, values: Values::Nulls };
        Cursor { chunks: &self.chunks, chunk: &NONE, text: None, number: String::new() }
    }
}

/// A narrower float is left out, as it has rounded a number such as 20210325.
fn is_readable(kind: &DataType) -> bool {
    use DataType::{Decimal128, Dictionary, Float64, Null};
    let kind = if let Dictionary(_, values) = kind { values } else { kind };
    kind.is_string() || kind.is_integer() || matches!(kind, Float64 | Decimal128(_, 0) | Null)
}

fn keys(array: &dyn Array) -> Keys {
    fn of<T: ArrowPrimitiveType>(array: &dyn Array) -> Keys {
        let keys = array.as_primitive::<T>().clone();
        Box::new(move |row| keys.is_valid(row).then(|| keys.value(row).as_usize()))
    }
    macro_rules! of {
        ($kind:ty) => {
            of::<$kind>(array)
        };
    }
    downcast_integer! { array.data_type() => (of), _ => Box::new(|_| None) }
}

fn values(array: &dyn Array) -> Values {
    // A float prints as `2021`, not `2021.0`, so integers that a NaN has made floats still read.
    fn numbers<T: ArrowPrimitiveType<Native: Display>>(array: &dyn Array) -> Values {
        let numbers = array.as_primitive::<T>().clone();
        Values::Numbers(Box::new(move |row, text| {
            if numbers.is_valid(row) {
                _ = write!(text, "{}", numbers.value(row));
            }
        }))
    }
    macro_rules! numbers {
        ($kind:ty) => {
            numbers::<$kind>(array)
        };
    }
    downcast_integer! {
        array.data_type() => (numbers),
        DataType::Float64 => numbers!(Float64Type),
        DataType::Decimal128(_, 0) => numbers!(Decimal128Type),
        DataType::Utf8 => Values::Strings(array.as_string().clone()),
        DataType::LargeUtf8 => Values::LargeStrings(array.as_string().clone()),
        DataType::Utf8View => Values::Views(array.as_string_view().clone()),
        _ => Values::Nulls,
    }
}

/// `str` writes dates in ISO 8601, and NaN and NaT as words that stand for a missing value.
fn append_object(texts: &mut LargeStringBuilder, object: &Bound<'_, PyAny>) -> PyResult<()> {
    if let Ok(text) = object.cast::<PyString>() {
        texts.append_value(text.to_string_lossy());
    } else if let Ok(number) = object.cast::<PyFloat>() {
        texts.append_value(number.value().to_string());
    } else if let Ok(bytes) = object.cast::<PyBytes>() {
        texts.append_value(String::from_utf8_lossy(bytes.as_bytes()));
    } else if object.is_none() {
        texts.append_value("");
    } else if object.hasattr(pyo3::intern!(object.py(), "__len__"))? {
        // A container is no date, and may be very large.
        texts.append_value(format!("<{}>", object.get_type().name()?));
    } else {
        let text = object.str()?;
        let text = text.to_string_lossy();
        let is_pandas_null = text == "<NA>";
        texts.append_value(if is_pandas_null { "" } else { &text });
    }
    Ok(())
}

/// Reads a column's cells, fastest from top to bottom.
pub struct Cursor<'a> {
    chunks: &'a [Chunk],
    chunk: &'a Chunk,
    /// `None` if the cell is in `number`.
    text: Option<&'a str>,
    number: String,
}

impl<'a> Cursor<'a> {
    /// Moves to `row`, and returns its text.
    #[inline(always)]
    pub fn read(&mut self, row: usize) -> &str {
        if !(self.chunk.start..self.chunk.end).contains(&row) {
            self.chunk = &self.chunks[self.chunks.partition_point(|chunk| chunk.end <= row)];
        }
        let Chunk { start, keys, values, .. } = self.chunk;
        let index = keys.as_ref().map_or(Some(row - start), |keys| keys(row - start));
        self.text = match (values, index) {
            (Values::Strings(all), Some(at)) if all.is_valid(at) => Some(all.value(at)),
            (Values::LargeStrings(all), Some(at)) if all.is_valid(at) => Some(all.value(at)),
            (Values::Views(all), Some(at)) if all.is_valid(at) => Some(all.value(at)),
            (Values::Numbers(write), Some(at)) => {
                self.number.clear();
                write(at, &mut self.number);
                None
            }
            _ => Some(""),
        };
        self.text()
    }

    /// The text that was read last.
    #[inline(always)]
    pub fn text(&self) -> &str {
        self.text.unwrap_or(&self.number)
    }
}
