//! Measures how often cracking is right.

fn main() {}
