//! Follows the fields that change what a note means.

use std::rc::Rc;

use bstr::ByteSlice;

use super::Shape;
use super::detect::is_music;
use super::errors::Refusal;
use super::syntax::Field;
use super::values::{self, Meter, Word, Words};
use crate::Error;
use crate::source::{Line, LineBuf, Span};
use crate::staves::melody::{MarkKind, MarkPlace};

#[derive(Clone, Default)]
pub struct Settings {
    /// In whole notes. Where `L:` does not give it, the end of the header does.
    unit: Option<f64>,
    meter: Option<Meter>,
    /// The alteration of each name, from C to B.
    pub signature: [i8; 7],
    /// What `octave=` adds to every note.
    pub octaves: i8,
    /// What a clef such as `treble-8` adds.
    pub clef_octaves: i8,
    pub accidentals: AccidentalScope,
    /// The first of each kind that a field has set. They hold for all the notes that follow.
    pub marks: Vec<(MarkKind, MarkPlace)>,
    /// The line of the latest mark, so that many marks on one line share one copy of it.
    marked_line: Option<Rc<LineBuf>>,
    parts: Parts,
    /// Whether `X:` or `K:` has shown that this is ABC, and not just letters.
    has_header: bool,
    is_in_body: bool,
    /// Whether the file has no `X:`, so that its first line may be music.
    is_bare: bool,
    /// The name of the field that `+:` would continue.
    last_field: u8,
}

