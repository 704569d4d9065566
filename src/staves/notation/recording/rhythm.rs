//! Fits the tones of a recording to a beat, and makes a melody of them.

use std::f32::consts::TAU;

use super::tones::{Tone, quantile};
use crate::staves::melody::origin::Origin;
use crate::staves::melody::sensed::{Guess, SecondReading, SensedPlace};
use crate::staves::melody::{Length, Melody, Pitch, Symbol};

/// The seconds in the shortest beat.
const SHORTEST_BEAT: f32 = 0.07;

/// Sound has no tempo of its own. A sixteenth is taken to last from this many seconds to twice that.
const SHORTEST_SIXTEENTH: f32 = 0.098;

/// Times fit a beat if they are off by this part of it, as a root mean square.
const FITS: f32 = 0.13;

/// A time or a pitch that is this far from a whole beat or semitone is in doubt.
const OFF_BEAT: f32 = 0.33;
const OFF_KEY: f32 = 0.35;

/// A note that is this far from a whole beat was meant to be, and is not just late.
const BETWEEN_BEATS: f32 = 0.41;

/// The beats that a note before a rest can last.
const BEATS_OF_HEADS: [f32; 10] = [1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 24.0, 32.0];

/// A weak repeat must start within so many seconds of a beat, if so many other notes show one.
const STRAY: f32 = 0.035;
const FEWEST_FOR_BEAT: usize = 8;

/// The notes that choose the beat.
const SAMPLE: usize = 400;

/// Joins a weak repeat to the note before it, if it falls between the beats of the other notes.
pub fn without_stray_repeats(tones: Vec<Tone>) -> Vec<Tone> {
    let sure =
        Vec::from_iter(tones.iter().filter(|it| !it.is_weak).map(|it| it.start).take(SAMPLE));
    let distances = Vec::from_iter(sure.windows(2).map(|pair| pair[1] - pair[0]));
    let fitting = beat(&distances).filter(|it| it.1 < FITS && distances.len() >= FEWEST_FOR_BEAT);
    let Some((beat, _)) = fitting else { return tones };
    let mut kept: Vec<Tone> = Vec::new();
    for tone in tones {
        let is_stray = |last: &&mut Tone| {
            let beats = (tone.start - last.start) / beat;
            tone.is_weak && (beats - beats.round()).abs() * beat > STRAY
        };
        match kept.last_mut().filter(is_stray) {
            Some(last) => (last.end, last.unclear_repeat) = (tone.end, Some(tone.start)),
            None => kept.push(tone),
        }
    }
    kept
}

