//! The error messages for ABC.

use super::syntax::Expected;
use crate::report::{Code, size};
use crate::source::parse::Fault;
use crate::source::{Character, Line, Span};
use crate::{Error, limits};

/// ABC that is malformed, or that is more than one voice.
#[derive(Clone, Copy)]
pub enum Refusal {
    Voice,
    DottedNote,
    TooLong,
    NoLength,
    LooseTie,
    LooseBroken,
    HiddenNotes,
    NotesInField,
    BareLetter,
    SmallField,
    Unit,
    Meter,
    Key,
    Macro,
    Continuation,
}

impl Refusal {
    pub fn at(self, line: Line<'_>, span: Span) -> Error {
        self.error().with_labels([line.label(span, self.wording().2)])
    }

    pub fn error(self) -> Error {
        let (code, message, _, help) = self.wording();
        Error::new(code, message).with_help(help)
    }

    /// The code, the message, the label and the help.
    fn wording(self) -> (Code, &'static str, &'static str, &'static str) {
        match self {
            Self::Voice => (
                Code::StavesVoices,
                "the tune has a second voice",
                "another voice",
                "a melody is one voice: delete the others, or make each a tune of its own",
            ),
            Self::DottedNote => (
                Code::StavesAbcSyntax,
                "this dot does not lengthen the note before it",
                "a dotted note, or staccato on the next one?",
                "a dotted note is written with its length: `A3/2` under `L:1/8`\n\
                 for staccato, put the dot just before its note: `.B`",
            ),
            Self::TooLong => (
                Code::StavesLength,
                "this note lasts more than 50,000 whole notes",
                "too long",
                "write a length as in `A2`, `A/2` or `A3/2`",
            ),
            Self::NoLength => (
                Code::StavesLength,
                "this length is zero, or divides by zero",
                "no length",
                "write a length as in `A2`, `A/2` or `A3/2`",
            ),
            Self::LooseTie => (
                Code::StavesRhythm,
                "a tie must join two notes of one pitch",
                "no note before it",
                "delete the `-`; a slur is written `(AB)`, and a rest is `z`",
            ),
            Self::LooseBroken => (
                Code::StavesRhythm,
                "a broken rhythm must stand between two notes",
                "no note just before it",
                "write it as in `A>B`, or give each note its own length",
            ),
            Self::HiddenNotes => (
                Code::StavesAbcSyntax,
                "these notes stand where the name of a decoration belongs",
                "notes, or a decoration?",
                "if each `!` is a line break, delete it",
            ),
            Self::NotesInField => (
                Code::StavesAbcSyntax,
                "a letter and a colon start a field, so these notes would be lost",
                "notes, or a field?",
                "delete the colon; if this is a field, move it between `X:` and `K:`",
            ),
            Self::BareLetter => (
                Code::StavesAbcSyntax,
                "this letter is no note",
                "a decoration only after `X:` or `K:`",
                "notes are `E F G A B c d e f`, and what Polish and German call H is `B`\n\
                 to turn text into staves, use `unriddle staves encode`",
            ),
            Self::SmallField => (
                Code::StavesAbcField,
                "the name of this field needs a capital letter",
                "this would be ignored",
                "write `K:`, `L:`, `V:` or `X:`",
            ),
            Self::Unit => (
                Code::StavesAbcField,
                "`L:` needs a fraction",
                "not a note length",
                "write `L:1/16` or `L:1/8`",
            ),
            Self::Meter => (
                Code::StavesAbcField,
                "`M:` needs a meter",
                "not a meter",
                "write `M:4/4`, `M:C` or `M:none`",
            ),
            Self::Key => (
                Code::StavesAbcField,
                "`K:` needs a key",
                "not a key, a mode or a clef",
                "write `K:C`, and the notes on the next line",
            ),
            Self::Macro => (
                Code::StavesAbcField,
                "macros and included files are not read",
                "this could change the notes",
                "write the notes out, and delete this field",
            ),
            Self::Continuation => (
                Code::StavesAbcField,
                "`K:`, `L:`, `M:` and `V:` cannot be continued with `+:`",
                "a continuation",
                "join it to the line above",
            ),
        }
    }
}

