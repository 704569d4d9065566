//! Which files a layout is for.

use std::path::Path;

/// With no list, it is for every file.
#[derive(Clone, Default, PartialEq)]
pub struct Scope {
    /// Patterns for the end of a path, with `*` and `?`. One must fit.
    pub files: Vec<String>,
    /// All the names in the header, in any order.
    pub headers: Vec<String>,
    /// Some of the paths in a file of JSON.
    pub paths: Vec<String>,
}

impl Scope {
    pub fn has_path(&self, path: &Path) -> bool {
        self.files.is_empty() || self.files.iter().any(|pattern| fits(pattern, path))
    }

    /// Whether it goes by what is in a file.
    pub fn has_names(&self) -> bool {
        !self.headers.is_empty() || !self.paths.is_empty()
    }

    /// Whether it is for a file that has the headers and the paths of `file`. Another source may
    /// have the same headers and more, so a table must have just these.
    pub fn fits_names(&self, file: &Self) -> bool {
        let are_among =
            |names: &[String], all: &[String]| names.iter().all(|own| all.contains(own));
        are_among(&self.headers, &file.headers)
            && are_among(&file.headers, &self.headers)
            && are_among(&self.paths, &file.paths)
    }

    /// Whether a file that `other` is for may have these names too.
    pub fn may_fit_file_of(&self, other: &Self) -> bool {
        !self.has_names()
            || !self.headers.is_empty() && self.headers == other.headers
            || self.paths.iter().any(|path| other.paths.contains(path))
    }

    /// Of several that fit a file, the greatest is taken.
    pub fn strictness(&self) -> (bool, usize) {
        (!self.files.is_empty(), self.headers.len() + self.paths.len())
    }
}

/// The widest pattern that fits `path` and none of the `rivals`. Numbers in a name mostly count
/// months or exports, so any will do for them.
pub fn pattern_for(path: &Path, rivals: &[&Path]) -> String {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    let ends = (0..parts.len()).rev().map(|from| parts[from..].join("/"));
    let with_any_numbers = |end: String| {
        let mut letters: Vec<char> =
            end.chars().map(|c| if c.is_ascii_digit() { '*' } else { c }).collect();
        letters.dedup_by(|a, b| *a == '*' && *b == '*');
        String::from_iter(letters)
    };
    let mut all = ends.clone().map(with_any_numbers).chain(ends);
    all.find(|pattern| !rivals.iter().any(|rival| fits(pattern, rival))).unwrap_or(parts.join("/"))
}

fn fits(pattern: &str, path: &Path) -> bool {
    let mut parts = path.iter().rev();
    pattern
        .rsplit('/')
        .filter(|own| !own.is_empty())
        .all(|own| parts.next().is_some_and(|part| fits_name(own, &part.to_string_lossy())))
}

fn fits_name(pattern: &str, name: &str) -> bool {
    let name: Vec<char> = name.chars().collect();
    // For each length, whether the pattern so far fits that much of the name.
    let mut fitting: Vec<bool> = (0..=name.len()).map(|length| length == 0).collect();
    for sign in pattern.chars() {
        fitting = match sign {
            '*' => (0..=name.len()).map(|length| fitting[..=length].contains(&true)).collect(),
            _ => {
                let longer = fitting
                    .iter()
                    .zip(&name)
                    .map(|(&fits, &own)| fits && (sign == own || sign == '?'));
                [false].into_iter().chain(longer).collect()
            }
        };
    }
    fitting[name.len()]
}
