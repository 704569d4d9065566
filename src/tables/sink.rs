//! Takes the bytes of a converted table: for a file, for a gzipped one, or for a terminal.

use std::io::Write;
use std::sync::{Arc, Mutex};

use super::passes::changes::Rewriting;
use super::store::bytes::{BLOCK_BYTES, Bytes};
use super::table::Table;
use crate::Error;
use crate::output::Output;
use crate::report::Message;
use crate::source::encoding;
use crate::threads::lock;

pub enum Sink {
    Plain(Output),
    Memory(Arc<Mutex<Vec<u8>>>),
    #[cfg(feature = "gzip")]
    Gzip(Box<flate2::write::GzEncoder<Output>>),
}

impl Sink {
    pub fn new(out: Output, is_gzip: bool) -> Result<Self, Error> {
        match is_gzip {
            false => Ok(Self::Plain(out)),
            #[cfg(feature = "gzip")]
            true => Ok(Self::Gzip(flate2::write::GzEncoder::new(out, Default::default()).into())),
            #[cfg(not(feature = "gzip"))]
            true => Err(out.failed(std::io::Error::other("this build lacks the gzip feature"))),
        }
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Self::Plain(out) if out.is_terminal())
    }

    /// Whether nobody sees what is written before [`Self::finish`].
    pub fn is_temporary(&self) -> bool {
        match self {
            Self::Plain(out) => out.is_temporary(),
            Self::Memory(_) => false,
            #[cfg(feature = "gzip")]
            Self::Gzip(packer) => packer.get_ref().is_temporary(),
        }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        match self {
            Self::Plain(out) if out.is_terminal() => {
                out.write_for_terminal(bytes).map_err(|cause| out.failed(cause))
            }
            Self::Memory(all) => {
                lock(all).extend_from_slice(bytes);
                Ok(())
            }
            Self::Plain(out) => out.write_all(bytes).map_err(|cause| out.failed(cause)),
            #[cfg(feature = "gzip")]
            Self::Gzip(packer) => {
                packer.write_all(bytes).map_err(|cause| packer.get_ref().failed(cause))
            }
        }
    }

    pub fn copy(&mut self, bytes: &Bytes) -> Result<(), Error> {
        let (mut reader, mut block) = (bytes.reader(), vec![0; BLOCK_BYTES]);
        loop {
            match encoding::read_some(&mut reader, &mut block).map_err(Error::reading)? {
                0 => return Ok(()),
                read => self.write(&block[..read])?,
            }
        }
    }

    /// Writes the workbook that `sheets` were read from, with their dates. Returns remarks on that.
    pub fn write_workbook(
        &mut self,
        sheets: &[(&Table<'_>, Rewriting<'_>)],
    ) -> Result<Vec<Message>, Error> {
        match sheets[0].0.store.workbook()? {
            #[cfg(feature = "workbook")]
            Some(workbook) => {
                let (converted, remarks) = super::workbook::xlsx::save::save(workbook, sheets)?;
                self.copy(&converted).map(|()| remarks)
            }
            _ => Err(super::store::changed()),
        }
    }

    pub fn finish(self) -> Result<(), Error> {
        match self {
            Self::Plain(out) => out.finish(),
            Self::Memory(_) => Ok(()),
            #[cfg(feature = "gzip")]
            Self::Gzip(mut packer) => {
                packer.try_finish().map_err(|cause| packer.get_ref().failed(cause))?;
                packer.finish().map_err(Error::writing)?.finish()
            }
        }
    }
}
