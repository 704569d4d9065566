//! Why a group of cells is not proved, and the settings that would settle it.

use super::note::{Note, Text, text};
use super::phrases;
use super::setting::SettingName::{Guess, Invalid, Order, Serials, SwitchAt, Years};
use super::subjects::Subjects;
use crate::dates::infer::{Basis, Choice, Doubt, Group, Policy, Spelling, Verdict, serial_date};
use crate::limits;
use crate::report::{Code, counted, joined, shorten};

/// Columns with the same question that a note names.
const MOST_NAMED: usize = 3;

/// A group that is not proved, and the other columns for which the same settings are the answer.
struct Question<'a> {
    subjects: &'a Subjects<'a>,
    group: &'a Group,
    /// The first is the group's own.
    columns: Vec<usize>,
}

impl Subjects<'_> {
    /// Why `columns` are not settled under `policy`. Columns with the same question share a note.
    pub fn questions(&self, columns: &[usize], policy: Policy) -> Vec<Note> {
        let (mut doubts, mut questions) = (Vec::new(), Vec::<Question<'_>>::new());
        for &column in columns {
            let inference = self.all[column].inference;
            let shown = inference.doubts.iter().take(limits::ERRORS_SHOWN - doubts.len());
            doubts.extend(shown.map(|doubt| self.doubt(column, doubt)));
            // A doubt about the calendar changes every other question, and a join explains a conflict.
            let comes_first = |doubt: &Doubt| match doubt {
                Doubt::BuddhistYears(_) => {
                    inference.groups.iter().any(|group| group.has_short_years)
                }
                Doubt::Damaged(damage) => damage.is_placed,
                doubt => matches!(
                    doubt,
                    Doubt::MinguoYears(_) | Doubt::OtherPattern(..) | Doubt::OtherCalendar(..)
                ),
            };
            if inference.doubts.iter().any(comes_first) {
                continue;
            }
            let open = inference.groups.iter().filter(|group| !policy.accepts(group.verdict));
            let is_only = open.clone().count() == 1;
            for group in open {
                match questions.iter().position(|known| is_only && known.is_like(group)) {
                    Some(known) => questions[known].columns.push(column),
                    None if questions.len() > limits::ERRORS_SHOWN => {}
                    None => {
                        questions.push(Question { subjects: self, group, columns: vec![column] })
                    }
                }
            }
        }
        let note = |question: &Question<'_>| match question.group.verdict {
            Verdict::Conflict => question.conflict(),
            Verdict::Likely => question.likely(),
            _ => question.undecided(),
        };
        questions.iter().map(note).chain(doubts).collect()
    }
}

