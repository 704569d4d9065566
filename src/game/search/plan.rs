//! Dividing passes into tasks. A *pass* covers the positions that follow from the root with a
//! given move as the least one played, and is named by that move.

use std::ops::Range;

use super::Stop;
use super::diagram::NodeId;
use super::memory::{Claim, List};
use super::resources::Resources;
use super::split_diagram::{Cursor, Fork, Link, Part, SplitDiagram};
use crate::game::Position;

/// The last pass of a part that every pass may read.
pub const NO_LAST_PASS: u32 = u32::MAX;

/// The least memory that an allocation takes, such as that of a task's position.
const ALLOCATION_BYTES: usize = 32;
/// For each thread; see `Planner::finish`.
const TASKS_PER_RUN: usize = 128;

/// The building of one part: the positions that differ from `position` only from `start` on.
pub struct Task {
    pub part: u32,
    pub position: Position,
    pub start: u32,
    /// How many numbers from `start` on are available.
    pub open: usize,
    /// A range of `Plan::inputs`.
    pub inputs: Range<usize>,
    /// Tasks of one level do not read each other's parts.
    level: u32,
}

pub struct Plan {
    pub last_pass: u32,
    /// Each after those whose parts it reads.
    pub tasks: List<Task>,
    /// Parts, and how far into each a cursor had got.
    pub inputs: List<(u32, Option<NodeId>)>,
    positions: Claim,
}

pub struct Planner<'a> {
    diagram: &'a mut SplitDiagram,
    resources: &'a Resources,
    /// A part has at most this many open numbers, or else only top ones.
    max_open: usize,
    first_part: u32,
    plan: Plan,
}

impl<'a> Planner<'a> {
    /// `max_open` must not exceed that of an earlier plan. A move leaves no more numbers open, so
    /// the forks then end no later where the move is taken, and every input is a part.
    pub fn new(max_open: usize, diagram: &'a mut SplitDiagram, resources: &'a Resources) -> Self {
        let budget = &resources.budget;
        let (tasks, inputs) = (List::new(budget), List::new(budget));
        let plan = Plan { last_pass: 0, tasks, inputs, positions: Claim::empty(budget) };
        Self { first_part: diagram.parts.len() as u32, diagram, resources, max_open, plan }
    }

    /// Adds the forks and the unbuilt parts of the pass of `number`, or of all the top moves if it
    /// is the first of them. `cursors` has one for each earlier pass, and moves past this one.
    pub fn add_pass(
        &mut self,
        root: &Position,
        number: u32,
        cursors: &mut List<Cursor>,
    ) -> Result<Link, Stop> {
        self.plan.last_pass = number;
        let position = if number < self.diagram.first_top { &root.after(number) } else { root };
        let if_taken = self.divide(cursors, number)?;
        let link = self.add_forks(position, number, if_taken, NO_LAST_PASS)?;
        cursors.push(link.into())?;
        Ok(link)
    }

    /// Orders the tasks. By level, neighbours can run at once; in the order of planning, the
    /// readers of a part are close together, so it can be dropped early. Runs give some of both.
    pub fn finish(mut self) -> Plan {
        let run = TASKS_PER_RUN.saturating_mul(self.resources.threads);
        self.plan
            .tasks
            .sort_unstable_by_key(|task| (task.part as usize / run, task.level, task.part));
        self.plan
    }

    /// The recursion of the builder, with a task in place of each small enough subtree.
    ///
    /// A move adds only one of the numbers taken on a path. So whatever reads a part has the
    /// first or the second of them taken already, and is built no later than the second's pass.
    fn add_forks(
        &mut self,
        position: &Position,
        start: u32,
        mut cursors: List<Cursor>,
        second_taken: u32,
    ) -> Result<Link, Stop> {
        let budget = &self.resources.budget;
        let mut pending = List::new(budget);
        let mut open = position.available().filter(|&number| number >= start).count();
        let mut numbers = position.available().skip_while(|&number| number < start);
        let mut link = loop {
            self.resources.control.check()?;
            let number = numbers.next().unwrap_or(u32::MAX).min(self.diagram.first_top);
            if open <= self.max_open || number == self.diagram.first_top {
                break self.task(position, number, open, &cursors, second_taken)?;
            }
            let if_taken = self.divide(&mut cursors, number)?;
            let taken = self.add_forks(
                &position.after(number),
                number,
                if_taken,
                second_taken.min(number),
            )?;
            pending.push((number, taken))?;
            cursors.push(taken.into())?;
            open -= 1;
        };
        for &(number, taken) in pending.iter().rev() {
            self.diagram.forks.push(Fork { number, taken, skipped: link })?;
            link = Link::Fork(self.diagram.forks.len() as u32 - 1);
        }
        Ok(link)
    }

    fn task(
        &mut self,
        position: &Position,
        start: u32,
        open: usize,
        cursors: &[Cursor],
        last_pass: u32,
    ) -> Result<Link, Stop> {
        let Plan { tasks, inputs, positions, .. } = &mut self.plan;
        let first_input = inputs.len();
        let mut level = 0;
        for cursor in cursors {
            let Link::Part(part) = cursor.link else {
                unreachable!("the forks end no later where one more number is taken");
            };
            inputs.push((part, cursor.node))?;
            if let Some(task) = part.checked_sub(self.first_part) {
                level = level.max(tasks[task as usize].level + 1);
            }
        }
        positions.add(ALLOCATION_BYTES + position.largest().unwrap_or(0) as usize / 8)?;
        let part = self.diagram.parts.len() as u32;
        self.diagram.parts.push(Part::new(position, last_pass))?;
        let (position, inputs) = (position.clone(), first_input..inputs.len());
        tasks.push(Task { part, position, start, open, inputs, level })?;
        Ok(Link::Part(part))
    }

    /// Moves `cursors` as if `number` is skipped, and returns them moved as if it is taken.
    fn divide(&self, cursors: &mut [Cursor], number: u32) -> Result<List<Cursor>, Stop> {
        let mut if_taken = List::new(&self.resources.budget);
        if_taken.extend(cursors.iter_mut().map(|cursor| {
            let taken;
            (taken, *cursor) = self.diagram.branches(*cursor, number);
            taken
        }))?;
        Ok(if_taken)
    }
}
