//! Reads groups of digits as numbers or characters, and writes them.

use super::morse;

/// Bacon's own alphabet, in which I stands for J too, and U for V.
const OLD_BACON: &[u8; 24] = b"ABCDEFGHIKLMNOPQRSTUWXYZ";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Digits {
    pub base: u32,
    pub group: Group,
    pub meaning: Meaning,
}

/// Where a group of digits ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// At a rest, or at the end of a line of a typed list.
    Rest,
    /// After this many digits.
    Fixed(u64),
    /// As soon as it spells something: `72101` is the codes 72 and 101.
    Shortest,
}

/// What the value of a group spells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Itself, in decimal.
    Number,
    /// The character with that code in ASCII.
    Code,
    /// A is 1 and Z is 26. A space is 0.
    Letter,
    /// A is 0 and Z is 25.
    Bacon,
    /// A is 0 and Z is 23, with no J or V.
    OldBacon,
    /// The digits are dots and dashes.
    Morse,
}

impl Meaning {
    pub const ALL: [(&str, Self); 6] = [
        ("number", Self::Number),
        ("code", Self::Code),
        ("letter", Self::Letter),
        ("bacon", Self::Bacon),
        ("old-bacon", Self::OldBacon),
        ("morse", Self::Morse),
    ];
}

impl Default for Digits {
    fn default() -> Self {
        Self { base: 10, group: Group::Rest, meaning: Meaning::Number }
    }
}

/// Why a group spells nothing.
#[derive(Clone, Copy, Debug)]
pub enum BadGroup {
    Unfinished,
    TooLarge,
    NoCharacter(u128),
    NoMorse,
}

/// Turns digits into text as they come.
pub struct GroupReader {
    digits: Digits,
    value: u128,
    width: u64,
    pub text: String,
}

impl GroupReader {
    pub fn new(digits: Digits) -> Self {
        Self { digits, value: 0, width: 0, text: String::new() }
    }

    /// How many digits the current group has.
    pub fn width(&self) -> u64 {
        self.width
    }

    pub fn push(&mut self, digit: char) -> Result<(), BadGroup> {
        let Digits { base, group, meaning } = self.digits;
        let shifted = self.value.checked_mul(base.into());
        let value = shifted.and_then(|value| value.checked_add(digit.to_digit(base)?.into()));
        (self.value, self.width) = (value.ok_or(BadGroup::TooLarge)?, self.width + 1);
        match group {
            Group::Fixed(width) if self.width == width => self.spell(),
            Group::Shortest if meaning != Meaning::Code || self.value >= b' '.into() => {
                self.spell()
            }
            _ => Ok(()),
        }
    }

    /// Ends the current group, at a rest or at the end of the melody.
    pub fn end_group(&mut self) -> Result<(), BadGroup> {
        match self.digits.group {
            _ if self.width == 0 => Ok(()),
            Group::Rest => self.spell(),
            // The code of a line break is below that of a space.
            Group::Shortest => self.spell().map_err(|_| BadGroup::Unfinished),
            Group::Fixed(_) => Err(BadGroup::Unfinished),
        }
    }

    fn spell(&mut self) -> Result<(), BadGroup> {
        let value = std::mem::take(&mut self.value);
        self.width = 0;
        match (self.digits.meaning, value) {
            (Meaning::Number, _) => {
                if self.digits.group == Group::Rest && !self.text.is_empty() {
                    self.text.push(' ');
                }
                self.text += &value.to_string();
            }
            (Meaning::Code, 9 | 10 | 13) | (Meaning::Letter, 0) => self.text.push(' '),
            (Meaning::Code, 32..=126) => self.text.push(char::from(value as u8)),
            (Meaning::Letter, 1..=26) => self.text.push(char::from(b'A' - 1 + value as u8)),
            (Meaning::Bacon, 0..=25) => self.text.push(char::from(b'A' + value as u8)),
            (Meaning::OldBacon, 0..=23) => self.text.push(OLD_BACON[value as usize].into()),
            _ => return Err(BadGroup::NoCharacter(value)),
        }
        Ok(())
    }
}

impl Digits {
    /// The value that spells `character`. A number is spelled one decimal digit at a time.
    pub fn value_of(self, character: char) -> Option<u128> {
        match (self.meaning, character.to_ascii_uppercase()) {
            (Meaning::Number, _) => character.to_digit(10).map(u128::from),
            (Meaning::Code, ' '..='~') => Some(character.into()),
            (Meaning::Letter, ' ') => Some(0),
            (Meaning::Letter, letter @ 'A'..='Z') => Some(u128::from(letter) - 64),
            (Meaning::Bacon, letter @ 'A'..='Z') => Some(u128::from(letter) - 65),
            (Meaning::OldBacon, letter) => {
                (0..).zip(OLD_BACON).find(|it| char::from(*it.1) == letter).map(|it| it.0)
            }
            (Meaning::Morse, character) => morse::place_of(character),
            _ => None,
        }
    }

    /// The digits of `value`, if they make one group.
    pub fn group_of(self, mut value: u128) -> Option<Vec<char>> {
        if self.meaning == Meaning::Morse {
            return Some(format!("{value:b}").chars().skip(1).collect());
        }
        let mut group = Vec::new();
        let width = if let Group::Fixed(width) = self.group { width as usize } else { 1 };
        while value > 0 || group.len() < width {
            group.extend(char::from_digit((value % u128::from(self.base)) as u32, self.base));
            value /= u128::from(self.base);
        }
        group.reverse();
        let mut reader = GroupReader::new(self);
        let ends_early = group[..group.len() - 1]
            .iter()
            .any(|&digit| reader.push(digit).is_err() || reader.width == 0);
        (!ends_early).then_some(group)
    }
}
