//! Unpacks gzip, up to a limit.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use super::bytes::{Bytes, Cursor, copied};
use crate::report::{Code, size};
use crate::{Error, limits};

pub const START: &[u8] = b"\x1F\x8B";

pub(super) fn unpack(packed: &Bytes) -> Result<Bytes, Error> {
    let mut unpacker = Unpacker { decoder: MultiGzDecoder::new(packed.reader()), given: 0 };
    let unpacked = copied(&mut unpacker, damaged)?;
    if unpacker.is_past_limit() {
        let (bytes, ratio) = (size(limits::UNPACKED_BYTES), limits::UNPACKED_RATIO);
        let message = format!("the file unpacks to more than {bytes}, at over {ratio} to 1");
        return Err(Error::new(Code::LimitUnpacked, message)
            .with_help("if it is meant to, unpack it first: a plain file may be of any size")
            .at_start());
    }
    Ok(unpacked)
}

/// Ends early at the limit. That is of the bytes read so far, so a large bomb stops as soon as a
/// small one.
struct Unpacker<'a> {
    decoder: MultiGzDecoder<Cursor<'a>>,
    given: u64,
}

impl Unpacker<'_> {
    fn is_past_limit(&self) -> bool {
        let taken = self.decoder.get_ref().offset;
        self.given > limits::UNPACKED_BYTES.max(taken.saturating_mul(limits::UNPACKED_RATIO))
    }
}

impl Read for Unpacker<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = if self.is_past_limit() { 0 } else { self.decoder.read(buffer)? };
        self.given += read as u64;
        Ok(read)
    }
}

fn damaged(cause: io::Error) -> Error {
    Error::io(Code::InputDamaged, "the gzip file is cut short or damaged", cause)
        .with_help("copy or download it again")
        .at_start()
}
