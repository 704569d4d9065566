//! The path that names a column of JSON, as messages write it and as users may.

use crate::report::visible;

/// `key` as one step of a path. It is quoted if it could be taken for anything else.
pub fn written_key(key: &str) -> String {
    if !key.is_empty() && !key.contains(['.', '[', ']', '"', '*', '\\']) && visible(key) == key {
        return key.to_owned();
    }
    let written = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if visible(letter.to_string()).chars().eq([letter]) => letter.to_string(),
        _ => letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
    };
    format!("\"{}\"", key.chars().map(written).collect::<String>())
}

/// The keys of `path` in lower case, without the marks that jq and JSONPath put between them.
pub fn words(path: &str) -> Vec<String> {
    let path = visible(path).replace("[*]", "").to_lowercase();
    let words = path.strip_prefix("$.").or(path.strip_prefix("$[")).unwrap_or(&path);
    let words = words.split(['.', '[', ']', '"', '\'']).map(str::trim);
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Whether the `wanted` words, in which `*` is any one, are those of a path.
pub fn is_same(wanted: &[String], path: &[String]) -> bool {
    wanted.len() == path.len() && wanted.iter().zip(path).all(|(one, own)| one == "*" || one == own)
}

/// Whether `wanted` means `path`. It may leave out each `*`, and if `may_be_end` the first keys.
pub fn is_meant(wanted: &str, path: &str, may_be_end: bool) -> bool {
    let (wanted, whole) = (words(wanted), words(path));
    let keys = whole.iter().filter(|word| *word != "*").cloned().collect();
    [whole, keys].iter().any(|path| {
        let skipped = if may_be_end { path.len().saturating_sub(wanted.len().max(1)) } else { 0 };
        is_same(&wanted, &path[skipped..])
    })
}
