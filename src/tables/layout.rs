//! Layout files: what was decided about one file, to be applied to others. `docs/layouts.md` has
//! the format.

use std::fs::File;
use std::io::{Read, Write};
use std::ops::Range;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::columns::ColumnName;
use super::overrides::FileSettings;
use super::selector::Wanted;
use crate::dates::infer::{
    Calendar, CellFormat, GivenFormat, Group, Inference, Language, Options, Order, Serials,
    Spelling, Swaps, Warning, Years,
};
use crate::output::Output;
use crate::report::{Code, Line, Span, size};
use crate::{Error, limits};
use std::str::FromStr;

const VERSION: u32 = 1;
const HEADING: &str = "# For `unriddle dates convert` and `check`, with --layout.";

#[derive(Default)]
pub struct Layout {
    pub file: FileSettings,
    pub columns: Vec<Rule>,
}

/// A layout file. Its columns have spans when it is read.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<R> {
    version: u32,
    #[serde(default, skip_serializing_if = "is_empty")]
    file: FileSettings,
    column: Vec<R>,
}

#[derive(Deserialize)]
struct Versioned {
    version: Spanned<u32>,
}

/// What is said about one column.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub name: Option<String>,
    pub number: Option<usize>,
    pub order: Option<OrderList>,
    pub years: Option<Years>,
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
#[derive(Clone, Serialize, Deserialize)]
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

impl Layout {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let read = || {
            let bytes = read_text(path)?;
            if bytes.len() as u64 > limits::LAYOUT_BYTES {
                let message = format!("a layout has at most {}", size(limits::LAYOUT_BYTES));
                return Err(Error::new(Code::LimitLayout, message)
                    .with_help("--layout takes a file that `dates infer --save-layout` wrote")
                    .at_start());
            }
            let text = str::from_utf8(&bytes).map_err(|error| {
                let at = error.valid_up_to();
                invalid(&bytes, at..at + 1, "not UTF-8", "save the layout as UTF-8")
            })?;
            Self::parse(text)
        };
        read().map_err(|error| error.in_file(&path.display().to_string()))
    }

    fn parse(text: &str) -> Result<Self, Error> {
        const AGAIN: &str = "correct it, or write a new one with `dates infer --save-layout`";
        let fault = |span, reason: &str, help| invalid(text.as_bytes(), span, reason, help);
        let malformed = |error: toml::de::Error| {
            fault(error.span().unwrap_or_default(), error.message().trim(), AGAIN)
        };
        // A later version may have keys that are unknown here, so its number is read first.
        let Versioned { version } = toml::from_str(text).map_err(malformed)?;
        if *version.get_ref() != VERSION {
            let reason = format!("only version {VERSION} is known");
            return Err(fault(version.span(), &reason, "use a newer unriddle"));
        }
        let Stored::<Spanned<Rule>> { file, column, .. } =
            toml::from_str(text).map_err(malformed)?;
        let is_unclear = |rule: &Rule| rule.name.is_some() == rule.number.is_some();
        match column.iter().find(|rule| is_unclear(rule.get_ref())) {
            Some(rule) => Err(fault(rule.span(), "give a `name` or a `number`, not both", AGAIN)),
            None if column.is_empty() => Err(fault(0..0, "it has no `[[column]]`", AGAIN)),
            None => {
                Ok(Self { file, columns: column.into_iter().map(Spanned::into_inner).collect() })
            }
        }
    }
}

/// It names columns, so it is no more open than its `source`.
pub fn save(
    path: &Path,
    source: &Path,
    file: FileSettings,
    column: Vec<Rule>,
) -> Result<(), Error> {
    let stored = Stored { version: VERSION, file, column };
    let text = toml::to_string(&stored).expect("strings and numbers always serialise");
    Output::create_copy(Some(path), source)?.write_with(|out| write!(out, "{HEADING}\n{text}"))
}

/// Fails if a file at `path` has anything but a layout, as the first of `--save-layout *.csv` has.
pub fn check_replaceable(path: &Path) -> Result<(), Error> {
    let is_filled = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    // A layout that was edited by hand may be broken, and saving it anew is the cure.
    let is_layout = |bytes: Vec<u8>| {
        bytes.starts_with(HEADING.as_bytes())
            || memchr::memmem::find(&bytes, b"\n[[column]]").is_some()
    };
    if !is_filled || read_text(path).is_ok_and(is_layout) {
        return Ok(());
    }
    Err(Error::new(Code::UsageOverwrite, "this file is no layout, so a layout does not replace it")
        .with_help("give --save-layout a name of its own, such as layout.toml")
        .in_file(&path.display().to_string()))
}

/// Up to one byte past the limit.
fn read_text(path: &Path) -> Result<Vec<u8>, Error> {
    let file = File::open(path)
        .map_err(|cause| Error::io(Code::IoRead, "cannot open the layout", cause))?;
    let mut bytes = Vec::new();
    let mut text = DecodeReaderBytes::new(file).take(limits::LAYOUT_BYTES + 1);
    text.read_to_end(&mut bytes).map_err(Error::reading)?;
    Ok(bytes)
}

impl Rule {
    /// What was decided about a column. One whose name `is_shared` goes by its number.
    pub(super) fn of(column: &ColumnName, is_shared: bool, inference: &Inference) -> Self {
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
            name: is_named.then(|| column.name.clone()),
            number: column.number.filter(|_| !is_named),
            order: is_inferred.then_some(OrderList(orders)),
            years: guessed.or(options.years),
            formats: is_inferred.then_some(formats),
            calendar: options.calendar,
            language: options.language.or(inference.language),
            serials: options.serials,
            swaps,
            from: options.format,
            switches: Vec::new(),
        }
    }

    pub(super) fn wanted(&self) -> Wanted {
        let number = || self.number.unwrap_or_default().to_string();
        Wanted {
            text: self.name.clone().unwrap_or_else(number),
            may_be_number: self.name.is_none(),
        }
    }

    pub(super) fn apply(&self, options: &mut Options) {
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
        Spelling::Month => return "month".to_owned(),
        Spelling::Pattern | Spelling::Timestamp => return "from".to_owned(),
    };
    let is_year_first = matches!(format.evident_order, Some(Order::Ymd | Order::Ydm));
    let mut parts = [if is_year_first { "YYYY" } else { "N" }, "N", "N"];
    name_at.into_iter().for_each(|at| parts[at] = "name");
    parts.join(&separator.to_string())
}

fn is_empty(file: &FileSettings) -> bool {
    *file == FileSettings::default()
}

fn invalid(text: &[u8], span: Range<usize>, reason: &str, help: &str) -> Error {
    let start = memchr::memrchr(b'\n', &text[..span.start]).map_or(0, |at| at + 1);
    let end = memchr::memchr2(b'\n', b'\r', &text[start..]).map_or(text.len(), |at| start + at);
    let number = memchr::memchr_iter(b'\n', &text[..start]).count() as u64 + 1;
    let span = Span::new(span.start.min(end) - start, span.end.min(end) - start);
    Error::new(Code::LayoutInvalid, "the layout cannot be read")
        .with_labels([Line { number, text: &text[start..end] }.label(span, reason)])
        .with_help(help)
}
