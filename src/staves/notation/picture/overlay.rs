//! Draws what was read over the picture that it was read from.

use image::{DynamicImage, Rgb, RgbImage};

use super::file;
use super::plane::Area;
use crate::Error;
use crate::staves::melody::Melody;
use crate::staves::melody::origin::Place;
use crate::staves::melody::sensed::SensedPlace;
use crate::staves::notation::list::Written;

const SURE: Rgb<u8> = Rgb([0, 90, 220]);
const DOUBTFUL: Rgb<u8> = Rgb([230, 0, 0]);

/// A small picture is enlarged until a head is this high, if it stays within so many pixels.
const HEAD_HEIGHT: u32 = 20;
const MOST_ENLARGED: u32 = 8_000_000;

/// Each character as five rows of three dots, with an octal digit for each row.
const FONT: [(char, u16); 23] = [
    ('0', 0o75557),
    ('1', 0o26227),
    ('2', 0o71747),
    ('3', 0o71717),
    ('4', 0o55711),
    ('5', 0o74717),
    ('6', 0o74757),
    ('7', 0o71122),
    ('8', 0o75757),
    ('9', 0o75717),
    ('A', 0o25755),
    ('B', 0o65656),
    ('C', 0o34443),
    ('D', 0o65556),
    ('E', 0o74647),
    ('F', 0o74644),
    ('G', 0o34553),
    ('#', 0o57575),
    ('b', 0o44656),
    ('n', 0o00655),
    ('r', 0o00744),
    ('.', 0o00002),
    ('/', 0o11244),
];

/// A PNG file of the picture in grey, with a box and a name for each note, and each doubt in red.
pub fn overlay(bytes: &[u8], melodies: &[Melody]) -> Result<Vec<u8>, Error> {
    let page = file::ink(&file::decode(bytes)?.into_rgba8(), false);
    let (width, height) = (page.width as u32, page.height as u32);
    let places = |melody: &Melody| {
        Vec::from_iter(melody.origin.places().filter_map(|place| match place {
            Place::Sensed(place) => area_of(place),
            _ => None,
        }))
    };
    let head = melodies
        .iter()
        .flat_map(places)
        .map(|area| area.height() as u32)
        .min()
        .unwrap_or(HEAD_HEIGHT);
    let scale = HEAD_HEIGHT.div_ceil(head).min((MOST_ENLARGED / (width * height)).isqrt()).max(1);
    let dot = (head * scale / 10).max(1) as i32;
    let pale = |x: u32, y: u32| Rgb([255 - page.at((x / scale) as i32, (y / scale) as i32) / 2; 3]);
    // The margin below holds the names of the lowest notes.
    let mut canvas = Canvas {
        pixels: RgbImage::from_fn(width * scale, height * scale + 14 * dot as u32, pale),
        scale: scale as i32,
        dot,
    };
    for melody in melodies {
        for (index, (symbol, area)) in melody.symbols.iter().zip(places(melody)).enumerate() {
            let is_doubtful = melody.origin.guesses().iter().any(|it| it.index == Some(index));
            canvas.mark(
                area,
                &Written(*symbol).to_string(),
                if is_doubtful { DOUBTFUL } else { SURE },
            );
        }
        let others = melody.origin.guesses().iter().filter(|guess| guess.index.is_none());
        others
            .filter_map(|guess| area_of(guess.place))
            .for_each(|area| canvas.mark(area, "", DOUBTFUL));
    }
    file::encode(&DynamicImage::ImageRgb8(canvas.pixels))
}

fn area_of(place: SensedPlace) -> Option<Area> {
    let SensedPlace::Pixels { x, y, width, height, .. } = place else { return None };
    Some(Area::new(x as i32, y as i32, (x + width) as i32, (y + height) as i32))
}

struct Canvas {
    pixels: RgbImage,
    scale: i32,
    /// The pixels along one dot of a character.
    dot: i32,
}

impl Canvas {
    /// Frames an `area` of the page, and writes the pitch and the length of `item` under it.
    fn mark(&mut self, area: Area, item: &str, colour: Rgb<u8>) {
        let [left, top, right, bottom] =
            [area.left, area.top, area.right, area.bottom].map(|it| it * self.scale);
        let pen = if colour == DOUBTFUL { self.dot } else { self.dot / 2 };
        for (x, y) in [(left, top), (right, bottom)] {
            self.fill(Area::new(left, y, right + pen, y + pen), colour);
            self.fill(Area::new(x, top, x + pen, bottom + pen), colour);
        }
        for (text, row) in item.split(':').zip(0..) {
            for (character, column) in text.chars().zip(0..) {
                let dots = FONT.iter().find(|it| it.0 == character).map_or(0, |it| it.1);
                for bit in (0..15).filter(|bit| dots >> (14 - bit) & 1 == 1) {
                    let x = left + (4 * column + bit % 3) * self.dot;
                    let y = bottom + (2 + 6 * row + bit / 3) * self.dot;
                    self.fill(Area::new(x, y, x + self.dot - 1, y + self.dot - 1), colour);
                }
            }
        }
    }

    fn fill(&mut self, area: Area, colour: Rgb<u8>) {
        for (x, y) in area.pixels() {
            self.pixels
                .get_pixel_mut_checked(x as u32, y as u32)
                .into_iter()
                .for_each(|it| *it = colour);
        }
    }
}
