//! Finds the scheme of a melody from the language of its message.
//!
//! Probabilities are held as negative natural logarithms, in nats: a *cost* is that of some notes or
//! text under a model, and a *price* is that of a scheme or key before any note is read. A reading's
//! *gain* is the cost of the notes by chance less that of its text. Its *score* is its gain less
//! its price.
//!
//! `keys`, `trials` and `substitution` propose readings, `scoring` holds them against
//! `chance`, `ranking` orders them, and `verdict` judges the best.

mod chance;
mod cost;
mod identify;
mod keys;
mod proposal;
mod ranking;
mod regular;
mod sample;
mod scoring;
mod search;
mod substitution;
mod trials;
mod verdict;

pub use self::identify::{Identified, identify, identify_ways};
pub use self::proposal::Proposal;
use self::proposal::Take;
pub use self::verdict::Doubt;
use crate::staves::{Key, Language, Score};

/// What [`crack()`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cracked {
    /// The best first. Each spells every note, and no two spell the same messages.
    pub candidates: Vec<Candidate>,
    is_confident: bool,
}

impl Cracked {
    /// Whether the first candidate is a clear winner. If not, it is only the best guess.
    ///
    /// # Example
    ///
    /// ```
    /// use unriddle::staves::{self, Language, Score};
    ///
    /// let three_notes = Score::read(&b"A/2 E A/2"[..])?;
    /// assert!(!staves::crack(&three_notes, Language::ALL).is_confident());
    /// # Ok::<(), unriddle::Error>(())
    /// ```
    pub fn is_confident(&self) -> bool {
        self.is_confident
    }
}

/// One way to read the notes. [`Score::decipher`] gives its messages.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// Unless the key is regular, it has `_` for each note that the messages do not use, and a
    /// digit for each that seems to be no letter.
    pub key: Key,
    /// Whether the key holds the alphabet in order, by rows or by columns, or shifted.
    pub regular: bool,
    /// The language that it reads best in.
    pub language: Language,
    /// The natural logarithm of the odds of this reading against notes that mean nothing.
    pub score: f64,
}

/// Finds the key of all the messages of `score` together, if they are in one of `languages`.
///
/// It tries the 722 regular keys and, unless one is a clear winner, searches all substitutions.
/// The same input gives the same result.
///
/// # Example
///
/// ```
/// use unriddle::staves::{self, Language, Octave};
///
/// let key = "NOPQRSTUVWXYZABCDEFGHIJKLM__".parse()?;
/// let score = staves::encode("Meet me at the old bridge", &key, Octave::Nearest)?.score;
/// let cracked = staves::crack(&score, &[Language::English]);
/// assert!(cracked.is_confident());
/// assert_eq!(cracked.candidates[0].key, key);
/// # Ok::<(), unriddle::Error>(())
/// ```
pub fn crack(score: &Score, languages: &[Language]) -> Cracked {
    let takes = [Take { score, is_plain: true, price: 0.0, is_sideline: false }];
    let (proposals, doubt) = ranking::rank(&takes, ranking::KEYS, languages);
    let candidate = |Proposal { scheme, is_regular, language, score, .. }| {
        Some(Candidate { key: scheme.key()?, regular: is_regular, language, score })
    };
    let candidates = proposals.into_iter().filter_map(candidate).collect();
    Cracked { candidates, is_confident: doubt.is_none() }
}
