//! Whether a file is meant to be JSON.

use bstr::ByteSlice;

use super::scan::{Level, Scalar, Visitor, is_blank, scan};
use super::syntax::Expected;
use crate::tables::container::Chunk;

/// Where a scan first met each of these.
#[derive(Default)]
struct Firsts {
    key: Option<usize>,
    string: Option<usize>,
}

impl<'a> Visitor<'a> for Firsts {
    fn key(&mut self, at: usize) {
        self.key.get_or_insert(at);
    }

    fn scalar(&mut self, scalar: Scalar, _: &'a [u8], _: &[Level<'a>]) {
        self.string = self.string.or(scalar.is_plain.then_some(scalar.text.start));
    }
}

/// Whether a file that starts so is meant to be JSON, even if it is broken.
pub fn is_json(head: Chunk<'_>) -> bool {
    let text = &head.bytes[head.bytes.iter().take_while(|&&byte| is_blank(byte)).count()..];
    if !matches!(text.first(), Some(b'{' | b'[')) {
        return false;
    }
    let (mut levels, mut firsts) = (Vec::new(), Firsts::default());
    let fault = match scan(head, &mut levels, &mut firsts) {
        Err(fault) if fault.at < head.bytes.len() && fault.expected != Expected::LessNesting => {
            fault
        }
        _ => return true,
    };
    let before = &head.bytes[head.bytes.len() - text.len()..fault.at];
    let is_on_first_line = before.find_byteset(b"\r\n").is_none();
    if levels.is_empty() {
        // A whole value and then more on its line is a cell or a tag, unless a record is next.
        let rest = head.bytes[fault.at..].lines().next().unwrap_or_default();
        let has_more = !matches!(rest.trim_start_with(|c| ", ".contains(c)), [] | [b'{', ..]);
        return firsts.key.is_some() && !(is_on_first_line && has_more);
    }
    // Python prints its dictionaries so, and people take that for JSON.
    let has_single_quotes = fault.expected == Expected::Key && head.bytes[fault.at] == b'\'';
    firsts.key.or(firsts.string).is_some() || !is_on_first_line || has_single_quotes
}

/// Advice for JSON below a comment, or in a code fence.
pub fn advice(head: Chunk<'_>) -> Option<String> {
    const MOST_LINES: usize = 5;
    let mut starts = head.bytes.find_iter("\n").take(MOST_LINES).map(|at| at + 1);
    let from = |at: usize| Chunk { bytes: &head.bytes[at..], raw: &head.raw[at..], ..head };
    let line = starts.position(|at| is_json(from(at)))? + 2;
    Some(format!("if this is JSON from line {line} on, remove the text around it"))
}
