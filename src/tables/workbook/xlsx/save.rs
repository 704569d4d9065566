//! Writes a workbook again with its converted dates. Parts that do not change are copied unread.

use std::io::{BufWriter, Write};

use foldhash::HashMap;
use tempfile::SpooledTempFile;
use zip::ZipWriter;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;

use super::package::{CONTENT_TYPES, Package, relations, relations_part, resolved};
use super::position;
use super::sheet::{Editor, Tally};
use super::styles::Styles;
use crate::Error;
use crate::report::{Code, Message, counted, shorten};
use crate::tables::passes::changes::Rewriting;
use crate::tables::store::bytes::{BLOCK_BYTES, Bytes, MEMORY_BYTES, no_room};
use crate::tables::table::Table;
use crate::tables::workbook::archive::Archive;
use crate::tables::workbook::book::{Place, cell_name};
use crate::tables::workbook::edits::Edits;
use crate::tables::workbook::errors::damaged;
use crate::tables::workbook::xml::{DECLARATION, Element, number, prefix, rebuilt};

/// The new workbook, and remarks on it. `sheets` were read from `file`.
pub fn save(
    file: &Bytes,
    sheets: &[(&Table<'_>, Rewriting<'_>)],
) -> Result<(Bytes, Vec<Message>), Error> {
    let package = Package::open(Archive::open(file)?)?;
    let mut editor = Editor {
        styles: Styles::read(&package)?,
        is_1904: package.outline.is_1904,
        has_changes: false,
        as_text: Tally::default(),
        in_headers: Tally::default(),
    };

    let index = |part: &String| package.archive.index(part);
    let mut to_edit = HashMap::default();
    for (table, rewriting) in sheets.iter().filter(|(_, own)| !own.columns.is_empty()) {
        let Some(sheet) = &table.store.origin.sheet else { continue };
        let Some(part) = &package.sheets[sheet.index] else { continue };
        if to_edit.insert(index(part), (part, *table, sheet, rewriting)).is_some() {
            return Err(damaged("two sheets are one part"));
        }
    }
    // These depend on the sheets, and so are written after them.
    let mut may_change = vec![package.main.clone()];
    may_change.extend(match &package.styles {
        Some(styles) => vec![styles.clone()],
        None => vec![CONTENT_TYPES.to_owned(), relations_part(&package.main)],
    });
    let deferred = Vec::from_iter(may_change.iter().map(index));

    let (mut zip, mut archive) =
        (ZipWriter::new(SpooledTempFile::new(MEMORY_BYTES)), package.archive.clone());
    for at in (0..archive.zip.len()).filter(|&at| !deferred.contains(&Some(at))) {
        let Some(&(part, table, sheet, rewriting)) = to_edit.get(&Some(at)) else {
            copy(&mut archive, at, &mut zip)?;
            continue;
        };
        let (headers, edits) =
            (table_headers(&archive, part)?, Edits::new(table, sheet, rewriting)?);
        zip.start_file(part, SimpleFileOptions::default()).map_err(unwritten)?;
        let mut out = BufWriter::with_capacity(BLOCK_BYTES, &mut zip);
        editor.edit(&sheet.name, &headers, archive.events(part)?.verbatim(), edits, &mut out)?;
        out.into_inner().map_err(|failure| no_room(failure.into_error()))?;
    }

    let mut changed =
        editor.styles.rewritten()?.map_or(Ok(Vec::new()), |own| with_styles(&package, own))?;
    let mut is_stale = false;
    for part in package.sheets.iter().flatten().filter(|_| editor.has_changes) {
        is_stale = is_stale || package.has_formulas(part)?;
    }
    if is_stale && !package.may_be_uncalculated {
        changed.push((package.main.clone(), to_be_calculated(&archive.text(&package.main)?)?));
    }
    for part in may_change.iter().filter(|part| changed.iter().all(|(own, _)| own != *part)) {
        index(part).map_or(Ok(()), |at| copy(&mut archive, at, &mut zip))?;
    }
    for (part, root) in changed {
        zip.start_file(part, SimpleFileOptions::default()).map_err(unwritten)?;
        write!(zip, "{DECLARATION}\n{root}").map_err(no_room)?;
    }
    Ok((zip.finish().map_err(unwritten)?.into(), remarks(&editor, is_stale)))
}

