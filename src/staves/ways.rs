//! The ways to take an input: as ABC or as a list, or track by track.

use std::io::Read;
use std::rc::Rc;

use super::abc_or_list::AbcOrList;
use super::melody::Melody;
use super::notation::midi;
use super::notation::recognise::{Melodies, Readable, Recognised, read_as};
use crate::report::{Class, Code, Message};
use crate::{Error, limits};

/// What picks one of several ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    Abc,
    List,
    Track(usize),
}

pub struct Way<'r> {
    /// `None` if it is the only way.
    pub selection: Option<Selection>,
    /// In nats: how unlikely it is that the input is meant this way.
    pub price: f64,
    pub melodies: Melodies<'r>,
}

/// Every way to take an input. In MIDI the user may have chosen a `track`.
pub fn all<'r>(
    found: Recognised<impl Read + 'r>,
    track: Option<usize>,
) -> Result<Vec<Way<'r>>, Error> {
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
    if found.notation != Readable::Midi || track.is_some() {
        return only(read_as(found.notation, found.input, track));
    }
    let file = Rc::new(midi::open(found.input)?);
    let tracks: Vec<usize> = midi::tracks_with_notes(&file).collect();
    match midi::read(file.clone(), None) {
        Ok(melodies) => only(Box::new(melodies)),
        Err(error)
            if error.kind() == Code::StavesVoices && tracks.len() <= limits::CRACKED_TRACKS =>
        {
            let of_track = |&track: &usize| {
                let melodies = Box::new(midi::read(file.clone(), Some(track))?);
                Ok(way(Selection::Track(track), (tracks.len() as f64).ln(), melodies))
            };
            tracks.iter().map(of_track).collect()
        }
        Err(error) => only(Box::new([Err(error)].into_iter())),
    }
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
