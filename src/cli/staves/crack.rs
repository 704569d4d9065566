//! `unriddle staves crack`

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::num::NonZeroUsize;

use clap::Args;
use serde::{Serialize, Serializer};

use super::advice;
use super::language::LanguageArg;
use super::source::SourceArgs;
use crate::Error;
use crate::cli::batch::report_all;
use crate::cli::render::Format;
use crate::cli::reporter::Reporter;
use crate::cli::shell::quoted;
use crate::cli::usage::at_least_one;
use crate::output::Output;
use crate::report::{Code, counted, joined};
use crate::staves::crack::{Doubt, Identified, Proposal, identify_ways};
use crate::staves::language::text::TextKind;

/// Messages shown for each candidate but the best, in text.
const MESSAGES_SHOWN: usize = 3;

/// Find the scheme or the key of a melody from the language of its message
#[derive(Args)]
#[command(after_help = "Examples:
  echo 'Meet me at the old bridge' > plain.txt
  unriddle staves encode --key VWXYZ__OPQRSTUHIJKLMNABCDEFG -o secret.abc < plain.txt
  unriddle staves crack secret.abc
  unriddle staves encode --scheme 'dcode; transpose 5' -o secret.mid < plain.txt
  unriddle staves crack secret.mid --language en --top 1 --format json")]
pub struct Crack {
    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    languages: LanguageArg,

    /// Show at most this many candidates
    #[arg(long, value_name = "N", default_value = "3", value_parser = at_least_one)]
    top: NonZeroUsize,

    /// How the result is written
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Serialize)]
struct Report<'a> {
    confident: bool,
    candidates: Vec<Candidate<'a>>,
}

#[derive(Serialize)]
struct Candidate<'a> {
    /// Empty for a scheme that is not a key.
    key: String,
    messages: Messages<'a>,
    score: f64,
    language: &'static str,
    regular: bool,
    family: &'static str,
    scheme: &'a str,
    kind: &'static str,
    /// What makes `decode` print the messages.
    arguments: Vec<String>,
}

/// Deciphered only while they are written, so that many candidates take no more memory than one.
#[derive(Clone, Copy)]
struct Messages<'a>(&'a Identified, &'a Proposal);

impl Messages<'_> {
    fn texts(&self) -> impl ExactSizeIterator<Item = String> {
        self.0.messages(self.1)
    }
}

impl Serialize for Messages<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.texts())
    }
}

impl Crack {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let input = self.source.open(reporter)?;
        let found = match identify_ways(self.source.ways(&input)?, self.languages.all()) {
            Ok(found) => found,
            Err(errors) => {
                report_all(errors.into_iter().map(advice::for_reading), &input, reporter);
                return Ok(());
            }
        };
        let messages = |index: usize| Messages(&found, &found.proposals[index]);
        let candidates = (0..found.proposals.len().min(self.top.get())).map(messages);
        let candidates =
            candidates.map(|one| shown(one, &self.source.flags(found.selection(one.1))));
        let report = Report { confident: found.doubt.is_none(), candidates: candidates.collect() };
        match self.format {
            Format::Json => crate::cli::json::print(&report)?,
            Format::Text => Output::standard().write_with(|out| write_text(out, &report))?,
        }
        found.warnings.iter().for_each(|warning| reporter.warn(warning.clone(), &input.name));
        found.doubt.map_or(Ok(()), |doubt| {
            let rivals = |index| differences(messages(0), messages(index));
            Err(undecided(doubt, self.top.get(), rivals).in_file(&input.name))
        })
    }
}

fn shown<'a>(messages: Messages<'a>, flags: &[String]) -> Candidate<'a> {
    let proposal = messages.1;
    let key = proposal.scheme.key().map(|key| key.to_string());
    let scheme = proposal.text.as_deref().unwrap_or(proposal.family());
    let mut arguments = key.as_deref().map_or(vec!["--scheme", scheme], |key| vec!["--key", key]);
    if proposal.scheme.has_several_readings() {
        arguments.extend(["--language", proposal.language.code(), "--top", "1"]);
    }
    // With a key, `decode` takes for ABC whatever can be ABC.
    if key.is_none() || flags != ["--from", "abc"] {
        arguments.extend(flags.iter().map(String::as_str));
    }
    Candidate {
        arguments: arguments.into_iter().map(str::to_owned).collect(),
        key: key.unwrap_or_default(),
        messages,
        score: (proposal.score * 10.0).round() / 10.0,
        language: proposal.language.code(),
        regular: proposal.is_regular,
        family: proposal.family(),
        scheme,
        kind: proposal.kind.name(),
    }
}

