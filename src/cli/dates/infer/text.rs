//! The report of `dates infer` for people.

use encoding_rs::UTF_8;

use crate::Error;
use crate::cli::render;
use crate::cli::reporter::style_of;
use crate::dates::infer::{Basis, Group, Inference, Policy, Spelling, Verdict};
use crate::dates::notes::{Note, phrases};
use crate::report::{counted, grouped, joined, shorten};
use crate::tables::judgement::{JudgedColumn, JudgedFile};
use crate::tables::overrides::Kind;
use crate::tables::wording::Wording;

/// Columns that get excerpts. In a wider table the rest get only their summaries.
const COLUMNS_IN_FULL: usize = 50;

/// Kinds of invalid cell that are shown for one column.
const INVALID_KINDS: usize = 3;

pub fn report(wording: &Wording<'_>) -> Result<String, Error> {
    let (judgement, style) = (wording.judgement, style_of(&std::io::stdout()));
    let files = judgement.reported_files();
    let mut text = match judgement.is_pooled() {
        false => {
            files.iter().map(|file| Ok(how_read(file)? + "\n")).collect::<Result<_, Error>>()?
        }
        true => {
            let rows = counted(files.iter().map(|file| file.rows).sum(), "row");
            let noun =
                if files.iter().any(|file| file.has_other_sheets) { "table" } else { "file" };
            format!("{rows} in {}\n", counted(files.len() as u64, noun))
        }
    };
    for (count, (index, column)) in judgement.date_columns().enumerate() {
        text += &summary(wording, index, column);
        if count < COLUMNS_IN_FULL {
            for excerpt in wording.messages(excerpts(wording, index))? {
                text += &format!("\n{}", render::remark(&excerpt, style));
            }
        }
    }
    text.extend(wording.left_alone().iter().map(|line| format!("\n{}\n", line.spelled(wording))));
    Ok(text)
}

fn how_read(file: &JudgedFile<'_>) -> Result<String, Error> {
    let (structure, store) = (&file.structure, &file.table.store);
    let mut parts = vec![structure.in_words(file.rows)];
    parts
        .extend(store.origin.sheet.iter().map(|sheet| format!("sheet `{}`", shorten(&sheet.name))));
    match structure.header {
        Some(offset) => parts.push(format!("header on line {}", file.table.line(offset)?)),
        None if matches!(structure.kind, Kind::Json | Kind::Text) => {}
        None => parts.push("no header".to_owned()),
    }
    let encoding = store.file_encoding();
    parts.extend((encoding != UTF_8).then(|| format!("in {}", encoding.name())));
    Ok(parts.join(", "))
}

fn summary(wording: &Wording<'_>, index: usize, column: &JudgedColumn) -> String {
    let inference = &column.inference;
    let mut text =
        format!("\n{}: {}\n", wording.subjects.all[index].label, inference.verdict.name());
    for group in &inference.groups {
        text += &format!("  layout  {}\n", layout(inference, group));
        if matches!(group.basis, Basis::Neighbour { .. }) || group.year_column.is_some() {
            text += &format!("  proof   {}\n", wording.subjects.grounds(group).spelled(wording));
        }
    }
    if inference.groups.iter().any(|group| !group.patterns.is_empty()) {
        let limits = inference.pattern_limits.iter().map(|&limit| phrases::pattern_limit(limit));
        text.extend(limits.map(|limit| format!("  but     {limit}\n")));
    }
    if let Some((first, last)) = inference.range {
        text += &format!("  range   {first} to {last}\n");
    }
    let [missing, invalid] = [column.missing(), inference.invalid_count()].map(grouped);
    let dates = counted(inference.dates, "date");
    text + &format!("  cells   {dates}, {missing} missing, {invalid} invalid\n")
}

fn layout(inference: &Inference, group: &Group) -> String {
    let mut text = match (group.format.spelling, group.order, &inference.options.format) {
        (_, _, Some(format)) => shorten(format.to_string()),
        (Spelling::Serial, ..) => "serial numbers".to_owned(),
        (_, Some(order), _) if group.patterns.is_empty() => {
            format!("{order}, with no strftime pattern")
        }
        (_, Some(order), _) => format!("{order}, {}", group.patterns.join("  or  ")),
        _ if group.fitting.is_empty() => "no order fits every row".to_owned(),
        _ => {
            let mut orders: Vec<_> =
                group.choices.iter().filter_map(|choice| choice.order).collect();
            orders.dedup();
            joined(orders, "or")
        }
    };
    if inference.groups.len() > 1 {
        let (rows, format) = (counted(group.rows, "row"), phrases::format(group.format));
        text += &format!("  ({rows} {format}: {})", group.verdict.name());
    } else if group.verdict != Verdict::Proved && group.basis != Basis::Open {
        text += "  (the order is proved, the century is not)";
    }
    text
}

/// The rows that rule out each rival order, what is still open, and the first invalid cells.
fn excerpts(wording: &Wording<'_>, column: usize) -> impl Iterator<Item = Note> {
    let invalid = wording.subjects.all[column].inference.invalid.iter().take(INVALID_KINDS);
    let invalid = invalid.map(move |cells| wording.invalid(column, cells));
    let faults = wording.subjects.questions(&[column], Policy::Proof).into_iter().chain(invalid);
    wording.subjects.proofs(column).into_iter().chain(faults.map(Note::into_warning))
}
