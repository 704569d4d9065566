//! Compares our music files with independent readers.
