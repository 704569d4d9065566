//! The paths that a file has, as a tree that all threads add to.
//!
//! Where an object is a map, whose keys are data, all its keys are the one step `*`.

use foldhash::{HashMap, HashSet};

use crate::dates::cell::Look;
use crate::limits;
use crate::tables::columns::{ColumnName, Columns, FileColumn};
use crate::tables::path;

/// A key with more bytes than this is data.
pub const LONGEST_KEY: usize = 256;

/// An object with more keys than this is a map, and so is one with this many records of one kind.
const MOST_KEYS: usize = 1000;
const FEWEST_RECORDS: usize = 8;

/// Once the tree is full, an object with more keys than this is a map too.
const MOST_KEYS_WHEN_FULL: usize = 100;

pub const ROOT: u32 = 0;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step {
    Key(String),
    AnyKey,
    /// An item of an array that is a row of a table.
    Position(u32),
    AnyItem,
}

#[derive(Default)]
struct Node {
    name: String,
    children: HashMap<Step, u32>,
    is_map: bool,
    is_row: bool,
    has_too_many_keys: bool,
}

#[derive(Default)]
pub struct Paths {
    nodes: Vec<Node>,
    name_bytes: usize,
    /// Whether a path was left out for want of room.
    pub is_full: bool,
    /// The names of the objects that are maps, and of the arrays that are rows.
    maps: HashSet<String>,
    rows: HashSet<String>,
    /// The paths that end in `*` only because their keys hold like records.
    pub merged_keys: Vec<String>,
    /// The first key seen that is a date, and not in ISO 8601.
    pub date_in_key: Option<String>,
    /// The keys of each path that the user named.
    wanted: Vec<Vec<String>>,
}

impl Paths {
    pub fn new(wanted: &[String]) -> Self {
        let wanted = wanted.iter().map(|text| path::words(text)).collect();
        let mut paths = Self { wanted, ..Self::default() };
        paths.clear();
        paths
    }

    /// Forgets the tree, but not which of its nodes were maps and rows.
    pub fn clear(&mut self) {
        (self.nodes, self.name_bytes, self.is_full) = (Vec::new(), 0, false);
        self.add(String::new());
    }

    fn add(&mut self, name: String) -> u32 {
        let is_starred = |wanted: &Vec<String>| {
            let own = path::words(&name);
            wanted.get(own.len()).is_some_and(|word| word == "*")
                && path::is_same(&wanted[..own.len()], &own)
        };
        let is_map = self.maps.contains(&name) || self.wanted.iter().any(is_starred);
        self.name_bytes += name.len();
        self.nodes.push(Node {
            is_map,
            is_row: self.rows.contains(&name),
            name,
            ..Node::default()
        });
        self.nodes.len() as u32 - 1
    }

    pub fn is_row(&self, node: u32) -> bool {
        self.nodes[node as usize].is_row
    }

    /// Whether every key of `node` is [`Step::AnyKey`], whatever it is.
    pub fn ignores_keys(&self, node: u32) -> bool {
        self.nodes[node as usize].is_map && self.wanted.is_empty()
    }

    /// The step that `key` is from `parent`. A key that the user named stays itself.
    pub fn key_step(&mut self, parent: u32, key: String) -> Step {
        if self.date_in_key.is_none() && is_other_date(&key) {
            self.date_in_key = Some(key.clone());
        }
        let node = &mut self.nodes[parent as usize];
        let is_data = node.is_map || is_identifier(&key);
        let is_wanted = |key: &str| {
            let own = path::words(key);
            let has = |wanted: &Vec<String>| wanted.windows(own.len()).any(|part| part == own);
            !own.is_empty() && self.wanted.iter().any(has)
        };
        if !self.wanted.is_empty() && is_wanted(&key) {
            return Step::Key(key);
        }
        let step = if is_data { Step::AnyKey } else { Step::Key(key) };
        if node.children.len() >= MOST_KEYS && !node.children.contains_key(&step) && !is_data {
            node.has_too_many_keys = true;
            return Step::AnyKey;
        }
        step
    }

    pub fn position_step(position: u32) -> Step {
        if (position as usize) < MOST_KEYS { Step::Position(position) } else { Step::AnyItem }
    }

