//! Dates in JSON, in text, and in files that must be unpacked.

mod json;
mod packed;
mod tables;
mod text;
mod tidy;
mod workbooks;

use pretty_assertions::StrComparison;

use crate::support::unriddle;

/// `text` with each `«before→after»` as the one, and as the other.
fn before_and_after(text: &str) -> (String, String) {
    let pieces = || text.split(['«', '→', '»']).enumerate();
    let side = |left_out| pieces().filter(move |(at, _)| at % 3 != left_out).map(|(_, text)| text);
    (side(2).collect(), side(1).collect())
}

/// Converts each of `files` with its flags, and reports all that come out wrong together.
fn assert_converted<'a>(flags: &str, files: impl IntoIterator<Item = (&'a str, &'a str)>) {
    let failure = |(own_flags, text): (&str, &str)| {
        let (before, after) = before_and_after(text);
        let run = unriddle(&format!("dates convert {flags} {own_flags}")).stdin(before).finish();
        let actual = run.text();
        (actual != after).then(|| format!("{}{}", StrComparison::new(&after, &actual), run.stderr))
    };
    let failures: Vec<String> = files.into_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{} failures\n\n{}", failures.len(), failures.join("\n\n"));
}
