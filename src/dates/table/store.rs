//! The bytes of a table, where they can be read more than once.
//!
//! A proof needs every row before the first can be converted. A file is read again in place. A
//! pipe is copied aside first, and so is UTF-16, which is turned into UTF-8 on the way.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};

use encoding_rs::{DecoderResult, UTF_16BE, UTF_16LE};
use tempfile::SpooledTempFile;

use crate::Error;
use crate::source::encoding::{self, Encoding};

/// A copy up to this size stays in memory.
const SPOOL_MEMORY_BYTES: usize = 4 << 20;
const BLOCK_BYTES: usize = 64 << 10;

trait Rewindable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Rewindable for T {}

/// The text after any byte-order mark, in an encoding in which ASCII is itself.
pub struct Store {
    bytes: Box<dyn Rewindable>,
    /// Where in `bytes` the text starts.
    start: u64,
    length: u64,
    encoding: Encoding,
}

impl Store {
    pub fn from_file(mut file: File) -> Result<Self, Error> {
        let metadata = file.metadata().map_err(Error::reading)?;
        // Files that the system makes up as they are read report no length.
        if !metadata.is_file() || metadata.len() == 0 {
            return Self::from_stream(file);
        }
        let encoding = encoding::sniff(&encoding::read_head(&mut file).map_err(Error::reading)?)?;
        if matches!(encoding, Encoding::Utf16Le | Encoding::Utf16Be) {
            file.rewind().map_err(Error::reading)?;
            return Self::from_stream(file);
        }
        let start = encoding.byte_order_mark().len() as u64;
        Ok(Self {
            bytes: Box::new(file),
            start,
            length: metadata.len().saturating_sub(start),
            encoding,
        })
    }

    pub fn from_stream(mut reader: impl Read) -> Result<Self, Error> {
        let head = encoding::read_head(&mut reader).map_err(Error::reading)?;
        let encoding = encoding::sniff(&head)?;
        let mut reader = Cursor::new(&head[encoding.byte_order_mark().len()..]).chain(reader);
        let mut decoder = match encoding {
            Encoding::Utf16Le => Some(UTF_16LE.new_decoder_without_bom_handling()),
            Encoding::Utf16Be => Some(UTF_16BE.new_decoder_without_bom_handling()),
            Encoding::Unmarked | Encoding::Utf8 => None,
        };
        let mut spool = SpooledTempFile::new(SPOOL_MEMORY_BYTES);
        let (mut block, mut decoded) = (vec![0; BLOCK_BYTES], vec![0; 2 * BLOCK_BYTES]);
        let mut length = 0;
        loop {
            let read = encoding::read_some(&mut reader, &mut block).map_err(Error::reading)?;
            let text = match &mut decoder {
                Some(decoder) => match decoder.decode_to_utf8_without_replacement(
                    &block[..read],
                    &mut decoded,
                    read == 0,
                ) {
                    (DecoderResult::InputEmpty, _, written) => &decoded[..written],
                    _ => return Err(broken_utf16()),
                },
                None => &block[..read],
            };
            spool.write_all(text).map_err(no_room)?;
            length += text.len() as u64;
            if read == 0 {
                return Ok(Self { bytes: Box::new(spool), start: 0, length, encoding });
            }
        }
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// Up to `most` bytes from `offset`.
    pub fn read(&mut self, offset: u64, most: usize) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; self.length.saturating_sub(offset).min(most as u64) as usize];
        self.read_into(offset, &mut bytes)?;
        Ok(bytes)
    }

    pub fn read_into(&mut self, offset: u64, buffer: &mut [u8]) -> Result<(), Error> {
        self.bytes.seek(SeekFrom::Start(self.start + offset)).map_err(Error::reading)?;
        self.bytes.read_exact(buffer).map_err(|cause| match cause.kind() {
            io::ErrorKind::UnexpectedEof => changed(),
            _ => Error::reading(cause),
        })
    }

    /// Fails if the file has grown, since converting it in place would drop the new rows.
    pub fn check_length(&mut self) -> Result<(), Error> {
        let end = self.bytes.seek(SeekFrom::End(0)).map_err(Error::reading)?;
        if end == self.start + self.length { Ok(()) } else { Err(changed()) }
    }
}

/// Puts text from a [`Store`] back into the encoding that it came in.
pub fn encode(text: &mut Vec<u8>, encoding: Encoding) {
    let bytes = match encoding {
        Encoding::Utf16Le => u16::to_le_bytes,
        Encoding::Utf16Be => u16::to_be_bytes,
        Encoding::Unmarked | Encoding::Utf8 => return,
    };
    *text = String::from_utf8_lossy(text).encode_utf16().flat_map(bytes).collect();
}

pub fn changed() -> Error {
    Error::new("table::changed", "the file changed while it was being read")
        .with_help("let the program that writes it finish, or work on a copy")
}

fn broken_utf16() -> Error {
    Error::new("input::encoding", "the input starts as UTF-16, but is cut short or damaged")
        .with_help("open it in an editor and save it again")
        .at_start()
}

fn no_room(cause: io::Error) -> Error {
    let folder = std::env::temp_dir();
    Error::io(
        "io::write",
        &format!("cannot keep a copy of the input in {}", folder.display()),
        cause,
    )
    .with_help(
        "a pipe must be read twice: name a file instead, or set TMPDIR to a folder with room",
    )
}
