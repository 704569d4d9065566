//! Numbers the shapes of a layer, and says where each move takes each of them.
//!
//! No shape is ever written out or hashed. Without the least gap in it, a shape is an earlier one,
//! its *parent*, and whatever is asked of a shape follows from the same question about its parent.
//!
//! Of two shapes, the one with the least number in which they differ comes later. So the base
//! shape is number 0, subsets come first, and the shapes that two layers share are in one order.

use std::ops::Range;

use crate::game::even_position::EvenPosition;
use crate::game::search::Stop;
use crate::game::search::memory::{Budget, List};
use crate::game::search::resources::Resources;

/// The shapes whose least gap is `gap`.
pub struct Group {
    pub gap: usize,
    pub shapes: Range<usize>,
}

pub struct Shapes {
    /// By descending gap. The base shape is in none.
    pub groups: Vec<Group>,
    pub parents: List<u32>,
    pub largest_gap: usize,
    /// For each gap, the least shape that has it and all of a given shape. Empty for a number
    /// that is no gap.
    with: Vec<List<u32>>,
    work_space: List<u32>,
}

impl Shapes {
    pub fn new(budget: &Budget) -> Self {
        let (parents, work_space) = (List::new(budget), List::new(budget));
        Self { groups: Vec::new(), parents, largest_gap: 0, with: Vec::new(), work_space }
    }

    pub fn len(&self) -> usize {
        self.parents.len()
    }

    /// Where adding `number` takes each shape, or `None` if every shape has it.
    pub fn with(&self, number: usize) -> Option<&[u32]> {
        self.with.get(number).map(|column| &column[..]).filter(|column| !column.is_empty())
    }

    /// Replaces the shapes by those of `layer`.
    pub fn list(&mut self, layer: &EvenPosition, resources: &Resources) -> Result<(), Stop> {
        self.largest_gap = layer.largest_gap() as usize;
        let columns = self.with.len().max(self.largest_gap + 1);
        self.with.resize_with(columns, || List::new(&resources.budget));
        self.with.iter_mut().for_each(|column| column.truncate(0));
        self.groups.clear();
        self.parents.truncate(0);
        self.parents.push(0)?;
        let generators = small_generators(layer);
        for gap in (1..=layer.largest_gap()).rev().filter(|&number| layer.is_gap(number)) {
            self.add_group(gap as usize, &generators, resources)?;
        }
        Ok(())
    }

    fn add_group(
        &mut self,
        gap: usize,
        generators: &[usize],
        resources: &Resources,
    ) -> Result<(), Stop> {
        let Self { groups, parents, with, work_space: children, .. } = self;
        let start = parents.len();
        let (lower, higher) = with.split_at_mut(gap + 1);
        let column = &mut lower[gap];
        // First add all that the gap forces. A shape that has those already is a parent.
        column.extend(0..start as u32)?;
        for forced in generators.iter().filter_map(|generator| higher.get(generator - 1)) {
            if !forced.is_empty() {
                map_in_place(column, forced);
            }
        }
        children.pad(start, 0)?;
        parents.pad(2 * start + 1, 0)?;
        let mut end = start;
        for ((shape, &completed), child) in (0..).zip(column.iter()).zip(children.iter_mut()) {
            (parents[end], *child) = (shape, end as u32);
            end += usize::from(completed == shape);
        }
        parents.truncate(end);
        map_in_place(column, children);
        column.extend(start as u32..end as u32)?;
        for other in higher.iter_mut().filter(|other| !other.is_empty()) {
            resources.control.check()?;
            other.pad(end, 0)?;
            let (old, new) = other.split_at_mut(start);
            from_parents(new, &parents[start..], old, Some(column));
        }
        groups.push(Group { gap, shapes: start..end });
        Ok(())
    }

    /// Sets `targets` to where an odd move takes each shape if it is `2 * distance` below the least
    /// odd number played.
    pub fn after_smaller_odd(&self, distance: usize, targets: &mut [u32]) {
        targets[0] = self.with(distance).map_or(0, |column| column[0]);
        for Group { gap, shapes } in &self.groups {
            let (old, new) = targets[..shapes.end].split_at_mut(shapes.start);
            from_parents(new, &self.parents[shapes.clone()], old, self.with(gap + distance));
        }
    }

    /// Sets `targets` to where the even move `2 * step` takes each shape, as shapes of the layer
    /// that it leads to.
    pub fn after_even(&mut self, step: usize, targets: &mut [u32]) -> Result<(), Stop> {
        // Once a multiple of the step is no gap, a shape has the later sums by the earlier ones.
        let sums = 1 + (1..).take_while(|times| self.with(times * step).is_some()).count();
        let forced = |first: usize| {
            (0..sums).map(move |times| first + times * step).filter_map(|number| self.with(number))
        };
        targets[0] = forced(step).fold(0, |shape, column| column[shape as usize]);
        for Group { gap, shapes } in &self.groups {
            let (old, new) = targets[..shapes.end].split_at_mut(shapes.start);
            let mut columns = forced(*gap);
            from_parents(new, &self.parents[shapes.clone()], old, columns.next());
            columns.for_each(|column| map_in_place(new, column));
        }
        // The other layer's shapes are those that the move leaves as they are.
        self.work_space.pad(targets.len(), 0)?;
        let mut count = 0;
        for ((shape, &target), rank) in (0..).zip(&*targets).zip(self.work_space.iter_mut()) {
            *rank = count;
            count += u32::from(target == shape);
        }
        map_in_place(targets, &self.work_space);
        Ok(())
    }
}

/// Gives each shape its parent's value in `old`, passed through `column` if there is one.
#[inline]
fn from_parents(new: &mut [u32], parents: &[u32], old: &[u32], column: Option<&[u32]>) {
    let pairs = new.iter_mut().zip(parents);
    match column {
        Some(column) => {
            pairs.for_each(|(new, &parent)| *new = column[old[parent as usize] as usize])
        }
        None => pairs.for_each(|(new, &parent)| *new = old[parent as usize]),
    }
}

#[inline]
fn map_in_place(shapes: &mut [u32], column: &[u32]) {
    shapes.iter_mut().for_each(|shape| *shape = column[*shape as usize]);
}

/// The minimal generators of the half that are small enough to lead from one gap to another.
pub fn small_generators(layer: &EvenPosition) -> Vec<usize> {
    let halves = layer.generators().into_iter().map(|number| number / 2);
    halves.take_while(|&half| half < layer.largest_gap()).map(|half| half as usize).collect()
}
