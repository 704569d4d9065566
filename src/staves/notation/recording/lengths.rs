//! Shares the beats from each tone to the next between a note and a rest.
//!
//! The start of a note is plain to hear, but its end often is not. So where the end is unclear, the
//! lengths that the rest of the melody has are preferred.

use std::collections::HashMap;

use super::tone::{Tone, quantile};

/// A time that is this far from a whole beat is in doubt.
const OFF_BEAT: f32 = 0.28;

/// The beats that a note before a rest can last.
const BEATS_OF_HEADS: [u32; 10] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32];

/// In nats: the cost of an end elsewhere within its bounds, and the most that a misheard end costs.
const AT_BOUND: f32 = 0.7;
const MISHEARD: f32 = 5.0;

/// A length that costs less than this much more than the best is a second reading.
const CLOSE: f32 = 2.0;

/// The same for the last note, whose end no other note bounds.
const CLOSE_IF_LAST: f32 = 3.5;

/// How much the other notes count against what is heard.
const HABIT: f32 = 0.6;

/// In beats.
#[derive(Clone, Copy, PartialEq)]
pub struct Share {
    pub note: u32,
    pub rest: u32,
}

pub struct Timed {
    pub share: Share,
    /// What else it may be, and whether its note may last only half a beat.
    pub others: Vec<Share>,
    pub may_be_half: bool,
}

/// How often each length of a note, and of a rest, is heard.
#[derive(Default)]
pub struct Counts {
    notes: HashMap<u32, f32>,
    rests: HashMap<u32, f32>,
}

impl Counts {
    pub fn of(shares: impl Iterator<Item = Share>) -> Self {
        let mut counts = Self::default();
        for share in shares {
            *counts.notes.entry(share.note).or_default() += 1.0;
            *counts.rests.entry(share.rest).or_default() += 1.0;
        }
        counts
    }

    pub fn of_note(&self, beats: u32) -> f32 {
        self.notes.get(&beats).copied().unwrap_or(0.0)
    }

    pub fn of_rest(&self, beats: u32) -> f32 {
        self.rests.get(&beats).copied().unwrap_or(0.0)
    }

    /// In nats: how unusual `share` is among the others, for a tone that was `counted` so.
    fn cost(&self, share: Share, counted: Option<Share>) -> f32 {
        let unseen = match share.note {
            beats if beats.is_power_of_two() => 0.5,
            beats if BEATS_OF_HEADS.contains(&beats) => 0.15,
            _ => 0.02,
        };
        let notes =
            self.of_note(share.note) - f32::from(counted.is_some_and(|it| it.note == share.note));
        let rests =
            self.of_rest(share.rest) - f32::from(counted.is_some_and(|it| it.rest == share.rest));
        -HABIT * ((notes + unseen) * (rests + 1.0)).ln()
    }
}

/// What was measured of a tone, in beats.
struct Heard {
    /// Its likeliest length, its least and its greatest.
    sounds: [f32; 3],
    /// To the next tone, as measured and as meant.
    to_next: Option<f32>,
    room: Option<u32>,
}

impl Heard {
    /// Each way to share its room, from the cheapest, with `habit` added to the cost of its sound.
    fn ranked(&self, habit: impl Fn(Share) -> f32) -> Vec<(f32, Share)> {
        let room = self.room;
        let notes = BEATS_OF_HEADS.into_iter().filter(|&it| room.is_none_or(|room| it < room));
        let mut all = Vec::from_iter(notes.chain(room).map(|note| {
            let share = Share { note, rest: room.map_or(0, |room| room - note) };
            (self.cost(note as f32) + habit(share), share)
        }));
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        all
    }

    fn cost(&self, beats: f32) -> f32 {
        let misfit = |sounds: f32| ((beats - sounds) / (0.27 + 0.05 * beats)).powi(2) / 2.0;
        let [likeliest, least, most] = self.sounds;
        let (likeliest, within) = (misfit(likeliest), misfit(beats.max(least).min(most)));
        let cost = likeliest.min(within + AT_BOUND);
        cost.min(MISHEARD + 0.3 * (likeliest + 1.0).ln())
    }
}

