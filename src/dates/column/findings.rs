//! Words a column's verdict: what was decided and by which row, or what is open and how to settle it.

use jiff::civil::Date;

use super::century::Doubt;
use super::rules::{is_serial, serial_date};
use super::source::Kind;
use super::verdict::{Column, Group, Verdict};
use crate::Error;
use crate::dates::cell;
use crate::dates::cell::ast::Form;
use crate::dates::cell::pattern::{self, Shape};
use crate::dates::order::Order;
use crate::dates::table::{Place, Table};
use crate::dates::years::Years;
use crate::report::{Class, counted, joined, shorten};

/// One column, and what is needed to speak of it.
pub struct Findings<'a, 't> {
    pub table: &'a mut Table<'t>,
    pub column: &'a Column,
    /// Whether flags that settle this column must name it, so as to leave other columns alone.
    pub is_one_of_several: bool,
    pub this_year: i16,
}

impl Findings<'_, '_> {
    /// "column 2 (`born`)", and which of its rows if it has several sources.
    fn subject(&self, group: &Group) -> String {
        let column = self.table.layout.describe(self.column.index);
        match self.column.groups.len() {
            1 => column,
            _ => format!("the rows {} in {column}", group.source.describe()),
        }
    }

    /// The strftime patterns that read `group`, one for each shape of cell.
    pub fn patterns(&mut self, group: &Group) -> Result<Vec<String>, Error> {
        let mut patterns = Vec::new();
        let Some(order) = group.order.filter(|_| group.source.kind != Kind::Serial) else {
            return Ok(patterns);
        };
        // `May` is a whole name and an abbreviation, so any other month says more.
        let mut tallies: Vec<_> = group.tallies.iter().collect();
        tallies.sort_by_key(|tally| tally.signature.shape.is_may());
        let mut shapes: Vec<Shape> = Vec::new();
        for tally in tallies {
            if !shapes.iter().any(|shape| shape.covers(tally.signature.shape)) {
                shapes.push(tally.signature.shape);
                let pattern = pattern::strftime(&self.table.cell_at(tally.first)?.1, order);
                patterns.extend(pattern.filter(|pattern| !patterns.contains(pattern)));
            }
        }
        Ok(patterns)
    }

    /// The flags that turn a likely column into a proved one.
    pub fn accepting_flags(&self) -> String {
        let groups = || self.column.groups.iter();
        let is_bound = |group: &&Group| {
            group.source.evident.is_none()
                && !(matches!(group.source.kind, Kind::Named { .. }) && group.is_order_proved())
        };
        let mut orders: Vec<Order> =
            groups().filter(is_bound).filter_map(|group| group.order).collect();
        orders.dedup();
        let spans = groups().filter_map(|group| Some(group.placement()?.years));
        let years =
            spans.reduce(|a, b| Years { first: a.first.min(b.first), last: a.last.max(b.last) });
        let needs_order = groups().any(|group| !group.is_order_proved());
        match orders[..] {
            _ if years.is_some_and(|years| years.last - years.first >= 100) => "--guess".to_owned(),
            _ if !needs_order => self.flags(None, years),
            [order] => self.flags(Some(order), years),
            _ => "--guess".to_owned(),
        }
    }

