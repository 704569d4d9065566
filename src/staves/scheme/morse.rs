//! International Morse code. The digit 0 is a dot and 1 a dash; 2 ends a letter, and 3 a word.

use crate::staves::melody::Symbol;

/// The code as a binary tree: from place 1, a dot doubles the place and a dash adds 1 to that.
const TREE: &[u8; 64] = b"**ETIANMSURWDKGOHVF*L*PJBXCYZQ**54*3***2&*+****16=/***(*7***8*90";

/// The places of the marks that have six signs.
const MARKS: [(u128, char); 11] = [
    (0b100_1100, '?'),
    (0b100_1101, '_'),
    (0b101_0010, '"'),
    (0b101_0101, '.'),
    (0b101_1010, '@'),
    (0b101_1110, '\''),
    (0b110_0001, '-'),
    (0b110_1011, '!'),
    (0b110_1101, ')'),
    (0b111_0011, ','),
    (0b111_1000, ':'),
];

fn codes() -> impl Iterator<Item = (u128, char)> {
    (0..).zip(TREE.map(char::from)).filter(|code| code.1 != '*').chain(MARKS)
}

/// The place of `character` in the tree: a 1, and then its signs as bits.
pub fn place_of(character: char) -> Option<u128> {
    codes().find(|code| code.1 == character).map(|code| code.0)
}

/// The text of `symbols`, whose notes have `digits`. The error is where a group that is no letter
/// starts.
pub fn text(symbols: &[Symbol], digits: &[Option<u32>]) -> Result<String, usize> {
    let silences = silences(symbols);
    let letter_gap = letter_gap(&silences);
    let (mut text, mut place, mut start) = (String::new(), 1_u128, 0);
    let notes = digits.iter().enumerate().filter_map(|(index, digit)| Some((index, (*digit)?)));
    for (number, (index, digit)) in notes.enumerate() {
        start = if place == 1 { index } else { start };
        if digit < 2 {
            place = place.checked_mul(2).ok_or(start)? + u128::from(digit);
        }
        let silence = silences.get(number).copied();
        let ends_line = symbols.get(index + 1).is_some_and(|next| next.starts_line);
        let ends_letter =
            digit >= 2 || ends_line || silence.is_none_or(|it| it * 3 > letter_gap * 2);
        if ends_letter && place > 1 {
            text.push(codes().find(|code| code.0 == place).ok_or(start)?.1);
            place = 1;
        }
        if digit > 2 || silence.is_some_and(|silence| silence * 3 > letter_gap * 5) {
            text.push(' ');
        }
    }
    Ok(text)
}

/// The time from the end of each note to the start of the next.
fn silences(symbols: &[Symbol]) -> Vec<u64> {
    let between = symbols.split(|symbol| !symbol.is_rest()).skip(1);
    let time = |rests: &[Symbol]| rests.iter().map(|it| u64::from(it.length.or_quarter().0)).sum();
    let mut silences: Vec<u64> = between.map(time).collect();
    silences.pop();
    silences
}

/// The silence that ends a letter. A telegraph also leaves a third of it after every sign.
fn letter_gap(silences: &[u64]) -> u64 {
    let shortest = silences.iter().copied().min().unwrap_or(0);
    let longer = silences.iter().copied().filter(|&silence| silence * 2 > shortest * 5).min();
    longer.unwrap_or(shortest)
}