fn copy(
    archive: &mut Archive<'_>,
    at: usize,
    zip: &mut ZipWriter<SpooledTempFile>,
) -> Result<(), Error> {
    zip.raw_copy_file(archive.zip.by_index_raw(at).map_err(damaged)?).map_err(unwritten)
}

fn unwritten(cause: ZipError) -> Error {
    if let ZipError::Io(cause) = cause { no_room(cause) } else { damaged(cause) }
}

/// The range of each Excel table on a sheet, if it starts with a header.
fn table_headers(archive: &Archive<'_>, sheet: &str) -> Result<Vec<[Place; 2]>, Error> {
    let mut ranges = Vec::new();
    for table in relations(archive, sheet)?.iter().filter(|own| own.kind == "table") {
        let text = archive.text(&table.part)?;
        let tag = Element::root(&text)?.tag;
        ranges.extend(position::range(&tag).filter(|_| number(&tag, "headerRowCount") != Some(0)));
    }
    Ok(ranges)
}

/// The parts to write so that the workbook has `styles`, each with its root.
fn with_styles(package: &Package<'_>, styles: String) -> Result<Vec<(String, String)>, Error> {
    if let Some(part) = &package.styles {
        return Ok(vec![(part.clone(), styles)]);
    }
    let with_child = |part: String, child: &str| {
        let text = package.archive.text(&part)?;
        let root = Element::root(&text)?;
        let inner = format!("{}<{}{child}/>", root.inner, prefix(&root.tag));
        Ok::<_, Error>((part, rebuilt(&root.tag, &[], &inner)))
    };
    let part = resolved(&package.main, "styles.xml");
    let kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml";
    let role = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/styles";
    Ok(vec![
        with_child(
            CONTENT_TYPES.into(),
            &format!(r#"Override PartName="/{part}" ContentType="{kind}""#),
        )?,
        with_child(
            relations_part(&package.main),
            &format!(r#"Relationship Id="dateStyles" Type="{role}" Target="styles.xml""#),
        )?,
        (part, styles),
    ])
}

/// The root of the main part, asking that all formulas be calculated when it is opened.
fn to_be_calculated(main: &str) -> Result<String, Error> {
    // The schema has these before the calculation's settings, and all else after them.
    const EARLIER: [&str; 4] = ["sheets", "functionGroups", "externalReferences", "definedNames"];
    let root = Element::root(main)?;
    let settings = match root.child("calcPr") {
        Some(old) => rebuilt(&old.tag, &[("calcCompleted", "0"), ("fullCalcOnLoad", "1")], ""),
        None => format!(r#"<{}calcPr calcCompleted="0" fullCalcOnLoad="1"/>"#, prefix(&root.tag)),
    };
    let children = Vec::from_iter(root.children().filter(|child| !child.is("calcPr")));
    let last = children.iter().rposition(|child| EARLIER.iter().any(|name| child.is(name)));
    let mut texts = Vec::from_iter(children.iter().map(|child| child.outer));
    texts.insert(last.map_or(0, |last| last + 1), &settings);
    Ok(rebuilt(&root.tag, &[], &texts.concat()))
}

fn remarks(editor: &Editor, is_stale: bool) -> Vec<Message> {
    let remark = |tally: &Tally, why: &str| {
        let (sheet, place) = tally.first.as_ref()?;
        let (cells, first) = (counted(tally.count, "cell"), cell_name(*place));
        let text = format!("{why}: {cells}, from {first} of sheet `{}`", shorten(sheet));
        Some(Message::new(Code::WorkbookText, &text))
    };
    let stale = "the formulas keep their old results until Excel opens the workbook; in LibreOffice, press Ctrl+Shift+F9";
    let all = [
        remark(&editor.as_text, "written as ISO text, as a real date cannot hold all of it"),
        remark(&editor.in_headers, "left as they are, as they name the columns of an Excel table"),
        is_stale.then(|| Message::new(Code::WorkbookFormulas, stale)),
    ];
    all.into_iter().flatten().collect()
}
