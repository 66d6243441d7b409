//! Tells the server where its browser client is, and builds that for a release. If it cannot be built, the server still is.
//!
//! A debug build runs no npm and embeds nothing, so editing the page never recompiles it.

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What the page is built from, under `web/`.
const SOURCES: [&str; 6] =
    ["package.json", "package-lock.json", "tsconfig.json", "vite.config.ts", "index.html", "src"];
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    // deploy/crates puts this folder in a package. One in a checkout, which has no `Cargo.toml.orig`, is left over.
    let folder = if package.join("built-page").is_dir() && package.join("Cargo.toml.orig").exists() {
        package.join("built-page")
    } else if env::var("PROFILE")? == "debug" {
        package.join("web/dist")
    } else {
        let work = PathBuf::from(env::var("OUT_DIR")?).join("web");
        SOURCES.iter().for_each(|source| println!("cargo::rerun-if-changed=web/{source}"));
        if let Err(error) = build_page(&work) {
            println!("cargo::warning=building without the browser client, which needs Node.js 20.19 or later and npm");
            error.to_string().lines().take(20).for_each(|line| println!("cargo::warning={line}"));
            try_again_later();
        }
        work.join("dist")
    };
    println!("cargo::rustc-env=PAGE_FOLDER={}", folder.display());
    Ok(())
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

/// Works on a copy, since a build script may not write into the source tree. The result is in its `dist`.
fn build_page(work: &Path) -> Result<()> {
    let _ = ["src", "dist"].map(|stale| fs::remove_dir_all(work.join(stale)));
    fs::create_dir_all(work)?;
    SOURCES.iter().try_for_each(|source| copy(&Path::new("web").join(source), &work.join(source)))?;

    let (wanted, installed) =
        (fs::read(work.join("package-lock.json"))?, work.join("node_modules/installed-from.json"));
    if fs::read(&installed).ok().as_ref() != Some(&wanted) {
        npm(work, &["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"])?;
        fs::write(installed, wanted)?;
    }
    npm(work, &["run", "build"])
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
