//! What inference finds. It is all data: the wording is the caller's.

use jiff::civil::Date;

use super::parser::Plan;
use super::{
    CellFormat, Cells, Fault, FaultKind, Language, Options, Order, Parser, PatternLimit, Witness,
    Years,
};

/// How far a column is known, from the firmest to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Every cell has one reading.
    Proved,
    /// One reading is clearly the cheapest.
    Likely,
    /// No reading is, or there is a [`Doubt`].
    Undecided,
    /// Rows prove different orders.
    Conflict,
}

/// Which verdicts [`Inference::resolve`] accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// Only [`Verdict::Proved`].
    Proof,
    /// Also [`Verdict::Likely`].
    Guess,
}

/// What is known of one column.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inference {
    /// The weakest of its groups' verdicts. With a doubt it is undecided at best.
    pub verdict: Verdict,
    /// Why it is not taken for a column of dates. If so, it has no groups and is undecided.
    pub skipped: Option<Skipped>,
    /// How many cells are dates.
    pub dates: u64,
    /// How many cells are empty, or say that there is no value.
    pub missing: u64,
    /// The other cells by their kind of fault, in the order in which the kinds first appear.
    pub invalid: Vec<InvalidCells>,
    /// The dates by their format, the largest group first.
    pub groups: Vec<Group>,
    /// What keeps the column undecided, though its rows may prove an order.
    pub doubts: Vec<Doubt>,
    /// What stops nothing, but suggests that the column is not what it seems.
    pub warnings: Vec<Warning>,
    /// The earliest date and the latest, if every group is proved or likely.
    pub range: Option<(Date, Date)>,
    /// What the cells have beside their dates.
    pub precision: Precision,
    /// The first language that has all its names of months and weekdays, unless that is English.
    pub language: Option<Language>,
    /// Why the first group's first pattern may not read the whole column in other tools.
    pub pattern_limits: Vec<PatternLimit>,
    /// What it was inferred under.
    pub options: Options,
    pub(super) plan: Option<Plan>,
}

/// The cells of one format in one column.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Group {
    /// How they are written.
    pub format: CellFormat,
    /// How many they are.
    pub rows: u64,
    /// How far they are known.
    pub verdict: Verdict,
    /// The order that is proved or likely. It can be known while the century is not.
    pub order: Option<Order>,
    /// What that order rests on.
    pub basis: Basis,
    /// Where the two-digit years likely lie, if nothing proves their century.
    pub assumed_years: Option<Years>,
    /// The column that gives each row its century.
    pub year_column: Option<usize>,
    /// What favours the order and the years. Hints are never proof.
    pub(crate) hints: Vec<Hint>,
    /// The orders that fit every cell.
    pub fitting: Vec<Order>,
    /// Each other candidate, with the cells that do not fit it.
    pub ruled_out: Vec<(Order, Cells)>,
    /// In a conflict, each side with the cells that fit only it. The largest is first.
    pub sides: Vec<(Order, Cells)>,
    /// A cell that shows what is open: one that the orders read differently, if any is.
    pub example: Witness,
    /// Options that would settle the group. A likely group has just the likely one.
    pub choices: Vec<Choice>,
    /// The strftime patterns of its cells, once the order is known.
    pub patterns: Vec<String>,
    /// Whether any of its years has two digits.
    pub has_short_years: bool,
}

/// What a group's order rests on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// This cell rules out the last rival.
    Row(Witness),
    /// All the orders that fit give the same dates.
    Agreement,
    /// Each cell shows its order.
    Evident,
    /// The options leave one order.
    Options,
    /// Another column restates a part of each date, and agrees with this order alone.
    Neighbour {
        /// Its index in the survey.
        column: usize,
        /// What it restates.
        field: DateField,
    },
    /// The order is not proved.
    Open,
}

/// A part of a date that another column can restate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum DateField {
    /// With two digits or four.
    Year,
    /// By name, or by number under a header that says so.
    Month,
    /// By name.
    Weekday,
}

/// A term of the model that favours an order over a `rival`, or places two-digit years.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    /// The dates follow each other more regularly.
    Series {
        rival: Order,
    },
    /// The dates crowd into fewer months, or onto fewer days of the month.
    Pattern {
        rival: Order,
    },
    TighterSpan {
        rival: Order,
        days: u32,
        rival_days: u32,
    },
    /// Such cells are seldom written as `rival`.
    Convention {
        rival: Order,
    },
    Header,
    /// The `column` is written alike, and its rows prove the order.
    ProvedColumn {
        column: usize,
    },
    /// Each row's dates are in order with those in `column`.
    StartBeforeEnd {
        column: usize,
    },
    /// The title has a date in this order, or names the dates' year or month.
    Title,
    /// The spread and the age of the two-digit years point to these.
    Years(Years),
    TitleYear(i16),
}

