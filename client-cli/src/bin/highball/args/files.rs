//! Arguments about files that are read, checked and written.

use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Import {
    /// An id for the layout: letters, digits, _ and -
    pub(crate) layout: String,
    /// The file, or - for standard input
    pub(crate) file: PathBuf,
    /// Replace the layout if it exists; its members stay, and under a plan so do the trains and names that still fit
    #[arg(long)]
    pub(crate) replace: bool,
    /// Keep only the members of the layout that is replaced
    #[arg(long, requires = "replace")]
    pub(crate) afresh: bool,
    /// Start with the clock stopped
    #[arg(long)]
    pub(crate) paused: bool,
}

#[derive(clap::Args)]
pub(crate) struct Convert {
    /// A plan, a module or a layout document, or - for standard input
    #[arg(value_name = "IN")]
    pub(crate) input: PathBuf,
    /// Where to write it, or - for standard output
    #[arg(value_name = "OUT")]
    pub(crate) file: PathBuf,
    #[command(flatten)]
    pub(crate) style: Style,
}

#[derive(clap::Args)]
pub(crate) struct Check {
    /// Plans, modules, layout documents, or what `road import` takes; - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// Fail on warnings too, and on anything that would be changed or left out
    #[arg(long)]
    pub(crate) strict: bool,
}

#[derive(clap::Args)]
pub(crate) struct Destination {
    /// Where to write it [default: standard output]
    pub(crate) file: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) style: Style,
}

#[derive(clap::Args)]
pub(crate) struct Style {
    /// What to write [default: as the file's extension says, or json]
    #[arg(long, ignore_case = true)]
    pub(crate) format: Option<Format>,
    /// The model scale of a plan, such as HO or 1:43.5 [default: the one that it was imported in]
    #[arg(long)]
    pub(crate) scale: Option<String>,
}

/// Each is named by its extension.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Format {
    /// A layout document, which `import` takes back whole
    Json,
    /// An X3D scene
    X3d,
    /// A plan to print
    Svg,
    /// An XTrackCAD plan
    Xtc,
}
