//! MIDI as other programs write it. The files are built here byte by byte, without midly.

use pretty_assertions::assert_eq;
use unriddle::staves::Notation;

use super::{read, written};

/// A tick, and the bytes of an event.
pub type Event = (u32, Vec<u8>);

/// `OLA V`: a key, a start and a length, in sixteenths.
const MELODY: [(u8, u32, u32); 4] = [(69, 0, 3), (64, 3, 2), (69, 5, 1), (69, 8, 4)];

pub fn file(format: u8, division: u16, tracks: &[Vec<Event>]) -> Vec<u8> {
    let mut bytes =
        [&b"MThd\0\0\0\x06\0"[..], &[format, 0, tracks.len() as u8], &division.to_be_bytes()]
            .concat();
    for track in tracks {
        let mut events = track.clone();
        events.sort_by_key(|event| event.0);
        let (mut body, mut now) = (Vec::new(), 0);
        for (tick, event) in events {
            let delta = tick - std::mem::replace(&mut now, tick);
            body.extend(
                [21, 14, 7]
                    .into_iter()
                    .filter(|shift| delta >> shift > 0)
                    .map(|shift| (delta >> shift) as u8 | 0x80),
            );
            body.push(delta as u8 & 0x7F);
            body.extend(event);
        }
        body.extend([0, 0xFF, 0x2F, 0]);
        bytes.extend([&b"MTrk"[..], &(body.len() as u32).to_be_bytes(), &body].concat());
    }
    bytes
}

pub fn note(key: u8, start: u32, end: u32) -> Vec<Event> {
    vec![(start, vec![0x90, key, 80]), (end, vec![0x80, key, 0])]
}

/// [`MELODY`] from sixteenth `from` on, with each note sounding for the part `held` of its length.
fn melody(sixteenth: f64, from: u32, held: f64) -> Vec<Event> {
    let tick = |time: f64| ((f64::from(from) + time) * sixteenth).round() as u32;
    let play = |(key, start, length): (u8, u32, u32)| {
        note(key, tick(start.into()), tick(f64::from(start) + f64::from(length) * held))
    };
    MELODY.into_iter().flat_map(play).collect()
}

fn tempo(tick: u32, microseconds: u32) -> Event {
    (tick, [&[0xFF, 0x51, 3], &microseconds.to_be_bytes()[1..]].concat())
}

#[test]
fn any_resolution_reads_alike_with_notes_cut_short() {
    for division in [4, 24, 96, 100, 125, 384, 480, 960, 10080, 32767] {
        for held in [1.0, 0.95, 0.9, 0.8] {
            let sixteenth = f64::from(division) / 4.0;
            let held = if division < 96 { 1.0 } else { held };
            assert_eq!(
                read(file(0, division, &[melody(sixteenth, 0, held)])),
                ["OLA V"],
                "{division} {held}"
            );
        }
    }
}

/// Notes on A4, each from one tick to another, at 120 ticks a sixteenth.
fn played(times: &[(u32, u32)]) -> Vec<String> {
    read(file(0, 480, &[times.iter().flat_map(|&(start, end)| note(69, start, end)).collect()]))
}

/// The same in a file that says how long its rests are, so that no silence is staccato.
fn played_apart(times: &[(u32, u32)]) -> Vec<String> {
    let comment = (0, b"\xFF\x01\x1Deach rest lasts one sixteenth".to_vec());
    let notes = times.iter().flat_map(|&(start, end)| note(69, start, end));
    read(file(0, 480, &[[comment].into_iter().chain(notes).collect()]))
}

/// The letter of a note on A4 that lasts so many sixteenths.
fn letter(length: u32) -> char {
    ['A', 'H', 'O', 'V'][length as usize - 1]
}

#[test]
fn staccato_never_reads_as_other_letters() {
    for number in 0..64 {
        let lengths = [number / 16, number / 4 % 4, number % 4].map(|length| length + 1);
        let starts = [0, lengths[0], lengths[0] + lengths[1]];
        let meant = String::from_iter(lengths.map(letter));
        for percent in 1..=100 {
            let time = |at: usize| {
                (starts[at] * 120, starts[at] * 120 + lengths[at] * 120 * percent / 100)
            };
            let message = played(&[0, 1, 2].map(time)).concat();
            let may_be_lost =
                percent < 79 && ["staves::length", "staves::staccato"].contains(&&*message);
            assert!(message == meant || may_be_lost, "{meant} at {percent}%: {message}");
        }
    }
    assert_eq!(played(&[(0, 336), (480, 564), (600, 936)]), ["staves::length"]);
    // Two eighths at 45% are two sixteenths at 90%.
    assert_eq!(played(&[(0, 108), (240, 348)]), ["staves::staccato"]);
}

