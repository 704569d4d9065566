//! Why a column is read as it is.

use super::note::{Note, Text, text};
use super::phrases;
use super::setting::SettingName;
use super::subjects::Subjects;
use crate::dates::infer::{Basis, Group, Hint, Spelling, Swaps, Verdict, Warning};
use crate::report::{Code, counted, grouped};

#[doc(hidden)]
impl Subjects<'_> {
    /// One line on a converted column. `invalid_fate` is what was done with its invalid cells.
    pub fn decision(&self, column: usize, invalid_fate: &str) -> Note {
        let inference = self.all[column].inference;
        let clause = |group: &Group| match inference.groups.len() {
            1 => self.grounds(group),
            _ => text!("rows {}: {}", phrases::format(group.format), self.grounds(group)),
        };
        let mut clauses: Vec<Text> = inference.groups.iter().map(clause).collect();
        if !inference.options.switches.is_empty() {
            clauses.push(text!("day and month change places as {} says", SettingName::SwitchAt));
        }
        let dates = counted(inference.dates, "date");
        clauses.push(match inference.range {
            Some((first, last)) if first != last => {
                format!("{dates} from {first} to {last}").into()
            }
            _ => dates.into(),
        });
        if inference.options.swaps == Some(Swaps::Repair) && !self.is_unswapped(column) {
            clauses.push("none look swapped".into());
        }
        let invalid = inference.invalid_count();
        clauses.extend(
            (invalid > 0).then(|| text!("{} {}", counted(invalid, "invalid cell"), invalid_fate)),
        );
        let code = if inference.verdict == Verdict::Proved {
            Code::DatesProved
        } else {
            Code::DatesAssumed
        };
        Note::new(code, text!("{}: {}", self.label(column), Text::joined(clauses, "; ")))
    }

    pub fn is_unswapped(&self, column: usize) -> bool {
        let is_repair = |warning: &Warning| matches!(warning, Warning::SwapsRepaired(_));
        self.all[column].inference.warnings.iter().any(is_repair)
    }

    /// Why `group` is read as it is.
    pub fn grounds(&self, group: &Group) -> Text {
        let order = group.order.map(|order| order.to_string()).unwrap_or_default();
        let given =
            |name: SettingName| if self.has_layout { text!("the layout") } else { name.into() };
        let mut clause = match (&group.basis, group.format.spelling) {
            (_, Spelling::Serial) => text!("as {} says", given(SettingName::Serials)),
            (_, Spelling::Pattern | Spelling::Timestamp) => {
                text!("as {} says", given(SettingName::From))
            }
            (_, Spelling::DotNet) => text!("milliseconds since 1970, as .NET writes them"),
            (Basis::Evident, Spelling::Month) => text!("months without days"),
            (Basis::Open, _) => text!("{} assumed", order),
            (Basis::Row(cell), _) => text!("{}, proved by {}", order, cell),
            (Basis::Neighbour { column, field }, _) => {
                text!(
                    "{}, proved by the {} in {}",
                    order,
                    phrases::field(*field),
                    self.label(*column)
                )
            }
            (Basis::Agreement, _) => {
                text!("{}, and every other order that fits gives the same dates", order)
            }
            (Basis::Evident, _) => text!("{}, as each row shows", order),
            (Basis::Options, _) => text!("{}, as {} says", order, given(SettingName::Order)),
        };
        if let Some(years) = group.assumed_years {
            clause = text!("{}, years {} assumed", clause, phrases::years(years));
        }
        if let Some(column) = group.year_column {
            clause = text!("{}, centuries from {}", clause, self.label(column));
        }
        if group.verdict == Verdict::Likely {
            clause = text!("{} (hints, not proof: {})", clause, self.hints(group).join("; "));
        }
        clause
    }

    /// The cells that rule out each rival order.
    pub fn proofs(&self, column: usize) -> Vec<Note> {
        let groups = self.all[column].inference.groups.iter();
        let each = groups.filter(|group| group.verdict != Verdict::Conflict).flat_map(|group| {
            group.ruled_out.iter().map(|(order, cells)| {
                let of = format!("{} of {}", grouped(cells.rows), counted(group.rows, "row"));
                Note::new(Code::DatesProved, format!("{order} is ruled out by {of}"))
                    .quoting(&cells.first, format!("no date as {order}"))
            })
        });
        each.collect()
    }

    pub fn hints(&self, group: &Group) -> Vec<String> {
        let Some(order) = group.order else { return Vec::new() };
        let hint = |hint: &Hint| match *hint {
            Hint::Series { rival } => {
                format!("the rows run more regularly as {order} than as {rival}")
            }
            Hint::Pattern { rival } => {
                format!("the dates share more months or days as {order} than as {rival}")
            }
            Hint::TighterSpan { rival, days, rival_days } => {
                let (tight, wide) = (phrases::duration(days), phrases::duration(rival_days));
                format!("the dates span {tight} as {order}, but {wide} as {rival}")
            }
            Hint::Header => format!("the header says {order}"),
            Hint::ProvedColumn { column } => {
                format!("{} is written alike, and is proved {order}", self.label(column))
            }
            Hint::StartBeforeEnd { column } => {
                format!(
                    "as {order}, the dates are all before, or all after, those in {}",
                    self.label(column)
                )
            }
            Hint::Title => format!("the title or the file's name agrees with {order}"),
            Hint::Convention { rival } => format!("such cells are seldom {rival}"),
            Hint::Years(years) => {
                format!("the spread of the two-digit years points to {}", phrases::years(years))
            }
            Hint::TitleYear(year) => format!("the title or the file's name has the year {year}"),
        };
        group.hints.iter().map(hint).collect()
    }
}
