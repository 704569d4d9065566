//! Turns the characters that stand for ASCII ones into those, so that the grammar knows only one.

use std::borrow::Cow;

use bstr::ByteSlice;

use crate::source::Character;

/// `text` with ASCII in place of full-width forms and the digits of other scripts, if it has any.
pub fn with_ascii_digits(text: &[u8]) -> Option<Vec<u8>> {
    let ascii = |character: char| match character {
        '\u{FF01}'..='\u{FF5E}' => Character::lookalike_of(character),
        // Before and between these lie superscripts, fractions and circled numbers.
        '\u{660}'..='\u{1FFF}' if character.is_numeric() => {
            deunicode::deunicode_char(character)?.parse().ok().filter(char::is_ascii_digit)
        }
        _ => None,
    };
    // The first bytes of those two ranges. Most scripts have neither, and need no decoding.
    if !text.iter().any(|byte| matches!(byte, 0xD9..=0xE1 | 0xEF))
        || text.len() > 3 * LONGEST
        || text.chars().all(|c| ascii(c).is_none())
    {
        return None;
    }
    Some(text.chars().map(|c| ascii(c).unwrap_or(c)).collect::<String>().into_bytes())
}

/// `text` with typographic spaces, dashes and apostrophes made plain, and direction marks made
/// spaces. Each is padded with spaces to its old length, so that offsets stay true.
pub fn plain(text: &[u8]) -> Cow<'_, [u8]> {
    if text.is_ascii() {
        return text.into();
    }
    let mut plain = text.to_vec();
    for (start, end, character) in text.char_indices().filter(|(start, end, _)| end - start > 1) {
        let (at, ascii) = match character {
            'º' | '°' => (start, 'o'),
            '،' => (start, ','),
            '’' => (end - 1, '\''),
            '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202C}' | '\u{61C}' => {
                (start, ' ')
            }
            _ if character.is_whitespace() => (start, ' '),
            _ => match Character::lookalike_of(character).filter(char::is_ascii_punctuation) {
                Some(ascii) => (end - 1, ascii),
                None => continue,
            },
        };
        plain[start..end].fill(b' ');
        plain[at] = ascii as u8;
    }
    plain.into()
}

/// No date has more bytes, so longer text is not even parsed.
pub const LONGEST: usize = 128;

/// How many runs of digits `text` has.
pub fn count_numbers(text: &[u8]) -> usize {
    text.split(|byte| !byte.is_ascii_digit()).filter(|run| !run.is_empty()).count()
}
