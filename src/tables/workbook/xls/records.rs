//! The records of an xls file, and the numbers and strings in them.

use encoding_rs::Encoding;

const CONTINUE: u16 = 0x003C;

/// A record's data, which is read from its start. It runs on into any records that continue it.
pub struct Record<'a> {
    pub kind: u16,
    pub data: &'a [u8],
    /// The stream after it.
    rest: &'a [u8],
}

pub fn records(mut stream: &[u8]) -> impl Iterator<Item = Record<'_>> {
    std::iter::from_fn(move || Record::first(stream).inspect(|record| stream = record.rest))
}

impl<'a> Record<'a> {
    fn first(stream: &'a [u8]) -> Option<Self> {
        let (&[a, b, c, d], rest) = stream.split_first_chunk()?;
        let (data, rest) = rest.split_at_checked(u16::from_le_bytes([c, d]).into())?;
        Some(Self { kind: u16::from_le_bytes([a, b]), data, rest })
    }

    fn go_on(&mut self) -> Option<()> {
        *self = Self::first(self.rest).filter(|next| next.kind == CONTINUE)?;
        Some(())
    }

    pub fn bytes<const COUNT: usize>(&mut self) -> Option<[u8; COUNT]> {
        while self.data.is_empty() {
            self.go_on()?;
        }
        let (bytes, rest) = self.data.split_first_chunk()?;
        self.data = rest;
        Some(*bytes)
    }

    pub fn u8(&mut self) -> Option<u8> {
        self.bytes().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.bytes().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    /// A string of `length` characters. Before Excel 97 those are bytes in a `code_page`.
    pub fn string(&mut self, length: u16, code_page: Option<&'static Encoding>) -> Option<String> {
        let length = usize::from(length);
        if let Some(encoding) = code_page {
            return Some(encoding.decode_without_bom_handling(self.data.get(..length)?).0.into());
        }
        let Some(mut flags) = self.u8() else { return (length == 0).then(String::new) };
        let style_runs = if flags & 8 != 0 { self.u16()? } else { 0 };
        let phonetic_bytes = if flags & 4 != 0 { self.u32()? } else { 0 };
        let mut units = Vec::new();
        loop {
            let width = 1 + usize::from(flags & 1);
            let here = (length - units.len()).min(self.data.len() / width);
            let bytes = self.data.split_off(..here * width)?;
            let unit = |own: &[u8]| u16::from_le_bytes([own[0], *own.get(1).unwrap_or(&0)]);
            units.extend(bytes.chunks(width).map(unit));
            if units.len() == length {
                break;
            }
            // Each record says anew whether its characters take one byte or two.
            self.go_on()?;
            flags = self.u8()?;
        }
        let mut skipped = (phonetic_bytes as usize).saturating_add(4 * usize::from(style_runs));
        while skipped > self.data.len() {
            skipped -= self.data.len();
            self.go_on()?;
        }
        self.data = &self.data[skipped..];
        Some(String::from_utf16_lossy(&units))
    }
}
