//! The stave cipher.

mod ascii;
