//! Turns a file's bytes into text. No other module knows of encodings or of kinds of line end.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use highball_protocol::limits;

/// How much the detector reads after the ASCII that a file begins with. It is too slow for all of a large document.
const SAMPLE_BYTES: usize = 16 << 10;

/// The text, with no byte order mark and with every line ended by LF.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, ..) = encoding_of(bytes).decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// A byte order mark overrules this.
fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        // The detector knows no UTF-16. Every format starts with ASCII, in which that makes every other byte zero.
        [1..=0x7f, 0, 1..=0x7f, 0, ..] => UTF_16LE,
        [0, 1..=0x7f, 0, 1..=0x7f, ..] => UTF_16BE,
        _ => {
            let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(sample, sample.len() == bytes.len());
            // A Western domain makes it prefer Windows-1252, where a few letters would fit other code pages too.
            detector.guess(Some(b"uk"), Utf8Detection::Allow)
        }
    }
}

/// A title that the server will take as a name, or nothing if no text is left.
pub(crate) fn name(title: &str) -> Option<String> {
    let printable: String = title.chars().filter(|letter| letter.is_whitespace() || !letter.is_control()).collect();
    // Tabs and line ends part words, so each leaves a space behind.
    let parts = printable.split(char::is_control).map(str::trim).filter(|part| !part.is_empty());
    let name: String = parts.flat_map(|part| part.chars().chain([' '])).take(limits::NAME_LENGTH).collect();
    (!name.is_empty()).then(|| name.trim_end().to_owned())
}
