//! Finds what stands on a stave besides notes: clefs, accidentals, rests, dots and bar lines.
//!
//! Fonts differ in their strokes but agree on sizes and places, so those tell the signs apart.

use super::glyph::{Glyph, Kind};
use super::plane::{Area, Plane};
use super::strip::{BOTTOM, FAINT, SPACE, Strip, TOP, px};

/// The pitch of the top line in the treble and the bass clef, and middle C, as `Pitch::steps` counts.
pub const TREBLE: i32 = 45;
const BASS: i32 = 33;
const MIDDLE_C: i32 = 35;

/// The clef at the start of `left`, which is then erased from it.
pub fn take_clef(left: &mut Plane, strip: &Strip) -> Option<Glyph> {
    let shapes = joined(left.shapes(strip.thin, px(8.0)));
    let is_line = |area: &Area| area.width() < px(0.45) && area.height() > px(3.8);
    let shapes = Vec::from_iter(shapes.into_iter().filter(|it| is_on_stave(*it) && !is_line(it)));
    let first = *shapes.iter().find(|it| it.height() > px(0.7))?;
    // The thin strokes of a clef may be lost, and leave it in parts.
    let parts =
        shapes.iter().filter(|it| (first.left - px(0.5)..first.left + px(1.7)).contains(&it.left));
    let whole = parts.fold(first, |whole, part| whole.with(*part));
    let (top_line, area) = clef(left, first).or_else(|| clef(left, whole))?;
    left.erase(Area { left: 0, ..area });
    Some(Glyph { kind: Kind::Clef(top_line), area })
}

fn clef(plane: &Plane, area: Area) -> Option<(i32, Area)> {
    let Area { left, top, right, bottom } = area;
    let is_wide = (px(1.7)..px(3.8)).contains(&area.width());
    if is_wide && top < TOP - px(0.8) && bottom > BOTTOM + px(0.9) {
        // A small 8 hangs under the clef of a voice that sounds an octave lower.
        return Some((if bottom > BOTTOM + px(2.3) { TREBLE - 7 } else { TREBLE }, area));
    }
    let thick_bar =
        (left..left + px(0.5)).any(|x| plane.mean(Area::new(x, top + 2, x + 3, bottom - 2)) > 0.85);
    let curls = Area::new(left + px(1.2), top, left + px(2.4), bottom);
    if thick_bar && (px(3.7)..px(4.6)).contains(&area.height()) && plane.mean(curls) > 0.2 {
        let line = (area.centre().1 - TOP + SPACE / 2).div_euclid(SPACE);
        return Some((MIDDLE_C + 2 * line, Area { right: right.max(left + px(2.8)), ..area }));
    }
    let has_dots = |&x: &i32| {
        let dot = |line: f32| plane.mean(Area::around(x, TOP + px(line), 1, 1));
        dot(0.55) > 0.5 && dot(1.45) > 0.5 && dot(2.3) < 0.2
    };
    let dots = (left + px(1.8)..left + px(3.2)).rfind(has_dots);
    let is_bass =
        is_wide && (top - TOP).abs() < px(0.5) && (TOP + px(2.5)..BOTTOM).contains(&bottom);
    dots.filter(|_| is_bass).map(|x| (BASS, Area { right: x + px(0.35), ..area }))
}

