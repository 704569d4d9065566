//! Turns the elements of one tune into a melody. All lengths here are in sixteenths.

use std::collections::HashMap;

use bstr::ByteSlice;

use super::detect::is_prose;
use super::errors::{self, Refusal};
use super::fields::{AccidentalScope, Settings, decoration_mark};
use super::syntax::{self, Element, Field, Kind, Sound, WrittenPitch};
use super::values;
use super::voices::{FIRST_VOICE, Voices};
use crate::source::{Line, LineBuf, Span};
use crate::staves::melody::origin::{Origin, TypedLines};
use crate::staves::melody::{Length, Mark, MarkKind, Melody, Pitch, Symbol, too_long};
use crate::{Error, limits};

/// Middle C, as [`Pitch::steps`] counts.
const MIDDLE_C: i64 = 35;

/// Lengths are sums of fractions, so they are equal only nearly.
const ROUNDING: f64 = 1e-9;

pub struct Tune {
    first_line: LineBuf,
    settings: Settings,
    /// Whether `X:` has opened a header that no `K:` has closed.
    awaits_key: bool,
    /// The lines of music. Every span here is within it.
    typed_lines: TypedLines,
    /// Where the line that is being read starts in `typed_lines`.
    offset: usize,
    symbols: Vec<Symbol>,
    spans: Vec<Span>,
    marks: Vec<Mark>,
    /// The last note or rest, which may still grow.
    open: Option<LastSound>,
    tie: Option<Span>,
    /// A `>` or `<`, and what it does to the next length.
    broken: Option<(Span, f64)>,
    /// How many notes of a tuplet are still to come, and what it does to their lengths.
    tuplet: (f64, f64),
    /// The accidentals so far in this bar, by name and by the octave that they hold in.
    accidentals: HashMap<(u8, Option<i8>), i8>,
    /// How much of the current bar is filled.
    filled: f64,
    /// Whether the last note or rest ends a full bar.
    ends_bar: bool,
    voices: Voices<Self>,
}

#[derive(Clone, Copy)]
struct LastSound {
    pitch: Option<Pitch>,
    span: Span,
    total: f64,
    /// The length of the last of its tied parts.
    last: f64,
    is_before_bar_line: bool,
}

