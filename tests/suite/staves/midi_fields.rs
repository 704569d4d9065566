//! What a MIDI file holds besides one line of pitches.

use pretty_assertions::assert_eq;

use super::midi::{Event, file, note};
use super::{codes, cracked, read};
use crate::support::unriddle;

const FLAG: &str = "flag{under_the_old_bridge}";

/// A quarter note for each byte of `text`. `events` makes its start from the byte.
fn spelled(text: &str, events: impl Fn(u8) -> Vec<[u8; 3]>) -> Vec<u8> {
    let notes = text.bytes().zip(0..).flat_map(|(byte, at)| {
        events(byte).into_iter().flat_map(move |[status, key, velocity]| {
            [(at * 480, vec![status, key, velocity]), (at * 480 + 480, vec![status, key, 0])]
        })
    });
    file(0, 480, &[notes.collect()])
}

/// The first message that `crack` finds, which its arguments must make `decode` print too.
fn solved(midi: &[u8]) -> String {
    let best = &cracked(midi)["candidates"][0];
    let arguments = best["arguments"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
    let command = format!("staves decode {}", shlex::try_join(arguments).unwrap());
    let message = unriddle(&command).stdin(midi).output().trim_end().to_owned();
    assert_eq!(best["messages"][0], message);
    message
}

#[test]
fn each_channel_and_each_field_is_cracked_by_itself() {
    assert_eq!(solved(&spelled(FLAG, |byte| vec![[0x90, byte, 100], [0x99, 42, 80]])), FLAG);
    assert_eq!(solved(&spelled(FLAG, |byte| vec![[0x90, 60, byte]])), FLAG);
    let padded: String = FLAG.chars().flat_map(|letter| [letter, 'P', 'P']).collect();
    assert_eq!(solved(&spelled(&padded, |byte| vec![[0x90, 60, byte]])), FLAG);
    let lyrics = FLAG.bytes().map(|byte| (0, vec![0xFF, 5, 1, byte]));
    assert_eq!(solved(&file(0, 480, &[lyrics.chain(note(60, 0, 480)).collect()])), FLAG);
}

#[test]
fn staccato_stops_with_both_readings() {
    let notes = [65, 71, 64, 74].into_iter().zip(0..);
    let midi =
        file(0, 480, &[notes.flat_map(|(key, at)| note(key, at * 240, at * 240 + 119)).collect()]);
    let run = unriddle("staves decode").stdin(&midi).finish();
    assert!(
        run.status == 3 && run.stderr.contains("`MILK`, and with rests `F B E D`"),
        "{}",
        run.stderr
    );
    assert_eq!(unriddle("staves decode --silences staccato").stdin(&midi).output(), "MILK\n");
    assert_eq!(unriddle("staves decode --silences rests").stdin(&midi).output(), "F B E D\n");
}

#[test]
fn staccato_that_fits_no_length_is_refused_unless_it_is_named() {
    let notes = [65, 71, 64, 74].into_iter().zip(0..);
    let midi =
        file(0, 480, &[notes.flat_map(|(key, at)| note(key, at * 240, at * 240 + 60)).collect()]);
    assert_eq!(unriddle("staves decode").stdin(&midi).finish().status, 1);
    assert_eq!(unriddle("staves decode --silences staccato").stdin(&midi).output(), "MILK\n");
}

fn after(events: &[&[u8]]) -> Vec<u8> {
    let events = events.iter().map(|event| -> Event { (0, event.to_vec()) });
    file(0, 480, &[events.chain(note(69, 0, 120)).collect()])
}

#[test]
fn whatever_moves_the_pitches_is_refused() {
    let slight_bend: &[u8] = &[0xE0, 0, 0x44];
    assert_eq!(read(after(&[slight_bend])), ["A"]);
    assert_eq!(read(after(&[&[0xF0, 7, 0x7F, 0x7F, 4, 4, 0, 64, 0xF7]])), ["A"]);
    for events in [
        &[&[0xB0, 101, 0][..], &[0xB0, 100, 0], &[0xB0, 6, 24], slight_bend][..],
        &[&[0xB0, 101, 0], &[0xB0, 100, 1], &[0xB0, 6, 120]],
        &[&[0xF0, 7, 0x7F, 0x7F, 4, 4, 0, 66, 0xF7]],
    ] {
        assert_eq!(read(after(events)), ["staves::pitch"]);
    }
}

#[test]
fn a_controller_past_127_only_warns() {
    let midi = after(&[&[0xB0, 7, 255]]);
    assert_eq!(read(&midi), ["A"]);
    assert_eq!(codes("decode", midi), (0, vec!["staves::read_as_written".into()]));
}

#[test]
fn notes_and_rolls_show_a_name_as_text() {
    let midi = after(&[b"\xFF\x03\x05<b>&\x1B", &[0xC0, 73]]);
    let table = unriddle("staves notes").stdin(&midi).output();
    assert!(
        table.contains("80       1       73\ntrack 1, tick 0, name: <b>&")
            && !table.contains('\x1B')
    );
    let svg = unriddle("staves convert --to roll").stdin(&midi).output();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let title = document.descendants().find(|node| node.has_tag_name("text")).unwrap();
    assert!(title.text().unwrap().starts_with("Track 1: <b>&"));
    let is_note =
        |node: &roxmltree::Node| node.has_tag_name("path") && !node.has_attribute("stroke");
    assert_eq!(document.descendants().filter(is_note).count(), 1);
}