/// The sharps of the key signature after `clef`, if they are blurred into one shape.
pub fn take_touching_sharps(left: &mut Plane, thin: u8, clef: Option<&Glyph>) -> Vec<Glyph> {
    /// The steps from the first sharp down to each.
    const STEPS: [i32; 7] = [0, 3, -1, 2, 5, 1, 4];
    let Some(&Glyph { kind: Kind::Clef(top_line), area: clef }) = clef else { return Vec::new() };
    let shapes = left.shapes(thin - thin / 3, clef.right + px(2.0));
    let Some(&shape) = shapes.iter().find(|it| is_on_stave(**it) && it.height() > px(2.0)) else {
        return Vec::new();
    };
    let first = (top_line - TREBLE).rem_euclid(7);
    let sharps = |count: i32| {
        let sharp = |(steps, at): (i32, i32)| {
            let (x, y) = (
                shape.left + shape.width() * (2 * at + 1) / (2 * count),
                TOP + (first + steps) * SPACE / 2,
            );
            Glyph { kind: Kind::Accidental(1, y), area: Area::around(x, y, px(0.4), px(1.3)) }
        };
        Vec::from_iter(STEPS.into_iter().zip(0..count).map(sharp))
    };
    // A sharp has ink from its top to its bottom, and none beyond.
    let fit = |sharp: &Glyph| {
        let (x, y) = sharp.area.centre();
        let ink = |down: f32| left.mean(Area::around(x, y + px(down), px(0.25), 1));
        [-1.0, -0.5, 0.5, 1.0].map(ink).into_iter().fold(1.0, f32::min) - ink(-1.9).max(ink(1.9))
    };
    let counts = (2..=7).filter(|count| (px(0.75)..=px(1.35)).contains(&(shape.width() / count)));
    let fitted = counts.map(sharps).map(|all| (all.iter().map(fit).fold(1.0, f32::min), all));
    let Some((0.08.., all)) = fitted.max_by(|a, b| a.0.total_cmp(&b.0)) else { return Vec::new() };
    left.erase(shape);
    all
}

/// The signs in `left` beside the `known` glyphs, which are then erased from it. Ties and slurs stay.
pub fn take(left: &mut Plane, strip: &Strip, known: &[Glyph]) -> Vec<Glyph> {
    let mut glyphs = Vec::new();
    for area in joined(left.shapes(strip.thin, left.width)) {
        if let Some(area) = later_bass_clef(left, area) {
            glyphs.push(Glyph { kind: Kind::Clef(BASS), area });
            left.erase(area);
            continue;
        }
        if is_common_time(left, area) {
            let area = Area { right: area.right.max(area.left + px(1.7)), ..area };
            glyphs.push(Glyph { kind: Kind::TimeSignature, area });
            left.erase(area);
        }
        // These would otherwise be taken apart as upright strokes.
        let numbers = is_two_numbers(left, area).then_some(Kind::TimeSignature);
        if let Some(kind) = numbers.or_else(|| has_two_hooks(left, area).then_some(Kind::Rest(4))) {
            glyphs.push(Glyph { kind, area });
            left.erase(area);
        }
    }
    glyphs.extend(take_uprights(left, strip, known));
    for area in joined(left.shapes(strip.thin, left.width)) {
        if let Some(kind) = kind_of(left, area) {
            glyphs.push(Glyph { kind, area });
            left.erase(area);
        }
    }
    glyphs
}

/// A round spot in the space beside the head at `x` and `y`. Something may touch it from one side.
pub fn dot_beside(plane: &Plane, x: i32, y: i32) -> Option<Area> {
    let y = (y - 2).div_euclid(SPACE) * SPACE + SPACE / 2;
    let is_round = |&(x, y): &(i32, i32)| {
        let ink = |across: i32, down: i32| plane.mean(Area::around(x + across, y + down, 1, 1));
        let is_clear = |side: i32| {
            let is_paper = |(across, down): (i32, i32)| ink(across, down * side) < 0.3;
            // A tie may start at one corner.
            [(-5, 0), (5, 0), (0, 5)].into_iter().all(is_paper)
                && [(-4, 4), (4, 4)].into_iter().any(is_paper)
        };
        // The tail of a flag is as dark, but narrower.
        ink(0, 0) > 0.7
            && plane.mean(Area::around(x, y, 2, 0)) > 0.72
            && (is_clear(1) || is_clear(-1))
    };
    let rows = [y, y - 1, y + 1].into_iter();
    let mut places = rows.flat_map(|y| (x + px(0.9)..x + px(2.2)).map(move |x| (x, y)));
    places.find(is_round).map(|(x, y)| Area::around(x, y, 1, 1))
}

