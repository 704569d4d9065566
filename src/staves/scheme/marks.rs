//! The errors for key signatures, chords, repeats and the other marks.

use super::problem::{Failure, Problem};
use crate::Error;
use crate::report::Code;
use crate::staves::melody::{Length, Mark, MarkKind, MarkPlace, Melody};

pub const READ_AS_WRITTEN: Code = Code::StavesReadAsWritten;

pub const LENGTHS: &str = "the cipher's notes last 1, 2, 3 or 4 sixteenths";

const AS_WRITTEN: &str = "export the notes at their written lengths";
pub const ONE_MELODY: &str = "a melody is one voice: keep one note at a time";

/// The chord that explains why a note has no length.
pub fn chord_at(melody: &Melody, (index, problem): Failure) -> Option<&Mark> {
    let is_cause = |mark: &&Mark| mark.kind == MarkKind::Chord && mark.index <= index + 1;
    melody.marks.iter().find(is_cause).filter(|_| matches!(problem, Problem::NoLength))
}

pub fn refusal(mark: &Mark) -> Error {
    let (code, message, label, help) = wording(mark.kind);
    let message = match (&mark.place, mark.kind) {
        (MarkPlace::Midi(midi_place), MarkKind::Chord | MarkKind::Overlap) => {
            format!("this note sounds together with note {}", midi_place.note - 1)
        }
        _ => message,
    };
    placed(mark, code, &message, label).with_help(help)
}

pub fn placed(mark: &Mark, code: Code, message: &str, label: &str) -> Error {
    match &mark.place {
        MarkPlace::Text(line, span) => {
            Error::new(code, message).with_labels([line.as_line().label(*span, label)])
        }
        MarkPlace::Midi(midi_place) => midi_place.error(code, message),
    }
}

/// The code, the message, the label and the help of a refusal.
pub fn wording(kind: MarkKind) -> (Code, String, &'static str, String) {
    const LENGTH: Code = Code::StavesLength;
    let name = |sixteenths: f64| {
        let length = Length::from_sixteenths(sixteenths);
        length.name().unwrap_or_else(|| format!("note of {length}"))
    };
    let (code, message, label, help) = match kind {
        MarkKind::KeySignature => (
            Code::StavesKeySignature,
            "the cipher has no key signature",
            "this key has sharps or flats",
            "if the notes stand where they should, write `K:C`",
        ),
        MarkKind::Clef => (
            Code::StavesClef,
            "the cipher is written in the treble clef",
            "another clef",
            "remove it, and write each note where it stands in the treble clef",
        ),
        MarkKind::Transposition => (
            Code::StavesClef,
            "transposed notes are written at one pitch and sound at another",
            "a transposition",
            "remove it, and write each note at the pitch that is meant",
        ),
        MarkKind::Microtone => (
            Code::StavesPitch,
            "this note lies between two keys",
            "a microtone",
            "write a sharp as `^F` and a flat as `_B`, with no number",
        ),
        MarkKind::LoneH => (
            READ_AS_WRITTEN,
            "`H` is a fermata in ABC",
            "a fermata, or a note?",
            "the note that Polish and German call H is `B` in ABC",
        ),
        MarkKind::GermanB => (
            READ_AS_WRITTEN,
            "`B` is B flat in German",
            "B flat, or B natural?",
            "among names such as `H`, `Fis` and `Es`, write B natural as `H`",
        ),
        MarkKind::Tuplet => (
            Code::StavesRhythm,
            "the cipher has no triplets or other tuplets",
            "a tuplet",
            "give each note a length of 1, 2, 3 or 4 sixteenths; give midi2abc `-nb -nt -k 0`",
        ),
        MarkKind::Grace => (
            Code::StavesRhythm,
            "the cipher has no grace notes",
            "grace notes",
            "delete them, or write them as ordinary notes if they spell letters",
        ),
        MarkKind::Chord | MarkKind::Overlap => {
            (Code::StavesChord, "the cipher has no chords", "a chord", ONE_MELODY)
        }
        MarkKind::Repeat => (
            Code::StavesRepeat,
            "a repeat could spell its letters once or twice",
            "this changes the order of play",
            "write the notes out as often as they are meant, and delete the sign",
        ),
        MarkKind::PartOrder => (
            Code::StavesRepeat,
            "`P:` in the header gives an order of parts, which could spell letters twice",
            "an order of play",
            "write the parts out as they are meant, and delete this field",
        ),
        MarkKind::SkippedPart => (
            Code::StavesRepeat,
            "this part is written, but the header's `P:` does not play it",
            "a part that is left out",
            "delete the `P:` in the header to read every part, or delete this part",
        ),
        MarkKind::Drum => (
            Code::StavesPitch,
            "this is a drum beat, on channel 10",
            "",
            "export the melody alone, with no drums or metronome",
        ),
        MarkKind::PitchBend => (
            Code::StavesPitch,
            "a pitch bend moves the notes off the stave's pitches",
            "",
            "remove the bend, and write each note at its own pitch",
        ),
        MarkKind::Tuning => (
            Code::StavesPitch,
            "a change of tuning moves the notes",
            "",
            "remove it, and write each note at its own pitch",
        ),
        MarkKind::BadController => (
            READ_AS_WRITTEN,
            "a controller is set to more than 127",
            "",
            "players differ on such a file; check the notes with `staves notes`",
        ),
        MarkKind::RestsOrStaccato => (
            Code::StavesStaccato,
            "these notes are staccato, or else short with a rest after each",
            "",
            "a MIDI file holds only how long each note sounds",
        ),
        MarkKind::NeverEnds => {
            (Code::StavesBadMidi, "this note never ends", "", "export the file again")
        }
        MarkKind::OffGrid | MarkKind::EstimatedLengths => {
            let help = format!("{LENGTHS}: remove triplets and swing, or quantise to sixteenths");
            return (
                Code::StavesRhythm,
                "this note starts between two sixteenths".into(),
                "",
                help,
            );
        }
        MarkKind::OddLength(sixteenths) => {
            let message =
                format!("this note lasts {} sixteenths", (sixteenths * 100.0).round() / 100.0);
            return (LENGTH, message, "", format!("{LENGTHS}; if it is staccato, {AS_WRITTEN}"));
        }
        MarkKind::EarlyOrCut(early, cut) => {
            let message =
                format!("this note is an early {}, or a {} cut short", name(early), name(cut));
            return (LENGTH, message, "", "quantise to sixteenths".into());
        }
        MarkKind::Staccato(part) => {
            let percent = (part * 100.0).round();
            let message = format!("this note seems to be staccato, at {percent}% of its length");
            return (LENGTH, message, "", AS_WRITTEN.into());
        }
        MarkKind::HeldOrCut => (
            LENGTH,
            "this note is a dotted eighth held too long, or a quarter cut short",
            "",
            AS_WRITTEN,
        ),
    };
    (code, message.to_owned(), label, help.to_owned())
}
