//! Finds the staves of a page: five thin, straight lines at even distances.

use super::plane::{Area, Plane};

/// The steepest tilt, which is 4 degrees.
const MOST_SLOPE: f32 = 0.07;

const MOST_SLOPES: usize = 8;

/// The pixels from one line to the next.
const SPACES: (f32, f32) = (4.4, 120.0);

/// How much darker than the paper above and below it a line is, at least. More than
/// [`FULL_CONTRAST`] counts no more, or black beams would outweigh grey lines.
const LEAST_CONTRAST: u8 = 16;
const FULL_CONTRAST: u8 = 64;

/// In spaces: the shortest stave, and the longest stretch in which glyphs may hide its lines.
const SHORTEST: f32 = 5.0;
const LONGEST_GAP: f32 = 8.0;

#[derive(Clone, Copy)]
pub struct Stave {
    pub left: f32,
    pub right: f32,
    /// Where the middle line meets the left edge of the page.
    middle: f32,
    pub slope: f32,
    pub space: f32,
}

impl Stave {
    /// The y at `x` of the line that is so many spaces below the top one.
    pub fn y(&self, x: f32, line: f32) -> f32 {
        self.middle + self.slope * x + (line - 2.0) * self.space
    }

    /// The ledger lines of a stave count as part of it.
    fn overlaps(&self, other: &Self) -> bool {
        let x = self.left.midpoint(self.right);
        (self.y(x, 2.0) - other.y(x, 2.0)).abs() < 3.1 * (self.space + other.space)
    }

    fn is_like(&self, other: &Self) -> bool {
        (0.5..2.0).contains(&(self.space / other.space))
    }

    /// Whether `other` is only a part of this, or is made of one line of each of five such staves.
    fn outdoes(&self, other: &Self) -> bool {
        let (own, others) = (self.right - self.left, other.right - other.left);
        match self.is_like(other) {
            true => own > others + 2.0 * self.space,
            false => self.space < other.space && 2.0 * own > others,
        }
    }
}

/// From the top.
pub fn find(page: &Plane) -> Vec<Stave> {
    let ridges = ridges(page);
    let (mut found, mut slopes, mut unused) = (Vec::<Stave>::new(), Vec::new(), ridges.clone());
    // Strips that were pasted together, or a curled page, have a slope each.
    while slopes.len() < MOST_SLOPES {
        let slope = slope(&unused);
        if slopes.iter().any(|tried: &f32| (tried - slope).abs() * (page.width as f32) < 1.0) {
            break;
        }
        slopes.push(slope);
        let mut is_better = false;
        for stave in along(slope, &ridges) {
            if make_room(&mut found, &stave) {
                found.push(refined(stave, page));
                is_better = true;
            }
        }
        if !is_better {
            break;
        }
        for stave in &found {
            for x in stave.left as i32..=stave.right as i32 {
                let [top, bottom] = [-3.0, 7.0].map(|line| stave.y(x as f32, line) as i32);
                unused.erase(Area::new(x, top, x, bottom));
            }
        }
    }
    let centre = page.width as f32 / 2.0;
    found.sort_by(|a, b| a.y(centre, 2.0).total_cmp(&b.y(centre, 2.0)));
    found
}

/// Removes those of `found` that `stave` overlaps, if it outdoes them all. Returns whether it does.
fn make_room(found: &mut Vec<Stave>, stave: &Stave) -> bool {
    let wins = found.iter().all(|known| !known.overlaps(stave) || stave.outdoes(known));
    if wins {
        found.retain(|known| !known.overlaps(stave));
    }
    wins
}

/// The staves that have this `slope`.
fn along(slope: f32, ridges: &Plane) -> Vec<Stave> {
    let (width, height) = (ridges.width as f32, ridges.height as usize);
    let offset = (slope.max(0.0) * width).ceil();
    let mut rows = vec![0.0; height + (slope.abs() * width) as usize + 3];
    for (y, row) in ridges.values.chunks(ridges.width as usize).enumerate() {
        for (x, &value) in row.iter().enumerate().filter(|pixel| *pixel.1 > 0) {
            rows[(y as f32 - slope * x as f32 + offset + 0.5) as usize] += f32::from(value);
        }
    }
    let mut found: Vec<Stave> = Vec::new();
    for (middle, space) in combs(&rows) {
        let stave = Stave { left: 0.0, right: 0.0, middle: middle - offset, slope, space };
        let may_win = |known: &Stave| !known.overlaps(&stave) || !known.is_like(&stave);
        let Some(stave) = found.iter().all(may_win).then(|| with_ends(stave, ridges)).flatten()
        else {
            continue;
        };
        if make_room(&mut found, &stave) {
            found.push(stave);
        }
    }
    found
}

