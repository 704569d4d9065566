//! Adds to the library's errors the flags and commands that help, which the library does not know.

use miette::Diagnostic;

use crate::Error;
use crate::report::Code;
use crate::staves::Key;
use crate::staves::scheme::Scheme;
use crate::staves::scheme::encode::Unspelled;

/// `error` with one more line of help.
pub fn add_help(error: Error, line: &str) -> Error {
    let help = error.help().map_or_else(|| line.to_owned(), |help| format!("{help}\n{line}"));
    error.with_help(help)
}

/// For an error in reading any melody.
pub fn for_reading(error: Error) -> Error {
    match error.kind() {
        Code::StavesGermanName => add_help(error, "to read such names, give `--from german`"),
        _ => error,
    }
}

/// For an error in reading MIDI.
pub fn for_midi(error: Error) -> Error {
    match error.kind() {
        Code::StavesVoices => add_help(error, "give its number to --track"),
        _ => error,
    }
}

/// For an error in reading a melody, or in decoding it with `scheme`.
pub fn for_decoding(error: Error, scheme: &Scheme) -> Error {
    let line = match (error.kind(), scheme.key()) {
        (Code::StavesStaccato, _) => "choose with `--silences staccato` or `--silences rests`",
        (Code::StavesNoLetter, Some(key)) if key == Key::default() => {
            "if the message has another key, give it with --key or find it with `staves crack`"
        }
        (code, Some(_)) if is_about_a_note(code) => {
            "for another cipher, give --scheme or find it with `staves crack`"
        }
        (code, None) if is_about_a_note(code) || code == Code::StavesNoLetter => {
            "`staves explain` shows every note; `staves crack` tries other keys, octaves and lengths"
        }
        _ => return for_reading(error),
    };
    add_help(error, line)
}

/// For an error in reading a melody that must be in the default cipher to be converted.
pub fn for_converting(error: Error) -> Error {
    match is_about_a_note(error.kind()) || error.kind() == Code::StavesRepeat {
        true => add_help(error, "to convert a melody outside the cipher, give --any-melody"),
        false => for_reading(error),
    }
}

/// For an error in drawing a melody in ASCII.
pub fn for_ascii(error: Error) -> Error {
    match is_about_a_note(error.kind()) {
        true => add_help(error, "`--to abc`, `midi`, `svg` and `wav` write any melody"),
        false => error,
    }
}

/// For an error in spelling a text.
pub fn for_spelling(Unspelled { error, is_punctuation }: Unspelled) -> Error {
    match error.kind() {
        Code::StavesUnspellable if is_punctuation => {
            add_help(error, "--drop-punctuation leaves out all such marks")
        }
        Code::StavesUnspellable => add_help(error, "--key and --scheme choose other characters"),
        _ => error,
    }
}

/// Whether the code is for a note that one cipher or notation lacks, and another may have.
fn is_about_a_note(code: Code) -> bool {
    matches!(
        code,
        Code::StavesPitch
            | Code::StavesLength
            | Code::StavesRhythm
            | Code::StavesKeySignature
            | Code::StavesClef
    )
}
