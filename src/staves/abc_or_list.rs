//! Text that can be read both as ABC and as a typed list.

use std::io::{Cursor, Read};
use std::rc::Rc;

use crate::report::{Code, size};
use crate::staves::notation::abc::Shape;
use crate::staves::notation::list::Names;
use crate::staves::notation::pick::Pick;
use crate::staves::notation::recognise::{self, Melodies, Readable};
use crate::staves::scheme::check_glyphs;
use crate::{Error, limits};

const LIST_OR_ABC: &str = "give `--from list` if `C4` is middle C and `Eb` is E flat\n\
    give `--from abc` if a digit is a length and a small letter is a higher note";

/// A text such as `B4 A4`, which is both ABC and a list.
pub struct AbcOrList(Rc<[u8]>);

impl AbcOrList {
    pub fn read(reader: impl Read) -> Result<Self, Error> {
        let mut text = Vec::new();
        let size_read = reader.take(limits::ABC_OR_LIST_BYTES + 1).read_to_end(&mut text);
        if size_read.map_err(Error::reading)? as u64 > limits::ABC_OR_LIST_BYTES {
            let limit = size(limits::ABC_OR_LIST_BYTES);
            let message = format!("more than {limit} of text may be ABC or a list of notes");
            return Err(Error::new(Code::LimitScore, message).with_help(LIST_OR_ABC).at_start());
        }
        Ok(Self(text.into()))
    }

    pub fn abc<'r>(&self) -> Melodies<'r> {
        recognise::read_as(Readable::Abc(Shape::Bare), Cursor::new(self.0.clone()), Pick::default())
    }

    pub fn list<'r>(&self) -> Melodies<'r> {
        recognise::read_as(
            Readable::List(Names::English),
            Cursor::new(self.0.clone()),
            Pick::default(),
        )
    }

    pub fn is_plain_abc(&self) -> bool {
        self.abc().all(|melody| melody.is_ok_and(|melody| check_glyphs(&melody).is_ok()))
    }

    /// Chooses only between readings that decode alike or not at all.
    pub fn is_likelier_abc(&self) -> bool {
        self.lean_to_list() < 0 || self.is_plain_abc()
    }

    /// In nats: how unlikely it is that the text is meant as ABC, and as a list.
    pub fn prices(&self) -> [f64; 2] {
        const MOST: f64 = 10.0;
        let price = (1.0 + self.lean_to_list().max(0) as f64).min(MOST);
        if self.is_likelier_abc() { [0.0, 1.0] } else { [price, 0.0] }
    }

    /// The digits 5 and 7, which are rare lengths in ABC, less 1 and 2, which are rare octaves.
    fn lean_to_list(&self) -> i64 {
        let symbols = self.list().flatten().flat_map(|melody| melody.symbols);
        let octaves = symbols.filter_map(|symbol| symbol.pitch?.octave);
        octaves
            .map(|octave| i64::from(matches!(octave, 5 | 7)) - i64::from(matches!(octave, 1 | 2)))
            .sum()
    }

    /// An error that points at the first note.
    pub fn error(&self, message: &str, label: &str) -> Error {
        const CODE: Code = Code::StavesAbcOrList;
        let error = match self.list().next() {
            Some(Ok(melody)) => melody.origin.error_at(0, CODE, message, label),
            _ => Error::new(CODE, message).at_start(),
        };
        error.with_help(LIST_OR_ABC)
    }
}
