//! Lines, and the times of day in them, which show a stamp where no date can be read.

use std::ops::Range;

use crate::tables::container::Chunk;

/// Lines that decide whether a file without stamps has times, and how far into them one is.
const TIMED_LINES: usize = 20;
const TIME_REACH: usize = 40;

/// The first line up to the end of its time, if most lines have a time of day near their start.
pub fn partial_stamp(head: Chunk<'_>) -> Option<Range<usize>> {
    let stamp = |line: Range<usize>| {
        let start = &head.bytes[line.start..line.end.min(line.start + TIME_REACH)];
        let mut words = start.split_inclusive(|&byte| byte == b' ').scan(0, |end, word| {
            *end += word.len();
            Some((word, *end))
        });
        // A time between delimiters is a cell.
        let is_time = |word: &[u8]| has_time(word) && !word.iter().any(|b| b",;\t|\"".contains(b));
        let (word, end) = words.find(|(word, _)| is_time(word))?;
        word.ends_with(b" ").then(|| line.start..line.start + end - 1)
    };
    let all: Vec<_> = lines(head.bytes).take(TIMED_LINES).map(stamp).collect();
    let mut found = all.iter().flatten();
    (2 * found.clone().count() > all.len()).then(|| found.next().cloned())?
}

/// Whether `text` has a digit, a colon and two digits.
pub fn has_time(text: &[u8]) -> bool {
    memchr::memchr_iter(b':', text).any(|at| {
        matches!(text[..at], [.., b'0'..=b'9'])
            && matches!(text[at + 1..], [b'0'..=b'5', b'0'..=b'9', ..])
    })
}

/// The lines that are not empty, without their breaks.
#[inline]
pub fn lines(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text).chain([text.len()]);
    let all = ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end));
    all.filter(|line| !line.is_empty())
}
