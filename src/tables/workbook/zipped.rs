//! Opens the workbooks that are zip archives: xlsx and ods.

use std::io::{self, BufReader, Read, Seek};

use calamine::{Ods, OdsError, Reader, Sheets, Xlsx};
use foldhash::HashMap;
use zip::ZipArchive;

use super::errors::{self, damaged};
use super::ods;
use super::outline::{self, Outline};
use crate::Error;

enum Format {
    Xlsx,
    OpenDocument,
}

/// Fills in the `outlines` of an xlsx file.
pub fn open<R: Read + Seek>(
    mut file: R,
    outlines: &mut HashMap<String, Outline>,
) -> Result<Sheets<R>, Error> {
    let mut archive = ZipArchive::new(&mut file).map_err(damaged)?;
    let format = format_of(&archive)?;
    check_unpacked_size(&mut archive)?;
    match format {
        Format::Xlsx => {
            *outlines = outline::read(&mut archive)?;
            Xlsx::new(file).map(Sheets::Xlsx).map_err(damaged)
        }
        Format::OpenDocument => {
            // An encrypted file may lack this part. calamine says so below.
            if let Ok(content) = archive.by_name("content.xml") {
                ods::check(BufReader::new(content))?;
            }
            Ods::new(file).map(Sheets::Ods).map_err(|cause| match cause {
                OdsError::Password => errors::encrypted(),
                OdsError::InvalidMime(_) => errors::other_document(),
                OdsError::Io(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => {
                    // The name of its type is shorter than a spreadsheet's.
                    errors::other_document()
                }
                cause => damaged(cause),
            })
        }
    }
}

fn format_of(archive: &ZipArchive<impl Read + Seek>) -> Result<Format, Error> {
    let names: Vec<String> =
        archive.file_names().flatten().map(|name| name.to_ascii_lowercase()).collect();
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    if has("mimetype") && has("meta-inf/manifest.xml") {
        Ok(Format::OpenDocument)
    } else if !has("[content_types].xml") {
        Err(errors::unsupported("a zip archive", "unpack it, and name a file from it"))
    } else if has("xl/workbook.bin") {
        Err(errors::unsupported("a binary xlsb workbook", "save it as xlsx"))
    } else if names.iter().any(|name| name.starts_with("xl") || name.ends_with("workbook.xml")) {
        Ok(Format::Xlsx)
    } else {
        Err(errors::other_document())
    }
}

/// Unpacks every part, as the sizes that an archive states may be untrue. That also tests the
/// checksums, which calamine does not read far enough to do.
fn check_unpacked_size(archive: &mut ZipArchive<impl Read + Seek>) -> Result<(), Error> {
    let mut stated: u64 = 0;
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index).map_err(damaged)?;
        if part.encrypted() {
            return Err(errors::encrypted());
        }
        stated = stated.saturating_add(part.size());
    }
    errors::check_bytes(stated)?;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(damaged)?;
        // `zip` stops a part as soon as it outgrows its stated size, and says so only in words.
        io::copy(&mut part, &mut io::sink()).map_err(|cause| {
            let is_larger = cause.to_string().contains("larger than its declared");
            if is_larger { errors::larger_than_stated() } else { damaged(cause) }
        })?;
    }
    Ok(())
}
