//! What the rest of the table says about a group, in the form that the model weighs.

use std::collections::BTreeMap;

use super::column::OpenColumn;
use super::group::OpenGroup;
use super::header::Header;
use super::title::Title;
use crate::dates::infer::model::readings::Given;
use crate::dates::infer::model::sample::Entry;
use crate::dates::infer::{CellFormat, Hint, Order};
use crate::dates::order::Orders;

pub struct Context {
    pub title: Title,
    /// For each format and order, the first column whose rows prove it.
    proved: BTreeMap<(CellFormat, Order), usize>,
}

impl Context {
    pub fn new(columns: &[OpenColumn<'_>], title: Title) -> Self {
        let mut proved = BTreeMap::new();
        for (index, column) in columns.iter().enumerate() {
            for group in &column.groups {
                if let Some(order) = group.order_proved_by_rows() {
                    proved.entry((group.counts.format, order)).or_insert(index);
                }
            }
        }
        Self { title, proved }
    }

    /// `entries` are the group's own, and `column` is the index of its column.
    pub fn given<'a, 'e>(
        &self,
        column: usize,
        group: &'a OpenGroup<'a>,
        header: &Header,
        entries: impl Iterator<Item = &'e Entry<'e>> + Clone,
    ) -> Given<'a> {
        let (format, mut signs) = (group.counts.format, Vec::new());
        signs.extend(header.stated_order.map(|order| (Hint::Header, group.alike(order))));
        for order in Order::ALL {
            let other = self.proved.get(&(format, order)).filter(|&&other| other != column);
            signs.extend(other.map(|&column| (Hint::ProvedColumn { column }, group.alike(order))));
            let is_in_title = self.title.proved.contains(&(format, order));
            signs.extend(is_in_title.then(|| (Hint::Title, group.alike(order))));
        }
        let named = Order::ALL.map(|order| {
            let fitting = entries.clone().filter(move |entry| entry.dated.orders.contains(order));
            let is_needed = group.contenders.len() > 1 && group.contenders.contains(order);
            if is_needed {
                self.title.names(fitting.map(move |one| one.dated.fit(order)))
            } else {
                [false; 2]
            }
        });
        let most_named =
            Orders::ALL.filter(|order| named.iter().all(|other| *other <= named[order as usize]));
        signs.push((Hint::Title, most_named));
        for pair in group.related.iter().flat_map(|related| &related.pairs) {
            let is_beaten = |order| group.contenders.iter().any(|other| pair.favours(other, order));
            signs.push((
                Hint::StartBeforeEnd { column: pair.column },
                Orders::ALL.filter(|order| !is_beaten(order)),
            ));
        }
        let pairs = || group.related.iter().flat_map(|related| &related.pairs);
        let mended = group
            .contenders
            .iter()
            .take(1)
            .flat_map(|order| pairs().map(move |pair| pair.mended(order)))
            .max();
        let agreements = group.contenders.iter().take(1).flat_map(|order| group.restating(order));
        let restated =
            agreements.map(|(_, own)| [0, 1].map(|way| own.only[way].dates.count())).max();
        Given {
            counts: &group.counts,
            contenders: group.contenders,
            signs,
            restated: restated.unwrap_or_default(),
            mended: mended.unwrap_or(0),
        }
    }
}
