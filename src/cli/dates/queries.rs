//! What `dates explain` is asked about: dates and day numbers, from arguments or standard input.

use std::ffi::OsString;

use crate::cli::batch::NONE;
use crate::cli::input::Input;
use crate::cli::reporter::Reporter;
use crate::dates::ast::Split;
use crate::dates::{self, Reading, day_number};
use crate::report::{Code, grouped};
use crate::source::{Line, Lines, cleaned};
use crate::{Error, limits};

pub struct Query {
    /// As it was written.
    pub text: String,
    pub subject: Subject,
}

pub enum Subject {
    Date(Vec<Split>),
    Day(Reading),
}

/// The queries before the first error, and the errors.
#[derive(Default)]
pub struct Queries {
    pub accepted: Vec<Query>,
    pub errors: Vec<Error>,
}

impl Queries {
    /// With `are_days`, digits without a sign are day numbers too.
    pub fn read(
        arguments: &[OsString],
        are_days: bool,
        reporter: &Reporter,
    ) -> Result<Self, Error> {
        let mut queries = Self::default();
        if arguments.is_empty() || arguments == ["-"] {
            let awaited = if are_days { "day numbers, one a line" } else { "dates, one a line" };
            let input = Input::standard(awaited, reporter);
            queries.read_lines(&input, are_days).map_err(|error| error.in_file(&input.name))?;
            return Ok(queries);
        }
        for (argument, number) in arguments.iter().zip(1..) {
            let text = cleaned(argument.as_encoded_bytes());
            queries.push(parse(Line::only(&text), are_days), &format!("<date {number}>"));
        }
        Ok(queries)
    }

    /// Takes the input of `dates decode` too, and with `are_days` its output.
    fn read_lines(&mut self, input: &Input, are_days: bool) -> Result<(), Error> {
        let mut lines = Lines::open(input)?;
        let (mut parsed, mut errors, mut count) = (Vec::new(), 0, None);
        // One error may be the count, and one more says that not all are shown.
        while errors < limits::ERRORS_SHOWN + 2
            && let Some(line) = lines.next_filled()?
        {
            let text = line.text.trim_ascii();
            if are_days && text == NONE.as_bytes() {
                continue;
            }
            if parsed.is_empty() && !are_days && text.iter().all(u8::is_ascii_digit) {
                count = String::from_utf8_lossy(text).parse::<usize>().ok();
            }
            if parsed.len() == limits::EXPLAINED_DATES + usize::from(count.is_some()) {
                return Err(too_many(line));
            }
            let query = parse(line, are_days);
            errors += usize::from(query.is_err());
            parsed.push(query);
        }
        if parsed.is_empty() {
            let error = Error::new(Code::InputEmpty, "there is no date to explain");
            return Err(error.with_help("give dates as arguments, or one on each line").at_start());
        }
        // `100` is a date too, so only the number of lines below can show that it is a count.
        let has_count = count == Some(parsed.len() - 1);
        parsed
            .into_iter()
            .skip(usize::from(has_count))
            .for_each(|query| self.push(query, &input.name));
        Ok(())
    }

    fn push(&mut self, query: Result<Query, Error>, file: &str) {
        match query {
            Ok(query) if self.errors.is_empty() => self.accepted.push(query),
            Ok(_) => {}
            Err(error) => self.errors.push(error.in_file(file)),
        }
    }
}

fn parse(line: Line<'_>, are_days: bool) -> Result<Query, Error> {
    let text = String::from_utf8_lossy(line.text.trim_ascii()).into_owned();
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let subject = if are_days || text.strip_prefix(['-', '+']).is_some_and(is_digits) {
        Subject::Day(day_number::read(line)?)
    } else {
        Subject::Date(dates::splits(line).map_err(|error| match error.kind() {
            Code::DatesTooShort => error.with_help(format!(
                "write at least one digit each for day, month and year\n\
                 if it is a day number, write `+{text}` or give --days"
            )),
            _ => error,
        })?)
    };
    Ok(Query { text, subject })
}

fn too_many(line: Line<'_>) -> Error {
    let most = grouped(limits::EXPLAINED_DATES as u64);
    Error::new(Code::LimitDates, format!("there are more than {most} dates to explain"))
        .with_labels([line.label_all("the first one too many")])
        .with_help("split the input; `dates decode` reads any number of dates")
}
