//! The command line. These comments are also the text of `--help`.

use std::path::PathBuf;

use clap::{
    Parser, Subcommand,
    builder::{FalseyValueParser, PossibleValuesParser, TypedValueParser},
};
use highball_client::protocol::{FrameFormat, Look, Role};

/// Drive and manage model railways on a Highball server.
#[derive(Parser)]
#[command(name = "highball", version, after_help = "New here? `highball login SERVER`, then `highball drive demo`.")]
pub(crate) struct Args {
    /// The server [default: the remembered one, or http://127.0.0.1:8080]
    #[arg(long, global = true, env = "HIGHBALL_SERVER", value_name = "URL", help_heading = "Global options")]
    pub(crate) server: Option<String>,
    /// Your token [default: the one remembered for that server]
    #[arg(long, global = true, env = "HIGHBALL_TOKEN", hide_env_values = true, allow_hyphen_values = true)]
    #[arg(help_heading = "Global options")]
    pub(crate) token: Option<String>,
    /// Use no token, to watch a layout that is open to visitors
    #[arg(long, global = true, env = "HIGHBALL_VISITOR", value_parser = FalseyValueParser::new())]
    #[arg(help_heading = "Global options")]
    pub(crate) visitor: bool,
    /// Print JSON, for scripts
    #[arg(long, global = true, env = "HIGHBALL_JSON", value_parser = FalseyValueParser::new())]
    #[arg(help_heading = "Global options")]
    pub(crate) json: bool,
    #[command(subcommand)]
    pub(crate) action: Action,
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Check a token, and remember it with its server
    ///
    /// Without --token it is asked for, or read from standard input.
    Login {
        /// The server, such as http://127.0.0.1:8080
        url: Option<String>,
    },
    /// Accept an invitation, and remember the login that it gives
    Join {
        /// The invitation's link, in quotes
        link: String,
        /// What the others will call you
        name: String,
    },
    /// Forget the remembered server and token
    Logout,
    #[command(flatten)]
    Remote(Remote),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// What needs a server and a token.
#[derive(Subcommand)]
pub(crate) enum Remote {
    /// Show who the server takes you for
    Whoami,
    /// Drive trains and throw switches on a live map
    Drive {
        layout: String,
        /// The train to start with [default: yours, or a free one]
        #[arg(long)]
        train: Option<String>,
    },
    /// Follow a layout: a log of events and speeds, or with --json every frame
    Watch(Watch),
    /// List the layouts
    List,
    /// Show a layout with its trains and switches
    Show { layout: String },
    /// Make a layout from an XTrackCAD plan or a layout document
    Import(Import),
    /// Write a layout, as it is now, as a document that `import` takes back
    Export {
        layout: String,
        /// Where to write it [default: standard output]
        file: Option<PathBuf>,
    },
    /// Delete a layout and its members for good
    Delete {
        layout: String,
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
    /// Place, inspect, move and remove trains
    #[command(subcommand)]
    Train(TrainAction),
    /// List and throw switches
    #[command(subcommand)]
    Switch(SwitchAction),
    /// List, add and remove members
    #[command(subcommand)]
    Member(MemberAction),
    /// Make, list and revoke invitation links
    #[command(subcommand)]
    Invitation(InvitationAction),
    /// Let anybody watch a layout, with no token
    Open { layout: String },
    /// Let only members see a layout
    Close { layout: String },
    /// List who is at a layout, and what they drive
    Who { layout: String },
    /// Say something to everybody at a layout, or show what was said
    Chat { layout: String, text: Vec<String> },
    /// Choose how the browser draws a layout's track, or one piece
    Look {
        layout: String,
        /// Without it, the look goes back to the default
        #[arg(value_parser = PossibleValuesParser::new(["wood", "concrete", "toy"]).try_map(|name| name.parse::<Look>()))]
        look: Option<Look>,
        /// The piece's objId [default: the whole layout]
        #[arg(long)]
        piece: Option<String>,
    },
    /// List the built-in vehicles
    Stock,
    /// List a layout's edges and what they join
    Track {
        layout: String,
        /// With --json, include the shape of every edge
        #[arg(long)]
        geometry: bool,
    },
    /// Show an edge's shape, or how an axle would lie on it
    Edge(Edge),
    /// Print every switch, train and axle as JSON
    State {
        layout: String,
        /// Leave the axles out
        #[arg(long)]
        no_axles: bool,
    },
    /// Stop a layout's clock
    Pause { layout: String },
    /// Start a layout's clock
    Resume { layout: String },
    /// Run a paused layout for some ticks
    Step {
        layout: String,
        #[arg(default_value_t = 1)]
        ticks: u32,
    },
    /// Send a command written as JSON
    Send {
        layout: String,
        /// Such as '{"type": "toggle", "switch": "t1.Switch"}', or - for standard input
        command: String,
    },
}

#[derive(clap::Args)]
pub(crate) struct Watch {
    pub(crate) layout: String,
    /// How frames travel from the server
    #[arg(long, env = "HIGHBALL_FRAMES", default_value = "bincode")]
    #[arg(value_parser = PossibleValuesParser::new(["json", "bincode", "none"]).try_map(|name| name.parse::<FrameFormat>()))]
    pub(crate) frames: FrameFormat,
    /// With --json, print welcomes and events too
    #[arg(long)]
    pub(crate) events: bool,
}

#[derive(clap::Args)]
pub(crate) struct Import {
    /// An id for the layout: letters, digits, _ and -
    pub(crate) layout: String,
    /// The file, or - for standard input
    pub(crate) file: PathBuf,
    /// Replace the layout if it exists; its members stay
    #[arg(long)]
    pub(crate) replace: bool,
    /// Start with the clock stopped
    #[arg(long)]
    pub(crate) paused: bool,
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

#[derive(Subcommand)]
pub(crate) enum TrainAction {
    /// List the trains
    List { layout: String },
    /// Show a train's vehicles and where they are
    Show(WhichTrain),
    /// Put a train of built-in vehicles on the track
    Place(Place),
    /// Take a train off the track
    Remove(WhichTrain),
    /// Set a speed to reach and hold; it stays set when this command ends
    Throttle {
        #[command(flatten)]
        which: WhichTrain,
        /// In m/s; negative is backwards
        #[arg(allow_negative_numbers = true, value_parser = number)]
        speed: f64,
    },
    /// Move a train by an exact distance, as if by hand
    Nudge {
        #[command(flatten)]
        which: WhichTrain,
        /// Negative is backwards
        #[arg(allow_negative_numbers = true, value_parser = number)]
        metres: f64,
    },
    /// Stop a train at once, whoever drives it
    Stop(WhichTrain),
    /// Give a train up, still running, so that somebody else can drive it
    Release(WhichTrain),
    /// List the switches that each end of a train would come to
    Ahead(WhichTrain),
    /// Sound a train's horn in every browser
    Horn(WhichTrain),
    /// Make a train jump in every browser
    Jump(WhichTrain),
}

#[derive(clap::Args)]
pub(crate) struct WhichTrain {
    pub(crate) layout: String,
    pub(crate) train: String,
}

#[derive(clap::Args)]
pub(crate) struct Place {
    pub(crate) layout: String,
    /// An id for the train: letters, digits, _ and -
    pub(crate) train: String,
    /// Its vehicles, front first; `highball stock` lists them
    #[arg(required = true)]
    pub(crate) stock: Vec<String>,
    /// What people call it [default: its id]
    #[arg(long)]
    pub(crate) name: Option<String>,
    /// The edge under its front buffer [default: wherever there is room]
    #[arg(long)]
    pub(crate) edge: Option<String>,
    /// The front buffer's distance from that edge's node A
    #[arg(long, value_name = "METRES", value_parser = number, requires = "edge")]
    pub(crate) ess: Option<f64>,
    /// Face node A, not node B
    #[arg(long)]
    pub(crate) reversed: bool,
    /// Start and stop like a real train, not like a model
    #[arg(long)]
    pub(crate) momentum: bool,
    /// Its top speed
    #[arg(long, value_name = "M/S", value_parser = number)]
    pub(crate) max_speed: Option<f64>,
    /// How fast it gains speed
    #[arg(long, value_name = "M/S²", value_parser = number)]
    pub(crate) acceleration: Option<f64>,
    /// How fast it loses speed
    #[arg(long, value_name = "M/S²", value_parser = number)]
    pub(crate) braking: Option<f64>,
}

#[derive(Subcommand)]
pub(crate) enum SwitchAction {
    /// List the switches and how they lie
    List { layout: String },
    /// Move a switch to its next state
    Toggle(WhichSwitch),
    /// Move a switch to one state
    Set {
        #[command(flatten)]
        which: WhichSwitch,
        /// The state's name, or its number from 0
        state: String,
    },
}

#[derive(clap::Args)]
pub(crate) struct WhichSwitch {
    pub(crate) layout: String,
    /// Such as t1, or t1.Switch in full
    pub(crate) switch: String,
}

#[derive(Subcommand)]
pub(crate) enum MemberAction {
    /// List the members
    List { layout: String },
    /// Add a member, and show their token once
    Add {
        layout: String,
        name: String,
        /// Each role may do all that the ones before it may
        #[arg(long, default_value = "driver", value_parser = role())]
        role: Role,
    },
    /// Remove a member; their token stops working at once
    Remove {
        layout: String,
        /// The member's id or name
        member: String,
    },
}

#[derive(Subcommand)]
pub(crate) enum InvitationAction {
    /// List the invitations that still hold
    List { layout: String },
    /// Make a link by which guests join, and show it once with its QR code
    Add {
        layout: String,
        /// What its guests may do
        #[arg(long, default_value = "driver", value_parser = role())]
        role: Role,
        /// How long it holds
        #[arg(long, default_value_t = 7 * 24, value_parser = clap::value_parser!(u16).range(1..))]
        hours: u16,
    },
    /// Stop a link from working; its guests stay members
    Revoke { layout: String, invitation: String },
}

fn role() -> impl TypedValueParser<Value = Role> {
    PossibleValuesParser::new(["viewer", "driver", "dispatcher", "builder", "owner"])
        .try_map(|name| name.parse::<Role>())
}

/// Rust would also read `inf` and `NaN`, which JSON cannot carry.
fn number(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("not a number")
}
