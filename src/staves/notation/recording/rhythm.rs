//! Fits the tones of a recording to a beat, and makes a melody of them.

use super::beat;
use super::tone::{Tone, quantile};
use crate::staves::melody::origin::Origin;
use crate::staves::melody::sensed::{Guess, SecondReading, SensedPlace};
use crate::staves::melody::{Length, Melody, Pitch, Symbol};

/// Sound has no tempo of its own. A sixteenth is taken to last from this many seconds to twice that.
const SHORTEST_SIXTEENTH: f32 = 0.098;

/// A time that is this far from a whole beat is in doubt.
const OFF_BEAT: f32 = 0.28;

/// The beats that a note before a rest can last.
const BEATS_OF_HEADS: [f32; 10] = [1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 24.0, 32.0];

pub fn melody(tones: &[Tone]) -> Melody {
    let distances = beat::distances(tones);
    let (beat, pause) = beat::with_pause(tones, &distances);
    let fullness = quantile(
        tones.iter().zip(&distances).map(|(it, to_next)| (it.end - it.start) / (to_next - pause)),
        0.6,
    );
    let fullness = fullness.unwrap_or(1.0).clamp(0.3, 1.0);
    let timed = Vec::from_iter(tones.iter().enumerate().map(|(index, tone)| {
        let to_next = distances.get(index).map(|it| (it - pause) / beat);
        let timed = |end: f32| Timed::new((end - tone.start) / fullness / beat, to_next);
        let likeliest = timed(tone.end);
        let mut others = tone.end_bounds.into_iter().flatten().map(|end| timed(end).beats);
        Timed { other: likeliest.other.or(others.find(|&it| it != likeliest.beats)), ..likeliest }
    }));
    let sixteenths = sixteenths_in(beat, &timed);
    let length = |beats: f32| Length::from_sixteenths((beats * sixteenths).into());
    let pitch = |key: u8| Pitch::from_number(key.into());
    let tempo = format!(
        "sound has no written lengths, so they are estimated, at {:.0} quarters a minute",
        15.0 * sixteenths / beat
    );
    let place = SensedPlace::Seconds(tones[0].start);
    let mut guesses =
        vec![Guess { place, why: tempo, is_about_time: true, index: None, second: None }];
    let (mut symbols, mut places) = (Vec::new(), Vec::new());
    for (tone, timed) in tones.iter().zip(timed) {
        let index = Some(symbols.len());
        let mut guess = |at: f32, why: &str, is_about_time: bool, second: Option<(u8, f32)>| {
            let second =
                second.map(|(key, beats)| SecondReading::new(Some(pitch(key)), length(beats)));
            guesses.push(Guess {
                place: SensedPlace::Seconds(at),
                why: why.to_owned(),
                is_about_time,
                index,
                second,
            });
        };
        if let Some(key) = tone.pitch.rival {
            guess(tone.start, "the pitch of this note is unclear", false, Some((key, timed.beats)));
        } else if tone.pitch.is_mixed {
            guess(tone.start, "something else sounds with this note", false, None);
        }
        tone.doubts.iter().for_each(|it| guess(it.0, it.1, false, None));
        if let Some(beats) = timed.other {
            guess(
                tone.start,
                "the length of this note is unclear",
                true,
                Some((tone.pitch.key, beats)),
            );
        }
        symbols.push(Symbol::note(pitch(tone.pitch.key), length(timed.beats)));
        places.push(SensedPlace::Seconds(tone.start));
        if timed.rest > 0.0 {
            symbols.push(Symbol::rest(length(timed.rest)));
            places.push(SensedPlace::Seconds(tone.end));
        }
    }
    Melody { symbols, origin: Origin::Sensed { places, guesses }, marks: Vec::new() }
}

/// In beats: a note, what else it may last, and the rest after it.
struct Timed {
    beats: f32,
    other: Option<f32>,
    rest: f32,
}

impl Timed {
    /// For a note that `sounds` for so many beats, with so many `to_next`.
    fn new(sounds: f32, to_next: Option<f32>) -> Self {
        let room = to_next.map(|beats| beats.round().max(1.0));
        let mut lengths = Vec::from_iter(
            BEATS_OF_HEADS.into_iter().filter(|&it| room.is_none_or(|room| it < room)).chain(room),
        );
        let distance = |beats: f32| (beats - sounds).abs();
        lengths.sort_by(|a, b| distance(*a).total_cmp(&distance(*b)));
        let beats = lengths[0];
        let near = lengths.get(1).copied().filter(|&other| distance(other) < 1.5 * distance(beats));
        let off = to_next.zip(room).filter(|(exact, room)| (exact - room).abs() > OFF_BEAT);
        let off = off
            .map(|(exact, room)| if exact > room { beats + 1.0 } else { (beats - 1.0).max(0.5) });
        // No later note shows whether the last is shorter than a beat.
        let half = (to_next.is_none() && sounds < 0.6).then_some(0.5);
        Self { beats, other: near.or(off).or(half), rest: room.map_or(0.0, |room| room - beats) }
    }
}

/// The sixteenths in a beat. Lengths of one to four beats, with threes among them, are sixteenths.
fn sixteenths_in(beat: f32, timed: &[Timed]) -> f32 {
    let threes = timed.iter().filter(|it| it.beats == 3.0).count();
    let longer = timed.iter().filter(|it| it.beats > 4.0).count();
    if threes > 3 * longer {
        1.0
    } else {
        (beat / SHORTEST_SIXTEENTH).log2().floor().max(0.0).exp2()
    }
}
