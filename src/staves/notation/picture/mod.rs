//! Reads one printed voice from a PNG or JPEG picture, and writes PNG.
//!
//! [`staves`] finds the staves, and [`strip`] cuts each out at one scale and level. In a strip,
//! [`heads`], [`ties`] and [`signs`] find the [`glyph`]s, which [`notes`] reads as a musician does. [`unread`]
//! looks for what they have missed.

mod file;
mod glyph;
mod heads;
mod lengths;
mod notes;
mod overlay;
mod plane;
mod raster;
mod signs;
mod staves;
mod strip;
mod ties;
mod unread;

pub use self::overlay::overlay;
pub use self::raster::rasterise;
use self::strip::Strip;
use crate::report::{Code, grouped};
use crate::staves::melody::Melody;
use crate::{Error, limits};

pub fn read(bytes: &[u8]) -> Result<Vec<Melody>, Error> {
    let picture = file::decode(bytes)?.into_rgba8();
    let mut page = file::ink(&picture, false);
    let mut found = staves::find(&page);
    if found.is_empty() {
        page = file::ink(&picture, true);
        found = staves::find(&page);
    }
    if found.is_empty() {
        return Err(Error::new(Code::StavesNoStave, "the picture has no printed stave")
            .with_help(format!("a stave needs five straight lines, at least 5 pixels apart and within 4 degrees of level\n{}", notes::TYPE_THEM))
            .at_start());
    }
    let spaces: f32 = found.iter().map(|stave| (stave.right - stave.left) / stave.space).sum();
    if spaces as u64 > limits::PICTURE_STAVE_SPACES {
        let limit = grouped(limits::PICTURE_STAVE_SPACES);
        let message = format!("the staves of the picture are longer than {limit} spaces in all");
        return Err(Error::new(Code::LimitPicture, message)
            .with_help("cut it into pages")
            .at_start());
    }
    let mut reader = notes::Reader::default();
    for (index, stave) in found.iter().enumerate() {
        let strip = Strip::cut(&page, stave);
        let mut left = strip.glyphs.clone();
        let mut glyphs = Vec::from_iter(signs::take_clef(&mut left, &strip));
        glyphs.extend(signs::take_touching_sharps(&mut left, strip.thin, glyphs.first()));
        glyphs.extend(heads::take(&mut left, &strip));
        glyphs.extend(ties::take(&mut left, &strip, &glyphs));
        glyphs.extend(signs::take(&mut left, &strip, &glyphs));
        glyphs.extend(signs::dots_on_ties(&left, &glyphs));
        glyphs.extend(unread::find(&left, &strip, &glyphs, index == 0));
        glyphs.sort_by_key(|glyph| glyph.area.left);
        let is_joined = index > 0 && staves::are_joined(&page, &found[index - 1], stave);
        reader.read_stave(stave, &glyphs, &left, is_joined)?;
    }
    reader.finish()
}
