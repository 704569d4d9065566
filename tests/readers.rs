//! Holds our ABC and MIDI against independent programs: abcmidi, and the Python library mido.
//!
//! `.ci/readers` installs them and runs this. Without them it fails.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use pretty_assertions::assert_eq;
use tempfile::TempDir;

const KEY: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const MESSAGES: [&str; 3] = [KEY, "  THE 5 BOXING  WIZARDS JUMP QUICKLY ", "ALA MA KOTA"];

/// Prints each note as its key, start and length, in sixteenths.
const LIST_NOTES: &str = "
import sys, mido
file: mido.MidiFile = mido.MidiFile(sys.argv[1])
now: float = 0
starts: dict[int, float] = {}
for event in mido.merge_tracks(file.tracks):
    now += event.time * 4 / file.ticks_per_beat
    if event.type == 'note_on' and event.velocity > 0:
        starts[event.note] = now
    elif event.type in ('note_on', 'note_off'):
        start: float = starts.pop(event.note)
        print(event.note, round(start), round(now - start))
";

/// Saves a file again as a sequencer might: format 1, a conductor track, 96 ticks, detached notes.
const RESAVE: &str = "
import sys, mido
old: mido.MidiFile = mido.MidiFile(sys.argv[1])
new: mido.MidiFile = mido.MidiFile(type=1, ticks_per_beat=96)
tracks: list[mido.MidiTrack] = [new.add_track('Conductor'), new.add_track('Flute')]
ends: list[int] = [0, 0]
now: int = 0
for event in old.tracks[0]:
    now += event.time
    tick: int = now * 96 // old.ticks_per_beat
    if event.type == 'note_off':
        tick -= 3
        event = mido.Message('note_on', note=event.note, velocity=0)
    track: int = 0 if event.is_meta else 1
    tracks[track].append(event.copy(time=tick - ends[track]))
    ends[track] = tick
new.save(sys.argv[2])
";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn run(&self, program: impl AsRef<Path>, arguments: &[&str]) -> String {
        let program = program.as_ref();
        let output = Command::new(program).args(arguments).current_dir(&self.0).output();
        let output = output
            .unwrap_or_else(|error| panic!("{}: {error}; run .ci/readers", program.display()));
        assert!(
            output.status.success(),
            "{}: {}",
            program.display(),
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    fn save(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn encode(&self, text: &str, name: &str) {
        self.run(
            env!("CARGO_BIN_EXE_unriddle"),
            &["staves", "encode", text, "--key", KEY, "-o", name],
        );
    }

    fn decode(&self, name: &str) -> Vec<String> {
        let text =
            self.run(env!("CARGO_BIN_EXE_unriddle"), &["staves", "decode", name, "--key", KEY]);
        text.lines().map(String::from).collect()
    }

    /// abc2midi exits with 0 whatever it finds, so its complaints are read instead.
    fn abc2midi(&self, abc: &str, midi: &str) {
        let said = self.run("abc2midi", &[abc, "-o", midi]);
        assert!(!said.contains("Error"), "{said}");
    }

    fn python(&self, arguments: &[&str]) -> String {
        let venv = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/readers/bin/python");
        self.run(
            env::var_os("READERS_PYTHON").map_or(venv, PathBuf::from),
            &[&["-c"], arguments].concat(),
        )
    }
}

/// What [`LIST_NOTES`] must print for `text`, worked out from the key's definition.
fn notes(text: &str) -> String {
    const E4_TO_F5: [u8; 9] = [64, 65, 67, 69, 71, 72, 74, 76, 77];
    let (mut listing, mut now) = (String::new(), 0);
    for character in text.chars() {
        now += match KEY.find(character) {
            Some(cell) => {
                listing += &format!("{} {now} {}\n", E4_TO_F5[cell % 9], cell / 9 + 1);
                cell / 9 + 1
            }
            None if character == '\n' => 8,
            None => 1,
        };
    }
    listing
}

#[test]
fn mido_hears_the_messages_of_our_midi_in_turn() {
    let (folder, text) = (Folder::new(), MESSAGES.join("\n"));
    folder.encode(&text, "ours.mid");
    assert_eq!(folder.python(&[LIST_NOTES, "ours.mid"]), notes(&text));
}

#[test]
fn we_read_what_mido_saves() {
    let folder = Folder::new();
    folder.encode(&MESSAGES.join("\n"), "ours.mid");
    folder.python(&[RESAVE, "ours.mid", "theirs.mid"]);
    assert_eq!(folder.decode("theirs.mid"), MESSAGES);
}

#[test]
fn abc2midi_plays_our_abc_and_we_read_its_midi() {
    for message in MESSAGES {
        let folder = Folder::new();
        folder.encode(message, "ours.abc");
        folder.abc2midi("ours.abc", "theirs.mid");
        assert_eq!(folder.python(&[LIST_NOTES, "theirs.mid"]), notes(message));
        assert_eq!(folder.decode("theirs.mid"), [message]);
    }
}

#[test]
fn we_read_what_abc2abc_writes() {
    let folder = Folder::new();
    folder.encode(&MESSAGES.join("\n"), "ours.abc");
    for option in ["-s", "-d", "-v"] {
        folder.save("theirs.abc", &folder.run("abc2abc", &["ours.abc", "-e", option]));
        assert_eq!(folder.decode("theirs.abc"), MESSAGES, "{option}");
    }
}

/// midi2abc adds bar lines, and so ties. Its search for broken rhythms and triplets is off, since
/// that swallows rests: it writes `d z/2 A/2` as `d>A`.
#[test]
fn we_read_what_midi2abc_writes() {
    let mut rng = fastrand::Rng::with_seed(1);
    let folder = Folder::new();
    for _ in 0..40 {
        let mut word =
            || (0..rng.usize(1..9)).map(|_| char::from(rng.choice(KEY.bytes()).unwrap())).collect();
        let message = [(); 8].map(|()| -> String { word() }).join(" ");
        folder.encode(&message, "ours.mid");
        for options in [&[][..], &["-aul", "16"]] {
            let abc =
                folder.run("midi2abc", &[&["-f", "ours.mid", "-nb", "-nt"], options].concat());
            folder.save("theirs.abc", &abc);
            assert_eq!(folder.decode("theirs.abc"), [message.as_str()], "{abc}");
        }
    }
}

#[test]
fn abc2midi_reads_a_rich_tune_as_we_do() {
    let folder = Folder::new();
    folder.save(
        "rich.abc",
        "X:1\nT:Rich\nM:2/4\nK:Ddor\n(A2e) E2-E z2 | z2 B-B/-B/ [L:1/8] A>d | \\\nf<=G f/2 c3/ |]\n",
    );
    folder.abc2midi("rich.abc", "theirs.mid");
    assert_eq!(folder.decode("rich.abc"), folder.decode("theirs.mid"));
}