impl Question<'_> {
    /// Whether `other`, the only open group of its column, has the same choices.
    fn is_like(&self, other: &Group) -> bool {
        let settings = |choice: &Choice| (choice.order, choice.years);
        (self.group.verdict, self.group.basis == Basis::Open)
            == (other.verdict, other.basis == Basis::Open)
            && other.verdict != Verdict::Conflict
            && self.group.choices.iter().map(settings).eq(other.choices.iter().map(settings))
    }

    fn subject(&self) -> String {
        let (first, others) = (self.columns[0], &self.columns[1..]);
        let mut all = vec![self.subjects.group_label(first, self.group)];
        match others.len() < MOST_NAMED {
            true => all.extend(others.iter().map(|&other| self.subjects.label(other).to_owned())),
            false => all.push(counted(others.len() as u64, "other column")),
        }
        joined(all, "and")
    }

    fn with_hints(&self, note: Note) -> Note {
        let hints = self.subjects.hints(self.group).into_iter();
        hints.fold(note, |note, hint| note.with_help(format!("hint: {hint}")))
    }

    fn likely(&self) -> Note {
        let (group, subject) = (self.group, self.subject());
        let order = group.order.map(|order| order.to_string()).unwrap_or_default();
        let layout = match (group.assumed_years.map(phrases::years), &group.basis) {
            (None, _) => format!("the order of {subject} is likely {order}"),
            (Some(years), Basis::Open) => {
                format!("the layout of {subject} is likely {order} in {years}")
            }
            (Some(years), _) => format!("the years of {subject} are likely {years}"),
        };
        let accept = match self.subjects.all[self.columns[0]].inference.first_choice() {
            Some(choice) => {
                let settings = self.subjects.choosing_reading(&self.columns, choice);
                text!("to accept this, say {} (or {})", settings, Guess)
            }
            None => text!("to accept this, say {}", Guess),
        };
        let date = group.choices.first().map(|&choice| choice.date);
        let date = date.flatten().map(|date| format!(" {date} ({})", date.strftime("%-d %B %Y")));
        let note = Note::new(Code::DatesLikely, format!("{layout}, but no row proves it"))
            .quoting(&group.example, format!("likely{}", date.unwrap_or_default()));
        self.with_hints(note).with_help(accept)
    }

    fn undecided(&self) -> Note {
        let group = self.group;
        let has_open_years = group.choices.iter().any(|choice| choice.years.is_some());
        let open = match (&group.basis, has_open_years) {
            (Basis::Open, false) => "order",
            (Basis::Open, true) => "order or the century",
            _ => "century",
        };
        let text = format!("no row proves the {open} of {}", self.subject());
        let mut note = self.with_hints(
            Note::new(Code::DatesUndecided, text)
                .quoting(&group.example, "can be read in more than one way"),
        );
        note.help.push(text!("say which reading of `{}` is right:", shorten(&group.example.text)));
        note.help.push(self.choices());
        note.help
            .extend(has_open_years.then(|| text!("{} takes any range of up to 100 years", Years)));
        let is_bound =
            |other: &&Group| other.format != group.format && other.format.evident_order.is_none();
        let others = self.subjects.all[self.columns[0]].inference.groups.iter().filter(is_bound);
        let others = joined(others.map(|other| phrases::format(other.format)), "and");
        if group.basis == Basis::Open && !others.is_empty() {
            note.help.push(text!(
                "the rows {} prove nothing about these, but {} applies to both; if they differ, split the file",
                others,
                Order
            ));
        }
        note
    }

    /// The example under each reading, beside the settings that choose it.
    fn choices(&self) -> Text {
        let Group { choices, example, format, .. } = self.group;
        let line = |&one: &Choice| {
            (
                self.subjects.choosing_reading(&self.columns, one),
                phrases::reading(one.date, one.shape),
            )
        };
        let serial = example.text.parse().ok().and_then(serial_date);
        let serial = serial.filter(|_| format.spelling == Spelling::Bare);
        let serial =
            serial.map(|date| (vec![Serials.is("plain")], phrases::reading(Some(date), None)));
        Text::choices(choices.iter().map(line).chain(serial).collect())
    }

    fn conflict(&self) -> Note {
        let sides = &self.group.sides;
        let orders = joined(sides.iter().map(|(order, _)| order), "and");
        let text = format!("the rows prove different orders, {orders}, for {}", self.subject());
        // The smallest side is the likeliest fault, so it comes first.
        let note = sides.iter().rev().fold(Note::new(Code::DatesConflict, text), |note, side| {
            let (order, cells) = side;
            note.quoting(
                &cells.first,
                match cells.rows {
                    1 => format!("the 1 row that can only be {order}"),
                    rows => {
                        format!("the first of {} that can only be {order}", counted(rows, "row"))
                    }
                },
            )
        });
        note.with_help(text!(
            "the column mixes layouts, so a row that fits both could be in either; {} does not choose\n\
             if one side is a few typos, correct them, or convert with {} and {}\n\
             if two sources were joined, give {} the first row of the second",
            Guess,
            Order,
            Invalid.is("keep"),
            SwitchAt
        ))
    }
}
