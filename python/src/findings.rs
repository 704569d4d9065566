//! An inference as a Python dictionary.

use pyo3::prelude::*;
use unriddle::dates::infer::{DamageKind, Doubt, Inference, Order, Policy};
use unriddle::dates::notes::{self, Subjects};

use crate::notes::{Keywords, Note, Witness};

#[derive(IntoPyObject)]
pub struct Findings {
    verdict: &'static str,
    is_skipped: bool,
    /// Why it is skipped, and a sentence on that, unless nothing in it looks like a date.
    mention: Option<(String, String)>,
    order: Option<&'static str>,
    pattern: Option<String>,
    pattern_limits: Vec<&'static str>,
    range: Option<(String, String)>,
    dates: u64,
    missing: u64,
    invalid_count: u64,
    year_column: Option<usize>,
    is_unswapped: bool,
    /// Whether all or some of its days and months look swapped, and are not swapped back.
    looks_swapped: bool,
    has_switches: bool,
    has_times: bool,
    fraction_digits: u8,
    with_offset: Option<Witness>,
    with_zone_name: Option<Witness>,
    has_no_offset: bool,
    /// What each settled group's reading rests on.
    grounds: Vec<String>,
    /// What a conversion would say that it has done.
    decision: Note,
    proofs: Vec<Note>,
    /// What is open without a guess, and what even with one.
    questions: Vec<Note>,
    obstacles: Vec<Note>,
    invalid: Vec<Note>,
    warnings: Vec<Note>,
}

impl Findings {
    pub fn new(subjects: &Subjects<'_>, column: usize) -> Self {
        let inference = subjects.all[column].inference;
        let Inference { groups, precision, .. } = inference;
        let each = |notes: Vec<notes::Note>| notes.into_iter().map(Note::from).collect();
        let settled = groups.iter().filter(|group| Policy::Guess.accepts(group.verdict));
        let is_mentioned = inference.skipped.as_ref().is_some_and(|why| why.sample.is_some());
        Self {
            verdict: inference.verdict.name(),
            is_skipped: inference.skipped.is_some(),
            mention: is_mentioned.then(|| {
                let why = format!("it has {}", subjects.skip_reason(column).1);
                (why, subjects.left_alone(column).spelled(&Keywords))
            }),
            order: groups.first().and_then(|group| group.order).map(Order::name),
            pattern: groups.first().and_then(|group| group.patterns.first().cloned()),
            pattern_limits: inference
                .pattern_limits
                .iter()
                .copied()
                .map(notes::pattern_limit)
                .collect(),
            range: inference.range.map(|(first, last)| (first.to_string(), last.to_string())),
            dates: inference.dates,
            missing: inference.missing,
            invalid_count: inference.invalid_count(),
            year_column: groups.iter().find_map(|group| group.year_column),
            is_unswapped: subjects.is_unswapped(column),
            looks_swapped: inference.doubts.first().is_some_and(|doubt| {
                matches!(doubt, Doubt::Damaged(own) if matches!(own.kind, DamageKind::Swapped | DamageKind::PartlySwapped))
            }),
            has_switches: !inference.options.switches.is_empty(),
            has_times: precision.has_times,
            fraction_digits: precision.fraction_digits,
            with_offset: (precision.with_offset.as_ref())
                .map(|cell| Witness::new(cell, "has an offset".to_owned())),
            with_zone_name: (precision.with_zone_name.as_ref())
                .map(|cell| Witness::new(cell, "names a zone".to_owned())),
            has_no_offset: precision.has_no_offset,
            grounds: settled.map(|group| subjects.grounds(group).spelled(&Keywords)).collect(),
            decision: subjects.decision(column, "made null").into(),
            proofs: each(subjects.proofs(column)),
            questions: each(subjects.questions(&[column], Policy::Proof)),
            obstacles: each(subjects.questions(&[column], Policy::Guess)),
            invalid: each(
                inference.invalid.iter().map(|cells| subjects.invalid(column, cells)).collect(),
            ),
            warnings: each(subjects.warnings(column)),
        }
    }
}
