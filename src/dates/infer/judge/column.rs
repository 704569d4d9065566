//! Which of a column's cells are dates, and in which groups.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::group::OpenGroup;
use super::header::Header;
use super::language::{self, Names};
use super::lookalike::Contents;
use crate::dates::infer::evidence::InvalidCounts;
use crate::dates::infer::evidence::group::{CellFeature, GroupCounts};
use crate::dates::infer::model::sample::Sample;
use crate::dates::infer::read::Meaning;
use crate::dates::infer::read::selection::{Selection, unread_fault};
use crate::dates::infer::{Calendar, CellFormat, Column, FaultKind, Reason, Skipped, Spelling};

/// A column while it is being judged.
#[derive(Debug)]
pub struct OpenColumn<'a> {
    pub header: Header,
    pub skipped: Option<Skipped>,
    /// The largest first.
    pub groups: Vec<OpenGroup<'a>>,
    pub invalid: Vec<InvalidCounts>,
    pub given: Column<'a>,
    pub names: Names,
    reads_five_digits: bool,
}

impl<'a> OpenColumn<'a> {
    /// `named` are the spellings of the dates under those of the table's headers that suggest dates.
    pub fn new(column: &Column<'a>, named: &BTreeSet<Spelling>) -> Self {
        let (counts, header) = (&column.evidence.counts, Header::new(column.name));
        let names = language::settle(counts);
        let is_meant = |meaning: &Option<Meaning>| {
            meaning.as_ref().is_none_or(|own| names.meanings.contains(own))
        };
        let (mut all, mut invalid) = (Vec::new(), Vec::new());
        for group in counts.groups.iter().filter(|group| is_meant(&group.meaning)) {
            add_group(&mut all, Cow::Borrowed(group), group.format);
        }
        for cells in counts.invalid.iter().filter(|cells| is_meant(&cells.meaning)) {
            InvalidCounts { meaning: None, ..cells.clone() }.merge_into(&mut invalid);
        }
        let dates = || {
            let runs = column.evidence.weighed_runs();
            let is_date = |format: CellFormat| (!format.is_number()).then_some(0);
            let sample = Sample::new(column.evidence, &runs, &names.meanings, is_date);
            sample.entries.iter().map(|entry| entry.dated).collect()
        };
        let contents =
            Contents { groups: &all, invalid: &invalid, dates: &dates, header: &header, named };
        let skipped = match if column.is_chosen { None } else { contents.skipped() } {
            None if column.evidence.options().calendar == Some(Calendar::Other) => {
                let sample = all.iter().map(|group| group.first()).min();
                Some(Skipped { reason: Reason::OtherCalendar, sample })
            }
            skipped => skipped,
        };
        let reads_five_digits = column.is_chosen && reads_five_digits(&all, &invalid);

        let mut groups = Vec::new();
        for group in all {
            let mut format = group.format;
            let is_read = match format.spelling {
                _ if skipped.is_some() => false,
                Spelling::FiveDigits => reads_five_digits,
                Spelling::Bare | Spelling::Month | Spelling::Timestamp => column.is_chosen,
                _ => true,
            };
            if !is_read {
                let (kind, rows) = (unread_fault(format.spelling), group.rows());
                InvalidCounts { kind, meaning: None, rows, witnesses: vec![group.first()] }
                    .merge_into(&mut invalid);
                continue;
            }
            if format.spelling == Spelling::FiveDigits {
                format.spelling = Spelling::Bare;
            }
            add_group(&mut groups, group, format);
        }
        groups.sort_by_key(|group| (Reverse(group.rows()), group.format));
        invalid.sort_by(|a, b| (&a.witnesses, a.kind).cmp(&(&b.witnesses, b.kind)));
        let mut groups: Vec<_> = groups.into_iter().map(OpenGroup::new).collect();
        groups.shrink_to_fit();
        Self { header, skipped, groups, invalid, given: *column, names, reads_five_digits }
    }

    /// How to read the cells again, in every order that is still possible.
    pub fn selection(&self) -> Selection {
        let orders = |group: &OpenGroup<'_>| {
            if group.contenders.is_empty() { group.counts.candidates } else { group.contenders }
        };
        Selection {
            options: self.given.evidence.options().clone(),
            groups: self.groups.iter().map(|group| (group.counts.format, orders(group))).collect(),
            meanings: self.names.meanings.clone(),
            reads_five_digits: self.reads_five_digits,
        }
    }
}

/// `41012` is 4 October 2012 without its zero, or the serial number of 13 April 2012. It is read
/// as a date beside six-digit dates, or where the column has nothing else and all such cells fit.
fn reads_five_digits(groups: &[Cow<'_, GroupCounts>], invalid: &[InvalidCounts]) -> bool {
    groups
        .iter()
        .any(|group| group.format.spelling == Spelling::Bare && group.has(CellFeature::ShortYear))
        || groups.iter().all(|group| group.format.spelling == Spelling::FiveDigits)
            && invalid.iter().all(|cells| cells.kind != FaultKind::SerialNumber)
}

/// Counts `group` as cells of `format` whose language is settled. It is copied only if that changes it.
fn add_group<'a>(
    all: &mut Vec<Cow<'a, GroupCounts>>,
    mut group: Cow<'a, GroupCounts>,
    format: CellFormat,
) {
    if let Some(own) = all.iter_mut().find(|own| own.format == format) {
        return own.to_mut().merge(&group);
    }
    if group.format != format || group.meaning.is_some() {
        let changed = group.to_mut();
        (changed.format, changed.meaning) = (format, None);
    }
    all.push(group);
}
