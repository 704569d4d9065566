//! A search in progress: one pass for each move of its root, from the least up.

use super::atlas::{Atlas, Cursor, Link};
use super::diagram::WON;
use super::memory::{Budget, List};
use super::pass::{self, Plan, Planner};
use super::{LEAST_MOVE, Position, Resources, Stop, crew, table};

/// Up to this bound the whole game takes so little time that one sweep serves every position.
const SMALL_BOUND: u32 = 20;
/// A task may always be this share of its pass: that is fine enough to keep threads busy.
const TASKS_PER_PASS: u64 = 256;

/// Choices that bear on speed and memory, never on the answer.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// How many top numbers the tables cover, for a given root.
    pub top: fn(&Position) -> u32,
    /// The work at which a task is worth splitting, for a root with so many moves.
    pub task_work: fn(u64) -> u64,
    /// While no more than this is in use, spent parts are kept for later questions.
    pub keep_bytes: usize,
}

impl Tuning {
    pub fn for_memory(limit: usize) -> Self {
        Self {
            top: table::best_top,
            // Setting up a task takes up to one walk along all moves for each move.
            task_work: |moves| (8 * moves * moves).max(1 << 17),
            keep_bytes: (limit / 4).min(16 << 20),
        }
    }
}

pub struct Sweep {
    root: Position,
    tuning: Tuning,
    atlas: Atlas,
    /// The finished passes, each by its move. The last pass has all the top moves.
    passes: List<(u32, Link)>,
    /// For the moves of those passes, where they lead when all numbers so far are skipped.
    cursors: List<Cursor>,
    /// See `Planner::new`.
    max_open: usize,
    /// False after the last pass, and after one that was cut short: it may have dropped its inputs.
    can_advance: bool,
}

impl Sweep {
    /// A sweep that covers `position`, in which 2 and 3 are available.
    pub fn new(position: &Position, tuning: Tuning, budget: &Budget) -> Self {
        let largest = position.largest().unwrap_or(0);
        let root =
            if largest <= SMALL_BOUND { Position::opening(SMALL_BOUND) } else { position.clone() };
        let first_top = largest.max(SMALL_BOUND) + 1 - (tuning.top)(&root);
        Self {
            root,
            tuning,
            atlas: Atlas::new(first_top, budget),
            passes: List::new(budget),
            cursors: List::new(budget),
            max_open: usize::MAX,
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
        let is_its_pass = |number| number == self.atlas.first_top || !position.is_available(number);
        let &(_, link) = self.passes.iter().find(|&&(number, _)| is_its_pass(number))?;
        self.atlas.is_lost(link, position)
    }

    /// Runs the next pass.
    pub fn advance(&mut self, resources: &Resources) -> Result<(), Stop> {
        self.can_advance = false;
        let first_top = self.atlas.first_top;
        let least = self.passes.last().map_or(LEAST_MOVE, |&(number, _)| number + 1);
        let number =
            (least..first_top).find(|&number| self.root.is_available(number)).unwrap_or(first_top);
        let position = if number < first_top { self.root.after(number) } else { self.root.clone() };

        let if_taken = pass::divide(&self.atlas, &mut self.cursors, number, resources)?;
        let (link, plan) = Planner::new(number, self.max_open, &mut self.atlas, resources)
            .plan(&position, if_taken)?;
        let keep_bytes = if self.is_small() { usize::MAX } else { self.tuning.keep_bytes };
        let work = crew::run(&plan, &mut self.atlas, keep_bytes, resources)?;
        self.passes.push((number, link))?;
        self.cursors.push(link.into())?;

        self.catch_up_cursors(number + 1);
        self.refine_tasks(&plan, &work);
        if resources.budget.used() > keep_bytes {
            let spent = self.atlas.parts.iter_mut().filter(|part| part.last_pass <= number);
            spent.for_each(|part| part.diagram = None);
        }
        self.can_advance = number < first_top;
        Ok(())
    }

    /// Walks the cursors that are in parts up to `end`, so that later passes need not each do so.
    fn catch_up_cursors(&mut self, end: u32) {
        self.cursors.retain(|cursor| {
            if let Link::Part(index) = cursor.link
                && let Some(diagram) = &self.atlas.parts[index as usize].diagram
            {
                let node = cursor.node.unwrap_or(diagram.root);
                cursor.node = Some(diagram.follow(node, &self.root, end));
            }
            cursor.node != Some(WON)
        });
    }

    /// Makes later tasks smaller if some of this pass were too large. Their work grows about
    /// exponentially with their open numbers, at a rate that only measuring tells.
    fn refine_tasks(&mut self, plan: &Plan, work: &[u64]) {
        let share = work.iter().sum::<u64>() / TASKS_PER_PASS;
        let wanted = (self.tuning.task_work)(self.root.len() as u64).max(share);
        for (task, &work) in plan.tasks.iter().zip(work).filter(|&(_, &work)| work > wanted) {
            let open = task.open as f64 * (wanted as f64).log(work as f64);
            self.max_open = self.max_open.min(open as usize);
        }
    }
}
