//! The start of a file, by which its kind is told.

use encoding_rs::Encoding;

use super::container::Chunk;
use super::encoding;
use super::store::Store;
use crate::Error;

/// The start of a file, after the lines that are skipped.
pub struct Head {
    raw: Vec<u8>,
    pub bytes: Vec<u8>,
    offset: u64,
    pub is_all: bool,
    encoding: &'static Encoding,
}

impl Head {
    pub fn read(store: &Store, offset: u64, most: usize) -> Result<Self, Error> {
        let raw = store.read(offset, most)?;
        let encoding = store.settle_encoding(&raw);
        let (bytes, end) = (encoding::masked(&raw, encoding).into(), offset + raw.len() as u64);
        Ok(Self { raw, bytes, offset, is_all: end == store.length(), encoding })
    }

    pub fn chunk(&self) -> Chunk<'_> {
        let Self { ref raw, ref bytes, offset, is_all, encoding } = *self;
        Chunk { bytes, raw, offset, body: 0, is_last: is_all, state: &[], encoding }
    }

    /// Without a last line that may be cut short.
    pub fn whole_lines(&self) -> Chunk<'_> {
        let end = memchr::memrchr2(b'\n', b'\r', &self.bytes).filter(|_| !self.is_all);
        let end = end.unwrap_or(self.bytes.len());
        Chunk { bytes: &self.bytes[..end], raw: &self.raw[..end], ..self.chunk() }
    }
}
