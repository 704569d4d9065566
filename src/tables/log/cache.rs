//! The shapes of the stamps that a thread has met, so that the grammar runs once a shape.

use bstr::ByteSlice;

use super::follower::Follower;
use super::stamp::{Ending, Stamp};
use crate::dates::cell::names;
use crate::dates::infer::Shapes;

#[derive(Default)]
pub struct StampCache {
    shapes: Shapes<Stamp>,
    /// The last that matched is first.
    lengths: Vec<usize>,
}

impl StampCache {
    /// The length of the stamp at the start of `text`, if the grammar could find no other.
    #[inline]
    pub fn find(&mut self, text: &[u8], follower: Follower) -> Option<usize> {
        let index = self.lengths.iter().position(|&length| {
            let Some((stamp, rest)) = text.split_at_checked(length) else { return false };
            self.shapes.find(stamp).is_some_and(|shape| {
                !may_go_on(rest, self.shapes.get(shape)) && Follower::of(rest).fits(follower)
            })
        })?;
        self.lengths.swap(0, index);
        Some(self.lengths[0])
    }

    pub fn add(&mut self, text: &[u8], stamp: Stamp) {
        let text = &text[..stamp.length];
        // After a word of another script, such as that for minutes, more of the time may follow.
        if text.len() > 4 && text[text.len() - 1].is_ascii() && self.shapes.find(text).is_none() {
            self.shapes.insert(text, stamp);
            if !self.lengths.contains(&text.len()) {
                self.lengths.push(text.len());
            }
        }
    }
}

/// Whether the cell grammar might read on into `rest`. It errs towards yes.
#[inline]
fn may_go_on(rest: &[u8], &Stamp { ends_in_date, ending, .. }: &Stamp) -> bool {
    let after = &rest[rest.iter().take_while(|&&byte| byte == b' ').count()..];
    let is_joined = after.len() == rest.len();
    match *after {
        [] | [b']', ..] => false,
        [b'(', ..] if !ends_in_date && ending != Ending::Zone => false,
        [b'+' | b'-' | b':' | b',' | b'/', b'0'..=b'9' | 0x80..=0xFF, ..] | [b'(' | b'.', ..] => {
            true
        }
        [b'-', b'a'..=b'z' | b'A'..=b'Z', ..] => ends_in_date,
        [first, ..] if first.is_ascii_punctuation() => false,
        _ if is_joined => after[0] != b'\t',
        [0x80..=0xFF, ..] if !after.chars().next().is_some_and(char::is_alphabetic) => true,
        _ if ends_in_date => {
            let word = after.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic()).next();
            let word = word.and_then(|word| str::from_utf8(word).ok());
            word.is_none_or(|word| {
                word.contains(|letter: char| !letter.is_alphabetic())
                    || names::look_up(word).is_some_and(|word| word.is_suffix)
            })
        }
        _ => match [0, 1, 2].map(|at| after.get(at).map_or(0, u8::to_ascii_lowercase)) {
            [b'a' | b'p', b'm', next] => !next.is_ascii_alphabetic() || b"zug".contains(&next),
            [b'a' | b'p', b'.', _] | [b'u', b't', b'c'] | [b'g', b'm', b't'] => true,
            [first, second, _] => first == b'z' && !second.is_ascii_alphabetic(),
        },
    }
}
