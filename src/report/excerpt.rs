//! The few lines of input that an error shows, made safe and small enough for miette.
//!
//! miette prints whatever it is given: a megabyte line whole, control characters raw, and columns
//! counted in bytes. So an excerpt is cropped and made visible when it is built, and it answers
//! miette's questions with the true line and column.

use std::ops::Range;

use bstr::ByteSlice;
use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::wording::{push_visible, visible};
use super::{Label, Line};

/// Lines up to this many characters are shown whole.
const WHOLE_WIDTH: usize = 160;

/// Of longer lines, this many characters are shown around the first label.
const CROPPED_WIDTH: usize = 72;

/// A label, with its place in the input and in the excerpt.
#[derive(Clone, Debug)]
pub struct PlacedLabel {
    pub line: u64,
    /// From 1, in characters of the input.
    pub column: usize,
    /// In characters of the input.
    pub length: usize,
    pub message: String,
    /// Bytes of [`Excerpt::text`].
    shown: Range<usize>,
}

/// Consecutive lines, which miette draws in one frame.
#[derive(Clone, Debug)]
struct Block {
    first_line: u64,
    line_count: usize,
    /// Bytes of [`Excerpt::text`].
    shown: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    pub file: Option<String>,
    text: String,
    blocks: Vec<Block>,
    labels: Vec<PlacedLabel>,
}

impl Excerpt {
    /// Takes in `lines` and the lines of the `labels`.
    pub fn show<'a>(&mut self, lines: Vec<Line<'a>>, labels: Vec<Label<'a>>) {
        self.show_within(WHOLE_WIDTH, lines, labels);
    }

    /// The same excerpt for a screen with room for `width` characters of each line. A line that
    /// the terminal wrapped would part from its underline.
    pub fn narrowed(&self, width: usize) -> Self {
        let lines = self.blocks.iter().flat_map(|block| {
            let texts = self.text[block.shown.clone()].lines();
            texts
                .zip(block.first_line..)
                .map(|(text, number)| Line { number, text: text.as_bytes() })
        });
        let lines: Vec<Line<'_>> = lines.collect();
        let labels = self.labels.iter().filter_map(|label| {
            let start = self.text[..label.shown.start].rfind('\n').map_or(0, |at| at + 1);
            let span = super::Span::new(label.shown.start - start, label.shown.end - start);
            Some(lines.iter().find(|line| line.number == label.line)?.label(span, &*label.message))
        });
        let mut narrow = Self { file: self.file.clone(), ..Self::default() };
        narrow.show_within(width, lines.clone(), labels.collect());
        narrow
            .labels
            .iter_mut()
            .zip(&self.labels)
            .for_each(|(narrow, label)| narrow.column = label.column);
        narrow
    }

    fn show_within<'a>(&mut self, width: usize, mut lines: Vec<Line<'a>>, labels: Vec<Label<'a>>) {
        lines.extend(labels.iter().map(|label| label.line));
        lines.sort_by_key(|line| line.number);
        lines.dedup_by_key(|line| line.number);
        self.labels = labels.iter().map(PlacedLabel::new).collect();
        for block in lines.chunk_by(|above, below| above.number + 1 == below.number) {
            let start = self.text.len();
            let window = self.window(block, width);
            for &line in block {
                self.push_line(line, &window);
            }
            let shown = start..self.text.len();
            self.blocks.push(Block { first_line: block[0].number, line_count: block.len(), shown });
        }
    }

    pub fn labels(&self) -> &[PlacedLabel] {
        &self.labels
    }

    pub fn labeled_spans(&self) -> impl Iterator<Item = LabeledSpan> {
        self.labels.iter().enumerate().map(|(index, label)| {
            let message = Some(label.message.clone());
            match index {
                0 => LabeledSpan::new_primary_with_span(message, label.shown.clone()),
                _ => LabeledSpan::new_with_span(message, label.shown.clone()),
            }
        })
    }

    /// The characters to show of each line of `block`: the same ones, so that a stave stays aligned.
    fn window(&self, block: &[Line<'_>], width: usize) -> Range<usize> {
        let is_in_block = |label: &&PlacedLabel| block.iter().any(|line| line.number == label.line);
        let focus = self.labels.iter().find(is_in_block).map_or(0, |label| label.column - 1);
        let is_short = |line: &Line<'_>| line.text.chars().nth(width).is_none();
        if focus <= width && block.iter().all(is_short) {
            return 0..width + 1;
        }
        let width = width.min(CROPPED_WIDTH);
        let start = focus.saturating_sub(width / 2);
        start..start + width
    }

    fn push_line(&mut self, line: Line<'_>, window: &Range<usize>) {
        // A label may stand past the end of its line, where miette would drop it: pad to reach it.
        let marks = self.labels.iter().filter(|label| label.line == line.number);
        let reach = marks.map(|label| label.column).max().unwrap_or(0);
        let mut characters = line.text.chars().skip(window.start);
        let line_start = self.text.len();
        if window.start > 0 {
            self.text.push('…');
        }
        let mut edges = vec![self.text.len()];
        for column in window.clone() {
            let Some(character) = characters.next().or((column < reach).then_some(' ')) else {
                break;
            };
            push_visible(&mut self.text, character);
            edges.push(self.text.len());
        }
        if characters.next().is_some() || reach > window.end {
            self.text.push('…');
        }
        // What is cropped away is marked on the ellipsis that stands for it.
        let edge = |column: usize| edges[column.saturating_sub(window.start).min(edges.len() - 1)];
        for label in self.labels.iter_mut().filter(|label| label.line == line.number) {
            let (first, end) = (label.column - 1, label.column - 1 + label.length.max(1));
            label.shown = match first {
                _ if end <= window.start => line_start..edges[0],
                _ if first >= window.end => edge(first)..self.text.len(),
                _ => edge(first)..edge(end),
            };
        }
        self.text.push('\n');
    }
}

impl PlacedLabel {
    fn new(label: &Label<'_>) -> Self {
        let text = label.line.text;
        let (start, end) = (label.span.start().min(text.len()), label.span.end().min(text.len()));
        let past_the_end = label.span.start() - start;
        Self {
            line: label.line.number,
            column: text[..start].chars().count() + past_the_end + 1,
            length: text[start..end].chars().count(),
            message: visible(&label.message),
            shown: 0..0,
        }
    }
}

impl SourceCode for Excerpt {
    /// Any request gets its whole block, so that two labels never cut a record in two.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (start, end) = (span.offset(), span.offset() + span.len());
        let holds_span = |block: &&Block| block.shown.contains(&start) && end <= block.shown.end;
        let block = self.blocks.iter().find(holds_span).ok_or(MietteError::OutOfBounds)?;
        // miette asks with no context for the place that it prints in the frame's header.
        let is_header = lines_before == 0 && lines_after == 0;
        let (shown, line, column, line_count) =
            match self.labels.iter().find(|label| is_header && label.shown == (start..end)) {
                Some(label) => (label.shown.clone(), label.line, label.column, 1),
                None => (block.shown.clone(), block.first_line, 1, block.line_count),
            };
        Ok(Box::new(MietteSpanContents::new_named(
            self.file.clone().unwrap_or_else(|| "<input>".to_owned()),
            self.text[shown.clone()].as_bytes(),
            shown.into(),
            usize::try_from(line - 1).unwrap_or(usize::MAX - line_count),
            column - 1,
            line_count,
        )))
    }
}
