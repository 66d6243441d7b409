//! Arguments about schedules, routes, signals, speed limits and the fast clock.

use clap::Subcommand;
use highball_client::protocol::signalling::SignalRule;

use super::{WhichTrain, number, one_of};

#[derive(Subcommand)]
pub(crate) enum AutopilotAction {
    /// List the trains that have a schedule, and how they are getting on
    List { layout: String },
    /// Have a train drive itself to each stop in turn
    #[command(after_help = "Example: highball autopilot start demo goods Mill,dwell=20 loop,depart=08:30 --repeat")]
    Start(StartAutopilot),
    /// Send a train on with its schedule, or start that again if it has finished
    Resume(WhichTrain),
    /// Take a train's schedule away; it brakes
    Cancel(WhichTrain),
}

#[derive(clap::Args)]
pub(crate) struct StartAutopilot {
    #[command(flatten)]
    pub(crate) which: WhichTrain,
    /// An edge, a spot or a piece's name, then any of ,dwell=SECONDS ,depart=HH:MM and ,ess=METRES
    #[arg(required = true, value_name = "STOP", value_parser = stop)]
    pub(crate) stops: Vec<TypedStop>,
    /// Start again after the last stop; with one stop, that is a lap
    #[arg(long)]
    pub(crate) repeat: bool,
    /// Never run backwards
    #[arg(long)]
    pub(crate) no_reverse: bool,
    /// How long it stands at each stop that has no dwell of its own
    #[arg(long, value_name = "SECONDS", value_parser = number, default_value_t = 0.0)]
    pub(crate) dwell: f64,
    /// The minutes of the fast clock after which the departure times come round again [default: a day]
    #[arg(long, value_name = "MINUTES", value_parser = number)]
    pub(crate) every: Option<f64>,
}

#[derive(Subcommand)]
pub(crate) enum RouteAction {
    /// List the routes that are set
    List { layout: String },
    /// Find a way, and set and lock its switches for the next train that comes
    Set(SetRoute),
    /// Free a route, but for what a moving train could not stop short of
    Cancel { layout: String, route: String },
}

#[derive(clap::Args)]
pub(crate) struct SetRoute {
    pub(crate) layout: String,
    /// Where it ends: an edge, a spot or a piece's name, then any of ,ess=METRES and ,towards=A|B
    #[arg(value_parser = track_point)]
    pub(crate) to: TypedPoint,
    /// The train at one of whose ends it starts
    #[arg(long, required_unless_present = "from", conflicts_with = "from")]
    pub(crate) train: Option<String>,
    /// Where it starts, written as TO is
    #[arg(long, value_parser = track_point)]
    pub(crate) from: Option<TypedPoint>,
    /// An id for it [default: the server's choice]
    #[arg(long)]
    pub(crate) id: Option<String>,
}

#[derive(Subcommand)]
pub(crate) enum SignalAction {
    /// List the signals, and what they show
    List { layout: String },
    /// Put a signal up, or move the one with that --id
    Place(PlaceSignal),
    /// Put signals before every junction and along the open line, wherever there are none
    Auto { layout: String },
    /// Take a signal down
    Remove {
        layout: String,
        #[arg(required_unless_present = "all")]
        signal: Option<String>,
        /// Take them all down
        #[arg(long, conflicts_with = "signal")]
        all: bool,
    },
    /// Show or choose what happens to a member's train that passes a red signal
    Rule {
        layout: String,
        /// Its driver is told; or it is braked too, and throttles are held to speed limits
        #[arg(value_parser = one_of::<SignalRule>(&["tell", "brake"]))]
        rule: Option<SignalRule>,
    },
}

#[derive(clap::Args)]
pub(crate) struct PlaceSignal {
    pub(crate) layout: String,
    /// An edge, a spot or a piece's name
    pub(crate) place: String,
    /// Its distance from that edge's node A
    #[arg(value_name = "METRES", value_parser = number)]
    pub(crate) ess: f64,
    /// For trains that run towards node A, not node B
    #[arg(long)]
    pub(crate) reversed: bool,
    /// An id for it [default: sig and a number]
    #[arg(long)]
    pub(crate) id: Option<String>,
}

#[derive(Subcommand)]
pub(crate) enum SpeedLimitAction {
    /// List the pieces that have a speed limit
    List { layout: String },
    /// Limit the speed over a piece
    Set {
        layout: String,
        /// Its objId or name
        piece: String,
        /// In m/s
        #[arg(value_parser = number)]
        speed: f64,
    },
    /// Take a piece's limit away
    Lift {
        layout: String,
        /// Its objId or name
        piece: String,
    },
}

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub(crate) struct ClockOptions {
    /// The layout whose clock to read
    #[arg(required = true)]
    pub(crate) layout: Option<String>,
    #[command(subcommand)]
    pub(crate) action: Option<ClockAction>,
}

#[derive(Subcommand)]
pub(crate) enum ClockAction {
    /// Start the clock, or change its time or rate
    Set {
        layout: String,
        /// Such as 08:30 [default: its present time, or noon]
        time: Option<String>,
        /// Its seconds for each real one; 0 stops it [default: its present rate, or 1]
        #[arg(long, value_parser = number)]
        rate: Option<f64>,
    },
    /// Take the clock away; departure times are then ignored
    Off { layout: String },
}

/// A stop whose place has yet to be looked up.
#[derive(Clone, Default)]
pub(crate) struct TypedStop {
    pub(crate) place: String,
    pub(crate) ess: Option<f64>,
    pub(crate) dwell: Option<f64>,
    pub(crate) departure: Option<String>,
}

/// The same for an end of a route.
#[derive(Clone, Default)]
pub(crate) struct TypedPoint {
    pub(crate) place: String,
    pub(crate) ess: Option<f64>,
    pub(crate) is_a_to_b: Option<bool>,
}

fn stop(text: &str) -> Result<TypedStop, &'static str> {
    let (place, settings) = place_and_settings(text);
    let mut stop = TypedStop { place, ..TypedStop::default() };
    for setting in settings {
        match setting {
            ("ess", metres) => stop.ess = Some(number(metres)?),
            ("dwell", seconds) => stop.dwell = Some(number(seconds)?),
            ("depart" | "departure", time) => stop.departure = Some(time.into()),
            _ => return Err("a stop takes dwell, depart and ess, as in Mill,dwell=20,depart=08:30"),
        }
    }
    Ok(stop)
}

fn track_point(text: &str) -> Result<TypedPoint, &'static str> {
    let (place, settings) = place_and_settings(text);
    let mut point = TypedPoint { place, ..TypedPoint::default() };
    for setting in settings {
        match setting {
            ("ess", metres) => point.ess = Some(number(metres)?),
            ("towards", "A" | "a") => point.is_a_to_b = Some(false),
            ("towards", "B" | "b") => point.is_a_to_b = Some(true),
            _ => return Err("a place takes ess, and towards A or B, as in main,ess=80,towards=B"),
        }
    }
    Ok(point)
}

/// Settings are taken from the end, since a name may have commas of its own.
fn place_and_settings(mut text: &str) -> (String, Vec<(&str, &str)>) {
    let mut settings = Vec::new();
    while let Some((rest, last)) = text.rsplit_once(',')
        && let Some((name, value)) = last.split_once('=')
    {
        settings.insert(0, (name.trim(), value.trim()));
        text = rest;
    }
    (text.into(), settings)
}
