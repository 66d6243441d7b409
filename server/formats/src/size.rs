//! How large an upload may be.
//!
//! An export spells everything out, so a layout document may be far longer than any file that people make. What it
//! takes to read goes by its objects and values more than by its bytes, so a long one is held to counts of those too.

use highball_protocol::{Code, Problem, limits};

/// So much of a file decides how long it may be.
pub const OPENING_BYTES: usize = 1 << 10;

/// For a file that begins with these bytes.
pub fn most_bytes(file: &[u8]) -> usize {
    let opening = &file[..file.len().min(OPENING_BYTES)];
    let opening = opening.strip_prefix("\u{feff}".as_bytes()).unwrap_or(opening).trim_ascii_start();
    if opening.starts_with(b"{") { limits::LONG_DOCUMENT_BYTES } else { limits::DOCUMENT_BYTES }
}

/// Refuses a file of so many bytes, which begins like this, if that is too long.
pub fn check_length(opening: &[u8], length: usize) -> Result<(), Problem> {
    if length <= most_bytes(opening) {
        return Ok(());
    }
    let [document, other] = [limits::LONG_DOCUMENT_BYTES, limits::DOCUMENT_BYTES].map(|bytes| bytes >> 20);
    let detail = format!("a layout document in UTF-8 may take {document} MiB, and any other file {other} MiB");
    Err(Problem::new(Code::TooLarge, detail))
}

pub(crate) fn check(file: &[u8]) -> Result<(), Problem> {
    check_length(file, file.len())?;
    let count = |mark: u8| file.iter().filter(|&&byte| byte == mark).count();
    if file.len() <= limits::DOCUMENT_BYTES
        || (count(b'{') <= limits::LONG_DOCUMENT_OBJECTS && count(b',') <= limits::LONG_DOCUMENT_VALUES)
    {
        return Ok(());
    }
    let (objects, values) = (limits::LONG_DOCUMENT_OBJECTS, limits::LONG_DOCUMENT_VALUES);
    let detail = format!("a document of this length may have {objects} objects and {values} values");
    Err(Problem::new(Code::TooMany, detail))
}
