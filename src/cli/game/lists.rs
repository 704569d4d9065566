//! Lists of numbers, as text.

use crate::report::grouped;

/// A longer list is shown by its ends.
pub const LONGEST_LIST: usize = 30;

pub fn spaced(numbers: &[u32]) -> String {
    if numbers.is_empty() { "none".to_owned() } else { separated(numbers, " ") }
}

/// As [`spaced`], but a long list is summed up.
pub fn abridged(numbers: &[u32]) -> String {
    match numbers.len() {
        0..=LONGEST_LIST => spaced(numbers),
        len => format!("{} ({} in all)", ends(numbers, " "), grouped(len as u64)),
    }
}

pub fn separated(numbers: &[u32], separator: &str) -> String {
    numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(separator)
}

pub fn ends(numbers: &[u32], separator: &str) -> String {
    let (first, last) = (&numbers[..LONGEST_LIST / 3], &numbers[numbers.len() - 2..]);
    [&separated(first, separator), "...", &separated(last, separator)].join(separator)
}
