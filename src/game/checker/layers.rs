//! Checks the `layer` lines of a certificate, each after those that its even moves lead to.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::HashMap;

use super::budget::{Budget, at, fails, require};
use super::numbers::{Set, Sums};
use super::table::Table;
use crate::Error;
use crate::game::syntax::certificate::Layer;
use crate::report::LineBuf;

/// From row `start` on, each row equals the one `period` later, for ever.
#[derive(Clone, Copy)]
struct Tail {
    start: usize,
    period: usize,
}

pub struct Layers<'a, const W: usize> {
    lines: &'a [(Layer, LineBuf)],
    halves: Vec<Set<W>>,
    numbers: HashMap<Set<W>, usize>,
    /// The most gaps of a layer that reads this one. After those, its table is dropped.
    last_reader: Vec<u32>,
    tables: Vec<OnceLock<(Table<W>, Option<Tail>)>>,
}

impl<'a, const W: usize> Layers<'a, W> {
    /// Checks all that needs no rows.
    pub fn new(lines: &'a [(Layer, LineBuf)], budget: &Budget) -> Result<Self, Error> {
        budget.take(lines.len() * (4 * size_of::<Set<W>>() + 512))?;
        let (mut halves, mut numbers) = (Vec::new(), HashMap::default());
        for (number, (layer, line)) in lines.iter().enumerate() {
            budget.take(0)?;
            halves.push(Sums::half(&layer.numbers)?.set());
            let is_even = layer.numbers.iter().all(|number| number % 2 == 0);
            let is_new = numbers.insert(halves[number], number).is_none();
            require(is_even, || "a layer has an odd number".into()).map_err(at(line))?;
            require(is_new, || "the layer is listed twice".into()).map_err(at(line))?;
        }
        let tables = lines.iter().map(|_| OnceLock::new()).collect();
        let mut own = Self { lines, halves, numbers, last_reader: vec![0; lines.len()], tables };
        for (number, (_, line)) in lines.iter().enumerate() {
            budget.take(0)?;
            own.check_even_moves(number).map_err(at(line))?;
        }
        Ok(own)
    }

    fn child(&self, half: Set<W>, gap: usize) -> Result<usize, Error> {
        let child = self.numbers.get(&half.with_multiples(gap)).copied();
        child.ok_or_else(|| fails(&format!("the layer after {} is not listed", 2 * gap)))
    }

    fn check_even_moves(&mut self, number: usize) -> Result<(), Error> {
        let (layer, half) = (&self.lines[number].0, self.halves[number]);
        if let Some(even) = layer.won_with.filter(|number| number % 2 == 0) {
            let gap = usize::try_from(even / 2).unwrap_or(0);
            require(!half.has(gap), || format!("{even} is no move"))?;
            let is_lost = self.lines[self.child(half, gap)?].0.is_lost;
            require(is_lost, || format!("the layer after {even} is not listed as lost"))?;
        }
        if layer.rows == 0 {
            let has_odd_move = layer.won_with.is_some_and(|number| number % 2 == 1);
            let needs_rows = layer.is_lost || layer.period.is_some() || has_odd_move;
            return require(!needs_rows, || "that needs rows".into());
        }
        for gap in half.gaps() {
            let child = self.child(half, gap)?;
            self.last_reader[child] = self.last_reader[child].max(half.count_gaps());
            let is_refuted = !layer.is_lost || self.lines[child].0.won_with.is_some();
            require(is_refuted, || format!("the move {} has no reply", 2 * gap))?;
        }
        Ok(())
    }

    /// Finds the layer of the even ones among `played`, and has its table kept to the end.
    pub fn keep(&mut self, played: &[u64]) -> Result<usize, Error> {
        let number = self.numbers.get(&Sums::half(played)?.set());
        let number = *number.ok_or_else(|| fails("its layer is not listed"))?;
        self.last_reader[number] = u32::MAX;
        Ok(number)
    }