#[test]
fn a_note_keeps_its_length_when_it_is_early_or_late() {
    for length in 1..=4 {
        for (shift, percent) in (0..=60).flat_map(|shift| [(shift, 100), (shift, 90)]) {
            let (start, next) = (210 + shift, 360 + length * 120);
            let end = start + length * 120 * percent / 100;
            let messages = played_apart(&[(0, 120), (start, end), (next, next + 120)]);
            assert_eq!(messages, [format!("A {} A", letter(length))], "{start}-{end}");
        }
    }
    assert_eq!(played_apart(&[(15, 375), (480, 600)]), ["O A"]);
    assert_eq!(played(&[(0, 96), (100, 484), (600, 696)]), ["AVA"]);
    // Among notes that are not cut, the same may be a dotted eighth that is held on.
    assert_eq!(played(&[(0, 120), (100, 484), (600, 720)]), ["staves::length"]);
    assert_eq!(played(&[(0, 100), (90, 475), (480, 600)]), ["AOA"]);
}

#[test]
fn a_note_whose_start_alone_is_moved_is_read_or_refused() {
    for length in 1..=4 {
        for start in 210..=270 {
            let end = 240 + length * 120;
            let messages = played_apart(&[(0, 120), (start, end), (end + 120, end + 240)]);
            // So early, a dotted eighth is as long as a quarter that is cut short.
            let expected = match length == 3 && start <= 225 {
                true => "staves::length".to_owned(),
                false => format!("A {} A", letter(length)),
            };
            assert_eq!(messages, [expected], "{start}-{end}");
        }
    }
}

#[test]
fn an_early_note_belongs_to_the_marker_that_follows() {
    let marker = |tick, number| (tick, [&b"\xFF\x06\x07Stave "[..], &[number]].concat());
    for early in [0, 1, 30] {
        let markers = vec![marker(120, b'1'), marker(1080, b'2')];
        let notes = [note(69, 120 - early, 240), note(71, 1080 - early, 1200)].concat();
        assert_eq!(read(file(0, 480, &[[markers, notes].concat()])), ["A", "B"], "{early}");
    }
}

#[test]
fn a_track_takes_its_turn_only_when_the_last_has_ended() {
    let with_entry = |tick| read(file(1, 480, &[note(69, 0, 480), note(72, tick, tick + 480)]));
    for tick in [0, 1, 240, 449] {
        assert_eq!(with_entry(tick), ["staves::voices"], "{tick}");
    }
    for tick in [450, 480, 960] {
        assert_eq!(with_entry(tick), ["V", "X"], "{tick}");
    }
}

#[test]
fn the_habits_of_other_programs_are_read() {
    let plain = || melody(120.0, 0, 1.0);
    let running = vec![
        (0, vec![0x90, 69, 80]),
        (120, vec![69, 0]),
        (120, vec![0xFF, 1, 0]),
        (120, vec![71, 80]),
        (240, vec![71, 0]),
    ];
    let wrapped = [&b"RIFF\0\0\0\0RMIDdata\0\0\0\0"[..], &file(0, 480, &[plain()])].concat();
    let smpte = u16::from_be_bytes([-25_i8 as u8, 40]);
    let slowing =
        [vec![tempo(0, 400_000), tempo(100, 800_000)], note(69, 0, 100), note(69, 100, 300)]
            .concat();
    for (name, bytes, expected) in [
        ("running status", file(0, 480, &[running]), &["AB"][..]),
        (
            "tempo track",
            file(1, 480, &[vec![tempo(0, 900_000), tempo(300, 100_000)], plain()]),
            &["OLA V"],
        ),
        ("legato", file(0, 480, &[[note(69, 0, 130), note(69, 120, 245)].concat()]), &["AA"]),
        ("leading silence", file(0, 480, &[melody(120.0, 5, 1.0)]), &[" OLA V"]),
        ("padded track", file(0, 480, &[[plain(), vec![tempo(9600, 1)]].concat()]), &["OLA V"]),
        ("padded file", [file(0, 480, &[plain()]), vec![0x1A; 9]].concat(), &["OLA V"]),
        ("RIFF", wrapped, &["OLA V"]),
        ("SMPTE", file(0, smpte, &[melody(125.0, 0, 1.0)]), &["OLA V"]),
        ("SMPTE with tempos", file(0, smpte, &[slowing]), &["AA"]),
        ("format 2", file(2, 480, &[plain(), note(71, 0, 120)]), &["OLA V", "B"]),
        (
            "tracks in turn",
            file(1, 480, &[melody(120.0, 16, 1.0), note(71, 0, 120)]),
            &["B", "OLA V"],
        ),
    ] {
        assert_eq!(read(bytes), expected, "{name}");
    }
}

