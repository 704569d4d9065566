//! Tells a mistyped stamp from other text at the stamps' place.

use crate::dates::cell::LONGEST;

/// A text with `0` for each digit and `a` for each run of letters, and where each of those ends.
fn tokens(text: &[u8]) -> impl Iterator<Item = (u8, usize)> {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    text.chunk_by(move |a, b| is_letter(a) && is_letter(b)).scan(0, move |end, run| {
        *end += run.len();
        let token = if run[0].is_ascii_digit() { b'0' } else { run[0] };
        Some((if is_letter(&token) { b'a' } else { token }, *end))
    })
}

#[derive(Clone, PartialEq, Eq)]
pub struct Outline {
    tokens: Vec<u8>,
    digits: usize,
}

impl Outline {
    pub fn of(stamp: &[u8]) -> Self {
        let tokens = tokens(stamp).map(|(token, _)| token).collect();
        Self { tokens, digits: stamp.iter().filter(|byte| byte.is_ascii_digit()).count() }
    }

    /// The fewest edits that make this of a start of `text` that `may_end`, and that start's length.
    pub fn nearest(&self, text: &[u8], may_end: impl Fn(usize) -> bool) -> Option<(usize, usize)> {
        let most = 1 + self.tokens.len() / 12;
        let text = &text[..text.len().min(LONGEST)];
        // Levenshtein's distance from each start of the outline to the text so far.
        let mut edits: Vec<usize> = Vec::new();
        let mut best = None;
        let digits = text.iter().take(2 * self.tokens.len()).filter(|byte| byte.is_ascii_digit());
        if digits.count() + most < self.digits {
            return None;
        }
        edits.extend(0..=self.tokens.len());
        for (token, end) in tokens(text) {
            let mut diagonal = edits[0];
            edits[0] += 1;
            for (at, &own) in self.tokens.iter().enumerate() {
                let changed = std::mem::replace(&mut diagonal, edits[at + 1]);
                edits[at + 1] =
                    (changed + usize::from(own != token)).min(diagonal.min(edits[at]) + 1);
            }
            if edits.iter().all(|&count| count > most) {
                break;
            }
            let count = edits[self.tokens.len()];
            let ends_word = !text.get(end).is_some_and(u8::is_ascii_alphanumeric);
            if count <= best.map_or(most, |(least, _)| least)
                && !token.is_ascii_whitespace()
                && ends_word
                && may_end(end)
            {
                best = Some((count, end));
            }
        }
        best
    }
}
