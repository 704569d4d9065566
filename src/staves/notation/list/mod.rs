//! Reads typed lists of notes: `C#5 Eb4`, `do re mi`, German names, or MIDI numbers.

mod detect;
pub mod syntax;
mod write;

use std::rc::Rc;

pub use self::detect::WordCounts;
use self::syntax::{Item, Kind, Naming, SEPARATORS, Value};
pub use self::write::Written;
use self::write::length_of;
use crate::report::{Class, Code, shorten, size};
use crate::source::{Character, Line, Lines, Span};
use crate::staves::melody::origin::{Origin, TypedLines};
use crate::staves::melody::{Length, Mark, MarkKind, MarkPlace, Melody, Pitch, Symbol, too_long};
use crate::{Error, limits};

const SYNTAX: Code = Code::StavesListSyntax;

const FORMS: &str = "write notes as `C#5 Eb4`, `do re mi` or MIDI numbers, with spaces between them\n\
    a length is `C4:8` or `C4:4.`, a rest is `r`, and a comment starts with `%`";

/// What `B` means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Names {
    English,
    /// B is B flat, and H is B natural.
    German,
    /// German, though only some of the names say so.
    DetectedGerman,
}

/// Each paragraph is one message.
pub fn read(lines: Lines<'_>, names: Names) -> impl Iterator<Item = Result<Melody, Error>> {
    let (mut lines, mut is_first) = (Some(lines), true);
    std::iter::from_fn(move || {
        let open = lines.as_mut()?;
        let next = paragraph(open, names).transpose();
        let goes_on = match &next {
            // The rest of a faulty paragraph is skipped, so that it makes one error.
            Some(Err(error)) if error.class() == Class::Failure && error.io_kind().is_none() => {
                match open.skip_to(|line| line.text.is_empty()) {
                    Ok(is_near) => is_near,
                    Err(unreadable) => {
                        lines = None;
                        return Some(Err(unreadable));
                    }
                }
            }
            next => matches!(next, Some(Ok(_))),
        };
        lines.take_if(|_| !goes_on);
        next.or_else(|| is_first.then(|| Err(no_notes()))).inspect(|_| is_first = false)
    })
}

/// The next paragraph that has an item.
fn paragraph(lines: &mut Lines<'_>, names: Names) -> Result<Option<Melody>, Error> {
    let mut list = List {
        names,
        typed_lines: TypedLines::default(),
        symbols: vec![],
        spans: vec![],
        has_numbers: None,
        marks: vec![],
    };
    while let Some(line) = lines.next()? {
        if line.text.is_empty() && !list.symbols.is_empty() {
            break;
        }
        list.read(line)?;
    }
    let List { typed_lines, symbols, spans, marks, .. } = list;
    let origin = Origin::Typed { typed_lines, spans, unit: None };
    let melody = Some(Melody { symbols, origin, marks });
    Ok(melody.filter(|melody| !melody.symbols.is_empty()))
}

struct List {
    names: Names,
    typed_lines: TypedLines,
    symbols: Vec<Symbol>,
    spans: Vec<Span>,
    /// Whether the first note was a MIDI number.
    has_numbers: Option<bool>,
    marks: Vec<Mark>,
}

impl List {
    fn read(&mut self, line: Line<'_>) -> Result<(), Error> {
        if self.typed_lines.size_with(line) > limits::LINE_BYTES as u64 {
            let limit = size(limits::LINE_BYTES as u64);
            return Err(Error::new(Code::LimitTune, format!("a list is longer than {limit}"))
                .with_labels([line.label(Span::byte(0), "this line passes the limit")])
                .with_help("split it into several messages, with empty lines"));
        }
        let (mut offset, first_quote) = (None, line.text.iter().position(|&byte| byte == b'\''));
        for item in syntax::items(line) {
            let item = item.map_err(|fault| no_item(line, fault.at))?;
            if self.symbols.len() == limits::TUNE_GLYPHS {
                return Err(too_long().with_labels([line.label(item.span, "the limit is here")]));
            }
            check_separators(line, item, first_quote)?;
            let starts_line = offset.is_none() && !self.symbols.is_empty();
            let (pitch, length) = (self.pitch(line, item)?, length(line, item)?);
            self.symbols.push(Symbol { pitch, length, starts_line });
            let offset = *offset.get_or_insert_with(|| self.typed_lines.push(line));
            self.spans.push(Span::new(offset + item.span.start(), offset + item.span.end()));
        }
        Ok(())
    }

