//! Why a column is not proved, and the flags that would settle it.

use jiff::civil::Date;

use super::Findings;
use crate::Error;
use crate::dates::cell::{self, ast::Form};
use crate::dates::column::century::Doubt;
use crate::dates::column::rules::{is_serial, serial_date};
use crate::dates::column::verdict::{Group, Verdict, Witnesses};
use crate::dates::order::Order;
use crate::dates::table::Place;
use crate::dates::years::Years;
use crate::report::{Class, counted, joined, shorten};

impl Findings<'_, '_> {
    /// "column 2 (`born`)", and which of its rows if it has several sources.
    fn subject(&self, group: &Group) -> String {
        let column = self.table.layout.describe(self.column.index);
        match self.column.groups.len() {
            1 => column,
            _ => format!("the rows {} in {column}", group.source.describe()),
        }
    }

    /// Why `group` cannot be converted as things stand, with the flags that would settle it.
    pub fn refusal(&mut self, group: &Group) -> Result<Error, Error> {
        let subject = self.subject(group);
        let error = match (group.verdict, group.order) {
            (Verdict::Conflict, _) => self.conflict(group, &subject),
            (Verdict::Likely, Some(order)) => self.likely(group, order, &subject)?,
            _ => self.undecided(group, &subject)?,
        };
        Ok(error.with_class(Class::Undecided))
    }

    fn likely(&mut self, group: &Group, order: Order, subject: &str) -> Result<Error, Error> {
        let years = group.placement().map(|placement| placement.years);
        let layout = match (years, group.is_order_proved()) {
            (Some(years), true) => format!("the years of {subject} are likely {years}"),
            (Some(years), false) => format!("the layout of {subject} is likely {order} in {years}"),
            (None, _) => format!("the order of {subject} is likely {order}"),
        };
        let accept = match self.accepting_flags() {
            _ if self.column.verdict() != Verdict::Likely => {
                "--guess accepts this once the other rows are settled".to_owned()
            }
            flags if flags == "--guess" => "to accept this, say --guess".to_owned(),
            flags => format!("to accept this, say {flags} (or --guess)"),
        };
        let example = group.example();
        let text = self.table.cell_at(example)?.1;
        let remark = format!("likely {}", self.reading(&text, order, years));
        let error = Error::new("dates::likely", format!("{layout}, but no row proves it"))
            .with_help(self.help(group, [accept]));
        Ok(self.table.point_at(error, vec![(example, remark)]))
    }

    fn undecided(&mut self, group: &Group, subject: &str) -> Result<Error, Error> {
        let has_open_years = group.contenders.iter().any(|contender| contender.placement.is_some());
        let open = match (group.is_order_proved(), has_open_years) {
            (true, _) => "century",
            (false, false) => "order",
            (false, true) => "order or the century",
        };
        let example = group.example();
        let text = self.table.cell_at(example)?.1;
        let advice = group.doubt().map(doubt).into_iter().chain(self.choices(group, &text));
        let error =
            Error::new("dates::undecided", format!("no row proves the {open} of {subject}"))
                .with_help(self.help(group, advice));
        Ok(self.table.point_at(error, vec![(example, "can be read in more than one way")]))
    }