/// The dots of `notes` that are still in `left`, as they touch a tie.
pub fn dots_on_ties(left: &Plane, notes: &[Glyph]) -> Vec<Glyph> {
    let heads =
        notes.iter().filter(|it| matches!(it.kind, Kind::Note(_))).map(|it| it.area.centre());
    let dots = heads.filter_map(|(x, y)| dot_beside(left, x, y));
    dots.map(|area| Glyph { kind: Kind::Dot, area }).collect()
}

/// A curl that hangs from the top line, with a dot to each side of the second line. It may be small.
fn later_bass_clef(plane: &Plane, area: Area) -> Option<Area> {
    let has_dots = |&x: &i32| {
        let ink = |x: i32, line: f32| plane.mean(Area::around(x, TOP + px(line), 1, 1));
        ink(x, 0.6).min(ink(x, 1.4)) > 0.45
            && ink(x + 5, 0.6).max(ink(x + 5, 1.4)).max(ink(x, 2.2)).max(ink(x, -0.3)) < 0.2
    };
    let is_curl = (TOP - px(0.3)..TOP + px(0.5)).contains(&area.top)
        && (px(1.9)..px(3.8)).contains(&area.height())
        && (px(0.7)..px(2.6)).contains(&area.width());
    let dots = (area.right + 2..area.right + px(0.8)).find(has_dots).filter(|_| is_curl)?;
    Some(Area { right: dots + px(0.45), ..area })
}

/// One number stands on another. Unlike a double bar line, they differ from row to row.
fn is_two_numbers(plane: &Plane, area: Area) -> bool {
    let changes = |(x, y): (i32, i32)| plane.at(x, y).abs_diff(plane.at(x, y + SPACE / 2)) > 100;
    let inner = Area { top: TOP + 2, bottom: BOTTOM - SPACE / 2 - 2, ..area };
    (area.top - TOP).abs() < px(0.4)
        && (area.bottom - BOTTOM).abs() < px(0.4)
        && (px(1.0)..px(4.0)).contains(&area.width())
        && plane.mean(area) > 0.25
        && inner.pixels().filter(|&pixel| changes(pixel)).count() * 7 > inner.pixels().count()
}

/// The letter C, or its thick left half, between the second line and the fourth.
fn is_common_time(plane: &Plane, area: Area) -> bool {
    let ink = |from: i32, to: i32, line: f32, reach: i32| {
        let y = TOP + px(line);
        plane.mean(Area::new(area.left + from, y - reach, area.left + to, y + reach))
    };
    (area.centre().1 - TOP - 2 * SPACE).abs() <= px(0.25)
        && (px(1.6)..px(3.7)).contains(&area.height())
        && ink(1, 4, 2.0, px(0.4)) > 0.7
        && ink(0, 1, 1.0, 1).max(ink(0, 1, 3.0, 1)) < 0.2
}

/// A sixteenth rest has a ball in each of the two middle spaces, the lower one further left.
fn has_two_hooks(plane: &Plane, area: Area) -> bool {
    let ball = |line: f32| {
        let is_ball = |&x: &i32| {
            (-1..=1).any(|by| plane.mean(Area::around(x, TOP + px(line) + by, 1, 1)) > 0.85)
        };
        (area.left..area.left + px(0.8)).find(is_ball)
    };
    (area.top - TOP - px(1.15)).abs() < px(0.35)
        && (area.bottom - BOTTOM).abs() < px(0.45)
        && (px(1.0)..px(1.8)).contains(&area.width())
        && ball(1.5)
            .zip(ball(2.5))
            .is_some_and(|(upper, lower)| lower < upper && lower <= area.left + px(0.3))
}

fn is_on_stave(area: Area) -> bool {
    area.bottom > TOP + px(0.3) && area.top < BOTTOM - px(0.3)
}

/// Joins the parts of a sign that fell apart where a line was taken out.
pub fn joined(shapes: Vec<Area>) -> Vec<Area> {
    let mut all: Vec<Area> = Vec::new();
    for mut shape in shapes {
        let recent = all.len().saturating_sub(8);
        while let Some(index) = all.iter().skip(recent).position(|known| {
            let overlap = known.right.min(shape.right) - known.left.max(shape.left) + 1;
            let gap = known.top.max(shape.top) - known.bottom.min(shape.bottom);
            let is_arc = |it: &Area| it.width() > px(2.0) && it.height() < px(1.3);
            overlap * 2 >= known.width().min(shape.width())
                && gap <= px(0.45)
                && !is_arc(known)
                && !is_arc(&shape)
        }) {
            shape = shape.with(all.remove(recent + index));
        }
        all.push(shape);
    }
    all.sort_by_key(|area| area.left);
    all
}

