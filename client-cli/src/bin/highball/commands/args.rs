//! The command line, whose commands have their own arguments beside their code. Comments on either are the text of `--help`.

use std::{env, ffi::OsString};

use clap::{Parser, Subcommand, builder::FalseyValueParser};
use highball_protocol::Look;

use super::{
    autopilot, ban, build, car, check, clock, club, files, history, invitation, jobs, layout, member, pairing, race,
    record, road, roster, route, save_point, scenery, signal, speed_limit, spot, switch, track, train, watch,
};
use crate::{bench::Bench, parse};

/// Build, drive and manage model railways on a Highball server.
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
    pub(super) action: Action,
}

impl Args {
    /// clap would take a point such as `-40,15` for flags, or else take the flags after a list of points for points.
    pub(crate) fn read() -> Self {
        let shielded = |word: OsString| match word.to_str() {
            Some(text) if text.starts_with('-') && parse::point(text).is_ok() => format!(" {text}").into(),
            _ => word,
        };
        Self::parse_from(env::args_os().map(shielded))
    }
}

#[derive(Subcommand)]
pub(super) enum Action {
    /// Check a token, and remember it with its server
    ///
    /// Without --token it is asked for, or read from standard input.
    Login {
        /// The server, such as http://127.0.0.1:8080, or a sign-in link in quotes, which needs no token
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
    /// List every problem in some files, as FILE:LINE, with no server
    ///
    /// It exits with 1 if a server would refuse any of them.
    Check(check::Check),
    /// Turn a plan, a module or a document into a document, an X3D scene, an SVG plan or an XTrackCAD plan, with no server
    Convert(files::Convert),
    /// Put a server under load, and measure how well it keeps up
    ///
    /// With a LAYOUT it only watches that. Without one it needs the administrator's token: it makes a layout of its own,
    /// and deletes that afterwards.
    Bench(Bench),
    #[command(flatten)]
    Remote(Remote),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// What needs a server and a token.
#[derive(Subcommand)]
pub(super) enum Remote {
    /// Show who the server takes you for
    Whoami,
    /// Replace your token with a new one; the old one stops working at once
    RotateToken,
    /// Download the server's whole database, for `highball-server restore`; for the administrator
    Backup { file: std::path::PathBuf },
    /// Drive, shunt, throw switches and lay track on a live map
    Drive {
        layout: String,
        /// The train to start with [default: yours, or a free one]
        #[arg(long)]
        train: Option<String>,
    },
    /// Follow a layout: a log of events and speeds, or with --json every frame
    Watch(watch::Watch),
    /// List the layouts
    List,
    /// Show a layout with its trains, switches, schedules, routes, roads and cars
    Show { layout: String },
    /// Make a layout from an XTrackCAD plan, an SrrTrains X3D module or a layout document
    Import(layout::Import),
    /// Write a layout, as it is now, as a document, an X3D scene, an SVG plan or an XTrackCAD plan
    Export {
        layout: String,
        #[command(flatten)]
        destination: files::Destination,
    },
    /// List where a layout's track has corners, or runs through other track
    Warnings { layout: String },
    /// Delete a layout and its members for good
    Delete {
        layout: String,
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
    /// Make an empty layout, and lay, join and lift track
    #[command(subcommand)]
    Build(build::BuildAction),
    /// List, place and remove trees, houses and platforms
    #[command(subcommand)]
    Scenery(scenery::SceneryAction),
    /// Place, inspect, move, couple and remove trains
    #[command(subcommand)]
    Train(train::TrainAction),
    /// Stop every train at once
    StopAll { layout: String },
    /// List, add and change a layout's types of vehicle
    #[command(subcommand)]
    Roster(roster::RosterAction),
    /// List, throw, name and lock switches
    #[command(subcommand)]
    Switch(switch::SwitchAction),
    /// Have trains drive themselves, to a list of stops or a timetable
    #[command(subcommand)]
    Autopilot(autopilot::AutopilotAction),
    /// Set, list and cancel routes, which set and lock the switches for a train
    #[command(subcommand)]
    Route(route::RouteAction),
    /// List, place and remove signals
    #[command(subcommand)]
    Signal(signal::SignalAction),
    /// List, set and lift speed limits on track
    #[command(subcommand)]
    SpeedLimit(speed_limit::SpeedLimitAction),
    /// Read or set the fast clock, which timetables go by
    Clock(clock::ClockOptions),
    /// Name tracks as industries, yard tracks and platforms
    #[command(subcommand)]
    Spot(spot::SpotAction),
    /// Show, deal and clear the switch list
    #[command(subcommand)]
    Jobs(jobs::JobsAction),
    /// Draw, import and lift roads, and list their level crossings
    #[command(subcommand)]
    Road(road::RoadAction),
    /// Place, steer, park and remove road vehicles
    #[command(subcommand)]
    Car(car::CarAction),
    /// Start, follow and end races
    #[command(subcommand)]
    Race(race::RaceAction),
    /// Show who did what, newest first
    History(history::History),
    /// Keep copies of a layout, and go back to them
    #[command(subcommand)]
    Savepoint(save_point::SavePointAction),
    /// Record all that happens on a layout, to replay it with no server
    #[command(subcommand)]
    Record(record::RecordAction),
    /// List, add, change and remove members
    #[command(subcommand)]
    Member(member::MemberAction),
    /// Let clubs make layouts of their own, within quotas
    #[command(subcommand)]
    Club(club::ClubAction),
    /// Keep former members out
    #[command(subcommand)]
    Ban(ban::BanAction),
    /// Make, list and revoke invitation links
    #[command(subcommand)]
    Invitation(invitation::InvitationAction),
    /// Make, list and revoke codes for WiThrottle apps and hand-held throttles
    #[command(subcommand)]
    Pairing(pairing::PairingAction),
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
        #[arg(value_parser = parse::one_of::<Look>(&["wood", "concrete", "toy"]))]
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
    Edge(track::Edge),
    /// Print every switch, signal, route, train, car and axle as JSON
    State {
        layout: String,
        /// Leave the axles out
        #[arg(long)]
        no_axles: bool,
        /// Only the trains and cars in or near this rectangle
        #[arg(long, value_name = parse::AREA, value_parser = parse::area, allow_hyphen_values = true, conflicts_with = "no_axles")]
        area: Option<[f64; 4]>,
    },
    /// Freeze a layout, with its trains, cars and fast clock
    Pause { layout: String },
    /// Let a paused layout run on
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