    /// Works out all rows. Layers with equally many gaps do not read each other, so threads share them.
    pub fn work_out(&mut self, budget: &Budget) -> Result<(), Error> {
        let gaps: Vec<u32> = self.halves.iter().map(|half| half.count_gaps()).collect();
        let mut order: Vec<usize> = (0..gaps.len()).collect();
        order.sort_by_key(|&number| gaps[number]);
        for level in order.chunk_by(|&a, &b| gaps[a] == gaps[b]) {
            let (next, failure) = (AtomicUsize::new(0), OnceLock::new());
            let work = || {
                while let Some(&number) = level.get(next.fetch_add(1, Relaxed)) {
                    if let Err(error) = self.check_rows(number, budget) {
                        _ = failure.set(at(&self.lines[number].1)(error));
                        next.store(level.len(), Relaxed);
                    }
                    budget.done.fetch_add(1, Relaxed);
                }
            };
            std::thread::scope(|scope| {
                for _ in 1..budget.threads.min(level.len()) {
                    _ = std::thread::Builder::new().spawn_scoped(scope, work);
                }
                work();
            });
            failure.into_inner().map_or(Ok(()), Err)?;
            for (table, &last_reader) in self.tables.iter_mut().zip(&self.last_reader) {
                if last_reader <= gaps[level[0]] {
                    budget.give_back(table.take().map_or(0, |(table, _)| table.bytes));
                }
            }
        }
        Ok(())
    }

    fn check_rows(&self, number: usize, budget: &Budget) -> Result<(), Error> {
        let (layer, half) = (&self.lines[number].0, self.halves[number]);
        let (rows, f) = (index(layer.rows), half.gaps().last().unwrap_or(0));
        if rows == 0 {
            return Ok(());
        }
        let (mut children, mut tails) = (Vec::new(), Vec::new());
        for gap in half.gaps() {
            let has_enough = |(table, tail): &&(Table<W>, Option<Tail>)| {
                table.rows >= rows || table.first_win.is_some() && tail.is_some()
            };
            let child = self.tables[self.child(half, gap)?].get().filter(has_enough);
            let too_few = || fails(&format!("the layer after {} has too few rows", 2 * gap));
            let (table, tail) = child.ok_or_else(too_few)?;
            children.push((gap, table));
            tails.push(*tail);
        }
        let table = Table::new(half, rows, &children, budget)?;

        // After a winning odd move and f more rows, every cell is won.
        let end = table.first_win.map(|row| row + f + 1).filter(|&end| end <= rows);
        let mut tail = end.map(|start| Tail { start, period: 1 });
        if let Some(row) = table.first_win.filter(|_| layer.is_lost || layer.period.is_some()) {
            return Err(fails(&format!("the move {} wins", 2 * row + 1)));
        }
        if let Some(period) = layer.period.map(index) {
            require((1..rows).contains(&period), || "the period does not fit the rows".into())?;
            // A row follows from the f rows before it and from the children's same row.
            let start = table.repeats_from(period);
            require(start + f + period <= rows, || "too few rows repeat".into())?;
            let fits = |own: Tail| period % own.period == 0 && own.start + period <= rows;
            let all_fit = tails.into_iter().all(|tail| tail.is_some_and(fits));
            require(all_fit, || "a layer after it is not shown to repeat in step".into())?;
            tail = Some(Tail { start, period });
        } else if layer.is_lost {
            let is_symmetric = 2 * half.count_gaps() as usize == f + 1;
            require(is_symmetric, || "the quiet end theorem does not apply".into())?;
            require(2 * rows > f, || format!("the rows do not reach the move {f}"))?;
        }
        if let Some(odd) = layer.won_with.filter(|number| number % 2 == 1) {
            let wins = table.is_lost(half, index(odd / 2));
            require(wins, || format!("the rows do not show that {odd} wins"))?;
        }
        _ = self.tables[number].set((table, tail));
        Ok(())
    }

    /// Checks that the position after `played` is lost. Its even numbers give the layer `number`.
    pub fn check_lost(&self, number: usize, played: &[u64]) -> Result<(), Error> {
        let (half, odd) = (self.halves[number], played.iter().filter(|&n| n % 2 == 1));
        let Some(row) = odd.clone().min().map(|least| index(least / 2)) else {
            return require(self.lines[number].0.is_lost, || "it is not listed as lost".into());
        };
        let shape = odd.fold(half, |shape, odd| shape.with_shifted(half, index(odd / 2) - row));
        let is_lost = self.tables[number].get().is_some_and(|(table, _)| table.is_lost(shape, row));
        require(is_lost, || "the rows of its layer do not show that it is lost".into())
    }
}

/// Too large a number stays too large.
fn index(number: u64) -> usize {
    usize::try_from(number).unwrap_or(usize::MAX)
}
