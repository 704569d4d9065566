//! Takes the bytes of a converted table: for a file, for a gzipped one, or for a terminal.

use std::io::Write;

use crate::Error;
use crate::output::Output;

pub enum Sink {
    Plain(Output),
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

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        match self {
            Self::Plain(out) if out.is_terminal() => {
                out.write_for_terminal(bytes).map_err(|cause| out.failed(cause))
            }
            Self::Plain(out) => out.write_all(bytes).map_err(|cause| out.failed(cause)),
            #[cfg(feature = "gzip")]
            Self::Gzip(packer) => {
                packer.write_all(bytes).map_err(|cause| packer.get_ref().failed(cause))
            }
        }
    }

    pub fn finish(self) -> Result<(), Error> {
        match self {
            Self::Plain(out) => out.finish(),
            #[cfg(feature = "gzip")]
            Self::Gzip(mut packer) => {
                packer.try_finish().map_err(|cause| packer.get_ref().failed(cause))?;
                packer.finish().map_err(Error::writing)?.finish()
            }
        }
    }
}
