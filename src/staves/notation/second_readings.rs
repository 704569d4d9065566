//! Gives doubtful notes of a picture or a recording their second readings.

use super::pick::SecondReadings;
use crate::Error;
use crate::report::{Code, counted};
use crate::staves::melody::origin::Origin;
use crate::staves::melody::sensed::{Guess, SecondReading};
use crate::staves::melody::{Melody, Symbol};

/// So many are tried alone, and so many in pairs.
const MOST_ALONE: usize = 12;
const MOST_PAIRED: usize = 4;

/// Each doubt that has a second reading, with that and with the symbols as they were read.
fn all(melodies: &[Melody]) -> impl Iterator<Item = (&Guess, &SecondReading, &[Symbol])> {
    melodies.iter().flat_map(|melody| {
        melody.origin.guesses().iter().filter_map(|guess| {
            let (index, second) = (guess.index?, guess.second.as_ref()?);
            Some((guess, second, melody.symbols.get(index..index + second.replaced)?))
        })
    })
}

/// The choices that are worth trying. A reader tends to repeat its slips, so the second readings
/// that are alike are also tried together.
pub fn worth_trying(melodies: &[Melody]) -> Vec<SecondReadings> {
    let mut all = Vec::from_iter(all(melodies));
    // A doubt about a length matters to fewer schemes.
    all.sort_by_key(|(guess, ..)| guess.is_about_time);
    let mut choices = Vec::new();
    for (at, (_, second, first)) in all.iter().enumerate().take(MOST_ALONE) {
        let alike = all.iter().filter(|it| it.1.symbols == second.symbols && it.2 == *first);
        choices.push(alike.map(|it| it.1.number).take(SecondReadings::MOST).collect());
        choices.push(vec![second.number]);
        let earlier = all[..at].iter().filter(|_| at < MOST_PAIRED);
        choices.extend(earlier.map(|it| vec![it.1.number, second.number]));
    }
    choices.iter_mut().for_each(|numbers| numbers.sort_unstable());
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
