//! A search in progress: one pass for each move of its root, from the least up.

use super::analysis::LEAST_MOVE;
use super::diagram::WON;
use super::memory::{Budget, List};
use super::plan::{NO_LAST_PASS, Plan, Planner};
use super::resources::Resources;
use super::split_diagram::{Cursor, Link, Part, SplitDiagram};
use super::task_size::TaskSize;
use super::{Stop, table, workers};
use crate::game::Position;

/// Up to this bound the whole game takes so little time that one sweep serves every position.
const SMALL_BOUND: u32 = 20;

/// Choices that affect speed and memory, never on the answer.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// How many top numbers the tables cover, given the largest number.
    pub top: fn(u32) -> u32,
    /// The work at which a task is worth splitting, for a root with so many moves.
    pub task_work: fn(u64) -> u64,
    /// While no more than this is in use, parts are kept after their last reader, for later questions.
    pub keep_bytes: usize,
    /// While more than this is in use, parts that wait for a later pass are packed.
    pub pack_bytes: usize,
}

impl Tuning {
    pub fn for_memory(limit: usize) -> Self {
        Self {
            top: table::best_top,
            // Setting up a task takes up to one walk along all moves for each move.
            task_work: |moves| (8 * moves * moves).max(1 << 17),
            keep_bytes: (limit / 4).min(16 << 20),
            pack_bytes: limit / 2,
        }
    }
}

pub struct Sweep {
    root: Position,
    tuning: Tuning,
    diagram: SplitDiagram,
    /// The passes so far, each by its move. The last pass has all the top moves.
    passes: List<(u32, Link)>,
    /// For the moves of those passes, where they lead when all numbers so far are skipped.
    cursors: List<Cursor>,
    task_size: TaskSize,
    /// False after the last pass, and after one that was cut short: it may have dropped its inputs.
    can_advance: bool,
}

impl Sweep {
    /// A sweep that covers `position`, in which 2 and 3 are available.
    pub fn new(position: &Position, mut tuning: Tuning, budget: &Budget) -> Self {
        let largest = position.largest().unwrap_or(0).max(SMALL_BOUND);
        let root = if largest == SMALL_BOUND {
            // It has to answer for all positions, so it must forget none.
            (tuning.keep_bytes, tuning.pack_bytes) = (usize::MAX, usize::MAX);
            Position::from_available(2..=SMALL_BOUND)
        } else {
            position.clone()
        };
        Self {
            task_size: TaskSize::new((tuning.task_work)(root.len() as u64)),
            root,
            tuning,
            diagram: SplitDiagram::new(largest + 1 - (tuning.top)(largest), budget),
            passes: List::new(budget),
            cursors: List::new(budget),
            can_advance: true,
        }
    }

    /// Whether `position` can follow from the root.
    pub fn covers(&self, position: &Position) -> bool {
        position.available().all(|number| self.root.is_available(number))
    }

    /// Whether more passes are a better way to analyse `position` than a sweep of its own.
    pub fn should_continue_for(&self, position: &Position) -> bool {
        self.can_advance && (self.root == *position || self.is_small())
    }

    fn is_small(&self) -> bool {
        self.root.largest() <= Some(SMALL_BOUND)
    }

    /// Whether a covered position is lost, if that is known.
    pub fn is_lost(&self, position: &Position) -> Option<bool> {
        let is_its_pass =
            |number| number == self.diagram.first_top || !position.is_available(number);
        let &(_, link) = self.passes.iter().find(|&&(number, _)| is_its_pass(number))?;
        self.diagram.is_lost(link, position)
    }

    /// Runs the next few passes.
    pub fn advance(&mut self, resources: &Resources) -> Result<(), Stop> {
        self.can_advance = false;
        let first_top = self.diagram.first_top;
        let least = self.passes.last().map_or(LEAST_MOVE, |&(number, _)| number + 1);
        let moves = (least..first_top).filter(|&number| self.root.is_available(number));
        let mut planner = Planner::new(self.task_size.max_open(), &mut self.diagram, resources);
        for number in moves.chain([first_top]).take(self.task_size.passes()) {
            self.passes.push((number, planner.add_pass(&self.root, number, &mut self.cursors)?))?;
        }
        let plan = planner.finish();
        self.make_room(&plan, resources)?;
        let keep_bytes = self.tuning.keep_bytes;
        let work = workers::run(&plan, &mut self.diagram, keep_bytes, resources)?;

        self.task_size.adjust(&plan.tasks, &work);
        self.catch_up_cursors(plan.last_pass + 1);
        if resources.budget.used() > keep_bytes {
            let unread =
                self.diagram.parts.iter_mut().filter(|part| part.last_pass <= plan.last_pass);
            unread.for_each(Part::forget);
        }
        self.can_advance = plan.last_pass < first_top;
        Ok(())
    }

    /// Unpacks the parts that `plan` reads. If memory is short, it first packs parts that later
    /// passes read, which may be among them.
    fn make_room(&mut self, plan: &Plan, resources: &Resources) -> Result<(), Stop> {
        let Resources { budget, control, .. } = resources;
        // Those without a last pass are small, and all passes read them.
        let can_wait =
            |part: &&mut Part| (plan.last_pass + 1..NO_LAST_PASS).contains(&part.last_pass);
        for part in self.diagram.parts.iter_mut().filter(can_wait) {
            if budget.used() <= self.tuning.pack_bytes {
                break;
            }
            control.check()?;
            part.pack(budget)?;
        }
        for &(part, _) in plan.inputs.iter() {
            control.check()?;
            self.diagram.parts[part as usize].unpack(budget)?;
        }
        Ok(())
    }

    /// Walks the cursors that are in parts up to `end`, so that later passes need not each do so.
    fn catch_up_cursors(&mut self, end: u32) {
        self.cursors.retain(|cursor| {
            if let Link::Part(index) = cursor.link
                && let Some(diagram) = &self.diagram.parts[index as usize].diagram
            {
                let node = cursor.node.unwrap_or(diagram.root);
                cursor.node = Some(diagram.follow(node, &self.root, end));
            }
            cursor.node != Some(WON)
        });
    }
}