/// The times are in seconds: `distances` to the next tone, and a `pause` that is part of each.
pub fn choose(tones: &[Tone], distances: &[f32], beat: f32, pause: f32) -> Vec<Timed> {
    let parts = tones.iter().zip(distances).map(|(it, far)| (it.end - it.start) / (far - pause));
    let fullness = quantile(parts, 0.6).unwrap_or(1.0).clamp(0.3, 1.0);
    let to_next = Vec::from_iter(distances.iter().map(|it| (it - pause) / beat));
    let rooms = rounded(&to_next);
    let heard = Vec::from_iter(tones.iter().enumerate().map(|(index, tone)| {
        let [earliest, latest] = tone.end_bounds.unwrap_or([tone.end; 2]);
        Heard {
            sounds: [tone.end, earliest, latest].map(|end| (end - tone.start) / fullness / beat),
            to_next: to_next.get(index).copied(),
            room: rooms.get(index).copied(),
        }
    }));
    let sure = Vec::from_iter(heard.iter().map(|heard| {
        let ranked = heard.ranked(|_| 0.0);
        ranked.get(1).is_none_or(|it| it.0 > ranked[0].0 + CLOSE).then_some(ranked[0].1)
    }));
    let counts = Counts::of(sure.iter().flatten().copied());
    let timed = |(heard, counted): (&Heard, Option<Share>)| {
        let habit = |share: Share| counts.cost(share, counted);
        let ranked = heard.ranked(habit);
        let (cost, share) = ranked[0];
        let by_sound = Some(heard.ranked(|_| 0.0)[0].1).filter(|&it| it != share);
        let margin = if heard.room.is_some() { CLOSE } else { CLOSE_IF_LAST };
        // A long note of a piano has all but died away before it is let go.
        let is_faded = |other: Share| {
            share.note > 4 && other.note < share.note && habit(other) < habit(share) - 0.5
        };
        let close = ranked.get(1).filter(|it| it.0 < cost + margin || is_faded(it.1));
        // An echo can fill a rest, and then makes a length that hardly any other note has.
        let is_usual = |it: &Share| counts.of_note(it.note) > 2.0 && counts.of_rest(it.rest) > 1.0;
        let shorter = ranked.iter().map(|it| it.1).filter(|it| it.note < share.note);
        let usual = shorter.filter(is_usual).min_by(|a, b| habit(*a).total_cmp(&habit(*b)));
        let usual = usual.filter(|_| counts.of_note(share.note) < 3.0 && heard.room.is_some());
        let off = heard.to_next.zip(heard.room).map(|(exact, room)| exact - room as f32);
        let step = off.filter(|off| off.abs() > OFF_BEAT).map(|off| off.signum() as i32);
        let stepped =
            step.map(|step| Share { note: share.note.saturating_add_signed(step), ..share });
        let mut others =
            Vec::from_iter(by_sound.or(close.map(|it| it.1)).into_iter().chain(stepped));
        others.dedup();
        let usual = usual.filter(|it| !others.contains(it));
        others.splice(..0, usual);
        // No later note shows whether the last is shorter than a beat.
        let may_be_half = others.pop_if(|it| it.note == 0).is_some()
            || heard.room.is_none() && heard.sounds[1] < 0.7;
        Timed { share, others, may_be_half }
    };
    heard.iter().zip(sure).map(timed).collect()
}

/// `distances` in whole beats. A start that is heard late lengthens one and shortens the next, so
/// their sum is surer than either.
fn rounded(distances: &[f32]) -> Vec<u32> {
    let mut rooms = Vec::from_iter(distances.iter().map(|it| (it.round() as u32).max(1)));
    for at in 1..distances.len() {
        let excess = [at - 1, at].map(|it| rooms[it] as f32 - distances[it]);
        if excess[0] + excess[1] > 1.0 - OFF_BEAT {
            let longer = [at - 1, at].into_iter().zip(excess).filter(|it| rooms[it.0] > 1);
            if let Some((index, _)) = longer.max_by(|a, b| a.1.total_cmp(&b.1)) {
                rooms[index] -= 1;
            }
        }
    }
    rooms
}
