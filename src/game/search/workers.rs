//! Threads that work through the tasks of a plan.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::Stop;
use super::builder::{self, Input, Region, Scratch};
use super::diagram::Diagram;
use super::memory::List;
use super::plan::{Plan, Task};
use super::resources::Resources;
use super::split_diagram::{Part, SplitDiagram};

/// The builder's recursion is shallow.
const STACK_BYTES: usize = 256 << 10;
/// With fewer tasks than this for each, more threads would mostly wait.
const TASKS_PER_THREAD: usize = 8;

/// Builds the parts of `plan`, and returns the work that each task took.
///
/// While more than `keep_bytes` are in use, parts are dropped after their last reader.
pub fn run(
    plan: &Plan,
    diagram: &mut SplitDiagram,
    keep_bytes: usize,
    resources: &Resources,
) -> Result<List<u64>, Stop> {
    let budget = &resources.budget;
    let (mut readers, mut work) = (List::new(budget), List::new(budget));
    readers.pad(diagram.parts.len(), 0)?;
    work.pad(plan.tasks.len(), 0)?;
    for &(part, _) in plan.inputs.iter() {
        readers[part as usize] += 1;
    }
    let shared =
        Shared { parts: &mut diagram.parts, readers, work, next_task: 0, waiting: 0, stop: None };
    let workers = Workers {
        plan,
        first_top: diagram.first_top,
        keep_bytes,
        resources,
        shared: Mutex::new(shared),
        changed: Condvar::new(),
    };
    let threads = resources.threads.min(plan.tasks.len() / TASKS_PER_THREAD);
    on_threads(threads, resources, || workers.work())?;
    let shared = workers.shared.into_inner().unwrap_or_else(PoisonError::into_inner);
    shared.stop.map_or(Ok(shared.work), Err)
}

/// Runs `work` on the caller's thread, and on more of them up to `threads` in all.
pub fn on_threads(
    threads: usize,
    resources: &Resources,
    work: impl Fn() + Sync,
) -> Result<(), Stop> {
    let _stacks = resources.budget.claim(threads.saturating_sub(1) * STACK_BYTES)?;
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system refuses a thread, the others do its share.
            let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &work);
        }
        work();
    });
    Ok(())
}

struct Workers<'a> {
    plan: &'a Plan,
    first_top: u32,
    keep_bytes: usize,
    resources: &'a Resources,
    shared: Mutex<Shared<'a>>,
    /// A part was built, or the workers have to stop.
    changed: Condvar,
}

/// All that the threads share and change.
struct Shared<'a> {
    parts: &'a mut [Part],
    /// For each part, how many tasks have yet to fetch it.
    readers: List<u32>,
    work: List<u64>,
    next_task: usize,
    waiting: usize,
    stop: Option<Stop>,
}

impl<'a> Workers<'a> {
    fn work(&self) {
        let _guard = StopOnPanic(self);
        if let Err(stop) = self.take_tasks() {
            self.stop(stop);
        }
    }

    /// Tasks are taken in order, so the earliest unfinished one never waits.
    fn take_tasks(&self) -> Result<(), Stop> {
        let mut scratch = Scratch::new(&self.resources.budget);
        let mut inputs = List::new(&self.resources.budget);
        let mut shared = self.lock();
        while let Some(task) = self.plan.tasks.get(shared.next_task) {
            let index = shared.next_task;
            shared.next_task += 1;
            self.fetch(shared, task, &mut inputs)?;
            let region =
                Region { position: &task.position, start: task.start, first_top: self.first_top };
            let (diagram, work) = builder::build(region, &inputs, &mut scratch, self.resources)?;
            inputs.truncate(0);
            shared = self.publish(task, diagram);
            shared.work[index] = work;
        }
        Ok(())
    }

    /// Waits for the inputs of `task`, and releases the lock.
    fn fetch(
        &self,
        mut shared: MutexGuard<Shared>,
        task: &Task,
        inputs: &mut List<Input>,
    ) -> Result<(), Stop> {
        let short_of_memory = self.resources.budget.used() > self.keep_bytes;
        for &(index, node) in &self.plan.inputs[task.inputs.clone()] {
            let index = index as usize;
            let diagram = loop {
                shared.stop.map_or(Ok(()), Err)?;
                if let Some(diagram) = &shared.parts[index].diagram {
                    break Arc::clone(diagram);
                }
                shared.waiting += 1;
                shared = self.changed.wait(shared).unwrap_or_else(PoisonError::into_inner);
                shared.waiting -= 1;
            };
            shared.readers[index] -= 1;
            if short_of_memory
                && shared.readers[index] == 0
                && shared.parts[index].last_pass <= self.plan.last_pass
            {
                shared.parts[index].forget();
            }
            let node = node.unwrap_or(diagram.root);
            inputs.push((diagram, node))?;
        }
        Ok(())
    }

    fn publish(&self, task: &Task, diagram: Diagram) -> MutexGuard<'_, Shared<'a>> {
        let largest_is_lost = diagram.is_lost(&task.position, self.first_top);
        let diagram = Arc::new(diagram);
        let mut shared = self.lock();
        let part = &mut shared.parts[task.part as usize];
        (part.diagram, part.largest_is_lost) = (Some(diagram), Some(largest_is_lost));
        if shared.waiting > 0 {
            self.changed.notify_all();
        }
        shared
    }

    fn stop(&self, stop: Stop) {
        self.lock().stop.get_or_insert(stop);
        self.changed.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, Shared<'a>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Stops the workers if a thread panics, so that the panic surfaces rather than leave others waiting.
struct StopOnPanic<'a, 'b>(&'a Workers<'b>);

impl Drop for StopOnPanic<'_, '_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.stop(Stop::Requested);
        }
    }
}
