//! Runs the ABNF in `grammar/`, so that tests can hold it against the nom parsers.

use abnf::types::{Node, TerminalValues};
use foldhash::HashMap;

/// The core rules of RFC 5234 that the grammars use.
const CORE: &str = "DIGIT = %x30-39\nALPHA = %x41-5A / %x61-7A\nSP = %x20\nHTAB = %x09\n\
                    WSP = SP / HTAB\nLF = %x0A\nCR = %x0D\nDQUOTE = %x22\nVCHAR = %x21-7E\n";

/// For each offset in the text, the number of derivations that end there.
type Ends = Vec<(usize, u64)>;

pub struct Grammar {
    rules: HashMap<String, Node>,
}

impl Grammar {
    pub fn load(name: &str) -> Self {
        Self::load_with(name, "")
    }

    /// `more` has rules that the file leaves to a table.
    pub fn load_with(name: &str, more: &str) -> Self {
        let path = super::repository("grammar").join(name).with_extension("abnf");
        let text = std::fs::read_to_string(path).unwrap() + CORE + more;
        let rules = abnf::rulelist(&text).unwrap_or_else(|error| panic!("{name}.abnf: {error}"));
        Self {
            rules: rules.iter().map(|rule| (rule.name().to_owned(), rule.node().clone())).collect(),
        }
    }

    /// In how many ways `rule` derives all of `text`.
    pub fn derivations(&self, rule: &str, text: &str) -> u64 {
        let text: Vec<char> = text.chars().collect();
        let ends = self.advance(&self.rules[rule], &text, Ends::from([(0, 1)]));
        ends.iter().find(|&&(at, _)| at == text.len()).map_or(0, |&(_, ways)| ways)
    }

    pub fn matches(&self, rule: &str, text: &str) -> bool {
        self.derivations(rule, text) > 0
    }

    fn advance(&self, node: &Node, text: &[char], starts: Ends) -> Ends {
        if starts.is_empty() {
            return starts;
        }
        let one = |starts: Ends, accepts: &dyn Fn(char) -> bool| -> Ends {
            let fitting =
                starts.into_iter().filter(|&(at, _)| text.get(at).is_some_and(|&c| accepts(c)));
            fitting.map(|(at, ways)| (at + 1, ways)).collect()
        };
        match node {
            Node::Alternatives(nodes) => nodes
                .iter()
                .map(|node| self.advance(node, text, starts.clone()))
                .fold(Ends::new(), union),
            Node::Concatenation(nodes) => {
                nodes.iter().fold(starts, |at, node| self.advance(node, text, at))
            }
            Node::Repetition { repeat, node } => {
                let (mut ends, mut reached) = (Ends::new(), starts);
                for times in 0..=repeat.max().unwrap_or(text.len()) {
                    if times >= repeat.min().unwrap_or(0) {
                        ends = union(ends, reached.clone());
                    }
                    reached = self.advance(node, text, reached);
                    if reached.is_empty() {
                        break;
                    }
                }
                ends
            }
            Node::Rulename(name) => self.advance(&self.rules[name], text, starts),
            Node::Group(node) => self.advance(node, text, starts),
            Node::Optional(node) => union(self.advance(node, text, starts.clone()), starts),
            Node::String(literal) => literal.value().chars().fold(starts, |at, wanted| {
                one(at, &|c| {
                    c == wanted || !literal.is_case_sensitive() && c.eq_ignore_ascii_case(&wanted)
                })
            }),
            Node::TerminalValues(TerminalValues::Range(low, high)) => {
                one(starts, &|c| (*low..=*high).contains(&u32::from(c)))
            }
            Node::TerminalValues(TerminalValues::Concatenation(codes)) => {
                codes.iter().fold(starts, |at, &code| one(at, &|c| code == u32::from(c)))
            }
            Node::Prose(prose) => panic!("prose cannot be run: <{prose}>"),
        }
    }
}

fn union(mut all: Ends, more: Ends) -> Ends {
    if all.is_empty() {
        return more;
    }
    for (at, ways) in more {
        match all.binary_search_by_key(&at, |&(at, _)| at) {
            Ok(index) => all[index].1 = all[index].1.saturating_add(ways),
            Err(index) => all.insert(index, (at, ways)),
        }
    }
    all
}

/// `text` itself, and every text one deletion, or one insertion or change from `alphabet`, away.
pub fn mutations(text: &str, alphabet: &str) -> Vec<String> {
    let mut all = vec![text.to_owned()];
    for at in (0..=text.len()).filter(|&at| text.is_char_boundary(at)) {
        let (before, after) = text.split_at(at);
        let mut rest = after.chars();
        all.extend(alphabet.chars().map(|new| format!("{before}{new}{after}")));
        if rest.next().is_some() {
            all.push(format!("{before}{}", rest.as_str()));
            all.extend(alphabet.chars().map(|new| format!("{before}{new}{}", rest.as_str())));
        }
    }
    all
}
