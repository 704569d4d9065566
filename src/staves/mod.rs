//! Messages enciphered as notes: a letter is a pitch and a length, and a space is a rest.
//!
//! [`decode`] reads staves drawn in ASCII, ABC notation and MIDI files, and tells them apart by
//! their content.
//!
//! ```
//! let stave = r"
//!       |\
//!       |
//! -----o|--
//!
//! ---------
//!   |\
//! --|\-----
//!  o|
//! ---------
//!
//! ---------";
//! let messages: Vec<String> = unriddle::staves::decode(stave.as_bytes()).collect::<Result<_, _>>()?;
//! assert_eq!(messages, ["AM"]);
//! # Ok::<(), unriddle::Error>(())
//! ```
//!
//! [`encode`] makes a [`Score`], which can be written in any [`Notation`], and [`crack()`] finds the
//! [`Key`] of one.
//!
//! ```
//! use unriddle::staves::{self, Key, Language, Notation, Octave, Score};
//!
//! let key: Key = "VWXYZ__OPQRSTUHIJKLMNABCDEFG".parse()?;
//! let mut midi = Vec::new();
//! let encoded = staves::encode("Meet me at the old bridge", &key, Octave::Nearest)?;
//! encoded.score.write(Notation::Midi, &mut midi)?;
//!
//! let score = Score::read(&midi[..])?;
//! let cracked = staves::crack(&score, Language::ALL);
//! assert!(cracked.is_confident());
//! assert_eq!(score.decipher(&cracked.candidates[0].key)?, ["MEET ME AT THE OLD BRIDGE"]);
//! # Ok::<(), unriddle::Error>(())
//! ```

pub(crate) mod abc;
pub(crate) mod ascii;
pub(crate) mod ast;
pub(crate) mod cipher;
mod crack;
pub(crate) mod key;
mod midi;
pub(crate) mod origin;
pub(crate) mod recognise;
mod score;
pub(crate) mod spelling;
mod svg;
mod wav;

use std::io::Read;

pub(crate) use self::crack::Doubt;
pub use self::crack::{Candidate, Cracked, Language, crack};
pub use self::key::Key;
pub use self::score::{Notation, Score};
pub use self::spelling::Octave;
use crate::Error;
use crate::source::Line;

/// The pace of every notation that can be played.
const QUARTERS_A_MINUTE: u32 = 80;

/// The silence between two messages that are played from one file.
const PAUSE_SIXTEENTHS: usize = 8;

/// Stands in the ABC and MIDI written here, and `abc2midi` copies it from one to the other. It
/// tells the MIDI reader that a silence of two sixteenths is two rests.
const EXACT_RESTS: &str = "each rest lasts one sixteenth";

/// Reads ASCII staves, ABC or MIDI, and yields each message under the default key.
///
/// It goes on after a malformed stave or tune, so one pass finds every error.
pub fn decode<'r>(reader: impl Read + 'r) -> impl Iterator<Item = Result<String, Error>> {
    decode_with_key(reader, &Key::default())
}

/// [`decode`] with another key.
pub fn decode_with_key<'r, R: Read + 'r>(
    reader: R,
    key: &Key,
) -> impl Iterator<Item = Result<String, Error>> + use<'r, R> {
    let key = key.clone();
    recognise::read(reader).map(move |stave| cipher::decipher(&stave?, &key))
}

/// What [`encode`] made.
#[derive(Debug)]
#[non_exhaustive]
pub struct Encoded {
    /// One message for each line.
    pub score: Score,
    /// How the score differs from the text. Of letters that lost an accent, it points at the first.
    pub warnings: Vec<Error>,
}

/// Enciphers each line of `text` as one message.
///
/// Case is ignored, and a Latin letter that the key lacks loses its accent, with a warning. Any
/// other character that the key cannot spell is an error.
pub fn encode(text: &str, key: &Key, octave: Octave) -> Result<Encoded, Error> {
    let mut speller = spelling::Speller::new(key, octave);
    let mut score = Score::default();
    for line in lines_of(text.as_bytes()) {
        score.push(speller.spell(line)?)?;
    }
    Ok(Encoded { score, warnings: Vec::from_iter(speller.into_warning()) })
}

/// The lines of a text that was typed, not saved: trailing spaces count, and so does an empty text.
pub(crate) fn lines_of(text: &[u8]) -> impl Iterator<Item = Line<'_>> {
    let lines = bstr::ByteSlice::lines(text).chain(text.is_empty().then_some(text));
    lines.zip(1..).map(|(text, number)| Line { number, text })
}