/// The straight, upright strokes of `plane`, from the left.
fn uprights(plane: &Plane) -> Vec<Area> {
    let mut strokes = Vec::new();
    for x in 0..plane.width {
        for (top, bottom) in plane.runs(x, 0..plane.height, FAINT) {
            let ink = |x: i32| plane.mean(Area::new(x, top, x, bottom));
            if bottom - top >= px(1.6) && ink(x) > ink(x - 1) && ink(x) >= ink(x + 1) {
                // The stroke may lean, so its ends can lie in the next column.
                let least = ((ink(x) * 80.0) as u8).max(FAINT);
                let is_inked = |&y: &i32| plane.darkest(Area::around(x, y, 1, 0)) >= least;
                let mut inked = (top - SPACE / 2..bottom + SPACE / 2).filter(is_inked);
                let (first, last) =
                    (inked.next().unwrap_or(top), inked.next_back().unwrap_or(bottom));
                let is_near = |y: i32, end: i32| {
                    (y.min(end)..=y.max(end)).all(|y| is_inked(&y)) || (top..=bottom).contains(&y)
                };
                strokes.push(Area::new(
                    x,
                    if is_near(first, top) { first } else { top },
                    x,
                    if is_near(last, bottom) { last } else { bottom },
                ));
            }
        }
    }
    strokes
}

/// Accidentals and bar lines. They are found by their strokes, as in a small picture they touch.
fn take_uprights(left: &mut Plane, strip: &Strip, known: &[Glyph]) -> Vec<Glyph> {
    let strokes = uprights(left);
    let mut glyphs: Vec<Glyph> = Vec::new();
    for (index, &stroke) in strokes.iter().enumerate() {
        let taken_to = glyphs.last().map_or(0, |last| last.area.right);
        if stroke.left <= taken_to
            && glyphs.last().is_some_and(|last| {
                last.area.top <= stroke.centre().1 && stroke.centre().1 <= last.area.bottom
            })
        {
            continue;
        }
        let mut beside = strokes[index + 1..]
            .iter()
            .take(3)
            .filter(|other| (px(0.25)..=px(0.7)).contains(&(other.left - stroke.left)));
        let pair = beside.find_map(|&other| sharp_or_natural(left, strip, stroke, other));
        // A natural after a bar line cancels the key signature.
        let opens_bar = glyphs
            .last()
            .is_some_and(|it| it.kind == Kind::BarLine && stroke.left - it.area.right < px(2.2));
        let pair = pair.filter(|sign| {
            opens_bar && matches!(sign.kind, Kind::Accidental(0, _))
                || !stands_as_rest(sign.area, known)
        });
        let pair = pair.or_else(|| {
            strokes[index + 1..].iter().take(3).find_map(|&other| double_flat(left, stroke, other))
        });
        glyphs.extend(pair.or_else(|| bar_line(left, stroke)).or_else(|| flat(left, stroke)));
    }
    for glyph in &glyphs {
        let Area { left: from, top, right, bottom } = glyph.area;
        left.erase(Area::new(from - 1, top - 2, right + 1, bottom + 2));
    }
    glyphs
}

/// A blurred quarter rest looks like a sharp, but stands mid-stave among notes, and before no head.
fn stands_as_rest(area: Area, known: &[Glyph]) -> bool {
    let heads = || known.iter().filter(|it| matches!(it.kind, Kind::Note(_))).map(|it| it.area);
    let y = area.centre().1;
    let is_altered = |head: Area| {
        (-SPACE..px(0.85)).contains(&(head.left - area.right))
            && (head.centre().1 - y).abs() < px(0.4)
    };
    (y - TOP - 2 * SPACE).abs() < px(0.4)
        && heads().any(|head| head.left < area.left)
        && !heads().any(is_altered)
}

