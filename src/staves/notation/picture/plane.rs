//! A grey picture, and the shapes of ink in it.

/// How dark each pixel is, from 0 to 255. Everything outside is 0.
#[derive(Clone)]
pub struct Plane {
    pub width: i32,
    pub height: i32,
    pub values: Vec<u8>,
}

/// A box of pixels, with its edges.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Area {
    pub fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left, top, right, bottom }
    }

    pub fn around(x: i32, y: i32, across: i32, down: i32) -> Self {
        Self::new(x - across, y - down, x + across, y + down)
    }

    pub fn width(self) -> i32 {
        self.right - self.left + 1
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top + 1
    }

    pub fn centre(self) -> (i32, i32) {
        ((self.left + self.right) / 2, (self.top + self.bottom) / 2)
    }

    pub fn with(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self::new(left, top, self.right.max(other.right), self.bottom.max(other.bottom))
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left.max(other.left) <= self.right.min(other.right)
            && self.top.max(other.top) <= self.bottom.min(other.bottom)
    }

    pub fn pixels(self) -> impl Iterator<Item = (i32, i32)> {
        (self.top..=self.bottom).flat_map(move |y| (self.left..=self.right).map(move |x| (x, y)))
    }
}

impl Plane {
    pub fn from_fn(width: i32, height: i32, mut value: impl FnMut(i32, i32) -> u8) -> Self {
        let mut values = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            values.extend((0..width).map(|x| value(x, y)));
        }
        Self { width, height, values }
    }

    #[inline]
    pub fn at(&self, x: i32, y: i32) -> u8 {
        let is_inside = x >= 0 && x < self.width && y >= 0 && y < self.height;
        if is_inside { self.values[(y * self.width + x) as usize] } else { 0 }
    }

    /// The darkness between pixels. Past an edge it is that of the edge.
    #[inline]
    pub fn between(&self, x: f32, y: f32) -> f32 {
        let (x, y) =
            (x.clamp(0.0, (self.width - 1) as f32), y.clamp(0.0, (self.height - 1) as f32));
        let (left, top) = (x as i32, y as i32);
        let (across, down) = (x - left as f32, y - top as f32);
        let row = |y| {
            f32::from(self.at(left, y)) * (1.0 - across) + f32::from(self.at(left + 1, y)) * across
        };
        row(top) * (1.0 - down) + row(top + 1) * down
    }

    /// From 0 to 1.
    pub fn mean(&self, area: Area) -> f32 {
        let sum: u32 = area.pixels().map(|(x, y)| u32::from(self.at(x, y))).sum();
        sum as f32 / 255.0 / (area.width() * area.height()).max(1) as f32
    }

    pub fn darkest(&self, area: Area) -> u8 {
        area.pixels().map(|(x, y)| self.at(x, y)).max().unwrap_or(0)
    }

    pub fn erase(&mut self, area: Area) {
        let inside = Area::new(
            area.left.max(0),
            area.top.max(0),
            area.right.min(self.width - 1),
            area.bottom.min(self.height - 1),
        );
        inside.pixels().for_each(|(x, y)| self.values[(y * self.width + x) as usize] = 0);
    }

    /// Erases the pixels of at least this `darkness` that are connected to a pixel, and returns their box.
    pub fn erase_shape(&mut self, x: i32, y: i32, darkness: u8) -> Area {
        let (mut area, mut next) = (Area::around(x, y, 0, 0), vec![(x, y)]);
        while let Some((x, y)) = next.pop() {
            for (x, y) in Area::around(x, y, 1, 1).pixels() {
                if self.at(x, y) >= darkness.max(1) {
                    self.values[(y * self.width + x) as usize] = 0;
                    area = area.with(Area::around(x, y, 0, 0));
                    next.push((x, y));
                }
            }
        }
        area
    }

    /// The box of each connected shape of at least this `darkness` that starts left of `end`, from the left.
    pub fn shapes(&self, darkness: u8, end: i32) -> Vec<Area> {
        let (mut left, mut shapes) = (self.clone(), Vec::new());
        for y in 0..self.height {
            for x in 0..self.width.min(end) {
                if left.at(x, y) >= darkness {
                    shapes.push(left.erase_shape(x, y, darkness));
                }
            }
        }
        shapes.sort_by_key(|shape| shape.left);
        shapes
    }

    /// The first and the last row of each run of at least this `darkness` in column `x`.
    pub fn runs(&self, x: i32, rows: impl Iterator<Item = i32>, darkness: u8) -> Vec<(i32, i32)> {
        let mut runs: Vec<(i32, i32)> = Vec::new();
        for y in rows.filter(|&y| self.at(x, y) >= darkness) {
            match runs.last_mut() {
                Some(run) if run.1.abs_diff(y) == 1 => run.1 = y,
                _ => runs.push((y, y)),
            }
        }
        runs
    }
}

/// The darkness that this `part` of `values` is below.
pub fn quantile(values: impl Iterator<Item = u8>, part: f32) -> u8 {
    let mut counts = [0_u32; 256];
    values.for_each(|value| counts[usize::from(value)] += 1);
    let wanted = (counts.iter().sum::<u32>() as f32 * part) as u32;
    let sums = counts.iter().scan(0, |sum, count| {
        *sum += count;
        Some(*sum)
    });
    sums.take_while(|&sum| sum <= wanted).count().min(255) as u8
}
