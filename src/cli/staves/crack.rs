//! `unriddle staves crack`

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::num::NonZeroUsize;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::{Serialize, Serializer};

use super::{AWAITED, read_score};
use crate::Error;
use crate::cli::Format;
use crate::cli::input::InputArg;
use crate::cli::output::Output;
use crate::cli::reporter::Reporter;
use crate::cli::usage::at_least_one;
use crate::report::{Class, counted, joined};
use crate::staves::{self, Candidate, Doubt, Language, Score};

/// Messages shown for each candidate but the best, in text.
const GLIMPSE: usize = 3;

/// Recover an unknown key from the language of the messages
#[derive(Args)]
#[command(after_help = "Examples:
  echo 'Meet me at the old bridge' > plain.txt
  unriddle staves encode --key VWXYZ__OPQRSTUHIJKLMNABCDEFG -o secret.abc < plain.txt
  unriddle staves crack secret.abc
  unriddle staves crack secret.abc --language en --top 1 --format json")]
pub struct Crack {
    #[command(flatten)]
    input: InputArg,

    /// The languages that the messages may be in [default: en,pl]
    #[arg(long, value_delimiter = ',', value_parser = language())]
    language: Vec<Language>,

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
    candidates: Vec<Shown<'a>>,
}

#[derive(Serialize)]
struct Shown<'a> {
    key: String,
    messages: Messages<'a>,
    score: f64,
    language: &'static str,
    regular: bool,
}

/// Deciphered only while they are written, so that many candidates take no more memory than one.
struct Messages<'a>(&'a Score, &'a Candidate);

impl Messages<'_> {
    fn texts(&self) -> Vec<String> {
        self.0.decipher(&self.1.key).unwrap_or_default()
    }
}

impl Serialize for Messages<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.texts().serialize(serializer)
    }
}

fn language() -> impl TypedValueParser<Value = Language> {
    let languages = || Language::ALL.iter().copied();
    PossibleValuesParser::new(languages().map(Language::code)).try_map(move |code| {
        languages().find(|language| language.code() == code).ok_or("no such language")
    })
}

impl Crack {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let input = self.input.open(AWAITED, reporter)?;
        let Some(score) = read_score(&input, reporter) else { return Ok(()) };
        let languages = if self.language.is_empty() { Language::ALL } else { &self.language };
        let cracked = staves::crack(&score, languages);
        let candidates = cracked.candidates.iter().take(self.top.get()).map(|candidate| Shown {
            key: candidate.key.to_string(),
            messages: Messages(&score, candidate),
            score: (candidate.score * 10.0).round() / 10.0,
            language: candidate.language.code(),
            regular: candidate.regular,
        });
        let report = Report { confident: cracked.is_confident(), candidates: candidates.collect() };
        match self.format {
            Format::Json => Output::standard().write_json(&report)?,
            Format::Text => Output::standard().write_with(|out| write_text(out, &report))?,
        }
        match cracked.doubt {
            None => Ok(()),
            Some(doubt) => {
                let error = undecided(doubt, &cracked.candidates, self.top.get(), &score);
                Err(error.in_file(&input.name))
            }
        }
    }
}

fn write_text(out: &mut impl Write, report: &Report<'_>) -> io::Result<()> {
    for (shown, rank) in report.candidates.iter().zip(1..) {
        let Shown { key, score, language, regular, .. } = shown;
        let kind = if *regular { "regular" } else { "irregular" };
        let verdict = if rank == 1 && report.confident { ", a clear winner" } else { "" };
        let gap = if rank == 1 { "" } else { "\n" };
        writeln!(out, "{gap}{rank}. --key {key}  score {score:.1} ({language}, {kind}){verdict}")?;
        let texts = shown.messages.texts();
        let count = if rank == 1 { texts.len() } else { GLIMPSE.min(texts.len()) };
        texts[..count].iter().try_for_each(|text| writeln!(out, "   {text}"))?;
        if count < texts.len() {
            writeln!(out, "   and {}", counted((texts.len() - count) as u64, "more message"))?;
        }
    }
    Ok(())
}

fn undecided(doubt: Doubt, candidates: &[Candidate], shown: usize, score: &Score) -> Error {
    const MORE: &str = "add more messages that have the same key: a regular key needs about 20 \
                        letters, and any other a few hundred";
    let (why, help) = match doubt {
        Doubt::NoNotes => ("there are no notes".to_owned(), MORE),
        Doubt::NoLanguage => {
            ("no key makes the notes read clearly in the languages tried".to_owned(), MORE)
        }
        Doubt::NotAllLetters => (
            "some notes seem to be no letters".to_owned(),
            "the digits only stand in for them: language cannot tell one digit from another",
        ),
        Doubt::Rival(index) => match differences(&candidates[0], &candidates[index], score) {
            Some(letters) => (
                format!("candidates 1 and {} differ only in {letters}", index + 1),
                "read both, and give the right key to `decode --key`; more text may settle it",
            ),
            None => (format!("candidates 1 and {} score nearly alike", index + 1), MORE),
        },
    };
    let help = match doubt {
        Doubt::Rival(index) if index >= shown => format!("--top {} shows both\n{help}", index + 1),
        _ => help.to_owned(),
    };
    Error::new("staves::undecided", format!("no clear winner: {why}"))
        .with_class(Class::Undecided)
        .with_help(help)
        .at_start()
}

/// Where two candidates read a note or two differently, the letters: "J or Q".
fn differences(best: &Candidate, next: &Candidate, score: &Score) -> Option<String> {
    let notes = score.messages().iter().flatten().filter_map(|symbol| symbol.note());
    let pairs = notes.filter_map(|note| best.key.letter(note).zip(next.key.letter(note)));
    let pairs: BTreeSet<_> =
        pairs.filter(|(a, b)| a != b).map(|(a, b)| (a.min(b), a.max(b))).collect();
    (pairs.len() <= 2).then(|| joined(pairs.iter().map(|(a, b)| format!("{a} or {b}")), "and"))
}
