//! What the checker may use, and its errors.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::Error;
use crate::report::{Code, LineBuf, size};

/// The limits of one check.
pub struct Budget<'a> {
    pub threads: usize,
    pub memory: usize,
    pub used: AtomicUsize,
    /// How many layers are checked.
    pub done: AtomicUsize,
    /// Called often with that number. An error stops the check.
    pub watch: &'a (dyn Fn(usize) -> Result<(), Error> + Sync),
}

impl Budget<'_> {
    pub(super) fn take(&self, bytes: usize) -> Result<(), Error> {
        if self.used.fetch_add(bytes, Relaxed).saturating_add(bytes) > self.memory {
            return Err(self.exceeded());
        }
        (self.watch)(self.done.load(Relaxed))
    }

    pub(super) fn give_back(&self, bytes: usize) {
        self.used.fetch_sub(bytes, Relaxed);
    }

    pub(super) fn exceeded(&self) -> Error {
        let message = format!("the check needs more memory than {}", size(self.memory as u64));
        Error::new(Code::LimitMemory, message).with_help("raise --memory")
    }
}

/// Fails with the reason `otherwise` unless the claim `holds`.
pub fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(fails(&otherwise())) }
}

pub fn fails(reason: &str) -> Error {
    Error::new(Code::GameFalseClaim, format!("a claim fails: {reason}"))
        .with_help("the certificate proves nothing about its position")
}

pub fn too_large(what: &str) -> Error {
    Error::new(Code::LimitCertificate, format!("the checker does not take {what}"))
        .with_help("the certificate is neither accepted nor refuted")
}

/// Points an error at the line that was being checked.
pub fn at(line: &LineBuf) -> impl Fn(Error) -> Error {
    |error| error.with_labels([line.as_line().label_all("this claim")])
}
