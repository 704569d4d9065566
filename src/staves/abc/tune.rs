//! Turns the elements of one tune into glyphs. All lengths here are in sixteenths.

use super::errors::{self, Refusal};
use super::fields::{Settings, check_decoration};
use super::likeness::is_prose;
use super::syntax::{self, Element, Kind, Sound, Written};
use crate::source::{Line, LineBuf, Span};
use crate::staves::ast::{Length, Note, Pitch, Stave, Symbol, too_long};
use crate::staves::origin::{Origin, Passage};
use crate::{Error, limits};

/// Steps from middle C to the bottom line.
const BOTTOM_LINE: i64 = 2;

/// Lengths are sums of fractions, so they are equal only nearly.
const ROUNDING: f64 = 1e-9;

pub struct Tune {
    first_line: LineBuf,
    settings: Settings,
    /// Whether `X:` has opened a header that no `K:` has closed.
    awaits_key: bool,
    /// The lines of music. Every span here is within it.
    passage: Passage,
    symbols: Vec<Symbol>,
    spans: Vec<Span>,
    /// The last note or rest, which may still grow.
    open: Option<Open>,
    tie: Option<Span>,
    /// A `>` or `<`, and what it does to the next length.
    broken: Option<(Span, f64)>,
    /// How much of the current bar is filled.
    filled: f64,
    /// Whether the last note or rest ends a full bar.
    ends_bar: bool,
}

#[derive(Clone, Copy)]
struct Open {
    pitch: Option<Pitch>,
    span: Span,
    total: f64,
    /// The length of the last of its tied parts.
    last: f64,
    unit: f64,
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
            passage: Passage::default(),
            symbols: Vec::new(),
            spans: Vec::new(),
            open: None,
            tie: None,
            broken: None,
            filled: 0.0,
            ends_bar: false,
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn read(&mut self, line: Line<'_>) -> Result<(), Error> {
        if let Some(field) = syntax::field_line(line) {
            if field.name == b'K' && std::mem::take(&mut self.awaits_key) {
                self.check_header()?;
            }
            return self.settings.apply(line, field);
        }
        if !super::is_music_line(line) {
            return Ok(());
        }
        if self.passage.size_with(line) > limits::LINE_BYTES as u64 {
            return Err(errors::too_much_text(line));
        }
        if is_prose(line) {
            return Err(errors::prose(line));
        }
        let offset = self.passage.push(line);
        let mut read = 0;
        syntax::elements(line).try_for_each(|element| {
            let element = element.map_err(|fault| errors::syntax(line, fault))?;
            // Only one-letter decorations stand between elements. With no header, they are words.
            if let Some(at) =
                (read..element.span.start()).find(|&at| line.text[at].is_ascii_alphabetic())
                && !self.settings.has_header()
            {
                return Err(Refusal::BareLetter.at(line, Span::byte(at)));
            }
            read = element.span.end();
            self.take(line, offset, element)
        })
    }

    /// A wrapped title can be all note letters, so nothing before the header's end is music.
    fn check_header(&self) -> Result<(), Error> {
        let Some(first) = self.spans.first().copied().or(self.open.map(|open| open.span)) else {
            return Ok(());
        };
        Err(self.passage.point_at(errors::music_in_header(), &[(first, "before `K:`")]))
    }

    /// `line` starts at `offset` in the passage.
    fn take(&mut self, line: Line<'_>, offset: usize, element: Element) -> Result<(), Error> {
        let span = Span::new(offset + element.span.start(), offset + element.span.end());
        let refuse = |refusal: Refusal| Err(refusal.at(line, element.span));
        match element.kind {
            Kind::Sound(Sound { units, .. }) if !units.is_normal() => {
                return refuse(Refusal::NoLength);
            }
            Kind::Sound(Sound { pitch, units }) => {
                let pitch = pitch.map(|pitch| on_stave(pitch, line, element.span)).transpose()?;
                self.settings.end_header();
                self.sound(pitch, units * self.settings.unit(), span)?;
            }
            Kind::SilentBars => self.sound(None, self.settings.bar().unwrap_or(0.0), span)?,
            Kind::Tie if self.open.is_none() => return refuse(Refusal::LooseTie),
            Kind::Tie => self.tie = Some(span),
            Kind::Broken { before, after } => match &mut self.open {
                Some(open) if self.broken.is_none() && !open.is_before_bar_line => {
                    open.total += open.last * (before - 1.0);
                    self.filled += open.last * (before - 1.0);
                    self.broken = Some((span, after));
                }
                _ => return refuse(Refusal::LooseBroken),
            },
            Kind::Bar => {
                self.open.iter_mut().for_each(|open| open.is_before_bar_line = true);
                self.filled = 0.0;
            }
            Kind::Field(field) => self.settings.apply(line, field)?,
            Kind::Decoration => {
                let text = line.slice(element.span);
                check_decoration(&text[1..text.len() - 1]).or_else(refuse)?;
            }
            Kind::Repeat => return refuse(Refusal::Repeat),
            Kind::Chord => return refuse(Refusal::Chord),
            Kind::Tuplet => return refuse(Refusal::Tuplet),
            Kind::Grace => return refuse(Refusal::Grace),
            Kind::Overlay => return refuse(Refusal::Voice),
            Kind::Ornament => {}
        }
        Ok(())
    }

