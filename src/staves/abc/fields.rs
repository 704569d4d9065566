//! Follows the fields that change what a note means, and refuses those that the cipher cannot hold.

use std::rc::Rc;

use bstr::ByteSlice;

use super::Shape;
use super::errors::Refusal;
use super::likeness::is_music;
use super::syntax::{self, Field};
use crate::Error;
use crate::source::{Line, Span};

/// Each mode by its first three letters, and its one tonic that needs no sharp or flat.
const MODES: [(&str, u8); 11] = [
    ("", b'C'),
    ("maj", b'C'),
    ("ion", b'C'),
    ("m", b'A'),
    ("min", b'A'),
    ("aeo", b'A'),
    ("dor", b'D'),
    ("phr", b'E'),
    ("lyd", b'F'),
    ("mix", b'G'),
    ("loc", b'B'),
];

const OTHER_CLEFS: [&str; 6] = ["treble", "bass", "alto", "tenor", "baritone", "perc"];

#[derive(Clone, Default)]
pub struct Settings {
    /// In whole notes. Where `L:` does not give it, the end of the header does.
    unit: Option<f64>,
    /// The whole notes in a bar.
    meter: Option<f64>,
    /// Shared, since every tune starts with a copy of the file's settings.
    voice: Option<Rc<[u8]>>,
    parts: Parts,
    /// Whether `X:` or `K:` has shown that this is ABC, and not just letters.
    has_header: bool,
    is_in_body: bool,
    /// Whether the file has no `X:`, so that its first line may be music.
    is_bare: bool,
    /// The name of the field that `+:` would continue.
    last_field: u8,
}

/// The parts that may still start. A `P:` in the header lists those that are played.
#[derive(Clone, Copy, Default)]
enum Parts {
    #[default]
    All,
    Only(u8),
    NoMore,
}

impl Settings {
    pub fn new(shape: Shape) -> Self {
        Self { is_bare: shape == Shape::Bare, ..Self::default() }
    }

    /// The sixteenths in a note that has no length of its own.
    pub fn unit(&self) -> f64 {
        let is_short = self.meter.is_some_and(|meter| meter < 0.75);
        self.unit.map_or(if is_short { 1.0 } else { 2.0 }, |unit| unit * 16.0)
    }

    /// The sixteenths in a bar, if the tune has a meter.
    pub fn bar(&self) -> Option<f64> {
        self.meter.map(|meter| meter * 16.0)
    }

    pub fn has_header(&self) -> bool {
        self.has_header
    }

    fn expects_music(&self) -> bool {
        self.is_in_body || self.is_bare && !self.has_header
    }

    /// From here on, a new meter leaves the unit as it is.
    pub fn end_header(&mut self) {
        self.unit = Some(self.unit() / 16.0);
        self.is_in_body = true;
    }

    pub fn apply(&mut self, line: Line<'_>, field: Field) -> Result<(), Error> {
        let refuse = |refusal: Refusal, span: Span| refusal.at(line, span);
        let value = line.slice(field.value);
        let mut words = words(line, field.value).peekable();
        match field.name {
            b'L' => {
                self.unit =
                    Some(syntax::unit(value).ok_or_else(|| refuse(Refusal::Unit, field.value))?)
            }
            b'M' => {
                self.meter =
                    syntax::meter(value).ok_or_else(|| refuse(Refusal::Meter, field.value))?
            }
            b'K' => {
                check_key(line, field.value)?;
                self.end_header();
            }
            b'V' => {
                let (name, span) = words.next().unwrap_or((b"", field.value));
                if **self.voice.get_or_insert_with(|| name.into()) != *name {
                    return Err(refuse(Refusal::Voice, span));
                }
                words.try_for_each(|(word, span)| {
                    check_modifier(word).map_err(|why| refuse(why, span))
                })?;
            }
            b'I' => check_directive(value).map_err(|why| refuse(why, field.value))?,
            b'P' => {
                self.parts = match (self.is_in_body, self.parts, value) {
                    (false, Parts::All, &[part]) => Parts::Only(part),
                    (true, Parts::All, _) | (false, Parts::All, []) => Parts::All,
                    (_, Parts::Only(played), &[part]) if part == played => Parts::NoMore,
                    (false, Parts::All, _) => return Err(refuse(Refusal::PartOrder, field.value)),
                    _ => return Err(refuse(Refusal::SkippedPart, field.value)),
                }
            }
            b'A'..=b'G' | b'a'..=b'g' if self.expects_music() && is_music(value) => {
                return Err(refuse(Refusal::NotesInField, field.value));
            }
            b'U' => {
                let name = value.split(|byte| b"!+".contains(byte)).nth(1).unwrap_or_default();
                check_decoration(name).map_err(|why| refuse(why, field.value))?;
            }
            b'k' | b'l' | b'v' | b'x' => return Err(refuse(Refusal::SmallField, field.value)),
            b'm' => return Err(refuse(Refusal::Macro, field.value)),
            b'+' if b"KLMV".contains(&self.last_field) => {
                return Err(refuse(Refusal::Continuation, field.value));
            }
            _ => {}
        }
        self.has_header |= matches!(field.name, b'X' | b'K');
        self.last_field = field.name;
        Ok(())
    }

    /// Music before any `V:` is the first voice, which programs number 1.
    pub fn note_music(&mut self) {
        self.voice.get_or_insert_with(|| b"1"[..].into());
    }
}

