//! `unriddle game verify`

use std::io::Write;
use std::time::Instant;

use clap::Args;
use serde::Serialize;

use super::engine::LimitArgs;
use crate::Error;
use crate::cli::input::InputArg;
use crate::cli::render::Format;
use crate::cli::reporter::Reporter;
use crate::game::checker::{self, Budget};
use crate::game::syntax::certificate::{Claim, certificate};
use crate::output::Output;
use crate::report::{Code, grouped, joined};

/// Check a certificate that `game moves --certificate` wrote
///
/// The checker shares no code with the searches, and names each theorem that it takes on trust.
/// The exit status is 0 if every claim holds, and 1 if one fails.
#[derive(Args)]
#[command(after_help = "Examples:
  unriddle game moves --unbounded --outcome 16 20 --certificate 16-20.txt
  unriddle game verify 16-20.txt")]
pub struct Verify {
    #[command(flatten)]
    input: InputArg,

    /// How the result is written
    #[arg(long, default_value = "text")]
    format: Format,

    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Serialize)]
struct Report<'a> {
    played: &'a [u64],
    lost: bool,
    winning_move: Option<u64>,
    layers: usize,
    trusted: Vec<&'static str>,
}

impl Verify {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let start = Instant::now();
        let input = self.input.open("a certificate", reporter)?;
        let in_file = |error: Error| error.in_file(&input.name);
        let certificate = certificate(&input).map_err(in_file)?;
        let (progress, layers) = (reporter.progress(), certificate.layers.len());
        let watch = |done: usize| {
            progress.show(|| match layers {
                0 => "searching".to_owned(),
                _ => format!("{} of {} layers", grouped(done as u64), grouped(layers as u64)),
            });
            match self.limits.time_limit.filter(|&limit| start.elapsed() > limit) {
                None => Ok(()),
                Some(limit) => {
                    let message = format!("the check reached the time limit of {limit:?}");
                    Err(Error::new(Code::LimitTime, message).with_help("raise --time-limit"))
                }
            }
        };
        let budget = Budget {
            threads: self.limits.threads().get(),
            memory: usize::try_from(self.limits.memory()).unwrap_or(usize::MAX),
            used: 0.into(),
            done: 0.into(),
            watch: &watch,
        };
        let trusted = checker::verify(&certificate, &budget);
        progress.clear();
        let claim = certificate.claim.0;
        let report = Report {
            played: &certificate.position.0,
            lost: matches!(claim, Claim::Lost(_)),
            winning_move: if let Claim::WonWith(number, _) = claim { Some(number) } else { None },
            layers,
            trusted: trusted.map_err(in_file)?,
        };
        match self.format {
            Format::Json => crate::cli::json::print(&report),
            Format::Text => {
                Output::standard().write_with(|out| out.write_all(report.text().as_bytes()))
            }
        }
    }
}

impl Report<'_> {
    fn text(&self) -> String {
        let played = self.played.iter().map(u64::to_string).collect::<Vec<_>>().join(", ");
        let verdict = if self.lost { "lost" } else { "won" };
        let by = self.winning_move.map(|number| format!(", by {number}")).unwrap_or_default();
        let names = self.trusted.iter().map(|&name| match name {
            "ender" => "the ender theorem",
            "hutchings" => "Hutchings's theorem",
            "lost_pair" => "the published strategies for {6, 9} and {8, 12}",
            "quiet_end" => "the quiet end theorem",
            other => other,
        });
        let trusted =
            if self.trusted.is_empty() { "nothing".to_owned() } else { joined(names, "and") };
        format!(
            "verified: {{{played}}} is {verdict} for the player to move{by}\ntaken on trust: {trusted}\n"
        )
    }
}
