//! Pictures and recordings, whose readers are each behind a feature.

use std::io::Read;

use super::unreadable::has_at;
use crate::report::{Code, size};
use crate::source::encoding;
use crate::staves::melody::Melody;
use crate::staves::melody::origin::Origin;
use crate::{Error, limits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    Picture,
    Recording,
}

impl Medium {
    /// The medium of a file that starts with `head`.
    pub fn of(head: &[u8]) -> Option<Self> {
        // A title can start as some of the signatures do.
        let is_binary = encoding::sniff(head).is_err() || head.contains(&0);
        match head {
            [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, 0xFF, ..] => Some(Self::Picture),
            // The start of an MP3 frame.
            [0xFF, 0xE2 | 0xE3 | 0xF2 | 0xF3 | 0xFA | 0xFB, ..] => Some(Self::Recording),
            _ if has_at(head, 0, "RIFF") && has_at(head, 8, "WAVE") => Some(Self::Recording),
            _ => (is_binary && ["ID3", "OggS", "fLaC"].iter().any(|it| has_at(head, 0, it)))
                .then_some(Self::Recording),
        }
    }

    /// The bytes of a whole file.
    pub fn load(self, reader: impl Read) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        reader.take(limits::MEDIUM_BYTES + 1).read_to_end(&mut bytes).map_err(Error::reading)?;
        if bytes.len() as u64 <= limits::MEDIUM_BYTES {
            return Ok(bytes);
        }
        let code = if self == Self::Picture { Code::LimitPicture } else { Code::LimitRecording };
        let message = format!("the file is larger than {}", size(limits::MEDIUM_BYTES));
        Err(Error::new(code, message).with_help("cut out the melody, or compress it").at_start())
    }

    /// The melodies in a file, with their second readings numbered.
    pub fn read(self, bytes: &[u8]) -> Result<Vec<Melody>, Error> {
        let mut melodies = match self {
            Self::Picture => read_picture(bytes)?,
            Self::Recording => vec![read_recording(bytes)?],
        };
        let mut numbers = 1..;
        for melody in &mut melodies {
            if let Origin::Sensed { guesses, .. } = &mut melody.origin {
                let seconds = guesses.iter_mut().filter_map(|guess| guess.second.as_mut());
                seconds.zip(&mut numbers).for_each(|(second, number)| second.number = number);
            }
        }
        Ok(melodies)
    }
}

#[cfg(feature = "picture")]
pub use super::picture::{overlay, rasterise, read as read_picture};
#[cfg(feature = "recording")]
use super::recording::read as read_recording;

#[cfg(not(feature = "picture"))]
fn read_picture(_: &[u8]) -> Result<Vec<Melody>, Error> {
    Err(lacks("picture"))
}

#[cfg(not(feature = "picture"))]
pub fn overlay(_: &[u8], _: &[Melody]) -> Result<Vec<u8>, Error> {
    Err(lacks("picture"))
}

#[cfg(not(feature = "picture"))]
pub fn rasterise(_: &[u8]) -> Result<Vec<u8>, Error> {
    Err(lacks("picture"))
}

#[cfg(not(feature = "recording"))]
fn read_recording(_: &[u8]) -> Result<Melody, Error> {
    Err(lacks("recording"))
}

#[cfg(not(all(feature = "picture", feature = "recording")))]
fn lacks(feature: &str) -> Error {
    Error::new(Code::StavesUnknownNotation, format!("this build cannot handle a {feature}"))
        .with_help(format!("build it with the feature `{feature}`"))
        .at_start()
}
