//! What can be wrong with JSON.

use super::scan::{Level, closing};
use super::syntax::{Expected, SyntaxFault};
use crate::report::{Code, grouped, size};
use crate::tables::container::Pointer;
use crate::tables::container::{Chunk, Malformed};
use crate::{Error, limits};

/// `levels` are those that are open at the fault.
pub fn syntax(
    chunk: Chunk<'_>,
    SyntaxFault { at, expected }: SyntaxFault,
    levels: &[Level<'_>],
) -> Malformed {
    let (before, rest) = chunk.bytes.split_at(at);
    let end = char::from(closing(levels.last().is_some_and(|level| level.is_object)));
    let opening = match (expected, levels.last()) {
        (Expected::Quote(open), _) => Some(chunk.mark(open, "the string opens here")),
        (_, Some(level)) => {
            let what = if level.is_object { "object" } else { "array" };
            Some(Pointer::new(level.offset, 0..1, format!("the {what} opens here")))
        }
        (_, None) => None,
    };
    if rest.is_empty() && chunk.is_last {
        let last = chunk.mark(before.trim_ascii_end().len().saturating_sub(1), "it ends here");
        let opening = opening.filter(|opening| opening.offset != last.offset);
        let error = Error::new(Code::JsonCutShort, "the JSON ends in the middle of a value")
            .with_help("export or download it again, or remove the last, unfinished record");
        return Malformed { error, marks: [last].into_iter().chain(opening).collect() };
    }
    let follows_comma = before.trim_ascii_end().ends_with(b",");
    let starts_line = before.ends_with(b"\n");
    let (label, help) = match (expected, rest.first()) {
        (Expected::LessNesting, _) => return too_deep(chunk.mark(at, "the first level too many")),
        (Expected::Quote(_), Some(b'\n' | b'\r')) => (
            "the line ends inside a string".into(),
            "close the string, or write the break as `\\n`",
        ),
        (Expected::Quote(_), _) => {
            ("a control character".into(), "in a string, write it as an escape such as `\\t`")
        }
        (Expected::Escape, _) => (
            "this is no escape".into(),
            "write a backslash as `\\\\`; `\\u` takes four hexadecimal digits",
        ),
        (_, Some(b'/' | b'#')) if expected != Expected::Digit && !ends_in_digit(before) => {
            ("JSON has no comments".into(), "remove the comment")
        }
        (Expected::Key | Expected::Value, Some(b'}' | b']')) if follows_comma => {
            let comma = chunk.mark(before.trim_ascii_end().len() - 1, "nothing follows this comma");
            return invalid("remove it", vec![comma]);
        }
        (Expected::Value, Some(b',')) if levels.is_empty() => (
            "a comma outside any array".into(),
            "put `[` and `]` around the records, or remove the commas between them",
        ),
        (Expected::Key, _) => ("expected a key".into(), "write keys in double quotes"),
        (Expected::Colon, _) => ("expected `:`".into(), "write a colon between key and value"),
        (Expected::Digit, _) => ("expected a digit".into(), "write a number, or quote the text"),
        (Expected::Value | Expected::Blank, _) => (
            "expected a value".into(),
            "write text in double quotes; if the file is no JSON, say --input csv or --input text",
        ),
        (Expected::CommaOrEnd, _) => (
            format!("expected `,` or `{end}`"),
            match starts_line {
                true => "finish the line before, or end it with a comma",
                false => "put dates in double quotes, and write a quote in a string as `\\\"`",
            },
        ),
    };
    // The cause may be where the string or the record began.
    let opening = opening.filter(|_| matches!(expected, Expected::Quote(_)) || starts_line);
    invalid(help, [chunk.mark(at, &label)].into_iter().chain(opening).collect())
}

fn invalid(help: &str, marks: Vec<Pointer>) -> Malformed {
    Malformed {
        error: Error::new(Code::JsonSyntax, "this is not valid JSON").with_help(help),
        marks,
    }
}

fn ends_in_digit(text: &[u8]) -> bool {
    text.last().is_some_and(u8::is_ascii_digit)
}

fn too_deep(mark: Pointer) -> Malformed {
    let message = format!("JSON is nested more than {} levels deep", limits::JSON_DEPTH);
    let error = Error::new(Code::LimitNesting, message)
        .with_help("check that this is the file you meant, or take out the part with the dates");
    Malformed { error, marks: vec![mark] }
}

pub fn long_value(chunk: Chunk<'_>) -> Malformed {
    let message = format!("a JSON value is longer than {}", size(limits::ROW_BYTES as u64));
    let error = Error::new(Code::LimitRow, message).with_help("take the value out first");
    Malformed { error, marks: vec![chunk.mark(0, "it follows this")] }
}

pub fn too_many_paths() -> Error {
    let (paths, bytes) = (grouped(limits::JSON_PATHS as u64), size(limits::JSON_PATH_BYTES as u64));
    Error::new(
        Code::LimitColumns,
        format!("the JSON has more than {paths} paths, or {bytes} of them"),
    )
    .with_help("write `*` for keys that are data, as in --column 'users.*.born'")
    .at_start()
}
