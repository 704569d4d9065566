//! Messages enciphered as notes on ASCII staves.
//!
//! ```
//! let stave = r"
//!       |\
//!       |
//! -----o|--
//!
//! ---------
//!   |\
//! --|\-----
//!  o|
//! ---------
//!
//! ---------";
//! let messages: Vec<String> = unriddle::staves::decode(stave.as_bytes()).collect::<Result<_, _>>()?;
//! assert_eq!(messages, ["AM"]);
//! # Ok::<(), unriddle::Error>(())
//! ```

pub(crate) mod ascii;
pub(crate) mod ast;
mod cipher;

use std::io::Read;

use crate::Error;

/// Reads an optional count and then staves, and yields the message of each.
///
/// It goes on after a malformed stave, so one pass finds every error.
pub fn decode<'r>(reader: impl Read + 'r) -> impl Iterator<Item = Result<String, Error>> {
    ascii::read(reader).map(|stave| cipher::decipher(&stave?))
}
