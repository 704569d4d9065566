//! `unriddle staves explain`

mod json;
mod text;

use clap::Args;

use super::AWAITED;
use super::key::KeyArg;
use crate::cli::Format;
use crate::cli::batch::report_all;
use crate::cli::input::InputArg;
use crate::cli::output::Output;
use crate::cli::reporter::Reporter;
use crate::staves::{cipher, recognise};
use crate::{Error, limits};

/// Show each stave with the pitch, length and letter under every glyph, and the key's table
#[derive(Args)]
#[command(after_help = "Examples:
  unriddle staves encode 'Meet me' | unriddle staves explain
  echo 'A/2 E A/2' | unriddle staves explain --format json")]
pub struct Explain {
    #[command(flatten)]
    input: InputArg,

    #[command(flatten)]
    key: KeyArg,

    /// How the result is written
    #[arg(long, default_value = "text")]
    format: Format,
}

impl Explain {
    /// A stave with a note that spells nothing is still shown, since that is when it helps most.
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let key = self.key.parse(reporter)?;
        let input = self.input.open(AWAITED, reporter)?;
        let mut staves = recognise::read(&input);
        let (mut errors, mut count) = (Vec::new(), 0);
        let width = text::width();
        Output::standard().write_with(|out| {
            let is_complete = loop {
                let stave = match staves.next() {
                    None => break true,
                    Some(Ok(stave)) => stave,
                    // The staves after a malformed one cannot be numbered with certainty.
                    Some(Err(error)) => {
                        errors.push(error);
                        break false;
                    }
                };
                count += 1;
                match self.format {
                    Format::Text => text::write_stave(out, &stave, count, &key, width)?,
                    Format::Json => json::write_stave(out, &stave, count, &key)?,
                }
                if errors.len() <= limits::ERRORS_SHOWN {
                    errors.extend(cipher::decipher(&stave, &key).err());
                }
            };
            match self.format {
                _ if count == 0 && !is_complete => Ok(()),
                Format::Text => text::write_key(out, &key),
                Format::Json => json::write_end(out, count, is_complete, &key),
            }
        })?;
        let later =
            staves.filter_map(|stave| stave.and_then(|stave| cipher::decipher(&stave, &key)).err());
        report_all(errors.into_iter().chain(later), &input, reporter);
        Ok(())
    }
}
