//! What stops nothing, but was left out or assumed in reading a file.

use crate::dates::infer::Witness;
use crate::dates::notes::Note;
use crate::dates::notes::SettingName::{Column, From, NoHeader, Skip};
use crate::dates::notes::note::text;
use crate::report::{Class, Code, Message, counted, shorten};
use crate::tables::judgement::JudgedFile;
use crate::tables::overrides::Kind;
use crate::tables::wording::Wording;
use crate::{Error, limits};

impl Wording<'_> {
    /// The warnings about the files and their date columns, and remarks on what is no data.
    pub fn warnings(&self, is_tidy: bool) -> Result<Vec<Message>, Error> {
        let files = &self.judgement.files;
        let of_columns = self.subjects.taken().flat_map(|column| {
            self.subjects.warnings(column).into_iter().chain(unread_clock(self, column))
        });
        let warnings = files.iter().flat_map(of_structure).chain(of_columns);
        let mut all = self.messages(warnings.take(limits::ERRORS_SHOWN))?;
        let kinds =
            [bare_formulas, stale_formulas, hidden_cells, date_in_key, merged_keys, non_data];
        // A tidy table has a remark of its own on the rows that are no data.
        let kinds = &kinds[..kinds.len() - usize::from(is_tidy)];
        // Each kind once, for the first file that has it.
        for kind in kinds {
            if let Some((file, note)) =
                files.iter().find_map(|file| Some((file, kind(self, file)?)))
            {
                let mut message = self.message(&note)?;
                message.set_file(&file.name());
                all.push(message);
            }
        }
        Ok(all)
    }
}

fn cell(file: &JudgedFile<'_>, offset: u64, text: &str) -> Witness {
    Witness { input: file.input, row: offset, text: text.to_owned() }
}

fn of_structure(file: &JudgedFile<'_>) -> impl Iterator<Item = Note> + use<> {
    let in_title = file.structure.date_in_title.as_ref().map(|(offset, text)| {
        Note::new(Code::TableDateInTitle, "dates above the header are left as they are")
            .quoting(&cell(file, *offset, text), "taken for part of a title")
            .with_help(text!(
                "if their rows are data, say {}, or {} with the number of title lines",
                NoHeader,
                Skip
            ))
    });
    let in_field = file.rows_in_field.map(|offset| {
        Note::new(Code::TableRowsInField, "a quoted field holds what looks like whole rows")
            .quoting(&cell(file, offset, "\""), "the field starts here")
            .with_help("their dates are left as they are; if the quote is a stray one, delete or double it")
    });
    let unread = file.structure.unread_time.as_ref().map(|(offset, text)| {
        Note::new(Code::DatesUnreadTime, "the times stay as they are written")
            .quoting(&cell(file, *offset, text), "what follows may give the half of the day")
            .with_help(text!("{} reads a whole stamp of one form", From.is("PATTERN")))
    });
    in_title.into_iter().chain(in_field).chain(unread)
}

fn unread_clock(wording: &Wording<'_>, column: usize) -> Option<Note> {
    let (cell, subjects) =
        (wording.judgement.columns[column].unread_clock.as_ref()?, &wording.subjects);
    let text = format!("some times in {} stay as they are written", subjects.all[column].label);
    let note = Note::new(Code::DatesUnreadTime, text)
        .quoting(cell, "not one known time of day, so only the date is converted");
    Some(
        note.with_help(text!(
            "{} reads a whole cell of one form",
            subjects.scoped(column, From.is("PATTERN"))
        ))
        .into_warning(),
    )
}

fn non_data(wording: &Wording<'_>, file: &JudgedFile<'_>) -> Option<Note> {
    let structure = &file.structure;
    let (offset, text) = structure.non_data.sample.as_ref()?;
    let sample = &cell(file, *offset, text);
    let text = match wording.judgement.files.iter().map(|file| file.structure.non_data.rows).sum() {
        _ if structure.kind == Kind::Text => text!(
            "dates that are not placed or followed like the stamps stay as they are; one is on {}",
            sample
        ),
        1 => text!("{} is a heading, a total or a footer, and stays as it is", sample),
        rows => text!(
            "{} are headings, totals or footers, and stay as they are; one is {}",
            counted(rows, "row"),
            sample
        ),
    };
    let sheet = file.sheet().filter(|_| file.has_other_sheets && !wording.judgement.is_pooled());
    let text = sheet.map_or(text.clone(), |sheet| text!("{}, on sheet `{}`", text, shorten(sheet)));
    let is_above = structure.header.is_some_and(|header| *offset < header);
    let is_dated_title = is_above && structure.non_data.is_sample_a_date;
    let code = if is_dated_title { Code::TableDateInTitle } else { Code::TableNotData };
    Some(Note { class: Class::Remark, ..Note::new(code, text) })
}

fn bare_formulas(_: &Wording<'_>, file: &JudgedFile<'_>) -> Option<Note> {
    let count =
        Some(file.table.store.origin.sheet.as_ref()?.bare_formulas).filter(|&count| count > 0)?;
    let text = format!("the sheet has {} with no stored result", counted(count, "formula"));
    let help =
        "such a cell is read as empty; open the workbook in a spreadsheet program, and save it";
    Some(Note::new(Code::WorkbookNoResult, text).with_help(help))
}

fn stale_formulas(_: &Wording<'_>, file: &JudgedFile<'_>) -> Option<Note> {
    let sheet =
        file.table.store.origin.sheet.as_ref().filter(|own| own.is_stale && own.formulas > 0)?;
    let text =
        format!("the stored results of {} may be out of date", counted(sheet.formulas, "formula"));
    let help = "to calculate them, open the workbook in a spreadsheet program, and save it";
    Some(Note::new(Code::WorkbookNoResult, text).with_help(help))
}

fn hidden_cells(_: &Wording<'_>, file: &JudgedFile<'_>) -> Option<Note> {
    let count =
        Some(file.table.store.origin.sheet.as_ref()?.hidden_cells).filter(|&count| count > 0)?;
    let text = format!("{} in hidden rows or columns will be left out", counted(count, "cell"));
    let help = "to have them read, unhide them and clear any filter in a spreadsheet program";
    Some(Note::new(Code::WorkbookHidden, text).with_help(help))
}

fn date_in_key(_: &Wording<'_>, file: &JudgedFile<'_>) -> Option<Note> {
    let key = shorten(file.structure.date_in_key.as_ref()?);
    Some(Note::new(
        Code::TableNotData,
        format!("dates that are keys stay as they are; one is `{key}`"),
    ))
}

fn merged_keys(wording: &Wording<'_>, file: &JudgedFile<'_>) -> Option<Note> {
    let has_dates = |path: &&String| {
        wording.judgement.date_columns().any(|(_, column)| column.name.name.starts_with(*path))
    };
    let text = text!(
        "the keys at `{}` hold like records, so their dates are judged together; \
         to judge one alone, name its path with {}",
        shorten(file.structure.merged_keys.iter().find(has_dates)?),
        Column
    );
    Some(Note::new(Code::JsonMergedKeys, text))
}
