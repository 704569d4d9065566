//! Finds the notes of a strip: heads, their stems, and the flags or beams on those.

use std::f32::consts::TAU;

use super::glyph::{Glyph, Head, Kind};
use super::lengths::{FILLED, HOLLOW, Spot, Stem, Stemmed, head_of};
use super::plane::{Area, Plane};
use super::signs::dot_beside;
use super::strip::{BOTTOM, FAINT, SPACE, Strip, TOP, px};

/// The part of the box of a head that is ink, at least.
const LEAST_INK: f32 = 0.3;

/// From the centre of a head to the tip of its stem, at least.
const SHORTEST_STEM: i32 = px(2.1);

/// A filled head with less than this part of the usual ink is that of a grace note.
const SMALL: f32 = 0.78;

/// The notes in `left`, which are then erased from it.
pub fn take(left: &mut Plane, strip: &Strip) -> Vec<Glyph> {
    let is_placed = |spot: &Spot| has_ledger_lines(strip, *spot) && !is_at_final_bar(strip, *spot);
    let spots = darkest_spots(left, px(0.55)).into_iter().filter(is_placed);
    let mut found: Vec<Stemmed> = spots.filter_map(|spot| stemmed(strip, left, spot)).collect();
    // A flag or a beam can pass for a second head on a stem, but the true one stands out more.
    found.sort_by_cached_key(|it| ((ink_around(left, it.spot) - it.spot.ink) * 1000.0) as i32);
    let mut notes: Vec<(Stemmed, bool)> = Vec::new();
    for one in found {
        let is_in_flag = |(known, _): &(Stemmed, bool)| {
            let along = |y: i32| (y - known.spot.y) * known.stem.direction;
            (1..px(1.2)).contains(&(one.spot.x - known.stem.x))
                && (px(0.8)..=along(known.stem.tip)).contains(&along(one.spot.y))
                && one.spot.ink < 0.85 * known.spot.ink
        };
        if notes.iter().any(is_in_flag) {
            continue;
        }
        match notes.iter_mut().find(|(known, _)| (known.stem.x - one.stem.x).abs() <= px(0.3)) {
            Some((known, is_chord)) => {
                *is_chord |= known.stem.direction == one.stem.direction
                    && (known.spot.y - one.spot.y).abs() >= px(0.85)
                    && one.spot.ink > 0.85 * known.spot.ink;
            }
            None => notes.push((one, false)),
        }
    }
    let (mut glyphs, mut flags) = (Vec::new(), Vec::new());
    let filled = Vec::from_iter(notes.iter().filter(|it| it.0.lightest >= FILLED));
    let usual_ink = filled.get(filled.len() / 3).map_or(0.0, |it| it.0.spot.ink);
    for &(note, is_chord) in &notes {
        let head = head_of(strip, note, &mut flags);
        let is_chord = is_chord || is_stacked(&strip.glyphs, note.spot);
        let area = Area::around(note.spot.x, note.spot.y, px(0.65), px(0.55));
        let is_small = head.halvings > 1 && note.spot.ink < SMALL * usual_ink;
        let kind = if is_chord { Kind::Chord } else { Kind::Note(head) };
        glyphs.push(Glyph { kind: if is_small { Kind::Grace } else { kind }, area });
    }
    for &(Stemmed { spot, stem, .. }, _) in &notes {
        left.erase(Area::around(spot.x, spot.y, px(0.7), px(0.6)));
        left.erase(Area::new(
            stem.x - 2,
            stem.tip.min(spot.y) - 2,
            stem.x + 2,
            stem.tip.max(spot.y) + 2,
        ));
    }
    let rising = notes.iter().filter(|(note, _)| note.stem.direction < 0);
    let dots =
        Vec::from_iter(rising.filter_map(|(note, _)| dot_beside(left, note.spot.x, note.spot.y)));
    erase_flags(left, strip, &flags, &Vec::from_iter(notes.iter().map(|it| it.0)));
    // A dot that touches a flag has gone with it.
    let lost = dots.into_iter().filter(|&area| left.darkest(area) < strip.thin);
    glyphs.extend(lost.map(|area| Glyph { kind: Kind::Dot, area }));
    let mut wide_spots = darkest_spots(left, px(0.8));
    wide_spots.sort_by(|a, b| b.ink.total_cmp(&a.ink));
    for spot in wide_spots.into_iter().filter(is_placed) {
        if let Some(spot) = whole_note(strip, left, spot) {
            let head = Head { y: spot.centre, halvings: 0, other_halvings: None };
            let area = Area::around(spot.x, spot.y, px(0.9), px(0.55));
            let kind =
                if has_side_bars(left, strip, spot) { Kind::Unknown } else { Kind::Note(head) };
            glyphs.push(Glyph { kind, area });
            left.erase(Area::around(spot.x, spot.y, px(0.9), px(0.65)));
        }
    }
    // Where no head has a stem, black ones are taken for quarters.
    let bare = if notes.is_empty() { darkest_spots(left, px(0.55)) } else { Vec::new() };
    for spot in bare.into_iter().filter(is_placed) {
        if is_bare_head(strip, left, spot) {
            let head = Head { y: spot.centre, halvings: 2, other_halvings: None };
            let area = Area::around(spot.x, spot.y, px(0.65), px(0.55));
            glyphs.push(Glyph { kind: Kind::Note(head), area });
            left.erase(Area::around(spot.x, spot.y, px(0.7), px(0.6)));
        }
    }
    glyphs
}

