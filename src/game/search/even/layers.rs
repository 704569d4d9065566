//! All layers met so far, and the threads that extend them.
//!
//! A layer does not depend on the position that it was met in, so later searches reuse it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Mutex, OnceLock, PoisonError, RwLock, RwLockReadGuard};

use super::OddMoves;
use super::recurrence::{AddRows, Scratch};
use super::rows::{Period, Rows};
use crate::game::even_position::EvenPosition;
use crate::game::search::memory::{Budget, Claim, List};
use crate::game::search::resources::Resources;
use crate::game::search::{Stop, workers};

/// The odd moves of later rows would not fit 32 bits.
const MAX_ROWS: usize = (1 << 31) - (1 << 16);
/// A layer's small allocations, and its entries in the index and in a plan.
const BYTES_PER_LAYER: usize = 320;
/// Finding a child takes as long as this many cells.
const WORK_PER_CHILD: u64 = 32;
/// With fewer layers than this for each, more threads would mostly wait.
const LAYERS_PER_THREAD: usize = 2;

/// Ordered by the number of even moves, so that a layer comes after its children.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LayerId {
    even_moves: u32,
    index: u32,
}

impl LayerId {
    pub fn even_moves(self) -> u32 {
        self.even_moves
    }
}

pub struct Layer {
    pub position: EvenPosition,
    /// Where each even move leads. Empty until the layer is first asked about.
    pub children: Vec<LayerId>,
    /// Whether the position is lost, as of the last [`Layers::decide`] that reached it.
    pub is_lost: Option<bool>,
    rows: RwLock<Rows>,
    claim: Claim,
}

impl Layer {
    pub fn rows(&self) -> RwLockReadGuard<'_, Rows> {
        self.rows.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// What is known of the odd moves, besides those that win.
    pub fn odd_moves(&self) -> OddMoves {
        let (rows, largest_gap) = (self.rows(), self.position.largest_gap());
        let odd = |row: usize| 2 * row as u32 + 1;
        if self.position.is_short() && rows.known() > largest_gap as usize / 2 {
            return OddMoves::QuietEnd { above: largest_gap };
        }
        match (rows.tail(), rows.lost_bases.first()) {
            (Some(_), Some(&row)) => {
                OddMoves::Refuted { reply: odd(row), above: odd(row) + 2 * largest_gap }
            }
            (Some(Period { length, .. }), None) => OddMoves::Periodic {
                start: odd(rows.inputs_repeat_from),
                period: 2 * length as u32,
            },
            (None, _) => OddMoves::Open { decided_to: odd(rows.known().saturating_sub(1)) },
        }
    }
}

pub struct Layers {
    layers: List<Layer>,
    ids: HashMap<EvenPosition, LayerId>,
    budget: Budget,
}

impl std::ops::Index<LayerId> for Layers {
    type Output = Layer;

    fn index(&self, id: LayerId) -> &Layer {
        &self.layers[id.index as usize]
    }
}

impl Layers {
    pub fn new(budget: &Budget) -> Self {
        Self { layers: List::new(budget), ids: HashMap::new(), budget: budget.clone() }
    }

    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// Drops the layers that are not needed, and says whether there were any. The children of a
    /// layer that is needed must be needed too.
    pub fn retain(&mut self, is_needed: impl Fn(&EvenPosition) -> bool) -> bool {
        let (mut indices, mut kept) = (Vec::new(), 0);
        self.layers.retain(|layer| {
            let is_kept = is_needed(&layer.position);
            indices.push(is_kept.then_some(kept));
            kept += u32::from(is_kept);
            is_kept
        });
        self.layers.shrink_to_fit();
        let renumber = |id: &mut LayerId| indices[id.index as usize].map(|new| id.index = new);
        self.ids.retain(|_, id| renumber(id).is_some());
        self.ids.shrink_to_fit();
        for child in self.layers.iter_mut().flat_map(|layer| &mut layer.children) {
            renumber(child).expect("the children of a kept layer are kept");
        }
        self.layers.len() < indices.len()
    }

    /// Lets single cells of the layer be read.
    pub fn unpack(&mut self, id: LayerId) -> Result<(), Stop> {
        let rows = self.layers[id.index as usize].rows.get_mut();
        rows.unwrap_or_else(PoisonError::into_inner).unpack(&self.budget)
    }

    pub fn find(&self, position: &EvenPosition) -> Option<LayerId> {
        self.ids.get(position).copied()
    }

    pub fn has_rows(&self, position: &EvenPosition) -> bool {
        self.find(position).is_some_and(|id| self[id].rows().known() > 0)
    }

    pub fn find_or_add(&mut self, position: EvenPosition) -> Result<LayerId, Stop> {
        if let Some(id) = self.find(&position) {
            return Ok(id);
        }
        let largest_gap = position.largest_gap() as usize;
        let claim = self.budget.claim(BYTES_PER_LAYER + largest_gap / 2)?;
        self.ids.try_reserve(1).map_err(|_| Stop::Memory)?;
        let even_moves = position.even_moves().len() as u32;
        let id = LayerId { even_moves, index: self.layers.len() as u32 };
        self.layers.push(Layer {
            position: position.clone(),
            children: Vec::new(),
            is_lost: None,
            rows: RwLock::new(Rows::new(largest_gap, &self.budget)),
            claim,
        })?;
        self.ids.insert(position, id);
        Ok(id)
    }

