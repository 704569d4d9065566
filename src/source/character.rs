//! Names a character that a parser did not expect.

use std::fmt;

use super::{Line, Span};
use crate::report::is_invisible;

/// Characters that are hard to see or to tell apart: a name, and the ASCII they are mistaken for.
const NAMED: &[(char, &str, Option<char>)] = &[
    ('\0', "NUL", None),
    ('\u{1A}', "end-of-file mark", None),
    ('\u{1B}', "escape", None),
    ('\u{A6}', "broken bar", Some('|')),
    ('\u{AD}', "soft hyphen", None),
    ('\u{B7}', "middle dot", Some('.')),
    ('\u{3BF}', "Greek omicron", Some('o')),
    ('\u{43E}', "Cyrillic o", Some('o')),
    ('\u{200B}', "zero-width space", None),
    ('\u{200E}', "left-to-right mark", None),
    ('\u{200F}', "right-to-left mark", None),
    ('\u{2010}', "typographic hyphen", Some('-')),
    ('\u{2011}', "non-breaking hyphen", Some('-')),
    ('\u{2012}', "figure dash", Some('-')),
    ('\u{2013}', "en dash", Some('-')),
    ('\u{2014}', "em dash", Some('-')),
    ('\u{2044}', "fraction slash", Some('/')),
    ('\u{2212}', "minus sign", Some('-')),
    ('\u{2500}', "box-drawing line", Some('-')),
    ('\u{2502}', "box-drawing bar", Some('|')),
    ('\u{FEFF}', "byte-order mark", None),
];

/// The character at some offset of a line. It displays as a noun: "tab", "character `x`".
#[derive(Clone, Copy, Debug)]
pub struct Character {
    pub span: Span,
    /// `None` at the end of the line, and for a byte that is not UTF-8.
    pub value: Option<char>,
    first_byte: Option<u8>,
}

impl Character {
    pub fn at(line: Line<'_>, offset: usize) -> Self {
        let rest = line.text.get(offset..).unwrap_or_default();
        let (value, length) = bstr::decode_utf8(rest);
        Self { span: Span::new(offset, offset + length), value, first_byte: rest.first().copied() }
    }

    /// The ASCII character that `character` is mistaken for, if any.
    pub fn lookalike_of(character: char) -> Option<char> {
        match character {
            '\u{FF01}'..='\u{FF5E}' => char::from_u32(u32::from(character) - 0xFEE0),
            '\u{2000}'..='\u{200A}' | '\u{3000}' => Some(' '),
            _ => NAMED.iter().find(|entry| entry.0 == character)?.2,
        }
    }

    /// What to do about a character that no notation wants, whatever was expected in its place.
    pub fn cure(self) -> Option<String> {
        let Some(character) = self.value else {
            return self.first_byte.map(|_| "save the file as UTF-8".to_owned());
        };
        match Self::lookalike_of(character) {
            Some(' ') => Some("type a plain space instead".to_owned()),
            Some(plain) => Some(format!("this only looks like `{plain}`; type `{plain}` instead")),
            None if character != '\t' && is_invisible(character) => {
                Some("delete it; most editors do not show it, so retype the line".to_owned())
            }
            None => None,
        }
    }
}

impl fmt::Display for Character {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let character = match (self.value, self.first_byte) {
            (Some(character), _) => character,
            (None, Some(byte)) => return write!(f, "non-UTF-8 byte 0x{byte:02X}"),
            (None, None) => return f.write_str("end of the line"),
        };
        let code = u32::from(character);
        match (character, NAMED.iter().find(|entry| entry.0 == character)) {
            (' ', _) => f.write_str("space"),
            ('\t', _) => f.write_str("tab"),
            (_, Some((_, name, _))) => write!(f, "{name} (U+{code:04X})"),
            _ if is_invisible(character) => write!(f, "invisible character U+{code:04X}"),
            _ if character.is_ascii() => write!(f, "character `{character}`"),
            _ => write!(f, "character `{character}` (U+{code:04X})"),
        }
    }
}
