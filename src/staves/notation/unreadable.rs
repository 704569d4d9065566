//! Pictures, recordings and scores whose notes cannot be read, and how to type them instead.

use bstr::ByteSlice;

use crate::Error;
use crate::report::Code;
use crate::source::encoding;

pub const UNKNOWN: Code = Code::StavesUnknownNotation;

const TYPE_THE_PICTURE: &str = "type its notes as a list, as in `C4:4 F#4:8 r Bb4:2`, and give that\n\
    in treble clef the lines are E4 G4 B4 D5 F5, from the bottom; in bass clef, G2 B2 D3 F3 A3\n\
    `:1` is a whole note, `:2` a half, `:4` a quarter and `:8` an eighth; `r` is a rest";

const TYPE_THE_RECORDING: &str = "type its notes as a list, as in `C4 F#4 r Bb4`, and give that\n\
    a tuner or a spectrogram shows each pitch: A4 is 440 Hz, and `r` is a rest\n\
    or turn it into MIDI with a transcription program";

/// Where a signature stands in a file, the signature, and what the file is.
const PICTURES: [(usize, &[u8], &str); 5] = [
    (0, b"\x89PNG", "a PNG picture"),
    (0, b"\xFF\xD8\xFF", "a JPEG picture"),
    (0, b"GIF8", "a GIF picture"),
    (8, b"WEBPVP8", "a WebP picture"),
    (0, b"%PDF-", "a PDF document"),
];
const RECORDINGS: [(usize, &[u8], &str); 5] = [
    (0, b"ID3", "an MP3 recording"),
    (0, b"\xFF\xFB", "an MP3 recording"),
    (0, b"OggS\0", "an Ogg recording"),
    (0, b"fLaC", "a FLAC recording"),
    (4, b"ftypM4A", "an M4A recording"),
];

pub fn has_at(head: &[u8], at: usize, signature: impl AsRef<[u8]>) -> bool {
    head.get(at..).is_some_and(|rest| rest.starts_with(signature.as_ref()))
}

pub fn check_media(head: &[u8]) -> Result<(), Error> {
    if head.starts_with(b"RIFF") && has_at(head, 8, "WAVE") {
        return Err(unreadable(UNKNOWN, "a WAV recording", TYPE_THE_RECORDING));
    }
    for (kinds, help) in [(PICTURES, TYPE_THE_PICTURE), (RECORDINGS, TYPE_THE_RECORDING)] {
        let kind = kinds.into_iter().find(|&(at, signature, _)| has_at(head, at, signature));
        // A title can start as some of the signatures do.
        if let Some((.., what)) =
            kind.filter(|_| encoding::sniff(head).is_err() || head.contains(&0))
        {
            return Err(unreadable(Code::InputNotText, what, help));
        }
    }
    Ok(())
}

pub fn check_markup(text: &[u8]) -> Result<(), Error> {
    if text.contains_str("<svg") {
        Err(unreadable(UNKNOWN, "an SVG picture", TYPE_THE_PICTURE))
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
