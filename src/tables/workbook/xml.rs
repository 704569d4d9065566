//! The XML of a workbook: large parts as a stream of events, and small ones as elements.

use std::borrow::Cow;
use std::io::{BufReader, Read, Take};

use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::Reader;
use quick_xml::escape::{resolve_predefined_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use super::errors::{damaged, long_cell};
use crate::{Error, limits};

/// The start of every part that is written.
pub const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"#;

pub fn decoded(part: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(part)
}

pub struct Events<'a> {
    reader: Reader<Take<BufReader<Box<dyn Read + 'a>>>>,
    buffer: Vec<u8>,
    depth: usize,
}

impl<'a> Events<'a> {
    /// An empty element comes as a start and an end.
    pub fn new(part: impl Read + 'a) -> Self {
        let part: Box<dyn Read> = Box::new(part);
        let mut reader = Reader::from_reader(BufReader::with_capacity(64 << 10, part).take(0));
        reader.config_mut().expand_empty_elements = true;
        Self { reader, buffer: Vec::new(), depth: 0 }
    }

    /// Makes an empty element one event, so that it can be copied as it is written.
    pub fn verbatim(mut self) -> Self {
        self.reader.config_mut().expand_empty_elements = false;
        self
    }

    pub fn read(&mut self) -> Result<Option<Event<'_>>, Error> {
        self.buffer.clear();
        self.reader.get_mut().set_limit(limits::ROW_BYTES as u64);
        let event = self.reader.read_event_into(&mut self.buffer);
        if self.reader.get_ref().limit() == 0 {
            return Err(long_cell());
        }
        let event = event.map_err(damaged)?;
        match event {
            Event::Start(_) => self.depth += 1,
            Event::End(_) => self.depth = self.depth.saturating_sub(1),
            Event::Eof if self.depth > 0 => return Err(damaged("an element never ends")),
            Event::Eof => return Ok(None),
            _ => {}
        }
        Ok(Some(event))
    }

    /// Passes over the rest of the element that has just started.
    pub fn skip_element(&mut self) -> Result<(), Error> {
        let depth = self.depth;
        while self.depth >= depth && self.read()?.is_some() {}
        Ok(())
    }
}

/// Appends the text that `event` stands for, if any.
pub fn push_text(text: &mut String, event: &Event<'_>) -> Result<(), Error> {
    match event {
        Event::Text(own) => text.push_str(&own.xml10_content()),
        Event::CData(own) => text.push_str(&own.xml10_content()),
        Event::GeneralRef(name) => match name.resolve_char_ref().map_err(damaged)? {
            Some(letter) => text.push(letter),
            None => text.push_str(
                resolve_predefined_entity(name).ok_or_else(|| damaged("an unknown entity"))?,
            ),
        },
        _ => {}
    }
    if text.len() > limits::ROW_BYTES { Err(long_cell()) } else { Ok(()) }
}

/// The attribute that has this name, whole or after a prefix.
pub fn attribute<'a>(tag: &'a BytesStart<'_>, name: &str) -> Option<Cow<'a, str>> {
    let mut all = tag.attributes();
    let found = all.with_checks(false).flatten().find(|own| {
        own.key
            .as_ref()
            .strip_suffix(name)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with(':'))
    })?;
    match found.value.contains('&') {
        true => Some(unescape(&found.value).ok()?.into_owned().into()),
        false => Some(found.value),
    }
}

pub fn number(tag: &BytesStart<'_>, name: &str) -> Option<u32> {
    attribute(tag, name)?.trim().parse().ok()
}

pub fn is_set(tag: &BytesStart<'_>, name: &str) -> bool {
    attribute(tag, name).is_some_and(|value| value == "1" || value == "true")
}

/// The `x:` of `x:row`, which new elements beside it need too.
pub fn prefix<'a>(tag: &'a BytesStart<'_>) -> &'a str {
    let name = tag.name().into_inner();
    &name[..name.find(':').map_or(0, |colon| colon + 1)]
}

/// The element that `tag` starts, around `inner`. Each of `changes` sets an attribute to an escaped
/// value, or removes it if that is empty.
pub fn rebuilt(tag: &BytesStart<'_>, changes: &[(&str, &str)], inner: &str) -> String {
    let (name, mut all) = (tag.name().into_inner(), tag.attributes());
    let mut text = String::with_capacity(2 * tag.len() + inner.len() + 32);
    text.extend(["<", name]);
    for own in all.with_checks(false).flatten() {
        if changes.iter().all(|(changed, _)| *changed != own.key.as_ref()) {
            let quote = if own.value.contains('"') { "'" } else { "\"" };
            text.extend([" ", own.key.as_ref(), "=", quote, &own.value, quote]);
        }
    }
    for &(key, value) in changes.iter().filter(|(_, value)| !value.is_empty()) {
        text.extend([" ", key, "=\"", value, "\""]);
    }
    match inner {
        "" => text.push_str("/>"),
        _ => text.extend([">", inner, "</", name, ">"]),
    }
    text
}

#[derive(Clone)]
pub struct Element<'a> {
    pub tag: BytesStart<'a>,
    /// As it is written, with its own tags and without.
    pub outer: &'a str,
    pub inner: &'a str,
}

impl<'a> Element<'a> {
    pub fn root(part: &'a str) -> Result<Self, Error> {
        elements(part).next().ok_or_else(|| damaged("a part is no XML"))
    }

    pub fn is(&self, name: &str) -> bool {
        self.tag.local_name().as_ref() == name
    }

    pub fn children(&self) -> impl Iterator<Item = Self> + use<'a> {
        elements(self.inner)
    }

    pub fn child(&self, name: &str) -> Option<Self> {
        self.children().find(|child| child.is(name))
    }

    /// The children of the child with this name.
    pub fn list(&self, name: &str) -> impl Iterator<Item = Self> + use<'a> {
        elements(self.child(name).map_or("", |list| list.inner))
    }
}

/// The outermost elements, up to any that is malformed. So the children of a root are all sound.
fn elements(xml: &str) -> impl Iterator<Item = Element<'_>> {
    let mut reader = Reader::from_str(xml);
    std::iter::from_fn(move || {
        loop {
            let start = reader.buffer_position();
            let (inner, tag) = match reader.read_event().ok()? {
                Event::Start(tag) => (reader.read_to_end(tag.name()).ok()?, tag),
                Event::Empty(tag) => (0..0, tag),
                Event::Eof => return None,
                _ => continue,
            };
            let part = |start: u64, end: u64| xml.get(start as usize..end as usize);
            let outer = part(start, reader.buffer_position())?;
            return Some(Element { tag, outer, inner: part(inner.start, inner.end)? });
        }
    })
}
