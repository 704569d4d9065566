//! Finds ink that is not read, but may change the melody.

use super::glyph::{Glyph, Kind};
use super::plane::{Area, Plane};
use super::signs::joined;
use super::strip::{BOTTOM, FAINT, SPACE, Strip, TOP, px};

/// So many dashes in a row are the line of an octave sign.
const DASHES: usize = 5;

/// `left` is what remains of `strip` without the `known` glyphs.
pub fn find(left: &Plane, strip: &Strip, known: &[Glyph], is_first_stave: bool) -> Vec<Glyph> {
    // On later staves, the number of a bar stands there.
    let clef = known.iter().find(|it| matches!(it.kind, Kind::Clef(_))).filter(|_| is_first_stave);
    let octaves = clef.and_then(|clef| mark_at_clef(strip, clef.area)).into_iter();
    let octaves = octaves.chain(dashed_line(strip)).map(|area| Glyph { kind: Kind::Octave, area });
    let pale = pale_heads(left, strip).map(|area| Glyph { kind: Kind::Unknown, area });
    let is_note = |it: &&Glyph| matches!(it.kind, Kind::Note(_));
    let heads = Vec::from_iter(known.iter().filter(is_note).map(|it| it.area));
    let shapes = left.shapes(strip.thin, left.width);
    let signs = shapes.iter().filter(|&&it| heads.iter().any(|&head| is_sign_before(it, head)));
    let signs = signs.map(|&area| Glyph { kind: Kind::Unknown, area });
    // Off the stave, a digit may have lost a stroke where ledger lines were taken out.
    let is_off = |it: &Area| it.bottom < TOP - px(0.3) || it.top > BOTTOM + px(0.3);
    let on = numbers(left, left, strip, &heads).into_iter().filter(|it| !is_off(it));
    let off = numbers(&strip.ink, left, strip, &heads).into_iter().filter(is_off);
    let numbers = on.chain(off).map(|area| Glyph { kind: Kind::Tuplet, area });
    octaves.chain(pale).chain(signs).chain(numbers).collect()
}

/// Whether `shape` is as tall as an accidental or a grace note, and stands where they do.
fn is_sign_before(shape: Area, head: Area) -> bool {
    (px(1.5)..px(3.6)).contains(&shape.height())
        && (-2..px(1.3)).contains(&(head.left - shape.right))
        && shape.top < head.bottom
        && shape.bottom > head.top
}

/// Shapes of the size of a digit in `plane` that stand alone by the notes, as no letter of a word does.
fn numbers(plane: &Plane, left: &Plane, strip: &Strip, heads: &[Area]) -> Vec<Area> {
    let mut shapes = plane.shapes(strip.thin / 2, plane.width);
    shapes.retain(|it| it.height() < px(2.2));
    shapes = joined(shapes);
    shapes.retain(|it| (px(0.9)..px(2.2)).contains(&it.height()));
    let is_alone = |shape: &Area| {
        let reach = Area { left: shape.left - px(1.6), right: shape.right + px(1.6), ..*shape };
        let is_letter = |it: &&Area| it.overlaps(reach) && plane.mean(**it) > 0.2;
        shapes.iter().filter(is_letter).all(|it| it.left == shape.left)
    };
    // The end of a flag or a beam stands beside a stem that has been taken.
    let is_at_stem = |it: &Area| {
        let column = |x: i32| Area::around(x, it.centre().1, 0, px(0.25));
        let is_stem = |x: i32| strip.glyphs.mean(column(x)) - left.mean(column(x)) > 0.2;
        (it.left - px(1.0)..=it.right + px(0.4)).any(is_stem)
    };
    let is_number = |it: &&Area| {
        (px(0.95)..px(1.9)).contains(&it.height())
            && (px(0.55)..px(1.4)).contains(&it.width())
            && it.top > TOP - px(5.0)
            && it.bottom < BOTTOM + px(5.0)
            && heads.iter().any(|head| head.right < it.left)
            && heads.iter().any(|head| head.left > it.right)
            && !heads.iter().any(|head| head.overlaps(**it))
            && !is_at_stem(it)
    };
    shapes.iter().filter(is_number).copied().filter(is_alone).collect()
}

/// Ink just above or below where a plain clef ends.
fn mark_at_clef(strip: &Strip, clef: Area) -> Option<Area> {
    let (x, is_treble) = (clef.centre().0, clef.height() > px(5.5));
    let reach = if is_treble { px(2.3) } else { px(0.8) };
    let rows = [
        clef.top.min(TOP).max(TOP - reach) - px(0.7),
        clef.bottom.clamp(BOTTOM, BOTTOM + reach) + px(0.7),
    ];
    let areas = rows.map(|y| Area::around(x, y, px(0.8), px(0.25)));
    let is_tall = clef.top < TOP - reach || clef.bottom > BOTTOM + reach;
    (is_tall || areas.iter().any(|&area| strip.ink.mean(area) > 0.1))
        .then_some(Area { left: clef.left + 1, ..clef })
}

fn dashed_line(strip: &Strip) -> Option<Area> {
    let is_dash = |it: &Area| {
        it.height() <= px(0.35)
            && (px(0.25)..px(1.2)).contains(&it.width())
            && !(TOP - SPACE..BOTTOM + SPACE).contains(&it.top)
    };
    let mut dashes = strip.ink.shapes(strip.thin, strip.ink.width);
    dashes.retain(is_dash);
    let is_in_line = |a: &Area, b: &Area| (a.top - b.top).abs() <= 1 && b.left - a.right < px(1.2);
    dashes.chunk_by(is_in_line).find(|line| line.len() >= DASHES).map(|line| line[0])
}

/// Shapes as large and as solid as a head, but too pale to have been taken for one.
fn pale_heads(left: &Plane, strip: &Strip) -> impl Iterator<Item = Area> {
    let is_solid = |(x, y): (i32, i32)| {
        Area::around(x, y, px(0.35), px(0.25)).pixels().all(|(x, y)| left.at(x, y) >= FAINT)
    };
    let is_near = |it: &Area| it.bottom > TOP - px(2.0) && it.top < BOTTOM + px(2.0);
    let shapes = left.shapes(FAINT, left.width).into_iter().filter(is_near);
    shapes.filter(move |it| left.darkest(*it) < strip.thin.max(150) && it.pixels().any(is_solid))
}
