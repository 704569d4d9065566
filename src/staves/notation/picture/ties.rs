//! Finds the arcs between two heads on one line or space.
//!
//! They are taken before the signs, as a short arc, or one that a line cuts, looks like a dot or a rest.

use super::glyph::{Glyph, Kind};
use super::plane::{Area, Plane};
use super::strip::{BOTTOM, SPACE, Strip, TOP, px};

/// The points along an arc that are looked at.
const POINTS: i32 = 16;

/// How much darker than the paper around it the faintest point of a tie is, at least.
const LEAST_CONTRAST: i32 = 45;

#[derive(Clone, Copy)]
struct Arc {
    from: i32,
    to: i32,
    /// The row of its ends, and how far below that its middle is.
    y: i32,
    bow: i32,
}

impl Arc {
    fn row(self, x: i32) -> i32 {
        let part = (x - self.from) as f32 / (self.to - self.from) as f32;
        self.y + (4.0 * part * (1.0 - part) * self.bow as f32).round() as i32
    }

    /// That of its faintest point. On a line nothing shows, so some of it must lie off the lines.
    /// The strokes of an accidental or a rest have more ink above and below them.
    fn contrast(self, left: &Plane, strip: &Strip, head: Area) -> Option<i32> {
        // Beyond the stave and the head there are no ledger lines, but `left` lacks their rows.
        let lined = TOP.min(head.centre().1) - 3..=BOTTOM.max(head.centre().1) + 3;
        let ink = |x: i32, y: i32| if lined.contains(&y) { left } else { &strip.ink }.at(x, y);
        let (mut faintest, mut shown, mut crowded) = (255, 0, 0);
        for x in (0..=POINTS).map(|at| self.from + (self.to - self.from) * at / POINTS) {
            let y = self.row(x);
            let is_on_line =
                lined.contains(&y) && (y + 2) % SPACE <= 4 && strip.ink.at(x, y) >= strip.thin;
            let beside = [left.at(x, y - 5), left.at(x, y + 5)];
            let paper = beside[0].min(beside[1]);
            crowded += i32::from(beside[0].max(beside[1]) >= strip.thin);
            if !is_on_line {
                faintest = faintest.min(i32::from(ink(x, y)) - i32::from(paper));
                shown += 1;
            }
            if faintest < LEAST_CONTRAST {
                return None;
            }
        }
        (shown >= POINTS / 3 && crowded <= POINTS / 4).then_some(faintest)
    }
}

/// The ties between the `known` notes in `left`, which are then erased from it.
pub fn take(left: &mut Plane, strip: &Strip, known: &[Glyph]) -> Vec<Glyph> {
    let notes = known.iter().filter(|it| matches!(it.kind, Kind::Note(_)));
    let mut heads = Vec::from_iter(notes.map(|it| it.area));
    heads.sort_by_key(|head| head.left);
    let mut ties = Vec::new();
    for pair in heads.windows(2).filter(|pair| (pair[0].top - pair[1].top).abs() <= 2) {
        let scored =
            arcs(pair[0], pair[1]).filter_map(|it| Some((it.contrast(left, strip, pair[0])?, it)));
        let Some((_, arc)) =
            scored.max_by_key(|(contrast, arc)| contrast + 6 * (arc.to - arc.from))
        else {
            continue;
        };
        (arc.from - 2..=arc.to + 2).for_each(|x| left.erase(Area::around(x, arc.row(x), 1, 2)));
        let area = Area { left: pair[0].right, right: pair[1].left, ..pair[1] };
        ties.push(Glyph { kind: Kind::Tie, area });
    }
    ties
}

/// The arcs that could join two heads, above them or below. One may start after a dot.
fn arcs(first: Area, second: Area) -> impl Iterator<Item = Arc> {
    let ends = (-px(0.25)..=px(1.1)).step_by(2).flat_map(move |start| {
        (-px(0.25)..=px(0.5)).step_by(2).map(move |end| (first.right + start, second.left - end))
    });
    let ends = ends.filter(|(from, to)| to - from >= px(0.7));
    ends.flat_map(move |(from, to)| {
        let shapes = (2..=px(1.4)).flat_map(|gap| (2..=px(1.1)).map(move |bow| (gap, bow)));
        shapes.flat_map(move |(gap, bow)| {
            [-1, 1].map(|side| Arc { from, to, y: first.centre().1 + side * gap, bow: side * bow })
        })
    })
}