impl Tune {
    pub fn new(first_line: Line<'_>, settings: Settings) -> Self {
        // Enough of the line to show in an error.
        let text = &first_line.text[..first_line.text.len().min(100)];
        Self {
            first_line: Line { text, ..first_line }.into(),
            settings,
            awaits_key: super::starts_tune(first_line),
            typed_lines: TypedLines::default(),
            offset: 0,
            symbols: Vec::new(),
            spans: Vec::new(),
            marks: Vec::new(),
            open: None,
            tie: None,
            broken: None,
            tuplet: (0.0, 1.0),
            accidentals: HashMap::new(),
            filled: 0.0,
            ends_bar: false,
            voices: Voices::default(),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn read(&mut self, line: Line<'_>) -> Result<(), Error> {
        if let Some(field) = syntax::field_line(line) {
            let is_in_header = self.awaits_key;
            if field.name == b'K' && std::mem::take(&mut self.awaits_key) {
                self.check_header()?;
            }
            return self.apply(line, field, is_in_header);
        }
        if !super::lines::is_music_line(line) {
            return Ok(());
        }
        if self.typed_lines.size_with(line) > limits::LINE_BYTES as u64 {
            return Err(errors::too_much_text(line));
        }
        if is_prose(line) {
            return Err(errors::prose(line));
        }
        self.offset = self.typed_lines.push(line);
        let (mut read, mut is_after_sound) = (0, false);
        syntax::elements(line).try_for_each(|element| {
            let element = element.map_err(|fault| errors::syntax(line, fault))?;
            // Only one-letter decorations stand between elements. With no header, they are words.
            if let Some(at) =
                (read..element.span.start()).find(|&at| line.text[at].is_ascii_alphabetic())
                && !self.settings.has_header()
            {
                return Err(Refusal::BareLetter.at(line, Span::byte(at)));
            }
            if let Some(at) = line.text[read..element.span.start()].find("H ") {
                self.mark(MarkKind::LoneH, line, Span::byte(read + at));
            }
            if is_after_sound && line.text[read..].starts_with(b". ") {
                return Err(Refusal::DottedNote.at(line, Span::byte(read)));
            }
            (read, is_after_sound) = (element.span.end(), matches!(element.kind, Kind::Sound(_)));
            self.take(line, element)
        })
    }

    /// A field in the header holds for every voice, and one in the body for the current voice.
    fn apply(&mut self, line: Line<'_>, field: Field, is_in_header: bool) -> Result<(), Error> {
        if field.name == b'V' {
            self.change_voice(line, values::voice(line, field.value).0)?;
        } else if is_in_header {
            let others = self.voices.others.iter_mut().map(|(_, voice)| &mut voice.settings);
            others.chain(&mut self.voices.shared).try_for_each(|it| it.apply(line, field))?;
        }
        self.settings.apply(line, field)
    }

    fn change_voice(&mut self, line: Line<'_>, name: Span) -> Result<(), Error> {
        let shared = self.voices.shared.get_or_insert_with(|| self.settings.clone()).clone();
        let place = self.settings.place(line, name);
        let Some(left) = self.voices.enter(line.slice(name), place)? else { return Ok(()) };
        let known = self.voices.take(line.slice(name));
        let voice = known.unwrap_or_else(|| Self::new(self.first_line.as_line(), shared));
        let voice = self.resume(voice);
        self.voices.others.push((left, voice));
        Ok(())
    }

    /// Goes on with the notes and settings of `voice`, and returns those of the current one.
    fn resume(&mut self, mut voice: Self) -> Self {
        std::mem::swap(&mut voice.typed_lines, &mut self.typed_lines);
        std::mem::swap(&mut voice.voices, &mut self.voices);
        (voice.offset, voice.awaits_key) = (self.offset, self.awaits_key);
        std::mem::replace(self, voice)
    }

    /// A wrapped title can be all note letters, so nothing before the header's end is music.
    fn check_header(&self) -> Result<(), Error> {
        let Some(first) = self.spans.first().copied().or(self.open.map(|open| open.span)) else {
            return Ok(());
        };
        Err(self.typed_lines.point_at(errors::music_in_header(), &[(first, "before `K:`")]))
    }

    fn take(&mut self, line: Line<'_>, Element { kind, span, .. }: Element) -> Result<(), Error> {
        let refuse = |refusal: Refusal| refusal.at(line, span);
        match kind {
            Kind::Sound(sound) => self.sound(line, span, sound, Some(sound.units))?,
            Kind::Chord(sounds, times) => {
                self.mark(MarkKind::Chord, line, span);
                self.tie = None;
                for (&(sound, span), number) in sounds.iter().zip(1..) {
                    let units = (number == sounds.len()).then_some(sounds[0].0.units * times);
                    self.sound(line, span, sound, units)?;
                }
            }
            Kind::SilentBars(bars) => {
                // Bars of rest end on a bar line, however many they are.
                let bar = self.settings.bar().unwrap_or(0.0);
                self.filled -= bar * (bars - 1.0);
                self.add(None, bar * bars, self.in_typed_lines(span))?;
            }
            Kind::Tie if self.open.is_none() => return Err(refuse(Refusal::LooseTie)),
            Kind::Tie => self.tie = Some(self.in_typed_lines(span)),
            Kind::Broken { before, after } => match &mut self.open {
                Some(open) if self.broken.is_none() && !open.is_before_bar_line => {
                    open.total += open.last * (before - 1.0);
                    self.filled += open.last * (before - 1.0);
                    self.broken = Some((self.in_typed_lines(span), after));
                }
                _ => return Err(refuse(Refusal::LooseBroken)),
            },
            Kind::Bar => self.bar_line(),
            Kind::Repeat => {
                self.mark(MarkKind::Repeat, line, span);
                self.bar_line();
            }
            Kind::Field(field) => self.apply(line, field, false)?,
            Kind::Decoration => {
                let text = line.slice(span);
                if let Some(kind) = decoration_mark(&text[1..text.len() - 1]).map_err(refuse)? {
                    self.mark(kind, line, span);
                }
            }
            Kind::Tuplet { notes, time, count } => {
                self.mark(MarkKind::Tuplet, line, span);
                let usual = match notes {
                    2.0 | 4.0 | 8.0 => 3.0,
                    5.0 | 7.0 | 9.0 if self.settings.is_compound() => 3.0,
                    _ => 2.0,
                };
                self.tuplet = (count.unwrap_or(notes), time.unwrap_or(usual) / notes);
                if !self.tuplet.1.is_normal() {
                    return Err(refuse(Refusal::NoLength));
                }
            }
            Kind::Grace => self.mark(MarkKind::Grace, line, span),
            Kind::Overlay => return Err(refuse(Refusal::Voice)),
            Kind::Ornament => {}
        }
        Ok(())
    }

    fn in_typed_lines(&self, span: Span) -> Span {
        Span::new(self.offset + span.start(), self.offset + span.end())
    }

    fn count(&self) -> usize {
        self.symbols.len() + usize::from(self.open.is_some())
    }

    fn mark(&mut self, kind: MarkKind, line: Line<'_>, span: Span) {
        self.copy_marks_of_fields();
        if self.marks.iter().all(|mark| mark.kind != kind) {
            let place = self.settings.place(line, span);
            self.marks.push(Mark { kind, index: self.count(), place });
        }
    }

    fn copy_marks_of_fields(&mut self) {
        for (kind, place) in &self.settings.marks {
            if self.marks.iter().all(|mark| mark.kind != *kind) {
                self.marks.push(Mark { kind: *kind, index: self.count(), place: place.clone() });
            }
        }
    }

    fn bar_line(&mut self) {
        self.open.iter_mut().for_each(|open| open.is_before_bar_line = true);
        self.accidentals.clear();
        self.filled = 0.0;
    }

    /// Adds a note or a rest that lasts `units`, or that takes no time because it is in a chord.
    fn sound(
        &mut self,
        line: Line<'_>,
        span: Span,
        sound: Sound,
        units: Option<f64>,
    ) -> Result<(), Error> {
        if units.is_some_and(|units| !units.is_normal()) {
            return Err(Refusal::NoLength.at(line, span));
        }
        if sound.pitch.is_some_and(|pitch| pitch.is_microtone) {
            self.mark(MarkKind::Microtone, line, span);
        }
        self.settings.end_header();
        let mut length = units.unwrap_or(0.0) * self.settings.unit();
        if units.is_some() && self.tuplet.0 > 0.0 {
            self.tuplet.0 -= 1.0;
            length *= self.tuplet.1;
        }
        let pitch = sound.pitch.map(|written| self.pitch(written));
        self.add(pitch, length, self.in_typed_lines(span))
    }

    /// Applies the key signature, and the accidentals so far in the bar.
    fn pitch(&mut self, written: WrittenPitch) -> Pitch {
        let steps = MIDDLE_C
            + written.steps
            + 7 * (i64::from(self.settings.octaves) + i64::from(self.settings.clef_octaves));
        let pitch = Pitch::from_steps(steps as i32);
        let reach = self.settings.accidentals;
        let key = (pitch.name, pitch.octave.filter(|_| reach == AccidentalScope::SameOctave));
        if let Some(accidental) = written.accidental {
            if reach != AccidentalScope::None {
                self.accidentals.insert(key, accidental);
            }
            return pitch.with_accidental(accidental);
        }
        let in_key = self.settings.signature[usize::from(pitch.name)];
        Pitch { alteration: self.accidentals.get(&key).copied().unwrap_or(in_key), ..pitch }
    }

    fn add(&mut self, pitch: Option<Pitch>, written: f64, span: Span) -> Result<(), Error> {
        self.voices.name.get_or_insert_with(|| FIRST_VOICE.into());
        if pitch.is_some() {
            self.voices.check_note()?;
        }
        self.copy_marks_of_fields();
        let broken = self.broken.take_if(|_| written > 0.0 || pitch.is_none());
        let length = written * broken.map_or(1.0, |(_, factor)| factor);
        let (tie, bar) = (self.tie.take(), self.settings.bar());
        self.filled += length;
        self.ends_bar = bar.is_some_and(|bar| (self.filled - bar).abs() < ROUNDING);
        if let Some(open) = &mut self.open {
            if let Some(tie) = tie.filter(|_| !can_tie(open.pitch, pitch)) {
                return Err(self.typed_lines.point_at(
                    Refusal::LooseTie.error(),
                    &[(tie, "the tie"), (span, "not the same pitch")],
                ));
            }
            // Rests cannot be tied, so a meter splits one silence at its beats and bar lines.
            let is_split_rest = (open.pitch, pitch) == (None, None) && bar.is_some();
            if tie.is_some() || is_split_rest {
                let total = open.total + length;
                *open = LastSound { total, last: length, is_before_bar_line: false, ..*open };
                return Ok(());
            }
        }
        self.close()?;
        if self.symbols.len() == limits::TUNE_GLYPHS {
            return Err(self.typed_lines.point_at(too_long(), &[(span, "the limit is here")]));
        }
        self.open =
            Some(LastSound { pitch, span, total: length, last: length, is_before_bar_line: false });
        Ok(())
    }

    fn close(&mut self) -> Result<(), Error> {
        let Some(LastSound { pitch, span, total, .. }) = self.open.take() else { return Ok(()) };
        let length = Length::from_sixteenths(total);
        if pitch.is_some() && length == Length::MAX {
            return Err(self.typed_lines.point_at(Refusal::TooLong.error(), &[(span, "too long")]));
        }
        self.symbols.push(Symbol::new(pitch, length));
        self.spans.push(span);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Melody, Error> {
        if self.typed_lines.is_empty() {
            return Err(errors::no_music(self.first_line.as_line()));
        }
        if let Some(voice) = self.voices.take_melody() {
            self.resume(voice);
        }
        let tie = self.tie.map(|span| (Refusal::LooseTie, span));
        if let Some((refusal, span)) =
            tie.or(self.broken.map(|(span, _)| (Refusal::LooseBroken, span)))
        {
            return Err(self.typed_lines.point_at(refusal.error(), &[(span, "no note follows")]));
        }
        self.copy_marks_of_fields();
        self.close()?;
        let Self { typed_lines, mut symbols, mut spans, marks, ends_bar, settings, .. } = self;
        // Rests that only fill up the last bar are padding.
        if let Some(last) =
            symbols.iter().rposition(|symbol| !symbol.is_rest()).filter(|_| ends_bar)
        {
            symbols.truncate(last + 1);
            spans.truncate(last + 1);
        }
        let origin = Origin::Typed { typed_lines, spans, unit: Some(settings.unit()) };
        Ok(Melody { symbols, origin, marks })
    }
}

/// A tie carries the accidental of its first note, even over a bar line.
fn can_tie(first: Option<Pitch>, second: Option<Pitch>) -> bool {
    let Some((first, second)) = first.zip(second) else { return first == second };
    first.steps() == second.steps()
        && second.accidental.is_none_or(|accidental| accidental == first.alteration)
}
