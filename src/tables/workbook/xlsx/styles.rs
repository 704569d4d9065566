//! The styles of cells: what each makes of a number, and the new ones that dates need.

use foldhash::HashMap;

use super::package::Package;
use crate::Error;
use crate::tables::workbook::errors::damaged;
use crate::tables::workbook::number_format::Shown;
use crate::tables::workbook::xml::{Element, attribute, number, prefix, rebuilt};

/// For a workbook that has no styles.
const PLAIN: &str = concat!(
    r#"<styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">"#,
    r#"<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2">"#,
    r#"<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>"#,
    r#"</fills><borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>"#,
    r#"<cellXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs>"#,
    r#"<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>"#,
    "</styleSheet>"
);

/// Lower ids are for built-in formats.
const FIRST_OWN_FORMAT: u32 = 164;

pub struct Styles {
    part: String,
    /// For each style, what it makes of a number, and whether its format names the day.
    shown: Vec<(Shown, bool)>,
    /// The index of the new style for each old one and code of a format.
    added: HashMap<(usize, &'static str), usize>,
}

impl Styles {
    pub fn read(package: &Package<'_>) -> Result<Self, Error> {
        let part =
            package.styles.as_ref().map_or(Ok(PLAIN.into()), |own| package.archive.text(own))?;
        let root = Element::root(&part)?;
        let format = |Element { tag, .. }| {
            let code = attribute(&tag, "formatCode")?;
            Some((number(&tag, "numFmtId")?, (Shown::of_code(&code), code.contains(['d', 'D']))))
        };
        let formats: HashMap<u32, _> = root.list("numFmts").filter_map(format).collect();
        let ids = root.list("cellXfs").map(|style| number(&style.tag, "numFmtId").unwrap_or(0));
        let shown = ids
            .map(|id| {
                formats.get(&id).copied().unwrap_or((Shown::of_id(id), matches!(id, 14 | 15 | 22)))
            })
            .collect();
        Ok(Self { part, shown, added: HashMap::default() })
    }

    pub fn shown(&self, style: usize) -> Shown {
        self.shown.get(style).map_or(Shown::Number, |own| own.0)
    }

    pub fn shows_day(&self, style: usize) -> bool {
        self.shown.get(style) == Some(&(Shown::Date, true))
    }

    /// A style that is like `style`, but shows a number in the format `code`.
    pub fn with_format(&mut self, style: usize, code: &'static str) -> usize {
        let next = self.shown.len() + self.added.len();
        *self.added.entry((style, code)).or_insert(next)
    }

    /// The part with the new styles, if there are any.
    pub fn rewritten(&self) -> Result<Option<String>, Error> {
        if self.added.is_empty() {
            return Ok(None);
        }
        let root = Element::root(&self.part)?;
        let (x, old) = (prefix(&root.tag), Vec::from_iter(root.list("cellXfs")));
        let mut formats = Vec::from_iter(root.list("numFmts").map(|own| own.outer.to_owned()));
        let mut styles = Vec::from_iter(old.iter().map(|own| own.outer.to_owned()));
        // Conditional styles have formats of their own, with ids from the same range.
        let conditional = root.list("dxfs").filter_map(|style| style.child("numFmt"));
        let ids =
            root.list("numFmts").chain(conditional).filter_map(|own| number(&own.tag, "numFmtId"));
        let first_id = ids.map(|id| u64::from(id) + 1).fold(FIRST_OWN_FORMAT.into(), u64::max);

        let (mut added, mut codes) = (Vec::from_iter(&self.added), HashMap::default());
        added.sort_by_key(|(_, index)| **index);
        for (&(style, code), _) in added {
            let next = first_id + codes.len() as u64;
            let id = codes.entry(code).or_insert_with(|| {
                formats.push(format!(r#"<{x}numFmt numFmtId="{next}" formatCode="{code}"/>"#));
                next.to_string()
            });
            let model = old.get(style).or(old.first()).ok_or_else(|| damaged("it has no style"))?;
            // The mark of text that was typed after an apostrophe would keep the date text.
            let changes = [("numFmtId", &**id), ("applyNumberFormat", "1"), ("quotePrefix", "")];
            styles.push(rebuilt(&model.tag, &changes, model.inner));
        }
        let list = |name: &str, all: &[String]| {
            format!(r#"<{x}{name} count="{}">{}</{x}{name}>"#, all.len(), all.concat())
        };
        let mut inner = list("numFmts", &formats);
        for child in root.children().filter(|child| !child.is("numFmts")) {
            inner +=
                &if child.is("cellXfs") { list("cellXfs", &styles) } else { child.outer.into() };
        }
        Ok(Some(rebuilt(&root.tag, &[], &inner)))
    }
}
