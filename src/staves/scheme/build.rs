//! Makes a scheme of its statements, and checks that they fit together.

use std::io::Read;
use std::ops::RangeInclusive;

use super::syntax::{self, Condition, Expected, Notes, Ratio, Statement};
use super::{BUILT_IN, Conditions, Digits, Group, Meaning, Row, Scheme, VERSION, built_in};
use crate::report::{Code, counted, joined, shorten, size};
use crate::source::parse::Fault;
use crate::source::{Character, Line, LineBuf, Lines, Span};
use crate::staves::melody::pitch::key_signature;
use crate::staves::melody::{Length, Pitch};
use crate::{Error, limits};

const BAD_SCHEME: Code = Code::StavesBadScheme;

const STATEMENTS: &str = "a scheme has `notes` and `row` statements, as in `notes A..G` and `row 1/8: ABCDEFG`\n\
    keywords are in small letters; the others are about, accidentals, base, first-beat, group, notation, pitches, rest, spell, \
    stretch, tonic, transpose, unit and version\n\
    `unriddle staves schemes dcode` prints an example";

/// Where a statement, or a part of one, stands.
#[derive(Clone, Copy)]
struct At<'a>(Line<'a>, Span);

impl At<'_> {
    fn error(self, message: impl AsRef<str>, label: &str, help: impl AsRef<str>) -> Error {
        Error::new(BAD_SCHEME, message).with_labels([self.0.label(self.1, label)]).with_help(help)
    }

    fn within(self, number: u64, range: RangeInclusive<u64>) -> Result<u64, Error> {
        let help = || format!("write a number from {} to {}", range.start(), range.end());
        let error = || self.error("this number is out of range", "too large or too small", help());
        range.contains(&number).then_some(number).ok_or_else(error)
    }

    /// `length` times a ratio.
    fn times(self, length: Length, (above, below): Ratio) -> Result<Length, Error> {
        let ticks = Length::from_sixteenths(length.sixteenths() * above as f64 / below as f64);
        let help = "a length is a part of a whole note, such as `1/8`, `3/16` or `1`";
        (above > 0 && below > 0 && ticks != Length::MAX)
            .then_some(ticks)
            .ok_or_else(|| self.error("no note has this length", "zero, or too long", help))
    }
}

impl Scheme {
    /// Reads a scheme file, which must state its version.
    ///
    /// # Errors
    ///
    /// If it is malformed or too long, or cannot be read.
    pub fn read(reader: impl Read) -> Result<Self, Error> {
        let mut start = reader.take(limits::SCHEME_BYTES + 1);
        let mut all = Vec::new();
        let mut lines = Lines::open(&mut start)?;
        while let Some(line) = lines.next_filled()? {
            all.push(LineBuf::from(line));
        }
        drop(lines);
        if start.limit() == 0 {
            let message = format!("a scheme is longer than {}", size(limits::SCHEME_BYTES));
            let error = Error::new(Code::LimitScheme, message);
            return Err(error.with_help("check that this is the file you meant").at_start());
        }
        let builder = SchemeBuilder::of(all.iter().map(LineBuf::as_line))?;
        if !builder.has_version {
            let error = Error::new(BAD_SCHEME, "the scheme file does not state its version");
            return Err(error.with_help(format!("start it with `version {VERSION}`")).at_start());
        }
        builder.finish()
    }

    /// Parses a scheme that is given as the name of a built-in one and any statements, such as
    /// `solfa; tonic G`.
    ///
    /// # Errors
    ///
    /// If it is malformed.
    pub fn parse(text: &str) -> Result<Self, Error> {
        SchemeBuilder::of(crate::source::typed_lines(text.as_bytes()))?.finish()
    }
}

/// A scheme so far, with the places of the statements that an error may point at.
struct SchemeBuilder<'a> {
    scheme: Scheme,
    has_version: bool,
    /// Whether no statement but `version` and `about` has come yet.
    has_only_headings: bool,
    notes_at: Option<At<'a>>,
    /// One for each row. A row of a built-in scheme has none.
    rows_at: Vec<Option<At<'a>>>,
    /// The last statement of all.
    last_at: Option<At<'a>>,
    transposition: i32,
    stretches: Vec<(Ratio, At<'a>)>,
}

