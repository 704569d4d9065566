//! Fits the tones of a recording to a beat, and makes a melody of them.

use super::beat;
use super::lengths::{self, Counts, Share, Timed};
use super::tone::Tone;
use crate::staves::melody::origin::Origin;
use crate::staves::melody::sensed::{Guess, SecondReading, SensedPlace};
use crate::staves::melody::{Length, Melody, Pitch, Symbol};

/// Sound has no tempo of its own. A sixteenth is taken to last from this many seconds to twice that.
const SHORTEST_SIXTEENTH: f32 = 0.098;

/// A possible repeat is a doubt if it comes this near to being taken. In a note whose length is
/// rare, less will do.
const NEAR: f32 = 0.7;
const NEAR_IF_RARE: f32 = 0.25;

const UNCLEAR_START: &str = "it is unclear whether a note starts here";
const UNCLEAR_LENGTH: &str = "the length of this note is unclear";

struct Writer {
    /// The seconds in a beat, and the sixteenths.
    beat: f32,
    sixteenths: f32,
    counts: Counts,
    symbols: Vec<Symbol>,
    places: Vec<SensedPlace>,
    guesses: Vec<Guess>,
}

pub fn melody(tones: &[Tone]) -> Melody {
    let distances = beat::distances(tones);
    let (beat, pause) = beat::with_pause(tones, &distances);
    let timed = lengths::choose(tones, &distances, beat, pause);
    let sixteenths = sixteenths_in(beat, &timed);
    let tempo = format!(
        "sound has no written lengths, so they are estimated, at {:.0} quarters a minute",
        15.0 * sixteenths / beat
    );
    let place = SensedPlace::Seconds(tones[0].start);
    let mut writer = Writer {
        beat,
        sixteenths,
        counts: Counts::of(timed.iter().map(|it| it.share)),
        symbols: Vec::new(),
        places: Vec::new(),
        guesses: vec![Guess { place, why: tempo, is_about_time: true, index: None, second: None }],
    };
    for (index, (tone, own)) in tones.iter().zip(&timed).enumerate() {
        if let Some(before) = index.checked_sub(1) {
            writer.doubt_start((tones[before].pitch.key, timed[before].share), tone, own.share);
        }
        writer.push(tone, own);
    }
    let Writer { symbols, places, guesses, .. } = writer;
    Melody { symbols, origin: Origin::Sensed { places, guesses }, marks: Vec::new() }
}

impl Writer {
    fn note(&self, key: u8, beats: f32) -> Symbol {
        let length = Length::from_sixteenths((beats * self.sixteenths).into());
        Symbol::note(Pitch::from_number(key.into()), length)
    }

    /// A note, and its rest if it has one.
    fn written(&self, key: u8, share: Share) -> Vec<Symbol> {
        let [note, rest] = [share.note, share.rest].map(|beats| self.note(key, beats as f32));
        [note].into_iter().chain((share.rest > 0).then(|| Symbol::rest(rest.length))).collect()
    }

    /// Offers `tone` as one note with the last so far, which has this `key`, or as starting earlier.
    fn doubt_start(&mut self, (key, before): (u8, Share), tone: &Tone, own: Share) {
        let longer = |by: u32| self.written(tone.pitch.key, Share { note: own.note + by, ..own });
        let second = if tone.may_be_held {
            longer(before.note + before.rest)
        } else if before.rest == 1 && self.counts.of_rest(1) < 2.0 {
            // The only rest that is so short may be the slow start of this note.
            [self.written(key, Share { rest: 0, ..before }), longer(1)].concat()
        } else {
            return;
        };
        let [earlier, later] = [before, own].map(|share| 1 + usize::from(share.rest > 0));
        self.guesses.push(Guess {
            place: SensedPlace::Seconds(tone.start),
            why: UNCLEAR_START.to_owned(),
            is_about_time: !tone.may_be_held,
            index: Some(self.symbols.len() - earlier),
            second: Some(SecondReading::new(second, earlier + later)),
        });
    }

    fn push(&mut self, tone: &Tone, &Timed { share, ref others, may_be_half }: &Timed) {
        let (key, own) = (tone.pitch.key, self.written(tone.pitch.key, share));
        let guess = |at: f32, why: &str, second: Option<Vec<Symbol>>| Guess {
            place: SensedPlace::Seconds(at),
            why: why.to_owned(),
            is_about_time: why == UNCLEAR_LENGTH,
            index: Some(self.symbols.len()),
            second: second.map(|it| SecondReading::new(it, own.len())),
        };
        let mut guesses = Vec::from_iter(tone.doubts.iter().map(|it| guess(it.0, it.1, None)));
        if let Some(rival) = tone.pitch.rival {
            let second = Some(self.written(rival, share));
            guesses.push(guess(tone.start, "the pitch of this note is unclear", second));
        } else if tone.pitch.is_mixed {
            guesses.push(guess(tone.start, "something else sounds with this note", None));
        }
        let half = may_be_half.then(|| [&[self.note(key, 0.5)], &own[1..]].concat());
        for second in others.iter().map(|&other| self.written(key, other)).chain(half) {
            guesses.push(guess(tone.start, UNCLEAR_LENGTH, Some(second)));
        }
        for (time, parts) in self.repeats(tone, share) {
            let second = parts.map(|parts| parts.map(|it| self.written(key, it)).concat());
            guesses.push(guess(time, UNCLEAR_START, second));
        }
        self.guesses.extend(guesses);
        let places = [tone.start, tone.end].map(SensedPlace::Seconds);
        self.places.extend(&places[..own.len()]);
        self.symbols.extend(own);
    }

    /// The times at which `tone` may well be played again, and the two notes that it then is.
    fn repeats(&self, tone: &Tone, share: Share) -> Vec<(f32, Option<[Share; 2]>)> {
        let parts = |time: f32| {
            let first = ((time - tone.start) / self.beat).round() as u32;
            let second = || Share { note: share.note - first, ..share };
            (1..share.note).contains(&first).then(|| [Share { note: first, rest: 0 }, second()])
        };
        let is_usual = |share: &Share| self.counts.of_note(share.note) > 2.0;
        let explains = |it: &&(f32, f32)| {
            it.1 > NEAR_IF_RARE && parts(it.0).is_some_and(|parts| parts.iter().all(is_usual))
        };
        let all = tone.possible_repeats.iter();
        let best = all.clone().filter(explains).max_by(|a, b| a.1.total_cmp(&b.1));
        let best = best.filter(|_| self.counts.of_note(share.note) < 2.0);
        all.filter(|&it| it.1 >= NEAR || Some(it) == best).map(|it| (it.0, parts(it.0))).collect()
    }
}

/// The sixteenths in a beat. Lengths of one to four beats, with threes among them, are sixteenths.
fn sixteenths_in(beat: f32, timed: &[Timed]) -> f32 {
    let threes = timed.iter().filter(|it| it.share.note == 3).count();
    let longer = timed.iter().filter(|it| it.share.note > 4).count();
    if threes > 3 * longer {
        1.0
    } else {
        (beat / SHORTEST_SIXTEENTH).log2().floor().max(0.0).exp2()
    }
}