#[test]
fn what_the_cipher_cannot_hold_is_refused_by_track_note_and_tick() {
    for (second, code, tick) in [
        (note(70, 120, 240), "pitch", 120),
        (note(60, 120, 240), "pitch", 120),
        (vec![(120, vec![0x99, 69, 80])], "pitch", 120),
        (vec![(120, vec![0xE0, 0, 0x7F])], "pitch", 120),
        ([[101, 0], [100, 2], [6, 66]].map(|[a, b]| (120, vec![0xB0, a, b])).into(), "pitch", 120),
        (
            [vec![(120, b"\xFF\x06\x0CEnd of stave".into())], note(69, 240, 360)].concat(),
            "outside_tune",
            240,
        ),
        (note(69, 120, 840), "length", 120),
        (note(69, 120, 180), "length", 120),
        (note(69, 160, 280), "rhythm", 160),
        (note(72, 0, 120), "chord", 0),
        (note(72, 60, 120), "chord", 60),
        (vec![(120, vec![0x90, 69, 80])], "bad_midi", 120),
        (note(67, 120, 600), "no_letter", 120),
    ] {
        let bytes = file(1, 480, &[vec![], [note(69, 0, 120), second].concat()]);
        let error = unriddle::staves::decode(&bytes[..]).next().unwrap().unwrap_err();
        assert_eq!((error.code(), error.line()), (&*format!("staves::{code}"), Some(1)));
        assert!(
            error.to_string().starts_with(&format!("track 2, note 2, tick {tick}: ")),
            "{error}"
        );
    }
    assert_eq!(read(file(0, 480, &[vec![]])), ["staves::no_notes"]);
}

#[test]
fn a_written_file_says_that_it_is_in_c_major() {
    assert!(written("ZRE", Notation::Midi).windows(5).any(|event| event == [0xFF, 0x59, 2, 0, 0]));
}

#[test]
fn a_damaged_file_is_refused_and_never_panics() {
    let good = written("AB C\nD", Notation::Midi);
    for length in 4..good.len() {
        assert_eq!(read(&good[..length]), ["staves::bad_midi"], "{length}");
    }
    assert_eq!(read(good.repeat(2)), ["staves::bad_midi"]);
    for at in 0..good.len() {
        for byte in 0..=u8::MAX {
            let mut changed = good.clone();
            changed[at] = byte;
            assert!(!read(changed).is_empty(), "{byte} at {at}");
        }
    }
}

#[test]
fn a_few_bytes_cannot_ask_for_endless_rests() {
    let mut rests = written(&(" ".repeat(2000) + "\n").repeat(9), Notation::Midi);
    // Two ticks a quarter make each rest 240.
    rests[12..14].copy_from_slice(&[0, 2]);
    assert_eq!(
        read(rests).iter().map(String::len).collect::<Vec<_>>(),
        [480_000, 480_000, "limit::midi".len()]
    );
}

#[test]
fn a_track_ends_where_it_says() {
    let ended = |rest: Vec<Event>| {
        let end = vec![(120, vec![0xFF, 0x2F, 0])];
        read(file(0, 480, &[[note(69, 0, 120), end, rest].concat()]))
    };
    assert_eq!(ended(vec![(120, vec![0; 3])]), ["A"]);
    assert_eq!(ended(note(71, 120, 240)), ["staves::bad_midi"]);
}

#[test]
fn legato_never_lengthens_a_letter_that_has_a_neighbour() {
    for (first, second) in (1..=4).flat_map(|first| (1..=4).map(move |second| (first, second))) {
        // Dotted eighths alone, each before a rest, sound just like quarters that are cut short.
        for percent in (100..=115).filter(|_| (first, second) != (3, 3)) {
            let time =
                |start: u32, length| (start * 120, start * 120 + length * 120 * percent / 100);
            let message = played_apart(&[time(0, first), time(first + 1, second)]).concat();
            let meant = format!("{} {}", letter(first), letter(second));
            let may_be_refused = percent > 102 && message == "staves::length";
            assert!(message == meant || may_be_refused, "{meant} at {percent}%: {message}");
        }
    }
}

#[test]
fn a_chord_whose_notes_start_a_few_ticks_apart_gets_its_warning() {
    let notes = [note(72, 0, 479), note(74, 480, 959), note(72, 960, 1439), note(76, 970, 1439)];
    let midi = file(0, 480, &[notes.concat()]);
    let run = crate::support::unriddle("staves decode --scheme names").stdin(midi).finish();
    assert!(run.stderr.contains("chord"), "{}", run.stderr);
}
