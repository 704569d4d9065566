//! Pictures, recordings and scores whose notes cannot be read, and what to do instead.

use bstr::ByteSlice;

use crate::Error;
use crate::report::Code;
use crate::source::encoding;

pub const UNKNOWN: Code = Code::StavesUnknownNotation;

const AS_PICTURE: &str = "convert it to PNG or JPEG, or take a screenshot of it";

/// Where a signature stands in a file, the signature, what the file is, and what to make of it.
const OTHER_FORMATS: [(usize, &[u8], &str, &str); 4] = [
    (0, b"GIF8", "a GIF picture", AS_PICTURE),
    (8, b"WEBPVP8", "a WebP picture", AS_PICTURE),
    (0, b"%PDF-", "a PDF document", AS_PICTURE),
    (4, b"ftypM4A", "an M4A recording", "convert it to WAV, MP3, FLAC or Ogg Vorbis"),
];

pub fn has_at(head: &[u8], at: usize, signature: impl AsRef<[u8]>) -> bool {
    head.get(at..).is_some_and(|rest| rest.starts_with(signature.as_ref()))
}

pub fn check_media(head: &[u8]) -> Result<(), Error> {
    let format = OTHER_FORMATS.into_iter().find(|&(at, signature, ..)| has_at(head, at, signature));
    // A title can start as some of the signatures do.
    match format.filter(|_| encoding::sniff(head).is_err() || head.contains(&0)) {
        Some((.., what, help)) => Err(unreadable(Code::InputNotText, what, help)),
        None => Ok(()),
    }
}

pub fn check_markup(text: &[u8]) -> Result<(), Error> {
    if text.contains_str("<svg") {
        Err(unreadable(UNKNOWN, "an SVG picture", AS_PICTURE))
    } else if text.contains_str("<score-partwise") {
        Err(unreadable(UNKNOWN, "a MusicXML score", "export it as MIDI or ABC"))
    } else {
        Ok(())
    }
}

fn unreadable(code: Code, what: &str, help: &str) -> Error {
    let message = format!("the input is {what}, whose notes cannot be read");
    Error::new(code, message).with_help(help).at_start()
}
