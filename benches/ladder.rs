//! Times the game search.

fn main() {}