/// The part of a ring around a head that is ink.
fn ink_around(left: &Plane, spot: Spot) -> f32 {
    let point = |ray: u8| {
        let (sin, cos) = (TAU * f32::from(ray) / 24.0).sin_cos();
        f32::from(left.at(spot.x + px(0.85 * cos), spot.y + px(0.7 * sin))) / 255.0
    };
    (0..24).map(point).sum::<f32>() / 24.0
}

fn is_bare_head(strip: &Strip, left: &Plane, spot: Spot) -> bool {
    let beyond = |end: f32| left.mean(Area::around(spot.x, spot.y + px(end), px(0.75), 1));
    spot.ink > 0.72
        && core(strip, spot, 0.62).is_some_and(|lightest| lightest >= FILLED)
        && beyond(-0.9).max(beyond(0.9)) < 0.1
}

/// Whether a ring stands between upright strokes, as a breve does.
fn has_side_bars(left: &Plane, strip: &Strip, spot: Spot) -> bool {
    let is_bar = |side: i32| {
        (px(0.8)..=px(1.3)).any(|by| {
            let x = spot.x + side * by;
            (spot.y - px(0.4)..=spot.y + px(0.4)).all(|y| left.at(x, y) >= strip.thin)
        })
    };
    is_bar(-1) && is_bar(1)
}

/// Erases the shape at each of the pixels of `flags`, but for a rest or a sign that touches it.
fn erase_flags(left: &mut Plane, strip: &Strip, flags: &[(i32, i32)], notes: &[Stemmed]) {
    let before = left.clone();
    for &(x, y) in flags {
        let shape = left.erase_shape(x, y, strip.thin.min(80));
        let is_beam = notes.iter().any(|note| (note.stem.x - shape.right).abs() <= px(0.4));
        let before_head = |Stemmed { spot, .. }: &Stemmed| {
            Area::new(spot.x - px(1.8), spot.y - px(1.0), spot.x - px(0.75), spot.y + px(1.0))
        };
        let kept = if is_beam && shape.width() > px(1.5) {
            Vec::from_iter(
                notes
                    .iter()
                    .map(before_head)
                    .filter(|it| it.overlaps(shape) && it.left > shape.left),
            )
        } else if !is_beam && shape.width() > px(1.7) && shape.height() > px(2.0) {
            vec![Area { left: shape.left + px(0.95), ..shape }]
        } else {
            continue;
        };
        let is_inside = |&(x, y): &(i32, i32)| shape.overlaps(Area::around(x, y, 0, 0));
        for (x, y) in kept.into_iter().flat_map(Area::pixels).filter(is_inside) {
            left.values[(y * left.width + x) as usize] = before.at(x, y);
        }
    }
}