pub fn melody(tones: &[Tone]) -> Melody {
    let distances = Vec::from_iter(tones.windows(2).map(|pair| pair[1].start - pair[0].start));
    let (beat, pause) = beat_and_pause(tones, &distances);
    let fullness = quantile(
        tones.iter().zip(&distances).map(|(it, to_next)| (it.end - it.start) / (to_next - pause)),
        0.6,
    );
    let fullness = fullness.unwrap_or(1.0).clamp(0.3, 1.0);
    let timed = Vec::from_iter(tones.iter().enumerate().map(|(index, tone)| {
        Timed::new(
            (tone.end - tone.start) / fullness / beat,
            distances.get(index).map(|it| (it - pause) / beat),
        )
    }));
    let sixteenths = sixteenths_in(beat, &timed);
    let length = |beats: f32| Length::from_sixteenths((beats * sixteenths).into());
    let tuning = tuning(tones);
    let pitch = |key: f32| Pitch::from_number((key - tuning).round() as i32);
    let tempo = format!(
        "sound has no written lengths, so they are estimated, at {:.0} quarters a minute",
        15.0 * sixteenths / beat
    );
    let place = SensedPlace::Seconds(tones[0].start);
    let mut guesses =
        vec![Guess { place, why: tempo, is_about_time: true, index: None, second: None }];
    let (mut symbols, mut places) = (Vec::new(), Vec::new());
    for (tone, timed) in tones.iter().zip(timed) {
        let (index, off_key) =
            (Some(symbols.len()), tone.pitch - tuning - (tone.pitch - tuning).round());
        let mut guess = |at: f32, why: &str, is_about_time: bool, second: Option<(f32, f32)>| {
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
        let neighbour = (off_key.abs() > OFF_KEY).then_some(tone.pitch + off_key.signum() / 2.0);
        if let Some(key) = tone.rival.or(neighbour) {
            guess(tone.start, "the pitch of this note is unclear", false, Some((key, timed.beats)));
        } else if tone.is_mixed() {
            guess(tone.start, "something else sounds with this note", false, None);
        }
        if let Some(at) = tone.unclear_repeat {
            guess(at, "it is unclear whether the note is played again here", false, None);
        }
        if let Some(at) = tone.other_note {
            guess(at, "a short or quiet note may start here, and is left out", false, None);
        }
        if let Some(beats) = timed.other {
            guess(
                tone.start,
                "the length of this note is unclear",
                true,
                Some((tone.pitch, beats)),
            );
        }
        symbols.push(Symbol::note(pitch(tone.pitch), length(timed.beats)));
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
        let near = lengths.get(1).copied().filter(|&other| distance(other) < 1.3 * distance(beats));
        let off = to_next.zip(room).filter(|(exact, room)| (exact - room).abs() > OFF_BEAT);
        let off = off
            .map(|(exact, room)| if exact > room { beats + 1.0 } else { (beats - 1.0).max(0.5) });
        Self { beats, other: near.or(off), rest: room.map_or(0.0, |room| room - beats) }
    }
}

/// The seconds in a beat, and in a fixed pause that a script may leave after every note.
fn beat_and_pause(tones: &[Tone], distances: &[f32]) -> (f32, f32) {
    let distances = &distances[..distances.len().min(SAMPLE)];
    let silences = tones.windows(2).map(|pair| pair[1].start - pair[0].end);
    let pause = quantile(silences, 0.3).unwrap_or(0.0);
    let shortened = Vec::from_iter(distances.iter().map(|distance| distance - pause));
    let Some((plain, plain_error)) = beat(distances) else {
        return ((tones[0].end - tones[0].start).max(SHORTEST_BEAT), 0.0);
    };
    match beat(&shortened).filter(|_| pause > 0.03) {
        Some((beat, error))
            if error < FITS && (beat > 1.2 * plain || plain_error > 2.0 * error + 0.05) =>
        {
            (beat, pause)
        }
        _ => (plain, 0.0),
    }
}

/// The longest time that all `distances` are nearly multiples of, or else the best, and its error.
fn beat(distances: &[f32]) -> Option<(f32, f32)> {
    let longest = 1.25 * quantile(distances.iter().copied(), 0.01)?.max(SHORTEST_BEAT);
    let error = |beat: f32| {
        let off = |it: &f32| (it / beat - (it / beat).round().max(1.0)).powi(2);
        (distances.iter().map(off).sum::<f32>() / distances.len() as f32).sqrt()
    };
    let beats = std::iter::successors(Some(longest), |beat| Some(beat * 0.997));
    let tried = Vec::from_iter(
        beats
            .take_while(|&beat| beat >= SHORTEST_BEAT.max(longest / 6.0))
            .map(|beat| (beat, error(beat))),
    );
    let least = tried.iter().fold(f32::INFINITY, |least, it| it.1.min(least));
    // Even one note between two beats means that the beat is shorter, if a shorter one fits.
    let holds_all = |beat: f32| {
        let is_off = |it: &&f32| (*it / beat - (*it / beat).round().max(1.0)).abs() > BETWEEN_BEATS;
        distances.iter().filter(is_off).count() <= distances.len() / 100
    };
    let fitting = tried.iter().find(|it| it.1 < FITS && holds_all(it.0));
    let first = fitting.or(tried.iter().find(|it| it.1 <= least.max(FITS)))?.0;
    tried
        .into_iter()
        .filter(|it| it.0 <= first && it.0 > 0.85 * first)
        .min_by(|a, b| a.1.total_cmp(&b.1))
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

/// The semitones by which the instrument is tuned high.
fn tuning(tones: &[Tone]) -> f32 {
    let sum = |wave: fn(f32) -> f32| tones.iter().map(|tone| wave(TAU * tone.pitch)).sum::<f32>();
    sum(f32::sin).atan2(sum(f32::cos)) / TAU
}