    fn flags(&self, order: Option<Order>, years: Option<Years>) -> String {
        let flags = [
            self.is_one_of_several.then(|| format!("--column {}", self.column.index + 1)),
            order.map(|order| format!("--order {}", order.name())),
            years.map(|years| format!("--years {years}")),
        ];
        flags.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// The line that `convert` prints for a column that it converted.
    pub fn decision(&mut self, invalid_cells: Option<String>) -> Result<Error, Error> {
        let column = self.column;
        let mut clauses = Vec::new();
        let mut deciding = None;
        for group in &column.groups {
            let (clause, line) = self.grounds(group)?;
            let rows = format!("rows {}: ", group.source.describe());
            clauses.push(format!("{}{clause}", if column.groups.len() > 1 { &rows } else { "" }));
            deciding = deciding.or(line);
        }
        let dates = counted(column.dates(), "date");
        clauses.push(match column.range() {
            Some((first, last)) if first != last => format!("{dates} from {first} to {last}"),
            _ => dates,
        });
        clauses.extend(invalid_cells);
        let text = format!("{}: {}", self.table.layout.describe(column.index), clauses.join("; "));
        let code =
            if column.verdict() == Verdict::Proved { "dates::proved" } else { "dates::assumed" };
        Ok(Error::new(code, text).with_class(Class::Remark).at_line(deciding.unwrap_or(1)))
    }

    /// Why `group` is read as it is, and the line that decided it.
    fn grounds(&mut self, group: &Group) -> Result<(String, Option<u64>), Error> {
        let order = group.order.map(|order| order.to_string()).unwrap_or_default();
        // The order is proved once the last rival has fallen.
        let deciding = group.ruled_out().map(|(_, witnesses)| witnesses.first).max();
        let deciding = deciding
            .filter(|_| group.is_order_proved())
            .map(|place| self.table.cell_at(place))
            .transpose()?;
        let mut clause = match &deciding {
            _ if group.source.kind == Kind::Serial => "as --serials says".to_owned(),
            _ if !group.is_order_proved() => format!("{order} assumed"),
            Some((line, text))
                if group.ruled_out().count() + 1 == group.candidates.iter().count() =>
            {
                format!("{order}, proved by line {line} (`{}`)", shorten(text))
            }
            _ if group.candidates.iter().count() > 1 => {
                format!("{order}, and every other order that fits gives the same dates")
            }
            _ if group.order == Some(Order::Ydm)
                && self.column.rules.orders.contains(Order::Ydm) =>
            {
                format!("{order}, as --order says")
            }
            _ if group.source.evident.is_some()
                || matches!(group.source.kind, Kind::Named { .. }) =>
            {
                format!("{order}, as each row shows")
            }
            _ => format!("{order}, as --order says"),
        };
        if let Some(placement) = group.placement() {
            clause += &format!(", years {} assumed", placement.years);
        }
        if group.verdict == Verdict::Likely {
            clause += &format!(" (hints, not proof: {})", group.hints.join("; "));
        }
        Ok((clause, deciding.map(|(line, _)| line)))
    }

    /// Why `group` cannot be converted as things stand, with the flags that would settle it.
    pub fn refusal(&mut self, group: &Group) -> Result<Error, Error> {
        let subject = self.subject(group);
        if group.verdict == Verdict::Conflict {
            return Ok(self.conflict(group, &subject));
        }
        let example = group.example();
        let text = self.table.cell_at(example)?.1;
        let hints = group.hints.iter().map(|hint| format!("hint: {hint}"));
        let (code, message, remark, help): (_, _, _, Vec<String>) =
            match (group.verdict, group.order) {
                (Verdict::Likely, Some(order)) => {
                    let years = group.placement().map(|placement| placement.years);
                    let accept = match self.accepting_flags() {
                        _ if self.column.verdict() != Verdict::Likely => {
                            "--guess accepts this once the other rows are settled".to_owned()
                        }
                        flags if flags == "--guess" => "to accept this, say --guess".to_owned(),
                        flags => format!("to accept this, say {flags} (or --guess)"),
                    };
                    let layout = match (years, group.is_order_proved()) {
                        (Some(years), true) => format!("the years of {subject} are likely {years}"),
                        (Some(years), false) => {
                            format!("the layout of {subject} is likely {order} in {years}")
                        }
                        (None, _) => format!("the order of {subject} is likely {order}"),
                    };
                    let remark = format!("likely {}", self.reading(&text, order, years));
                    (
                        "dates::likely",
                        format!("{layout}, but no row proves it"),
                        remark,
                        hints.chain([accept]).collect(),
                    )
                }
                _ => {
                    let open = match group.is_order_proved() {
                        true => "century",
                        false
                            if group
                                .contenders
                                .iter()
                                .all(|contender| contender.placement.is_none()) =>
                        {
                            "order"
                        }
                        false => "order or the century",
                    };
                    let help = hints
                        .chain(group.doubt().map(doubt))
                        .chain(self.choices(group, &text))
                        .collect();
                    (
                        "dates::undecided",
                        format!("no row proves the {open} of {subject}"),
                        "can be read in more than one way".to_owned(),
                        help,
                    )
                }
            };
        let alone =
            "--column leaves the other columns as they are, so convert those in another run";
        let help =
            [help, Vec::from_iter(self.is_one_of_several.then(|| alone.to_owned()))].concat();
        let error =
            Error::new(code, message).with_class(Class::Undecided).with_help(help.join("\n"));
        Ok(self.table.point_at(error, vec![(example, remark)]))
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
        let remark = |(order, witnesses): &(Order, super::verdict::Witnesses)| -> (Place, String) {
            let remark = match witnesses.rows {
                1 => format!("the 1 row that can only be {order}"),
                rows => format!("the first of {} that can only be {order}", counted(rows, "row")),
            };
            (witnesses.first, remark)
        };
        let error = Error::new("dates::conflict", format!("the rows prove different orders, {orders}, for {subject}"))
            .with_class(Class::Undecided)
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
