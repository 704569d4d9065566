//! Cracks an input in any scheme, and in each way that it can be taken.

use std::io::Read;

use super::proposal::{Proposal, Take};
use super::ranking;
use super::verdict::Doubt;
use crate::report::{Class, Message};
use crate::staves::notation::pick::Pick;
use crate::staves::notation::recognise::recognise;
use crate::staves::scheme::check_glyphs;
use crate::staves::scheme::warnings::Warnings;
use crate::staves::ways::{self, Selection, Way};
use crate::staves::{Language, Score};
use crate::{Error, limits};

/// What [`identify`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Identified {
    /// The best first. Each spells every note.
    pub proposals: Vec<Proposal>,
    /// Why the first is no clear winner.
    #[doc(hidden)]
    pub doubt: Option<Doubt>,
    /// Where its notes were read in one of several ways.
    #[doc(hidden)]
    pub warnings: Vec<Message>,
    inputs: Vec<(Score, Option<Selection>)>,
}

impl Identified {
    /// Whether the first proposal is a clear winner. If not, it is only the best guess.
    pub fn is_confident(&self) -> bool {
        self.doubt.is_none()
    }

    /// The messages under one of its proposals.
    pub fn messages<'a>(&'a self, proposal: &'a Proposal) -> impl ExactSizeIterator<Item = String> {
        self.inputs[proposal.take].0.messages().iter().map(|symbols| proposal.read(symbols))
    }

    /// How the input was taken for `proposal`, if there was a choice.
    #[doc(hidden)]
    pub fn selection(&self, proposal: &Proposal) -> Option<Selection> {
        self.inputs[proposal.take].1
    }
}

/// Finds the scheme of any melody, if its messages are in one of `languages`.
///
/// A text that is both ABC and a list is tried as each, and so are MIDI tracks that play together.
///
/// # Errors
///
/// At the first fault of an input that cannot be read in any way.
///
/// # Example
///
/// ```
/// use unriddle::staves::{self, Language, Notation, Octave, Scheme};
///
/// let scheme = Scheme::parse("dcode; transpose 5")?;
/// let mut midi = Vec::new();
/// let encoded = staves::encode_with_scheme("Look behind the piano", &scheme, Octave::Nearest)?;
/// encoded.score.write(Notation::Midi, &mut midi)?;
///
/// let found = staves::identify(&midi[..], Language::ALL)?;
/// let best = &found.proposals[0];
/// assert!(found.is_confident() && best.text.as_deref() == Some("dcode; transpose 5"));
/// assert_eq!(found.messages(best).collect::<Vec<_>>(), ["Look behind the piano"]);
/// # Ok::<(), unriddle::Error>(())
/// ```
pub fn identify(reader: impl Read, languages: &[Language]) -> Result<Identified, Error> {
    let ways = ways::all(recognise(reader, None)?, Pick::default())?;
    identify_ways(ways, languages).map_err(|mut errors| errors.remove(0))
}

/// If no way can be read, it gives as many errors of the first as can be shown.
pub fn identify_ways(ways: Vec<Way<'_>>, languages: &[Language]) -> Result<Identified, Vec<Error>> {
    let (mut read, mut errors) = (Vec::new(), None);
    for way in ways {
        match ReadWay::of(way) {
            Ok(way) => read.push(way),
            Err(found) => errors = errors.or(Some(found)),
        }
    }
    if let Some(errors) = errors.filter(|_| read.is_empty()) {
        return Err(errors);
    }
    let takes = read.iter().map(|way| Take {
        score: &way.score,
        is_plain: way.is_plain,
        price: way.price,
        is_sideline: way.selection.is_some_and(Selection::is_sideline),
    });
    let (proposals, doubt) = ranking::rank(&takes.collect::<Vec<_>>(), ranking::ALL, languages);
    let warnings = proposals.first().map(|best| {
        std::mem::take(&mut read[best.take].warnings[usize::from(best.scheme.counts_time())])
    });
    let warnings = warnings.into_iter().flat_map(Warnings::into_messages).collect();
    let inputs = read.into_iter().map(|way| (way.score, way.selection)).collect();
    Ok(Identified { proposals, doubt, warnings, inputs })
}

#[derive(Default)]
struct ReadWay {
    score: Score,
    is_plain: bool,
    price: f64,
    selection: Option<Selection>,
    /// For a scheme that does not count time, and for one that does.
    warnings: [Warnings; 2],
}

impl ReadWay {
    fn of(Way { selection, price, melodies }: Way<'_>) -> Result<Self, Vec<Error>> {
        let (mut way, mut errors) =
            (Self { is_plain: true, price, selection, ..Self::default() }, Vec::new());
        for melody in melodies {
            let added = melody.and_then(|melody| {
                way.is_plain = way.is_plain && check_glyphs(&melody).is_ok();
                way.warnings[0].add(&melody, false);
                way.warnings[1].add(&melody, true);
                way.score.push(melody.symbols)
            });
            errors.extend(added.err());
            if errors.len() > limits::ERRORS_SHOWN
                || errors.last().is_some_and(|last| last.class() == Class::Limit)
            {
                break;
            }
        }
        if errors.is_empty() { Ok(way) } else { Err(errors) }
    }
}
