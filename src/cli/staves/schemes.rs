//! `unriddle staves schemes`

use std::io::Write;

use clap::Args;
use clap::builder::PossibleValuesParser;

use crate::Error;
use crate::output::Output;
use crate::staves::scheme::{BUILT_IN, built_in};

/// List the built-in schemes, or print one as a file to change and give to --scheme
#[derive(Args)]
#[command(after_help = "Examples:
  unriddle staves schemes
  unriddle staves schemes dcode > my.scheme
  unriddle staves encode Hello --scheme my.scheme")]
pub struct Schemes {
    /// The scheme to print
    #[arg(ignore_case = true, value_parser = PossibleValuesParser::new(BUILT_IN.map(|entry| entry.0)))]
    name: Option<String>,
}

impl Schemes {
    pub fn run(self) -> Result<(), Error> {
        let width = BUILT_IN.iter().map(|entry| entry.0.len()).max().unwrap_or(0);
        Output::standard().write_with(|out| {
            BUILT_IN.iter().try_for_each(|&(name, text)| match &self.name {
                Some(wanted) if wanted.eq_ignore_ascii_case(name) => out.write_all(text.as_bytes()),
                Some(_) => Ok(()),
                None => {
                    let about = built_in(name).map_or("", |scheme| &scheme.about);
                    writeln!(out, "{name:width$}  {about}")
                }
            })
        })
    }
}