    fn pitch(&mut self, line: Line<'_>, item: Item) -> Result<Option<Pitch>, Error> {
        let refuse = |code, what: &str, label: &str, help: &str| {
            let message = format!("`{}` {what}", shorten(line.slice(item.span)));
            Err(Error::new(code, message)
                .with_labels([line.label(item.span, label)])
                .with_help(help))
        };
        let is_number = matches!(item.kind, Kind::Midi(_));
        match item.kind {
            Kind::Rest => Ok(None),
            _ if *self.has_numbers.get_or_insert(is_number) != is_number => refuse(
                SYNTAX,
                "mixes names and MIDI numbers in one list",
                "unlike the first note",
                "an octave follows its name with no space: `C4`",
            ),
            Kind::Midi(number) if number.value <= 127 => {
                Ok(Some(Pitch::from_number(number.value as i32)))
            }
            Kind::Midi(_) => refuse(
                Code::StavesPitch,
                "is not a MIDI number",
                "above 127",
                "MIDI numbers go from 0 to 127, and middle C is 60",
            ),
            Kind::Named(_, Naming::German) if self.names == Names::English => refuse(
                Code::StavesGermanName,
                "is a German name",
                "not an English name",
                "among German names, `B` is B flat and `H` is B natural",
            ),
            Kind::Named(pitch, Naming::Letter)
                if self.names != Names::English && pitch.letter() == 'B' =>
            {
                if self.names == Names::DetectedGerman
                    && pitch.accidental.is_none()
                    && self.marks.is_empty()
                {
                    let place = MarkPlace::Text(Rc::new(line.into()), item.span);
                    let index = self.symbols.len();
                    self.marks.push(Mark { kind: MarkKind::GermanB, index, place });
                }
                Ok(Some(pitch.with_accidental(pitch.accidental.unwrap_or(-1))))
            }
            Kind::Named(pitch, _) => Ok(Some(pitch)),
        }
    }
}

/// Refuses a separator that is meant as part of `item`, which would then be read without it.
fn check_separators(line: Line<'_>, item: Item, first_quote: Option<usize>) -> Result<(), Error> {
    let (start, end) = (item.span.start(), item.span.end());
    let has_minus = matches!(line.text[..start], [b'-'] | [.., b' ' | b'\t' | b',' | b'[', b'-']);
    let (span, what, help) = match item.kind {
        Kind::Midi(_) if has_minus => {
            (Span::new(start - 1, end), "is negative", "MIDI numbers go from 0 to 127")
        }
        _ if first_quote == Some(end) => (
            Span::new(start, end + 1),
            "marks its octave with `'`",
            "write the octave as a digit: middle C is `C4`",
        ),
        _ => return Ok(()),
    };
    Err(Error::new(SYNTAX, format!("`{}` {what}", shorten(line.slice(span))))
        .with_labels([line.label(span, "not a note of a list")])
        .with_help(help))
}

fn length(line: Line<'_>, item: Item) -> Result<Length, Error> {
    let (parts, dots) = match item.value {
        None => return Ok(Length::NONE),
        Some(Value::Head(parts, dots)) => (parts, dots),
        Some(Value::Fraction(above, below)) => {
            let length = Length::from_sixteenths(16.0 * above.value as f64 / below.value as f64);
            return length.given().filter(|&length| length != Length::MAX).ok_or_else(|| {
                Error::new(Code::StavesLength, "no note has this length")
                    .with_labels([line.label(above.span.through(below.span), "zero, or too long")])
                    .with_help("`:5/16` is five sixteenths, and `:2/1` two whole notes")
            });
        }
    };
    if !(1..=256).contains(&parts.value) {
        return Err(Error::new(Code::StavesLength, "a length goes from 1 to 256")
            .with_labels([line.label(parts.span, "no such length")])
            .with_help("`:1` is a whole note, `:4` a quarter, and `:8.` a dotted eighth"));
    }
    Ok(length_of(parts.value, dots))
}

fn no_item(line: Line<'_>, at: usize) -> Error {
    let word = line.text[at..].split(|byte| SEPARATORS.as_bytes().contains(byte)).next();
    let span = Span::new(at, at + word.map_or(0, <[u8]>::len));
    let odd = span.range().find(|&at| !line.text[at].is_ascii_graphic());
    Error::new(SYNTAX, format!("`{}` is not a note or a rest", shorten(line.slice(span))))
        .with_labels([line.label(span, "expected a note")])
        .with_help(odd.and_then(|at| Character::at(line, at).cure()).as_deref().unwrap_or(FORMS))
}

fn no_notes() -> Error {
    Error::new(Code::StavesNoNotes, "the list has no notes").with_help(FORMS).at_start()
}
