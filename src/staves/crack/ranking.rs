//! Tries one family of schemes after another, until a reading is a clear winner.

use std::collections::HashSet;

use super::keys::Keys;
use super::proposal::{Proposal, Take};
use super::scoring::finalists;
use super::substitution;
use super::trials::{self, Family, NoteStats};
use super::verdict::{Doubt, doubt, is_language};
use crate::staves::language::Language;

/// The lead that another scheme needs over a key, where the default cipher can hold the melody.
const LEAD_OVER_KEY: f64 = 3.0;

/// The families of trials, from the cheapest.
#[derive(Clone, Copy)]
pub enum Stage {
    RegularKeys,
    AnyKey,
    ListedSchemes,
    AnyTable,
}

pub const KEYS: &[Stage] = &[Stage::RegularKeys, Stage::AnyKey];
pub const ALL: &[Stage] =
    &[Stage::RegularKeys, Stage::AnyKey, Stage::ListedSchemes, Stage::AnyTable];

/// The readings of `takes`, the best first, and why that is no clear winner.
pub fn rank(
    takes: &[Take<'_>],
    stages: &[Stage],
    languages: &[Language],
) -> (Vec<Proposal>, Option<Doubt>) {
    let stats = takes.iter().map(|take| NoteStats::new(take.score.messages(), take.is_plain));
    let with_notes: Vec<_> = stats.enumerate().filter(|(_, stats)| stats.notes > 0).collect();
    if with_notes.is_empty() {
        return (Vec::new(), Some(Doubt::NoNotes));
    }
    let (mut keys, mut schemes, mut ranked) = (Vec::new(), Vec::new(), Vec::<Proposal>::new());
    let mut are_keys_unread = true;
    let searched_takes = takes.iter().filter(|take| !take.is_sideline).count();
    for stage in stages {
        let doubt = doubt(&ranked);
        for (index, stats) in &with_notes {
            let (index, take) = (*index, &takes[*index]);
            let trials = match (stage, doubt) {
                (Stage::RegularKeys, _) => {
                    keys.extend(take.is_plain.then(|| Keys::regular(index, take, languages)));
                    continue;
                }
                (Stage::ListedSchemes, Some(_)) => trials::all(stats),
                (
                    Stage::AnyTable,
                    Some(Doubt::NoLanguage | Doubt::OnlyDigits | Doubt::Swap(..)),
                ) if !take.is_sideline && (are_keys_unread || searched_takes > 1) => {
                    substitution::search(take.score.messages(), stats, languages)
                }
                _ => continue,
            };
            let found = finalists(index, take, trials, languages).into_iter();
            schemes.extend(found.filter(|found| !take.is_sideline || is_language(found)));
        }
        match stage {
            // An irregular key that wins here has only been reached by swaps, and others may beat it.
            Stage::AnyKey if doubt.is_some() || !ranked[0].is_regular => {
                keys.iter_mut().for_each(Keys::search)
            }
            // Keys have been searched for, so only a melody that none reads is searched again.
            Stage::ListedSchemes => are_keys_unread = matches!(doubt, Some(Doubt::NoLanguage)),
            _ => {}
        }
        ranked = merged(&keys, &mut schemes);
    }
    let doubt = doubt(&ranked);
    (ranked, doubt)
}

/// The best first, and each text once.
fn merged(keys: &[Keys<'_>], schemes: &mut [Proposal]) -> Vec<Proposal> {
    // Tracks may double each other, so the keys of one take are no rivals for those of another.
    let best_take = keys.iter().max_by(|a, b| a.best_score().total_cmp(&b.best_score()));
    let mut all: Vec<Proposal> = best_take.into_iter().flat_map(Keys::proposals).collect();
    let (keyed, mut texts) = (all.first().map(Proposal::letters), HashSet::new());
    schemes.sort_by(|a, b| b.score.total_cmp(&a.score));
    // A scheme that gives the best key's text only confirms it, and one below that is no rival.
    let is_ahead =
        schemes.first().zip(all.first()).is_some_and(|(one, key)| one.score > key.score.max(0.0));
    let least = if is_ahead { f64::NEG_INFINITY } else { 0.0 };
    let rivals = schemes.iter().take_while(|scheme| {
        keyed.as_ref().is_none_or(|keyed| scheme.score > least && scheme.letters() != *keyed)
    });
    all.extend(rivals.filter(|scheme| texts.insert(scheme.letters())).cloned());
    let merit =
        |one: &Proposal| one.score + if one.family == Family::Key { LEAD_OVER_KEY } else { 0.0 };
    all.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    all
}
