//! Builds the browser client, unless this is a package that brings it, and lists its files for the server to embed. If it
//! cannot be built, the server still is.

use std::{
    env,
    error::Error,
    fmt::Write as _,
    fs,
    io::Write as _,
    path::{Path, PathBuf},
    process::Command,
};

use flate2::{Compression, write::GzEncoder};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What the page is built from, under `web/`.
const SOURCES: [&str; 6] =
    ["package.json", "package-lock.json", "tsconfig.json", "vite.config.ts", "index.html", "src"];
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

fn main() -> Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo did not set OUT_DIR")?);
    SOURCES.iter().for_each(|source| println!("cargo::rerun-if-changed=web/{source}"));
    let page = packaged_page().map_or_else(|| build_page(&out.join("web")), Ok);
    let files = page.and_then(|built| list_files(&built, &out)).unwrap_or_else(|error| {
        println!("cargo::warning=building without the browser client, which needs Node.js 20.19 or later and npm");
        error.to_string().lines().take(20).for_each(|line| println!("cargo::warning={line}"));
        try_again_later();
        String::new()
    });
    Ok(fs::write(out.join("page.rs"), format!("&[{files}]"))?)
}

/// Only a package has `Cargo.toml.orig`. In a checkout, `web/dist` may be left over from older sources.
fn packaged_page() -> Option<PathBuf> {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR")?);
    Some(package.join("web/dist")).filter(|page| page.is_dir() && package.join("Cargo.toml.orig").exists())
}

/// Without npm, that is once something has been installed. After any other failure it is at the next build.
fn try_again_later() {
    println!("cargo::rerun-if-env-changed=PATH");
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).filter(|it| it.is_dir()).collect();
    if folders.iter().any(|folder| folder.join(NPM).exists()) {
        // Cargo takes a missing file for a changed one.
        println!("cargo::rerun-if-changed=web/never-exists");
    } else {
        folders.iter().for_each(|folder| println!("cargo::rerun-if-changed={}", folder.display()));
    }
}

/// Works on a copy, since a build script may not write into the source tree. Gives the folder of the result.
fn build_page(work: &Path) -> Result<PathBuf> {
    let _ = fs::remove_dir_all(work.join("src"));
    fs::create_dir_all(work)?;
    SOURCES.iter().try_for_each(|source| copy(&Path::new("web").join(source), &work.join(source)))?;

    let (wanted, installed) =
        (fs::read(work.join("package-lock.json"))?, work.join("node_modules/installed-from.json"));
    if fs::read(&installed).ok().as_ref() != Some(&wanted) {
        npm(work, &["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"])?;
        fs::write(installed, wanted)?;
    }
    npm(work, &["run", "build"])?;
    Ok(work.join("dist"))
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    if !from.is_dir() {
        return Ok(fs::copy(from, to).map(drop).map_err(|error| format!("{}: {error}", from.display()))?);
    }
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))?;
    }
    Ok(())
}

fn npm(work: &Path, arguments: &[&str]) -> Result<()> {
    let output = Command::new(NPM).args(arguments).current_dir(work).output();
    match output.map_err(|error| format!("cannot run npm: {error}"))? {
        output if output.status.success() => Ok(()),
        output => Err(format!("npm {} failed:\n{}", arguments[0], String::from_utf8_lossy(&output.stderr)).into()),
    }
}

/// As Rust: each file's route, its bytes, and the same compressed.
fn list_files(built: &Path, out: &Path) -> Result<String> {
    let mut files = vec![("/".to_owned(), built.join("index.html"))];
    for entry in fs::read_dir(built.join("assets"))? {
        let entry = entry?;
        files.push((format!("/assets/{}", entry.file_name().display()), entry.path()));
    }
    let mut list = String::new();
    for (index, (route, file)) in files.iter().enumerate() {
        let (zipped, mut encoder) = (out.join(format!("{index}.gz")), GzEncoder::new(Vec::new(), Compression::best()));
        encoder.write_all(&fs::read(file)?)?;
        fs::write(&zipped, encoder.finish()?)?;
        write!(
            list,
            "File {{ route: {route:?}, plain: include_bytes!({file:?}), gzip: include_bytes!({zipped:?}) }},"
        )?;
    }
    Ok(list)
}
