//! Picks the settings for a file, where a layout file has several layouts.

use super::layout::scope::Scope;
use super::overrides::{FileSettings, Kind};
use super::settings::Settings;
use super::sources::Source;
use super::store::Purpose;
use super::table::Table;
use crate::Error;
use crate::report::{Code, joined};

/// The settings for `sources`, which are judged together. `all` has those of each layout, and last
/// those for a file that no layout is for.
pub fn pick<'a>(all: &'a [Settings], sources: &[Source]) -> Result<&'a Settings, Error> {
    let tables = sources.iter().filter(|source| source.is_table);
    let mut each = tables.map(|source| Ok((index_for(all, source)?, source)));
    let Some((index, first)) = each.next().transpose()? else { return Ok(&all[0]) };
    match each.find(|other| !matches!(other, Ok((own, _)) if *own == index)) {
        Some(Ok((_, other))) => {
            let text = format!("{} and {} have different layouts", first.name, other.name);
            Err(Error::new(Code::UsageArguments, text).with_help("leave out --together"))
        }
        Some(Err(error)) => Err(error),
        None => Ok(&all[index]),
    }
}

fn index_for(all: &[Settings], source: &Source) -> Result<usize, Error> {
    // Layouts mostly open a file in the same way, and then it is opened once.
    let mut opened: Vec<(&FileSettings, Result<Scope, Error>)> = Vec::new();
    let mut fitting: Vec<(usize, &Scope)> = Vec::new();
    for (index, settings) in all[..all.len() - 1].iter().enumerate() {
        let scope = &settings.scope;
        let mut fits_names = || {
            let known = opened.iter().position(|(file, _)| **file == settings.file);
            let at = known.unwrap_or_else(|| {
                opened.push((&settings.file, names_in(source, settings)));
                opened.len() - 1
            });
            opened[at].1.as_ref().is_ok_and(|own| scope.fits_names(own))
        };
        if scope.has_path(source.location()) && (!scope.has_names() || fits_names()) {
            fitting.push((index, scope));
        }
    }
    let strictest = fitting.iter().map(|(_, scope)| scope.strictness()).max();
    fitting.retain(|(_, scope)| Some(scope.strictness()) == strictest);
    match fitting[..] {
        [] => Ok(all.len() - 1),
        [(only, _)] => Ok(only),
        _ => {
            let numbers = joined(fitting.iter().map(|(index, _)| index + 1), "and");
            let error =
                Error::new(Code::LayoutNoneFits, format!("the layouts {numbers} fit it equally"));
            Err(error.with_help("give each a `files` pattern of its own").in_file(&source.name))
        }
    }
}

/// The headers or the paths of the first table in each of some files.
pub fn names<'a>(tables: impl Iterator<Item = &'a Table<'a>>) -> Scope {
    let mut scope = Scope::default();
    for table in tables {
        let names = match table.container.structure().kind {
            Kind::Json => &mut scope.paths,
            // Every log has the same one column.
            Kind::Text => continue,
            Kind::Csv | Kind::Workbook => &mut scope.headers,
        };
        let columns = table.columns.in_order().into_iter().filter(|(_, column)| column.table == 0);
        names.extend(columns.map(|(_, column)| column.name.name).filter(|name| !name.is_empty()));
        names.sort();
        names.dedup();
    }
    scope
}

fn names_in(source: &Source, settings: &Settings) -> Result<Scope, Error> {
    let (stores, _) = source.open(settings.unpacking(Purpose::Report))?;
    let tables = Table::open_all(stores, &settings.overrides(), 1, &|_, _| {})?;
    Ok(names(tables.iter()))
}

/// For a file with dates that no layout is for.
pub fn none_fits() -> Error {
    Error::new(Code::LayoutNoneFits, "no layout is for this file, by its name or by its headers")
        .with_help("save the layouts anew, with this file among the others, or add it to the `files` of one")
}
