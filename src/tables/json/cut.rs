//! Ends a chunk between two members, and tells the next chunk what is open there.

use super::errors;
use super::paths::LONGEST_KEY;
use super::scan::{Level, Visitor, scan};
use crate::limits;
use crate::tables::container::CHUNK_BYTES;
use crate::tables::container::{Chunk, Malformed};

/// Lines at the end of a chunk among which the start of a top-level value is looked for.
const LINES_TRIED: usize = 8;

pub fn cut(chunk: Chunk<'_>, state: &mut Vec<u8>) -> Result<usize, Malformed> {
    if chunk.is_last {
        return Ok(chunk.bytes.len());
    }
    if let Some(at) = between_lines(chunk.bytes) {
        state.clear();
        return Ok(at);
    }
    let (mut levels, from) = (levels(chunk.state), chunk.bytes.len().min(CHUNK_BYTES) / 2);
    let mut best = Shallowest { from, at: 0, levels: Vec::new() };
    match scan(chunk, &mut levels, &mut best) {
        Err(fault) if fault.at < chunk.bytes.len() => Err(errors::syntax(chunk, fault, &levels)),
        _ if best.at == 0 && chunk.bytes.len() >= limits::ROW_BYTES => {
            Err(errors::long_value(chunk))
        }
        _ => {
            *state = stored(&best.levels);
            Ok(best.at)
        }
    }
}

/// A string has no line break, and members have a comma between them. So a line that opens a value
/// after one that closed a value is at the top level, and JSON Lines are cut without a scan.
fn between_lines(bytes: &[u8]) -> Option<usize> {
    let starts = memchr::memrchr_iter(b'\n', bytes).take(LINES_TRIED).map(|at| at + 1);
    { starts }.find(|&at| {
        matches!(bytes.get(at), Some(b'{' | b'['))
            && matches!(bytes[..at].trim_ascii_end().last(), Some(b'}' | b']'))
    })
}

/// The last of the least nested boundaries past `from`, which leaves records whole.
struct Shallowest<'a> {
    from: usize,
    at: usize,
    levels: Vec<Level<'a>>,
}

impl<'a> Visitor<'a> for Shallowest<'a> {
    #[inline(always)]
    fn boundary(&mut self, at: usize, levels: &[Level<'a>]) {
        if at > self.from && (self.at == 0 || levels.len() <= self.levels.len()) {
            self.at = at;
            levels.clone_into(&mut self.levels);
        }
    }
}

fn stored(levels: &[Level<'_>]) -> Vec<u8> {
    let mut state = Vec::new();
    for level in levels {
        let key = &level.key[..level.key.len().min(LONGEST_KEY + 1)];
        state.extend(level.offset.to_le_bytes());
        state.extend(level.members.to_le_bytes());
        state.extend((key.len() as u16).to_le_bytes());
        state.push(level.is_object.into());
        state.extend(key);
    }
    state
}

/// What is open at the start of a chunk with this `state`.
pub fn levels(mut state: &[u8]) -> Vec<Level<'_>> {
    let next = || {
        let (offset, rest) = state.split_first_chunk()?;
        let (members, rest) = rest.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let (&is_object, rest) = rest.split_first()?;
        let key;
        (key, state) = rest.split_at(u16::from_le_bytes(*length).into());
        let (offset, members) = (u64::from_le_bytes(*offset), u32::from_le_bytes(*members));
        Some(Level { is_object: is_object == 1, offset, key, members })
    };
    std::iter::from_fn(next).collect()
}
