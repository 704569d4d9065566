//! Cells that stop a command, or that the target cannot hold.

use encoding_rs::UTF_8;

use crate::dates::infer::{FaultKind, Group, InvalidCells, Witness};
use crate::dates::notes::SettingName::{Column, Encoding, Input, Invalid, Order, To, Years};
use crate::dates::notes::note::text;
use crate::dates::notes::{Note, Text, phrases};
use crate::limits;
use crate::report::{Code, counted};
use crate::tables::layout::rule::format_name;
use crate::tables::overrides::Kind;
use crate::tables::target::Target;
use crate::tables::wording::Wording;

impl Wording<'_> {
    /// One note for all the `cells`, with the cure that their file suggests.
    pub fn invalid(&self, column: usize, cells: &InvalidCells) -> Note {
        let (mut note, (cell, fault)) = (self.subjects.invalid(column, cells), &cells.first[0]);
        let cure = match fault.kind {
            FaultKind::UnknownWord => self.encoding_advice(cell),
            FaultKind::TrailingText if self.judgement.file_of(cell).structure.kind == Kind::Csv => {
                Some(text!("remove it; if the file is a log, say {}", Input.is("text")))
            }
            _ => None,
        };
        note.help = cure.map_or(note.help, |cure| vec![cure]);
        note
    }

    /// Advice for a `cell` that may be garbled, as its file has a legacy encoding.
    pub fn encoding_advice(&self, cell: &Witness) -> Option<Text> {
        let encoding = self.judgement.file_of(cell).table.store.encoding();
        (encoding != UTF_8 && !cell.text.is_ascii()).then(|| {
            text!("the file was read as {}; if that is wrong, say {}", encoding.name(), Encoding)
        })
    }

    /// A note for each kind of invalid cell in each column, in the order of the file.
    pub fn invalid_cells(&self) -> impl Iterator<Item = Note> {
        let each = self.judgement.date_columns().flat_map(|(index, column)| {
            column.inference.invalid.iter().map(move |cells| (index, cells))
        });
        let mut all: Vec<_> = each.collect();
        all.sort_by_key(|(_, cells)| &cells.first[0].0);
        all.into_iter()
            .take(limits::ERRORS_SHOWN + 1)
            .map(|(index, cells)| self.invalid(index, cells))
    }

    /// A note for each group that `is_fault` among those in a format that the layout lacks.
    pub fn unlisted_formats(&self, is_fault: fn(&Group) -> bool) -> impl Iterator<Item = Note> {
        let each = self.judgement.date_columns().flat_map(move |(index, column)| {
            column.inference.groups.iter().filter(move |group| is_fault(group)).filter_map(move |group| {
                let (name, label) = (format_name(group.format), &self.subjects.all[index].label);
                column.settings.formats.as_ref().filter(|listed| !listed.contains(&name))?;
                let rows = counted(group.rows, "row");
                let text = format!("{label} has {rows} in a format that the layout lacks");
                Some(
                    Note::new(Code::LayoutOtherFormat, text)
                        .quoting(&group.example, format!("written {}", phrases::format(group.format)))
                        .with_help("they may come from another source, with another order")
                        .with_help(format!(
                            "if they have the layout's, add \"{name}\" to the column's `formats`"
                        )),
                )
            })
        });
        each.take(limits::ERRORS_SHOWN + 1)
    }

    /// For a column without a date, whose invalid cells are to be emptied.
    pub fn would_be_emptied(&self) -> Option<Note> {
        let mut taken = self.subjects.all.iter().filter(|subject| subject.is_taken);
        let column =
            taken.find(|one| one.inference.dates == 0 && !one.inference.invalid.is_empty())?;
        let text =
            text!("{} has no date, so {} would empty it", &*column.label, Invalid.is("blank"));
        let help = text!("check {}, {} and {}", Column, Order, Years);
        Some(Note::new(Code::DatesNoDateColumn, text).with_help(help))
    }

    /// What `target` cannot hold of `column`, or adds to it.
    pub fn of_target(&self, column: usize, target: &Target) -> Vec<Note> {
        let (subject, mut notes) = (&self.subjects.all[column], Vec::new());
        let precision = &subject.inference.precision;
        if let (Some(cell), Target::Pattern(_)) = (&precision.with_offset, target) {
            notes.push(
                Note::new(
                    Code::DatesOffsetDropped,
                    text!("a {} pattern drops the offset from UTC", To),
                )
                .quoting(cell, "has an offset")
                .with_help(text!(
                    "the time is written as it stands; {} keeps the offset",
                    To.is("iso")
                )),
            );
        }
        if precision.has_months && !matches!(target, Target::Iso) {
            let text = format!("months in {} are taken as their first days", subject.label);
            let help = text!("{} writes them without a day", To.is("iso"));
            notes.push(Note::new(Code::DatesDayAssumed, text).with_help(help));
        }
        notes
    }
}
