//! Arguments about whole layouts, now and in the past.

use std::path::PathBuf;

use clap::Subcommand;
use highball_client::protocol::FrameFormat;

use super::{AREA, Destination, area, number, one_of};

#[derive(clap::Args)]
pub(crate) struct Watch {
    pub(crate) layout: String,
    /// How frames travel from the server
    #[arg(long, env = "HIGHBALL_FRAMES", default_value = "packed")]
    #[arg(value_parser = one_of::<FrameFormat>(&["json", "bincode", "packed", "none"]))]
    pub(crate) frames: FrameFormat,
    /// Only the trains and cars in or near this rectangle
    #[arg(long, env = "HIGHBALL_AREA", value_name = AREA, value_parser = area, allow_hyphen_values = true)]
    pub(crate) area: Option<[f64; 4]>,
    /// With --json, print welcomes and events too
    #[arg(long)]
    pub(crate) events: bool,
}

#[derive(clap::Args)]
pub(crate) struct Edge {
    pub(crate) layout: String,
    pub(crate) edge: String,
    /// Show the transformation this many metres from node A
    #[arg(long, value_name = "METRES", value_parser = number)]
    pub(crate) ess: Option<f64>,
    /// For an axle that travels from B to A
    #[arg(long, requires = "ess")]
    pub(crate) reversed: bool,
    /// For an axle that is put in backwards
    #[arg(long, requires = "ess")]
    pub(crate) inverse: bool,
}

#[derive(clap::Args)]
pub(crate) struct History {
    pub(crate) layout: String,
    /// How many entries
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=1000))]
    pub(crate) limit: u32,
    /// Only entries with a lower number, for the next page
    #[arg(long, value_name = "ENTRY")]
    pub(crate) before: Option<u64>,
    /// Only this member's, by id or name
    #[arg(long)]
    pub(crate) member: Option<String>,
    /// Leave out throttles, nudges, stops, releases and the throwing of switches
    #[arg(long)]
    pub(crate) no_driving: bool,
}

#[derive(Subcommand)]
pub(crate) enum SavePointAction {
    /// List the save points, newest first
    List { layout: String },
    /// Keep a copy of the layout as it is now
    Add { layout: String, name: String },
    /// Put the layout back to a save point, for everybody at once
    Restore(WhichSavePoint),
    /// Write a save point as a document that `import` takes, or in another format
    Export {
        #[command(flatten)]
        which: WhichSavePoint,
        #[command(flatten)]
        destination: Destination,
    },
    /// Delete a save point for good
    Delete(WhichSavePoint),
}

#[derive(clap::Args)]
pub(crate) struct WhichSavePoint {
    pub(crate) layout: String,
    /// Its id or name
    pub(crate) save_point: String,
}

#[derive(Subcommand)]
pub(crate) enum RecordAction {
    /// Start from the layout as it is now, in place of any earlier recording
    Start { layout: String },
    /// Show how far the recording has got
    Show { layout: String },
    /// End the recording; the server keeps it until it stops
    Stop { layout: String },
    /// Download all that has been recorded so far
    Save { layout: String, file: PathBuf },
    /// Throw the recording away
    Delete { layout: String },
}
