//! Arguments about laying track and placing scenery.

use std::path::PathBuf;

use clap::{Subcommand, value_parser};
use highball_client::protocol::{
    Vector,
    building::{Meeting, Side},
    scenery::SceneryKind,
};

use super::{number, one_of, point};

const OVAL: &str = "An oval with a siding:
  highball build new home
  highball build lay home straight left --length 60 --angle 180 --repeat 2
  highball build turnout home p1 right
  highball build lay home left straight straight";

#[derive(Subcommand)]
#[command(after_help = OVAL)]
pub(crate) enum BuildAction {
    /// Make a layout with no track
    New {
        /// An id for the layout: letters, digits, _ and -
        layout: String,
        /// A title for people
        #[arg(long)]
        name: Option<String>,
    },
    /// List the shapes, with their usual sizes
    Shapes,
    /// Lay shapes in a row, such as: left left straight
    Lay(Box<Lay>),
    /// List the open ends
    Ends { layout: String },
    /// Join two open ends with fitted track, which closes a loop
    Connect {
        layout: String,
        /// One of them [default: the open end of the last piece]
        node: Option<String>,
        /// The other [default: the far end of the same line, or else the nearest]
        to: Option<String>,
        /// The tightest curve allowed [default: 15]
        #[arg(long, value_name = "METRES", value_parser = number)]
        radius: Option<f64>,
        #[command(flatten)]
        making: Making,
    },
    /// Put a turnout into plain track
    Turnout(Turnout),
    /// Raise or lower a joint; the track on both sides slopes to it
    #[command(allow_negative_numbers = true)]
    Height {
        layout: String,
        /// Either node of the joint, such as p3.B; `highball track` lists them
        node: String,
        /// Its new height
        #[arg(value_parser = number)]
        metres: f64,
        #[command(flatten)]
        trial: Trial,
    },
    /// Lift one track over the other wherever two cross with no crossing, as one edit
    Bridge { layout: String },
    /// Lay a path from a JSON file: a list of points, or an object with "points" and "sections"
    ///
    /// In the points, x is ahead, y is up and z is to the right of where the path starts.
    Path {
        layout: String,
        /// The file, or - for standard input
        file: PathBuf,
        #[command(flatten)]
        start: Start,
        #[command(flatten)]
        making: Making,
    },
    /// Lay one piece of a layout document from a JSON file, where its coordinates say
    Add {
        layout: String,
        /// The file, or - for standard input
        file: PathBuf,
        #[command(flatten)]
        trial: Trial,
    },
    /// Lift the piece that you laid last
    Back(Steps),
    /// Lift any piece
    Remove {
        layout: String,
        /// Its id, such as p3
        piece: String,
        #[command(flatten)]
        trial: Trial,
    },
    /// Lift all track and scenery, and the roads with their cars; `undo` brings them back
    Clear {
        layout: String,
        /// Lift the trains too
        #[arg(long)]
        trains: bool,
    },
    /// Take back your own last edit
    Undo(Steps),
    /// Make again the edit that you last took back
    Redo(Steps),
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Lay {
    pub(crate) layout: String,
    /// `highball build shapes` lists them
    #[arg(required = true)]
    pub(crate) shapes: Vec<String>,
    /// Lay the whole row this many times
    #[arg(long, value_name = "TIMES", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1000))]
    pub(crate) repeat: u16,
    #[command(flatten)]
    pub(crate) start: Start,
    /// Which of the first piece's own nodes goes there: B1 lays a turnout by its branch [default: A]
    #[arg(long, value_name = "NODE")]
    pub(crate) entry: Option<String>,
    #[command(flatten)]
    pub(crate) making: Making,
    #[command(flatten)]
    pub(crate) sizes: Sizes,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sizes, each for every shape in the row that takes it")]
pub(crate) struct Sizes {
    /// Seen from above
    #[arg(long, value_name = "METRES", value_parser = number)]
    pub(crate) length: Option<f64>,
    /// Of its curves
    #[arg(long, value_name = "METRES", value_parser = number)]
    pub(crate) radius: Option<f64>,
    /// How far its curves turn
    #[arg(long, value_name = "DEGREES", value_parser = number)]
    pub(crate) angle: Option<f64>,
    /// How much higher its far end is
    #[arg(long, value_name = "METRES", value_parser = number)]
    pub(crate) rise: Option<f64>,
    /// How far its far end leans into the curve
    #[arg(long, value_name = "DEGREES", value_parser = number)]
    pub(crate) bank: Option<f64>,
}

#[derive(clap::Args)]
pub(crate) struct Start {
    /// The open end at which to start [default: that of the last piece]
    #[arg(long, value_name = "NODE")]
    pub(crate) at: Option<String>,
    /// Start new track at this point instead: X,Z on the ground, or X,Y,Z
    #[arg(long, value_name = "POINT", value_parser = point, conflicts_with = "at")]
    pub(crate) position: Option<Vector>,
    /// Which way it runs from there: 0 is east, along +x, and 90 is north, along -z
    #[arg(long, value_name = "DEGREES", value_parser = number, allow_negative_numbers = true, requires = "position")]
    pub(crate) heading: Option<f64>,
}

#[derive(clap::Args)]
pub(crate) struct Making {
    /// Make a crossing where it meets other track
    #[arg(long)]
    cross: bool,
    /// Make a bridge where it meets other track
    #[arg(long, conflicts_with = "cross")]
    bridge: bool,
    /// An id for the first new piece [default: the server chooses]
    #[arg(long)]
    pub(crate) id: Option<String>,
    #[command(flatten)]
    pub(crate) trial: Trial,
}

impl Making {
    pub(crate) fn meeting(&self) -> Option<Meeting> {
        self.cross.then_some(Meeting::Crossing).or(self.bridge.then_some(Meeting::Bridge))
    }
}

#[derive(Clone, Copy, Default, clap::Args)]
pub(crate) struct Trial {
    /// Say what it would do, and change nothing
    #[arg(long, short = 'n')]
    pub(crate) dry_run: bool,
}

#[derive(clap::Args)]
pub(crate) struct Turnout {
    pub(crate) layout: String,
    /// A straight or a curve of 12 m or more; `highball track` lists the edges
    pub(crate) edge: String,
    /// To which side the branch leaves
    #[arg(value_parser = one_of::<Side>(&["left", "right"]))]
    pub(crate) side: Side,
    /// The distance of its toe from the edge's node A [default: where trains that face it come onto the edge]
    #[arg(long, value_name = "METRES", value_parser = number)]
    pub(crate) ess: Option<f64>,
    /// Face trains that run towards node A, not node B
    #[arg(long)]
    pub(crate) reversed: bool,
    /// Of the branch [default: 40]
    #[arg(long, value_name = "METRES", value_parser = number)]
    pub(crate) radius: Option<f64>,
    /// How far the branch turns away [default: 30, or less if other track is in the way]
    #[arg(long, value_name = "DEGREES", value_parser = number)]
    pub(crate) angle: Option<f64>,
    /// An id for the turnout [default: the server chooses]
    #[arg(long)]
    pub(crate) id: Option<String>,
    #[command(flatten)]
    pub(crate) trial: Trial,
}

#[derive(clap::Args)]
pub(crate) struct Steps {
    pub(crate) layout: String,
    /// How many times
    #[arg(default_value_t = 1, value_parser = value_parser!(u16).range(1..=1000))]
    pub(crate) times: u16,
}

#[derive(Subcommand)]
pub(crate) enum SceneryAction {
    /// List the scenery
    List { layout: String },
    /// Put down a tree, a house or a platform
    Place {
        layout: String,
        #[arg(value_parser = one_of::<SceneryKind>(&["tree", "house", "platform"]))]
        kind: SceneryKind,
        /// The middle of its base: X,Z on the ground, or X,Y,Z
        #[arg(value_parser = point)]
        point: Vector,
        /// Which way its long side runs: 0 is east, along +x, and 90 is north, along -z
        #[arg(long, value_name = "DEGREES", default_value_t = 0.0, value_parser = number)]
        #[arg(allow_negative_numbers = true)]
        heading: f64,
        /// An id for it [default: its kind and a number]
        #[arg(long)]
        id: Option<String>,
    },
    /// Take one away
    Remove { layout: String, id: String },
}
