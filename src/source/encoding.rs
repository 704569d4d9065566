//! Tells from its first bytes how a file is encoded, or that it is not text at all.

use std::io::{self, Read};

use bstr::ByteSlice;

use crate::Error;
use crate::report::Code;

/// How many bytes [`sniff`] looks at.
const HEAD_BYTES: usize = 1024;

/// Enough for any byte-order mark or signature, and little enough not to stall a person typing.
const FEWEST_HEAD_BYTES: usize = 4;

const EXPORT: &str = "open it in the program that made it and save it as plain text or CSV";
const UNPACK: &str = "unpack it first, or pipe the unpacked text into this command";
const PARQUET: &str =
    "read it into pandas, Polars or Arrow, and call `unriddle.convert` of the Python package";
const TEXT_ONLY: &str = "this command reads text; check that this is the file you meant";

/// Files that people mistake for text: a signature, what the file is, and what to do.
const SIGNATURES: &[(&[u8], &str, &str)] = &[
    (b"PK\x03\x04", "a workbook (.xlsx, .ods), a document or a zip archive", EXPORT),
    (b"\xD0\xCF\x11\xE0", "an Excel workbook (.xls) or another Office file", EXPORT),
    (b"%PDF-", "a PDF document", EXPORT),
    (b"{\\rtf", "a rich text (RTF) document", EXPORT),
    (b"PAR1\x15", "a Parquet table", PARQUET),
    (b"SQLite format 3\0", "an SQLite database", EXPORT),
    (b"\x1F\x8B", "a gzip-compressed file", UNPACK),
    (b"\x28\xB5\x2F\xFD", "a zstd-compressed file", UNPACK),
    (b"\xFD7zXZ", "an xz-compressed file", UNPACK),
    (b"BZh91AY", "a bzip2-compressed file", UNPACK),
    (b"7z\xBC\xAF", "a 7z archive", UNPACK),
    (b"\x89PNG", "a PNG picture", TEXT_ONLY),
    (b"\xFF\xD8\xFF", "a JPEG picture", TEXT_ONLY),
    (b"MThd\0", "a MIDI file", TEXT_ONLY),
];

/// The encoding that a file's first bytes declare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// No byte-order mark: UTF-8 or a legacy code page.
    Unmarked,
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    pub fn byte_order_mark(self) -> &'static [u8] {
        match self {
            Self::Unmarked => b"",
            Self::Utf8 => b"\xEF\xBB\xBF",
            Self::Utf16Le => b"\xFF\xFE",
            Self::Utf16Be => b"\xFE\xFF",
        }
    }
}

/// Reads the bytes that [`sniff`] needs. The caller puts them back in front of `reader`.
pub fn read_head(reader: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut head = vec![0; HEAD_BYTES];
    let mut filled = 0;
    while filled < FEWEST_HEAD_BYTES {
        match read_some(reader, &mut head[filled..])? {
            0 => break,
            read => filled += read,
        }
    }
    head.truncate(filled);
    Ok(head)
}

/// One `read`, tried again if a signal interrupts it.
pub fn read_some(reader: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    loop {
        match reader.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// Finds the encoding of the file that starts with `head`, or says what the file is instead.
pub fn sniff(head: &[u8]) -> Result<Encoding, Error> {
    let head = &head[..head.len().min(HEAD_BYTES)];
    if head.starts_with(b"\xFF\xFE\0\0") || head.starts_with(b"\0\0\xFE\xFF") {
        return Err(unsupported("UTF-32"));
    }
    let marked = [Encoding::Utf8, Encoding::Utf16Le, Encoding::Utf16Be];
    if let Some(encoding) = marked.into_iter().find(|e| head.starts_with(e.byte_order_mark())) {
        return Ok(encoding);
    }
    if let Some((_, what, help)) = SIGNATURES.iter().find(|(start, ..)| head.starts_with(start)) {
        return Err(not_text(what, help));
    }
    if is_unmarked_utf16(head) {
        return Err(unsupported("UTF-16 without a byte-order mark"));
    }
    if is_noise(head) {
        return Err(not_text("binary data", TEXT_ONLY));
    }
    Ok(Encoding::Unmarked)
}

/// ASCII in UTF-16 has a zero in every other byte.
fn is_unmarked_utf16(head: &[u8]) -> bool {
    let (pairs, _) = head.as_chunks::<2>();
    let ascii = |low: usize| pairs.iter().filter(|p| p[low] != 0 && p[1 - low] == 0).count();
    pairs.len() >= 2 && ascii(0).max(ascii(1)) * 4 > pairs.len() * 3
}

/// A stray control character deserves a located error, and a legacy code page has none at all.
/// Only many of them, with much else that is not text, make a file binary.
fn is_noise(head: &[u8]) -> bool {
    let is_control = |byte: &&u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let controls = head.iter().filter(is_control).count();
    let undecodable = head.chars().filter(|&c| c == char::REPLACEMENT_CHARACTER).count();
    controls >= 8 && (controls + undecodable) * 10 > head.len() * 3
}

fn unsupported(encoding: &str) -> Error {
    Error::new(Code::InputEncoding, format!("the input seems to be {encoding}"))
        .with_help("save it as UTF-8")
        .at_start()
}

fn not_text(what: &str, help: &str) -> Error {
    Error::new(Code::InputNotText, format!("the input is {what}, not plain text"))
        .with_help(help)
        .at_start()
}
