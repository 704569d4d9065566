//! SVG and WAV as they are written: the tests read them as an eye and an ear would.

use std::f64::consts::TAU;

use pretty_assertions::assert_eq;
use unriddle::staves::Notation;

use super::written;
use crate::support::{fixture, repository, unriddle};

const PANGRAM: &str = "THE QUICK BROWN FOX JUMPS OVER THE LAZY DOG";

fn letter(name: usize, sixteenths: usize) -> char {
    char::from(b'A' + (name + 7 * (sixteenths - 1)) as u8)
}

#[test]
fn the_picture_shows_every_note_within_its_edges_and_has_no_text() {
    let message = PANGRAM.repeat(3);
    let svg = String::from_utf8(written(&message, Notation::Svg)).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(
        document.descendants().filter_map(|node| node.text()).all(|text| text.trim().is_empty())
    );
    let width: f64 = document
        .root_element()
        .attribute("viewBox")
        .unwrap()
        .split(' ')
        .nth(2)
        .unwrap()
        .parse()
        .unwrap();
    // A note name, flags and dots, or a rest.
    let mut glyphs: Vec<Option<(usize, usize, usize)>> = Vec::new();
    for node in document.descendants().filter(|node| node.has_tag_name("use")) {
        let [x, y] = ["x", "y"].map(|name| node.attribute(name).unwrap().parse::<f64>().unwrap());
        let shape = node.attribute(("http://www.w3.org/1999/xlink", "href")).unwrap();
        assert!(x < width && width < 800.0 && svg.contains(&format!("id=\"{}\"", &shape[1..])));
        match (shape, glyphs.last_mut()) {
            ("#head", _) => glyphs.push(Some(((12 - y as usize / 5) % 7, 0, 0))),
            ("#rest", _) => glyphs.push(None),
            ("#flag-up" | "#flag-down", Some(Some(note))) => note.1 += 1,
            ("#dot", Some(Some(note))) => note.2 += 1,
            _ => {}
        }
    }
    let seen = glyphs
        .iter()
        .map(|glyph| glyph.map_or(' ', |(name, flags, dots)| letter(name, (4 >> flags) + dots)));
    assert_eq!(seen.collect::<String>(), message);
}

#[test]
fn the_picture_in_the_docs_is_current() {
    let svg = unriddle("staves convert --to svg").stdin(fixture("staves/ok/sample.in")).output();
    let cure = "unriddle staves convert fixtures/staves/ok/sample.in -o docs/stave.svg";
    assert!(std::fs::read_to_string(repository("docs/stave.svg")).unwrap() == svg, "run: {cure}");
}

/// The rate, and the samples from -1 to 1.
fn sound(text: &str) -> (f64, Vec<f64>) {
    let bytes = written(text, Notation::Wav);
    let mut reader = hound::WavReader::new(&bytes[..]).unwrap();
    assert_eq!(bytes[4..8], (bytes.len() as u32 - 8).to_le_bytes());
    assert_eq!(reader.len() as usize * 2 + 44, bytes.len());
    let samples =
        reader.samples::<i16>().map(|sample| f64::from(sample.unwrap()) / 32768.0).collect();
    (reader.spec().sample_rate.into(), samples)
}

#[test]
fn each_note_sounds_at_its_pitch_for_its_length() {
    // A to G, each in the octave that is nearer to the middle line.
    const HERTZ: [f64; 7] = [440.0, 493.88, 523.25, 587.33, 659.26, 349.23, 392.0];
    let sixteenth = sound("A").1.len();
    for wanted in 'A'..='Z' {
        let (rate, samples) = sound(&wanted.to_string());
        let strength = |name: &usize| {
            let wave = |wave: fn(f64) -> f64| -> f64 {
                samples
                    .iter()
                    .zip(0..)
                    .map(|(sample, at)| sample * wave(TAU * HERTZ[*name] * f64::from(at) / rate))
                    .sum()
            };
            wave(f64::sin).hypot(wave(f64::cos)) as u64
        };
        let name = (0..7).max_by_key(strength).unwrap();
        assert_eq!(
            (letter(name, samples.len() / sixteenth), samples.len() % sixteenth),
            (wanted, 0)
        );
    }
}

#[test]
fn the_sound_has_no_clicks() {
    let (_, samples) = sound(&format!("{PANGRAM}\n{PANGRAM}"));
    let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
    assert!((0.3..0.95).contains(&peak), "{peak}");
    // A smooth tone bends little from sample to sample. A jump, or even a corner, bends a lot.
    let padded = [&[0.0; 2], &samples[..], &[0.0; 2]].concat();
    let bend = padded.windows(3).fold(0.0, |most, s| (s[0] - 2.0 * s[1] + s[2]).abs().max(most));
    assert!(bend < 0.015, "{bend}");
}

#[test]
fn the_picture_wraps_between_words() {
    let svg = String::from_utf8(written(&"WORD ".repeat(19), Notation::Svg)).unwrap();
    let shapes: Vec<_> = svg.split("href=\"#").filter_map(|rest| rest.split('"').next()).collect();
    let line_ends: Vec<_> = shapes.windows(2).filter(|pair| pair[1] == "bar").collect();
    assert!(!line_ends.is_empty() && line_ends.iter().all(|pair| pair[0] == "rest"));
}