/// Options that settle a group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The order to give, if it is open.
    pub order: Option<Order>,
    /// The years to give, if the century is open: 100 years, with room for later rows.
    pub years: Option<Years>,
    /// What the group's example then is.
    pub date: Option<Date>,
    pub(crate) shape: Option<Shape>,
}

impl Choice {
    pub(super) fn a_century_earlier(self) -> Self {
        let earlier = |date: Date| date.saturating_sub(jiff::Span::new().years(100));
        let shape = self
            .shape
            .map(|own| Shape { range: (earlier(own.range.0), earlier(own.range.1)), ..own });
        let years = self.years.and_then(|years| Years::new(years.first - 100, years.last - 100));
        Self { years, date: self.date.map(earlier), shape, ..self }
    }
}

/// How a column's dates run under one reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub range: (Date, Date),
    /// Evenly spaced rows, each with the eighth of the range that its date is in.
    pub levels: [Option<u8>; Self::WIDTH],
}

impl Shape {
    pub const WIDTH: usize = 20;

    /// Days from the earliest date to the latest, both counted.
    pub fn days(self) -> u32 {
        (self.range.1.duration_since(self.range.0).as_hours() / 24 + 1) as u32
    }
}

/// The cells that have one kind of fault.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InvalidCells {
    /// What is wrong with them.
    pub kind: FaultKind,
    /// How many they are.
    pub rows: u64,
    /// The first one to three, each with its located fault.
    pub first: Vec<(Witness, Fault)>,
}

/// A reason not to trust a column, though its rows may prove an order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Doubt {
    /// A damaged reading fits the column better than any sound one.
    Damaged(Damage),
    /// The header states an order that this cell does not fit. One order in the options settles it.
    HeaderOrder(Order, Witness),
    /// Another column contradicts some dates, and agrees with their days and months exchanged.
    Contradicted(Contradiction),
    /// Only this cell rules out that order, and its row may be no data.
    OddRow(Order, Witness),
    /// The years look Buddhist, as in this cell. A calendar in the options settles it.
    BuddhistYears(Witness),
    /// The years look like Taiwan's, as in this cell. A calendar in the options settles it.
    MinguoYears(Witness),
    /// Twelve digits, as in this cell, also fit this pattern. A format in the options settles it.
    OtherPattern(&'static str, Witness),
    /// The years look like those of this calendar, which cannot be converted.
    OtherCalendar(&'static str, Witness),
    /// The month's name in this cell means different months in these languages.
    Language(Witness, Vec<Language>),
}

/// A damaged reading of a column.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Damage {
    /// What seems to have happened.
    pub kind: DamageKind,
    /// How many distinct dates it changes, among the rows that were weighed.
    pub dates: u64,
    /// The first cell that it changes.
    pub example: Witness,
    /// That cell as it is written, if it is a date so.
    pub written: Option<Date>,
    /// That cell in this reading.
    pub meant: Date,
    /// The first cell that one of the two orders cannot read, or those at which the order changes.
    pub causes: Vec<Witness>,
    /// Whether the cause is a date that stands for "never".
    pub(crate) is_placeholder: bool,
    /// Whether it is clear at which rows the order changes.
    pub(crate) is_placed: bool,
    /// As written, and in this reading.
    pub(crate) shapes: [Option<Shape>; 2],
}

/// What seems to have happened to a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DamageKind {
    /// It is in this order, and the few cells that rule that out are typos or placeholders.
    Slips(Order),
    /// It is in this order, and not in the one that was given.
    OtherOrder(Order),
    /// Many cells fit only this order, and many only the one that was given.
    Mixed(Order),
    /// A spreadsheet has swapped day and month wherever it could.
    Swapped,
    /// A repair was asked for, but the column fits about as well without one.
    MaybeSwapped,
    /// A spreadsheet has swapped them in only some stretches of rows.
    PartlySwapped,
    /// The order changes at some rows.
    Joined,
}

/// Rows whose month or weekday, in another column, is not that of their date.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Contradiction {
    /// The other column's index in the survey.
    pub column: usize,
    /// What it restates.
    pub field: DateField,
    /// How many rows it contradicts.
    pub rows: u64,
    /// The date of one of them, as it would be converted.
    pub date: Date,
    /// What the other column says in that row.
    pub stated: String,
    /// A cell with that date, if one was kept.
    pub cell: Option<Witness>,
}

/// Something that stops nothing, but that the user should see.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Warning {
    /// The column looks damaged, but the options have it read as written.
    DamageKept(Damage),
    /// Days and months look swapped, and are swapped back.
    SwapsRepaired(Damage),
    /// The header states an order other than the one in the options.
    HeaderOrder(Order, Witness),
    /// Some dates are out of line in a series, and a common slip explains them.
    OutOfLine {
        /// Which slip.
        slip: Slip,
        /// The first such cell.
        cell: Witness,
        /// The date that would fit there.
        meant: Date,
        /// How many dates are so.
        dates: u64,
    },
    /// This cell's year is far from all the others, which are in these years.
    FarYear(Witness, Years),
    /// This cell is the date that a spreadsheet shows for this bare year.
    BareYear(Witness, i16),
    /// This cell, under a header that says birth, is in the future.
    BornInFuture(Witness),
    /// This cell's four-digit year is outside the years in the options.
    OutsideYears(Witness, i16),
    /// Milliseconds since 1970 all fall in that year, as this cell does. Seconds would do that.
    LooksLikeSeconds(Witness),
}

