//! The ways to take an input: as ABC or as a list, part by part, or with second readings.

use std::io::{Cursor, Read};
use std::rc::Rc;

use super::abc_or_list::AbcOrList;
use super::melody::{MarkKind, Melody};
use super::notation::pick::{Pick, Silences};
use super::notation::recognise::{Melodies, Readable, Recognised, read_as};
use super::notation::{midi, second_readings};
use crate::Error;
use crate::report::{Class, Message};

/// What picks one of several ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    Abc,
    List,
    Part(Pick),
}

impl Selection {
    /// Whether it reads something other than the notes as they seem to be.
    pub fn is_sideline(self) -> bool {
        matches!(self, Self::Part(pick) if pick.field.is_some() || !pick.second_readings.is_empty())
    }
}

/// In nats: the price of a message in a field other than the pitch.
const OTHER_FIELD: f64 = 3.0;

/// The price of each second reading of a doubtful note.
const SECOND_READING: f64 = 2.0;

pub struct Way<'r> {
    /// `None` if the input is taken as it was given.
    pub selection: Option<Selection>,
    /// In nats: how unlikely it is that the input is meant this way.
    pub price: f64,
    pub melodies: Melodies<'r>,
}

/// Every way to take an input. The user may have `given` a part.
pub fn all<'r>(found: Recognised<impl Read + 'r>, given: Pick) -> Result<Vec<Way<'r>>, Error> {
    let only = |melodies| Ok(vec![Way { selection: None, price: 0.0, melodies }]);
    let way = |selection, price, melodies| Way { selection: Some(selection), price, melodies };
    if found.may_be_list {
        let text = AbcOrList::read(found.input)?;
        let [abc, list] = text.prices();
        return Ok(vec![
            way(Selection::Abc, abc, text.abc()),
            way(Selection::List, list, text.list()),
        ]);
    }
    match found.notation {
        Readable::Midi => of_midi(midi::load(found.input)?.into(), given),
        Readable::Medium(medium) if given.second_readings.is_empty() => {
            let melodies = medium.read(&medium.load(found.input)?)?;
            let others =
                second_readings::worth_trying(&melodies).into_iter().filter_map(|chosen| {
                    // Two readings of one note exclude each other.
                    let read = second_readings::apply(&melodies, chosen).ok()?.into_iter().map(Ok);
                    let price = SECOND_READING * chosen.numbers().count() as f64;
                    let pick = Pick { second_readings: chosen, ..given };
                    Some(way(Selection::Part(pick), price, Box::new(read)))
                });
            let mut all = Vec::from_iter(others);
            all.insert(
                0,
                Way {
                    selection: None,
                    price: 0.0,
                    melodies: Box::new(melodies.into_iter().map(Ok)),
                },
            );
            Ok(all)
        }
        notation => only(read_as(notation, found.input, given)),
    }
}

fn of_midi<'r>(bytes: Rc<[u8]>, given: Pick) -> Result<Vec<Way<'r>>, Error> {
    // Each part is read only in its turn, so that one copy of the file is held at a time.
    let read = |pick: Pick| -> Melodies<'r> {
        let bytes = Cursor::new(bytes.clone());
        Box::new(std::iter::once_with(move || read_as(Readable::Midi, bytes, pick)).flatten())
    };
    let mut picks = midi::picks(&bytes, given)?;
    let voices = picks.iter().filter(|pick| pick.field.is_none()).count().max(1);
    let may_be_staccato = |pick: &Pick| {
        let mut marks = read(*pick).flatten().flat_map(|melody| melody.marks);
        pick.field.is_none() && marks.any(|mark| mark.kind == MarkKind::RestsOrStaccato)
    };
    let staccato: Vec<Pick> = picks.iter().copied().filter(may_be_staccato).collect();
    for pick in picks.iter_mut().filter(|pick| staccato.contains(pick)) {
        pick.silences = Some(Silences::Rests);
    }
    let held = staccato.into_iter().map(|pick| Pick { silences: Some(Silences::Staccato), ..pick });
    let way = |pick: Pick| Way {
        selection: (pick != given).then_some(Selection::Part(pick)),
        price: (voices as f64).ln() + if pick.field == given.field { 0.0 } else { OTHER_FIELD },
        melodies: read(pick),
    };
    Ok(picks.into_iter().chain(held).map(way).collect())
}

/// The melodies of a text that is both ABC and a list, and a warning if one was chosen.
///
/// It is ABC if the default cipher may be meant and can hold it. Otherwise `outcome` says what the
/// caller would make of each, and the two must agree unless only one has an outcome.
pub fn abc_or_list<'r, T: PartialEq>(
    input: impl Read,
    may_be_default: bool,
    outcome: impl Fn(&Melody) -> Option<T>,
) -> Result<(Melodies<'r>, Option<Message>), Error> {
    let text = AbcOrList::read(input)?;
    if may_be_default && text.is_plain_abc() {
        return Ok((text.abc(), None));
    }
    let outcomes = |melodies: Melodies<'r>| melodies.map(|melody| outcome(&melody.ok()?));
    let reads = |melodies| outcomes(melodies).all(|outcome| outcome.is_some());
    let is_list = match (reads(text.abc()), reads(text.list())) {
        (true, true) if outcomes(text.abc()).eq(outcomes(text.list())) => {
            return Ok((text.list(), None));
        }
        (true, true) => {
            let message = "this is both ABC and a list of notes, and the two read differently";
            return Err(text.error(message, "ABC, or a list?").with_class(Class::Undecided));
        }
        (false, false) => !text.is_likelier_abc(),
        (is_abc, _) => !is_abc,
    };
    let (melodies, message) = match is_list {
        true => (text.list(), "this is read as a list of notes, though it looks like ABC too"),
        false => (text.abc(), "this is read as ABC, though it looks like a list of notes too"),
    };
    Ok((melodies, Some(text.error(message, "from here on").into_warning())))
}
