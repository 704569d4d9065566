//! Memory that is counted against a limit, and whose lack is an error rather than an abort.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use memmap2::MmapMut;

use super::Stop;
use crate::machine;

/// How much the system must have to spare, for the small allocations that cannot report failure.
const HEADROOM: usize = 8 << 20;
/// The headroom is checked whenever the use has grown by this much.
const CHECK_INTERVAL: usize = 1 << 20;

/// The memory of one solver. Clones share one account.
#[derive(Clone)]
pub struct Budget(Arc<Account>);

struct Account {
    limit: usize,
    used: AtomicUsize,
    /// The bytes freed that the allocator may still hold on to.
    freed: AtomicUsize,
    /// Up to this use, the system was seen to have headroom.
    checked: AtomicUsize,
}

impl Budget {
    /// An eighth of `bytes` is set aside for the allocator: half for freed memory that it still
    /// holds, and half for its gaps and records.
    pub fn new(bytes: usize) -> Self {
        let limit = bytes - bytes / 8;
        Self(Arc::new(Account {
            limit,
            used: 0.into(),
            freed: 0.into(),
            checked: CHECK_INTERVAL.into(),
        }))
    }

    pub fn used(&self) -> usize {
        self.0.used.load(Relaxed)
    }

    pub fn claim(&self, bytes: usize) -> Result<Claim, Stop> {
        let mut claim = Claim::empty(self);
        claim.add(bytes)?;
        Ok(claim)
    }
}

/// Bytes taken from a budget, and returned to it on drop.
pub struct Claim {
    budget: Budget,
    bytes: usize,
}

impl Claim {
    pub fn empty(budget: &Budget) -> Self {
        Self { budget: budget.clone(), bytes: 0 }
    }

    pub fn add(&mut self, bytes: usize) -> Result<(), Stop> {
        let Account { limit, used, freed, checked } = &*self.budget.0;
        let within_limit = |used: usize| used.checked_add(bytes).filter(|sum| sum <= limit);
        let before = used.fetch_update(Relaxed, Relaxed, within_limit).map_err(|_| Stop::Memory)?;
        self.bytes += bytes;
        if freed.load(Relaxed) > limit - (before + bytes) + limit / 16 {
            freed.store(0, Relaxed);
            machine::return_freed_memory();
        }
        if before + bytes > checked.load(Relaxed) {
            // The mapping is never touched: it costs address space for a moment, and no memory.
            MmapMut::map_anon(bytes.saturating_add(HEADROOM)).map_err(|_| Stop::Memory)?;
            checked.store(before + bytes + CHECK_INTERVAL, Relaxed);
        }
        Ok(())
    }

    fn release(&mut self, bytes: usize) {
        self.bytes -= bytes;
        self.budget.0.used.fetch_sub(bytes, Relaxed);
        self.budget.0.freed.fetch_add(bytes, Relaxed);
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.release(self.bytes);
    }
}

/// A vector that grows only as far as the budget allows.
pub struct List<T> {
    items: Vec<T>,
    claim: Claim,
}

impl<T> List<T> {
    pub fn new(budget: &Budget) -> Self {
        Self { items: Vec::new(), claim: Claim::empty(budget) }
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), Stop> {
        self.reserve(1)?;
        self.items.push(item);
        Ok(())
    }

    #[inline]
    pub fn extend(&mut self, items: impl ExactSizeIterator<Item = T>) -> Result<(), Stop> {
        self.reserve(items.len())?;
        self.items.extend(items);
        Ok(())
    }

    /// Makes the list at least `len` long.
    #[inline]
    pub fn pad(&mut self, len: usize, filler: T) -> Result<(), Stop>
    where
        T: Clone,
    {
        if len > self.items.len() {
            self.reserve(len - self.items.len())?;
            self.items.resize(len, filler);
        }
        Ok(())
    }

    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    /// Makes room for `len` items in all, and no more.
    pub fn reserve_total(&mut self, len: usize) -> Result<(), Stop> {
        if len > self.items.capacity() { self.grow(len) } else { Ok(()) }
    }

    pub fn shrink_to_fit(&mut self) {
        self.items.shrink_to_fit();
        self.claim.release(self.claim.bytes - self.items.capacity() * size_of::<T>());
    }

    pub fn retain(&mut self, keep: impl FnMut(&mut T) -> bool) {
        self.items.retain_mut(keep);
    }

    #[inline]
    fn reserve(&mut self, more: usize) -> Result<(), Stop> {
        if more > self.items.capacity() - self.items.len() {
            return self.grow((self.items.len() + more).max(2 * self.items.capacity()));
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, capacity: usize) -> Result<(), Stop> {
        // The search indexes its lists with 32 bits.
        u32::try_from(capacity).map_err(|_| Stop::Memory)?;
        // The old claim stands until the items have moved.
        let claim = self.claim.budget.claim(capacity.saturating_mul(size_of::<T>()))?;
        self.items.try_reserve_exact(capacity - self.items.len()).map_err(|_| Stop::Memory)?;
        self.claim = claim;
        Ok(())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for List<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
