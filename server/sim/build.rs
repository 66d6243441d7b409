//! Hashes this crate's source, so that a recording can name the rules under which it was made.

use std::{
    fs,
    hash::{DefaultHasher, Hasher},
    io,
    path::Path,
};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    add(Path::new("src"), &mut hasher)?;
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=HIGHBALL_SOURCE_HASH={:08x}", hasher.finish() as u32);
    Ok(())
}

/// Without carriage returns, which git may have added.
fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| entry.map(|entry| entry.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        paths.iter().try_for_each(|path| add(path, hasher))?;
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        hasher.write(fs::read_to_string(path)?.replace('\r', "").as_bytes());
    }
    Ok(())
}
