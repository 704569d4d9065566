//! Builds the diagram of the positions that agree on all numbers below some point.
//!
//! A move from one of these positions takes a number that the path to it has skipped. For each
//! such number the builder holds a *cursor* into the finished diagram in which that number is
//! taken instead, and moves it along with its own decisions. A cursor that reaches `WON` is
//! dropped. One that reaches `LOST` wins everything below. A position reached with no cursor left
//! has no winning move.

use std::ops::Range;
use std::sync::Arc;

use super::diagram::{self, Diagram, ENDS, LOST, Node, NodeId, TableRef, WON};
use super::memory::{Budget, List};
use super::resources::Resources;
use super::window::Window;
use super::{Control, Stop, table};
use crate::game::Position;

/// The work between two reports to the control: well under a millisecond.
const REPORT_INTERVAL: u64 = 1 << 16;
/// The source of a table that is part of the diagram being built.
const OWN: u32 = u32::MAX;

/// Which positions to build the diagram of: those that differ from `position` only from `start` on.
#[derive(Clone, Copy)]
pub struct Region<'a> {
    pub position: &'a Position,
    pub start: u32,
    pub first_top: u32,
}

/// A finished diagram, and a node in it on the way to the region.
pub type Input = (Arc<Diagram>, NodeId);

/// The space that one thread builds in.
pub struct Scratch {
    /// The ends, copies of the inputs' nodes, and then the new ones.
    nodes: List<Node>,
    words: List<u64>,
    /// One range for each level of the recursion.
    cursors: List<NodeId>,
    /// Numbers and their taken branches, waiting for their skipped ones.
    pending: List<(u32, NodeId)>,
}

impl Scratch {
    pub fn new(budget: &Budget) -> Self {
        Self {
            nodes: List::new(budget),
            words: List::new(budget),
            cursors: List::new(budget),
            pending: List::new(budget),
        }
    }

    /// Copies the subtrees of the inputs that concern `region`, and puts a cursor on each. One
    /// copy in sequence costs less than the cache misses it saves.
    fn import(
        &mut self,
        region: Region,
        inputs: &[Input],
        control: &Control,
    ) -> Result<Cursors, Stop> {
        self.nodes.truncate(0);
        self.words.truncate(0);
        self.cursors.truncate(0);
        self.pending.truncate(0);
        self.nodes.extend(ENDS.into_iter())?;
        for (source, (input, id)) in (0..).zip(inputs) {
            control.check()?;
            match input.follow(*id, region.position, region.start) {
                WON => {}
                LOST => return Ok(None),
                last => {
                    let (from, to) = (input.first_below(last), self.nodes.len() as NodeId);
                    let subtree = &input.nodes[from as usize..=last as usize];
                    self.nodes.extend(subtree.iter().map(|node| node.moved(from, to, source)))?;
                    self.cursors.push(diagram::moved(last, from, to))?;
                }
            }
        }
        Ok(Some(0..self.cursors.len()))
    }

    /// The nodes from `from` on, as a diagram that holds no more memory than it needs.
    fn export(&self, from: NodeId, root: NodeId, budget: &Budget) -> Result<Diagram, Stop> {
        let to = ENDS.len() as NodeId;
        let (mut nodes, mut words) = (List::new(budget), List::new(budget));
        let with_ends = &self.nodes[(from - to) as usize..];
        nodes.extend(with_ends.iter().map(|node| node.moved(from, to, OWN)))?;
        nodes[..ENDS.len()].copy_from_slice(&ENDS);
        words.extend(self.words.iter().copied())?;
        let _claim = budget.claim(size_of::<Diagram>())?;
        Ok(Diagram { nodes, words, root: diagram::moved(root, from, to), _claim })
    }
}

/// A range of `Scratch::cursors`, or `None` once one of them has reached `LOST`.
type Cursors = Option<Range<usize>>;

/// The diagram of `region`, and the work it took. There must be an input for each available
/// number below the region's start, unless it is known to lead to `WON`.
pub fn build(
    region: Region,
    inputs: &[Input],
    scratch: &mut Scratch,
    resources: &Resources,
) -> Result<(Diagram, u64), Stop> {
    let cursors = scratch.import(region, inputs, &resources.control)?;
    let first_new = scratch.nodes.len() as NodeId;
    let mut builder = Builder {
        scratch,
        inputs,
        resources,
        first_top: region.first_top,
        work: 0,
        reported_work: 0,
        visited: 0,
    };
    let root = match cursors {
        Some(cursors) => builder.wide(region.position, region.start, cursors)?,
        None => WON,
    };
    builder.report()?;
    let work = builder.work;
    Ok((scratch.export(first_new, root, &resources.budget)?, work))
}

struct Builder<'a> {
    scratch: &'a mut Scratch,
    inputs: &'a [Input],
    resources: &'a Resources,
    first_top: u32,
    /// In units of moving one cursor.
    work: u64,
    reported_work: u64,
    visited: u64,
}

