//! What all stored bytes are: JSON with a version and a body.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 2;

/// Why two pieces of evidence do not go together, or why stored bytes cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Incompatible {
    /// They were gathered under different options, or for different tables.
    Options,
    /// The bytes have this version, which is from a later release.
    Version(u32),
    /// The bytes are not what they should be.
    Damaged,
}

impl fmt::Display for Incompatible {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Options => f.write_str("the evidence was gathered under different options"),
            Self::Version(n) => {
                write!(f, "the evidence has version {n}; this reads up to {VERSION}")
            }
            Self::Damaged => f.write_str("the bytes are not stored evidence, or are damaged"),
        }
    }
}

impl std::error::Error for Incompatible {}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    body: T,
}

pub fn to_bytes(body: impl Serialize) -> Vec<u8> {
    serde_json::to_vec(&Stored { version: VERSION, body })
        .expect("strings and numbers always serialise")
}

/// The version of `bytes`, if it is known.
pub fn version(bytes: &[u8]) -> Result<u32, Incompatible> {
    match read::<serde::de::IgnoredAny>(bytes)?.version {
        known @ 1..=VERSION => Ok(known),
        other => Err(Incompatible::Version(other)),
    }
}

pub fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Incompatible> {
    version(bytes)?;
    read(bytes).map(|stored| stored.body)
}

fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<Stored<T>, Incompatible> {
    serde_json::from_slice(bytes).map_err(|_| Incompatible::Damaged)
}
