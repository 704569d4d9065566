//! Writes JSON that is safe to show on a terminal.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use crate::Error;
use crate::output::Output;
use crate::report::is_invisible;

/// Writes `value` on one line, with whatever a terminal would hide or obey as a `\u` escape.
///
/// It does so on any stream, as JSON reaches terminals through pipes and logs too.
pub fn write(out: impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut Serializer::with_formatter(out, EscapeInvisible))?)
}

/// Writes `value` as the whole of standard output.
pub fn print(value: &impl Serialize) -> Result<(), Error> {
    Output::standard().write_with(|out| {
        write(&mut *out, value)?;
        writeln!(out)
    })
}

struct EscapeInvisible;

impl Formatter for EscapeInvisible {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        // In JSON, a character below the space is already escaped, or is layout outside a string.
        for (at, found) in
            text.match_indices(|character| character > ' ' && is_invisible(character))
        {
            out.write_all(&text.as_bytes()[written..at])?;
            found.encode_utf16().try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
            written = at + found.len();
        }
        out.write_all(&text.as_bytes()[written..])
    }

    fn write_raw_fragment<W: ?Sized + Write>(&mut self, out: &mut W, json: &str) -> io::Result<()> {
        self.write_string_fragment(out, json)
    }
}

#[cfg(test)]
mod tests {
    use pretty_assertions::assert_eq;

    #[test]
    fn invisible_characters_are_escaped_and_read_back_the_same() {
        let text = "ż\u{9B}2J\u{7F}\u{202E}\n\u{E0041}.";
        let mut json = Vec::new();
        super::write(&mut json, &(text, serde_json::value::to_raw_value(text).unwrap())).unwrap();
        let escaped = r#""ż\u009b2J\u007f\u202e\n\udb40\udc41.""#;
        assert_eq!(String::from_utf8_lossy(&json), format!("[{escaped},{escaped}]"));
        assert_eq!(serde_json::from_slice::<[String; 2]>(&json).unwrap(), [text, text]);
    }
}
