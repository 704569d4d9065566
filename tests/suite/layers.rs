//! The invariants of `docs/architecture.md` that concern what imports what.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use pretty_assertions::assert_eq;

use crate::support::{files_under, repository};

/// A module, as the names that lead to it from the crate's root.
type Module = Vec<String>;

/// Each folder or file at the top of `src/`, and the others that it may import.
const LAYERS: [(&str, &str); 13] = [
    ("limits", ""),
    ("machine", ""),
    ("panics", ""),
    ("report", ""),
    ("threads", ""),
    ("source", "limits report threads"),
    ("dates", "limits report source"),
    ("staves", "limits panics report source"),
    ("game", "limits machine report source"),
    ("output", "report"),
    ("tables", "limits machine report threads source output dates"),
    ("cli", "limits report source output dates staves game tables"),
    ("dump", "report source dates staves game tables"),
];

/// The code of each module, without its comments and its unit tests.
fn sources() -> BTreeMap<Module, String> {
    let root = repository("src");
    let module = |path: &Path| -> Module {
        let below = path.strip_prefix(&root).unwrap().with_extension("");
        let names = below.iter().map(|name| name.to_str().unwrap().to_owned());
        names.filter(|name| name != "mod" && name != "lib").collect()
    };
    let code = |path: &Path| {
        let text = std::fs::read_to_string(path).unwrap().replace("#[cfg(test)]\nmod tests;", "");
        let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
        lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
    };
    let files = files_under(&root).into_iter().filter(|path| {
        path.extension().is_some_and(|extension| extension == "rs")
            && !path.ends_with("tests.rs")
            && !path.ends_with("main.rs")
    });
    files.map(|path| (module(&path), code(&path))).collect()
}

/// The paths of the `use` tree at the start of `text`, each after `prefix`, and the rest.
fn expand<'a>(prefix: &[String], text: &'a str, paths: &mut Vec<Module>) -> &'a str {
    let text = text.trim_start();
    let end = text.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap_or(text.len());
    let names = text[..end].split("::").filter(|name| !name.is_empty()).map(str::to_owned);
    let path: Module = prefix.iter().cloned().chain(names).collect();
    let Some(mut rest) = text[end..].strip_prefix('{').filter(|_| text[..end].ends_with("::"))
    else {
        paths.extend((end > 0).then_some(path));
        return &text[end..];
    };
    loop {
        rest = expand(&path, rest, paths);
        let at = rest.find([',', '}']).unwrap();
        if rest[at..].starts_with('}') {
            return &rest[at + 1..];
        }
        rest = &rest[at + 1..];
    }
}

/// Every path in `code` that starts within the crate, and whether it is only exported again.
fn paths(module: &Module, code: &str, all: &BTreeMap<Module, String>) -> Vec<(Module, bool)> {
    let mut found = Vec::new();
    for (at, _) in code.match_indices("::") {
        let start = code[..at].trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len();
        let (before, first) = (&code[..start], &code[start..at]);
        let is_child = all.contains_key(&[&module[..], &[first.to_owned()]].concat());
        let is_in_use = before.rsplit([';', '(']).next().unwrap().contains("use ");
        let is_inner = before.ends_with(':') || is_in_use && !before.ends_with("use ");
        // Within a module that is written inline, `super` is the file itself.
        let is_inline = first == "super" && before.ends_with("    use ");
        if is_inner || is_inline || !is_child && !["crate", "super", "self"].contains(&first) {
            continue;
        }
        let mut written = Vec::new();
        expand(&[], &code[start..], &mut written);
        let is_export = before.ends_with("pub use ") || before.ends_with(") use ");
        for path in written {
            let mut absolute = module.clone();
            for name in path {
                match &*name {
                    "crate" => absolute.clear(),
                    "super" => _ = absolute.pop(),
                    "self" => {}
                    _ => absolute.push(name),
                }
            }
            found.push((absolute, is_export));
        }
    }
    found
}

