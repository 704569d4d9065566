//! Reading recordings. `benches/media.py` measures it on sampled instruments, in every format.

use std::f32::consts::TAU;
use std::io::Cursor;

use pretty_assertions::assert_eq;
use unriddle::staves::Notation;

use super::{codes, notes, read, written};
use crate::support::unriddle;

const RATE: u32 = 11_025;

fn wav(samples: impl Iterator<Item = f32>, sample_rate: u32) -> Vec<u8> {
    let format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels: 1, sample_rate, bits_per_sample: 16, sample_format: format };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    samples.for_each(|sample| writer.write_sample((sample * 5000.0) as i16).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

/// Each item is the keys that sound together, and their sixteenths. A note has four harmonics, of
/// which the second is the loudest, and dies away.
fn struck(items: &[(&[f32], u32)]) -> Vec<u8> {
    let samples = items.iter().flat_map(|&(keys, sixteenths)| {
        let count = sixteenths * RATE / 8;
        (0..count).map(move |at| {
            let time = at as f32 / RATE as f32;
            let tone = |key: &f32| {
                let phase = TAU * time * 440.0 * ((key - 69.0) / 12.0).exp2();
                [(1.0, 0.5), (2.0, 0.8), (3.0, 0.3), (4.0, 0.1)]
                    .map(|(n, it)| it * (n * phase).sin())
            };
            let fade = ((count - at) as f32 / 150.0).min(1.0) * (-2.0 * time).exp();
            fade * keys.iter().flat_map(tone).sum::<f32>()
        })
    });
    wav(samples, RATE)
}

#[test]
fn repeats_octaves_and_rests_are_heard_on_an_instrument_that_is_out_of_tune() {
    let sound = struck(&[
        (&[60.3], 2),
        (&[60.3], 2),
        (&[72.3], 1),
        (&[60.3], 4),
        (&[], 2),
        (&[66.3], 2),
        (&[55.3], 4),
    ]);
    assert_eq!(notes("", &sound), "C4/2 C4/2 C5/1 C4/4 r/2 F#4/2 G3/4");
    // Only a scheme that reads lengths is told that they are estimates.
    assert_eq!(codes("decode --scheme ascii", &sound), (0, vec![]));
    assert_eq!(codes("notes", &sound), (0, vec!["staves::doubtful".into()]));
}

#[test]
fn written_sound_is_read_back() {
    let sound = written("SEE YOU AT NOON", Notation::Wav);
    assert_eq!(unriddle("staves decode").stdin(&sound).output(), "SEE YOU AT NOON\n");
    // The library's plain `decode` cannot warn that the lengths are estimates.
    assert_eq!(read(sound), ["staves::doubtful"]);
}

#[test]
fn chords_noise_silence_and_too_much_sound_are_refused() {
    let refusal = |sound: Vec<u8>| codes("notes", sound);
    let chords = struck(&[(&[60.0, 64.0, 67.0], 4), (&[62.0, 65.0, 69.0], 4), (&[59.0, 67.0], 4)]);
    assert_eq!(refusal(chords), (1, vec!["staves::voices".into()]));
    let mut dice = fastrand::Rng::with_seed(1);
    assert_eq!(
        refusal(wav((0..RATE).map(|_| dice.f32() - 0.5), RATE)),
        (1, vec!["staves::voices".into()])
    );
    assert_eq!(refusal(struck(&[(&[], 4)])), (1, vec!["staves::no_notes".into()]));
    assert_eq!(refusal(struck(&[])), (1, vec!["staves::no_notes".into()]));
    let long = wav(std::iter::repeat_n(0.0, 4000 * 601), 4000);
    assert_eq!(refusal(long), (4, vec!["limit::recording".into()]));
}

#[test]
fn quiet_notes_after_a_loud_one_are_heard() {
    let tones = [(262.0, 1.0), (330.0, 1.0), (392.0, 0.08), (294.0, 0.08)];
    let samples = tones.into_iter().flat_map(|(hertz, level)| {
        (0..RATE / 2).map(move |at| {
            let fade = ((RATE / 2 - at) as f32 / 300.0).min(1.0);
            level * fade * (TAU * hertz * at as f32 / RATE as f32).sin()
        })
    });
    assert_eq!(notes("", wav(samples, RATE)), "C4/4 E4/4 G4/4 D4/4");
}

#[test]
fn a_quiet_step_between_loud_notes_is_no_rest() {
    let tones = [
        (523.0, 1.0),
        (587.0, 1.0),
        (659.0, 0.05),
        (698.0, 1.0),
        (440.0, 1.0),
        (494.0, 0.05),
        (523.0, 1.0),
    ];
    let samples = tones.into_iter().flat_map(|(hertz, level)| {
        (0..RATE / 2).map(move |at| {
            let fade = (at.min(RATE / 2 - at) as f32 / 100.0).min(1.0);
            level * fade * (TAU * hertz * at as f32 / RATE as f32).sin()
        })
    });
    assert_eq!(notes("", wav(samples, RATE)), "C5/4 D5/4 E5/4 F5/4 A4/4 B4/4 C5/4");
}

/// Each item is a key, and the sixteenths for which it sounds and until the next.
fn blown(items: &[(f32, f32, u32)]) -> Vec<u8> {
    let samples = items.iter().flat_map(|&(key, sounds, sixteenths)| {
        (0..sixteenths * RATE / 8).map(move |at| {
            let time = at as f32 / RATE as f32;
            let fade = ((sounds / 8.0 - time).min(time) * 100.0).clamp(0.0, 1.0);
            fade * (TAU * time * 440.0 * ((key - 69.0) / 12.0).exp2()).sin()
        })
    });
    wav(samples, RATE)
}

#[test]
fn an_unclear_end_follows_the_other_notes_and_its_second_reading_has_the_rest() {
    let full = [60.0, 62.0, 64.0, 65.0, 67.0, 69.0].map(|key| (key, 4.0, 4));
    let sound = blown(&[&[(72.0, 1.0, 1), (71.0, 3.3, 4)], &full[..]].concat());
    let rest = "C4/4 D4/4 E4/4 F4/4 G4/4 A4/4";
    assert_eq!(notes("", &sound), format!("C5/1 B4/4 {rest}"));
    assert!(notes("--second-reading 1", &sound).starts_with("C5/1 B4/3 r/1 C4/4"));
}

#[test]
fn several_second_readings_are_taken_together() {
    let full = [60.0, 62.0, 64.0, 65.0, 67.0, 69.0].map(|key| (key, 4.0, 4));
    let unclear = [(72.0, 1.0, 1), (71.0, 3.3, 4)];
    let sound = blown(&[&unclear[..], &full[..], &unclear[..], &full[..]].concat());
    let count = |flag: &str| notes(flag, &sound).matches("B4/3 r/1").count();
    assert_eq!(["", "--second-reading 2", "--second-reading 2,1"].map(count), [0, 1, 2]);
    assert_eq!(unriddle("staves notes --second-reading 1,1").stdin(&sound).finish().status, 2);
}

#[test]
fn a_drone_and_a_tuning_between_keys_are_doubts() {
    let list = |sound: Vec<u8>| unriddle("staves notes --format list").stdin(sound).output();
    let tune = [60.0, 64.0, 62.0, 67.0, 65.0, 69.0];
    let between = list(blown(&tune.map(|key| (key + 0.47, 4.0, 4))));
    assert!(between.contains("tuned between two keys"), "{between}");
    let wave = |key: f32, at: u32| {
        let phase = TAU * at as f32 / RATE as f32 * 440.0 * ((key - 69.0) / 12.0).exp2();
        phase.sin() + 0.5 * (2.0 * phase).sin() + 0.3 * (3.0 * phase).sin()
    };
    let sample = |at: u32| wave(tune[(2 * at / RATE) as usize], at) + 0.4 * wave(43.0, at);
    let drone = list(wav((0..3 * RATE).map(sample), RATE));
    assert!(drone.contains("already sounds before"), "{drone}");
}

#[test]
fn a_header_with_too_many_channels_is_an_error() {
    let mut sound = struck(&[(&[60.0], 4)]);
    sound[22..24].copy_from_slice(&[0xFF, 0xFF]);
    assert_eq!(codes("notes", sound), (1, vec!["staves::bad_recording".into()]));
}

#[test]
fn a_tag_does_not_excuse_a_flac_file_that_is_cut_short() {
    let flac = std::fs::read(crate::support::repository("fixtures/staves/ok/recording-flac.in"));
    let tagged = [&b"ID3\x03\0\0\0\0\0\x0A"[..], &[0; 10], &flac.unwrap()].concat();
    assert_eq!(codes("notes", &tagged).0, 0);
    let cut = &tagged[..tagged.len() * 2 / 3];
    assert_eq!(codes("notes", cut), (1, vec!["staves::bad_recording".into()]));
}