/// Two strokes with two bars between them. Those of a natural each lack one of their ends.
fn sharp_or_natural(plane: &Plane, strip: &Strip, first: Area, second: Area) -> Option<Glyph> {
    let area = first.with(second);
    let (x, middle) = area.centre();
    let ink =
        |x: i32, y: i32, from: f32, to: f32| plane.mean(Area::new(x, y + px(from), x, y + px(to)));
    // A bar that lies on a line has partly gone with it.
    let bar = |y: i32| ink(x, y, -0.1, 0.1).midpoint(strip.ink.mean(Area::around(x, y, 0, 1)));
    let bars = |y: i32| bar(y - SPACE / 2).min(bar(y + SPACE / 2));
    let y = (middle - 3..=middle + 3).max_by_key(|&y| {
        ((bars(y) - ink(x, y, -0.1, 0.1)) * 255.0) as i32 - 4 * (y - middle).abs()
    })?;
    let ends = [
        (first.left, -1.2, -0.95),
        (second.left, 0.95, 1.2),
        (first.left, 0.95, 1.2),
        (second.left, -1.2, -0.95),
    ];
    let [both_have @ .., lower_left, upper_right] = ends.map(|(x, from, to)| ink(x, y, from, to));
    let is_sharp = lower_left + upper_right > 0.55 * (both_have[0] + both_have[1])
        && second.centre().1 - first.centre().1 < px(0.4);
    // A quarter rest is thick where these have thin ends.
    let beside = |x: i32, from: f32, to: f32| ink(x, y, from, to) < 0.4;
    let is_straight = |x: i32| [-0.75, -0.1, 0.55].iter().all(|&it| ink(x, y, it, it + 0.2) > 0.17);
    // With so clear a hole it is no rest, and the ink beside it is another sign.
    let is_open = bars(y) > ink(x, y, -0.1, 0.1) + 0.4;
    let is_shaped = bars(y) > 0.45
        && is_straight(first.left)
        && is_straight(second.left)
        && bars(y) > ink(x, y, -0.1, 0.1) + 0.05
        && (is_open || beside(first.left - 4, -1.2, -1.0) && beside(second.left + 4, 1.0, 1.2))
        && (is_sharp || beside(first.left - 4, 0.2, 0.7) && beside(second.left + 4, -0.7, -0.2))
        && (px(2.1)..px(3.7)).contains(&area.height());
    let overhang = if is_sharp { px(0.3) } else { 1 };
    let area = Area { left: area.left - overhang, right: area.right + overhang, ..area };
    is_shaped.then_some(Glyph { kind: Kind::Accidental(is_sharp.into(), y), area })
}

/// A bare stroke with a bowl at its lower right.
fn flat(plane: &Plane, stroke: Area) -> Option<Glyph> {
    let Area { left: x, top, bottom, .. } = stroke;
    let ink = |from: f32, to: f32, top: i32, bottom: i32| {
        plane.mean(Area::new(x + px(from), top, x + px(to), bottom))
    };
    let is_flat = (px(1.9)..px(3.0)).contains(&stroke.height())
        && ink(0.3, 0.6, top, bottom - px(1.5)) < 0.15
        && ink(-0.3, -0.25, bottom - px(1.1), bottom) < 0.3
        && ink(0.35, 0.7, bottom - px(1.05), bottom - px(0.45)) > 0.4;
    // What goes on below the bowl is the second stroke of a natural.
    if is_flat && ink(0.4, 0.6, bottom + px(0.15), bottom + px(0.45)) > 0.25 {
        let area = Area::new(x - 1, top, x + px(0.7), bottom + px(0.8));
        return Some(Glyph { kind: Kind::Accidental(0, area.centre().1), area });
    }
    let area = Area::new(x - 1, top, x + px(0.75), bottom);
    is_flat.then_some(Glyph { kind: Kind::Accidental(-1, bottom - px(0.6)), area })
}

