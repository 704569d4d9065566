//! What `dates infer`, `convert` and `check` share: starting a job, and showing how it ended.

use std::ffi::OsString;
use std::io::Write;

use crate::Error;
use crate::cli::input::Input;
use crate::cli::reporter::Reporter;
use crate::cli::shell::quoted;
use crate::cli::table;
use crate::dates::notes::{Setting, SettingValue};
use crate::output::Output;
use crate::report::{Class, Message, counted, grouped, size, visible};
use crate::tables::driver::{FrontEnd, Job, Progress};
use crate::tables::outcome::{Fate, Outcome};
use crate::tables::wording::Wording;

/// Refusals shown for many files. The summary has a line for each.
const REFUSALS_SHOWN: usize = 3;

/// Objections to one judgement that fit on a screen.
const ONE_SCREEN: usize = 2;

/// `--order 2=dmy --guess`.
pub fn flags(settings: &[Setting]) -> String {
    let flag = |Setting { name, value, column, .. }: &Setting| match (value, column) {
        (SettingValue::None, _) => format!("--{name}"),
        (_, None) => format!("--{name} {}", quoted(&value.to_string())),
        (_, Some(column)) => format!("--{name} {}", quoted(&format!("{column}={value}"))),
    };
    settings.iter().map(flag).collect::<Vec<_>>().join(" ")
}

/// Runs `job`, and writes its messages on standard error. `arguments` are the program's own, which
/// a refusal offers again with more flags.
pub fn run<'a, T: Send>(
    job: &'a Job,
    report: &(dyn Fn(&Wording<'_>) -> Result<T, Error> + Sync),
    arguments: &[OsString],
    reporter: &mut Reporter,
) -> (Vec<Outcome<'a>>, Vec<Option<T>>) {
    if job.sources.iter().any(|source| source.path.is_none()) {
        Input::standard("a table, or one date a line", reporter);
    }
    let bar = reporter.progress();
    let progress = &|progress| match progress {
        Progress::Bytes(done, all) => {
            bar.show(|| format!("{}% of {}", done * 100 / all, size(all)))
        }
        Progress::Files(done, all) => {
            bar.show(|| format!("{} of {}", grouped(done), counted(all, "file")))
        }
        Progress::Printing => bar.clear(),
    };
    let (outcomes, reports): (Vec<_>, _) =
        job.run(&FrontEnd { spell: flags, progress, report }).into_iter().unzip();
    bar.clear();
    show(&outcomes, arguments, reporter);
    (outcomes, reports)
}

fn show(outcomes: &[Outcome<'_>], arguments: &[OsString], reporter: &mut Reporter) {
    let is_brief = outcomes.len() > 1 && reporter.is_for_people();
    let mut refusals = 0;
    for outcome in outcomes.iter().filter(|outcome| !outcome.is_stray) {
        let mut objections: Vec<&Message> = outcome.objections.iter().collect();
        let mut closing =
            if reporter.is_for_people() { cut_to_screen(&mut objections) } else { Vec::new() };
        let errors =
            outcome.errors.iter().filter(|error| !error.is_closed_pipe()).map(Error::as_ref);
        for message in
            outcome.warnings.iter().chain(objections).chain(errors).chain(&outcome.decisions)
        {
            let (class, mut message) = (message.class, message.clone());
            if let [only] = outcome.sources {
                message.set_file(&only.name);
            }
            refusals += usize::from(class > Class::Warning);
            let is_summed_up =
                class == Class::Remark || class > Class::Warning && refusals > REFUSALS_SHOWN;
            if is_brief && is_summed_up { reporter.record(class) } else { reporter.show(&message) }
        }
        closing.extend(outcome.finishing.as_ref().map(|(condition, settings)| {
            format!("{condition}:\n  {}", command(arguments, &flags(settings)))
        }));
        closing.iter().filter(|_| !is_brief).for_each(|line| reporter.note(line));
    }
}

/// Leaves the first few `objections`, and returns a line for each of some more.
fn cut_to_screen(objections: &mut Vec<&Message>) -> Vec<String> {
    // The gravest gives the exit status, so it must be among those that are shown.
    let gravest = objections.iter().map(|message| message.class).max();
    if let Some(first) = objections.iter().position(|message| Some(message.class) == gravest) {
        objections.swap(first.min(ONE_SCREEN - 1), first);
    }
    let rest = objections.split_off(ONE_SCREEN.min(objections.len()));
    let line = |message: &Message| message.line().unwrap_or(1);
    let also = rest.iter().take(ONE_SCREEN);
    let also = also.map(|message| format!("also, on line {}: {}", line(message), message.text));
    also.chain(rest.get(ONE_SCREEN).map(|next| format!("and more, from line {}", line(next))))
        .collect()
}

/// The command that was run, with `flags` added.
fn command(arguments: &[OsString], flags: &str) -> String {
    let mut words: Vec<_> = arguments.iter().map(|word| quoted(&word.to_string_lossy())).collect();
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.insert(end, flags.to_owned());
    format!("unriddle {}", words[1..].join(" "))
}

/// Writes a line for each file on standard output. `done` is the word for one that is.
pub fn write_summary(outcomes: &[Outcome<'_>], done: &str) -> Result<(), Error> {
    let (mut rows, mut counts) = (Vec::new(), Vec::<(&str, u64)>::new());
    for (source, fate, words) in outcomes.iter().flat_map(Outcome::fates) {
        let fate = match fate {
            Fate::Done => done,
            Fate::Copied => "copied",
            Fate::Skipped => "skipped",
            Fate::Undecided => "undecided",
            Fate::Failed => "failed",
        };
        match counts.iter_mut().find(|(known, _)| *known == fate) {
            Some((_, count)) => *count += 1,
            None => counts.push((fate, 1)),
        }
        rows.push([visible(&source.name), fate.to_owned(), words.to_owned()]);
    }
    let counts =
        Vec::from_iter(counts.iter().map(|(fate, count)| format!("{} {fate}", grouped(*count))));
    Output::standard().write_with(|out| {
        table::write(out, &rows, &[])?;
        writeln!(out, "{}: {}", counted(rows.len() as u64, "file"), counts.join(", "))
    })
}
