//! Short notes with rests, which sound just like longer notes that are played staccato.

use super::{Length, Symbol};

/// The sixteenths that one note head can last.
const SIXTEENTHS_OF_HEADS: [f64; 8] = [2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 24.0];

/// So many notes in a row, each with a rest after it, are more words of one letter than a text has.
const RUN: usize = 4;

/// The same for notes that all sound for one part of their time.
const EVEN_RUN: usize = 3;

/// A note that has another after it.
struct Followed {
    index: usize,
    /// The part of the time to the next note that it sounds for.
    part: f64,
    /// Whether one note head could last for all of that time.
    may_fill: bool,
}

fn followed(symbols: &[Symbol]) -> Vec<Followed> {
    let notes = Vec::from_iter((0..symbols.len()).filter(|&index| !symbols[index].is_rest()));
    let one = |pair: &[usize]| {
        let time: f64 = symbols[pair[0]..pair[1]].iter().map(|it| it.length.sixteenths()).sum();
        let part = symbols[pair[0]].length.sixteenths() / time;
        Followed {
            index: pair[0],
            part,
            may_fill: part < 1.0 && SIXTEENTHS_OF_HEADS.contains(&time),
        }
    };
    notes.windows(2).map(one).collect()
}

/// The first note that is likelier staccato than a word of its own, if there is one.
pub fn first(symbols: &[Symbol]) -> Option<usize> {
    let notes = followed(symbols);
    if notes.iter().all(|note| note.part < 1.0) {
        return notes.iter().find(|note| note.may_fill).map(|note| note.index);
    }
    let fill = |run: &&[Followed]| run.iter().all(|note| note.may_fill);
    let is_even = |run: &&[Followed]| run.iter().all(|note| note.part == run[0].part);
    let even = notes.windows(EVEN_RUN).filter(fill).find(is_even);
    even.or_else(|| notes.windows(RUN).find(fill)).map(|run| run[0].index)
}

/// `symbols` with each staccato note at its written length. A rest that it fills has no length.
///
/// A note lasts until the next. Where all are detached, the fullest shows how much each is cut, and
/// what is left of a longer silence is still a rest.
pub fn held(symbols: &[Symbol]) -> Vec<Symbol> {
    let notes = followed(symbols);
    let fullest = notes.iter().map(|note| note.part).fold(0.0, f64::max);
    let mut held = symbols.to_vec();
    let mut lengthen = |index: usize, part: f64| {
        let length = Length::from_sixteenths((symbols[index].length.sixteenths() / part).round());
        let gained = length.0.saturating_sub(symbols[index].length.0);
        held[index].length = length;
        if let Some(rest) = held.get_mut(index + 1).filter(|next| next.is_rest()) {
            rest.length.0 = rest.length.0.saturating_sub(gained);
        }
    };
    let runs = notes.chunk_by(|a, b| fullest < 1.0 || a.may_fill && b.may_fill);
    for run in runs.filter(|run| fullest < 1.0 || run.len() >= EVEN_RUN) {
        let part_of = |note: &Followed| if fullest < 1.0 { fullest } else { note.part };
        run.iter().for_each(|note| lengthen(note.index, part_of(note)));
        let last = symbols.iter().rposition(|symbol| !symbol.is_rest());
        if let Some((end, last)) = run.last().zip(last)
            && notes.last().is_some_and(|note| note.index == end.index)
        {
            lengthen(last, part_of(end));
        }
    }
    held
}