impl Builder<'_> {
    /// Decides the numbers from `start` on, until the rest fit a window.
    ///
    /// Only taking recurses. The numbers taken on a path differ modulo the first of them, and no
    /// sweep gets as far as a first number in the hundreds, so the recursion is shallow.
    fn wide(
        &mut self,
        position: &Position,
        start: u32,
        mut cursors: Range<usize>,
    ) -> Result<NodeId, Stop> {
        let base = position.largest().unwrap_or(0).saturating_sub(u64::BITS - 1);
        self.add_work(position.len())?;
        let first_pending = self.scratch.pending.len();
        let mut numbers = position.available().skip_while(|&number| number < start);
        let mut id = loop {
            let Some(number) = numbers.next().filter(|&number| number < base) else {
                break self.narrow(Window::new(position, start.max(base), base), cursors)?;
            };
            let (if_taken, if_skipped) = self.divide(cursors, number)?;
            let taken = match if_taken {
                Some(cursors) => self.wide(&position.after(number), number, cursors)?,
                None => WON,
            };
            self.scratch.pending.push((number, taken))?;
            match self.add_cursor(if_skipped, taken) {
                Some(rest) => cursors = rest,
                None => break WON,
            }
        };
        for index in (first_pending..self.scratch.pending.len()).rev() {
            let (number, taken) = self.scratch.pending[index];
            id = self.question(number, taken, id)?;
        }
        self.scratch.pending.truncate(first_pending);
        Ok(id)
    }

    /// As `wide`, in registers. Nearly all of a search is spent here.
    fn narrow(&mut self, window: Window, cursors: Range<usize>) -> Result<NodeId, Stop> {
        if window.open == 0 {
            self.visited += 1;
            return Ok(LOST);
        }
        let number = window.least();
        if number >= self.first_top {
            return self.table(window, cursors);
        }
        let (if_taken, if_skipped) = self.divide(cursors, number)?;
        let taken = match if_taken {
            Some(cursors) => self.narrow(window.take_least(), cursors)?,
            None => WON,
        };
        let skipped = match self.add_cursor(if_skipped, taken) {
            Some(cursors) => self.narrow(window.skip_least(), cursors)?,
            None => WON,
        };
        self.question(number, taken, skipped)
    }

    /// Moves the cursors past `number`, both ways. Those for skipping it stay in place, and those
    /// for taking it go after them, leaving room for `add_cursor`.
    #[inline(always)]
    fn divide(&mut self, cursors: Range<usize>, number: u32) -> Result<(Cursors, Cursors), Stop> {
        self.visited += 1;
        self.add_work(cursors.len() + 4)?;
        let Scratch { nodes, cursors: stack, .. } = self.scratch;
        let mut if_skipped = cursors.start..cursors.start;
        let mut if_taken = cursors.end + 1..cursors.end + 1;
        stack.pad(if_taken.start + cursors.len(), WON)?;
        let (mut taken_wins, mut skipped_wins) = (false, false);
        let (nodes, stack) = (&nodes[..], &mut stack[..]);
        // The processor cannot guess which cursors live on, so this loop has no branch on that.
        for index in cursors {
            let id = stack[index];
            let (taken, skipped) = nodes[id as usize].branches(id, number);
            stack[if_taken.end] = taken;
            stack[if_skipped.end] = skipped;
            if_taken.end += usize::from(taken != WON);
            if_skipped.end += usize::from(skipped != WON);
            taken_wins |= taken == LOST;
            skipped_wins |= skipped == LOST;
        }
        Ok(((!taken_wins).then_some(if_taken), (!skipped_wins).then_some(if_skipped)))
    }

    /// Where a number is skipped, taking it is one more move, and `taken` is where that leads.
    #[inline(always)]
    fn add_cursor(&mut self, cursors: Cursors, taken: NodeId) -> Cursors {
        let cursors = cursors.filter(|_| taken != LOST)?;
        self.scratch.cursors[cursors.end] = taken;
        Some(cursors.start..cursors.end + usize::from(taken != WON))
    }

    #[inline(always)]
    fn question(&mut self, number: u32, taken: NodeId, skipped: NodeId) -> Result<NodeId, Stop> {
        if taken == WON && skipped == WON {
            return Ok(WON);
        }
        self.add_node(Node::question(number, taken, skipped))
    }

    /// Decides all top numbers at once. Every cursor has reached a table too.
    #[inline(never)]
    fn table(&mut self, window: Window, cursors: Range<usize>) -> Result<NodeId, Stop> {
        let top = (window.open >> (self.first_top - window.base)) as u32;
        let (start, len) = (self.scratch.words.len(), table::len(top));
        self.visited += 1 << top.count_ones();
        self.add_work((cursors.len() + 4) * (2 + len / 4))?;
        let Scratch { nodes, words, cursors: stack, .. } = self.scratch;
        words.pad(start + len, 0)?;
        let (own, new) = words.split_at_mut(start);
        let children = stack[cursors].iter().map(|&id| {
            let TableRef { top, source, start } = nodes[id as usize].as_table();
            let words = self.inputs.get(source as usize).map_or(&*own, |(input, _)| &input.words);
            (top, &words[start as usize..])
        });
        self.resources.cpu.run(table::Fill { words: new, top, taken: window.taken, children });
        if new.iter().all(|&word| word == 0) {
            words.truncate(start);
            return Ok(WON);
        }
        self.add_node(Node::table(TableRef { top, source: OWN, start: start as u32 }))
    }

    #[inline(always)]
    fn add_node(&mut self, node: Node) -> Result<NodeId, Stop> {
        self.scratch.nodes.push(node)?;
        Ok(self.scratch.nodes.len() as NodeId - 1)
    }

    #[inline(always)]
    fn add_work(&mut self, work: usize) -> Result<(), Stop> {
        self.work += work as u64;
        if self.work - self.reported_work > REPORT_INTERVAL { self.report() } else { Ok(()) }
    }

    #[cold]
    fn report(&mut self) -> Result<(), Stop> {
        self.resources.control.count_work(self.work - self.reported_work);
        self.reported_work = self.work;
        self.resources.control.count_visited(std::mem::take(&mut self.visited));
        self.resources.control.check()
    }
}
