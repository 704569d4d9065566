//! The objects and arrays of `grammar/json.abnf`, from any member of any depth on.
//!
//! They are followed with a stack and not by recursion, so that a scan can stop at the end of a
//! chunk and go on in the next. [`super::syntax`] parses the tokens.

use std::ops::Range;

use super::syntax::{Expected, SyntaxFault, bare_end, string_end};
use crate::limits;
use crate::tables::container::Chunk;

/// An object or an array that is open.
#[derive(Clone, Copy)]
pub struct Level<'a> {
    pub is_object: bool,
    /// Where it opens in the file.
    pub offset: u64,
    /// The key that it has in an object, as written.
    pub key: &'a [u8],
    /// How many of its members are past.
    pub members: u32,
}

/// A value that holds no others.
pub struct Scalar {
    /// Within its quotes. That of `null` is empty.
    pub text: Range<usize>,
    /// Whether it is a string without an escape.
    pub is_plain: bool,
}

/// Is told what a scan finds. `levels` are the open ones, the outermost first.
pub trait Visitor<'a> {
    /// A member or a top-level value starts at `at`, so that a scan could start there too.
    fn boundary(&mut self, _at: usize, _levels: &[Level<'a>]) {}
    fn key(&mut self, _at: usize) {}
    /// The last of `levels` has just opened, and its members start at `at`.
    fn open(&mut self, _at: usize, _levels: &[Level<'a>]) {}
    /// `key` means nothing unless the last of `levels` is an object.
    fn scalar(&mut self, _scalar: Scalar, _key: &'a [u8], _levels: &[Level<'a>]) {}
}

/// Scans a chunk that starts at a boundary within `levels`, and leaves those that are open.
#[inline(always)]
pub fn scan<'a>(
    chunk: Chunk<'a>,
    levels: &mut Vec<Level<'a>>,
    visitor: &mut impl Visitor<'a>,
) -> Result<(), SyntaxFault> {
    let (bytes, mut at) = (chunk.bytes, 0);
    let fault = |at, expected| Err(SyntaxFault { at, expected });
    'members: loop {
        let (mut key, mut first) = (&[][..], next(bytes, &mut at));
        match levels.last() {
            None if at == bytes.len() => return Ok(()),
            None => visitor.boundary(at, levels),
            Some(Level { is_object: false, .. }) => {}
            Some(_) if first != b'"' => return fault(at, Expected::Key),
            Some(_) => {
                let (end, _) = string_end(bytes, at)?;
                (key, at) = (&chunk.raw[at + 1..end], end + 1);
                if next(bytes, &mut at) != b':' {
                    return fault(at, Expected::Colon);
                }
                visitor.key(at);
                at += 1;
                first = next(bytes, &mut at);
            }
        }
        match first {
            b'"' => {
                let (end, is_plain) = string_end(bytes, at)?;
                visitor.scalar(Scalar { text: at + 1..end, is_plain }, key, levels);
                at = end + 1;
            }
            b'{' | b'[' if levels.len() == limits::JSON_DEPTH => {
                return fault(at, Expected::LessNesting);
            }
            b'{' | b'[' => {
                let (is_object, offset) = (first == b'{', chunk.offset + at as u64);
                levels.push(Level { is_object, offset, key, members: 0 });
                at += 1;
                visitor.open(at, levels);
                if next(bytes, &mut at) != closing(is_object) {
                    continue;
                }
            }
            _ => {
                let end = bare_end(bytes, at)?;
                if levels.is_empty() && bytes.get(end).is_some_and(|&byte| !is_blank(byte)) {
                    return fault(end, Expected::Blank);
                }
                let text = at..if first == b'n' { at } else { end };
                visitor.scalar(Scalar { text, is_plain: false }, key, levels);
                at = end;
            }
        }
        while let Some(level) = levels.last_mut() {
            match next(bytes, &mut at) {
                b',' => {
                    (level.members, at) = (level.members.saturating_add(1), at + 1);
                    visitor.boundary(at, levels);
                    continue 'members;
                }
                byte if byte == closing(level.is_object) => at += 1,
                _ => return fault(at, Expected::CommaOrEnd),
            }
            levels.pop();
        }
    }
}

pub fn closing(is_object: bool) -> u8 {
    if is_object { b'}' } else { b']' }
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}

/// Moves `at` past blanks, and gives the byte there, or 0 at the end.
#[inline(always)]
fn next(bytes: &[u8], at: &mut usize) -> u8 {
    loop {
        match bytes.get(*at) {
            Some(&byte) if byte > b' ' || !is_blank(byte) => return byte,
            Some(_) => *at += 1,
            None => return 0,
        }
    }
}
