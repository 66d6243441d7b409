//! How large an upload may be.
//!
//! An export spells everything out, so a layout document may be far longer than any file that people make. What it
//! takes to read goes by its objects and values more than by its bytes, so a long one is held to counts of those too.

use highball_protocol::{Code, Problem, limits};

/// Enough for the most pieces, arcs, vehicles and axles that a layout may have, all at once.
pub const LONG_DOCUMENT_BYTES: usize = 1 << 30;
const OBJECTS: usize = 12_000_000;
const VALUES: usize = 64_000_000;
/// So much of a file decides how long it may be.
pub const OPENING_BYTES: usize = 1 << 10;

/// For a file that begins with these bytes.
pub fn most_bytes(file: &[u8]) -> usize {
    let opening = &file[..file.len().min(OPENING_BYTES)];
    let opening = opening.strip_prefix("\u{feff}".as_bytes()).unwrap_or(opening).trim_ascii_start();
    if opening.starts_with(b"{") { LONG_DOCUMENT_BYTES } else { limits::DOCUMENT_BYTES }
}

/// Refuses a file of so many bytes, which begins like this, if that is too long.
pub fn check_length(opening: &[u8], length: usize) -> Result<(), Problem> {
    if length <= most_bytes(opening) {
        return Ok(());
    }
    let [document, other] = [LONG_DOCUMENT_BYTES, limits::DOCUMENT_BYTES].map(|bytes| bytes >> 20);
    let detail = format!("a layout document in UTF-8 may take {document} MiB, and any other file {other} MiB");
    Err(Problem::new(Code::TooLarge, detail))
}

pub(crate) fn check(file: &[u8]) -> Result<(), Problem> {
    check_length(file, file.len())?;
    let count = |mark: u8| file.iter().filter(|&&byte| byte == mark).count();
    if file.len() <= limits::DOCUMENT_BYTES || (count(b'{') <= OBJECTS && count(b',') <= VALUES) {
        return Ok(());
    }
    let detail = format!("a document of this length may have {OBJECTS} objects and {VALUES} values");
    Err(Problem::new(Code::TooMany, detail))
}
