//! Reads and writes the inside of a string.

use bstr::ByteSlice;

use super::syntax::is_special;

/// `text` has passed the scanner. What is no character, such as half a surrogate pair, stays.
pub fn unescape(text: &[u8], out: &mut Vec<u8>) {
    let start = out.len();
    for (at, &byte) in text.iter().enumerate() {
        match (byte, text.get(at + 1)) {
            // Many writers escape every slash, so that is worth a way without a parser.
            (b'\\', Some(b'/')) => {}
            (b'\\', _) => {
                let read = serde_json::from_slice::<String>(&[b"\"", text, b"\""].concat());
                out.truncate(start);
                return out.extend(read.as_ref().map_or(text, String::as_bytes));
            }
            _ => out.push(byte),
        }
    }
}

/// How many bytes of `text` give `length` once they are unescaped.
pub fn written_length(text: &[u8], length: usize) -> usize {
    let (mut at, mut given) = (0, 0);
    while given < length {
        let (written, read) = match text.get(at..).unwrap_or_default() {
            [b'\\', b'u', digits @ ..] => {
                let digits = digits.get(..4).and_then(|digits| digits.to_str().ok());
                let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
                // Each half of a surrogate pair gives two of its four bytes.
                (6, code.and_then(char::from_u32).map_or(2, char::len_utf8))
            }
            [b'\\', ..] => (2, 1),
            _ => (1, 1),
        };
        (at, given) = (at + written, given + read);
    }
    at
}

/// `raw` with escapes. `masked` is the same as a chunk's `bytes` would have it.
pub fn escaped(raw: &[u8], masked: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(raw.len() + 2);
    for (&byte, &seen) in raw.iter().zip(masked) {
        match seen {
            ..b' ' => out.extend(format!("\\u{byte:04x}").bytes()),
            _ if is_special(seen) => out.extend([b'\\', byte]),
            _ => out.push(byte),
        }
    }
    out
}

/// Whether the text of a cell that is escaped is a number or a word, and so has no quotes.
pub fn is_bare(text: &[u8]) -> bool {
    text.find_byte(b'\\').is_none()
}
