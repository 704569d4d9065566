//! The README, `docs/` and `--help` say what is true.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use pretty_assertions::assert_eq;

use crate::support::{files_under, repository};

fn pages() -> impl Iterator<Item = PathBuf> {
    let docs = files_under(&repository("docs")).into_iter();
    docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([repository("README.md")])
}

#[test]
fn the_error_page_lists_exactly_the_codes_in_the_source() {
    fn codes(text: &str, quote: char) -> impl Iterator<Item = String> {
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || c == '_')
        };
        let is_code = move |text: &&str| {
            text.split_once("::").is_some_and(|(area, name)| is_name(area) && is_name(name))
        };
        text.split(quote).filter(is_code).map(str::to_owned)
    }
    let source = fs::read_to_string(repository("src/report/code.rs")).unwrap();
    let page = fs::read_to_string(repository("docs/errors.md")).unwrap();
    let first_cells: String = page.lines().filter_map(|row| row.split('|').nth(1)).collect();
    assert_eq!(codes(&first_cells, '`').collect::<BTreeSet<_>>(), codes(&source, '"').collect());
}

#[test]
fn links_between_pages_lead_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let target =
                fs::read_to_string(target).unwrap_or_else(|_| panic!("{}: {link}", page.display()));
            let mut headings = target.lines().filter(|line| line.starts_with('#'));
            let has_anchor = headings.any(|heading| {
                heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-") == anchor
            });
            assert!(anchor.is_empty() || has_anchor, "{}: {link}", page.display());
        }
    }
}

#[cfg(unix)]
mod examples {
    use std::process::{Command, Stdio};

    use super::*;
    use crate::support::unriddle;

    /// Runs a shell command with the program on the path. Returns its success and all its output.
    fn shell(command: &str, folder: &Path) -> (bool, String) {
        let programs = Path::new(env!("CARGO_BIN_EXE_unriddle")).parent().unwrap();
        let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("exec 2>&1; {command}")])
            .env("PATH", path)
            .env_remove("COLUMNS");
        let output = shell.current_dir(folder).stdin(Stdio::null()).output().unwrap();
        (output.status.success(), String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// A line `...` stands for any number of lines.
    fn matches(expected: &[&str], actual: &[&str]) -> bool {
        match (expected.split_first(), actual.split_first()) {
            (Some((&"...", rest)), _) => {
                (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..]))
            }
            (Some((wanted, expected)), Some((line, actual))) => {
                wanted == line && matches(expected, actual)
            }
            (wanted, line) => wanted.is_none() && line.is_none(),
        }
    }

    fn lines(text: &str) -> Vec<&str> {
        text.trim_end().lines().map(str::trim_end).collect()
    }

    #[test]
    fn console_blocks_show_what_the_program_prints() {
        let mut commands = 0;
        for page in pages() {
            let folder = tempfile::tempdir().unwrap();
            std::os::unix::fs::symlink(repository("fixtures"), folder.path().join("fixtures"))
                .unwrap();
            let text = fs::read_to_string(&page).unwrap();
            let blocks =
                text.split("```console").skip(1).filter_map(|rest| rest.split("\n```").next());
            for step in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
                let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
                let (_, actual) = shell(command, folder.path());
                assert!(
                    matches(&lines(expected), &lines(&actual)),
                    "{}: {command}\n{actual}",
                    page.display()
                );
                commands += 1;
            }
        }
        assert!(commands >= 10, "only {commands} commands were found");
    }

    /// The indented lines under `heading` in a help text.
    fn section<'a>(help: &'a str, heading: &str) -> Vec<&'a str> {
        let below = help.lines().skip_while(|line| *line != heading).skip(1);
        below.map_while(|line| line.strip_prefix("  ")).collect()
    }

    fn check_help(command: &str) {
        let help = unriddle(&format!("{command} --help")).output();
        let (examples, folder) = (section(&help, "Examples:"), tempfile::tempdir().unwrap());
        assert!(!examples.is_empty(), "`{command} --help` has no example");
        for example in examples {
            let (is_success, output) = shell(example, folder.path());
            assert!(is_success, "{example}\n{output}");
        }
        let names =
            section(&help, "Commands:").into_iter().filter_map(|line| line.split(' ').next());
        names
            .filter(|name| !["", "help"].contains(name))
            .for_each(|name| check_help(&format!("{command} {name}")));
    }

    #[test]
    fn every_help_has_examples_that_work() {
        check_help("");
    }
}