pub fn syntax(line: Line<'_>, fault: Fault<Expected>) -> Error {
    let error = |message: String| Error::new(Code::StavesAbcSyntax, message);
    match fault.kind {
        Expected::Closer { start, closer } => {
            error(format!("this `{}` is never closed", char::from(line.text[start])))
                .with_labels([
                    line.label(Span::byte(start), "it opens here"),
                    line.label(Span::byte(fault.at), format!("expected `{closer}` by here")),
                ])
                .with_help(format!("close it with `{closer}` on the same line, or delete it"))
        }
        Expected::Decorated { .. } | Expected::Element => {
            let at = if let Expected::Decorated { at } = fault.kind { at } else { fault.at };
            let found = Character::at(line, at);
            error(format!("unexpected {found} in ABC music"))
                .with_labels([line.label(found.span, "not a note, a rest or a bar line")])
                .with_help(found.cure().unwrap_or_else(|| advice(found).to_owned()))
        }
    }
}

fn advice(found: Character) -> &'static str {
    match found.value {
        Some('H' | 'h') => "the note that Polish and German call H is `B` in ABC",
        Some('.') => "a dotted note is written with its length: `A3/2` under `L:1/8`",
        Some('+') => "a decoration is written `!fermata!`, and a chord `[CE]`",
        Some('#' | '♯' | '♭') => "in ABC a sharp is `^F` and a flat `_B`",
        Some('0'..='9' | '/') => "a length follows its note with no space: `A2`, `A/2`",
        Some('[' | ']') => "brackets hold a field, `[L:1/8]`, or belong to a bar line, `|]`",
        _ => "write notes as `E F G A B c d e f` and a rest as `z`; start a comment with `%`",
    }
}

pub fn outside_tune(line: Line<'_>) -> Error {
    Error::new(Code::StavesOutsideTune, "this music belongs to no tune")
        .with_labels([line.label_all("outside every tune")])
        .with_help(
            "a tune runs from `X:` to an empty line: join this to its tune, or add `X:`\n\
             if this is a comment, start it with `%`",
        )
}

pub fn prose(line: Line<'_>) -> Error {
    Error::new(Code::StavesStrayText, "a title or other text stands among the notes")
        .with_labels([line.label_all("not ABC music")])
        .with_help(
            "delete it, or start it with `T:` for a title or `%` for a comment\n\
             to turn text into staves, use `unriddle staves encode`",
        )
}

pub fn music_in_header() -> Error {
    Error::new(Code::StavesStrayText, "notes or words stand in the tune's header").with_help(
        "start the line with `T:` for a title or `%` for a comment, or move its notes below `K:`",
    )
}

pub fn open_block(line: Line<'_>) -> Error {
    Error::new(Code::StavesAbcSyntax, "this `%%begin` block is never closed")
        .with_labels([line.label_all("it opens here")])
        .with_help("close it with its `%%end` line, before the next tune")
}

pub fn no_music(first_line: Line<'_>) -> Error {
    Error::new(Code::StavesNoNotes, "this tune has a header and no music")
        .with_labels([first_line.label_all("it starts here")])
        .with_help("put the notes right under the header: an empty line ends a tune")
}

pub fn no_tunes() -> Error {
    Error::new(Code::StavesNoNotes, "the ABC has no music")
        .with_help("write notes, as in `A/2 E A/2 z`")
        .at_start()
}

pub fn too_much_text(line: Line<'_>) -> Error {
    let limit = size(limits::LINE_BYTES as u64);
    Error::new(Code::LimitTune, format!("a tune is longer than {limit}"))
        .with_labels([line.label(Span::byte(0), "this line passes the limit")])
        .with_help("split it into several tunes")
}
