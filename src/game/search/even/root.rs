//! Decides the moves of a position with gcd 2, choosing which layers to extend and how far.
//!
//! It alternates between two steps. *Starting* a move gives the layers after it their first rows;
//! a move with few goes first. *Deepening* gives more rows to the open layers
//! that an undecided move still depends on.

use std::collections::HashMap;
use std::ops::Range;

use super::layers::{LayerId, Layers};
use super::rows::BLOCK_ROWS;
use super::small_odd::SmallOdd;
use super::{EvenAnalysis, OddMoves};
use crate::game::even_position::EvenPosition;
use crate::game::search::resources::Resources;
use crate::game::search::sweep::Tuning;
use crate::game::search::{Analysis, Goal, Stop};

/// While moves wait to be started, deepening may visit this many cells,
const DEEPENING_CELLS: u64 = 1 << 22;
/// and one more for each so many that starting has visited.
const STARTING_PER_DEEPENING: u64 = 3;

/// With this many even moves, a layer and all after it take some milliseconds.
const SMALL_LAYER: u32 = 18;

/// With fewer even moves their order hardly matters, and with more it would take long to find.
const RANKED_MOVES: Range<usize> = 25..1000;

/// Most layers end within this many rows, and setting one up again costs about as much as these.
pub fn first_rows(position: &EvenPosition) -> usize {
    (3 * position.largest_gap() as usize).next_multiple_of(BLOCK_ROWS).max(4 * BLOCK_ROWS)
}

pub struct Root<'a> {
    position: &'a EvenPosition,
    goal: Goal,
    layers: &'a mut Layers,
    resources: &'a Resources,
    /// The even moves, and the layers after them that exist. A position can be far too large to
    /// search and still have a small winning move.
    even_moves: Vec<(u32, Option<LayerId>)>,
    small_odd: SmallOdd,
    /// The work of extending layers so far.
    layer_work: u64,
}

impl<'a> Root<'a> {
    pub fn new(
        position: &'a EvenPosition,
        goal: Goal,
        tuning: Tuning,
        layers: &'a mut Layers,
        resources: &'a Resources,
    ) -> Self {
        let small_odd = SmallOdd::new(position, goal, tuning);
        let find = |number| (!layers.is_empty()).then(|| layers.find(&position.after(number)))?;
        let even_moves = position.even_moves().available().map(|n| (n, find(n))).collect();
        Self { position, goal, layers, resources, even_moves, small_odd, layer_work: 0 }
    }

    /// Searches until the question is answered, or a limit is reached.
    pub fn analyse(mut self) -> EvenAnalysis {
        let stopped = self.search().err();
        let mut analysis = self.known();
        analysis.moves.stopped = stopped;
        analysis
    }

    fn search(&mut self) -> Result<(), Stop> {
        let control = &self.resources.control;
        let mut horizon = Horizon { first_rows: first_rows(self.position), cells: 1 << 16 };
        let (mut starting_cells, mut deepening_cells) = (0, 0);
        // The even moves whose rank is below this are started. The odd moves are started last.
        let mut started_below = 0;
        let moves_left = self.moves_left();
        let rank = |number: u32| moves_left.get(&number).map_or(0, |left| left << 16) | number;
        loop {
            let EvenAnalysis { moves, odd } = self.known();
            control.set_decided(moves.winning.len() + moves.losing.len());
            let matters_below = match (self.goal, moves.winning.first()) {
                (Goal::Least, Some(&least)) => least,
                (Goal::Outcome, Some(_)) => 0,
                _ => u32::MAX,
            };
            let even = moves.undecided.into_iter().take_while(|&number| number < matters_below);
            let needs_odd =
                matches!(odd, OddMoves::Open { decided_to } if decided_to + 2 < matters_below);
            let (mut started, waiting): (Vec<_>, Vec<_>) =
                even.partition(|&n| rank(n) < started_below);
            if started.is_empty() && waiting.is_empty() && !needs_odd {
                return Ok(());
            }
            control.check()?;

            let can_start = !waiting.is_empty() || needs_odd && started_below < u32::MAX;
            let may_deepen =
                deepening_cells < DEEPENING_CELLS + starting_cells / STARTING_PER_DEEPENING;
            let is_starting = can_start && (started.is_empty() || !may_deepen);
            let (before, odd_below) = (self.layer_work, if needs_odd { matters_below } else { 0 });
            let mut goes_on = true;
            if !is_starting {
                horizon.raise();
            } else if let Some(&number) = waiting.iter().min_by_key(|&&number| rank(number)) {
                started.push(number);
                started_below = rank(number) + 1;
                let id = self.layer_after(number)?;
                goes_on = self.try_small_replies(id, odd_below, &horizon)?;
            } else {
                started_below = u32::MAX;
            }
            if goes_on {
                let roots = started.iter().map(|&number| self.layer_after(number));
                let roots = roots.collect::<Result<Vec<_>, _>>()?;
                let mut wanted = self.open_layers(&roots, &horizon);
                if needs_odd && started_below == u32::MAX {
                    let id = self.layers.find_or_add(self.position.clone())?;
                    let last_row = odd_below.min(self.position.odd_wins_below()) as usize / 2;
                    wanted
                        .push((id, horizon.rows(self.layers[id].rows().shapes).min(last_row + 1)));
                }
                self.extend(&wanted, odd_below)?;
            }
            let cells = if is_starting { &mut starting_cells } else { &mut deepening_cells };
            *cells += self.layer_work - before;
        }
    }