/// A flat whose bowl touches the stroke of a second.
fn double_flat(plane: &Plane, first: Area, second: Area) -> Option<Glyph> {
    let found = flat(plane, first).or_else(|| flat(plane, second))?;
    let Kind::Accidental(-1, y) = found.kind else { return None };
    let area = Area { left: first.left - 1, right: second.left + px(0.75), ..found.area };
    let is_twin = (px(0.55)..=px(0.85)).contains(&(second.left - first.left))
        && (first.top - second.top).abs().max((first.bottom - second.bottom).abs()) <= px(0.25);
    is_twin.then_some(Glyph { kind: Kind::Accidental(-2, y), area })
}

fn bar_line(plane: &Plane, stroke: Area) -> Option<Glyph> {
    let ink = |x: i32| plane.mean(Area::new(x, TOP + 3, x, BOTTOM - 3));
    let end = |step: i32| {
        (0..px(0.8)).map(|by| stroke.left + by * step).take_while(|&x| ink(x) > 0.6).last()
    };
    let (from, to) = (end(-1).unwrap_or(stroke.left), end(1).unwrap_or(stroke.left));
    let spans = stroke.top <= TOP + 3 && stroke.bottom >= BOTTOM - 3;
    let is_bare = ink(from - 3).min(ink(to + 3)) < 0.15 && ink(from - 5).min(ink(to + 5)) < 0.1;
    let kind = if to - from >= px(0.3) { Kind::FinalBarLine } else { Kind::BarLine };
    (spans && is_bare)
        .then_some(Glyph { kind, area: Area { left: from - 1, right: to + 1, ..stroke } })
}

/// `None` for specks, arcs, and whatever stands off the stave but for dots.
fn kind_of(plane: &Plane, area: Area) -> Option<Kind> {
    let spaces = |pixels: i32| pixels as f32 / SPACE as f32;
    let (width, height, ink) = (spaces(area.width()), spaces(area.height()), plane.mean(area));
    let (top, bottom) = (spaces(area.top - TOP), spaces(area.bottom - TOP));
    if (0.25..0.8).contains(&width) && (0.25..0.95).contains(&height) {
        let is_in_space = (top.midpoint(bottom).rem_euclid(1.0) - 0.5).abs() < 0.27;
        return (is_in_space && ink * width * height > 0.06 && plane.darkest(area) > 125)
            .then_some(Kind::Dot);
    }
    if !is_on_stave(area) || ink * width * height < 0.25 {
        return None;
    }
    let centre = top.midpoint(bottom);
    let core = Area {
        top: area.top + 2,
        bottom: area.bottom - 2,
        left: area.left + 1,
        right: area.right - 1,
    };
    if (0.9..2.0).contains(&width) && (0.4..1.0).contains(&height) && plane.mean(core) > 0.8 {
        // A whole rest hangs from a line, and a half rest sits on one.
        return Some(Kind::Rest(u32::from(centre.rem_euclid(1.0) > 0.5)));
    }
    let is_like_head = width < 2.2 && height > 0.75 && ink > 0.45;
    if height < 1.4 && (width > 1.5 || ink < 0.35) && !is_like_head
        || width > 3.0 && ink * height < 0.45
    {
        return None;
    }
    let is_letter = (centre - 2.0).abs() < 0.15 && (1.8..3.4).contains(&height) && width > 1.5;
    if is_letter {
        return Some(Kind::TimeSignature);
    }
    if !(0.7..1.9).contains(&width) {
        return Some(Kind::Unknown);
    }
    // The rests with hooks end in a thin stroke, and a quarter rest is thick near its foot.
    let foot = Area { top: area.bottom - px(0.95), bottom: area.bottom - px(0.45), ..area };
    let has_thin_foot = plane.mean(foot) * width < 0.3;
    Some(match height {
        1.4..2.2 if (centre - 2.1).abs() < 0.6 && width < 1.5 => Kind::Rest(3),
        2.2..3.3 if has_thin_foot && centre > 2.3 => Kind::Rest(4),
        2.2..3.6 if (centre - 2.0).abs() < 0.5 => Kind::Rest(2),
        _ => Kind::Unknown,
    })
}
