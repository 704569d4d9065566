//! The error messages for notes that a scheme cannot read.

use super::digits::BadGroup;
use super::marks::{self, LENGTHS};
use super::problem::{Failure, Problem};
use super::{Group, Meaning, Scheme};
use crate::Error;
use crate::report::{Code, joined};
use crate::staves::Key;
use crate::staves::glyph::{StaveLength, StavePitch};
use crate::staves::melody::origin::Origin;
use crate::staves::melody::{Fraction, Length, MarkPlace, Melody, Symbol};

const PITCH: Code = Code::StavesPitch;
const LENGTH: Code = Code::StavesLength;
const NO_LETTER: Code = Code::StavesNoLetter;

/// Refuses the first thing in `melody` that an ASCII stave cannot hold.
pub fn check_glyphs(melody: &Melody) -> Result<(), Error> {
    let refused = melody.marks.iter().filter(|mark| !mark.kind.is_advisory());
    let mark = refused.min_by_key(|mark| mark.index);
    // Where MIDI fits no grid, the mark says why, and the lengths before it are only estimates.
    let is_played = mark.is_some_and(|mark| matches!(mark.place, MarkPlace::Midi(_)));
    let end = mark.map_or(usize::MAX, |mark| mark.index + usize::from(is_played));
    for (index, symbol) in melody.symbols.iter().enumerate().take(end) {
        let Some(pitch) = symbol.pitch else { continue };
        if StavePitch::of(pitch).is_none() {
            return Err(off_stave(melody, index));
        }
        if !is_played && StaveLength::of(symbol.length).is_none() {
            return Err(odd_length(melody, index));
        }
    }
    mark.map_or(Ok(()), |mark| Err(marks::refusal(mark)))
}

fn off_stave(melody: &Melody, index: usize) -> Error {
    let (name, pitch) = (melody.name_of(index), melody.symbols[index].pitch);
    let outside = format!("{name} is not one of the cipher's pitches");
    let (message, label) = match (pitch, &melody.origin) {
        (_, Origin::Played { .. }) | (None, _) => (outside, ""),
        (Some(pitch), _) if pitch.alteration != 0 => {
            ("the cipher has no sharps or flats".to_owned(), "an accidental")
        }
        (Some(pitch), _) if pitch.octave.is_none() => (outside, "no octave"),
        (Some(pitch), _) if pitch.steps() < StavePitch::BOTTOM_LINE => (outside, "below the stave"),
        _ => (outside, "above the stave"),
    };
    let help = match melody.origin {
        Origin::Typed { unit: Some(_), .. } => {
            "the cipher's pitches are `E F G A B c d e f`, from the bottom line to the top one"
        }
        Origin::Played { .. } => {
            "they are the white keys from E4 to F5; check the key signature, octave and transposition"
        }
        _ => "the cipher's pitches are the white keys from E4 to F5",
    };
    melody.origin.error_at(index, PITCH, &message, label).with_help(help)
}

fn odd_length(melody: &Melody, index: usize) -> Error {
    let message = match melody.symbols[index].length.given() {
        Some(length) => {
            format!(
                "this note lasts {} sixteenths",
                (length.sixteenths() * 1000.0).round() / 1000.0
            )
        }
        None => format!("{} has no length", melody.name_of(index)),
    };
    let spellings = match melody.origin {
        Origin::Typed { unit: Some(unit), .. } => {
            let unit = u64::from(Length::from_sixteenths(unit).0.max(1));
            let spellings = StaveLength::ALL.map(|length| {
                let units = Fraction(length.length().0.into(), unit).to_string();
                let is_one = units == "1" || units.starts_with("1/");
                format!("`A{}`", &units[usize::from(is_one)..])
            });
            format!(
                ": here {}\nunder a line `L:1/16` they are `A`, `A2`, `A3`, `A4`: a digit is a \
                 length, not an octave",
                spellings.join(", ")
            )
        }
        Origin::Typed { .. } => ": `A4:16`, `A4:8`, `A4:8.`, `A4:4`".to_owned(),
        _ => String::new(),
    };
    let error = melody.origin.error_at(index, LENGTH, &message, "no such length");
    error.with_help(format!("{LENGTHS}{spellings}"))
}

/// The error for a symbol of `melody`, which shows its place.
pub fn located(scheme: &Scheme, melody: &Melody, (index, problem): Failure) -> Error {
    let is_typed = melody.origin.typed(index).is_some();
    let name =
        if is_typed { melody.name_of(index) } else { format!("on {}", melody.name_of(index)) };
    let (code, message, label, help) = wording(scheme, melody.symbols[index], &name, problem);
    melody.origin.error_at(index, code, &message, label).with_help(help)
}