/// A mistake that leaves a valid date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Slip {
    /// Day and month are the other way round.
    Transposed,
    /// January still has last year's number.
    OldYear,
    /// The last days of December have the year of their week.
    WeekYear,
}

/// A column that is not taken for dates.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Skipped {
    /// Why not.
    pub reason: Reason,
    /// A cell that shows it. There is one for every reason but [`Reason::NoDates`].
    pub sample: Option<Witness>,
}

/// Why a column is not taken for dates. Choosing the column overrides each but the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// Nothing in it looks like a date.
    NoDates,
    /// It has dates, but more other values.
    FewDates,
    /// Its cells or its header suggest dates, but none can be read.
    Unreadable,
    /// Digits that are dates, but may be identifiers.
    BareDigits,
    /// Numbers that may be a spreadsheet's serial numbers.
    SerialNumbers,
    /// Months without days.
    Months,
    /// Sizes such as `20x1200`, or codes of which many are impossible as dates.
    Codes,
    /// Versions such as `1.2.13`.
    Versions,
    /// Its header names an identifier, such as `invoice no`.
    Identifiers,
    /// Times such as `10.11.12`.
    Times,
    /// Ranges such as `December 10-16`.
    DayRanges,
    /// Most of its years are far in the future, as in registry numbers.
    ImplausibleYears,
    /// The options give it a calendar that cannot be converted.
    OtherCalendar,
}

/// What a column's cells have beside their dates.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Precision {
    /// Whether any has a time of day.
    pub has_times: bool,
    /// Whether any has a month but no day.
    pub has_months: bool,
    /// The most digits in a fraction of a second.
    pub fraction_digits: u8,
    /// The first cell with an offset from UTC.
    pub with_offset: Option<Witness>,
    /// The first cell with the name of a zone, such as `CET`. A name is never taken for an offset, so
    /// without one the [`Value`](super::Value) is the local time.
    pub with_zone_name: Option<Witness>,
    /// Whether any lacks an offset.
    pub has_no_offset: bool,
}

impl Verdict {
    /// In lower case: `proved`.
    pub fn name(self) -> &'static str {
        ["proved", "likely", "undecided", "conflict"][self as usize]
    }
}

impl Policy {
    /// Whether a column or a group with this verdict may be read.
    pub fn accepts(self, verdict: Verdict) -> bool {
        verdict <= if self == Self::Guess { Verdict::Likely } else { Verdict::Proved }
    }
}

impl Inference {
    /// A parser for the column's cells, if `policy` accepts the verdict. Invalid cells do not count.
    pub fn resolve(&self, policy: Policy) -> Option<Parser> {
        self.plan.clone().filter(|_| policy.accepts(self.verdict)).map(Parser::new)
    }

    /// How many cells are neither dates nor missing.
    pub fn invalid_count(&self) -> u64 {
        self.invalid.iter().map(|cells| cells.rows).sum()
    }

    /// The order of the cells that do not show their own.
    pub(crate) fn numeric_order(&self) -> Option<Order> {
        let mut groups = self.groups.iter();
        groups.find(|group| group.format.is_numeric())?.order
    }

    /// One choice that settles every group as its own first choice does, if there is one.
    pub fn first_choice(&self) -> Option<Choice> {
        let open = || self.groups.iter().filter(|group| group.verdict != Verdict::Proved);
        let firsts: Vec<Choice> =
            open().map(|group| group.choices.first().copied()).collect::<Option<_>>()?;
        let choice = Choice {
            order: firsts.iter().find_map(|choice| choice.order),
            years: firsts.iter().find_map(|choice| choice.years),
            ..*firsts.first()?
        };
        self.allows(choice).then_some(choice)
    }

    /// Whether giving `choice` would read every group as its proof or its first choice does.
    pub(crate) fn allows(&self, choice: Choice) -> bool {
        self.groups.iter().all(|group| {
            let own = group.choices.first().copied().unwrap_or_default();
            let keeps_order = choice.order.is_none_or(|order| {
                let candidates = group.format.candidates(crate::dates::order::Orders::only(order));
                let is_untouched = !candidates.contains(order) && own.order.is_none();
                is_untouched || own.order.or(group.order) == Some(order)
            });
            let keeps_years = choice.years.is_none_or(|years| match group.assumed_years {
                Some(span) if group.verdict == Verdict::Likely => years.hull(span) == years,
                _ => !group.has_short_years || own.years == Some(years),
            });
            keeps_order && keeps_years
        })
    }
}
