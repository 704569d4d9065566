//! Runs work on several threads.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

/// Each thread holds a few megabytes, and writing is serial: more would not pay.
pub const MOST_THREADS: usize = 8;

/// Runs `work` on this thread and on others, and returns what each returns.
pub fn on_threads<T: Send>(threads: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        // A thread that cannot start only leaves more work for the others.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, &work).ok();
        let others: Vec<_> = (1..threads).filter_map(spawn).collect();
        let own = work();
        let joined = others
            .into_iter()
            .map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        [own].into_iter().chain(joined).collect()
    })
}

/// `work` of each item, in the items' order.
pub fn in_parallel<I: Send, T: Send>(
    items: impl Iterator<Item = I> + Send,
    threads: usize,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    let threads = threads.min(items.size_hint().1.unwrap_or(threads));
    let items = Mutex::new(items.enumerate());
    let next = || lock(&items).next();
    let own = || std::iter::from_fn(next).map(|(index, item)| (index, work(item))).collect();
    let mut results: Vec<_> = on_threads::<Vec<_>>(threads, own).into_iter().flatten().collect();
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// A panic on another thread is on its way to the caller, so what it left behind does not matter.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