impl Scheme {
    /// The error for a symbol in message `number` of a score, which has no input to point at.
    pub(crate) fn unplaced_error(
        &self,
        symbols: &[Symbol],
        number: usize,
        (index, problem): Failure,
    ) -> Error {
        let name = symbols[index].pitch.map(|pitch| format!("on {pitch}")).unwrap_or_default();
        let (code, message, _, help) = wording(self, symbols[index], &name, problem);
        Error::new(code, format!("message {number}, glyph {}: {message}", index + 1))
            .with_help(help)
    }
}

/// The code, the message, the label and the help.
fn wording(
    scheme: &Scheme,
    symbol: Symbol,
    name: &str,
    problem: Problem,
) -> (Code, String, &'static str, String) {
    match problem {
        Problem::NoOctave => (
            PITCH,
            format!("the note {name} has no octave, and the scheme needs one"),
            "no octave",
            "write the octave after each name: middle C is `C4`".to_owned(),
        ),
        Problem::NoLength => (
            LENGTH,
            format!("the note {name} has no length, and the scheme needs one"),
            "no length",
            "in a list, `C4:1` is a whole note, `C4:4` a quarter and `C4:8.` a dotted eighth"
                .to_owned(),
        ),
        Problem::Pitch => (
            PITCH,
            format!("the note {name} is not one of the scheme's notes"),
            "no column has this note",
            notes_of(scheme),
        ),
        Problem::Length => {
            let mut lengths: Vec<_> =
                scheme.rows.iter().filter_map(|row| row.when.length).collect();
            lengths.dedup();
            let advice = match lengths.iter().any(|&length| length > Length::WHOLE) {
                true => " whole notes; for a quarter, write `row 1/4`",
                false => "",
            };
            (
                LENGTH,
                format!("the note {name} lasts {} of a whole note", symbol.length),
                "no row has this length",
                format!("the scheme's notes last {}{advice}", joined(lengths, "or")),
            )
        }
        Problem::OffBeat => (
            Code::StavesRhythm,
            format!("the note {name} starts between two beats"),
            "not on a beat",
            format!(
                "a beat lasts {}; for a shorter one, add a statement such as `; unit {}`",
                scheme.unit,
                Fraction(scheme.unit.0.into(), 2 * u64::from(Length::WHOLE.0)),
            ),
        ),
        Problem::NoLetter => {
            let length = symbol.length.name().filter(|_| scheme.counts_lengths());
            let length = length.map(|name| name + " ").unwrap_or_default();
            let help = match scheme.key() {
                Some(key) if key == Key::default() => {
                    "quarter notes on A to E spell V to Z; move this note, or make it shorter"
                }
                Some(_) => "the key has `_` for this note; check the note, and the key",
                None => {
                    "no row of the scheme has a character for it; check the note, and the scheme"
                }
            };
            let message = format!("the {length}note {name} spells nothing");
            (NO_LETTER, message, "no letter has this note", help.to_owned())
        }
        Problem::Group(why) => {
            let digits = scheme.digits.unwrap_or_default();
            let fault = match (why, digits.group, digits.meaning) {
                (BadGroup::Unfinished, Group::Fixed(width), _) => {
                    format!("has fewer than {width} digits")
                }
                (BadGroup::Unfinished, ..) => "is cut short".to_owned(),
                (BadGroup::NoMorse, ..) => "is no letter in Morse code".to_owned(),
                (BadGroup::NoCharacter(value), _, Meaning::Bacon | Meaning::OldBacon) => {
                    format!("is {value}, which is past the last letter")
                }
                (BadGroup::TooLarge, ..) => "makes a number of more than 38 digits".to_owned(),
                (BadGroup::NoCharacter(value), _, Meaning::Letter) => {
                    format!("is {value}, and letters go from 1 to 26")
                }
                (BadGroup::NoCharacter(value), ..) => {
                    format!("is {value}, which is not the code of a printable character")
                }
            };
            let help = "look for a note too many or too few".to_owned();
            (
                NO_LETTER,
                format!("the group from the note {name} {fault}"),
                "the group starts here",
                help,
            )
        }
    }
}

fn notes_of(scheme: &Scheme) -> String {
    const LISTED: usize = 14;
    let notes = &scheme.notes;
    let by_height = || notes.iter().map(|note| (note.number(), note));
    let ends = by_height().min_by_key(|note| note.0).zip(by_height().max_by_key(|note| note.0));
    let listed = match ends.filter(|_| notes.len() > LISTED) {
        Some(((_, low), (_, high))) => format!("the scheme's notes lie from {low} to {high}"),
        None => format!("the scheme's notes are {}", joined(notes, "and")),
    };
    let counts_signs = scheme.rows.iter().any(|row| row.when.accidental.is_some());
    match scheme.ranks_pitches {
        true => {
            format!("{listed}, or any {} pitches from the lowest up", notes.len())
        }
        false if counts_signs && !scheme.ignores_accidentals => {
            format!(
                "{listed}\nfor a row to pick C sharp in the column of C, add `accidentals ignore`"
            )
        }
        false => listed,
    }
}
