//! Messages enciphered as notes: a letter is a pitch and a length, and a space is a rest.
//!
//! [`decode`] reads staves drawn in ASCII, ABC notation, MIDI files and typed lists of notes, and
//! tells them apart by their content.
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

mod abc_or_list;
#[doc(hidden)]
pub mod crack;
pub(crate) mod glyph;
pub(crate) mod key;
pub(crate) mod language;
pub(crate) mod melody;
pub(crate) mod notation;
#[doc(hidden)]
pub mod scheme;
pub(crate) mod score;
#[doc(hidden)]
pub mod ways;

use std::io::Read;

pub use self::crack::{Candidate, Cracked, Identified, Proposal, crack, identify};
pub use self::key::Key;
pub use self::language::Language;
pub use self::notation::Notation;
use self::notation::recognise;
#[doc(hidden)]
pub use self::notation::{medium, recognise::has_only_notes, roll};
pub use self::scheme::Scheme;
pub use self::scheme::encode::Octave;
use self::scheme::encode::Speller;
use self::scheme::warnings::{Warnings, check_certain};
pub use self::score::Score;
use crate::Error;
use crate::source::typed_lines;

/// Reads ASCII staves, ABC, MIDI, a typed list or a picture, and yields each message under the
/// default key.
///
/// It goes on after a malformed stave or tune, so one pass finds every error.
///
/// # Errors
///
/// An item is an error if its stave or tune is malformed, or has a note that spells nothing. A failed
/// read, or input past a limit, is the last item. So that nothing is guessed in silence, a picture
/// with a doubtful glyph is an error, and so is a recording, whose lengths are estimates:
/// [`decode_with_scheme`] reads those, with warnings.
///
/// # Example
///
/// ```
/// let mut messages = unriddle::staves::decode(&b"A/2 E A/2\n\nA ^c"[..]);
/// assert_eq!(messages.next().unwrap()?, "ALA");
/// assert_eq!(messages.next().unwrap().unwrap_err().code(), "staves::pitch");
/// # Ok::<(), unriddle::Error>(())
/// ```
pub fn decode<'r>(reader: impl Read + 'r) -> impl Iterator<Item = Result<String, Error>> {
    decode_with_key(reader, &Key::default())
}

/// [`decode`] with another key.
///
/// # Errors
///
/// As for [`decode`].
///
/// # Example
///
/// ```
/// let key = "HIJKLMNABCDEFGOPQRSTUVWXYZ__".parse()?;
/// let mut messages = unriddle::staves::decode_with_key(&b"A/2 B/2"[..], &key);
/// assert_eq!(messages.next().unwrap()?, "HI");
/// # Ok::<(), unriddle::Error>(())
/// ```
pub fn decode_with_key<'r, R: Read + 'r>(
    reader: R,
    key: &Key,
) -> impl Iterator<Item = Result<String, Error>> + use<'r, R> {
    let scheme = Scheme::from(key);
    recognise::read(reader).map(move |melody| {
        let melody = melody?;
        check_certain(&melody)?;
        scheme.decode_text(&melody)
    })
}

/// One message that [`decode_with_scheme`] has read.
#[derive(Debug)]
#[non_exhaustive]
pub struct Decoded {
    /// Its text. If the scheme gives a note several letters, these are guesses, the best first.
    pub readings: Vec<String>,
    /// Where its notes were read in one of several ways, as those of a chord are.
    pub warnings: Vec<Error>,
}

/// [`decode`] in any scheme. A text that is both ABC and a list is taken for ABC.
///
/// # Errors
///
/// As for [`decode`]. [`Scheme`] has an example.
pub fn decode_with_scheme<'r>(
    reader: impl Read + 'r,
    scheme: &'r Scheme,
) -> impl Iterator<Item = Result<Decoded, Error>> {
    const READINGS: usize = 5;
    recognise::read(reader).map(|melody| {
        let (melody, mut warnings) = (melody?, Warnings::default());
        let readings = scheme.decode(&melody)?.ranked(Language::ALL, READINGS);
        warnings.add_decoded(&melody, scheme);
        Ok(Decoded { readings, warnings: warnings.into_messages().map(Error::from).collect() })
    })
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
/// Case is ignored, and a Latin letter that the key lacks loses its accent, with a warning.
///
/// # Errors
///
/// It fails at any other character that the key cannot spell, and on a text past a limit.
///
/// # Example
///
/// ```
/// use unriddle::staves::{self, Key, Octave};
///
/// let encoded = staves::encode("Café", &Key::default(), Octave::Nearest)?;
/// assert_eq!(encoded.score.decipher(&Key::default())?, ["CAFE"]);
/// assert_eq!(encoded.warnings[0].code(), "staves::accent");
/// # Ok::<(), unriddle::Error>(())
/// ```
pub fn encode(text: &str, key: &Key, octave: Octave) -> Result<Encoded, Error> {
    encode_with_scheme(text, &Scheme::from(key), octave)
}

/// [`encode`] in any scheme.
///
/// # Errors
///
/// As for [`encode`]. [`Scheme`] has an example.
pub fn encode_with_scheme(text: &str, scheme: &Scheme, octave: Octave) -> Result<Encoded, Error> {
    let mut speller = Speller::new(scheme, octave);
    let mut score = Score::default();
    for line in typed_lines(text.as_bytes()) {
        score.push(speller.spell(line).map_err(|unspelled| unspelled.error)?.symbols)?;
    }
    let score = if scheme.is_plain { score } else { score.into_ordinary_notation() };
    Ok(Encoded { score, warnings: speller.into_warnings() })
}
