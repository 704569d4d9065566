//! Reads a column's cells again, in just the formats and orders that its evidence has left.

use serde::{Deserialize, Serialize};

use super::format::{CellFormat, Spelling};
use super::quick::Quick;
use super::{Dated, Found, Meaning, Reader, Template, Variant};
use crate::dates::cell::ast::Pieces;
use crate::dates::cell::fault::{Fault, FaultKind};
use crate::dates::cell::{is_missing, with_ascii_digits};
use crate::dates::infer::Options;
use crate::dates::order::Orders;

/// What a column's evidence has settled about how its cells are read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    pub options: Options,
    /// Each group's format, and the orders that it may be in.
    pub groups: Vec<(CellFormat, Orders)>,
    pub meanings: Vec<Meaning>,
    pub reads_five_digits: bool,
}

impl Selection {
    fn has_meaning(&self, variant: &Variant) -> bool {
        variant.meaning.as_ref().is_none_or(|meaning| self.meanings.contains(meaning))
    }

    pub fn group_of(&self, mut format: CellFormat) -> Option<usize> {
        if format.spelling == Spelling::FiveDigits && self.reads_five_digits {
            format.spelling = Spelling::Bare;
        }
        self.groups.iter().position(|(known, _)| *known == format)
    }

    fn narrow(&self, template: &mut Template) {
        template.variants.retain_mut(|variant| {
            let group = self.group_of(variant.format).filter(|_| self.has_meaning(variant));
            variant.group = group.map(|group| group as u32);
            group.map(|group| variant.narrow(self.groups[group].1)).is_some()
        });
        let whole = template.variants.first().filter(|_| template.is_whole());
        template.quick = whole.and_then(|variant| {
            let order = self.groups[variant.group? as usize].1.iter().next()?;
            Quick::new(variant, order, true, &self.options)
        });
    }
}

#[derive(Clone, Debug)]
pub struct SelectedReader {
    pub reader: Reader,
    pub selection: Selection,
}

/// A cell that is a date in one of its group's orders.
pub struct Selected {
    pub group: usize,
    pub dated: Dated,
    pub margins: [u8; 2],
}

impl SelectedReader {
    pub fn new(selection: Selection) -> Self {
        Self { reader: Reader::new(selection.options.clone()), selection }
    }

    #[inline(always)]
    pub fn read(&mut self, text: &[u8]) -> Option<Selected> {
        let prepare = |template: &mut Template| self.selection.narrow(template);
        let Found { template, text, rules } = self.reader.find(text, prepare).ok()?;
        for variant in &template.variants {
            let dated = variant.read(text, rules);
            if !dated.orders.is_empty() {
                return Some(Selected {
                    group: variant.group? as usize,
                    dated,
                    margins: template.margins,
                });
            }
        }
        None
    }

    pub fn pieces(&mut self, text: &[u8]) -> Option<Pieces> {
        self.reader.pieces(text, |template| self.selection.narrow(template))
    }

    pub fn zone_name<'a>(&'a mut self, text: &'a [u8]) -> &'a [u8] {
        let found = self.reader.find(text, |template| self.selection.narrow(template));
        found.map_or(&[], |found| &found.template.zone_name)
    }

    /// Why [`Self::read`] gives nothing for `text`. `None` if it is a missing value.
    #[cold]
    pub fn fault(&self, text: &[u8]) -> Option<Fault> {
        if is_missing(text) {
            return None;
        }
        match with_ascii_digits(text) {
            // Its offsets are into another text.
            Some(ascii) => self.fault(&ascii).map(|fault| Fault { span: 0..text.len(), ..fault }),
            None => self.ascii_fault(text),
        }
    }

    fn ascii_fault(&self, text: &[u8]) -> Option<Fault> {
        let (rules, selection) = (self.reader.rules(), &self.selection);
        let whole = |kind| Some(Fault::new(kind, 0..text.len()));
        let template = Template::new(text, rules);
        let mut variants =
            template.variants.iter().filter(|variant| selection.has_meaning(variant));
        if let Some(variant) = variants.clone().find(|v| !v.read(text, rules).orders.is_empty()) {
            return whole(match variant.format.spelling {
                _ if selection.group_of(variant.format).is_some() => FaultKind::OtherOrder,
                spelling => unread_fault(spelling),
            });
        }
        let is_known = |variant: &&Variant| selection.group_of(variant.format).is_some();
        let Some(variant) = variants.clone().find(is_known).or(variants.next()) else {
            return Some(template.located_fault(text));
        };
        // The fault is told in the column's own order, where the cell's widths allow it.
        let mut narrowed = variant.clone();
        narrowed.narrow(
            selection.group_of(variant.format).map_or(Orders::ALL, |g| selection.groups[g].1),
        );
        let in_own_order = template.fault(Some(&narrowed), text, rules)?;
        in_own_order
            .order
            .map_or_else(|| template.fault(Some(variant), text, rules), |_| Some(in_own_order))
    }
}

/// The fault of a cell that is a date in `spelling`, in a column where that is not read.
pub fn unread_fault(spelling: Spelling) -> FaultKind {
    match spelling {
        Spelling::FiveDigits => FaultKind::SerialNumber,
        Spelling::Bare | Spelling::Timestamp => FaultKind::BareDigits,
        Spelling::Month => FaultKind::MonthOnly,
        _ => FaultKind::NotInferred,
    }
}