impl<'a> SchemeBuilder<'a> {
    fn of(lines: impl Iterator<Item = Line<'a>>) -> Result<Self, Error> {
        let mut builder = Self {
            scheme: Scheme::empty(),
            has_version: false,
            has_only_headings: true,
            notes_at: None,
            rows_at: Vec::new(),
            last_at: None,
            transposition: 0,
            stretches: Vec::new(),
        };
        for line in lines {
            for (statement, span) in
                syntax::statements(line).map_err(|fault| malformed(line, fault))?
            {
                let is_heading = matches!(statement, Statement::Version(_) | Statement::About(_));
                builder.apply(statement, At(line, span))?;
                builder.has_only_headings &= is_heading;
            }
        }
        Ok(builder)
    }

    fn apply(&mut self, statement: Statement, at: At<'a>) -> Result<(), Error> {
        let scheme = &mut self.scheme;
        self.last_at = Some(at);
        match statement {
            Statement::BuiltIn => {
                let name = shorten(at.0.slice(at.1));
                let known = built_in(&name).ok_or_else(|| {
                    let names = joined(BUILT_IN.iter().map(|entry| entry.0), "and");
                    let help = format!("the built-in schemes are {names}");
                    at.error(format!("no built-in scheme is called `{name}`"), "unknown", help)
                })?;
                if !self.has_only_headings {
                    let help = "name it first; the statements after it change it";
                    return Err(at.error(
                        "a built-in scheme is named too late",
                        "move this up",
                        help,
                    ));
                }
                *scheme = known.clone();
                self.rows_at = vec![None; scheme.rows.len()];
            }
            Statement::Version(VERSION) => self.has_version = true,
            Statement::Version(_) => {
                let help =
                    format!("this program reads version {VERSION}; a newer one may read this");
                return Err(at.error("the scheme has an unknown version", "not known", help));
            }
            Statement::About(text) => scheme.about = text,
            Statement::Notes(_) | Statement::Tonic(..) if self.notes_at.is_some() => {
                let help = "keep one `notes` or `tonic` statement; `notes` can list several ranges";
                return Err(at.error("the columns are given twice", "the second time", help));
            }
            Statement::Notes(items) => {
                scheme.notes.clear();
                for (notes, span) in items {
                    scheme.notes.extend(expand(notes, At(at.0, span))?);
                    at.within(scheme.notes.len() as u64, 1..=limits::SCHEME_NOTES)?;
                }
                self.notes_at = Some(at);
            }
            Statement::Tonic(tonic, mode) => {
                scheme.notes = scale(tonic, mode);
                self.notes_at = Some(at);
            }
            Statement::Row(conditions, cells) => {
                self.add_row(Row { when: combine(conditions, at.0)?, cells }, at)?;
            }
            Statement::IgnoresAccidentals(yes) => scheme.ignores_accidentals = yes,
            Statement::RanksPitches(yes) => scheme.ranks_pitches = yes,
            Statement::RestIsSpace(yes) => scheme.rest_is_space = yes,
            Statement::IsPlain(yes) => scheme.is_plain = yes,
            Statement::Transpose(by) => {
                let total = by.saturating_add(self.transposition.into());
                let help = "write semitones from -127 to 127";
                let error = || at.error("this transposition is too far", "out of range", help);
                self.transposition = i8::try_from(total)
                    .ok()
                    .filter(|&total| total > i8::MIN)
                    .ok_or_else(error)?
                    .into();
            }
            Statement::Stretch(ratio) => self.stretches.push((ratio, at)),
            Statement::Unit(ratio) => scheme.unit = at.times(Length::WHOLE, ratio)?,
            Statement::FirstBeat(beat) => scheme.first_beat = at.within(beat, 1..=MOST_BEATS)?,
            Statement::Base(base) => {
                scheme.digits.get_or_insert_default().base = at.within(base, 2..=36)? as u32;
            }
            Statement::Group(group) => {
                if let Group::Fixed(width) = group {
                    at.within(width, 1..=32)?;
                }
                scheme.digits.get_or_insert_default().group = group;
            }
            Statement::Spell(meaning) => scheme.digits.get_or_insert_default().meaning = meaning,
        }
        Ok(())
    }