    /// The hints, labelled as such, and then `advice`.
    fn help(&self, group: &Group, advice: impl IntoIterator<Item = String>) -> String {
        const ALONE: &str =
            "--column leaves the other columns as they are, so convert those in another run";
        let hints = group.hints.iter().map(|hint| format!("hint: {hint}"));
        let lines = hints.chain(advice).chain(self.is_one_of_several.then(|| ALONE.to_owned()));
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The example cell under each reading, beside the flags that choose it.
    fn choices(&self, group: &Group, text: &[u8]) -> Vec<String> {
        let hundred_to = |last: i16| Years { first: last - 99, last };
        let mut choices = Vec::new();
        for contender in &group.contenders {
            let spans = match contender
                .placement
                .map(|placement| (placement.years, placement.doubt))
            {
                None => vec![None],
                Some((years, None)) => vec![Some(years)],
                Some((years, Some(Doubt::Rival(rival)))) => vec![Some(years), Some(rival)],
                Some(_) if group.is_order_proved() => {
                    // The last hundred years, and a calendar century that reads the example otherwise.
                    let past = Some(hundred_to(self.this_year));
                    let reading = |years| self.reading(text, contender.order, years);
                    let centuries = [2099, 1999].map(|last| Some(hundred_to(last)));
                    [past]
                        .into_iter()
                        .chain(centuries.into_iter().find(|&years| reading(years) != reading(past)))
                        .collect()
                }
                Some(_) => vec![Some(hundred_to(self.this_year))],
            };
            let order = (!group.is_order_proved()).then_some(contender.order);
            choices.extend(spans.into_iter().map(|years| {
                (self.flags(order, years), self.reading(text, contender.order, years))
            }));
        }
        if let Some(Form::Digits { digits, .. }) = cell::parse(text).map(|cell| cell.form)
            && is_serial(digits)
        {
            choices.push(("--serials plain".to_owned(), spelled_out(serial_date(digits))));
        }
        let width = choices.iter().map(|(flags, _)| flags.len()).max().unwrap_or(0);
        let mut lines = vec![format!("say which reading of `{}` is right:", shorten(text))];
        lines.extend(choices.iter().map(|(flags, reading)| format!("  {flags:width$}  {reading}")));
        if group.contenders.iter().any(|contender| contender.placement.is_some()) {
            lines.push("--years takes any range of up to 100 years; no range is right for a column that covers more".to_owned());
        }
        let others = self
            .column
            .groups
            .iter()
            .filter(|other| other.source != group.source && other.source.evident.is_none());
        let others: Vec<String> = others.map(|other| other.source.describe()).collect();
        if !group.is_order_proved() && !others.is_empty() {
            lines.push(format!("the rows {} prove nothing about these, but --order binds both; if they differ, split the file", joined(others, "and")));
        }
        lines
    }

    fn reading(&self, text: &[u8], order: Order, years: Option<Years>) -> String {
        let rules = &self.column.rules;
        let fit = rules.read_text(text).and_then(|dated| dated.fit(order));
        match fit.and_then(|fit| fit.date(years.or(rules.years))) {
            Some(date) => spelled_out(date),
            None => "no date".to_owned(),
        }
    }

    fn conflict(&mut self, group: &Group, subject: &str) -> Error {
        let sides = group.sides();
        let orders = joined(sides.iter().map(|(order, _)| order), "and");
        let remark = |(order, witnesses): &(Order, Witnesses)| -> (Place, String) {
            let remark = match witnesses.rows {
                1 => format!("the 1 row that can only be {order}"),
                rows => format!("the first of {} that can only be {order}", counted(rows, "row")),
            };
            (witnesses.first, remark)
        };
        let error = Error::new("dates::conflict", format!("the rows prove different orders, {orders}, for {subject}"))
            .with_help(
                "the column mixes layouts, so a row that fits both could be in either; --guess does not choose\n\
                 if one side is a few typos, correct them, or say --order with --invalid keep",
            );
        // The smallest side is the likeliest fault, so it comes first.
        self.table.point_at(error, sides.iter().rev().map(remark).collect())
    }
}

/// "2021-02-03 (3 February 2021)".
fn spelled_out(date: Date) -> String {
    format!("{date} ({})", date.strftime("%-d %B %Y"))
}

fn doubt(doubt: Doubt) -> String {
    match doubt {
        Doubt::NoClearGap => "the two-digit years leave no clear gap in the hundred".to_owned(),
        Doubt::Rival(_) => "the two-digit years fit two spans a century apart".to_owned(),
        Doubt::Contradicted => {
            "the two-digit years fit no span that agrees with the years that are known".to_owned()
        }
    }
}
