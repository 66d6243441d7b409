//! Users' files, or standard input for `-`.

use std::{
    fs::File,
    io::{self, IsTerminal, Read},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use highball_formats::{size, text};
use highball_protocol::Problem;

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
    Ok(text::decode(&bytes(path)?).into_owned())
}

pub(crate) fn parsed<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, Problem>) -> Result<T> {
    text(path).and_then(|text| Ok(parse(&text)?)).with_context(|| format!("cannot read {}", path.display()))
}

pub(crate) fn confirm_deletion(id: &str, contents: &str) -> Result<()> {
    ensure!(io::stdin().is_terminal(), "there is nobody to ask: give --yes to delete {id}");
    note(format_args!("Delete {id} for good, with {contents}? [y/N]"));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    ensure!(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"), "{id} was not deleted");
    Ok(())
}
