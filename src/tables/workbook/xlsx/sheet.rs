//! Writes a sheet again, with some of its cells replaced.

use std::io::Write;

use jiff::civil::date;
use quick_xml::Writer;
use quick_xml::events::{BytesStart, Event};

use super::position::Position;
use super::strings::escaped;
use super::styles::Styles;
use crate::Error;
use crate::dates::infer::Value;
use crate::tables::store::bytes::no_room;
use crate::tables::workbook::book::{Place, cell_name};
use crate::tables::workbook::edits::{Edit, Edits};
use crate::tables::workbook::errors::damaged;
use crate::tables::workbook::number_format::Shown;
use crate::tables::workbook::value::DAY_MILLISECONDS;
use crate::tables::workbook::xml::{DECLARATION, Events, attribute, number, prefix, rebuilt};

/// Some cells, and the first of them.
#[derive(Default)]
pub struct Tally {
    pub count: u64,
    pub first: Option<(String, Place)>,
}

/// Edits the sheets of one workbook, and notes what it does.
pub struct Editor {
    pub styles: Styles,
    pub is_1904: bool,
    pub has_changes: bool,
    /// Dates that a cell cannot hold as a number.
    pub as_text: Tally,
    /// Dates that name the column of an Excel table, and must agree with that table's own part.
    pub in_headers: Tally,
}

impl Editor {
    /// `tables` are the first and the last cell of each Excel table that has a header.
    pub fn edit(
        &mut self,
        sheet: &str,
        tables: &[[Place; 2]],
        mut events: Events<'_>,
        mut edits: Edits<'_>,
        out: impl Write,
    ) -> Result<(), Error> {
        let (mut out, mut position) = (Writer::new(out), Position::default());
        out.get_mut().write_all(DECLARATION.as_bytes()).map_err(no_room)?;
        let (mut next, mut last_place) = (edits.read()?, None);
        while let Some(event) = events.read()? {
            let mut replacement = None;
            match &event {
                Event::Decl(_) => continue,
                Event::Start(tag) | Event::Empty(tag) => match tag.local_name().as_ref() {
                    "row" => position.start_row(tag),
                    "c" => {
                        let place = position.start_cell(tag)?;
                        if last_place.replace(place).is_some_and(|last| last >= place) {
                            let cell = cell_name(place);
                            return Err(damaged(format!("cell {cell} is out of order")));
                        }
                        if let Some(edit) = next.take_if(|edit| edit.place == place) {
                            let is_header = |[first, last]: &[Place; 2]| {
                                place.0 == first.0 && (first.1..=last.1).contains(&place.1)
                            };
                            match tables.iter().any(is_header) {
                                true => self.in_headers.add(sheet, place),
                                false => replacement = self.cell(sheet, tag, &edit),
                            }
                            next = edits.read()?;
                        }
                    }
                    _ => {}
                },
                _ => {}
            }
            let Some(cell) = replacement else {
                out.write_event(event).map_err(no_room)?;
                continue;
            };
            self.has_changes = true;
            out.get_mut().write_all(cell.as_bytes()).map_err(no_room)?;
            if matches!(event, Event::Start(_)) {
                events.skip_element()?;
            }
        }
        next.map_or(Ok(()), |edit| Err(damaged(format!("it lacks cell {}", cell_name(edit.place)))))
    }

    /// What to write for the cell that `tag` starts. `None` if it stays.
    fn cell(&mut self, sheet: &str, tag: &BytesStart<'_>, edit: &Edit) -> Option<String> {
        let (x, mut style) = (prefix(tag), number(tag, "s").unwrap_or(0) as usize);
        let is_real = match attribute(tag, "t").as_deref() {
            None | Some("n") => {
                !matches!(self.styles.shown(style), Shown::Number | Shown::Padded(_))
            }
            kind => kind == Some("d"),
        };
        if is_real && (edit.is_same || edit.text.is_empty()) {
            return None;
        }
        if edit.text.is_empty() {
            return Some(rebuilt(tag, &[("t", "")], ""));
        }
        let Some((value, days)) = edit.date.and_then(|own| Some((own, serial(own, self.is_1904)?)))
        else {
            self.as_text.add(sheet, edit.place);
            let text = escaped(&edit.text);
            let inner = format!(r#"<{x}is><{x}t xml:space="preserve">{text}</{x}t></{x}is>"#);
            return (!edit.is_same).then(|| rebuilt(tag, &[("t", "inlineStr")], &inner));
        };
        // The cell's own format is kept only if it shows all that the text has shown.
        let has_own_format = self.styles.shows_day(style) && value.time().is_none();
        if !(has_own_format || is_real && self.styles.shown(style) != Shown::Number) {
            style = self.styles.with_format(style, format_code(value));
        }
        Some(rebuilt(tag, &[("t", ""), ("s", &style.to_string())], &format!("<{x}v>{days}</{x}v>")))
    }
}

impl Tally {
    fn add(&mut self, sheet: &str, place: Place) {
        self.count += 1;
        self.first.get_or_insert_with(|| (sheet.to_owned(), place));
    }
}

/// The number that stands for `value`, if spreadsheet programs would all read that back from it.
fn serial(value: Value, is_1904: bool) -> Option<f64> {
    let (day_zero, first_day) = match is_1904 {
        true => (date(1904, 1, 1), date(1904, 1, 2)),
        // Excel counts a 29 February 1900, and others do not.
        false => (date(1899, 12, 30), date(1900, 3, 1)),
    };
    let time = value.time().unwrap_or_default();
    let since = value.date().duration_since(day_zero) + time.since_midnight();
    let is_exact = time.offset().is_none()
        && !time.is_leap_second()
        && !time.is_finer_than_nanoseconds()
        && since.subsec_nanos() % 1_000_000 == 0;
    let is_in_range = value.date() >= first_day
        && since
            < date(9999, 12, 31).duration_since(day_zero) + jiff::SignedDuration::from_hours(24);
    (is_exact && is_in_range).then(|| since.as_millis() as f64 / DAY_MILLISECONDS as f64)
}

fn format_code(value: Value) -> &'static str {
    match value.time() {
        None if value.is_month() => r"yyyy\-mm",
        None => r"yyyy\-mm\-dd",
        Some(time) if time.since_midnight().subsec_nanos() == 0 => r"yyyy\-mm\-dd\ hh:mm:ss",
        Some(_) => r"yyyy\-mm\-dd\ hh:mm:ss.000",
    }
}