/// The centres at which a box one space high and `across` to each side holds the most ink.
fn darkest_spots(plane: &Plane, across: i32) -> Vec<Spot> {
    const DOWN: i32 = SPACE / 2 - 1;
    let stride = plane.width as usize + 1;
    let mut sums = vec![0_u32; stride * (plane.height as usize + 1)];
    for (y, row) in plane.values.chunks(stride - 1).enumerate() {
        let mut in_row = 0;
        for (x, &value) in row.iter().enumerate() {
            in_row += u32::from(value);
            sums[(y + 1) * stride + x + 1] = sums[y * stride + x + 1].wrapping_add(in_row);
        }
    }
    let whole = (255 * (2 * across + 1) * (2 * DOWN + 1)) as f32;
    let ink = |x: i32, y: i32| {
        let sum = |x: i32, y: i32| sums[y as usize * stride + x as usize];
        let column = |x: i32| sum(x, y + DOWN + 1).wrapping_sub(sum(x, y - DOWN));
        column(x + across + 1).wrapping_sub(column(x - across)) as f32 / whole
    };
    let mut spots: Vec<Spot> = Vec::new();
    for y in SPACE..plane.height - SPACE {
        for x in across + 3..plane.width - across - 3 {
            let here = ink(x, y);
            let is_beaten =
                |(a, b): (i32, i32)| ink(a, b) > here || ink(a, b) == here && (b, a) < (y, x);
            if here >= LEAST_INK && !Area::around(x, y, 2, 2).pixels().any(is_beaten) {
                let (above, below) = (here - ink(x, y - 2), here - ink(x, y + 2));
                let centre = y as f32 + (above - below) / (above + below).max(0.001);
                spots.push(Spot { x, y, ink: here, centre });
            }
        }
    }
    spots
}

/// Titles, lyrics and the notes of other staves have no ledger lines that lead to this stave.
fn has_ledger_lines(strip: &Strip, spot: Spot) -> bool {
    let reach = px(0.25);
    let above = (1..).map(|line| TOP - line * SPACE).take_while(|&y| y >= spot.y - reach);
    let below = (1..).map(|line| BOTTOM + line * SPACE).take_while(|&y| y <= spot.y + reach);
    above.chain(below).all(|y| {
        let is_inked = |x| strip.ink.darkest(Area::around(x, y, 0, 3)) >= strip.thin;
        (spot.x - px(0.6)..=spot.x + px(0.6)).all(is_inked)
    })
}

/// The gap between a thin bar line and a thick one looks like a stack of hollow heads.
fn is_at_final_bar(strip: &Strip, spot: Spot) -> bool {
    let is_thick_line = |x: i32| strip.ink.mean(Area::new(x, TOP, x + 3, BOTTOM)) > 0.85;
    (spot.x - px(0.7)..spot.x + px(0.6)).any(is_thick_line)
}

/// The lightest pixel in the core of a head, if ink surrounds it as far out as `across` spaces.
fn core(strip: &Strip, spot: Spot, across: f32) -> Option<u8> {
    const RAYS: u8 = 16;
    let point = |ray: u8, radius: f32| {
        let (sin, cos) = (TAU * f32::from(ray) / f32::from(RAYS)).sin_cos();
        let (x, y) = (cos * across * radius, sin * 0.5 * radius);
        // The head of a note with a stem rises to the right.
        let rise = if across < 0.7 { 0.25 * x } else { 0.0 };
        strip.ink.at(spot.x + px(x), spot.y + px(y - rise))
    };
    let is_closed =
        |&ray: &u8| [0.6, 0.75, 0.9, 1.05, 1.2].iter().any(|&it| point(ray, it) >= strip.thin);
    let inner = (0..RAYS).flat_map(|ray| [0.0, 0.25, 0.48].map(|radius| point(ray, radius)));
    inner.min().filter(|_| (0..RAYS).filter(is_closed).count() >= usize::from(RAYS) - 1)
}

fn stemmed(strip: &Strip, left: &Plane, spot: Spot) -> Option<Stemmed> {
    let lightest = core(strip, spot, 0.62)?;
    // An accidental may have drawn the spot aside, so that it takes in the paper between the two.
    let beside = core(strip, Spot { x: spot.x + 2, ..spot }, 0.62).filter(|&it| it >= 215);
    let lightest = lightest.max(beside.unwrap_or(0));
    let stems = [-1, 1].into_iter().filter_map(|direction| stem_of(strip, left, spot, direction));
    let fits = |stem: &Stem| {
        // A beam goes on where a head ends.
        let beyond =
            |by: i32| left.mean(Area::around(spot.x + stem.direction * by, spot.y, 0, px(0.25)));
        let ends = (px(0.65)..=px(1.0)).any(|by| beyond(by) < 0.45);
        // Digits and sharps have holes too, but no bare stem.
        let rows = [spot.y + stem.direction * px(1.1), stem.tip - stem.direction * px(0.2)];
        let beside =
            |x: i32| left.mean(Area::new(x - 1, rows[0].min(rows[1]), x + 1, rows[0].max(rows[1])));
        let is_bare = [0.45, 0.8].iter().all(|&by| beside(stem.x + stem.direction * px(by)) < 0.15)
            && beside(stem.x - stem.direction * px(0.35)) < 0.4;
        // A bar line goes on past what looks like a head beside it.
        let behind = left.mean(Area::around(stem.x, spot.y - stem.direction * px(0.85), 0, 1));
        let is_joined = [2, 3].iter().all(|by| {
            left.darkest(Area::around(stem.x + by * stem.direction, spot.y, 0, px(0.45))) >= 90
        });
        let starts_here = behind < 0.25 || is_stacked(left, spot);
        let is_wide = [-1, 1]
            .iter()
            .all(|side| left.mean(Area::around(spot.x + side * px(0.4), spot.y, 0, 2)) > 0.55);
        ends && (lightest > HOLLOW && spot.ink > 0.55 && is_wide
            || is_bare && starts_here && is_joined)
    };
    let stem = stems.filter(fits).max_by_key(|stem| (stem.tip - spot.y).abs())?;
    Some(Stemmed { spot, stem, lightest })
}

