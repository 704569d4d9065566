//! Tells a file that this program wrote, and that nothing has changed since, from any other.
//!
//! The fraction of a second in its time of modification is set to a checksum. So the seal needs no
//! file of its own, moves with the file, and is broken by any edit.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// NTFS keeps times to this many nanoseconds.
const TICK: u64 = 100;
const TICKS_A_SECOND: u64 = 1_000_000_000 / TICK;

/// The seal of one source's copies.
#[derive(Clone, Copy)]
pub struct Seal(u64);

impl Seal {
    /// It goes by where `source` is as seen from `copy`, so a folder that holds both may move.
    pub fn of_copy(source: &Path, copy: &Path) -> Self {
        let folder = |path: &Path| {
            let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
            parent.unwrap_or(Path::new(".")).canonicalize().unwrap_or_default()
        };
        let (from, to) = (folder(source), folder(copy));
        let shared = from.iter().zip(&to).take_while(|(own, other)| own == other).count();
        let names = from.iter().skip(shared).chain(source.file_name());
        Self(names.fold(0, |sum, name| checksum(sum, name.as_encoded_bytes())))
    }

    /// For a copy of just one `part` of the source, such as a sheet.
    pub fn of_part(self, part: &str) -> Self {
        Self(checksum(self.0, part.as_bytes()))
    }

    pub(super) fn is_on(self, file: &Metadata) -> bool {
        let time = file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        time.is_some_and(|time| time == self.time(time.as_secs(), file.len()))
    }

    /// `file` must be complete. A file system that cannot keep the seal is no error.
    pub(super) fn put_on(self, file: &File) -> io::Result<()> {
        let length = file.metadata()?.len();
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        // Build tools complain of a time in the future.
        let seconds = now.as_secs().saturating_sub((self.time(now.as_secs(), length) > now).into());
        _ = file.set_modified(UNIX_EPOCH + self.time(seconds, length));
        Ok(())
    }

    /// The fraction is never 0, which is what archives and coarse file systems give every file.
    fn time(self, seconds: u64, length: u64) -> Duration {
        let sum = checksum(checksum(self.0, &seconds.to_le_bytes()), &length.to_le_bytes());
        Duration::new(seconds, ((1 + sum % (TICKS_A_SECOND - 1)) * TICK) as u32)
    }
}

/// Later releases must compute the same, which the standard library's hashers do not promise.
fn checksum(start: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(start, |sum, &byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
}
