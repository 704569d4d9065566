//! PNG and JPEG files, within the limits.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::plane::Plane;
use crate::report::{Code, grouped};
use crate::{Error, limits};

/// The picture, turned as its camera says.
pub fn decode(bytes: &[u8]) -> Result<DynamicImage, Error> {
    let format = if bytes.starts_with(b"\x89") { ImageFormat::Png } else { ImageFormat::Jpeg };
    let reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut decoder = reader.into_decoder().map_err(|why| damaged(&why))?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    if width == 0 || height == 0 {
        return Err(bad_picture("it has no pixels"));
    }
    // The decoder would make up the rows that are missing, and their notes would be lost unseen.
    if format == ImageFormat::Jpeg && memchr::memmem::rfind(bytes, b"\xFF\xD9").is_none() {
        return Err(bad_picture("it is cut short"));
    }
    let orientation = decoder.orientation().map_err(|why| damaged(&why))?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(|why| damaged(&why))?;
    picture.apply_orientation(orientation);
    Ok(picture)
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

/// How dark each pixel is, on white paper where it is transparent.
pub fn darkness(picture: DynamicImage) -> Plane {
    let (width, height) = (picture.width() as i32, picture.height() as i32);
    let dark = |&[red, green, blue, alpha]: &[u8; 4]| {
        let light = (77 * u32::from(red) + 150 * u32::from(green) + 29 * u32::from(blue)) >> 8;
        ((255 - light) * u32::from(alpha) / 255) as u8
    };
    let values = picture.into_rgba8().as_chunks().0.iter().map(dark).collect();
    Plane { width, height, values }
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