/// A stem goes up from the right of its head, or down from the left.
fn stem_of(strip: &Strip, left: &Plane, spot: Spot, direction: i32) -> Option<Stem> {
    let rows = |from: i32| (from..left.height).map(move |by| spot.y + direction * by);
    let stem_at = |x: i32| {
        let darkness: u32 =
            rows(px(0.7)).take(px(1.4) as usize).map(|y| u32::from(left.at(x, y))).sum();
        // Where the stem ends, its own darkness ends, which a line or a blur beyond does not have.
        let least = (rows(px(0.7)).take(px(1.3) as usize).map(|y| left.at(x, y)).min()? / 2)
            .clamp(FAINT, 100);
        let is_inked = |plane: &Plane, y: i32| plane.darkest(Area::around(x, y, 1, 0)) >= least;
        let reached = rows(px(0.4)).take_while(|&y| is_inked(&strip.ink, y));
        let tip = reached.filter(|&y| is_inked(left, y)).last()?;
        let stands_out = |by: i32| {
            left.mean(Area::around(x, spot.y + direction * px(1.0), 0, 2))
                >= left.mean(Area::around(x + by, spot.y + direction * px(1.0), 0, 2))
        };
        let is_stem = (tip - spot.y).abs() >= SHORTEST_STEM;
        is_stem.then_some(((stands_out(-1) && stands_out(1), darkness), Stem { x, tip, direction }))
    };
    let columns = (px(0.3)..=px(0.8)).map(|by| spot.x - direction * by);
    columns.filter_map(stem_at).max_by_key(|found| found.0).map(|found| found.1)
}

/// Whether another head stands right above or below this one.
fn is_stacked(plane: &Plane, spot: Spot) -> bool {
    let ink = |y: i32| plane.mean(Area::around(spot.x, y, px(0.55), SPACE / 2 - 1));
    ink(spot.y - SPACE).max(ink(spot.y + SPACE)) > 0.85 * spot.ink
}

/// A ring with thick sides, and little else around it. An accidental may have drawn `near` aside.
fn whole_note(strip: &Strip, left: &Plane, near: Spot) -> Option<Spot> {
    let ink = |x: i32, down: f32, width: f32, height: f32| {
        left.mean(Area::around(x, near.y + px(down), px(width), px(height)))
    };
    let upright = |x: i32| ink(x, 0.0, 0.1, 0.3);
    let sides = |x: i32| upright(x - px(0.5)).min(upright(x + px(0.5)));
    let places = near.x - px(0.35)..=near.x + px(0.35);
    let x = places.max_by_key(|&x| ((sides(x) - upright(x)) * 255.0) as i32)?;
    let spot = Spot { x, ..near };
    // A rest and the line beside it enclose some paper too, but a rest is as thick all along.
    let is_ring = sides(x) > 0.6
        && upright(x) < 0.5 * sides(x)
        && core(strip, spot, 0.82).is_some_and(|lightest| lightest <= HOLLOW);
    // So do two sharps, but their strokes go on above and below.
    let is_bare =
        |end: f32| left.darkest(Area::around(x, near.y + px(end), px(0.5), 1)) < strip.thin;
    let is_alone = [-0.9, 0.9].iter().all(|&end| ink(x, end, 0.75, 0.1) < 0.2);
    (is_ring && is_alone && (is_bare(-0.8) || is_bare(0.8))).then_some(spot)
}
