//! Finds the column that a user means by a name or a number.

use super::columns::FileColumn;
use super::csv::is_named;
use super::path;
use super::store::SheetFacts;
use crate::Error;
use crate::report::{Code, joined, shorten};

/// A column as the user wrote it.
#[derive(Clone)]
pub struct Wanted {
    pub text: String,
    /// A layout says which it is. On the command line a name can look like a number.
    pub may_be_number: bool,
    /// The only sheet that a layout means. On the command line that is written `SHEET!COLUMN`.
    pub sheet: Option<String>,
}

/// What a [`Wanted`] means in one file. It can match a column that only later rows have.
pub enum Selector<'a> {
    /// It is for another sheet.
    Nothing,
    Number(usize),
    Exact(&'a str),
    /// A name, whatever its case and spacing.
    Loose(&'a str),
    /// The last keys of a path in JSON.
    PathEnd(&'a str),
}

impl Wanted {
    pub fn from_flag(text: &str) -> Self {
        Self { text: text.to_owned(), may_be_number: true, sheet: None }
    }

    /// Its name or number in a file that may be a `sheet`. `None` if it is for another sheet.
    fn text_in(&self, sheet: Option<&SheetFacts>) -> Option<&str> {
        let own = sheet.map(|sheet| &sheet.name);
        if self.sheet.is_some() || !self.may_be_number {
            return self.sheet.as_ref().is_none_or(|name| Some(name) == own).then_some(&self.text);
        }
        let after = |name: &String| self.text.strip_prefix(name)?.strip_prefix('!');
        let names_sheet =
            || sheet.is_some_and(|own| own.all_names.iter().any(|name| after(name).is_some()));
        own.and_then(after).or_else(|| (!names_sheet()).then_some(&self.text))
    }

    /// A number in range wins over a name, so that the flags which messages offer mean what they say.
    pub fn among(
        &self,
        known: &[(u32, FileColumn)],
        sheet: Option<&SheetFacts>,
    ) -> Result<Selector<'_>, Error> {
        let Some(text) = self.text_in(sheet) else { return Ok(Selector::Nothing) };
        let found = |selector: &Selector<'_>| -> Vec<_> {
            let matching = known.iter().filter(|(_, column)| selector.matches(column));
            matching.map(|(_, column)| column.name.number).collect()
        };
        let number = text.parse().ok().filter(|_| self.may_be_number).map(Selector::Number);
        let mut choices: Vec<_> = number.into_iter().collect();
        choices.extend([Selector::Exact(text), Selector::Loose(text)]);
        // A layout has whole paths. What a flag names may first occur deep in a file of JSON.
        let has_paths = known.iter().all(|(_, column)| column.name.number.is_none());
        choices.extend((has_paths && self.may_be_number).then_some(Selector::PathEnd(text)));
        let is_number = matches!(choices[0], Selector::Number(_)) && !has_paths;
        let unseen = if is_number { 0 } else { choices.len() - 1 };
        let best = choices.iter().position(|choice| !found(choice).is_empty()).unwrap_or(unseen);
        let selector = choices.swap_remove(best);
        let numbers: Vec<usize> = found(&selector).into_iter().flatten().collect();
        if numbers.len() > 1 {
            let (numbers, name) = (joined(numbers, "and"), shorten(&self.text));
            let message = format!("columns {numbers} are all named `{name}`");
            return Err(Error::new(Code::TableNoSuchColumn, message)
                .with_help("give the column's number instead"));
        }
        Ok(selector)
    }

    /// The error for a file whose columns are `all`. The column was asked for in `origin`.
    pub fn not_found(&self, all: &[(u32, FileColumn)], origin: &str) -> Error {
        const MOST_LISTED: usize = 60;
        let line = |(_, column): &(u32, FileColumn)| match column.name.number {
            Some(number) => format!("\n{number:>4}  {}", shorten(&column.name.name)),
            None => format!("\n  {}", column.name.name),
        };
        let has_numbers = all.iter().any(|(_, column)| column.name.number.is_some());
        let what = if has_numbers { "names or numbers" } else { "paths" };
        let help = match all.iter().any(|(_, column)| !column.name.name.is_empty()) {
            true => {
                let listed: String = all.iter().take(MOST_LISTED).map(line).collect();
                let more = if all.len() > MOST_LISTED { "\n   …" } else { "" };
                format!("give {origin} one of these {what}:{listed}{more}")
            }
            false if all.is_empty() => "the file has no values".to_owned(),
            false => format!(
                "no header was found: give a number from 1 to {}, or say --header",
                all.len()
            ),
        };
        let sheet = self.sheet.as_ref().map(|name| format!(" on a sheet `{}`", shorten(name)));
        let text =
            format!("there is no column `{}`{}", shorten(&self.text), sheet.unwrap_or_default());
        Error::new(Code::TableNoSuchColumn, text).with_help(help)
    }
}

impl Selector<'_> {
    pub fn matches(&self, column: &FileColumn) -> bool {
        match *self {
            Self::Nothing => false,
            Self::Number(number) => column.table == 0 && column.name.number == Some(number),
            Self::Exact(name) => column.name.name == name,
            Self::Loose(name) if column.name.number.is_some() => is_named(&column.name.name, name),
            Self::Loose(wanted) => path::is_meant(wanted, &column.name.name, false),
            Self::PathEnd(wanted) => path::is_meant(wanted, &column.name.name, true),
        }
    }
}
