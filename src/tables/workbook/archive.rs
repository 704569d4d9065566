//! The zip archive of an xlsx or ods workbook.

use std::io::{self, Read};
use std::sync::Arc;

use foldhash::HashMap;
use zip::ZipArchive;

use super::errors::{self, damaged};
use super::xml::{self, Events};
use crate::Error;
use crate::tables::store::bytes::{Bytes, Cursor};

/// A copy is cheap, and reads by itself.
#[derive(Clone)]
pub struct Archive<'a> {
    pub zip: ZipArchive<Cursor<'a>>,
    indexes: Arc<HashMap<String, usize>>,
}

impl<'a> Archive<'a> {
    pub fn open(file: &'a Bytes) -> Result<Self, Error> {
        let zip = ZipArchive::new(file.reader()).map_err(damaged)?;
        let named = |index| Some((key(&zip.name_for_index(index)?.ok()?), index));
        let indexes = Arc::new((0..zip.len()).filter_map(named).collect());
        Ok(Self { zip, indexes })
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        self.indexes.get(&key(name)).copied()
    }

    pub fn has(&self, name: &str) -> bool {
        self.index(name).is_some()
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        self.indexes.keys().any(|name| name.starts_with(folder))
    }

    pub fn events(&mut self, name: &str) -> Result<Events<'_>, Error> {
        self.part(name).map(Events::new)
    }

    /// For a part that is small.
    pub fn text(&self, name: &str) -> Result<String, Error> {
        io::read_to_string(self.clone().part(name)?).map_err(damaged)
    }

    fn part(&mut self, name: &str) -> Result<impl Read + '_, Error> {
        let index = self.index(name).ok_or_else(|| damaged(format!("it lacks {name}")))?;
        self.zip.by_index(index).map(xml::decoded).map_err(damaged)
    }

    /// Unpacks every part, as the sizes that an archive states may be untrue, and as a damaged
    /// part must not be copied. That also tests the checksums.
    pub fn check_parts(&mut self) -> Result<(), Error> {
        let mut stated: u64 = 0;
        for index in 0..self.zip.len() {
            let part = self.zip.by_index_raw(index).map_err(damaged)?;
            if part.encrypted() {
                return Err(errors::encrypted());
            }
            stated = stated.saturating_add(part.size());
        }
        errors::check_bytes(stated)?;
        for index in 0..self.zip.len() {
            let mut part = self.zip.by_index(index).map_err(damaged)?;
            // `zip` stops a part as soon as it outgrows its stated size, and says so only in words.
            io::copy(&mut part, &mut io::sink()).map_err(|cause| {
                let is_larger = cause.to_string().contains("larger than its declared");
                if is_larger { errors::larger_than_stated() } else { damaged(cause) }
            })?;
        }
        Ok(())
    }
}

/// Names of parts have no case, and some writers put Windows's slashes in them.
fn key(name: &str) -> String {
    name.replace('\\', "/").trim_start_matches('/').to_ascii_lowercase()
}
