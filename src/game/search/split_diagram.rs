//! The diagram of a whole sweep: a tree of forks, with separately built parts below it.
//!
//! Parts are what threads share out, and what is dropped to save memory.

use std::sync::Arc;

use super::Stop;
use super::diagram::{Diagram, NodeId};
use super::memory::{Budget, List};
use super::packed::Packed;
use crate::game::Position;

/// An index into the forks or into the parts.
#[derive(Clone, Copy)]
pub enum Link {
    Fork(u32),
    Part(u32),
}

/// A question above the parts.
#[derive(Clone, Copy)]
pub struct Fork {
    pub number: u32,
    pub taken: Link,
    pub skipped: Link,
}

pub struct Part {
    /// `None` until it is built, and again once it is dropped.
    pub diagram: Option<Arc<Diagram>>,
    /// The words of the diagram, while they are taken out of it to save memory.
    pub packed: Option<Box<Packed>>,
    /// How many numbers its largest position has available.
    pub largest_len: u32,
    /// Whether that position is lost, once the part is built. This outlives the diagram, so that
    /// the replies to every move of the root stay known.
    pub largest_is_lost: Option<bool>,
    /// The last pass that reads it, named by its move.
    pub last_pass: u32,
}

impl Part {
    pub fn new(largest: &Position, last_pass: u32) -> Self {
        let largest_len = largest.len() as u32;
        Self { diagram: None, packed: None, largest_len, largest_is_lost: None, last_pass }
    }

    pub fn forget(&mut self) {
        (self.diagram, self.packed) = (None, None);
    }

    pub fn pack(&mut self, budget: &Budget) -> Result<(), Stop> {
        if let Some(diagram) = self.diagram.as_mut().and_then(Arc::get_mut)
            && let Some(packed) = Packed::new(&diagram.words, budget)?
        {
            diagram.words = List::new(budget);
            self.packed = Some(Box::new(packed));
        }
        Ok(())
    }

    pub fn unpack(&mut self, budget: &Budget) -> Result<(), Stop> {
        if let Some(packed) = &self.packed {
            let diagram = self.diagram.as_mut().and_then(Arc::get_mut);
            diagram.expect("a packed part has no readers").words = packed.unpack(budget)?;
            self.packed = None;
        }
        Ok(())
    }
}

/// A place in the split diagram, from which to follow a position further.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub link: Link,
    /// A node of the part, if the cursor is known to have got further than its root.
    pub node: Option<NodeId>,
}

impl From<Link> for Cursor {
    fn from(link: Link) -> Self {
        Self { link, node: None }
    }
}

pub struct SplitDiagram {
    pub forks: List<Fork>,
    pub parts: List<Part>,
    /// Tables stand for the numbers from this one on.
    pub first_top: u32,
}

impl SplitDiagram {
    pub fn new(first_top: u32, budget: &Budget) -> Self {
        Self { forks: List::new(budget), parts: List::new(budget), first_top }
    }

    /// Where `cursor` goes if `number` is taken, and if it is not. It waits at the edge of a part,
    /// which may not be built yet; [`Diagram::follow`] catches up later.
    pub fn branches(&self, cursor: Cursor, number: u32) -> (Cursor, Cursor) {
        match cursor.link {
            Link::Fork(index) if self.forks[index as usize].number == number => {
                let Fork { taken, skipped, .. } = self.forks[index as usize];
                (taken.into(), skipped.into())
            }
            _ => (cursor, cursor),
        }
    }

    /// Whether a position below `link` is lost, unless that has been forgotten.
    pub fn is_lost(&self, mut link: Link, position: &Position) -> Option<bool> {
        let part = loop {
            match link {
                Link::Part(index) => break &self.parts[index as usize],
                Link::Fork(index) => {
                    let Fork { number, taken, skipped } = self.forks[index as usize];
                    link = if position.is_available(number) { skipped } else { taken };
                }
            }
        };
        match (&part.diagram, &part.packed) {
            (Some(diagram), None) => Some(diagram.is_lost(position, self.first_top)),
            _ => part.largest_is_lost.filter(|_| position.len() == part.largest_len as usize),
        }
    }
}
