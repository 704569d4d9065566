//! The bytes of a table, where they can be read more than once and by several threads.
//!
//! A proof needs every row before the first can be converted. A file is read again in place. A
//! pipe is copied aside first, and so is whatever must be unpacked or turned into UTF-8.

pub mod bytes;
#[cfg(feature = "gzip")]
mod gzip;
mod origin;
mod unpack;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use self::bytes::{Bytes, Cursor};
pub use self::origin::{COMPOUND_FILE_START, Origin, Purpose, SheetFacts, is_workbook};
use self::unpack::Unpacked;
pub use self::unpack::Unpacking;
use super::encoding;
use crate::Error;
use crate::report::Code;
use std::ops::Range;

/// Bytes that are copied at a time.
const BLOCK_BYTES: usize = 1 << 20;

/// Text in an encoding in which ASCII is itself, after any byte-order mark.
pub struct Store {
    /// Empty after [`Self::release`].
    bytes: OnceLock<Unpacked>,
    /// How to get the bytes again.
    source: Option<(PathBuf, Unpacking)>,
    length: u64,
    pub origin: Origin,
    encoding: OnceLock<&'static Encoding>,
    /// Whether neither the user nor the file names the encoding.
    pub is_encoding_guessed: bool,
}

impl Store {
    /// One for a file, or for each sheet that is to be read. `path`, if there is one, is where
    /// `bytes` can be opened again.
    pub fn all(
        bytes: Bytes,
        path: Option<&Path>,
        unpacking: &Unpacking,
    ) -> Result<Vec<Self>, Error> {
        let store = |(bytes, origin): (Unpacked, Origin)| {
            let known = if origin.is_utf8() { Some(UTF_8) } else { unpacking.encoding };
            let sheets = origin.sheet.iter().map(|sheet| sheet.name.clone()).collect();
            Ok(Self {
                length: bytes.text.length()?.saturating_sub(origin.start),
                bytes: bytes.into(),
                source: path
                    .map(|path| (path.to_owned(), Unpacking { sheets, ..unpacking.clone() })),
                origin,
                encoding: known.map_or_else(OnceLock::new, OnceLock::from),
                is_encoding_guessed: known.is_none(),
            })
        };
        unpack::texts(bytes, unpacking)?.into_iter().map(store).collect()
    }

    /// Closes the file until it is next read, so that thousands can be judged together.
    pub fn release(&mut self) {
        if self.source.is_some() {
            self.bytes.take();
        }
    }

    fn bytes(&self) -> Result<&Unpacked, Error> {
        if let Some(bytes) = self.bytes.get() {
            return Ok(bytes);
        }
        let (path, unpacking) = self.source.as_ref().ok_or_else(changed)?;
        let file = File::open(path).map_err(Error::reading)?;
        let (bytes, _) = unpack::texts(bytes::rewindable(file)?.0, unpacking)?.swap_remove(0);
        Ok(self.bytes.get_or_init(|| bytes))
    }

    /// The workbook that this is a sheet of.
    pub fn workbook(&self) -> Result<Option<&Bytes>, Error> {
        Ok(self.bytes()?.workbook.as_ref())
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// The encoding of the bytes here. It is UTF-8 until text outside ASCII has been read.
    pub fn encoding(&self) -> &'static Encoding {
        self.encoding.get().copied().unwrap_or(UTF_8)
    }

    /// The encoding that the file itself has.
    pub fn file_encoding(&self) -> &'static Encoding {
        self.origin.utf16.unwrap_or(self.encoding())
    }

    /// Settles the encoding if `text` is the first that is not ASCII. Call it in the file's order.
    pub fn settle_encoding(&self, text: &[u8]) -> &'static Encoding {
        match self.encoding.get().is_none() && !text.is_ascii() {
            true => self.encoding.get_or_init(|| encoding::detect(text)),
            false => self.encoding(),
        }
    }

    pub fn decode(&self, text: &[u8]) -> String {
        self.encoding().decode_without_bom_handling(text).0.into_owned()
    }

    /// Up to `most` bytes from `offset`.
    pub fn read(&self, offset: u64, most: usize) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; self.length.saturating_sub(offset).min(most as u64) as usize];
        self.read_into(offset, &mut bytes)?;
        Ok(bytes)
    }

    pub fn read_into(&self, offset: u64, buffer: &mut [u8]) -> Result<(), Error> {
        let mut reader = Cursor { bytes: &self.bytes()?.text, offset: self.origin.start + offset };
        reader.read_exact(buffer).map_err(|cause| match cause.kind() {
            io::ErrorKind::UnexpectedEof => changed(),
            _ => Error::reading(cause),
        })
    }

    /// Fails if the file has grown or shrunk since it was opened.
    pub fn check_length(&self) -> Result<(), Error> {
        if self.bytes()?.text.length()? == self.origin.start + self.length {
            Ok(())
        } else {
            Err(changed())
        }
    }

    /// Hands the bytes in `range` to `write`, encoded as the file has them.
    pub fn copy(
        &self,
        mut range: Range<u64>,
        write: &mut dyn FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        while !range.is_empty() {
            let mut block =
                self.read(range.start, (range.end - range.start).min(BLOCK_BYTES as u64) as usize)?;
            if block.len() == BLOCK_BYTES {
                // End on a whole character, so that the block can be encoded alone.
                let is_continuation = |byte: &&u8| **byte & 0xC0 == 0x80;
                block.truncate(
                    BLOCK_BYTES
                        - 1
                        - block.iter().rev().take(3).take_while(is_continuation).count(),
                );
            }
            range.start += block.len() as u64;
            self.encode(&mut block);
            write(&block)?;
        }
        Ok(())
    }

    /// Puts whole characters from here back into UTF-16, if that is what the file has.
    pub fn encode(&self, text: &mut Vec<u8>) {
        let bytes = match self.origin.utf16 {
            Some(encoding) if encoding == UTF_16LE => u16::to_le_bytes,
            Some(encoding) if encoding == UTF_16BE => u16::to_be_bytes,
            _ => return,
        };
        *text = String::from_utf8_lossy(text).encode_utf16().flat_map(bytes).collect();
    }
}

pub fn changed() -> Error {
    Error::new(Code::TableChanged, "the file changed while it was being read")
        .with_help("let the program that writes it finish, or work on a copy")
}
