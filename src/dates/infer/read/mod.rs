//! The interpreter of cells: the date that one cell stands for in each order.
//!
//! A cell's *shape* is its text with the digits masked. The grammar runs once a shape, and its AST
//! becomes a [`Template`], which says where the numbers of any cell of that shape stand.

mod clock;
mod explain;
pub mod field;
pub mod fit;
pub mod format;
pub mod given;
pub mod pattern;
pub mod quick;
pub mod rules;
pub mod selection;
#[doc(hidden)]
pub mod shapes;
mod template;
pub mod variant;

use bstr::ByteSlice;

use self::rules::Rules;
use self::shapes::{Cursor, Shapes};
pub use self::template::Template;
use self::variant::Style;
pub use self::variant::{Dated, Meaning, Variant};
use super::{CellFormat, Options};
use crate::dates::cell::ast::Pieces;
use crate::dates::cell::fault::FaultKind;
use crate::dates::cell::{self, with_ascii_digits};
use crate::dates::order::Orders;
use crate::source::Span;

/// Finds the template of each cell.
#[derive(Clone, Debug)]
pub struct Reader {
    rules: Rules,
    shapes: Shapes<Template>,
    /// The one template that serves where the options give a format.
    given: Option<Template>,
    /// The last cell that had digits of another script, with ASCII ones.
    translated: Vec<u8>,
}

/// A cell's template, and the text to read with it.
pub struct Found<'a> {
    pub template: &'a mut Template,
    pub text: &'a [u8],
    pub rules: &'a Rules,
}

impl Reader {
    pub fn new(options: Options) -> Self {
        Self {
            rules: Rules::new(options),
            shapes: Shapes::default(),
            given: None,
            translated: Vec::new(),
        }
    }

    pub fn options(&self) -> &Options {
        &self.rules.options
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Says which row the next cell is in. That matters only if the options have switches.
    #[inline(always)]
    pub fn seek(&mut self, row: u64) {
        let switches = &self.rules.options.switches;
        if !switches.is_empty() {
            let is_switched = switches.iter().filter(|&&switch| switch <= row).count() % 2 == 1;
            if std::mem::replace(&mut self.rules.is_switched, is_switched) != is_switched {
                self.shapes = Shapes::default();
            }
        }
    }

    /// What `text` can be with these `meanings`, also in the usual orders that the options leave out.
    pub fn read_widely(
        &mut self,
        text: &[u8],
        meanings: &[Meaning],
    ) -> Option<(CellFormat, Dated, Style)> {
        let Found { template, text, rules } = self.find(text, |_| {}).ok()?;
        let mut meant = template.variants.iter().filter(|variant| {
            variant.meaning.as_ref().is_none_or(|meaning| meanings.contains(meaning))
        });
        meant.find_map(|variant| {
            let mut dated = variant.read(text, rules);
            let is_alike =
                |usual: &&Variant| usual.format == variant.format && usual.format.is_numeric();
            if let Some(usual) = template.usual.iter().find(is_alike) {
                let more = usual.read(text, rules);
                Orders::USUAL.iter().for_each(|order| dated.fits[order as usize] = more.fit(order));
                dated.orders = dated.orders.or(more.orders);
            }
            (!dated.orders.is_empty()).then(|| (variant.format, dated, variant.style(text)))
        })
    }

    /// The dates within `text`, if it is not one date. `prepare` is as for [`Self::find`].
    pub fn pieces(&mut self, text: &[u8], prepare: impl FnOnce(&mut Template)) -> Option<Pieces> {
        let Found { template, text: translated, .. } = self.find(text, prepare).ok()?;
        // Each character has been translated into one.
        let offset = |at: usize| {
            let starts = text.char_indices().map(|(start, ..)| start);
            { starts }.nth(translated[..at].chars().count()).unwrap_or(text.len())
        };
        let pieces = template.pieces?;
        let in_text = |span: Span| Span::new(offset(span.start()), offset(span.end()));
        Some(if translated.len() == text.len() { pieces } else { pieces.map(in_text) })
    }

    /// The templates that are known, starting at that of `text`.
    #[inline(always)]
    pub fn known(&mut self, text: &[u8]) -> Option<(Cursor<'_, Template>, &Rules)> {
        Some((self.shapes.cursor(text)?, &self.rules))
    }

    /// `prepare` sees each template when it is made. A text that is plainly no date gets none.
    #[inline(always)]
    pub fn find<'a>(
        &'a mut self,
        text: &'a [u8],
        prepare: impl FnOnce(&mut Template),
    ) -> Result<Found<'a>, FaultKind> {
        match self.shapes.find(text) {
            Some(index) => Ok(Found { template: self.shapes.get(index), text, rules: &self.rules }),
            None => self.add(text, prepare),
        }
    }

    #[inline(never)]
    fn add<'a>(
        &'a mut self,
        mut text: &'a [u8],
        prepare: impl FnOnce(&mut Template),
    ) -> Result<Found<'a>, FaultKind> {
        let Self { rules, shapes, given, translated } = self;
        if let Some(ascii) = with_ascii_digits(text) {
            *translated = ascii;
            text = translated;
        }
        let make = || {
            let mut template = Template::new(text, rules);
            prepare(&mut template);
            template
        };
        let template = match text.len() {
            _ if !text.iter().any(u8::is_ascii_digit) => return Err(FaultKind::NoDate),
            _ if rules.options.format.is_some() => given.get_or_insert_with(make),
            ..shapes::SHORTEST => return Err(FaultKind::Number),
            shapes::SHORTEST..=cell::LONGEST => {
                let index = shapes.find(text).unwrap_or_else(|| shapes.insert(text, make()));
                shapes.get(index)
            }
            _ => return Err(FaultKind::NoDate),
        };
        Ok(Found { template, text, rules })
    }
}
