//! A table's encoding, which is settled once, by the first text that is not ASCII.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, EUC_KR, Encoding, GB18030, GBK, SHIFT_JIS, UTF_8};

/// The detector is slow, and this much text tells it all that it will learn.
const DETECTED_BYTES: usize = 16 << 10;

/// The encoding of `text`, which is not all ASCII. Its last character may be cut short.
pub fn detect(text: &[u8]) -> &'static Encoding {
    let (valid, rest) = text.split_at(Encoding::utf8_valid_up_to(text));
    if str::from_utf8(rest).err().is_none_or(|cut| cut.error_len().is_none() && !valid.is_ascii()) {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let mut fed = 0;
    for line in text.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii()) {
        let line = &line[..line.len().min(Encoding::ascii_valid_up_to(line) + DETECTED_BYTES)];
        detector.feed(line, false);
        fed += line.len();
        if fed > DETECTED_BYTES {
            break;
        }
    }
    detector.guess(None, Utf8Detection::Deny)
}

/// `text`, which starts at a character, with 0x80 for each byte that only looks like ASCII.
///
/// In these encodings the second byte of a character can equal `|` or `\`.
pub fn masked<'a>(text: &'a [u8], encoding: &'static Encoding) -> Cow<'a, [u8]> {
    if ![SHIFT_JIS, GBK, GB18030, BIG5, EUC_KR].contains(&encoding) {
        return text.into();
    }
    let stands_alone =
        |byte: u8| byte <= 0x80 || encoding == SHIFT_JIS && (0xA0..=0xDF).contains(&byte);
    let (mut masked, mut is_second) = (text.to_vec(), false);
    for byte in &mut masked {
        // A line break, a quote or a comma is never part of another character.
        let is_inner = is_second && (*byte >= 0x40 || byte.is_ascii_digit());
        is_second = !is_inner && !stands_alone(*byte);
        if is_inner && byte.is_ascii() {
            *byte = 0x80;
        }
    }
    masked.into()
}
