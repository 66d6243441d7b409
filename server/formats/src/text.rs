//! Turns a file's bytes into text. No other module knows of encodings or of kinds of line end.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use highball_protocol::limits;

/// The text, with no byte order mark and with every line ended by LF.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked_encoding(bytes), 0));
    let body = &bytes[mark..];
    let text = if encoding == UTF_8 { utf8_or_western(body) } else { encoding.decode_without_bom_handling(body).0 };
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// A title that the server will take as a name, or nothing if no text is left.
pub(crate) fn name(title: &str) -> Option<String> {
    let printable: String = title.chars().filter(|letter| letter.is_whitespace() || !letter.is_control()).collect();
    // Tabs and line ends part words, so each leaves a space behind.
    let parts = printable.split(char::is_control).map(str::trim).filter(|part| !part.is_empty());
    let name: String = parts.flat_map(|part| part.chars().chain([' '])).take(limits::NAME_LENGTH).collect();
    (!name.is_empty()).then(|| name.trim_end().to_owned())
}

/// Every format starts with ASCII, in which UTF-16 makes every other byte zero.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=0x7f, 0, 1..=0x7f, 0, ..] => UTF_16LE,
        [0, 1..=0x7f, 0, 1..=0x7f, ..] => UTF_16BE,
        _ => UTF_8,
    }
}

/// Decides line by line, because a plan holds titles copied from libraries of both encodings.
fn utf8_or_western(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for line in bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
        match str::from_utf8(line) {
            Ok(line) => text.push_str(line),
            Err(_) => text.push_str(&WINDOWS_1252.decode_without_bom_handling(line).0),
        }
    }
    text.into()
}
