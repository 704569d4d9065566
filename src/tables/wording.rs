//! Turns the notes on a judgement into messages, with their cells shown in their files.

use super::container::Pointer;
use super::judgement::{JudgedColumn, Judgement};
use crate::Error;
use crate::dates::infer::Witness;
use crate::dates::notes::note::text;
use crate::dates::notes::{Dialect, Note, Setting, SettingValue, Subject, Subjects, Text};
use crate::report::{Message, shorten, visible};

/// How the front end spells settings.
pub type Spell = fn(&[Setting]) -> String;

pub struct Wording<'a> {
    pub judgement: &'a Judgement<'a>,
    pub subjects: Subjects<'a>,
    spell: Spell,
}

impl<'a> Wording<'a> {
    pub fn new(judgement: &'a Judgement<'a>, spell: Spell) -> Self {
        let is_pooled = judgement.is_pooled();
        let subject = |column: &'a JudgedColumn| {
            // Files of one export may have a column at different places.
            let is_number_sure = column.table == 0 && (!is_pooled || column.name.name.is_empty());
            let number = column.name.number.filter(|_| is_number_sure);
            let key = number.map_or_else(|| column.name.name.clone(), |number| number.to_string());
            Subject {
                label: label(column),
                key: column.sheet.as_ref().map_or(key.clone(), |sheet| format!("{sheet}!{key}")),
                inference: &column.inference,
                is_taken: column.is_taken(),
            }
        };
        let all = judgement.columns.iter().map(subject).collect();
        let has_layout = judgement.settings.layout.is_some();
        Self { judgement, subjects: Subjects { all, has_layout }, spell }
    }

    pub fn line(&self, cell: &Witness) -> Result<u64, Error> {
        self.judgement.file_of(cell).table.line(cell.row)
    }

    pub fn message(&self, note: &Note) -> Result<Message, Error> {
        let mut message = Message::new(note.code, &note.text.spelled(self));
        message.class = note.class;
        let mut help = Vec::new();
        if let Some(first) = note.quotes.first() {
            let file = self.judgement.file_of(&first.cell);
            // An excerpt is of one file.
            let (here, elsewhere): (Vec<_>, Vec<_>) =
                note.quotes.iter().partition(|quote| quote.cell.input == file.input);
            help.extend(elsewhere.iter().map(|quote| text!("{}: {}", &quote.cell, &*quote.label)));
            let pointers =
                here.iter().map(|one| Pointer::new(one.cell.row, one.span.clone(), &one.label));
            file.table.point_at(&mut message, &pointers.collect::<Vec<_>>())?;
            message.set_file(&file.name());
        } else {
            message.set_line(note.text.cited().map_or(Ok(1), |cell| self.line(cell))?);
        }
        help.extend_from_slice(&note.help);
        if !help.is_empty() {
            message.set_help(&Text::joined(help, "\n").spelled(self));
        }
        Ok(message)
    }

    pub fn messages(&self, notes: impl IntoIterator<Item = Note>) -> Result<Vec<Message>, Error> {
        notes.into_iter().map(|note| self.message(&note)).collect()
    }
}

impl Dialect for Wording<'_> {
    fn settings(&self, settings: &[Setting]) -> String {
        // The rows of cells are offsets here, and the user gives lines.
        let with_lines = |setting: &Setting| match &setting.value {
            SettingValue::Rows(cells) => {
                let line =
                    |cell: &Witness| Witness { row: self.line(cell).unwrap_or(0), ..cell.clone() };
                Setting {
                    value: SettingValue::Rows(cells.iter().map(line).collect()),
                    ..setting.clone()
                }
            }
            _ => setting.clone(),
        };
        (self.spell)(&Vec::from_iter(settings.iter().map(with_lines)))
    }

    fn place(&self, cell: &Witness) -> String {
        // A file that can no longer be read is reported where its line is next needed.
        let line = self.line(cell).map_or("a line".to_owned(), |line| format!("line {line}"));
        match self.judgement.is_pooled() {
            true => format!("{line} of {}", visible(self.judgement.file_of(cell).name())),
            false => line,
        }
    }
}

/// "column 2 (`born`)".
fn label(column: &JudgedColumn) -> String {
    let name = shorten(&column.name.name);
    let text = match column.name.number {
        // A path is given whole, as it has no number to stand for it in a flag.
        None => format!("column `{}`", column.name.name),
        Some(number) if name.is_empty() => format!("column {number}"),
        Some(number) => format!("column {number} (`{name}`)"),
    };
    let table = (column.table > 0).then(|| format!(" of table {}", column.table + 1));
    let sheet = column.sheet.as_ref().map(|sheet| format!(" of sheet `{}`", shorten(sheet)));
    text + &table.unwrap_or_default() + &sheet.unwrap_or_default()
}