    /// For each even move, how many it leaves, if the moves are to be started in that order.
    /// Otherwise the least goes first.
    fn moves_left(&self) -> HashMap<u32, u32> {
        let is_ranked = self.goal == Goal::Outcome && RANKED_MOVES.contains(&self.even_moves.len());
        let left = |number| self.position.after(number).even_moves().len() as u32;
        let moves = self.even_moves.iter().filter(|_| is_ranked);
        moves.map(|&(number, _)| (number, left(number))).collect()
    }

    /// The layer that the even move `number` leads to, with its children listed.
    fn layer_after(&mut self, number: u32) -> Result<LayerId, Stop> {
        let id = self.layers.find_or_add(self.position.after(number))?;
        let index = self.even_moves.partition_point(|&(other, _)| other < number);
        self.even_moves[index].1 = Some(id);
        self.layers.add_children(id, self.resources)?;
        Ok(id)
    }

    /// The open layers that `roots` still depend on, and the rows that they get next.
    fn open_layers(&mut self, roots: &[LayerId], horizon: &Horizon) -> Vec<(LayerId, usize)> {
        let open = self.layers.decide(roots).into_iter();
        open.map(|id| (id, horizon.rows(self.layers[id].rows().shapes))).collect()
    }

    /// Starts the much smaller children of a large layer, until one is lost. The layer's own rows
    /// would need all of theirs, so nothing is wasted. Returns as [`extend`](Self::extend) does.
    fn try_small_replies(
        &mut self,
        id: LayerId,
        odd_below: u32,
        horizon: &Horizon,
    ) -> Result<bool, Stop> {
        self.layers.add_children(id, self.resources)?;
        let mut children = self.layers[id].children.clone();
        let is_lost = |layers: &Layers, child: LayerId| layers[child].is_lost == Some(true);
        if id.even_moves() <= SMALL_LAYER
            || children.iter().any(|&child| is_lost(self.layers, child))
        {
            return Ok(true);
        }
        children.retain(|child| 4 * child.even_moves() <= 3 * id.even_moves());
        children.sort_unstable();
        for child in children {
            self.resources.control.check()?;
            if self.layers[child].is_lost.is_none() && self.layers[child].rows().known() == 0 {
                if !self.try_small_replies(child, odd_below, horizon)? {
                    return Ok(false);
                }
                let wanted = self.open_layers(&[child], horizon);
                if !self.extend(&wanted, odd_below)? {
                    return Ok(false);
                }
            }
            self.layers.decide(&[child]);
            if is_lost(self.layers, child) {
                break;
            }
        }
        Ok(true)
    }

    /// Extends layers as `wanted`. In between, the finite search tries the odd moves below
    /// `odd_below`. If one of those wins, this ends early and returns false.
    fn extend(&mut self, wanted: &[(LayerId, usize)], odd_below: u32) -> Result<bool, Stop> {
        let control = &self.resources.control;
        let odd_below = odd_below.min(self.position.odd_wins_below());
        let has_rows = self.layers.has_rows(self.position);
        loop {
            let SmallOdd { last, last_wins, next_turn, .. } = self.small_odd;
            let takes_turns = !has_rows && !last_wins && last + 2 < odd_below;
            let work =
                if takes_turns { next_turn.saturating_sub(self.layer_work) } else { u64::MAX };
            let before = control.work();
            let result =
                control.within(work, || self.layers.extend(wanted.iter().copied(), self.resources));
            self.layer_work += control.work() - before;
            if result != Err(Stop::Requested) {
                return result.map(|()| true);
            }
            control.check()?;
            self.small_odd.take_turn(self.position, odd_below, self.resources);
            if self.small_odd.last_wins {
                return Ok(false);
            }
        }
    }

    fn known(&mut self) -> EvenAnalysis {
        self.layers.decide(&self.even_moves.iter().filter_map(|&(_, id)| id).collect::<Vec<_>>());
        let mut moves = Analysis::empty();
        for &(number, id) in &self.even_moves {
            match id.and_then(|id| self.layers[id].is_lost) {
                Some(true) => moves.winning.push(number),
                Some(false) => moves.losing.push(number),
                None => moves.undecided.push(number),
            }
        }
        let own = self.layers.find(self.position).map(|id| &self.layers[id]);
        let SmallOdd { last, last_wins, .. } = self.small_odd;
        let odd = match own.map_or(OddMoves::Open { decided_to: 1 }, |own| own.odd_moves()) {
            OddMoves::Open { .. } if last + 2 >= self.position.odd_wins_below() => {
                OddMoves::QuietEnd { above: self.position.largest_gap() }
            }
            OddMoves::Open { decided_to } => OddMoves::Open { decided_to: decided_to.max(last) },
            decided => decided,
        };
        if let Some(own) = own {
            moves.winning.extend(own.rows().lost_bases.iter().map(|&row| 2 * row as u32 + 1));
        }
        moves.winning.extend(last_wins.then_some(last));
        moves.winning.sort_unstable();
        moves.winning.dedup();
        moves.visited = self.resources.control.visited();
        EvenAnalysis { moves, odd }
    }
}

/// How far open layers are extended. Each gets about the same number of cells, so small ones, which
/// are cheap and may decide large ones, go deeper.
struct Horizon {
    first_rows: usize,
    cells: usize,
}

impl Horizon {
    fn raise(&mut self) {
        self.cells = self.cells.saturating_add(self.cells / 4);
    }

    /// Rounded down to a few steps, as each extension sets the layer up again.
    fn rows(&self, shapes: usize) -> usize {
        let rows = self.cells.checked_div(shapes).unwrap_or(0).max(1);
        let step = 1 << (rows.ilog2() - if rows < 1 << 12 { 0 } else { 2 });
        self.first_rows.max(rows / step * step)
    }
}
