//! Decides which onsets start a note, and finds the pitch and the end of each.

use super::file::Sound;
use super::onsets::{HOP, Onsets, SILENCE};
use super::spectrum::Analyser;

/// The MIDI numbers that are listened for.
const KEYS: std::ops::RangeInclusive<u8> = 28..=127;

/// In seconds: the noisy start of a note, the most that is analysed after it, and the shortest note.
const ATTACK: f32 = 0.015;
const LONGEST_STRETCH: f32 = 0.2;
const SHORTEST: f32 = 0.075;

/// The strongest partial of a note is below this harmonic.
const HIGHEST_STRONGEST: f32 = 6.5;

/// The part of a sound that must be new for it to be another pitch.
const LEAST_NEW: f32 = 0.25;

/// The part of a sound that must lie in its harmonics for it to be surely no click or echo.
const CLEAR: f32 = 0.93;

/// A note is played again if its onset has this part of the novelty that a new pitch usually has.
/// The beating of a synthesiser and the tremolo of a flute have less.
const AGAIN: f32 = 0.42;

/// With this many times that, a repeat need not fall on a beat.
const SURELY_AGAIN: f32 = 1.6;

/// That usual novelty, in a recording that has only one pitch.
const USUAL_NOVELTY: f32 = 0.5;

/// Evidence of a repeat that is this part of what is needed leaves a doubt.
const IN_DOUBT: std::ops::Range<f32> = 0.65..1.2;

#[derive(Clone, Copy)]
pub struct Tone {
    /// In seconds.
    pub start: f32,
    pub end: f32,
    /// A MIDI number, with its fraction.
    pub pitch: f32,
    /// Another that fits nearly as well.
    pub rival: Option<f32>,
    /// When it may have been struck again, or may only be the note before it.
    pub unclear_repeat: Option<f32>,
    /// When another pitch shows in it that was not taken for a note.
    pub other_note: Option<f32>,
    /// Whether it is a repeat that only the beat can confirm.
    pub is_weak: bool,
    /// The part of its energy that lies in its harmonics.
    purity: f32,
}

impl Tone {
    pub fn is_mixed(&self) -> bool {
        self.purity < 0.8
    }
}

#[derive(Clone, Copy)]
struct Partial {
    hertz: f32,
    amplitude: f32,
    /// Its amplitude just before the onset.
    before: f32,
}

impl Partial {
    fn energy(&self) -> f32 {
        self.amplitude * self.amplitude
    }

    fn gain(&self) -> f32 {
        (self.amplitude - self.before).max(0.0)
    }

    /// Its amplitude, less if it is dying away as the note before does.
    fn lasting(&self) -> f32 {
        self.amplitude * (self.amplitude / self.before.max(self.amplitude)).powi(2)
    }
}

/// An onset that may start a note.
struct Candidate {
    tone: Tone,
    novelty: f32,
    /// Whether most of its sound is new, and the loudness that it reaches.
    is_new: bool,
    loudness: f32,
}

impl Candidate {
    fn changes_pitch(&self, before: &Tone) -> bool {
        (before.pitch - self.tone.pitch).abs() > 0.6
    }
}

pub fn find(sound: &Sound, onsets: &Onsets) -> Vec<Tone> {
    let duration = sound.samples.len() as f32 / sound.rate;
    let candidates = candidates(sound, onsets, duration);
    let novelties = |is_change: bool| {
        let pairs = candidates
            .windows(2)
            .filter(move |it| is_change == (it[1].is_new && it[1].changes_pitch(&it[0].tone)));
        pairs.map(|pair| pair[1].novelty)
    };
    let usual = quantile(novelties(true), 0.4).unwrap_or(USUAL_NOVELTY);
    // An unsteady sound has many onsets that start nothing.
    let idle = quantile(novelties(false).filter(|&it| it < 0.7 * usual), 0.5);
    let is_unsteady = novelties(false).count() * 2 > novelties(true).count();
    let idle = idle.filter(|_| is_unsteady).unwrap_or(0.0).min(0.5 * usual);
    let is_struck = usual > 0.6 && idle < 0.15;
    let mut tones: Vec<Tone> = Vec::new();
    for mut candidate in candidates {
        let start = candidate.tone.start;
        if let Some(last) = tones.last_mut() {
            // The click at the end of a note, and its echo, are no notes.
            let recent = onsets.loudest(last.start, start.min(last.start + 0.3));
            let is_other = candidate.changes_pitch(last) && candidate.tone.purity > CLEAR;
            let is_quiet_note = is_other && candidate.is_new && candidate.loudness > 0.03 * recent;
            if candidate.loudness < 0.12 * recent && !is_quiet_note || start < last.start + SHORTEST
            {
                last.other_note =
                    last.other_note.or((is_other && candidate.is_new).then_some(start));
                continue;
            }
            let evidence = (candidate.novelty - idle) / (usual - idle) / AGAIN;
            let is_change = candidate.changes_pitch(last) && (candidate.is_new || evidence >= 1.0);
            let dip =
                onsets.between(start - 0.03, start + 0.04).fold(1.0, |least, it| it.1.min(least));
            let has_dip = dip
                < 0.85 * onsets.loudest(last.start, start - 0.03).min(candidate.loudness)
                || candidate.loudness > 1.4 * dip;
            let evidence =
                evidence * likeness(onsets, last.start, start) / if has_dip { 1.0 } else { 1.5 };
            let unclear = (!is_change && IN_DOUBT.contains(&evidence)).then_some(start);
            if !is_change && evidence < 1.0 {
                last.unclear_repeat = last.unclear_repeat.or(unclear);
                last.other_note = last.other_note.or(is_other.then_some(start));
                continue;
            }
            candidate.tone.unclear_repeat = unclear;
            candidate.tone.is_weak = !is_change && evidence < SURELY_AGAIN;
        }
        tones.push(candidate.tone);
    }
    // Silence at the end of a file is no part of its last note.
    let heard = onsets.between(0.0, duration).filter(|it| it.1 > SILENCE).last();
    let end = heard.map_or(duration, |(time, _)| duration.min(time + 0.1));
    for index in 0..tones.len() {
        let next = tones.get(index + 1).map_or(end, |next| next.start);
        tones[index].end = release(onsets, tones[index].start, next, is_struck);
    }
    tones
}

