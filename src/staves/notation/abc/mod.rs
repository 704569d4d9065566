//! Reads and writes ABC 2.1, for one voice.
//!
//! This module divides a file into tunes. [`syntax`] and [`values`] parse each line, [`fields`]
//! follows the fields that change what a note means, and [`tune`] turns the elements into a melody.

mod detect;
mod errors;
mod fields;
mod lines;
pub mod syntax;
mod tune;
pub mod values;
mod voices;
mod write;

pub use self::detect::{is_music, resembles_abc};
use self::fields::Settings;
use self::lines::is_music_line;
pub use self::lines::{Shape, is_field, starts_tune};
use self::tune::Tune;
pub use self::write::write;
use crate::Error;
use crate::report::Class;
use crate::source::{Line, LineBuf, Lines};
use crate::staves::melody::Melody;

pub fn read(lines: Lines<'_>, shape: Shape) -> impl Iterator<Item = Result<Melody, Error>> {
    let mut reader = Reader { lines, shape, defaults: Settings::new(shape), has_tunes: false };
    let mut has_ended = false;
    std::iter::from_fn(move || {
        if has_ended {
            return None;
        }
        let next = reader.next().unwrap_or_else(|error| {
            has_ended = true;
            Some(Err(error))
        });
        has_ended |= next.is_none();
        next
    })
}

struct Reader<'r> {
    lines: Lines<'r>,
    shape: Shape,
    /// What the file's header says.
    defaults: Settings,
    has_tunes: bool,
}

impl Reader<'_> {
    /// The next tune, or what is wrong in its place. The outer error ends the input.
    ///
    /// The rest of a faulty tune is skipped, so that it makes one error.
    fn next(&mut self) -> Result<Option<Result<Melody, Error>>, Error> {
        match self.paragraphs() {
            Err(error) if error.class() == Class::Failure && error.io_kind().is_none() => {
                self.has_tunes = true;
                match self.lines.skip_to(|line| line.text.is_empty() || starts_tune(line))? {
                    true => Ok(Some(Err(error))),
                    false => Err(error),
                }
            }
            Ok(None) if !self.has_tunes => Err(errors::no_tunes()),
            outcome => Ok(outcome?.map(Ok)),
        }
    }

    /// Reads up to the end of the next tune. After an error, the faulty line is the last one read.
    fn paragraphs(&mut self) -> Result<Option<Melody>, Error> {
        let mut tune: Option<Tune> = None;
        while let Some(line) = self.lines.next()? {
            let text = line.text.trim_ascii_start();
            if text.starts_with(b"%%begin") {
                let opening = LineBuf::from(line);
                self.skip_block(opening.as_line())?;
                continue;
            }
            match &mut tune {
                Some(_) if text.is_empty() || starts_tune(line) => {
                    self.lines.put_back();
                    break;
                }
                Some(tune) => tune.read(line)?,
                None if text.is_empty() => {}
                None if starts_tune(line) => {
                    self.shape = Shape::Numbered;
                    tune.insert(Tune::new(line, self.defaults.clone())).read(line)?;
                }
                None if self.shape == Shape::Bare && is_music_line(line) => {
                    tune.insert(Tune::new(line, self.defaults.clone())).read(line)?;
                }
                None => {
                    let misplaced: &[u8] = match self.shape {
                        Shape::Bare => b"",
                        Shape::Numbered if self.has_tunes => b"KLM",
                        Shape::Numbered => b"K",
                    };
                    read_between_tunes(line, &mut self.defaults, misplaced)?;
                }
            }
        }
        let Some(tune) = tune else { return Ok(None) };
        self.has_tunes = true;
        if self.shape == Shape::Bare {
            self.defaults = tune.settings().clone();
        }
        tune.finish().map(Some)
    }

    /// Skips `%%begintext` to `%%endtext`, or their like. One left open would hide notes.
    fn skip_block(&mut self, opening: Line<'_>) -> Result<(), Error> {
        while let Some(line) = self.lines.next()? {
            if line.text.trim_ascii_start().starts_with(b"%%end") {
                return Ok(());
            }
            if starts_tune(line) {
                self.lines.put_back();
                break;
            }
        }
        Err(errors::open_block(opening))
    }
}

/// Free text is skipped, but not notes or the `misplaced` fields: they belong to a tune.
fn read_between_tunes(
    line: Line<'_>,
    defaults: &mut Settings,
    misplaced: &[u8],
) -> Result<(), Error> {
    match syntax::field_line(line) {
        Some(field) if misplaced.contains(&field.name) => Err(errors::outside_tune(line)),
        Some(field) => defaults.apply(line, field),
        None if detect::may_be_music(line) => Err(errors::outside_tune(line)),
        None => Ok(()),
    }
}
