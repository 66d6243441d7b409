//! `convert`, and the writing of exports. They run the server's own readers and writers, and need no server.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use highball_formats::{Export, Exported, in_lines};
use highball_protocol::{Code, Problem, document::Document};
use highball_sim::World;
use serde_json::json;

use crate::{
    findings::{FileRefused, file_name, note_warnings},
    input,
    output::{self, Output, json_text},
};

#[derive(clap::Args)]
pub(super) struct Convert {
    /// A plan, a module or a layout document, or - for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Where to write it, or - for standard output
    #[arg(value_name = "OUT")]
    file: PathBuf,
    #[command(flatten)]
    style: Style,
}

#[derive(clap::Args)]
pub(super) struct Destination {
    /// Where to write it [default: standard output]
    file: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
}

#[derive(clap::Args)]
pub(super) struct Style {
    /// What to write [default: as the file's extension says, or json]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// The model scale of a plan, such as HO or 1:43.5 [default: the one that it was imported in]
    #[arg(long)]
    scale: Option<String>,
}

/// Each is named by its extension.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    /// A layout document, which `import` takes back whole
    Json,
    /// An X3D scene
    X3d,
    /// A plan to print
    Svg,
    /// An XTrackCAD plan
    Xtc,
}

pub(super) fn convert(options: &Convert, output: Output) -> Result<()> {
    let target = OutputFile::new(Some(&options.file), &options.style)?;
    let is_same =
        |out: &Path| fs::canonicalize(out).is_ok_and(|out| fs::canonicalize(&options.input).ok() == Some(out));
    ensure!(!target.file.is_some_and(is_same), "that would overwrite the original; give the output another name");
    let (world, warnings) = load(&file_name(&options.input), &read(&options.input)?)?;
    if !output.is_json {
        note_warnings(&file_name(&options.input), &warnings);
    }
    target.write_world(&world, warnings, output)
}

/// Writes a layout that `fetch` gets from a server as a document.
pub(super) async fn export(
    destination: &Destination,
    fetch: impl AsyncFnOnce() -> Result<String>,
    output: Output,
) -> Result<()> {
    let target = OutputFile::new(destination.file.as_deref(), &destination.style)?;
    let document = fetch().await?;
    if target.format == Format::Json {
        // It is not read, so that nothing is lost from a newer server. `--json` prints one line.
        let text = if output.is_json && target.file.is_none() { document } else { in_lines(&document) };
        return target.write(&text, &[], output);
    }
    // The server could write the file too, but could not then say what the format leaves out.
    let world = Document::from_json(&document).and_then(|document| World::from_save_point(document, true));
    let world = world.map_err(|problems| refused("the server's document", problems))?;
    target.write_world(&world, Vec::new(), output)
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>, FileRefused> {
    let bytes = input::bytes(path).map_err(|error| FileRefused::unreadable(path, &error))?;
    let planner = match path.extension().map(|it| it.to_ascii_lowercase()) {
        Some(extension) if extension == "any" => "AnyRail",
        Some(extension) if extension == "scarm" => "SCARM",
        _ => return Ok(bytes),
    };
    // Content comes first, as a layout may have any name.
    let is_unknown = |problems: Vec<Problem>| problems.iter().any(|problem| problem.code == Code::UnknownFormat);
    if highball_formats::read(&bytes).is_err_and(is_unknown) {
        let advice = "redraw it in XTrackCAD, or lay it in Highball";
        let detail = format!("its name marks it as a plan from {planner}, whose plans are not supported; {advice}");
        return Err(FileRefused::new(path, Problem::new(Code::UnknownFormat, detail)));
    }
    Ok(bytes)
}

pub(super) fn load(file: &str, bytes: &[u8]) -> Result<(World, Vec<Problem>), FileRefused> {
    highball_formats::load(bytes, true, None).map_err(|problems| refused(file, problems))
}

fn refused(file: &str, problems: Vec<Problem>) -> FileRefused {
    FileRefused { file: file.to_owned(), code: Code::BadDocument, problems }
}

struct OutputFile<'a> {
    /// None for standard output.
    file: Option<&'a Path>,
    format: Format,
    scale: Option<&'a str>,
}

impl<'a> OutputFile<'a> {
    fn new(file: Option<&'a Path>, style: &'a Style) -> Result<Self> {
        let file = file.filter(|file| *file != "-");
        let format = match (style.format, file.and_then(Path::extension).map(|it| it.to_string_lossy())) {
            (Some(format), _) => format,
            (None, Some(extension)) => Format::from_str(&extension, true).map_err(|_| {
                anyhow!("cannot write .{extension} files; end the name in .json, .x3d, .svg or .xtc, or give --format")
            })?,
            (None, None) => Format::Json,
        };
        let is_plan = matches!(format, Format::Svg | Format::Xtc);
        ensure!(is_plan || style.scale.is_none(), "--scale is for svg and xtc; json and x3d are at prototype size");
        Ok(Self { file, format, scale: style.scale.as_deref() })
    }

    /// `earlier` are the warnings from reading it.
    fn write_world(&self, world: &World, earlier: Vec<Problem>, output: Output) -> Result<()> {
        let format = match self.format {
            Format::Json => Export::Document,
            Format::X3d => Export::X3d,
            Format::Svg => Export::Svg,
            Format::Xtc => Export::XTrackCad,
        };
        let Exported { text, warnings } = highball_formats::export(&world.snapshot(), format, self.scale)?;
        let name = self.file.map_or("<stdout>".into(), file_name);
        let all = [earlier, warnings.clone()].concat();
        if !output.is_json {
            note_warnings(&name, &warnings);
        } else if self.file.is_none() && !all.is_empty() {
            output::note(json!({ "warnings": all }));
        }
        self.write(&text, &all, output)
    }

    fn write(&self, text: &str, warnings: &[Problem], output: Output) -> Result<()> {
        let Some(path) = self.file else {
            return if self.format == Format::Json { json_text(text) } else { output::write(text) };
        };
        fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))?;
        let result = json!({ "file": path.to_string_lossy(), "warnings": warnings });
        output.say(&result, format_args!("Wrote {}.", path.display()))
    }
}
