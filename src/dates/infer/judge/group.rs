//! What the rows and the neighbours prove of the cells of one format.

use std::borrow::Cow;
use std::cmp::Reverse;

use crate::dates::infer::evidence::group::{CellFeature, GroupCounts};
use crate::dates::infer::read::fit::Fit;
use crate::dates::infer::relations::GroupRelations;
use crate::dates::infer::relations::neighbour::{Agreement, Neighbour};
use crate::dates::infer::{Basis, Cells, DateField, Options, Spelling};
use crate::dates::order::{Order, Orders};

/// A group while it is being judged.
#[derive(Debug)]
pub struct OpenGroup<'a> {
    pub counts: Cow<'a, GroupCounts>,
    /// The orders that fit every row, less each that always agrees with an earlier one.
    pub contenders: Orders,
    pub related: Option<Box<GroupRelations>>,
    /// The column that has ruled out most contenders, and what it restates.
    neighbour: Option<(usize, DateField)>,
    pub year_column: Option<usize>,
}

impl<'a> OpenGroup<'a> {
    pub fn new(counts: Cow<'a, GroupCounts>) -> Self {
        let (contenders, neighbour) = (Orders::default(), None);
        let mut group = Self { counts, contenders, related: None, neighbour, year_column: None };
        group.contenders =
            group.counts.fitting.filter(|order| group.alike(order).iter().next() == Some(order));
        group
    }

    /// `order`, and those that fit and give the same dates.
    pub fn alike(&self, order: Order) -> Orders {
        let differing = self.counts.reading(order).map_or(Orders::ALL, |own| own.differs_from);
        self.counts.fitting.without(differing).or(Orders::only(order))
    }

    pub fn has_open_years(&self, order: Order) -> bool {
        self.counts.reading(order).is_some_and(|own| own.extent.endings().next().is_some())
    }

    /// Whether more evidence could settle it.
    pub fn is_open(&self) -> bool {
        self.contenders.len() > 1 || self.contenders.iter().any(|only| self.has_open_years(only))
    }

    pub fn order_proved_by_rows(&self) -> Option<Order> {
        let is_by_rows = self.counts.fitting.len() == 1 && self.counts.candidates.len() > 1;
        let is_by_neighbour = self.neighbour.is_some() && self.contenders.len() == 1;
        self.contenders.iter().next().filter(|_| is_by_rows || is_by_neighbour)
    }

    /// Keeps the contenders that the neighbouring columns agree with, unless those disagree.
    pub fn take_relations(&mut self, related: &GroupRelations) {
        let orders = self.contenders;
        let telling: Vec<_> = related
            .neighbours
            .iter()
            .filter_map(|other| Some((other.leaves(orders)?, other)))
            .collect();
        let left = telling.iter().fold(orders, |left, (own, _)| left.and(*own));
        if !left.is_empty() {
            self.contenders = left;
            let deciding =
                telling.iter().filter(|(own, _)| *own != orders).min_by_key(|(own, _)| own.len());
            self.neighbour = deciding.map(|(_, other)| (other.column, other.field));
            let years = telling
                .iter()
                .find(|(_, other)| left.iter().all(|order| other.range(order).is_some()));
            let has_open_years = left.iter().any(|order| self.has_open_years(order));
            self.year_column = years.filter(|_| has_open_years).map(|(_, other)| other.column);
        }
        self.related = Some(Box::new(related.clone()));
    }

    fn neighbours(&self) -> impl Iterator<Item = &Neighbour> {
        self.related.iter().flat_map(|related| &related.neighbours)
    }

    /// The columns that restate the month or the weekday of the dates in `order`.
    pub fn restating(&self, order: Order) -> impl Iterator<Item = (&Neighbour, &Agreement)> {
        self.neighbours().filter_map(move |other| Some((other, other.restating(order)?)))
    }

    /// The earliest date and the latest in `order`, with the centuries that the year column gives.
    pub fn range_by_year_column(&self, order: Order) -> Option<(Fit, Fit)> {
        let mut years = self.neighbours().filter(|other| Some(other.column) == self.year_column);
        years.find_map(|other| other.range(order))
    }

    /// Each candidate that some cells do not fit, with those.
    pub fn ruled_out(&self) -> Vec<(Order, Cells)> {
        let against = |order| Some((order, self.counts.cells(|fits| !fits.contains(order))?));
        let mut all: Vec<_> = self.counts.candidates.iter().filter_map(against).collect();
        all.shrink_to_fit();
        all
    }

    pub fn basis(&self, ruled_out: &[(Order, Cells)], options: &Options) -> Basis {
        let GroupCounts { format, candidates, fitting, .. } = *self.counts;
        // The order is proved once every other order is ruled out.
        let deciding = ruled_out.iter().map(|(_, cells)| &cells.first).max();
        let has_short_year = self.counts.has(CellFeature::ShortYear);
        let is_given =
            |order| options.orders.contains(&order) && (format.is_numeric() || order == Order::Ydm);
        let is_by_options = options.format.is_some()
            || format.spelling == Spelling::Serial
            || candidates.iter().any(is_given)
            || format.is_named() && !options.orders.is_empty() && has_short_year;
        match (self.neighbour, deciding) {
            _ if self.contenders.len() != 1 => Basis::Open,
            (Some((column, field)), _) => Basis::Neighbour { column, field },
            _ if fitting.len() > 1 => Basis::Agreement,
            (_, Some(cell)) if !format.is_named() || has_short_year => Basis::Row(cell.clone()),
            _ if is_by_options => Basis::Options,
            _ => Basis::Evident,
        }
    }

    /// The sides of a conflict: the order that fits most rows, and each that fits rows left over.
    pub fn sides(&self) -> Vec<(Order, Cells)> {
        let (counts, mut sides) = (&self.counts, Vec::new());
        loop {
            let taken: Orders = sides.iter().copied().collect();
            let gain = |order| {
                counts.rows_where(|fits| fits.contains(order) && fits.and(taken).is_empty())
            };
            match counts.candidates.iter().map(|order| (gain(order), Reverse(order))).max() {
                Some((1.., Reverse(order))) => sides.push(order),
                _ => {
                    let own = |side| counts.cells(|fits| fits.and(taken) == Orders::only(side));
                    return sides.iter().filter_map(|&side| Some((side, own(side)?))).collect();
                }
            }
        }
    }
}