fn write_text(out: &mut impl Write, report: &Report<'_>) -> io::Result<()> {
    for (shown, rank) in report.candidates.iter().zip(1..) {
        let Candidate { score, language, .. } = shown;
        let arguments: Vec<_> = shown.arguments.iter().map(|argument| quoted(argument)).collect();
        let what = if shown.messages.1.kind == TextKind::Prose { language } else { shown.kind };
        let how = match shown.regular {
            _ if shown.key.is_empty() => shown.family,
            true => "regular",
            false => "irregular",
        };
        let verdict = if rank == 1 && report.confident { ", a clear winner" } else { "" };
        let gap = if rank == 1 { "" } else { "\n" };
        writeln!(
            out,
            "{gap}{rank}. {}  score {score:.1} ({what}, {how}){verdict}",
            arguments.join(" ")
        )?;
        let mut texts = shown.messages.texts();
        let count = if rank == 1 { usize::MAX } else { MESSAGES_SHOWN };
        texts.by_ref().take(count).try_for_each(|text| writeln!(out, "   {text}"))?;
        if texts.len() > 0 {
            writeln!(out, "   and {}", counted(texts.len() as u64, "more message"))?;
        }
    }
    Ok(())
}

/// `differences` names the letters in which the first candidate and another differ, if they are few.
fn undecided(doubt: Doubt, shown: usize, differences: impl Fn(usize) -> Option<String>) -> Error {
    const MORE: &str = "add more messages in the same cipher: a table in alphabetical order needs \
                        about 20 letters, and any other a few hundred";
    let (why, help) = match doubt {
        Doubt::NoNotes => ("there are no notes".to_owned(), MORE),
        Doubt::NoLanguage => (
            "no scheme or key makes the notes read clearly in the languages tried".to_owned(),
            "the melody may hide nothing, or be too short: a table in alphabetical order needs \
             about 20 letters, and any other a few hundred",
        ),
        Doubt::NotAllLetters => (
            "some notes seem to be no letters".to_owned(),
            "the digits only stand in for them: language cannot tell one digit from another",
        ),
        Doubt::OnlyDigits => (
            "candidate 1 has the shape of coordinates, but language cannot confirm digits"
                .to_owned(),
            "check the place on a map",
        ),
        Doubt::SeveralReadings => (
            "the best scheme gives each note several letters".to_owned(),
            "give the scheme to `decode`, which ranks the readings",
        ),
        Doubt::Swap(first, second) => (
            format!("candidate 1 reads better with {first} and {second} swapped"),
            "the table may be a variant of this one; more text may settle it",
        ),
        Doubt::Rival(index) => match differences(index) {
            Some(letters) => (
                format!("candidates 1 and {} differ only in {letters}", index + 1),
                "read both, and give the right one to `decode`; more text may settle it",
            ),
            None => (format!("candidates 1 and {} score nearly alike", index + 1), MORE),
        },
    };
    let help = match doubt {
        Doubt::Rival(index) if index >= shown => format!("--top {} shows both\n{help}", index + 1),
        _ => help.to_owned(),
    };
    Error::new(Code::StavesUndecided, format!("no clear winner: {why}")).with_help(help).at_start()
}

/// Where two candidates read a note or two differently, the letters: "J or Q".
fn differences(best: Messages<'_>, next: Messages<'_>) -> Option<String> {
    let mut pairs = BTreeSet::new();
    for (first, second) in best.texts().zip(next.texts()) {
        let differing = first.chars().zip(second.chars()).filter(|(a, b)| a != b);
        pairs.extend(differing.map(|(a, b)| (a.min(b), a.max(b))));
    }
    (1..=2)
        .contains(&pairs.len())
        .then(|| joined(pairs.iter().map(|(a, b)| format!("{a} or {b}")), "and"))
}
