//! A set of lost positions as a decision tree that asks, of each number in turn, "is it taken?"
//!
//! The numbers ascend along a path, and one that the answers so far already force is not asked
//! about. Branches without a lost position are cut off, which is most of them.

use super::memory::{Claim, List};
use super::table;
use crate::game::Position;
use crate::game::position::ones;

/// The index of a node, or one of the two ends.
pub type NodeId = u32;

/// The end at which no position is lost.
pub const WON: NodeId = 0;
/// The end at which the position is lost. No number is left to ask about.
pub const LOST: NodeId = 1;
/// The ends have nodes too, so that a walk can read any node before it looks at its kind.
pub const ENDS: [Node; 2] = [Node { label: TABLE, taken: 0, skipped: 0 }; 2];

/// Marks the label of a node that is no question, and makes it larger than any number.
const TABLE: u32 = 1 << 31;

/// A question, or a [table] that answers all those about the top numbers at once.
#[derive(Clone, Copy)]
pub struct Node {
    /// The number asked about, or `TABLE` and the available top numbers.
    label: u32,
    /// The two answers. A table keeps the `start` and `source` of its [`TableRef`] in them.
    taken: u32,
    skipped: u32,
}

/// Where the words of a table are.
#[derive(Clone, Copy)]
pub struct TableRef {
    /// The available top numbers; bit 0 stands for the first top number.
    pub top: u32,
    /// Which diagram has the words, while a builder reads several.
    pub source: u32,
    pub start: u32,
}

impl Node {
    pub fn question(number: u32, taken: NodeId, skipped: NodeId) -> Self {
        Self { label: number, taken, skipped }
    }

    pub fn table(TableRef { top, source, start }: TableRef) -> Self {
        Self { label: TABLE | top, taken: start, skipped: source }
    }

    pub fn as_table(self) -> TableRef {
        TableRef { top: self.label & !TABLE, source: self.skipped, start: self.taken }
    }

    /// Where a walk at this node, whose id is `id`, goes if `number` is taken and if it is not.
    /// If the node is about a later number, then this one is forced and the walk stays.
    #[inline]
    pub fn branches(self, id: NodeId, number: u32) -> (NodeId, NodeId) {
        std::hint::select_unpredictable(self.label == number, (self.taken, self.skipped), (id, id))
    }

    /// This node for a copy of its tree that starts at `to` instead of `from`.
    #[inline]
    pub fn moved(self, from: NodeId, to: NodeId, source: u32) -> Self {
        let id = |id| moved(id, from, to);
        let (taken, skipped) = if self.label < TABLE {
            (id(self.taken), id(self.skipped))
        } else {
            (self.taken, source)
        };
        Self { taken, skipped, ..self }
    }
}

#[inline]
pub fn moved(id: NodeId, from: NodeId, to: NodeId) -> NodeId {
    if id <= LOST { id } else { id.wrapping_sub(from).wrapping_add(to) }
}

pub struct Diagram {
    /// The ends, and then each node after its branches, so that a subtree is a range.
    pub nodes: List<Node>,
    pub words: List<u64>,
    pub root: NodeId,
    /// For this value itself, as a search can have millions of small ones.
    pub _claim: Claim,
}

impl Diagram {
    /// Walks on from `id`, answering the questions about numbers below `end` as `position` does.
    pub fn follow(&self, mut id: NodeId, position: &Position, end: u32) -> NodeId {
        loop {
            let Node { label, taken, skipped } = self.nodes[id as usize];
            if label >= end {
                return id;
            }
            id = if position.is_available(label) { skipped } else { taken };
        }
    }

    /// The first node of the subtree whose last is `id`.
    pub fn first_below(&self, mut id: NodeId) -> NodeId {
        loop {
            let Node { label, taken, skipped } = self.nodes[id as usize];
            match [taken, skipped].into_iter().find(|&branch| branch > LOST) {
                Some(branch) if label < TABLE => id = branch,
                _ => return id,
            }
        }
    }

    pub fn is_lost(&self, position: &Position, first_top: u32) -> bool {
        let id = self.follow(self.root, position, first_top);
        if id <= LOST {
            return id == LOST;
        }
        let TableRef { top, start, .. } = self.nodes[id as usize].as_table();
        let taken = ones(top.into()).map(|bit| !position.is_available(first_top + bit));
        table::is_set(&self.words[start as usize..], taken)
    }
}
