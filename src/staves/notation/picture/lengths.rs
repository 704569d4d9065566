//! The length of a note with a stem: whether its head is hollow, and its flags or beams.

use super::glyph::Head;
use super::plane::Area;
use super::strip::{SPACE, Strip, px};

/// The lightest pixel in a head is at most the first if it is hollow, and at least the second if it
/// is filled. Between them it is in doubt.
pub const HOLLOW: u8 = 150;
pub const FILLED: u8 = 180;

/// The spaces of a stem that two flags or beams cover, and three, at least.
const TWO_FLAGS: f32 = 1.15;
const THREE_FLAGS: f32 = 2.05;

/// The least darkness of a flag.
const FLAG_INK: u8 = 90;

#[derive(Clone, Copy)]
pub struct Spot {
    pub x: i32,
    pub y: i32,
    /// The part of its box that is ink.
    pub ink: f32,
    /// The row of its centre, to a part of a pixel.
    pub centre: f32,
}

#[derive(Clone, Copy)]
pub struct Stem {
    pub x: i32,
    pub tip: i32,
    /// From the head to the tip: -1 is up, and 1 is down.
    pub direction: i32,
}

#[derive(Clone, Copy)]
pub struct Stemmed {
    pub spot: Spot,
    pub stem: Stem,
    pub lightest: u8,
}

/// The length of a note. A pixel of each of its flags or beams is added to `flags`.
pub fn head_of(strip: &Strip, note: Stemmed, flags: &mut Vec<(i32, i32)>) -> Head {
    let sides = [1, -1].map(|side| count_flags(strip, note, side, flags));
    let [fewest, count, most] = if sides[0][1] >= sides[1][1] { sides[0] } else { sides[1] };
    let (halvings, other) = match note.lightest {
        _ if has_tremolo(strip, note) => match note.lightest {
            ..=HOLLOW => (1, 2),
            _ => (2, 2 + count.max(1)),
        },
        // A diamond is hollow whatever its length.
        ..=HOLLOW if count == 0 && is_diamond(strip, note) => (1, 2),
        ..=HOLLOW if count == 0 => (1, 1),
        ..FILLED if count == 0 && note.lightest < HOLLOW.midpoint(FILLED) => (1, 2),
        ..FILLED if count == 0 => (2, 1),
        // More flags than three are not counted.
        _ if fewest == 3 => (5, 6),
        _ => (2 + count, 2 + if most > count { most } else { fewest }),
    };
    Head { y: note.spot.centre, halvings, other_halvings: (other != halvings).then_some(other) }
}

/// Whether a short stroke crosses the stem. A flag hangs on one side, and a beam goes on.
fn has_tremolo(strip: &Strip, Stemmed { spot, stem, .. }: Stemmed) -> bool {
    let crosses = |y: i32| {
        [-1, 1].into_iter().all(|side| {
            // The stroke rises to the right.
            let column = |by: f32, down| {
                Area::around(stem.x + side * px(by), y - side * px(by / 4.0), 0, down)
            };
            [0.25, 0.42].iter().all(|&by| strip.glyphs.mean(column(by, 1)) > 0.6)
                && strip.glyphs.darkest(column(1.05, px(0.6))) < FLAG_INK
        })
    };
    (px(1.0)..=(stem.tip - spot.y).abs()).any(|by| crosses(spot.y + stem.direction * by))
}

/// The hole in an oval head rises to the right, and that in a diamond does not.
fn is_diamond(strip: &Strip, Stemmed { spot, stem, .. }: Stemmed) -> bool {
    let (x, y) = (stem.x + 7 * stem.direction, spot.centre.round() as i32);
    let ink = |across: i32, down: i32| {
        let at = |side: i32| strip.ink.mean(Area::around(x + side * across, y + side * down, 1, 0));
        at(-1).midpoint(at(1))
    };
    ink(3, -2) > ink(2, 2) + 0.1
}

/// The flags or beams in three columns along one `side` of a stem, from the fewest.
fn count_flags(
    strip: &Strip,
    Stemmed { spot, stem, .. }: Stemmed,
    side: i32,
    flags: &mut Vec<(i32, i32)>,
) -> [u32; 3] {
    // Flags hang on the right, and start further from the tip than beams do.
    let latest_start = if side > 0 { px(1.3) } else { px(0.5) };
    let room = ((stem.tip - spot.y).abs() - px(0.75)).min(px(3.0));
    let mut counts = [4, 5, 6].map(|by| {
        let x = stem.x + side * by;
        let row = |from_tip: i32| stem.tip - stem.direction * from_tip;
        let mut ends: Option<(i32, i32)> = None;
        for (first, last) in strip.glyphs.runs(x, (-3..room).map(row), FLAG_INK) {
            let [first, last] = [first, last].map(|y| (stem.tip - y) * stem.direction);
            // An accidental may stand close to the stem, but does not touch it.
            let touches = |by: i32| {
                (first - 4..=last)
                    .any(|at| strip.glyphs.at(stem.x + side * by, row(at)) >= FLAG_INK)
            };
            if (ends.is_some() || touches(2) && touches(3))
                && first <= ends.map_or(latest_start, |(_, end)| end + px(0.7))
            {
                flags.push((x, row(first.midpoint(last))));
                ends = Some((ends.map_or(first, |ends| ends.0), last));
            }
        }
        let Some((first, last)) = ends else { return 0 };
        // In a small picture they blur into one, which is then too thick.
        let covered = (last - first + 1) as f32 / SPACE as f32;
        let by_thickness =
            [0.25, TWO_FLAGS, THREE_FLAGS].into_iter().filter(|&it| covered >= it).count();
        let gaps = dips((first..=last).map(|from_tip| strip.glyphs.at(x, row(from_tip))));
        (by_thickness as u32).max(if covered >= 0.9 { gaps.min(1) + 1 } else { 0 })
    });
    counts.sort_unstable();
    counts
}

/// How often `values` fall and rise again.
fn dips(values: impl Iterator<Item = u8>) -> u32 {
    const DEPTH: u8 = 50;
    let (mut count, mut high, mut low) = (0, 0_u8, 0_u8);
    for value in values {
        if high - low >= DEPTH && value.saturating_sub(low) >= DEPTH {
            (count, high, low) = (count + 1, value, value);
        } else if value > high {
            (high, low) = (value, value);
        }
        low = low.min(value);
    }
    count
}
