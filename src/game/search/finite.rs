//! Decides single moves of a position that has finitely many, by starting and advancing sweeps.

use super::Stop;
use super::analysis::LEAST_MOVE;
use super::resources::Resources;
use super::sweep::{Sweep, Tuning};
use crate::game::Position;

/// Whether `number` wins `position`. A `sweep` that is given must cover the position.
pub fn wins(
    position: &Position,
    number: u32,
    sweep: &mut Option<Sweep>,
    tuning: Tuning,
    resources: &Resources,
) -> Result<bool, Stop> {
    // 2 and 3 together leave nothing, and no larger move takes either. So while both are
    // available each loses to the other, and once one is taken only the other wins.
    if !(position.is_available(2) && position.is_available(3)) {
        return Ok(number < LEAST_MOVE);
    }
    if number < LEAST_MOVE {
        return Ok(false);
    }
    let child = position.after(number);
    loop {
        if let Some(lost) = sweep.as_ref().and_then(|sweep| sweep.is_lost(&child)) {
            return Ok(lost);
        }
        resources.control.check()?;
        match sweep {
            Some(sweep) if sweep.should_continue_for(position) => sweep.advance(resources)?,
            _ => *sweep = Some(Sweep::new(position, tuning, &resources.budget)),
        }
    }
}

/// Whether `position` is lost, if `work` and the limits are enough to tell. It keeps no memory.
pub fn is_lost_within(
    position: &Position,
    work: u64,
    tuning: Tuning,
    resources: &Resources,
) -> Option<bool> {
    let mut sweep = None;
    let search = || -> Result<bool, Stop> {
        for number in position.available() {
            if wins(position, number, &mut sweep, tuning, resources)? {
                return Ok(false);
            }
        }
        Ok(true)
    };
    resources.control.within(work, search).ok()
}