    /// The node one `step` below `parent`, unless there is no room for it.
    pub fn child(&mut self, parent: u32, step: Step) -> Option<u32> {
        let node = &self.nodes[parent as usize];
        if let Some(&child) = node.children.get(&step) {
            return Some(child);
        }
        if self.nodes.len() > limits::JSON_PATHS || self.name_bytes > limits::JSON_PATH_BYTES {
            self.is_full = true;
            return None;
        }
        let child = self.add(name_below(&node.name, &step));
        self.nodes[parent as usize].children.insert(step, child);
        Some(child)
    }

    /// The id of the column of `node`, which has a value at `offset`.
    pub fn column(&self, node: u32, offset: u64, columns: &Columns) -> u32 {
        let name = if node == ROOT { "." } else { &self.nodes[node as usize].name };
        let name = ColumnName { number: None, name: name.to_owned() };
        columns.id(FileColumn { name, table: 0, offset, is_chosen: false })
    }

    /// Makes rows of the arrays whose items have this name.
    pub fn add_rows(&mut self, items: &str) {
        self.rows.extend(items.strip_suffix("[]").map(str::to_owned));
    }

    /// Notes the objects that the tree shows to be maps. Returns whether there are any.
    pub fn find_maps(&mut self) -> bool {
        let is_new = |node: &&Node| {
            let is_crowded = self.is_full && node.children.len() > MOST_KEYS_WHEN_FULL;
            !node.is_map && (node.has_too_many_keys || is_crowded || self.holds_like_records(node))
        };
        let found: Vec<_> = self.nodes.iter().filter(is_new).collect();
        let guessed = found.iter().filter(|node| node.children.len() <= MOST_KEYS_WHEN_FULL);
        self.merged_keys.extend(guessed.map(|node| name_below(&node.name, &Step::AnyKey)));
        self.maps.extend(found.iter().map(|node| node.name.clone()));
        !found.is_empty()
    }

    /// Whether `node` has many keys, and some one key is in the object under each.
    fn holds_like_records(&self, node: &Node) -> bool {
        let keyed = node.children.iter().filter(|(step, _)| matches!(step, Step::Key(_)));
        let records = keyed.map(|(_, &child)| self.record(child));
        let is_in_all = |step: &Step| {
            matches!(step, Step::Key(_))
                && records.clone().all(|record| record.children.contains_key(step))
        };
        records.clone().count() >= FEWEST_RECORDS
            && records.clone().next().is_some_and(|first| first.children.keys().any(is_in_all))
    }

    /// The node itself, or that of its items if it is an array.
    fn record(&self, node: u32) -> &Node {
        let node = &self.nodes[node as usize];
        node.children.get(&Step::AnyItem).map_or(node, |&items| &self.nodes[items as usize])
    }
}

fn name_below(parent: &str, step: &Step) -> String {
    // Records have the same paths in a top-level array as they have one to a line.
    let above = if parent == "[]" { "" } else { parent };
    let dot = if above.is_empty() { "" } else { "." };
    match step {
        Step::Key(key) => format!("{above}{dot}{}", path::written_key(key)),
        Step::AnyKey => format!("{above}{dot}*"),
        Step::Position(position) => format!("{above}[{position}]"),
        Step::AnyItem => format!("{parent}[]"),
    }
}

/// Whether `key` is a date that is not in ISO 8601. Most keys fail the first, quick tests.
fn is_other_date(key: &str) -> bool {
    let key = key.as_bytes();
    let has_long_year = key.windows(4).any(|run| run.iter().all(u8::is_ascii_digit));
    let has_mark = key.iter().any(|byte| b"/.- ".contains(byte));
    let is_iso = key.get(4) == Some(&b'-');
    has_mark && !is_iso && (has_long_year || key.contains(&b'/')) && Look::of(key) == Look::Date
}

/// Whether `key` is a number, a date, a hash or a UUID, and so not the name of a field.
fn is_identifier(key: &str) -> bool {
    let is_hash = key.len() >= 16 && key.bytes().all(|b| b.is_ascii_hexdigit() || b == b'-');
    let is_numeric = key.starts_with(|first: char| first.is_ascii_digit())
        && key.bytes().all(|byte| byte.is_ascii_digit() || b"-+_/.: TZ".contains(&byte));
    is_hash || is_numeric
}
