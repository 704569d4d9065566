//! Writes records as RFC 4180 has them.

/// Appends `fields`, with commas between them and quotes only where they are needed.
pub fn push_record(
    out: &mut Vec<u8>,
    fields: impl Iterator<Item = impl AsRef<[u8]>>,
    line_break: &[u8],
) {
    let start = out.len();
    for (index, field) in fields.enumerate() {
        out.extend((index > 0).then_some(b','));
        match field.as_ref() {
            text if text.iter().any(|byte| matches!(byte, b',' | b'"' | b'\r' | b'\n')) => {
                out.push(b'"');
                out.extend(bstr::ByteSlice::replace(text, "\"", "\"\""));
                out.push(b'"');
            }
            text => out.extend_from_slice(text),
        }
    }
    // Readers skip an empty line, so a lone empty field is quoted.
    if out.len() == start {
        out.extend_from_slice(b"\"\"");
    }
    out.extend_from_slice(line_break);
}
