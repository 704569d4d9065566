//! From a file as it is stored to text in which ASCII is itself.

use std::io::Write;

use encoding_rs::{DecoderResult, Encoding, UTF_16BE, UTF_16LE};
use tempfile::SpooledTempFile;

use super::bytes::{BLOCK_BYTES, Bytes, MEMORY_BYTES};
use super::origin::{Origin, Purpose};
use crate::Error;
use crate::report::Code;
use crate::source::encoding;

/// What the user says about how a file is stored.
#[derive(Clone, Default)]
pub struct Unpacking {
    pub encoding: Option<&'static Encoding>,
    pub sheets: Vec<String>,
    pub purpose: Purpose,
    /// Whether it must be a workbook, or must not.
    pub is_workbook: Option<bool>,
}

pub(super) struct Unpacked {
    pub text: Bytes,
    /// The workbook that the text is a sheet of.
    pub workbook: Option<Bytes>,
}

/// The text of a file, or of each sheet that is to be read. There is at least one.
pub(super) fn texts(bytes: Bytes, unpacking: &Unpacking) -> Result<Vec<(Unpacked, Origin)>, Error> {
    let head_of = |bytes: &Bytes| encoding::read_head(&mut bytes.reader()).map_err(Error::reading);
    let (mut origin, head) =
        (Origin { purpose: unpacking.purpose, ..Origin::default() }, head_of(&bytes)?);
    #[cfg(feature = "gzip")]
    let (bytes, head) = match head.starts_with(super::gzip::START) {
        true => {
            let unpacked = super::gzip::unpack(&bytes)?;
            let head = head_of(&unpacked)?;
            origin.is_gzip = true;
            (unpacked, head)
        }
        false => (bytes, head),
    };
    #[cfg(feature = "workbook")]
    if unpacking.is_workbook.unwrap_or(super::origin::is_workbook(&head)) {
        let sheets = super::super::workbook::read(&bytes, &unpacking.sheets, unpacking.purpose)?;
        let unpacked = |(text, sheet)| {
            let origin = Origin { sheet: Some(sheet), ..origin.clone() };
            (Unpacked { text, workbook: Some(bytes.clone()) }, origin)
        };
        return Ok(sheets.into_iter().map(unpacked).collect());
    }
    let is_utf16 = |encoding: &&'static Encoding| [UTF_16LE, UTF_16BE].contains(encoding);
    let given = unpacking.encoding.filter(is_utf16);
    if given.is_none() {
        encoding::sniff(&head)?;
    }
    let (marked, mark_length) = Encoding::for_bom(&head).unzip();
    origin.byte_order_mark = head[..mark_length.unwrap_or(0)].to_vec();
    origin.utf16 = marked.or(given).filter(is_utf16);
    let (text, start) = match origin.utf16 {
        Some(encoding) => (from_utf16(&bytes, encoding)?, 0),
        None => (bytes, origin.byte_order_mark.len() as u64),
    };
    Ok(vec![(Unpacked { text, workbook: None }, Origin { start, ..origin })])
}

/// Damage is refused, as writing the file back would make a replacement character final.
fn from_utf16(bytes: &Bytes, encoding: &'static Encoding) -> Result<Bytes, Error> {
    let (mut reader, mut decoder) = (bytes.reader(), encoding.new_decoder_with_bom_removal());
    let (mut block, mut text) = (vec![0; BLOCK_BYTES], vec![0; 2 * BLOCK_BYTES]);
    let mut copy = SpooledTempFile::new(MEMORY_BYTES);
    loop {
        let read = encoding::read_some(&mut reader, &mut block).map_err(Error::reading)?;
        let (result, _, written) =
            decoder.decode_to_utf8_without_replacement(&block[..read], &mut text, read == 0);
        if result != DecoderResult::InputEmpty {
            let message = "the input starts as UTF-16, but is cut short or damaged";
            let error = Error::new(Code::InputEncoding, message).at_start();
            return Err(error.with_help("open it in an editor and save it again"));
        }
        copy.write_all(&text[..written]).map_err(super::bytes::no_room)?;
        if read == 0 {
            return Ok(copy.into());
        }
    }
}
