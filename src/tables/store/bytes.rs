//! Bytes in memory or in a file, which several threads can read at once.

use crate::Error;
use crate::report::Code;
use crate::source::encoding;
use std::fs::File;
use std::io::Write;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use tempfile::{SpooledData, SpooledTempFile};

#[derive(Clone)]
pub enum Bytes {
    Memory(Arc<Vec<u8>>),
    File(Arc<File>),
}

impl Bytes {
    pub fn length(&self) -> Result<u64, Error> {
        match self {
            Self::Memory(bytes) => Ok(bytes.len() as u64),
            Self::File(file) => {
                file.metadata().map(|metadata| metadata.len()).map_err(Error::reading)
            }
        }
    }

    pub fn reader(&self) -> Cursor<'_> {
        Cursor { bytes: self, offset: 0 }
    }
}

/// Reads with an offset of its own, so that threads do not disturb each other.
#[derive(Clone)]
pub struct Cursor<'a> {
    pub bytes: &'a Bytes,
    pub offset: u64,
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = match self.bytes {
            Bytes::Memory(bytes) => {
                bytes.get(self.offset as usize..).unwrap_or_default().read(buffer)
            }
            #[cfg(unix)]
            Bytes::File(file) => std::os::unix::fs::FileExt::read_at(&**file, buffer, self.offset),
            #[cfg(windows)]
            Bytes::File(file) => {
                std::os::windows::fs::FileExt::seek_read(&**file, buffer, self.offset)
            }
        }?;
        self.offset += read as u64;
        Ok(read)
    }
}

impl Seek for Cursor<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(by) => self.offset.checked_add_signed(by),
            SeekFrom::End(by) => {
                self.bytes.length().map_err(io::Error::other)?.checked_add_signed(by)
            }
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}

/// A copy up to this size stays in memory.
pub const MEMORY_BYTES: usize = 4 << 20;

pub const BLOCK_BYTES: usize = 64 << 10;

/// The file itself and `true`, or a copy if it can be read only once.
pub fn rewindable(file: File) -> Result<(Bytes, bool), Error> {
    let metadata = file.metadata().map_err(Error::reading)?;
    // Files that the system makes up as they are read report no length.
    match metadata.is_file() && metadata.len() > 0 {
        true => Ok((Bytes::File(file.into()), true)),
        false => Ok((copied(file, Error::reading)?, false)),
    }
}

/// All that `reader` gives, in memory or in a temporary file.
pub fn copied(
    mut reader: impl Read,
    on_failure: impl Fn(io::Error) -> Error,
) -> Result<Bytes, Error> {
    let (mut copy, mut block) = (SpooledTempFile::new(MEMORY_BYTES), vec![0; BLOCK_BYTES]);
    loop {
        match encoding::read_some(&mut reader, &mut block).map_err(&on_failure)? {
            0 => return Ok(copy.into()),
            read => copy.write_all(&block[..read]).map_err(no_room)?,
        }
    }
}

pub fn no_room(cause: io::Error) -> Error {
    let folder = std::env::temp_dir();
    Error::io(
        Code::IoWrite,
        &format!("cannot keep a copy of the input in {}", folder.display()),
        cause,
    )
    .with_help(
        "the input is read twice: name a plain file instead, or set TMPDIR to a folder with room",
    )
}

impl From<SpooledTempFile> for Bytes {
    fn from(copy: SpooledTempFile) -> Self {
        match copy.into_inner() {
            SpooledData::InMemory(bytes) => Self::Memory(bytes.into_inner().into()),
            SpooledData::OnDisk(file) => Self::File(file.into()),
        }
    }
}
