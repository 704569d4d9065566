//! Columns as users name them, and as messages do.

use super::header;
use super::layout::Layout;
use crate::report::{joined, shorten};
use crate::{Error, limits};

impl Layout {
    /// The name in the header, unless it is empty or there is none.
    pub fn name(&self, column: usize) -> Option<&[u8]> {
        Some(self.header.as_ref()?.names.get(column)?.as_slice()).filter(|name| !name.is_empty())
    }

    /// A column as messages name it: "column 2 (`born`)".
    pub fn describe(&self, column: usize) -> String {
        let name = self.name(column).map(|name| format!(" (`{}`)", shorten(name)));
        format!("column {}{}", column + 1, name.unwrap_or_default())
    }

    /// The column that `--column` means by `wanted`: a number from 1, or else a name.
    ///
    /// The number wins, so that the flags which messages suggest always mean what they say.
    pub fn find(&self, wanted: &str) -> Result<usize, Error> {
        let number =
            wanted.parse().ok().filter(|number| (1..=limits::TABLE_COLUMNS).contains(number));
        let named = |is_match: &dyn Fn(&[u8]) -> bool| -> Vec<usize> {
            (0..self.width).filter(|&column| self.name(column).is_some_and(is_match)).collect()
        };
        let mut columns = named(&|name| name == wanted.as_bytes());
        if columns.is_empty() {
            columns = named(&|name| header::is_named(name, wanted));
        }
        match (&columns[..], number) {
            (_, Some(number)) if number <= self.width => Ok(number - 1),
            ([column], _) => Ok(*column),
            // Only later rows may be this wide.
            ([], Some(number)) => Ok(number - 1),
            ([], _) => Err(self.no_such_column(wanted)),
            (several, _) => {
                let numbers = joined(several.iter().map(|column| column + 1), "and");
                Err(Error::new(
                    "table::no_such_column",
                    format!("columns {numbers} are all named `{}`", shorten(wanted)),
                )
                .with_help("give --column the number instead"))
            }
        }
    }

    pub fn no_such_column(&self, wanted: &str) -> Error {
        const MOST_LISTED: usize = 60;
        let help = match &self.header {
            Some(header) => {
                let names = header.names.iter().zip(1..).take(MOST_LISTED);
                let listed: String = names
                    .map(|(name, number)| format!("\n{number:>4}  {}", shorten(name)))
                    .collect();
                let more = if header.names.len() > MOST_LISTED { "\n   …" } else { "" };
                format!("give --column one of these names or numbers:{listed}{more}")
            }
            None => format!(
                "no header was found: give a number from 1 to {}, or say --header",
                self.width
            ),
        };
        Error::new("table::no_such_column", format!("there is no column `{}`", shorten(wanted)))
            .with_help(help)
    }
}
