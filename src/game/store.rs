//! The file of `--store`: a log of lost positions that is only appended to, by one run at a time.

use std::fs::{File, TryLockError};
use std::io::{Read, Write};
use std::path::Path;

use super::syntax::store::{HEADER, damaged, header, record};
use crate::report::{Code, size};
use crate::source::{Line, typed_lines};
use crate::{Error, limits};

/// An open store. The system unlocks it when the process ends, however that happens.
pub struct Store {
    file: File,
    name: String,
}

impl Store {
    /// Opens or creates the store, and returns the positions in it.
    pub fn open(path: &Path) -> Result<(Self, Vec<Vec<u32>>), Error> {
        let name = path.display().to_string();
        let open = || {
            let mut file = locked(path)?;
            let positions = read(&mut file)?;
            Ok((Self { file, name: name.clone() }, positions))
        };
        open().map_err(|error: Error| error.in_file(&name))
    }

    /// One write, so that a kill or a full disk can cut off only the last line.
    pub fn append(&mut self, generators: &[u32]) -> Result<(), Error> {
        let numbers: String = generators.iter().map(|number| format!(" {number}")).collect();
        let text = format!("lost{numbers}");
        let line = format!("{text} #{:08x}\n", checksum(text.as_bytes()));
        self.file.write_all(line.as_bytes()).map_err(|cause| unwritten(cause).in_file(&self.name))
    }
}

fn locked(path: &Path) -> Result<File, Error> {
    if path == "-" || path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(Error::new(Code::GameBadStore, "a store must be a plain file")
            .with_help("give --store a name of its own, such as sylver.store"));
    }
    let failed = |cause| Error::io(Code::IoWrite, "cannot open the store", cause);
    let file = File::options().read(true).append(true).create(true).open(path).map_err(failed)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(cause)) => Err(failed(cause)),
        Err(TryLockError::WouldBlock) => {
            Err(Error::new(Code::GameStoreInUse, "another run is using this store")
                .with_help("wait for it to end, or give this run a copy"))
        }
    }
}

/// Reads all positions, and leaves the file ready for the next line.
fn read(file: &mut File) -> Result<Vec<Vec<u32>>, Error> {
    let mut text = Vec::new();
    file.take(limits::STORE_BYTES + 1).read_to_end(&mut text).map_err(Error::reading)?;
    if let Some(rest) = format!("{HEADER}\n").as_bytes().strip_prefix(&text[..]) {
        return file.write_all(rest).map(|()| Vec::new()).map_err(unwritten);
    }
    let contents = parse(&text)?;
    match text.last() {
        Some(b'\n') => Ok(()),
        _ if contents.whole_bytes == text.len() => file.write_all(b"\n"),
        _ => file.set_len(contents.whole_bytes as u64),
    }
    .map_err(unwritten)?;
    Ok(contents.positions)
}

/// What the text of a store holds.
pub struct Contents {
    pub positions: Vec<Vec<u32>>,
    /// Its length without a last line that was cut off.
    whole_bytes: usize,
}

pub fn parse(text: &[u8]) -> Result<Contents, Error> {
    let mut lines = typed_lines(text).peekable();
    lines.next().map_or(Ok(()), header)?;
    if text.len() as u64 > limits::STORE_BYTES {
        let message = format!("the store is larger than {}", size(limits::STORE_BYTES));
        return Err(Error::new(Code::LimitStore, message).with_help("start another store"));
    }
    let mut contents = Contents { positions: Vec::new(), whole_bytes: text.len() };
    while let Some(line) = lines.next() {
        let is_cut_off = lines.peek().is_none() && !text.ends_with(b"\n");
        match position(line) {
            Ok(position) => contents.positions.push(position),
            Err(_) if is_cut_off && is_start_of_record(line.text) => {
                contents.whole_bytes -= line.text.len();
            }
            // Stores may be joined with `cat`.
            Err(_) if line.text.trim_ascii().is_empty() || header(line).is_ok() => {}
            Err(error) => return Err(error),
        }
    }
    Ok(contents)
}

fn position(line: Line<'_>) -> Result<Vec<u32>, Error> {
    let record = record(line)?;
    if checksum(line.slice(record.summed)) != record.checksum {
        return Err(damaged(line.label_all("this does not match its checksum")));
    }
    let playable = |value: u64| u32::try_from(value).ok().filter(|&value| value >= 2);
    let numbers = record.numbers.iter();
    numbers
        .map(|n| playable(n.value).ok_or_else(|| damaged(line.label(n.span, "this is no move"))))
        .collect()
}

/// Whether more text could make a record of this. Only such a line is ever taken away.
fn is_start_of_record(text: &[u8]) -> bool {
    const SAMPLE: &[u8] = b"lost 2 #00000000";
    let completes = |at| record(Line::only(&[text, &SAMPLE[at..]].concat())).is_ok();
    (0..SAMPLE.len()).any(completes)
}

/// CRC-32, as in gzip and PNG.
fn checksum(text: &[u8]) -> u32 {
    let shift = |sum: u32, _| (sum >> 1) ^ (0xEDB8_8320 * (sum & 1));
    !text.iter().fold(u32::MAX, |sum, &byte| (0..8).fold(sum ^ u32::from(byte), shift))
}

fn unwritten(cause: std::io::Error) -> Error {
    Error::io(Code::IoWrite, "cannot write the store", cause)
        .with_help("what it holds is kept; make room, and run the same command again")
}