/// A note that is played again swells as it did at first. This is above 1 if it does, and else below.
fn likeness(onsets: &Onsets, first: f32, again: f32) -> f32 {
    let ratio = |after: f32| {
        (onsets.loudness(again + after) + SILENCE) / (onsets.loudness(first + after) + SILENCE)
    };
    let difference =
        [0.03, 0.045, 0.06, 0.075].map(|after| ratio(after).ln().abs()).iter().sum::<f32>() / 4.0;
    (1.6 - 1.6 * difference).clamp(0.7, 1.25)
}

fn candidates(sound: &Sound, onsets: &Onsets, duration: f32) -> Vec<Candidate> {
    let mut analyser = Analyser::new(sound, LONGEST_STRETCH * 1.5);
    let times = &onsets.times;
    // Of two onsets that are too close to be two notes, the weaker is left out.
    let is_clearest = |&index: &usize| {
        let mut near = times.iter().skip(index.saturating_sub(1)).take(3);
        !near
            .any(|it| (it.0 - times[index].0).abs() < SHORTEST + HOP && it.1 > 1.3 * times[index].1)
    };
    let times = Vec::from_iter((0..times.len()).filter(is_clearest).map(|index| times[index]));
    let candidate = |(index, &(start, novelty)): (usize, &(f32, f32))| {
        let later = times[index + 1..].iter().find(|next| next.0 > start + SHORTEST);
        let next = later.map_or(duration, |next| next.0);
        let seconds = (next - start - ATTACK).clamp(0.04, LONGEST_STRETCH);
        let partials = partials(&mut analyser, start, seconds);
        let loudness = onsets.loudest(start + 0.02, next.min(start + 0.15) - HOP);
        let energy: f32 = partials.iter().map(Partial::energy).sum();
        let is_new = partials.iter().map(|it| it.gain().powi(2)).sum::<f32>() > LEAST_NEW * energy;
        let weight =
            |it: &Partial| if is_new { it.gain().max(0.2 * it.lasting()) } else { it.lasting() };
        let is_heard = !partials.is_empty() && loudness >= SILENCE;
        is_heard.then(|| Candidate {
            tone: tone(&partials, &weight, start),
            novelty,
            is_new,
            loudness,
        })
    };
    times.iter().enumerate().filter_map(candidate).collect()
}

/// The strongest peaks of the spectrum in so many `seconds` after an onset.
fn partials(analyser: &mut Analyser<'_>, start: f32, seconds: f32) -> Vec<Partial> {
    const MOST: usize = 24;
    let after = analyser.amplitudes(start + ATTACK, seconds);
    let earlier = seconds.min(0.08);
    let before = analyser.amplitudes(start - earlier - HOP, earlier);
    let width = analyser.bin_width();
    // A window this short smears each frequency over so many bins to each side.
    let smear = ((2.0 / seconds / width) as usize).max(1);
    let floor = 0.035 * after.iter().skip(smear + 1).copied().fold(f32::MIN_POSITIVE, f32::max);
    let is_peak = |&at: &usize| {
        after[at] > floor && after[at - smear..=at + smear].iter().all(|&it| it <= after[at])
    };
    let mut partials = Vec::from_iter((smear + 1..after.len() - smear).filter(is_peak).map(|at| {
        let (below, above) = (after[at] - after[at - 1], after[at] - after[at + 1]);
        let hertz =
            (at as f32 + 0.5 * (below - above) / (below + above).max(f32::MIN_POSITIVE)) * width;
        Partial { hertz, amplitude: after[at], before: before[at] }
    }));
    partials.sort_by(|a, b| b.amplitude.total_cmp(&a.amplitude));
    partials.truncate(MOST);
    partials
}

