//! The keys that hold the alphabet in order.

use super::search::{Letters, alphabet};
use crate::staves::language::EDGE;

const LENGTHS: usize = 4;
const NAMES: usize = 7;

/// Every order of the lengths, every rotation and direction of the notes, by rows and by columns.
/// The default key is the first. Last come the alphabet backwards and shifted, which people choose.
pub fn keys() -> Vec<Letters> {
    let mut keys = Vec::new();
    for by_rows in [true, false] {
        for ranks in orders() {
            for stride in [1, NAMES - 1] {
                keys.extend((0..NAMES).map(|turn| {
                    alphabet(|cell| {
                        let (rank, place) = (ranks[cell / NAMES], (turn + stride * cell) % NAMES);
                        if by_rows { rank * NAMES + place } else { place * LENGTHS + rank }
                    })
                }));
            }
        }
    }
    let (letters, cells) = (usize::from(EDGE), LENGTHS * NAMES);
    let of_letters = |position: &dyn Fn(usize) -> usize| {
        alphabet(|cell| if cell < letters { position(cell) } else { cell })
    };
    keys.push(of_letters(&|cell| letters - 1 - cell));
    keys.extend((1..letters).map(|shift| of_letters(&|cell| (cell + shift) % letters)));
    // A shift by whole rows is one of the orders above.
    let shifts = (1..cells).filter(|shift| shift % NAMES != 0);
    keys.extend(shifts.map(|shift| alphabet(|cell| (cell + shift) % cells)));
    keys
}

fn orders() -> impl Iterator<Item = [usize; LENGTHS]> {
    let digits = |number: usize| [3, 2, 1, 0].map(|place| number / LENGTHS.pow(place) % LENGTHS);
    (0..LENGTHS.pow(4)).map(digits).filter(|ranks| (0..LENGTHS).all(|rank| ranks.contains(&rank)))
}
