//! What a layout, or a flag, says about one column.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::dates::infer::{
    Calendar, CellFormat, GivenFormat, Group, Inference, Language, Options, Order, Serials,
    Spelling, Swaps, Warning, Years,
};
use crate::tables::columns::ColumnName;
use crate::tables::selector::Wanted;

/// What is said about one column.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rule {
    /// The only sheet that it is for.
    pub sheet: Option<String>,
    pub name: Option<String>,
    pub number: Option<usize>,
    pub order: Option<OrderList>,
    pub years: Option<Years>,
    /// The header of the column that gives each row its century.
    pub year_column: Option<String>,
    pub formats: Option<Vec<String>>,
    pub calendar: Option<Calendar>,
    pub language: Option<Language>,
    pub serials: Option<Serials>,
    pub swaps: Option<Swaps>,
    pub from: Option<GivenFormat>,
    /// The lines of `--switch-at`. They are of one file, so no layout has them.
    #[serde(skip)]
    pub switches: Vec<u64>,
}

/// Orders with commas between them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct OrderList(pub Vec<Order>);

impl FromStr for OrderList {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split(',').map(str::parse).collect::<Result<_, _>>().map(Self)
    }
}

impl TryFrom<String> for OrderList {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<OrderList> for String {
    fn from(list: OrderList) -> Self {
        list.0.iter().map(|order| order.name()).collect::<Vec<_>>().join(",")
    }
}

impl From<Options> for Rule {
    fn from(options: Options) -> Self {
        let Options { orders, years, calendar, language, serials, swaps, format, switches, .. } =
            options;
        Self {
            swaps: swaps.or((orders.len() == 1).then_some(Swaps::Keep)),
            order: (!orders.is_empty()).then_some(OrderList(orders)),
            years,
            calendar,
            language,
            serials,
            from: format,
            switches,
            ..Self::default()
        }
    }
}

impl Rule {
    /// What was decided about a column. One whose name `is_shared` goes by its number.
    pub fn of(column: &ColumnName, is_shared: bool, inference: &Inference) -> Self {
        let (options, is_named) =
            (inference.options.clone(), !column.name.is_empty() && !is_shared);
        // Numbers need the order most. Cells that show their own need it least.
        let need =
            |group: &&Group| (group.format.evident_order.is_none(), !group.format.is_named());
        let most = inference.groups.iter().map(|group| need(&group)).max();
        let neediest = inference.groups.iter().filter(|group| Some(need(group)) == most);
        let mut orders: Vec<Order> = neediest.filter_map(|group| group.order).collect();
        orders.sort_unstable();
        orders.dedup();
        let mut formats: Vec<_> =
            inference.groups.iter().map(|group| format_name(group.format)).collect();
        formats.sort_unstable();
        formats.dedup();
        let swaps = inference.warnings.iter().find_map(|warning| match warning {
            Warning::DamageKept(_) => Some(Swaps::Keep),
            Warning::SwapsRepaired(_) => Some(Swaps::Repair),
            _ => None,
        });
        let guessed = inference.groups.iter().find_map(|group| group.choices.first()?.years);
        let is_inferred = options.format.is_none() && !formats.is_empty();
        Self {
            sheet: None,
            name: is_named.then(|| column.name.clone()),
            number: column.number.filter(|_| !is_named),
            order: is_inferred.then_some(OrderList(orders)),
            years: guessed.or(options.years),
            year_column: None,
            formats: is_inferred.then_some(formats),
            calendar: options.calendar,
            language: options.language.or(inference.language),
            serials: options.serials,
            swaps,
            from: options.format,
            switches: Vec::new(),
        }
    }

    pub fn wanted(&self) -> Wanted {
        let number = || self.number.unwrap_or_default().to_string();
        Wanted {
            text: self.name.clone().unwrap_or_else(number),
            may_be_number: self.name.is_none(),
            sheet: self.sheet.clone(),
        }
    }

    pub fn apply(&self, options: &mut Options) {
        if let Some(OrderList(orders)) = &self.order {
            options.orders.clone_from(orders);
        }
        options.switches.extend(&self.switches);
        options.years = self.years.or(options.years);
        options.calendar = self.calendar.or(options.calendar);
        options.language = self.language.or(options.language);
        options.serials = self.serials.or(options.serials);
        options.swaps = self.swaps.or(options.swaps);
        options.format = self.from.clone().or(options.format.take());
    }
}

/// As `formats` has it: `N/N/N`, `YYYY-N-N`, `N name N`.
pub fn format_name(format: CellFormat) -> String {
    let (name_at, separator) = match format.spelling {
        Spelling::Separated(separator) => (None, separator),
        Spelling::Named { at, separator } => (Some(usize::from(at)), separator.unwrap_or(' ')),
        Spelling::Bare | Spelling::FiveDigits => return "digits".to_owned(),
        Spelling::Serial => return "serial".to_owned(),
        Spelling::DotNet => return "dotnet".to_owned(),
        Spelling::Month => return "month".to_owned(),
        Spelling::Pattern | Spelling::Timestamp => return "from".to_owned(),
    };
    let is_year_first = matches!(format.evident_order, Some(Order::Ymd | Order::Ydm));
    let mut parts = [if is_year_first { "YYYY" } else { "N" }, "N", "N"];
    name_at.into_iter().for_each(|at| parts[at] = "name");
    parts.join(&separator.to_string())
}
