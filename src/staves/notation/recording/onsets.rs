//! Decides which changes of the leading key are notes, and finds when each starts.

use super::file::Sound;
use super::pitches::Lead;
use super::spectrum::{Analyser, HOP, Harmonics, SHORT_FRAME, total};
use super::tone::{HeardPitch, SHORTEST, Tone, most};

/// The seconds for which the note before may keep the lead, and by which a lead may come early.
const LATEST_LEAD: f32 = 0.16;
const EARLIEST_LEAD: f32 = 0.1;

/// The part of the energy in its harmonics that is new in a note, at least.
const LEAST_NEW: f32 = 0.15;

/// Below this part of the loudness of the note before it, a sound may be its echo.
const ECHO: f32 = 0.2;

/// In so quiet a note, this part of the energy has not been heard of late.
const UNHEARD: f32 = 0.6;

/// So many notes may still ring.
const ECHOING: usize = 4;

const LEFT_OUT: &str = "a short or quiet note may start here, and is left out";

/// How the harmonics of a key rise.
struct Rise {
    start: f32,
    loudness: f32,
    /// The part of their energy that was not there just before, and that was not there at all of late.
    new: f32,
    unheard: f32,
    /// Whether its fundamental was as strong all along.
    is_drone: bool,
}

pub fn find(sound: &Sound, leads: &[Lead]) -> Vec<Tone> {
    let mut analyser = Analyser::new(sound, SHORT_FRAME);
    let mut tones: Vec<Tone> = Vec::new();
    // The loudness of the last tone, and how long it had the lead.
    let (mut loudness, mut led) = (0.0, 0.0);
    for lead in leads {
        let Lead { end, pitch, .. } = *lead;
        // The shortest leads are mostly the noise with which the next note starts.
        let before = tones.iter().nth_back(usize::from(led < SHORTEST - HOP));
        let mut rise_at = |start: f32| rise(&mut analyser, &Lead { start, ..*lead }, before);
        let mut rise = rise_at(lead.start);
        // The echo of a key may hold the lead through a rest, until that key is played again.
        if rise.new < LEAST_NEW || rise.loudness < ECHO * loudness && rise.unheard < UNHEARD {
            let later = (1_u16..).map(|it| lead.start + f32::from(it) * LATEST_LEAD);
            // What rises at its very end is the noise with which the next note starts.
            rise = later
                .take_while(|&it| it < end)
                .map(rise_at)
                .filter(|it| it.start < end - SHORTEST)
                .find(|it| it.unheard > UNHEARD && it.loudness > ECHO * loudness)
                .unwrap_or(rise);
        }
        let mut tone = Tone::new(rise.start, end, pitch);
        let leads_for = end - lead.start;
        let may_be_echo = tones.iter().rev().take(ECHOING).any(|it| it.pitch.holds(pitch));
        if let Some(last) = tones.last_mut() {
            let is_loud = rise.loudness > ECHO * loudness;
            // A step between low notes is too small to show as a rise.
            let is_step = pitch.key < last.pitch.key + 12
                && leads_for > SHORTEST
                && !pitch.is_mixed
                && rise.loudness > 0.55 * loudness;
            // A harmonic of the last note adds nothing new, but it would not lead while that was held.
            let is_lasting = leads_for > 2.0 * SHORTEST && !pitch.is_mixed;
            let is_note = match is_loud {
                true => rise.new > LEAST_NEW || is_step || is_lasting && rise.loudness > loudness,
                false => {
                    (rise.unheard > UNHEARD && !pitch.is_mixed || is_lasting && !may_be_echo)
                        && rise.loudness > 0.02 * loudness
                }
            };
            if !is_note || last.pitch.key == pitch.key {
                let is_new = !pitch.is_mixed && rise.unheard > 2.0 * LEAST_NEW;
                let is_sustained = is_lasting && (is_loud || is_steady(&mut analyser, lead));
                if last.pitch.key != pitch.key && (is_new || is_sustained) {
                    last.doubts.push((rise.start, LEFT_OUT));
                }
                last.end = end;
                continue;
            }
            if rise.is_drone
                && !last.pitch.holds(pitch)
                && (last.pitch.hertz - pitch.hertz).abs() > 2.0 / SHORT_FRAME
            {
                tone.doubts
                    .push((tone.start, "this pitch already sounds before, and may hide a note"));
            }
            if rise.start < last.start + SHORTEST {
                // While a note swells, one of its harmonics may lead.
                if rise.start > last.start + 2.5 * HOP && !last.pitch.is_mixed && !pitch.is_mixed {
                    last.doubts.push((last.start, LEFT_OUT));
                }
                if (!pitch.is_mixed, leads_for) < (!last.pitch.is_mixed, led) {
                    last.end = end;
                    continue;
                }
                tone.doubts.append(&mut last.doubts);
                tones.pop();
            }
        }
        if let Some(last) = tones.last_mut() {
            last.end = tone.start;
        }
        (loudness, led) = (rise.loudness, leads_for);
        tones.push(tone);
    }
    tones
}