/// For each module, those that define what it names. An export is followed to its origin.
fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let all = sources();
    let named: BTreeMap<_, _> =
        all.iter().map(|(module, code)| (module.clone(), paths(module, code, &all))).collect();
    let origin = |mut path: Module| loop {
        let depth = (0..=path.len()).rfind(|&depth| all.contains_key(&path[..depth])).unwrap();
        let mut exports = named[&path[..depth]].iter().filter(|(_, is_export)| *is_export);
        match exports.find(|(export, _)| export.last() == path.get(depth)) {
            Some((export, _)) => path.clone_from(export),
            None => return path[..depth].to_vec(),
        }
    };
    let of = |(module, paths): (&Module, &Vec<(Module, bool)>)| {
        let used = paths.iter().filter(|(_, is_export)| !is_export);
        let origins = used.map(|(path, _)| origin(path.clone()));
        (module.clone(), origins.filter(|other| other != module).collect())
    };
    named.iter().map(of).collect()
}

#[test]
fn each_folder_imports_only_the_layers_below_it() {
    let mut strays = Vec::new();
    for (module, used) in imports().iter().filter(|(module, _)| !module.is_empty()) {
        let (_, allowed) = LAYERS.iter().find(|(layer, _)| *layer == module[0]).unwrap();
        let is_allowed = |top: &String| *top == module[0] || allowed.split(' ').any(|a| a == top);
        let others = used.iter().filter(|other| !other.first().is_some_and(is_allowed));
        strays.extend(others.map(|other| format!("{} -> {}", module.join("/"), other.join("/"))));
    }
    assert_eq!(strays, [""; 0]);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let imports = imports();
    assert!(imports.values().map(BTreeSet::len).sum::<usize>() > imports.len());
    let reach = |start: &Module| {
        let (mut reached, mut next) = (BTreeSet::new(), Vec::from_iter(&imports[start]));
        while let Some(module) = next.pop() {
            next.extend(imports[module].iter().filter(|_| !reached.contains(module)));
            reached.insert(module);
        }
        reached
    };
    let reached: BTreeMap<_, _> = imports.keys().map(|module| (module, reach(module))).collect();
    let in_circles = imports.iter().flat_map(|(module, used)| {
        let back = used.iter().filter(|other| reached[other].contains(module));
        back.map(|other| format!("{} -> {}", module.join("/"), other.join("/")))
    });
    assert_eq!(in_circles.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_checker_shares_no_code_with_the_searches() {
    let is_own = |module: &Module| {
        let name = module.join("/");
        name.starts_with("game/checker") || name == "game/syntax/certificate"
    };
    let imports = imports();
    let used = imports.iter().filter(|(module, _)| is_own(module)).flat_map(|(_, used)| used);
    let (own, others): (Vec<_>, Vec<_>) =
        used.filter(|module| module[0] == "game").partition(|module| is_own(module));
    assert!(!own.is_empty());
    assert_eq!(others, Vec::<&Module>::new());
}

#[test]
fn only_the_program_has_flags_or_standard_output() {
    let is_stray = |(module, code): &(Module, String)| {
        let words = ["clap", "ExitCode", "stderr()", "println!"];
        module.first().is_none_or(|top| top != "cli") && words.iter().any(|w| code.contains(w))
    };
    let strays: Vec<_> = sources().into_iter().filter(is_stray).map(|(name, _)| name).collect();
    assert_eq!(strays, Vec::<Module>::new());
}

#[test]
fn features_gate_whole_folders_and_no_code_is_dead() {
    // The kinds of file are folders, and the files that pick among them name each.
    let may_gate = [
        "",
        "tables",
        "tables/open",
        "tables/sink",
        "tables/store",
        "tables/store/unpack",
        "staves/notation",
        "staves/notation/medium",
    ];
    let is_stray = |(name, code): &(String, String)| {
        code.contains("dead_code") || code.contains("(feature = ") && !may_gate.contains(&&**name)
    };
    let all = sources().into_iter().map(|(module, code)| (module.join("/"), code));
    assert_eq!(all.filter(is_stray).map(|(name, _)| name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn nothing_branches_on_the_text_of_a_code() {
    let branches = |code: &str| {
        let forms = ["error.code() ==", "error.code() !=", "match error.code()", "&error.code())"];
        forms.iter().any(|form| code.contains(form))
    };
    let strays: Vec<_> = sources().into_iter().filter(|(_, code)| branches(code)).collect();
    assert_eq!(strays.iter().map(|(name, _)| name.join("/")).collect::<Vec<_>>(), [""; 0]);
}
