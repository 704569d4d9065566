//! The schemes that come with the program. Each is an ordinary scheme file.

use std::sync::LazyLock;

use super::Scheme;

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("built_in/", $name, ".scheme")))),*] };
}

/// The name and the text of each. None of them may start from another.
pub const BUILT_IN: [(&str, &str); 27] = files!(
    "unriddle",
    "dcode",
    "dcode-2",
    "dcode-3",
    "dcode-4",
    "dcode-5",
    "dcode-6",
    "dcode-7",
    "dcode-8",
    "solfa",
    "wrap",
    "wrap-length",
    "wrap-accidental",
    "wrap-octave",
    "wrap-from-c",
    "names",
    "german",
    "ascii",
    "white-keys",
    "chromatic",
    "porta",
    "white-digits",
    "digits",
    "octal",
    "decimal",
    "morse",
    "bacon"
);

pub fn built_in(name: &str) -> Option<&'static Scheme> {
    static SCHEMES: LazyLock<[Option<Scheme>; BUILT_IN.len()]> =
        LazyLock::new(|| BUILT_IN.map(|(_, text)| Scheme::parse(text).ok()));
    let index = BUILT_IN.iter().position(|entry| entry.0 == name)?;
    SCHEMES[index].as_ref()
}
