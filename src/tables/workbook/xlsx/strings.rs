//! The texts of cells: their escapes, and the table that cells share.

use std::borrow::Cow;

use quick_xml::events::Event;

use crate::Error;
use crate::tables::workbook::xml::{Events, push_text};

#[derive(Default)]
pub struct SharedStrings {
    text: String,
    ends: Vec<u32>,
}

impl SharedStrings {
    pub fn read(mut events: Events<'_>) -> Result<Self, Error> {
        let (mut all, mut text) = (Self::default(), String::new());
        while let Some(event) = events.read()? {
            if matches!(event, Event::Start(tag) if tag.local_name().as_ref() == "si") {
                read_rich_text(&mut events, &mut text)?;
                all.text += &unescaped(&text);
                all.ends.push(all.text.len() as u32);
            }
        }
        Ok(all)
    }

    pub fn get(&self, index: usize) -> Option<&str> {
        let end = *self.ends.get(index)?;
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.text.get(start as usize..end as usize)
    }
}

/// Reads to the end of the string that has just started, and leaves the text of its runs in `text`.
pub fn read_rich_text(events: &mut Events<'_>, text: &mut String) -> Result<(), Error> {
    let (mut depth, mut is_in_text) = (0_usize, false);
    text.clear();
    while let Some(event) = events.read()? {
        match &event {
            // That is how the text is pronounced.
            Event::Start(tag) if tag.local_name().as_ref() == "rPh" => events.skip_element()?,
            Event::Start(tag) => {
                (depth, is_in_text) = (depth + 1, tag.local_name().as_ref() == "t")
            }
            Event::End(_) if depth == 0 => break,
            Event::End(_) => (depth, is_in_text) = (depth - 1, false),
            _ if is_in_text => push_text(text, &event)?,
            _ => {}
        }
    }
    Ok(())
}

/// With each `_x000D_` as its character.
pub fn unescaped(mut text: &str) -> Cow<'_, str> {
    if !text.contains("_x") {
        return text.into();
    }
    let mut units = Vec::new();
    while let Some(letter) = text.chars().next() {
        let escape = escape_at(text);
        match escape {
            Some(unit) => units.push(unit),
            None => units.extend_from_slice(letter.encode_utf16(&mut [0; 2])),
        }
        text = &text[escape.map_or(letter.len_utf8(), |_| "_x000D_".len())..];
    }
    String::from_utf16_lossy(&units).into()
}

/// As it is written in XML.
pub fn escaped(text: &str) -> String {
    let written = |(at, letter): (usize, char)| match letter.is_control() && letter != '\n'
        || escape_at(&text[at..]).is_some()
    {
        true => format!("_x{:04X}_", u32::from(letter)),
        false => letter.to_string(),
    };
    quick_xml::escape::partial_escape(text.char_indices().map(written).collect::<String>()).into()
}

fn escape_at(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("_x")?.get(..5)?.strip_suffix('_')?;
    u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}
