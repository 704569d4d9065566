//! Judges the columns of a table together.

use super::findings::Hint;
use super::judge::column::OpenColumn;
use super::judge::header::Header;
use super::judge::signs::Context;
use super::judge::title::Title;
use super::judge::{verdict, wanted};
use super::{Basis, Column, Doubt, Evidence, Incompatible, Inference, Relations};

/// Judges the columns of a table together, as a person would.
///
/// The cells alone prove most columns. For the rest, and where another column may restate the
/// dates, [`Self::relations`] asks for a second look at the rows.
///
/// ```
/// use unriddle::dates::infer::{Column, Evidence, Options, Survey, Verdict};
///
/// let rows = [["03/02/2021", "March"], ["11/07/2021", "November"]];
/// let mut evidence = [0, 1].map(|_| Evidence::new(Options::new(2026)));
/// for (row, cells) in (0..).zip(rows) {
///     evidence.iter_mut().zip(cells).for_each(|(column, text)| column.push(text, row));
/// }
///
/// let columns = [Column::new(&evidence[0]).named("date"), Column::new(&evidence[1]).named("month")];
/// let mut survey = Survey::new(&columns, "sales.csv");
/// if let Some(mut relations) = survey.relations() {
///     rows.iter().for_each(|cells| relations.push_row(|column| cells[column]));
///     survey.weigh(&relations)?;
/// }
///
/// let inferences = survey.finish();
/// assert_eq!(inferences[0].verdict, Verdict::Proved);
/// assert!(inferences[1].skipped.is_some());
/// # Ok::<(), unriddle::dates::infer::Incompatible>(())
/// ```
#[derive(Debug)]
pub struct Survey<'a> {
    columns: Vec<OpenColumn<'a>>,
    title: Title,
}

impl<'a> Survey<'a> {
    /// Draws what the cells prove. `title` is the file's name and any text above the table.
    pub fn new(columns: &[Column<'a>], title: &str) -> Self {
        let named = columns.iter().filter(|column| Header::new(column.name).suggests_date());
        let formats =
            named.flat_map(|column| &column.evidence.counts.groups).map(|group| group.format);
        let spellings =
            formats.filter(|format| !format.is_number()).map(|format| format.spelling).collect();
        let columns = columns.iter().map(|column| OpenColumn::new(column, &spellings)).collect();
        Self { columns, title: Title::new(title) }
    }

    /// What to gather from the rows, if they could change a verdict.
    pub fn relations(&self) -> Option<Relations> {
        wanted::relations(&self.columns)
    }

    /// Takes in what [`Self::relations`] has gathered from all the rows.
    ///
    /// # Errors
    ///
    /// If `relations` came from another survey.
    pub fn weigh(&mut self, relations: &Relations) -> Result<(), Incompatible> {
        let is_own = |(column, reader): &(usize, super::read::selection::SelectedReader)| {
            self.columns.get(*column).is_some_and(|own| own.selection() == reader.selection)
        };
        if !relations.readers.iter().all(is_own) {
            return Err(Incompatible::Options);
        }
        for related in &relations.groups {
            let column = self.columns.get_mut(related.column);
            let group = column.and_then(|column| column.groups.get_mut(related.group));
            group.ok_or(Incompatible::Options)?.take_relations(related);
        }
        Ok(())
    }

    /// One inference for each column.
    pub fn finish(self) -> Vec<Inference> {
        let context = Context::new(&self.columns, self.title);
        let starts = wanted::starts_and_ends(&self.columns);
        let is_alone = self.columns.iter().filter(|column| !column.groups.is_empty()).count() == 1;
        let each = self.columns.into_iter().enumerate();
        let each =
            each.map(|(index, column)| verdict::of_column(column, index, is_alone, &context));
        let mut inferences: Vec<Inference> = each.collect();
        starts.into_iter().for_each(|pair| verdict::check_order_in_time(&mut inferences, pair));
        inferences
    }
}

impl Evidence {
    /// Judges the column by its cells alone, as one that is meant to hold dates.
    ///
    /// A [`Survey`] also weighs its header and its neighbours.
    pub fn finish(&self) -> Inference {
        Survey::new(&[Column::new(self).chosen(true)], "").finish().remove(0)
    }
}

impl Inference {
    /// Has it name other columns by their indexes in a list that has `earlier` ones before its survey's.
    #[doc(hidden)]
    pub fn shift_columns(&mut self, earlier: usize) {
        for group in &mut self.groups {
            group.year_column.iter_mut().for_each(|column| *column += earlier);
            if let Basis::Neighbour { column, .. } = &mut group.basis {
                *column += earlier;
            }
            for hint in &mut group.hints {
                if let Hint::ProvedColumn { column } | Hint::StartBeforeEnd { column } = hint {
                    *column += earlier;
                }
            }
        }
        for doubt in &mut self.doubts {
            if let Doubt::Contradicted(contradiction) = doubt {
                contradiction.column += earlier;
            }
        }
    }
}