/// The words of a field's value, but for those in quotes. `clef = bass` is one word.
fn words(line: Line<'_>, value: Span) -> impl Iterator<Item = (&[u8], Span)> {
    let mut left = line.slice(value);
    std::iter::from_fn(move || {
        left = left.trim_ascii_start();
        let (mut is_quoted, mut is_joined) = (false, false);
        let length = left.iter().enumerate().position(|(index, &byte)| {
            is_quoted ^= byte == b'"';
            let is_space = byte.is_ascii_whitespace();
            is_joined =
                byte == b'=' || is_space && (is_joined || left[index + 1..].starts_with(b"= "));
            is_space && !is_quoted && !is_joined
        });
        let start = value.end() - left.len();
        let word;
        (word, left) = left.split_at(length.unwrap_or(left.len()));
        (!word.is_empty()).then(|| (word, Span::new(start, start + word.len())))
    })
}

fn check_key(line: Line<'_>, value: Span) -> Result<(), Error> {
    let natural_tonic = |mode: &[u8]| {
        let is_word = mode.iter().all(u8::is_ascii_alphabetic);
        let start = &mode[..mode.len().min(3)];
        let known =
            MODES.iter().find(|(name, _)| is_word && start.eq_ignore_ascii_case(name.as_bytes()));
        known.map(|&(_, tonic)| tonic)
    };
    let is_explicit = words(line, value).any(|(word, _)| word == b"exp");
    let mut words = words(line, value).peekable();
    if let Some((&[tonic, ref rest @ ..], mut span)) =
        words.next_if(|(word, _)| matches!(word[0], b'A'..=b'H'))
    {
        let mut mode = rest.strip_prefix(b"#").or(rest.strip_prefix(b"b")).unwrap_or(rest);
        let is_altered = mode.len() < rest.len() || tonic == b'H';
        if let Some((word, last)) =
            words.next_if(|(word, _)| mode.is_empty() && natural_tonic(word).is_some())
        {
            (mode, span) = (word, span.through(last));
        }
        match natural_tonic(mode) {
            None if tonic != b'H' => return Err(Refusal::Key.at(line, span)),
            natural if (is_altered || natural != Some(tonic)) && !is_explicit => {
                return Err(Refusal::Signature.at(line, span));
            }
            _ => {}
        }
    }
    words.try_for_each(|(word, span)| {
        let is_known = word.contains(&b'=')
            || [&b"none"[..], b"exp", b"treble"]
                .iter()
                .any(|known| word.eq_ignore_ascii_case(known));
        match check_modifier(word) {
            _ if matches!(word[0], b'^' | b'_') => Err(Refusal::Signature.at(line, span)),
            Ok(()) if !is_known => Err(Refusal::Key.at(line, span)),
            checked => checked.map_err(|why| why.at(line, span)),
        }
    })
}

/// One word of `K:` or `V:`, such as `clef=bass`.
fn check_modifier(word: &[u8]) -> Result<(), Refusal> {
    let (name, value) = word.split_once_str("=").unwrap_or((b"", word));
    let value = value.trim_ascii();
    match name.trim_ascii() {
        b"" | b"clef" if matches!(value, b"treble" | b"treble2" | b"G" | b"G2") => Ok(()),
        b"" if OTHER_CLEFS.iter().any(|clef| value.starts_with_str(clef)) => Err(Refusal::Clef),
        b"clef" => Err(Refusal::Clef),
        b"middle" | b"m" if value != b"B" => Err(Refusal::Clef),
        b"transpose" | b"t" | b"octave" if !is_zero(value) => Err(Refusal::Transposition),
        b"shift" | b"sound" | b"score" | b"instrument" => Err(Refusal::Transposition),
        _ => Ok(()),
    }
}

/// The text after `%%` or `I:`. Most directives only lay out the page.
fn check_directive(text: &[u8]) -> Result<(), Refusal> {
    let mut words = text
        .split(|byte| b" \t=".contains(byte))
        .filter(|word| !word.is_empty() && word != b"MIDI");
    match (words.next().unwrap_or_default(), words.next().unwrap_or_default()) {
        (b"transpose" | b"rtranspose" | b"octave", by) if !is_zero(by) => {
            Err(Refusal::Transposition)
        }
        (b"clef", clef) if clef != b"treble" => Err(Refusal::Clef),
        (b"abc-include", _) => Err(Refusal::Macro),
        _ => Ok(()),
    }
}

fn is_zero(number: &[u8]) -> bool {
    matches!(number, b"0" | b"+0" | b"-0")
}

/// A few decorations move pitches, or send the player elsewhere.
pub fn check_decoration(name: &[u8]) -> Result<(), Refusal> {
    let starts = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start.as_bytes()));
    // Old programs break lines with `!`, and the notes between two of those are no decoration.
    let is_loudness = matches!(name, b"f" | b"ff" | b"fff" | b"ffff" | b"fz");
    if starts(&["8va", "8vb", "15ma", "15mb"]) {
        Err(Refusal::Transposition)
    } else if starts(&["D.C.", "D.S.", "dacapo", "dacoda"]) {
        Err(Refusal::Repeat)
    } else if is_music(name) && !is_loudness {
        Err(Refusal::HiddenNotes)
    } else {
        Ok(())
    }
}
