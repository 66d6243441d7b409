//! Users' files, or standard input for `-`.

use std::{
    fs::File,
    io::{self, IsTerminal, Read},
    path::Path,
};

use anyhow::{Result, ensure};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use highball_formats::size;

use crate::output::note;

pub(crate) fn bytes(path: &Path) -> Result<Vec<u8>> {
    let mut source: Box<dyn Read> = if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut file = Vec::new();
    source.by_ref().take(size::OPENING_BYTES as u64).read_to_end(&mut file)?;
    source.take(size::most_bytes(&file) as u64).read_to_end(&mut file)?;
    size::check_length(&file, file.len())?;
    Ok(file)
}

pub(crate) fn text(path: &Path) -> Result<String> {
    Ok(decode(&bytes(path)?))
}

/// Text in any encoding that `import` takes, with no byte order mark and with every line ended by LF.
pub(crate) fn decode(bytes: &[u8]) -> String {
    // JSON and XML start with ASCII, in which UTF-16 makes every other byte zero. A byte order mark overrules this guess.
    let guess = match bytes {
        [1..=0x7f, 0, ..] => UTF_16LE,
        [0, 1..=0x7f, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    guess.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

pub(crate) fn confirm_deletion(id: &str, contents: &str) -> Result<()> {
    ensure!(io::stdin().is_terminal(), "there is nobody to ask: give --yes to delete {id}");
    note(format_args!("Delete {id} for good, with {contents}? [y/N]"));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    ensure!(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"), "{id} was not deleted");
    Ok(())
}
