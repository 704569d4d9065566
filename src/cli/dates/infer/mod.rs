//! `unriddle dates infer`

mod json;
mod text;

use clap::Args;

use super::columns::ColumnArgs;
use crate::Error;
use crate::cli::Format;
use crate::cli::output::Output;
use crate::cli::reporter::Reporter;
use crate::dates::column::invalid;
use crate::dates::column::verdict::Verdict;
use crate::report::Class;

/// Show the layout of each date column of a table, and the rows that prove it
///
/// The exit status is 0 when every date column is proved, and 3 when one is not.
#[derive(Args)]
#[command(after_help = "Examples:
  printf 'id,paid\\n1,03/04/2021\\n2,25/03/2021\\n' | unriddle dates infer")]
pub struct Infer {
    /// How the result is written
    #[arg(long, default_value = "text")]
    format: Format,

    #[command(flatten)]
    columns: ColumnArgs,
}

impl Infer {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        self.columns.survey(reporter, |mut session| {
            let columns = &session.survey.columns;
            if columns.iter().any(|column| column.verdict() != Verdict::Proved) {
                session.reporter().record(Class::Undecided);
            }
            let mut first_invalid = vec![None; columns.len()];
            for cell in invalid::find(&mut session.table, columns, 1)? {
                first_invalid[cell.column] = Some(cell.place);
            }
            let progress = session.progress;
            progress.suspend(|| match self.format {
                Format::Json => {
                    Output::standard().write_json(&json::report(&mut session, &first_invalid)?)
                }
                Format::Text => text::write(Output::standard(), &mut session, &first_invalid),
            })
        })
    }
}