    /// A row takes the place of the first built-in row with its conditions, if one is left.
    fn add_row(&mut self, row: Row, at: At<'a>) -> Result<(), Error> {
        let mut rows = self.scheme.rows.iter().zip(&self.rows_at);
        match rows.position(|(known, at)| at.is_none() && known.when == row.when) {
            Some(index) => (self.scheme.rows[index], self.rows_at[index]) = (row, Some(at)),
            None if self.rows_at.len() == limits::SCHEME_ROWS => {
                let message = format!("a scheme has more than {} rows", limits::SCHEME_ROWS);
                return Err(at.error(message, "one too many", "give the table more notes"));
            }
            None => {
                self.scheme.rows.push(row);
                self.rows_at.push(Some(at));
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Scheme, Error> {
        let Some(last) = self.last_at else {
            return Err(Error::new(BAD_SCHEME, "the scheme is empty")
                .with_help(STATEMENTS)
                .at_start());
        };
        let by = self.transposition;
        if by != 0 {
            self.scheme.notes.iter_mut().for_each(|note| *note = transposed(*note, by));
        }
        for &(ratio, at) in &self.stretches {
            let lengths = self.scheme.rows.iter_mut().filter_map(|row| row.when.length.as_mut());
            for length in lengths.chain([&mut self.scheme.unit]) {
                *length = at.times(*length, ratio)?;
            }
        }
        let notes_at = self.notes_at.unwrap_or(last);
        self.check_notes(notes_at)?;
        self.check_rows(notes_at)?;
        if let Some(digits) = self.scheme.digits {
            self.check_digits(digits, last)?;
        }
        Ok(self.scheme)
    }

    fn check_notes(&self, at: At<'_>) -> Result<(), Error> {
        let scheme = &self.scheme;
        if scheme.notes.is_empty() || scheme.rows.is_empty() {
            let lacks = if scheme.notes.is_empty() { "notes" } else { "row" };
            return Err(at.error(
                format!("the scheme has no `{lacks}`"),
                "it needs one too",
                STATEMENTS,
            ));
        }
        if scheme.notes.iter().any(|note| note.octave.is_some() != scheme.has_octaves()) {
            let help = "give every note an octave, or none of them to accept any octave";
            return Err(at.error("only some of the notes have an octave", "these notes", help));
        }
        let keys: Vec<i32> = scheme.notes.iter().map(|&note| scheme.column_key(note)).collect();
        let repeats = |&index: &usize| keys[..index].contains(&keys[index]);
        (0..keys.len()).find(repeats).map_or(Ok(()), |index| {
            let message = format!("two columns have the note {}", scheme.notes[index]);
            let help = "list each note once; to give a note several characters, add rows";
            Err(at.error(message, "among these notes", help))
        })
    }

    fn check_rows(&self, notes_at: At<'_>) -> Result<(), Error> {
        let columns = self.scheme.notes.len();
        let Some(index) = self.scheme.rows.iter().position(|row| row.cells.len() != columns) else {
            return Ok(());
        };
        let cells = counted(self.scheme.rows[index].cells.len() as u64, "cell");
        let notes = counted(columns as u64, "note");
        let (at, label) = self.rows_at[index].map_or((notes_at, &notes), |at| (at, &cells));
        let help = "write one character for each note, and `_` where a note spells nothing\n\
                    `#` in a row is a character too; a comment needs a line of its own";
        Err(at.error(format!("a row has {cells}, but the scheme has {notes}"), label, help))
    }

    fn check_digits(&self, digits: Digits, last: At<'_>) -> Result<(), Error> {
        for (index, row) in self.scheme.rows.iter().enumerate() {
            if let Some(cell) = row.cells.iter().flatten().find(|cell| !cell.is_digit(digits.base))
            {
                let message = format!("`{cell}` is not a digit in base {}", digits.base);
                let help =
                    "set `base`, or correct the row; the digits after 9 are A, B, C and so on";
                return Err(self.rows_at[index].unwrap_or(last).error(message, "here", help));
            }
        }
        if digits.meaning == Meaning::Morse && digits.group != Group::Rest {
            let help = "leave out `group`: a rest or the digit 2 ends a letter";
            return Err(last.error("Morse code has no fixed groups", "in this scheme", help));
        }
        if self.scheme.has_several_readings() {
            let help = "give the rows conditions that tell them apart";
            return Err(last.error("a note stands for several digits", "in this scheme", help));
        }
        Ok(())
    }
}

const MOST_BEATS: u64 = 64;

fn combine(conditions: Vec<(Condition, Span)>, line: Line<'_>) -> Result<Conditions, Error> {
    let mut when = Conditions::default();
    for (condition, span) in conditions {
        let at = At(line, span);
        let is_repeated = match condition {
            Condition::Length(ratio) => {
                when.length.replace(at.times(Length::WHOLE, ratio)?).is_some()
            }
            Condition::Beat(beat) => when.beat.replace(at.within(beat, 1..=MOST_BEATS)?).is_some(),
            Condition::Accidental(sign) => when.accidental.replace(sign).is_some(),
            Condition::Octave(octave) => when.octave.replace(octave).is_some(),
        };
        if is_repeated {
            let help = "write the row twice, once with each condition";
            return Err(at.error(
                "no note can meet both conditions",
                "the second of its kind",
                help,
            ));
        }
    }
    Ok(when)
}

/// A range with octaves may fall. One without them rises, and goes round from B to C.
fn expand(notes: Notes, at: At<'_>) -> Result<Vec<Pitch>, Error> {
    let (from, to, [start, end], in_octave, pitch_at): (_, _, _, _, fn(i32) -> Pitch) = match notes
    {
        Notes::One(note) => return Ok(vec![note]),
        Notes::White(from, to) if from.alteration != 0 || to.alteration != 0 => {
            let help = "for the black keys too, write `chromatic` before the range";
            return Err(at.error("a range of white keys ends on a black one", "this range", help));
        }
        Notes::White(from, to) => (from, to, [from.steps(), to.steps()], 7, Pitch::from_steps),
        Notes::Chromatic(from, to) => {
            (from, to, [from.number(), to.number()], 12, Pitch::from_number)
        }
    };
    Ok(match (from.octave, to.octave) {
        (Some(_), Some(_)) if start > end => (end..=start).rev().map(pitch_at).collect(),
        (Some(_), Some(_)) => (start..=end).map(pitch_at).collect(),
        (None, None) => (0..=(end - start).rem_euclid(in_octave))
            .map(|step| pitch_at(start + step).without_octave())
            .collect(),
        _ => {
            let help = "write `C4..B5`, or `C..B` for any octave";
            return Err(at.error("only one end of this range has an octave", "this range", help));
        }
    })
}

/// The seven notes of a key, from its tonic.
fn scale(tonic: Pitch, mode: u8) -> Vec<Pitch> {
    let signature = key_signature(tonic, mode);
    let note = |degree: i32| {
        let white = Pitch::from_steps(tonic.steps() + degree).without_octave();
        match signature[usize::from(white.name)] {
            0 => white,
            by @ -2..=2 => white.with_accidental(by),
            by => Pitch::from_number(white.number() + i32::from(by)).without_octave(),
        }
    };
    (0..7).map(note).collect()
}

fn transposed(note: Pitch, by: i32) -> Pitch {
    let moved = Pitch::from_number(note.number() + by);
    Pitch { octave: note.octave.and(moved.octave), ..moved }
}

fn malformed(line: Line<'_>, fault: Fault<Expected>) -> Error {
    let found = Character::at(line, fault.at);
    let word =
        line.text[fault.at..].split(|byte| b" \t;:".contains(byte)).next().unwrap_or_default();
    let (span, what) = match word {
        [] => (found.span, found.to_string()),
        _ if fault.kind == Expected::Cell => (found.span, found.to_string()),
        _ => (Span::new(fault.at, fault.at + word.len()), format!("`{}`", shorten(word))),
    };
    let (label, help) = match fault.kind {
        Expected::Statement => ("expected a statement".to_owned(), STATEMENTS.to_owned()),
        Expected::Value(value) => (format!("expected {value}"), STATEMENTS.to_owned()),
        Expected::Cell => {
            ("no note can spell this".to_owned(), "write `\\s` for a space".to_owned())
        }
        Expected::End => (
            "expected the end of the statement".to_owned(),
            "spaces separate notes, and `;` statements; a comment is a line that starts with `#`"
                .to_owned(),
        ),
    };
    At(line, span).error(
        format!("unexpected {what} in the scheme"),
        &label,
        found.cure().unwrap_or(help),
    )
}
