//! Lays out a sheet to print: a title, staves with a blank under each note, and a key.

use std::io::{self, Write};

use super::{CLEF_ROOM, END_ROOM, MOST_ROOM, Music, NAMESPACES, write_shapes};
use crate::report::visible;
use crate::staves::melody::Symbol;

/// A4.
const PAGE_MILLIMETRES: (f64, f64) = (210.0, 297.0);

/// A long sheet is made smaller to fit one page, down to this scale. Past that, it grows longer.
const LEAST_SCALE: f64 = 0.65;

const PAGE_MARGIN: f64 = 45.0;
const WIDTH: f64 = 2.0 * PAGE_MARGIN + CLEF_ROOM + MOST_ROOM + END_ROOM;

/// The width of a blank, and the room that a note above one needs.
const BLANK: f64 = 24.0;
const BLANK_ROOM: f64 = 40.0;

/// The least room between two captions in a key.
const CAPTION_GAP: f64 = 14.0;

/// About the width of a character, as a part of the size of its font.
const CHARACTER_WIDTH: f64 = 0.62;

pub struct Worksheet {
    pub title: String,
    pub instructions: Vec<String>,
    pub puzzles: Vec<Section>,
    pub key: Vec<Section>,
    pub has_hollow_heads: bool,
}

/// Notes that start a new line, under a heading if it is not empty.
pub struct Section {
    pub heading: String,
    pub notes: Vec<Captioned>,
}

/// A symbol, with a large caption under it and a small one under that. Either may be empty.
pub struct Captioned {
    pub symbol: Symbol,
    pub letter: String,
    pub detail: String,
}

impl Worksheet {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        // The height must be written first, and is known only once the sheet is laid out.
        let (page_width, page_height) = PAGE_MILLIMETRES;
        let (needed, one_page) =
            (self.write_body(&mut io::sink())?, WIDTH * page_height / page_width);
        let scale = Some((one_page / needed).min(1.0)).filter(|&scale| scale >= LEAST_SCALE);
        let (width, height) = (WIDTH / scale.unwrap_or(1.0), needed.max(one_page));
        let left = (WIDTH - width) / 2.0;
        writeln!(
            out,
            r#"<svg {NAMESPACES} width="{page_width}mm" height="{:.0}mm" viewBox="{left:.0} 0 {width:.0} {height:.0}" font-family="sans-serif">"#,
            height * page_width / width,
        )?;
        writeln!(out, "<title>{}</title>", escaped(&self.title))?;
        write_shapes(out, self.has_hollow_heads)?;
        writeln!(
            out,
            r#"<rect x="{left:.0}" width="{width:.0}" height="{height:.0}" fill="white"/>"#
        )?;
        self.write_body(out)?;
        writeln!(out, "</svg>")
    }

    /// Returns the height that it takes.
    fn write_body(&self, out: &mut impl Write) -> io::Result<f64> {
        let mut y = PAGE_MARGIN + 20.0;
        write_across(out, &self.title, y, 26.0, r#" font-weight="bold""#)?;
        y += 8.0;
        for line in &self.instructions {
            y += 17.0;
            write_across(out, line, y, 12.0, "")?;
        }
        for puzzle in &self.puzzles {
            y = self.write_section(out, puzzle, y + 6.0, true)?;
        }
        y += 34.0;
        write_across(out, "Key", y, 18.0, r#" font-weight="bold""#)?;
        for section in &self.key {
            y = self.write_section(out, section, y, false)?;
        }
        Ok(y + PAGE_MARGIN)
    }

    /// Draws `section` from `y` down, and returns where it ends.
    fn write_section(
        &self,
        out: &mut impl Write,
        section: &Section,
        mut y: f64,
        has_blanks: bool,
    ) -> io::Result<f64> {
        const LETTER_SIZE: f64 = 16.0;
        if !section.heading.is_empty() {
            y += 20.0;
            write_across(out, &section.heading, y, 12.0, "")?;
            y -= 4.0;
        }
        let symbols: Vec<Symbol> = section.notes.iter().map(|note| note.symbol).collect();
        let size = |letter: &str| if letter.chars().count() > 1 { 11.0 } else { LETTER_SIZE };
        let width = |note: &Captioned| width_of(&note.letter, size(&note.letter)) + CAPTION_GAP;
        let widths = section.notes.iter().map(width);
        let least = if has_blanks { BLANK_ROOM } else { widths.fold(BLANK_ROOM, f64::max) };
        let music = Music::new(&symbols, self.has_hollow_heads, Some(least));
        for line in music.lines() {
            let (top, bottom) = music.extent(line.clone());
            writeln!(out, r#"<g transform="translate({PAGE_MARGIN} {})">"#, y - top)?;
            let heads = music.write_line(out, line.clone(), MOST_ROOM)?;
            let baseline = bottom + if has_blanks { 16.0 } else { 9.0 };
            for (note, x) in section.notes[line].iter().zip(heads) {
                if has_blanks && !note.symbol.is_rest() {
                    let blank = format!("M{:.1} {}h{BLANK}", x - BLANK / 2.0, baseline + 4.0);
                    writeln!(
                        out,
                        r#"<path class="blank" d="{blank}" stroke="black" stroke-width=".8"/>"#
                    )?;
                }
                let class = if has_blanks { "answer" } else { "key" };
                write_centred(out, &note.letter, class, (x, baseline), size(&note.letter))?;
                let below = baseline + if has_blanks { 14.0 } else { 11.0 };
                write_centred(out, &note.detail, "detail", (x, below), 8.0)?;
            }
            writeln!(out, "</g>")?;
            y += baseline + 12.0 - top;
        }
        Ok(y)
    }
}

fn width_of(text: &str, size: f64) -> f64 {
    text.chars().count() as f64 * size * CHARACTER_WIDTH
}

/// A line of text from the left margin, made smaller if it would pass the right one.
fn write_across(
    out: &mut impl Write,
    text: &str,
    y: f64,
    size: f64,
    style: &str,
) -> io::Result<()> {
    let size = size * ((WIDTH - 2.0 * PAGE_MARGIN) / width_of(text, size)).min(1.0);
    writeln!(
        out,
        r#"<text x="{PAGE_MARGIN}" y="{y}" font-size="{size:.1}"{style}>{}</text>"#,
        escaped(text)
    )
}

fn write_centred(
    out: &mut impl Write,
    text: &str,
    class: &str,
    (x, y): (f64, f64),
    size: f64,
) -> io::Result<()> {
    if text.is_empty() {
        return Ok(());
    }
    let text = escaped(text);
    writeln!(
        out,
        r#"<text class="{class}" x="{x:.1}" y="{y}" font-size="{size}" text-anchor="middle">{text}</text>"#
    )
}

/// Text that stays text in XML, which has no U+FFFE or U+FFFF.
pub fn escaped(text: &str) -> String {
    let text = visible(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