    fn sound(&mut self, pitch: Option<Pitch>, written: f64, span: Span) -> Result<(), Error> {
        self.settings.note_music();
        let length = written * self.broken.take().map_or(1.0, |(_, factor)| factor);
        let (tie, bar) = (self.tie.take(), self.settings.bar());
        self.filled += length;
        self.ends_bar = bar.is_some_and(|bar| (self.filled - bar).abs() < ROUNDING);
        if let Some(open) = &mut self.open {
            if let Some(tie) = tie.filter(|_| open.pitch != pitch) {
                return Err(self.passage.point_at(
                    Refusal::LooseTie.error(),
                    &[(tie, "the tie"), (span, "not the same pitch")],
                ));
            }
            // Rests cannot be tied, so a meter splits one silence at its beats and bar lines.
            let is_split_rest = (open.pitch, pitch) == (None, None) && bar.is_some();
            if tie.is_some() || is_split_rest {
                *open = Open {
                    total: open.total + length,
                    last: length,
                    is_before_bar_line: false,
                    ..*open
                };
                return Ok(());
            }
        }
        self.close()?;
        if self.symbols.len() == limits::TUNE_GLYPHS {
            return Err(self.passage.point_at(too_long(), &[(span, "the limit is here")]));
        }
        let unit = self.settings.unit();
        self.open = Some(Open {
            pitch,
            span,
            total: length,
            last: length,
            unit,
            is_before_bar_line: false,
        });
        Ok(())
    }

    fn close(&mut self) -> Result<(), Error> {
        let Some(Open { pitch, span, total, last, unit, .. }) = self.open.take() else {
            return Ok(());
        };
        let is_whole = (total - total.round()).abs() < ROUNDING;
        let length = Length::from_sixteenths(total.round() as usize).filter(|_| is_whole);
        self.symbols.push(match (pitch, length) {
            (None, _) => Symbol::Rest,
            (Some(pitch), Some(length)) => Symbol::Note(Note { pitch, length }),
            (Some(_), None) => {
                let remark =
                    if total == last { "no such length" } else { "with its tie or broken rhythm" };
                return Err(self.passage.point_at(errors::length(total, unit), &[(span, remark)]));
            }
        });
        self.spans.push(span);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Stave, Error> {
        if self.passage.is_empty() {
            return Err(errors::no_music(self.first_line.as_line()));
        }
        let tie = self.tie.map(|span| (Refusal::LooseTie, span));
        if let Some((refusal, span)) =
            tie.or(self.broken.map(|(span, _)| (Refusal::LooseBroken, span)))
        {
            return Err(self.passage.point_at(refusal.error(), &[(span, "no note follows")]));
        }
        self.close()?;
        let Self { passage, mut symbols, mut spans, ends_bar, .. } = self;
        // Rests that only fill up the last bar are padding.
        if let Some(last) =
            symbols.iter().rposition(|&symbol| symbol != Symbol::Rest).filter(|_| ends_bar)
        {
            symbols.truncate(last + 1);
            spans.truncate(last + 1);
        }
        Ok(Stave { symbols, origin: Origin::Typed { passage, spans } })
    }
}

fn on_stave(written: Written, line: Line<'_>, span: Span) -> Result<Pitch, Error> {
    if written.is_altered {
        return Err(Refusal::Accidental.at(line, span));
    }
    let step = usize::try_from(written.steps - BOTTOM_LINE).ok();
    step.and_then(Pitch::from_step).ok_or_else(|| errors::off_stave(line, span, written.steps))
}