/// Which harmonic of `fundamental` a partial is, if any.
fn harmonic(partial: &Partial, fundamental: f32) -> Option<f32> {
    let ratio = partial.hertz / fundamental;
    let number = ratio.round().max(1.0);
    ((ratio - number).abs() < (0.02 * number + 0.008).min(0.2)).then_some(number)
}

/// The pitch whose harmonics hold most of the partials, with the low ones counting most.
fn tone(partials: &[Partial], weight: &dyn Fn(&Partial) -> f32, start: f32) -> Tone {
    let hertz = |key: f32| 440.0 * ((key - 69.0) / 12.0).exp2();
    let strengths = Vec::from_iter(partials.iter().map(|it| weight(it).powf(0.6)));
    let fit = |key: f32| -> f32 {
        let fundamental = hertz(key);
        let share = |it: &Partial| {
            harmonic(it, fundamental)
                .map_or(-0.5 / (it.hertz / fundamental).max(1.0).sqrt(), |number| {
                    1.0 / number.sqrt()
                })
        };
        partials.iter().zip(&strengths).map(|(it, strength)| strength * share(it)).sum()
    };
    let keys = KEYS.flat_map(|key| [f32::from(key), f32::from(key) + 0.5]);
    // The thump of a hammer has many low partials, but the strongest is a low harmonic of the note.
    let strongest = partials.iter().max_by(|a, b| weight(a).total_cmp(&weight(b)));
    let lowest =
        strongest.map_or(0.0, |it| it.hertz / HIGHEST_STRONGEST).min(hertz((*KEYS.end()).into()));
    let keys = keys.filter(|&key| hertz(key) >= lowest);
    let mut fits = Vec::from_iter(keys.map(|key| (fit(key), key)));
    fits.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (best, key) = fits[0];
    let rival = fits.iter().find(|it| (it.1 - key).abs() > 1.2).filter(|it| it.0 > 0.9 * best);
    let (mut sum, mut low, mut pure, mut all) = (0.0, 0.0, 0.0, f32::MIN_POSITIVE);
    for partial in partials {
        let energy = weight(partial).powi(2);
        all += energy;
        if let Some(number) = harmonic(partial, hertz(key)) {
            sum += energy * 12.0 * (partial.hertz / number / hertz(key)).log2();
            pure += energy;
            low += if number < 3.5 { energy } else { 0.0 };
        }
    }
    // The notes of a chord are the higher harmonics of a root that is not heard.
    let numbers = || partials.iter().filter_map(|it| harmonic(it, hertz(key)));
    let is_fifth = numbers().all(|number| number % 2.0 == 0.0 || number % 3.0 == 0.0);
    let purity = if low > 0.03 * pure && !is_fifth { pure / all } else { 0.0 };
    let pitch = key + sum / pure.max(f32::MIN_POSITIVE);
    Tone {
        start,
        end: start,
        pitch,
        rival: rival.map(|it| it.1 + pitch - key),
        unclear_repeat: None,
        other_note: None,
        is_weak: false,
        purity,
    }
}

/// When a note is let go: where it starts to fade much faster than before, and does not recover.
///
/// A struck note fades evenly, so it takes less of a fall than one that wavers.
fn release(onsets: &Onsets, start: f32, next: f32, is_struck: bool) -> f32 {
    let (least_excess, least_depth) = if is_struck { (0.2, 2.5) } else { (0.22, 3.0) };
    const SPAN: f32 = 0.06;
    let (peak, end) = (onsets.loudest(start, next - 0.03), next - 0.03);
    // Falls within the echo count for little.
    let level = |time: f32| (onsets.loudness(time) + 0.005 * peak).ln();
    let fall = |time: f32| level(time) - level(time + SPAN);
    let (mut steepest, mut later) = (None, 0.0);
    for (time, loudness) in Vec::from_iter(onsets.between(start + 0.06, end)).into_iter().rev() {
        later = onsets.loudness((time + 2.0 * SPAN).min(end)).max(later);
        // A struck note fades from its start.
        let since = (time - 0.2).max(start + 0.03);
        let own_decay = ((level(since) - level(time)) * SPAN / (time - since)).max(0.0);
        let excess = fall(time) - own_decay;
        let is_final =
            loudness > 1.8 * later && loudness > least_depth * onsets.loudness(next - 0.05);
        // The first fall of a piano's note is steep too, but then it levels out.
        let soon = (time + 0.3).min(end);
        let dies = !is_struck || onsets.loudness(soon) < loudness * (-7.0 * (soon - time)).exp();
        if is_final && dies && excess > steepest.map_or(least_excess, |(most, _)| most) {
            steepest = Some((excess, time));
        }
    }
    let Some((_, time)) = steepest else { return next };
    let is_full = |at: &f32| level(*at) >= level(time) - 0.15 * fall(time);
    onsets
        .between(time, time + SPAN)
        .map(|it| it.0)
        .take_while(is_full)
        .last()
        .unwrap_or(time)
        .min(next)
}

/// The value that this `part` of `values` is below.
pub fn quantile(values: impl Iterator<Item = f32>, part: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get((values.len() as f32 * part) as usize).copied()
}