/// The later notes in its bar that an accidental alters, as `%%propagate-accidentals` sets it.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum AccidentalScope {
    None,
    SameOctave,
    #[default]
    EveryOctave,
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
        let is_short = self.bar().is_some_and(|bar| bar < 12.0);
        self.unit.map_or(if is_short { 1.0 } else { 2.0 }, |unit| unit * 16.0)
    }

    /// The sixteenths in a bar, if the tune has a meter.
    pub fn bar(&self) -> Option<f64> {
        self.meter.map(|meter| meter.beats / meter.unit * 16.0)
    }

    /// Whether the meter is one like 6/8, whose beats go in threes.
    pub fn is_compound(&self) -> bool {
        self.meter.is_some_and(|meter| meter.beats > 3.0 && meter.beats % 3.0 == 0.0)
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
        let refuse = |refusal: Refusal| refusal.at(line, field.value);
        let value = line.slice(field.value);
        match field.name {
            b'L' => {
                self.unit = values::unit(line, field.value).ok_or_else(|| refuse(Refusal::Unit))?
            }
            b'M' => {
                self.meter =
                    values::meter(line, field.value).ok_or_else(|| refuse(Refusal::Meter))?
            }
            b'K' => {
                let words = values::key(line, field.value);
                let words = words.map_err(|word| Refusal::Key.at(line, word))?;
                self.set_signature(line, &words);
                self.set_properties(line, &words);
                self.end_header();
            }
            b'V' => self.set_properties(line, &values::voice(line, field.value).1),
            b'I' => match values::directive(line, field.value) {
                (b"abc-include", _) => return Err(refuse(Refusal::Macro)),
                (b"propagate-accidentals", b"not") => self.accidentals = AccidentalScope::None,
                (b"propagate-accidentals", b"octave") => {
                    self.accidentals = AccidentalScope::SameOctave
                }
                (b"propagate-accidentals", _) => self.accidentals = AccidentalScope::EveryOctave,
                (name @ (b"transpose" | b"rtranspose" | b"octave" | b"clef"), argument) => {
                    self.set_property(line, field.value, name, argument);
                }
                // The other directives only lay out the page.
                _ => {}
            },
            b'P' => self.start_part(line, field.value),
            b'A'..=b'G' | b'a'..=b'g' if self.expects_music() && is_music(value) => {
                return Err(refuse(Refusal::NotesInField));
            }
            b'U' => {
                let name = value.split(|byte| b"!+".contains(byte)).nth(1).unwrap_or_default();
                if let Some(kind) = decoration_mark(name).map_err(refuse)? {
                    self.mark(kind, line, field.value);
                }
            }
            b'k' | b'l' | b'v' | b'x' => return Err(refuse(Refusal::SmallField)),
            b'm' => return Err(refuse(Refusal::Macro)),
            b'+' if b"KLMV".contains(&self.last_field) => {
                return Err(refuse(Refusal::Continuation));
            }
            _ => {}
        }
        self.has_header |= matches!(field.name, b'X' | b'K');
        self.last_field = field.name;
        Ok(())
    }

    /// The place of `span` in `line`, for a mark.
    pub fn place(&mut self, line: Line<'_>, span: Span) -> MarkPlace {
        self.marked_line.take_if(|marked| marked.number != line.number);
        MarkPlace::Text(self.marked_line.get_or_insert_with(|| Rc::new(line.into())).clone(), span)
    }

    fn mark(&mut self, kind: MarkKind, line: Line<'_>, span: Span) {
        if self.marks.iter().all(|mark| mark.0 != kind) {
            let place = self.place(line, span);
            self.marks.push((kind, place));
        }
    }

    fn set_signature(&mut self, line: Line<'_>, words: &Words<'_>) {
        // The word that first gave the signature a sharp or a flat.
        let mut cause = None;
        for (word, span) in words {
            match word {
                Word::Key(signature) => self.signature = *signature,
                Word::Explicit => self.signature = [0; 7],
                Word::Accidentals(accidentals) => {
                    for &(name, semitones) in accidentals {
                        match semitones {
                            Some(semitones) => self.signature[usize::from(name)] = semitones,
                            None => self.mark(MarkKind::Microtone, line, *span),
                        }
                    }
                }
                Word::Property(..) => continue,
            }
            cause = cause.or(Some(*span)).filter(|_| self.signature != [0; 7]);
        }
        if let Some(span) = cause {
            self.mark(MarkKind::KeySignature, line, span);
        } else if self.signature == [0; 7] {
            self.marks.retain(|mark| mark.0 != MarkKind::KeySignature);
        }
    }

    fn set_properties(&mut self, line: Line<'_>, words: &Words<'_>) {
        for (word, span) in words {
            if let Word::Property(name, value) = word {
                self.set_property(line, *span, name, value);
            }
        }
    }

    /// In ABC a clef only says where the notes are drawn, unless it ends in `+8` or `-8`.
    fn set_property(&mut self, line: Line<'_>, span: Span, name: &[u8], value: &[u8]) {
        let number: Option<i8> = value.to_str().ok().and_then(|value| value.parse().ok());
        let is_treble =
            value.eq_ignore_ascii_case(b"treble") || matches!(value, b"treble2" | b"G" | b"G2");
        if let (b"octave", Some(octaves)) = (name, number) {
            self.octaves = octaves;
        }
        if name == b"clef" {
            self.clef_octaves = i8::from(value.ends_with(b"+8")) - i8::from(value.ends_with(b"-8"));
        }
        let kind = match name {
            b"clef" if !is_treble => MarkKind::Clef,
            b"middle" | b"m" if value != b"B" => MarkKind::Clef,
            b"octave" if number.is_some_and(|octaves| octaves != 0) => MarkKind::Clef,
            b"transpose" | b"rtranspose" | b"t" | b"octave" if number != Some(0) => {
                MarkKind::Transposition
            }
            b"shift" | b"sound" | b"score" | b"instrument" => MarkKind::Transposition,
            _ => return,
        };
        self.mark(kind, line, span);
    }

    fn start_part(&mut self, line: Line<'_>, value: Span) {
        match (self.is_in_body, self.parts, line.slice(value)) {
            (false, Parts::All, &[part]) => self.parts = Parts::Only(part),
            (true, Parts::All, _) | (false, Parts::All, []) => {}
            (_, Parts::Only(played), &[part]) if part == played => self.parts = Parts::NoMore,
            (false, Parts::All, _) => self.mark(MarkKind::PartOrder, line, value),
            _ => self.mark(MarkKind::SkippedPart, line, value),
        }
    }
}

/// A few decorations move pitches, or send the player elsewhere.
pub fn decoration_mark(name: &[u8]) -> Result<Option<MarkKind>, Refusal> {
    let starts = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start.as_bytes()));
    // Old programs break lines with `!`, and the notes between two of those are no decoration.
    let is_loudness = matches!(name, b"f" | b"ff" | b"fff" | b"ffff" | b"fz");
    if starts(&["8va", "8vb", "15ma", "15mb"]) {
        Ok(Some(MarkKind::Transposition))
    } else if starts(&["D.C.", "D.S.", "dacapo", "dacoda"]) {
        Ok(Some(MarkKind::Repeat))
    } else if is_music(name) && !is_loudness {
        Err(Refusal::HiddenNotes)
    } else {
        Ok(None)
    }
}
