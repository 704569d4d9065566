//! The byte between fields.

use std::str::FromStr;

/// The byte between fields. Plain lines have the line break for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Delimiter(pub u8);

impl Delimiter {
    pub const NONE: Self = Self(b'\n');

    pub fn new(byte: u8) -> Option<Self> {
        let is_usable =
            byte.is_ascii_punctuation() && byte != b'"' || byte == b'\t' || byte == b' ';
        is_usable.then_some(Self(byte))
    }

    pub fn ends_field(self, byte: u8) -> bool {
        byte == self.0 || is_line_break(byte)
    }
}

impl FromStr for Delimiter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.as_bytes() {
            b"tab" | b"\\t" => Self::new(b'\t'),
            b"none" => Some(Self::NONE),
            &[byte] => Self::new(byte),
            _ => None,
        }
        .ok_or("write one punctuation mark other than `\"`, a space, `tab` or `none`")
    }
}

impl TryFrom<String> for Delimiter {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Delimiter> for String {
    fn from(delimiter: Delimiter) -> Self {
        match delimiter {
            Delimiter::NONE => "none".to_owned(),
            Delimiter(b'\t') => "tab".to_owned(),
            Delimiter(byte) => char::from(byte).to_string(),
        }
    }
}

pub fn is_line_break(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}
