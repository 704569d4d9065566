//! Warns where a mark, such as a repeat, was read in one of several ways.

use super::Scheme;
use super::marks::{ONE_MELODY, READ_AS_WRITTEN, placed, wording};
use crate::report::{Class, Code, Message, counted};
use crate::staves::Notation;
use crate::staves::melody::origin::Origin;
use crate::staves::melody::sensed::{Guess, SensedPlace};
use crate::staves::melody::{MarkKind, Melody};
use crate::staves::notation::list;
use crate::{Error, limits};

/// How the notes under a mark are read, where that is a choice. The other marks leave no doubt.
fn choice(kind: MarkKind) -> Option<&'static str> {
    Some(match kind {
        MarkKind::Transposition => "the notes are read as written, and not as they sound",
        MarkKind::Microtone => "the note is read without its microtone",
        MarkKind::LoneH => "this `H` is read as a fermata on the next note",
        MarkKind::GermanB => "the list has German names, so `B` is read as B flat",
        MarkKind::Grace => "grace notes are left out",
        MarkKind::Chord => "the notes of a chord are read one by one, in the order of the file",
        MarkKind::Repeat | MarkKind::PartOrder | MarkKind::SkippedPart => {
            "each note is read once, in the order that it is written"
        }
        MarkKind::Drum => "drum beats are read as notes, by their MIDI numbers",
        MarkKind::PitchBend | MarkKind::Tuning => "the notes are read by their keys, unbent",
        MarkKind::BadController => "a controller that is set to more than 127 is skipped",
        MarkKind::RestsOrStaccato => {
            "the notes may be staccato, but each silence is read as a rest"
        }
        MarkKind::EstimatedLengths => {
            "the notes do not sound for exact lengths, so their lengths and rests are estimates"
        }
        _ => return None,
    })
}

/// A warning for each kind of choice that was made in reading some melodies.
#[derive(Default)]
pub struct Warnings {
    choices: Vec<(&'static str, Message)>,
    guesses: Vec<Message>,
    /// The guesses past those that are shown.
    more_guesses: usize,
}

impl Warnings {
    /// Estimated lengths matter only to a reader that `counts_time`.
    pub fn add(&mut self, melody: &Melody, counts_time: bool) {
        for guess in melody.origin.guesses().iter().filter(|it| counts_time || !it.is_about_time) {
            match self.guesses.len() < limits::ERRORS_SHOWN {
                true => self.guesses.push(guess_warning(guess)),
                false => self.more_guesses += 1,
            }
        }
        for mark in &melody.marks {
            if let Some(choice) = choice(mark.kind)
                && (counts_time
                    || !matches!(mark.kind, MarkKind::EstimatedLengths | MarkKind::RestsOrStaccato))
                && self.choices.iter().all(|known| known.0 != choice)
            {
                let (_, _, label, help) = wording(mark.kind);
                let warning = placed(mark, READ_AS_WRITTEN, choice, label);
                let warning = warning.with_help(match mark.kind {
                    kind if kind.is_advisory() => &help,
                    _ => "if that is not what is meant, edit the notes",
                });
                self.choices.push((choice, warning.into_warning()));
            }
        }
    }

    /// [`Self::add`] for a melody that `scheme` has read.
    pub fn add_decoded(&mut self, melody: &Melody, scheme: &Scheme) {
        self.add(melody, scheme.counts_time());
        let notation = match melody.origin {
            Origin::Drawn { .. } => Notation::Ascii,
            Origin::Played { .. } => Notation::Midi,
            Origin::Sensed { ref places, .. } => match places.first() {
                Some(SensedPlace::Seconds(_)) => Notation::Wav,
                _ => Notation::Png,
            },
            Origin::Typed { .. } => Notation::Abc,
        };
        if let Some(lost) = scheme.lost_in(notation)
            && self.choices.iter().all(|known| known.0 != lost)
        {
            let message =
                format!("the scheme depends on {lost}, which this notation does not keep");
            let warning = Error::new(READ_AS_WRITTEN, message).at_start();
            let warning = warning.with_help("some letters may be wrong; use ABC or a typed list");
            self.choices.push((lost, warning.into_warning()));
        }
    }

    pub fn into_messages(self) -> impl Iterator<Item = Message> {
        let more = (self.more_guesses > 0).then(|| {
            let message = format!("{} in doubt", counted(self.more_guesses as u64, "more place"));
            Error::new(Code::StavesDoubtful, message).with_help(CORRECT).at_start().into_warning()
        });
        self.choices.into_iter().map(|(_, warning)| warning).chain(self.guesses).chain(more)
    }
}

const CORRECT: &str = "check it; a list of the notes can be corrected and read again";

/// Refuses a doubt in a picture or a recording, for a caller that has no way to warn of it.
pub fn check_certain(melody: &Melody) -> Result<(), Error> {
    melody.origin.guesses().first().map_or(Ok(()), |guess| {
        let error =
            guess.place.error(Code::StavesDoubtful, &guess.why).with_class(Class::Undecided);
        Err(error.with_help("`decode_with_scheme` reads it all the same, with warnings"))
    })
}

fn guess_warning(guess: &Guess) -> Message {
    let second = guess.second.as_ref().map(|second| {
        let items = Vec::from_iter(second.symbols.iter().map(|&it| list::Written(it).to_string()));
        format!("; second reading {} is `{}`", second.number, items.join(" "))
    });
    let message = guess.why.clone() + &second.unwrap_or_default();
    guess.place.error(Code::StavesDoubtful, &message).with_help(CORRECT).into_warning()
}

/// Refuses a chord, which one voice cannot hold. If the written copy `is_only_copy`, it also refuses
/// whatever else would be lost, such as a repeat.
pub fn check_writable(melody: &Melody, is_only_copy: bool) -> Result<(), Error> {
    let find = |is_wanted: fn(MarkKind) -> bool| melody.marks.iter().find(|it| is_wanted(it.kind));
    if let Some(chord) = find(|kind| kind == MarkKind::Chord) {
        let error = placed(chord, Code::StavesChord, "a chord cannot be written", "a chord");
        return Err(error.with_help(ONE_MELODY));
    }
    let lost = find(|kind| choice(kind).is_some() && !kind.is_advisory());
    lost.filter(|_| is_only_copy).map_or(Ok(()), |mark| {
        let (code, _, label, _) = wording(mark.kind);
        let why = choice(mark.kind).unwrap_or_default();
        let message = format!("replacing the input would lose some of its music: {why}");
        Err(placed(mark, code, &message, label).with_help("write to another file"))
    })
}

impl Scheme {
    /// What this scheme depends on that `notation` does not keep.
    pub(crate) fn lost_in(&self, notation: Notation) -> Option<&'static str> {
        let counts_signs = || self.rows.iter().any(|row| row.when.accidental.is_some());
        match notation {
            Notation::Abc | Notation::Svg | Notation::Png => None,
            _ if counts_signs() => Some("the sign that is written on each note"),
            Notation::Ascii if self.beats().is_some() => Some("the lengths of rests"),
            _ => None,
        }
    }
}