/// How much each pixel is part of a level line, for lines of any usual thickness.
fn ridges(page: &Plane) -> Plane {
    Plane::from_fn(page.width, page.height, |x, y| {
        let here = page.at(x, y);
        if here < LEAST_CONTRAST {
            return 0;
        }
        let beside =
            |by: i32| page.at(x, (y - by).max(0)).max(page.at(x, (y + by).min(page.height - 1)));
        here.saturating_sub(beside(2).min(beside(4)).min(beside(9))).min(FULL_CONTRAST)
    })
}

/// The slope along which the ridges add up most sharply.
fn slope(ridges: &Plane) -> f32 {
    const BANDS: usize = 48;
    let (width, height) = (ridges.width as usize, ridges.height as usize);
    let band_width = width.div_ceil(BANDS);
    let mut bands = vec![vec![0.0_f32; height]; BANDS];
    for (y, row) in ridges.values.chunks(width).enumerate() {
        for (band, values) in bands.iter_mut().zip(row.chunks(band_width)) {
            band[y] = values.iter().map(|&value| u32::from(value)).sum::<u32>() as f32;
        }
    }
    let margin = (MOST_SLOPE * 1.2 * (width + BANDS) as f32) as usize + 2;
    let sharpness = |slope: f32| {
        let mut sums = vec![0.0; height + 2 * margin];
        for (index, band) in bands.iter().enumerate() {
            let start = (margin as f32 - slope * (index * band_width) as f32).round() as usize;
            sums[start..].iter_mut().zip(band).for_each(|(sum, value)| *sum += value);
        }
        sums.iter().map(|sum| sum * sum).sum::<f32>()
    };
    let best_near = |centre: f32, step: f32, count: i32| {
        let slopes = (0..=count).flat_map(|n| [n, -n]).map(|n| centre + step * n as f32);
        let scored = slopes.map(|slope| (sharpness(slope), slope));
        scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map_or(0.0, |it| it.1)
    };
    let step = (2.0 / width as f32).clamp(0.001, 0.005);
    best_near(best_near(0.0, step, (MOST_SLOPE / step) as i32), step / 6.0, 6)
}

/// The middle row and the space of each set of five rows that stand out, the clearest first.
fn combs(rows: &[f32]) -> Vec<(f32, f32)> {
    let at = |y: f32| {
        let row = |y: f32| if y < 0.0 { 0.0 } else { rows.get(y as usize).copied().unwrap_or(0.0) };
        row(y) * (1.0 - y.fract()) + row(y + 1.0) * y.fract()
    };
    let mut combs = Vec::new();
    for middle in (0..rows.len() * 2).map(|half| half as f32 / 2.0) {
        if at(middle) <= at(middle - 2.5).min(at(middle + 2.5)) {
            continue;
        }
        let spaces =
            std::iter::successors(Some(SPACES.0), |space| Some(space + 0.1_f32.max(space * 0.004)));
        let scored = spaces.take_while(|&space| space < SPACES.1).filter_map(|space| {
            let least = SHORTEST * space * f32::from(LEAST_CONTRAST);
            let (mut weakest, mut sum) = (f32::INFINITY, 0.0);
            for y in [-2.0, 2.0, -1.0, 1.0, 0.0].map(|line| middle + line * space) {
                let contrast = at(y) - at(y - space / 2.0).max(at(y + space / 2.0));
                (weakest, sum) = (weakest.min(contrast), sum + contrast);
                if weakest < least {
                    return None;
                }
            }
            Some((weakest + sum / 5.0, middle, space))
        });
        // The middle line of a stave may also be that of five staves, so each size keeps its best.
        let scored = Vec::from_iter(scored);
        let sizes = scored.chunk_by(|a, b| b.2 < 1.5 * a.2);
        combs.extend(
            sizes.filter_map(|size| size.iter().copied().max_by(|a, b| a.0.total_cmp(&b.0))),
        );
    }
    combs.sort_by(|a, b| b.0.total_cmp(&a.0));
    combs.into_iter().map(|(_, middle, space)| (middle, space)).collect()
}

