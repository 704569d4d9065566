//! One stave, cut out level and at one scale, so that every glyph has a known size.

use std::ops::Range;

use super::plane::{Area, Plane, quantile};
use super::staves::Stave;

/// The pixels from one line to the next, and the rows of the top line and the bottom one.
pub const SPACE: i32 = 12;
pub const TOP: i32 = 7 * SPACE;
pub const BOTTOM: i32 = TOP + 4 * SPACE;

/// The least darkness of the thinnest upright stroke.
pub const FAINT: u8 = 36;

/// The columns before and after the lines.
const MARGIN: i32 = 2 * SPACE;

/// Marks what lies off the page, until the paper has been measured.
const OFF_PAGE: u8 = 255;

/// The pixels in so many spaces.
pub const fn px(spaces: f32) -> i32 {
    (spaces * SPACE as f32).round() as i32
}

pub struct Strip {
    /// From 0 for the paper to 255 for the ink.
    pub ink: Plane,
    /// The same without the lines and the ledger lines.
    pub glyphs: Plane,
    /// The least darkness of a thin stroke, which in a small picture is only grey.
    pub thin: u8,
}

/// Where a pixel of a strip lies on the page.
fn on_page(stave: &Stave, x: f32, y: f32) -> (f32, f32) {
    let along = stave.left + (x - MARGIN as f32) / SPACE as f32 * stave.space;
    let line = (y - TOP as f32) / SPACE as f32;
    (along - (line - 2.0) * stave.space * stave.slope, stave.y(along, line))
}

/// The box on the page of an `area` of the strip of `stave`.
pub fn page_area(stave: &Stave, area: Area) -> Area {
    let (left, top) = on_page(stave, area.left as f32, area.top as f32);
    let (right, bottom) = on_page(stave, area.right as f32, area.bottom as f32);
    let [left, top, right, bottom] =
        [left, top, right, bottom].map(|it| it.round().max(0.0) as i32);
    Area::new(left, top, right.max(left), bottom.max(top))
}

impl Strip {
    pub fn cut(page: &Plane, stave: &Stave) -> Self {
        let width = px((stave.right - stave.left) / stave.space) + 2 * MARGIN;
        // Where the page is finer than the strip, each pixel is the mean of several.
        let samples = (stave.space / SPACE as f32).ceil().min(4.0) as i32;
        let offsets = Vec::from_iter(
            (0..samples)
                .map(|at| ((at as f32 + 0.5) / samples as f32 - 0.5) * stave.space / SPACE as f32),
        );
        let (right, bottom) = (page.width as f32, page.height as f32);
        let mut ink = Plane::from_fn(width, BOTTOM + TOP, |x, y| {
            let (centre_x, centre_y) = on_page(stave, x as f32, y as f32);
            if centre_x <= -1.0 || centre_y <= -1.0 || centre_x >= right || centre_y >= bottom {
                return OFF_PAGE;
            }
            let row = |down: &f32| {
                offsets.iter().map(|it| page.between(centre_x + it, centre_y + down)).sum::<f32>()
            };
            ((offsets.iter().map(row).sum::<f32>() / (samples * samples) as f32) as u8)
                .min(OFF_PAGE - 1)
        });
        stretch_contrast(&mut ink);
        let line = line_profile(&ink);
        let reach = (1..3).find(|&by| line[by] * 4 <= line[0]).unwrap_or(3) as i32;
        let thin = (line[0] * 6 / 10).clamp(56, 112) as u8;
        Self { glyphs: without_lines(&ink, reach), ink, thin }
    }
}

/// Makes the paper 0 and the ink 255. The paper is measured stretch by stretch, as light may be uneven.
fn stretch_contrast(ink: &mut Plane) {
    const STRETCH: i32 = 10 * SPACE;
    let level = |ink: &Plane, columns: Range<i32>, rows: &[i32], part: f32| {
        let columns = columns.start.max(MARGIN)..columns.end.min(ink.width - MARGIN);
        let pixels = rows.iter().flat_map(|&y| columns.clone().map(move |x| ink.at(x, y)));
        i32::from(quantile(pixels.filter(|&it| it != OFF_PAGE), part))
    };
    let black = level(ink, 0..ink.width, &Vec::from_iter(TOP..BOTTOM), 0.992);
    let around = Vec::from_iter((TOP - 3 * SPACE..BOTTOM + 3 * SPACE).step_by(5));
    let starts = (0..ink.width).step_by(STRETCH as usize);
    let paper = |start: i32| level(ink, start - STRETCH..start + 2 * STRETCH, &around, 0.45);
    for (start, paper) in Vec::from_iter(starts.map(|start| (start, paper(start)))) {
        let mut stretched: [u8; 256] = std::array::from_fn(|value| {
            ((value as i32 - paper) * 255 / (black - paper).max(48)).clamp(0, 255) as u8
        });
        stretched[usize::from(OFF_PAGE)] = 0;
        let columns = start as usize..(start + STRETCH).min(ink.width) as usize;
        let mut rows: Vec<&mut [u8]> = ink.values.chunks_mut(ink.width as usize).collect();
        for value in rows.iter_mut().flat_map(|row| &mut row[columns.clone()]) {
            *value = stretched[usize::from(*value)];
        }
    }
}

/// The usual darkness on a line, and at each distance from it.
fn line_profile(ink: &Plane) -> [u32; 3] {
    std::array::from_fn(|by| {
        let lines = (0..5).map(|line| TOP + line * SPACE);
        let pixels =
            lines.flat_map(|y| (MARGIN..ink.width - MARGIN).step_by(3).map(move |x| (x, y)));
        let darker = |(x, y): (i32, i32)| ink.at(x, y - by as i32).max(ink.at(x, y + by as i32));
        quantile(pixels.map(darker), 0.5).into()
    })
}

/// Within `reach` of a line, only ink that goes on above or below it is kept.
fn without_lines(ink: &Plane, reach: i32) -> Plane {
    // The blur of a line reaches further, and is taken off the whole row.
    let blur = |y: i32| quantile((MARGIN..ink.width - MARGIN).map(|x| ink.at(x, y)), 0.4).min(100);
    let is_on_line = |y: i32| (y % SPACE).min(SPACE - y % SPACE) < reach;
    let blurs =
        Vec::from_iter((0..ink.height).map(|y| if is_on_line(y) { 0 } else { u32::from(blur(y)) }));
    let ink = Plane::from_fn(ink.width, ink.height, |x, y| {
        let blur = blurs[y as usize];
        (u32::from(ink.at(x, y)).saturating_sub(blur) * 255 / (255 - blur)) as u8
    });
    Plane::from_fn(ink.width, ink.height, |x, y| {
        let line = (y + SPACE / 2) / SPACE * SPACE;
        // Ledger lines are thicker.
        let reach = if (TOP..=BOTTOM).contains(&line) { reach } else { reach.max(3) };
        let here = ink.at(x, y);
        if (y - line).abs() >= reach || here == 0 {
            return here;
        }
        let (above, below) = (line - reach, line + reach);
        let blend = (i32::from(ink.at(x, above)) * (below - y)
            + i32::from(ink.at(x, below)) * (y - above))
            / (2 * reach);
        // A slanted stroke leaves the line a little to the side of where it enters.
        let slanted = |by: i32| ink.at(x - by, above).min(ink.at(x + by, below));
        here.min([-2, -1, 1, 2].map(slanted).into_iter().fold(blend as u8, u8::max))
    })
}
