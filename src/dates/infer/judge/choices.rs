//! Weighs the sound readings of one group against each other, and offers those that are left.

use std::cmp::Reverse;

use super::group::OpenGroup;
use crate::dates::infer::model::readings::{CLEAR_LEAD, Model, Reading};
use crate::dates::infer::model::sample::Entry;
use crate::dates::infer::{Choice, Hint, Order, Verdict, Witness, Years};

/// What the model says of a group.
pub struct Weighed {
    pub verdict: Verdict,
    /// The order, if it is proved or leads clearly.
    pub order: Option<Order>,
    pub assumed_years: Option<Years>,
    pub hints: Vec<Hint>,
    pub example: Witness,
    pub choices: Vec<Choice>,
}

/// `index` is that of `group` in the model, and `best` the column's cheapest reading.
pub fn weigh(model: &Model<'_>, best: &Reading, index: usize, group: &OpenGroup<'_>) -> Weighed {
    let own = best.orders[index];
    let is_open = |order| group.has_open_years(order) && group.year_column.is_none();
    let is_proved = group.contenders.len() == 1 && !is_open(own);
    let entries = model.sample.entries.iter().filter(|entry| entry.group == index);
    // Under a proof, no cell is more ambiguous than the first.
    let entries =
        entries.take(if is_proved && !group.has_open_years(own) { 1 } else { usize::MAX });
    let example = entries.min_by_key(|entry| Reverse(ambiguity(entry, group)));
    let example = example.filter(|_| !group.contenders.is_empty());
    let mut weighed = Weighed {
        verdict: if is_proved { Verdict::Proved } else { Verdict::Conflict },
        order: is_proved.then_some(own),
        assumed_years: None,
        hints: Vec::new(),
        example: example.map_or_else(|| group.counts.first(), Entry::witness),
        choices: Vec::new(),
    };
    if is_proved || group.contenders.is_empty() {
        return weighed;
    }
    let by_order: Vec<Vec<Reading>> =
        group.contenders.iter().map(|order| model.varied(best, index, order)).collect();
    let is_behind = |other: &Reading, ahead: &Reading| other.cost >= ahead.cost + CLEAR_LEAD;
    let rivals = || by_order.iter().map(|all| &all[0]).filter(|one| one.orders[index] != own);
    let has_order = rivals().all(|rival| best.cost.is_finite() && is_behind(rival, best));
    let offered = by_order.iter().filter(|all| !has_order || all[0].orders[index] == own);
    let offered: Vec<&Reading> = offered
        .flat_map(|all| {
            let is_close =
                |other: &&Reading| is_open(other.orders[index]) && !is_behind(other, &all[0]);
            [&all[0]].into_iter().chain(all.get(1).filter(is_close))
        })
        .collect();
    let is_likely = has_order && offered.len() == 1 && best.cost.is_finite();
    weighed.verdict = if is_likely { Verdict::Likely } else { Verdict::Undecided };
    if has_order {
        weighed.order = Some(own);
        weighed.assumed_years = best.years.filter(|_| is_open(own));
        for hint in rivals().flat_map(|rival| model.hints(index, best, rival)) {
            weighed.hints.extend(Some(hint).filter(|hint| !weighed.hints.contains(hint)));
        }
        let years = weighed.assumed_years.filter(|_| is_likely);
        weighed.hints.extend(
            years.map(|years| model.title_year(best).map_or(Hint::Years(years), Hint::TitleYear)),
        );
    }
    let choice = |reading: &Reading| Choice {
        order: Some(reading.orders[index]).filter(|_| group.contenders.len() > 1),
        years: reading.years.filter(|_| is_open(reading.orders[index])).map(window),
        date: example.and_then(|entry| Some(reading.day(entry)?.date())),
        shape: model.sample.shape(&model.days(reading)),
    };
    weighed.choices = offered.into_iter().map(choice).collect();
    weighed
}

/// How many dates the contenders make of `entry`, and whether its century is open.
fn ambiguity(entry: &Entry<'_>, group: &OpenGroup<'_>) -> (usize, bool) {
    let fit = |order| entry.dated.fit(order);
    let is_first =
        |&order: &Order| group.contenders.iter().find(|&one| fit(one) == fit(order)) == Some(order);
    let orders = group.contenders.iter();
    (orders.clone().filter(is_first).count(), { orders }.any(|order| fit(order).is_open()))
}

/// A hundred years around `span`, so that advice still holds when later rows come. Round ends are
/// easier to remember, so they win where they leave room on both sides.
fn window(span: Years) -> Years {
    let (earliest, latest) = ((span.last - 99).max(1000), span.first.min(9900));
    let middle = earliest + (latest - earliest) / 2;
    let rounded = |step: i16| (middle + step / 2) / step * step;
    let has_room = |first: i16, room: i16| (earliest + room..=latest - room).contains(&first);
    let choices = [(rounded(50), 15), (rounded(10), 2)];
    let first = choices
        .into_iter()
        .find(|&(first, room)| has_room(first, room))
        .map_or(middle, |choice| choice.0);
    Years { first, last: first + 99 }
}
