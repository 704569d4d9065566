//! Words a column's verdict: what was decided and by which row, or what is open and how to settle it.

mod decision;
mod refusal;

use super::source::Kind;
use super::verdict::{Column, Group};
use crate::Error;
use crate::dates::cell::pattern::{self, Shape};
use crate::dates::order::Order;
use crate::dates::table::Table;
use crate::dates::years::Years;

/// One column, and what is needed to speak of it.
pub struct Findings<'a, 't> {
    pub table: &'a mut Table<'t>,
    pub column: &'a Column,
    /// Whether flags that settle this column must name it, so as to leave other columns alone.
    pub is_one_of_several: bool,
    pub this_year: i16,
}

impl Findings<'_, '_> {
    /// The strftime patterns that read `group`, one for each shape of cell.
    pub fn patterns(&mut self, group: &Group) -> Result<Vec<String>, Error> {
        let mut patterns = Vec::new();
        let Some(order) = group.order.filter(|_| group.source.kind != Kind::Serial) else {
            return Ok(patterns);
        };
        // `May` is a whole name and an abbreviation, so any other month says more.
        let mut tallies: Vec<_> = group.tallies.iter().collect();
        tallies.sort_by_key(|tally| tally.signature.shape.is_may());
        let mut shapes: Vec<Shape> = Vec::new();
        for tally in tallies {
            if !shapes.iter().any(|shape| shape.covers(tally.signature.shape)) {
                shapes.push(tally.signature.shape);
                let pattern = pattern::strftime(&self.table.cell_at(tally.first)?.1, order);
                patterns.extend(pattern.filter(|pattern| !patterns.contains(pattern)));
            }
        }
        Ok(patterns)
    }

    /// The flags that turn a likely column into a proved one.
    pub fn accepting_flags(&self) -> String {
        let groups = || self.column.groups.iter();
        let is_bound = |group: &&Group| {
            group.source.evident.is_none()
                && !(matches!(group.source.kind, Kind::Named { .. }) && group.is_order_proved())
        };
        let mut orders: Vec<Order> =
            groups().filter(is_bound).filter_map(|group| group.order).collect();
        orders.dedup();
        let spans = groups().filter_map(|group| Some(group.placement()?.years));
        let years =
            spans.reduce(|a, b| Years { first: a.first.min(b.first), last: a.last.max(b.last) });
        let needs_order = groups().any(|group| !group.is_order_proved());
        match orders[..] {
            _ if years.is_some_and(|years| years.last - years.first >= 100) => "--guess".to_owned(),
            _ if !needs_order => self.flags(None, years),
            [order] => self.flags(Some(order), years),
            _ => "--guess".to_owned(),
        }
    }

    fn flags(&self, order: Option<Order>, years: Option<Years>) -> String {
        let flags = [
            self.is_one_of_several.then(|| format!("--column {}", self.column.index + 1)),
            order.map(|order| format!("--order {}", order.name())),
            years.map(|years| format!("--years {years}")),
        ];
        flags.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}