/// Whether `lead` keeps its loudness, as no echo does.
fn is_steady(analyser: &mut Analyser<'_>, lead: &Lead) -> bool {
    let frames = analyser.harmonics(lead.pitch.hertz, lead.start, lead.end);
    let level = |fifths: usize| frames.get(frames.len() * fifths / 5).map_or(0.0, |it| total(it));
    level(3).min(level(4)) > 0.85 * level(2)
}

fn rise(analyser: &mut Analyser<'_>, lead: &Lead, last: Option<&Tone>) -> Rise {
    /// The hops over which a rise is measured, to each side, and those that are looked at around it.
    const SPAN: usize = 2;
    const AROUND: usize = 12;
    let hertz = lead.pitch.hertz;
    let is_apart = |pitch: HeardPitch, index: usize| !pitch.covers(hertz * (index + 1) as f32);
    let apart: [bool; 12] = std::array::from_fn(|at| last.is_none_or(|it| is_apart(it.pitch, at)));
    let earliest = last.map_or(-EARLIEST_LEAD, |it| it.start - HOP);
    let first = earliest.max(lead.start - LATEST_LEAD);
    let hops = (((lead.start + EARLIEST_LEAD).min(lead.end) - first) / HOP) as usize;
    let margin = AROUND as f32 * HOP;
    let frames =
        analyser.harmonics(hertz, first - margin, first + (hops + 1) as f32 * HOP + margin);
    let growth = |at: usize| -> f32 {
        // Harmonics that it shares with the last note rise when that one starts, too.
        let is_later = first + (at - AROUND) as f32 * HOP > earliest + HOP + SHORTEST;
        let pairs = frames[at + SPAN].iter().zip(frames[at - SPAN]).zip(apart);
        let pairs = pairs.filter(|it| it.1 || is_later);
        pairs.map(|((after, before), _)| (after.sqrt() - before.sqrt()).max(0.0)).sum()
    };
    let at = (AROUND..=AROUND + hops).max_by(|&a, &b| growth(a).total_cmp(&growth(b)));
    let at = at.unwrap_or(AROUND);
    let peaks = |frames: &[Harmonics]| -> Harmonics {
        std::array::from_fn(|index| most(frames.iter().map(|frame| &frame[index])))
    };
    let after = peaks(&frames[at + 2 * SPAN..at + 8]);
    let gained = |before: Harmonics| {
        let gains: Harmonics = std::array::from_fn(|index| (after[index] - before[index]).max(0.0));
        (total(&gains) / total(&after)).powi(2)
    };
    Rise {
        start: (first + (at - AROUND) as f32 * HOP).max(0.0),
        loudness: total(&after),
        new: gained(frames[at - SPAN]),
        unheard: gained(peaks(&frames[at - AROUND..at - SPAN])),
        is_drone: after[0] > 0.1 * total(&after)
            && frames[at - AROUND..at - SPAN].iter().all(|frame| frame[0] > 0.8 * after[0]),
    }
}
