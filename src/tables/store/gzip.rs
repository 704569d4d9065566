//! Unpacks gzip, up to a limit.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

use super::bytes::{Bytes, Cursor, copied};
use crate::report::{Code, size};
use crate::{Error, limits};

pub const START: &[u8] = b"\x1F\x8B";

pub(super) fn unpack(packed: &Bytes) -> Result<Bytes, Error> {
    let mut unpacker = Unpacker { packed, decoder: member(packed.reader()), given: 0 };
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
    packed: &'a Bytes,
    decoder: GzDecoder<BufReader<Cursor<'a>>>,
    given: u64,
}

fn member(start: Cursor<'_>) -> GzDecoder<BufReader<Cursor<'_>>> {
    GzDecoder::new(BufReader::with_capacity(32 << 10, start))
}

impl Unpacker<'_> {
    /// Moves on to the next member, if there is one, past the zeros that fill a tape's last block.
    fn start_member(&mut self) -> io::Result<bool> {
        let rest = self.decoder.get_mut();
        while rest.fill_buf()?.first() == Some(&0) {
            rest.consume(1);
        }
        let (unread, taken) = (rest.buffer().len() as u64, rest.get_ref().offset);
        if unread > 0 {
            self.decoder = member(Cursor { bytes: self.packed, offset: taken - unread });
        }
        Ok(unread > 0)
    }

    fn is_past_limit(&self) -> bool {
        let taken = self.decoder.get_ref().get_ref().offset;
        self.given > limits::UNPACKED_BYTES.max(taken.saturating_mul(limits::UNPACKED_RATIO))
    }
}

impl Read for Unpacker<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.is_past_limit() {
            let read = self.decoder.read(buffer)?;
            self.given += read as u64;
            if read > 0 || buffer.is_empty() || !self.start_member()? {
                return Ok(read);
            }
        }
        Ok(0)
    }
}

fn damaged(cause: io::Error) -> Error {
    Error::io(Code::InputDamaged, "the gzip file is cut short or damaged", cause)
        .with_help("copy or download it again")
        .at_start()
}
