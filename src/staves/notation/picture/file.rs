//! PNG and JPEG files, within the limits.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage};

use super::plane::{Plane, quantile};
use crate::report::{Code, grouped};
use crate::{Error, limits, panics};

/// The picture, turned as its camera says.
pub fn decode(bytes: &[u8]) -> Result<DynamicImage, Error> {
    panics::catch(|| pixels(bytes)).unwrap_or_else(|| Err(bad_picture("it is malformed")))
}

fn pixels(bytes: &[u8]) -> Result<DynamicImage, Error> {
    let format = if bytes.starts_with(b"\x89") { ImageFormat::Png } else { ImageFormat::Jpeg };
    let reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut decoder = reader.into_decoder().map_err(|why| damaged(&why))?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    if width == 0 || height == 0 {
        return Err(bad_picture("it has no pixels"));
    }
    // The decoder would make up the rows that are missing, and their notes would be lost unseen.
    if format == ImageFormat::Jpeg && !has_jpeg_end(bytes) {
        return Err(bad_picture("it is cut short"));
    }
    let orientation = decoder.orientation().map_err(|why| damaged(&why))?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(|why| damaged(&why))?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// The segments before the pixels are passed over, as a thumbnail in one has an end of its own.
fn has_jpeg_end(bytes: &[u8]) -> bool {
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let [0xFF, 0xC0..=0xCF | 0xDB..=0xFE, high, low, ..] = *rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    memchr::memmem::find(rest, b"\xFF\xD9").is_some()
}

pub fn check_size(width: u32, height: u32) -> Result<(), Error> {
    let pixels = u64::from(width) * u64::from(height);
    if pixels <= limits::PICTURE_PIXELS && width.max(height) <= limits::PICTURE_SIDE {
        return Ok(());
    }
    let (most, side) = (grouped(limits::PICTURE_PIXELS), grouped(limits::PICTURE_SIDE.into()));
    let message = format!(
        "a picture may have {most} pixels and {side} along a side, but this has {width} by {height}"
    );
    Err(Error::new(Code::LimitPicture, message).with_help("scale it down, or split it").at_start())
}

/// How much each pixel is ink: darker than light paper or lighter than dark, or stronger in colour.
pub fn ink(picture: &RgbaImage, is_paper_dark: bool) -> Plane {
    let pixels = picture.as_chunks::<4>().0;
    let colour =
        |&[red, green, blue, _]: &[u8; 4]| red.max(green).max(blue) - red.min(green).min(blue);
    let paper_colour = quantile(pixels.iter().step_by(97).map(colour), 0.5);
    let ink = |pixel @ &[red, green, blue, alpha]: &[u8; 4]| {
        let light = (77 * u32::from(red) + 150 * u32::from(green) + 29 * u32::from(blue)) >> 8;
        let ink = if is_paper_dark { light } else { 255 - light };
        (ink.max(colour(pixel).saturating_sub(paper_colour).into()) * u32::from(alpha) / 255) as u8
    };
    let (width, height) = (picture.width() as i32, picture.height() as i32);
    Plane { width, height, values: pixels.iter().map(ink).collect() }
}

pub fn encode(picture: &DynamicImage) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let encoder = image::codecs::png::PngEncoder::new(&mut bytes);
    picture
        .write_with_encoder(encoder)
        .map_err(|why| Error::writing(std::io::Error::other(why)))?;
    Ok(bytes)
}

fn damaged(why: &ImageError) -> Error {
    bad_picture(why.to_string().trim())
}

fn bad_picture(why: &str) -> Error {
    Error::new(Code::StavesBadPicture, format!("the picture cannot be decoded: {why}"))
        .with_help("save or copy it again, as PNG or JPEG")
        .at_start()
}
