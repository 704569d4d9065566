//! A damaged reading in words, side by side with the sound one.

use super::note::{Note, Text, text};
use super::phrases;
use super::setting::SettingName::{Column, From, Invalid, Order, SwitchAt, Unswap};
use super::setting::{Setting, SettingValue};
use super::subjects::Subjects;
use crate::dates::infer::{Damage, DamageKind, Doubt, FaultKind};
use crate::report::Code;

impl Subjects<'_> {
    pub(super) fn damage(&self, column: usize, damage: &Damage) -> Note {
        let (name, inference) = (self.label(column), self.all[column].inference);
        let read = inference.numeric_order().or(inference.groups[0].order);
        let as_written = read.map(|order| self.ordering(column, order));
        let in_order = |order| {
            let has_misfits = !damage.causes.is_empty() && damage.kind == DamageKind::Slips(order);
            let keep = has_misfits.then(|| Invalid.is("keep"));
            Some(self.ordering(column, order).into_iter().chain(keep).collect())
        };
        let (code, text, cause, remedy): (_, _, _, Option<Vec<Setting>>) = match damage.kind {
            DamageKind::Slips(order) => {
                let what = if damage.is_placeholder { "placeholder" } else { "typo" };
                let text = format!("{name} looks {order}, and what rules that out may be a {what}");
                (Code::DatesWeakProof, text, format!("no date as {order}"), in_order(order))
            }
            DamageKind::OtherOrder(order) => {
                let text = format!("{name} looks {order}, which is not the order that was given");
                (Code::DatesOtherOrder, text, format!("a date only as {order}"), in_order(order))
            }
            DamageKind::Mixed(order) => {
                let text = format!(
                    "many rows of {name} fit only {order}, so the others may be in either order"
                );
                (Code::DatesOtherOrder, text, format!("a date only as {order}"), None)
            }
            DamageKind::Swapped => {
                let text = format!("days and months in {name} look swapped");
                (Code::DatesSwappedDays, text, String::new(), Some(vec![Unswap.into()]))
            }
            DamageKind::MaybeSwapped => {
                let text =
                    format!("the rows do not show whether days and months in {name} are swapped");
                (Code::DatesSwappedDays, text, String::new(), None)
            }
            DamageKind::PartlySwapped => {
                let text = format!("days and months look swapped in only a part of {name}");
                (Code::DatesSwappedDays, text, "the rows change about here".to_owned(), None)
            }
            DamageKind::Joined => {
                let text = format!("the order of day and month seems to change within {name}");
                let cause =
                    if damage.is_placed { "it changes here" } else { "it changes about here" };
                (Code::DatesJoined, text, cause.to_owned(), self.switching(column, damage))
            }
        };
        let mut note = Note::new(code, text);
        for cell in damage.causes.iter().filter(|&cell| *cell != damage.example) {
            note = note.quoting(cell, &*cause);
        }
        let is_cause = damage.causes.contains(&damage.example);
        note = note.quoting(
            &damage.example,
            if is_cause { format!("{cause}: {}", moved(damage)) } else { moved(damage) },
        );
        let (has_remedy, as_written_is_given) = (remedy.is_some(), as_written.is_some());
        let advice = advice(damage, has_remedy);
        let sides = [(as_written, damage.written), (remedy, Some(damage.meant))];
        let choices =
            sides.into_iter().zip(damage.shapes).filter_map(|((settings, date), shape)| {
                Some((settings?, phrases::reading(Some(date?), shape)))
            });
        // Reading it as written is no way on if that leaves rows unread, or a neighbour refutes it.
        let is_refuted = inference.invalid.iter().any(|cells| cells.kind == FaultKind::OtherOrder)
            || inference.doubts.iter().any(|doubt| matches!(doubt, Doubt::Contradicted(_)));
        let has_written = as_written_is_given && damage.written.is_some();
        let choices: Vec<_> = choices.skip(usize::from(is_refuted && has_written)).collect();
        let only_written = (has_written && !is_refuted && !has_remedy)
            .then(|| text!("or keep every row as it is written:"));
        note.help.extend([advice].into_iter().chain(only_written));
        note.help.extend((!choices.is_empty()).then(|| Text::choices(choices)));
        note
    }

    /// The settings that read each part in its own order, if it is clear where the parts meet.
    fn switching(&self, column: usize, damage: &Damage) -> Option<Vec<Setting>> {
        let inference = self.all[column].inference;
        let is_first_input = damage.causes.iter().all(|cell| cell.input == 0);
        let rows = SwitchAt.with(SettingValue::Rows(damage.causes.clone()));
        (damage.is_placed && is_first_input && inference.options.switches.is_empty())
            .then(|| vec![self.scoped(column, rows)])
    }
}

/// What the damaged reading makes of its example.
pub fn moved(damage: &Damage) -> String {
    let day = |date: jiff::civil::Date| date.strftime("%-d %B %Y").to_string();
    match damage.written {
        Some(written) => format!("{} as written, or {}", day(written), day(damage.meant)),
        None => day(damage.meant),
    }
}

fn advice(damage: &Damage, has_remedy: bool) -> Text {
    const SPREADSHEET: &str =
        "a spreadsheet in the wrong locale swaps day and month where both are at most 12";
    const JOINED: &str = "two sources may have been joined";
    match damage.kind {
        DamageKind::Slips(_) => text!("correct that cell, or say which reading is right:"),
        DamageKind::OtherOrder(_) => text!("check {}, or the layout:", Order),
        DamageKind::Mixed(_) => text!(
            "convert the rows of each source apart, or give {} the first row of the second\n\
             {} reads every cell in one way regardless",
            SwitchAt,
            From.is("PATTERN")
        ),
        DamageKind::Swapped => text!("{}:", SPREADSHEET),
        DamageKind::MaybeSwapped => text!(
            "if you know that they are, {} with {} repairs a column that has some day above 12, unless its rows speak against it\n\
             {} reads every cell in one way regardless; any other way on is without {}",
            Unswap,
            Column,
            From.is("PATTERN"),
            Unswap
        ),
        DamageKind::PartlySwapped => {
            text!(
                "{}\nconvert the swapped rows apart from the others, with {}",
                SPREADSHEET,
                Unswap
            )
        }
        DamageKind::Joined if has_remedy => text!("{}:", JOINED),
        DamageKind::Joined if damage.causes.iter().any(|cell| cell.input > 0) => {
            text!("{}; convert the part that starts here apart, in its own order", JOINED)
        }
        DamageKind::Joined => text!(
            "{}; convert them apart, or give {} the first row of the second, if you know it",
            JOINED,
            SwitchAt
        ),
    }
}
