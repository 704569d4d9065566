//! Gives doubtful notes of a picture or a recording their second readings.

use super::pick::SecondReadings;
use crate::Error;
use crate::report::{Code, counted};
use crate::staves::melody::origin::Origin;
use crate::staves::melody::{Melody, Symbol};

/// So many are tried alone, and so many in pairs.
const MOST_ALONE: usize = 12;
const MOST_PAIRED: usize = 4;

/// Each second reading in order: the symbols as they were read, and what they may be instead.
fn all(melodies: &[Melody]) -> impl Iterator<Item = (&[Symbol], &[Symbol])> {
    melodies.iter().flat_map(|melody| {
        melody.origin.guesses().iter().filter_map(|guess| {
            let (index, second) = (guess.index?, guess.second.as_ref()?);
            Some((&melody.symbols[index..index + second.replaced], &second.symbols[..]))
        })
    })
}

/// The choices that are worth trying. A reader tends to repeat its slips, so the second readings
/// that are alike are also tried together.
pub fn worth_trying(melodies: &[Melody]) -> Vec<SecondReadings> {
    let all = Vec::from_iter(all(melodies));
    let alone = 1..=all.len().min(MOST_ALONE);
    let alike =
        |one: usize| Vec::from_iter((1..=all.len()).filter(|it| all[it - 1] == all[one - 1]));
    let pairs = (1..=all.len().min(MOST_PAIRED)).flat_map(|b| (1..b).map(move |a| vec![a, b]));
    let mut choices =
        Vec::from_iter(alone.clone().map(|one| vec![one]).chain(alone.map(alike)).chain(pairs));
    choices.sort_by_key(|numbers| (numbers.len(), numbers.clone()));
    choices.dedup();
    choices.iter().filter_map(|numbers| SecondReadings::new(numbers)).collect()
}

/// A copy of `melodies`, in which the `chosen` readings have replaced the first.
pub fn apply(melodies: &[Melody], chosen: SecondReadings) -> Result<Vec<Melody>, Error> {
    let copy = |melody: &Melody| {
        let Origin::Sensed { places, guesses } = &melody.origin else { return None };
        let origin = Origin::Sensed { places: places.clone(), guesses: guesses.clone() };
        Some(Melody { symbols: melody.symbols.clone(), origin, marks: Vec::new() })
    };
    let (count, mut copies) =
        (all(melodies).count(), Vec::from_iter(melodies.iter().filter_map(copy)));
    for number in chosen.numbers() {
        if !copies.iter_mut().any(|melody| replace(melody, number).is_some()) {
            let message = match number > count {
                true => format!("the input has {}", counted(count as u64, "second reading")),
                false => format!("second reading {number} is for a note that already has one"),
            };
            let help = "a warning gives the number of each";
            return Err(Error::new(Code::UsageArguments, message).with_help(help));
        }
    }
    Ok(copies)
}

/// `None` unless `melody` has the second reading with this `number`.
fn replace(melody: &mut Melody, number: usize) -> Option<()> {
    let Origin::Sensed { places, guesses } = &mut melody.origin else { return None };
    let (first, second) = guesses.iter_mut().find_map(|guess| {
        let second = guess.second.take_if(|second| second.number == number)?;
        guess.why += ", and it has its second reading";
        Some((guess.index?, second))
    })?;
    let (end, count) = (first + second.replaced, second.symbols.len());
    places.splice(first..end, vec![places[first]; count]);
    melody.symbols.splice(first..end, second.symbols);
    for guess in guesses {
        let Some(index) = &mut guess.index else { continue };
        guess.second.take_if(|other| *index < end && first < *index + other.replaced);
        *index = if *index < end { first.min(*index) } else { *index + count - second.replaced };
    }
    Some(())
}
