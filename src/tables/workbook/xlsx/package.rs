//! Finds the parts of a workbook.

use foldhash::HashMap;

use crate::Error;
use crate::tables::workbook::archive::Archive;
use crate::tables::workbook::book::{Outline, Sheet};
use crate::tables::workbook::errors::{self, damaged};
use crate::tables::workbook::xml::{Element, attribute, is_set};

pub const CONTENT_TYPES: &str = "[Content_Types].xml";

/// The end of the main part's type, and the extension that goes with it.
const KINDS: [(&str, &str); 3] = [
    ("sheet.macroEnabled.main+xml", "xlsm"),
    ("template.macroEnabled.main+xml", "xltm"),
    ("spreadsheetml.template.main+xml", "xltx"),
];

/// Each string is the name of a part.
pub struct Package<'a> {
    pub archive: Archive<'a>,
    pub outline: Outline,
    pub main: String,
    /// For each sheet of the outline, unless it is a chart.
    pub sheets: Vec<Option<String>>,
    pub styles: Option<String>,
    pub strings: Option<String>,
    /// Whether it asks to be calculated when it is opened, and may never have been.
    pub may_be_uncalculated: bool,
}

/// What one part says of another.
pub struct Relation {
    pub id: String,
    /// The last word of its type.
    pub kind: String,
    pub part: String,
}

impl<'a> Package<'a> {
    pub fn open(archive: Archive<'a>) -> Result<Self, Error> {
        if archive.has("xl/workbook.bin") {
            return Err(errors::unsupported("a binary xlsb workbook", "save it as xlsx"));
        }
        // Some writers leave out the relation to a part that has its usual name.
        let find = |all: &[Relation], kind: &str, usual: &str| {
            let parts = all.iter().filter(|own| own.kind == kind).map(|own| &*own.part);
            parts.chain([usual]).find(|part| archive.has(part)).map(str::to_owned)
        };
        let main = find(&relations(&archive, "")?, "officeDocument", "xl/workbook.xml");
        let main = main.ok_or_else(errors::other_document)?;
        let (text, related) = (archive.text(&main)?, relations(&archive, &main)?);
        let root = Some(Element::root(&text)?).filter(|root| root.is("workbook"));
        let root = root.ok_or_else(errors::other_document)?;
        let has = |child, name| root.child(child).is_some_and(|own| is_set(&own.tag, name));
        let by_id: HashMap<&str, &Relation> = related.iter().map(|own| (&*own.id, own)).collect();
        let sheet = |Element { tag, .. }| {
            let relation = attribute(&tag, "id").and_then(|id| by_id.get(&*id).copied());
            let name = attribute(&tag, "name").unwrap_or_default().into_owned();
            let is_hidden = attribute(&tag, "state").is_some_and(|state| state != "visible");
            let relation = relation.ok_or_else(|| damaged(format!("it lacks the sheet {name}")));
            // A module of macros is listed as a hidden sheet, and has no part.
            let part = match relation {
                Err(_) if is_hidden => None,
                found => {
                    Some(found?).filter(|own| own.kind == "worksheet").map(|own| own.part.clone())
                }
            };
            Ok((Sheet { name, is_hidden }, part))
        };
        let (named, sheets) = root.list("sheets").map(sheet).collect::<Result<_, Error>>()?;
        let types = archive.text(CONTENT_TYPES)?;
        let is_stale = root.child("calcPr").is_some_and(|own| {
            attribute(&own.tag, "calcCompleted").is_some() && !is_set(&own.tag, "calcCompleted")
        });
        let outline = Outline {
            is_stale,
            extension: KINDS
                .iter()
                .find(|kind| types.contains(kind.0))
                .map_or("xlsx", |kind| kind.1),
            sheets: named,
            is_1904: has("workbookPr", "date1904"),
            is_signed: archive.has_folder("_xmlsignatures/"),
        };
        Ok(Self {
            styles: find(&related, "styles", "xl/styles.xml"),
            strings: find(&related, "sharedStrings", "xl/sharedStrings.xml"),
            may_be_uncalculated: has("calcPr", "fullCalcOnLoad") && !is_stale,
            archive,
            outline,
            main,
            sheets,
        })
    }
}

/// The part that has the relations of `part`.
pub fn relations_part(part: &str) -> String {
    let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
    format!("{folder}_rels/{name}.rels")
}

pub fn relations(archive: &Archive<'_>, part: &str) -> Result<Vec<Relation>, Error> {
    let name = relations_part(part);
    if !archive.has(&name) {
        return Ok(Vec::new());
    }
    let relation = |Element { tag, .. }| {
        Some(Relation {
            id: attribute(&tag, "Id")?.into_owned(),
            kind: attribute(&tag, "Type")?.rsplit('/').next()?.to_owned(),
            part: resolved(part, &attribute(&tag, "Target")?),
        })
    };
    Ok(Element::root(&archive.text(&name)?)?.children().filter_map(relation).collect())
}

/// The part that `target` names, where it stands in the relations of `part`.
pub fn resolved(part: &str, target: &str) -> String {
    let mut steps: Vec<&str> = part.split('/').collect();
    steps.pop();
    for (index, step) in target.split(['/', '\\']).enumerate() {
        match step {
            "" if index == 0 => steps.clear(),
            "" | "." => {}
            ".." => _ = steps.pop(),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}
