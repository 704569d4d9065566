//! Picks the layers, and the rows of each, from which a checker can see that a position is lost.

use std::collections::BTreeMap;

use super::layers::{LayerId, Layers};
use crate::game::syntax::certificate::Layer;

/// What the layers before it need of a layer.
#[derive(Clone, Copy, Default)]
pub struct Need {
    pub rows: usize,
    /// Who wins it, which must be decided.
    pub verdict: bool,
    /// How its rows go on for ever, which must be known.
    pub tail: bool,
}

/// The lines that meet the `need` of `root`, children first.
pub fn lines(layers: &Layers, root: LayerId, need: Need) -> Vec<Layer> {
    let (mut needs, mut lines) = (BTreeMap::from([(root, need)]), Vec::new());
    while let Some((id, mut need)) = needs.pop_last() {
        let (layer, rows) = (&layers[id], layers[id].rows());
        let is_lost = need.verdict && layer.is_lost == Some(true);
        let mut won_with = None;
        if is_lost {
            need.rows = need.rows.max(layer.position.largest_gap() as usize / 2 + 1);
            need.tail |= !layer.position.is_short();
        } else if need.verdict {
            let children = layer.children.iter().copied().zip(layer.position.gaps());
            let even = children.filter(|&(child, _)| layers[child].is_lost == Some(true)).min();
            // An odd move costs nothing if its row is needed anyway.
            let odd = rows.lost_bases.first().filter(|&&row| row < need.rows || even.is_none());
            if let Some(&row) = odd {
                need.rows = need.rows.max(row + 1);
                won_with = Some(2 * row as u64 + 1);
            } else if let Some((child, gap)) = even {
                needs.entry(child).or_default().verdict = true;
                won_with = Some(2 * u64::from(gap));
            }
        }
        let period = rows.period.filter(|_| need.tail).map(|period| period.length);
        if let Some(length) = period {
            need.rows = need.rows.max(rows.inputs_repeat_from + length + 1);
        }
        if let Some(end) = rows.end().filter(|&end| need.tail || end < need.rows) {
            need.rows = end;
        }
        for &child in layer.children.iter().filter(|_| need.rows > 0) {
            let theirs = needs.entry(child).or_default();
            theirs.rows = theirs.rows.max(need.rows);
            theirs.verdict |= is_lost;
            theirs.tail |= period.is_some();
        }
        lines.push(Layer {
            numbers: layer.position.generators().into_iter().map(u64::from).collect(),
            rows: need.rows as u64,
            period: period.map(|length| length as u64),
            is_lost,
            won_with,
        });
    }
    lines.reverse();
    lines
}