/// `stave` from its first column to its last, if its lines are unbroken, as rows of text are not.
fn with_ends(stave: Stave, ridges: &Plane) -> Option<Stave> {
    let lines_at = |x: i32| {
        let has_line = |&line: &u8| {
            let y = stave.y(x as f32, line.into()).round() as i32;
            (y - 1..=y + 1).any(|y| ridges.at(x, y) >= LEAST_CONTRAST)
        };
        (0..5).filter(has_line).count()
    };
    let whole = Vec::from_iter((0..ridges.width).filter(|&x| lines_at(x) == 5));
    let runs =
        whole.chunk_by(|a, b| b - a == 1).filter(|run| run.len() as f32 >= 0.5 * stave.space);
    let clear: Vec<i32> = runs.flatten().copied().collect();
    let stretches = clear.chunk_by(|a, b| ((b - a) as f32) < LONGEST_GAP * stave.space);
    let long = stretches.filter(|it| it.len() as f32 >= 0.4 * SHORTEST * stave.space);
    let clear: Vec<i32> = long.flatten().copied().collect();
    // A clef or a bar line hides the lines at each end.
    let end = |from: i32, step: i32| {
        let (mut end, mut x) = (from, from);
        while ((x - end).abs() as f32) < 1.5 * stave.space {
            x += step;
            end = if lines_at(x) >= 4 { x } else { end };
        }
        end as f32
    };
    let (left, right) = (end(*clear.first()?, -1), end(*clear.last()?, 1));
    let is_stave =
        right - left >= SHORTEST * stave.space && clear.len() as f32 >= 0.25 * (right - left);
    is_stave.then_some(Stave { left, right, ..stave })
}

/// Moves `stave` by parts of a pixel, until its lines lie on the darkest rows.
fn refined(mut stave: Stave, page: &Plane) -> Stave {
    const COLUMNS: u16 = 160;
    let (length, centre) = (stave.right - stave.left, stave.left.midpoint(stave.right));
    let darkness = |stave: &Stave| -> f32 {
        let columns =
            (0..COLUMNS).map(|at| stave.left + length * f32::from(at) / f32::from(COLUMNS));
        let reach = (0.07 * stave.space).max(0.5);
        let line = |x: f32, y: f32| {
            page.between(x, y - reach) + page.between(x, y) + page.between(x, y + reach)
        };
        columns.map(|x| (0..5_u8).map(|at| line(x, stave.y(x, at.into()))).sum::<f32>()).sum()
    };
    let mut best = darkness(&stave);
    for by in [0.5, 0.5, 0.25, 0.12].into_iter().flat_map(|by| [by, -by]) {
        let tilt = 2.0 * by / length;
        for (middle, slope, space) in
            [(by, 0.0, 0.0), (-tilt * centre, tilt, 0.0), (0.0, 0.0, by / 4.0)]
        {
            let moved = Stave {
                middle: stave.middle + middle,
                slope: stave.slope + slope,
                space: stave.space + space,
                ..stave
            };
            let its = darkness(&moved);
            if its > best {
                (stave, best) = (moved, its);
            }
        }
    }
    stave
}

/// Whether a line joins the left ends of two staves, as it does those that are played together.
pub fn are_joined(page: &Plane, upper: &Stave, lower: &Stave) -> bool {
    let (top, bottom) = (upper.y(upper.left, 4.5), lower.y(lower.left, -0.5));
    let has_line = |step: u8| {
        let part = f32::from(step) / 20.0;
        let (x, y) = (upper.left + (lower.left - upper.left) * part, top + (bottom - top) * part);
        let across = (-6..=6_i8).map(|by| page.between(x + f32::from(by) * upper.space / 10.0, y));
        across.fold(0.0, f32::max)
            > page.between(x + upper.space, y).min(page.between(x - upper.space, y)) + 48.0
    };
    (0..=20).all(has_line)
}