    pub fn add_children(&mut self, id: LayerId, resources: &Resources) -> Result<(), Stop> {
        if self[id].children.is_empty() {
            let bytes = id.even_moves as usize * size_of::<LayerId>();
            self.layers[id.index as usize].claim.add(bytes)?;
            let position = self[id].position.clone();
            let mut children = Vec::with_capacity(id.even_moves as usize);
            for number in position.even_moves().available() {
                resources.control.check()?;
                resources.control.count_work(WORK_PER_CHILD);
                children.push(self.find_or_add(position.after(number))?);
            }
            self.layers[id.index as usize].children = children;
        }
        Ok(())
    }

    /// Decides `roots` as far as the rows so far allow. Returns the layers whose odd moves are
    /// still open, and that an undecided root depends on.
    pub fn decide(&mut self, roots: &[LayerId]) -> Vec<LayerId> {
        let is_open = |layer: &Layer| matches!(layer.odd_moves(), OddMoves::Open { .. });
        for id in self.undecided_from(roots) {
            let layer = &self[id];
            let mut children = layer.children.iter().map(|&child| self[child].is_lost);
            let is_won = !layer.rows().lost_bases.is_empty()
                || children.clone().any(|is_lost| is_lost == Some(true));
            // A layer whose odd moves are not open has rows, and so has its children listed.
            let is_decided = is_won || !is_open(layer) && children.all(|child| child.is_some());
            self.layers[id.index as usize].is_lost = is_decided.then_some(!is_won);
        }
        self.undecided_from(roots).into_iter().filter(|&id| is_open(&self[id])).collect()
    }

    /// The undecided layers that `roots` lead to through undecided ones.
    fn undecided_from(&self, roots: &[LayerId]) -> BTreeSet<LayerId> {
        let (mut found, mut pending) = (BTreeSet::new(), roots.to_vec());
        while let Some(id) = pending.pop() {
            let layer = &self[id];
            if layer.is_lost.is_none() && found.insert(id) && layer.rows().lost_bases.is_empty() {
                pending.extend(&layer.children);
            }
        }
        found
    }

    /// Gives each layer at least the rows that are `wanted` of it.
    pub fn extend(
        &mut self,
        wanted: impl IntoIterator<Item = (LayerId, usize)>,
        resources: &Resources,
    ) -> Result<(), Stop> {
        let plan = self.plan(wanted.into_iter().collect(), resources)?;
        let threads = resources.threads.min(plan.len() / LAYERS_PER_THREAD);
        let (plan, stop) = (Mutex::new(plan), OnceLock::new());
        workers::on_threads(threads, resources, || {
            if let Err(cause) = self.work(&plan, resources) {
                _ = stop.set(cause);
                plan.lock().unwrap_or_else(PoisonError::into_inner).clear();
            }
        })?;
        stop.into_inner().map_or(Ok(()), Err)
    }

    /// The layers to extend and their rows, parents first.
    fn plan(
        &mut self,
        mut wanted: BTreeMap<LayerId, usize>,
        resources: &Resources,
    ) -> Result<Vec<(LayerId, usize)>, Stop> {
        let mut plan = Vec::new();
        while let Some((id, rows)) = wanted.pop_last() {
            if rows <= self[id].rows().known() {
                continue;
            }
            let rows = self[id].rows().end().unwrap_or(rows);
            if rows > MAX_ROWS {
                return Err(Stop::Memory);
            }
            self.add_children(id, resources)?;
            plan.push((id, rows));
            for &child in &self[id].children {
                if rows > self[child].rows().known() {
                    let most = wanted.entry(child).or_default();
                    *most = rows.max(*most);
                }
            }
        }
        Ok(plan)
    }

    /// Extends layers from the end of `plan`. Each is locked before the plan is released, so a
    /// thread that takes its parent waits for it.
    fn work(&self, plan: &Mutex<Vec<(LayerId, usize)>>, resources: &Resources) -> Result<(), Stop> {
        let scratch = &mut Scratch::new(&resources.budget);
        loop {
            let mut plan = plan.lock().unwrap_or_else(PoisonError::into_inner);
            let Some((id, wanted)) = plan.pop() else {
                return Ok(());
            };
            let Layer { position: layer, children, rows, .. } = &self[id];
            let rows = &mut *rows.write().unwrap_or_else(PoisonError::into_inner);
            drop(plan);
            let guards: Vec<_> = children.iter().map(|&child| self[child].rows()).collect();
            let children = &guards.iter().map(|guard| &**guard).collect::<Vec<_>>();
            resources.cpu.run(AddRows { layer, rows, children, wanted, scratch, resources })?;
        }
    }
}
