//! Paints the SVG that this program writes, as PNG. It knows only the elements that we use.

use std::collections::HashMap;

use image::{DynamicImage, GrayImage, Luma};
use zeno::{Fill, Mask, Stroke, Style, Transform};

use super::file;
use crate::Error;
use crate::report::Code;

/// Pixels to a unit of the drawing.
const SCALE: f32 = 1.6;

pub fn rasterise(svg: &[u8]) -> Result<Vec<u8>, Error> {
    let svg = String::from_utf8_lossy(svg);
    let mut tags = svg.split('<').skip(1);
    let view = attribute(tags.next().unwrap_or_default(), "viewBox").unwrap_or_default();
    let [_, _, width, height] = numbers(view).map(|size| (size * SCALE).ceil() as u32);
    file::check_size(width, height)?;
    let mut canvas = GrayImage::from_pixel(width, height, Luma([255]));
    let mut shapes: HashMap<&str, Vec<&str>> = HashMap::new();
    let (mut is_defining, mut group, mut origin) = (false, None, [0.0; 2]);
    for tag in tags {
        match tag.split([' ', '>']).next().unwrap_or_default() {
            name @ ("defs" | "/defs") => is_defining = name == "defs",
            "g" => {
                (group, origin) =
                    (attribute(tag, "id"), numbers(attribute(tag, "transform").unwrap_or_default()))
            }
            "/g" => (group, origin) = (None, [0.0; 2]),
            "path" | "circle" if is_defining => {
                shapes
                    .entry(attribute(tag, "id").or(group).unwrap_or_default())
                    .or_default()
                    .push(tag);
            }
            "path" => paint(&mut canvas, tag, origin),
            "use" => {
                let name = attribute(tag, "xlink:href").unwrap_or_default().trim_start_matches('#');
                let at = [origin[0] + number(tag, "x"), origin[1] + number(tag, "y")];
                shapes
                    .get(name)
                    .into_iter()
                    .flatten()
                    .for_each(|shape| paint(&mut canvas, shape, at));
            }
            // The title of a roll can be left out, but the number of a tuplet is part of a length.
            "text" if attribute(tag, "class") == Some("tuplet") => {
                return Err(Error::new(
                    Code::StavesRhythm,
                    "a PNG picture cannot show a tuplet, or a length that no tied heads make",
                )
                .with_help("write SVG or ABC instead")
                .at_start());
            }
            _ => {}
        }
    }
    file::encode(&DynamicImage::ImageLuma8(canvas))
}

fn paint(canvas: &mut GrayImage, tag: &str, [x, y]: [f32; 2]) {
    let path = attribute(tag, "d").map_or_else(|| circle(tag), |path| path.replace('\n', " "));
    let style: Style<'_> = match (attribute(tag, "stroke"), attribute(tag, "fill-rule")) {
        (Some(_), _) => Stroke::new(number(tag, "stroke-width")).into(),
        (None, Some(_)) => Fill::EvenOdd.into(),
        (None, None) => Fill::NonZero.into(),
    };
    let transform = Transform::translation(x, y).then_scale(SCALE, SCALE);
    let (mask, place) = Mask::new(&*path).style(style).transform(Some(transform)).render();
    for (row, y) in mask.chunks(place.width.max(1) as usize).zip(place.top..) {
        for (&cover, x) in row.iter().zip(place.left..) {
            if let Some(Luma([light])) = canvas.get_pixel_mut_checked(x as u32, y as u32) {
                *light = (u32::from(*light) * u32::from(255 - cover) / 255) as u8;
            }
        }
    }
}

fn circle(tag: &str) -> String {
    let [x, y, radius] = ["cx", "cy", "r"].map(|name| number(tag, name));
    let (left, right, arc) = (x - radius, x + radius, format!("A{radius} {radius} 0 1 1"));
    format!("M{left} {y}{arc} {right} {y}{arc} {left} {y}Z")
}

fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    tag.split('>').next()?.split_once(&format!(" {name}=\""))?.1.split('"').next()
}

fn number(tag: &str, name: &str) -> f32 {
    numbers::<1>(attribute(tag, name).unwrap_or_default())[0]
}

fn numbers<const N: usize>(text: &str) -> [f32; N] {
    let mut numbers = text.split([' ', '(', ')']).filter_map(|word| word.parse().ok());
    std::array::from_fn(|_| numbers.next().unwrap_or(0.0))
}
