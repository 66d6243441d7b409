//! Arguments about roads, cars and races.

use std::path::PathBuf;

use clap::{Subcommand, value_parser};
use highball_client::protocol::{Vector, roads::CarLook};

use super::{number, one_of, point};

#[derive(Subcommand)]
pub(crate) enum RoadAction {
    /// List the roads
    List { layout: String },
    /// Show a road's size, and where it forks
    Show(WhichRoad),
    /// Lay a road from a SuperTuxKart track, or from JSON
    Import(ImportRoad),
    /// Lay a smooth road through some points, and back to the first
    Draw(DrawRoad),
    /// Lift a road, with its cars; `build undo` brings them back
    Remove {
        layout: String,
        /// Its id or name
        road: String,
    },
    /// Say how far along a road a point is, and how far beside it
    Place {
        layout: String,
        /// Its id or name
        road: String,
        /// X,Z on the ground, or X,Y,Z
        #[arg(value_parser = point)]
        point: Vector,
        /// The distance a moment ago, which decides where the road passes more than once
        #[arg(long, value_name = "METRES", value_parser = number)]
        previous: Option<f64>,
    },
    /// List the level crossings, and whether they are closed
    Crossings { layout: String },
}

#[derive(clap::Args)]
pub(crate) struct WhichRoad {
    pub(crate) layout: String,
    /// The road's id or name [default: the only one]
    pub(crate) road: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct ImportRoad {
    pub(crate) layout: String,
    /// A track's folder; its quads.xml and graph.xml, in any order; or a road as JSON. - is standard input
    #[arg(required = true, num_args = 1..=2, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// Drive it the other way round
    #[arg(long)]
    pub(crate) reverse: bool,
    /// Move it by X,Z or X,Y,Z, to put it beside the railway
    #[arg(long, value_name = "POINT", value_parser = point)]
    pub(crate) offset: Option<Vector>,
    #[command(flatten)]
    pub(crate) particulars: RoadParticulars,
}

#[derive(clap::Args)]
pub(crate) struct DrawRoad {
    pub(crate) layout: String,
    /// Each is X,Z on the ground, or X,Y,Z
    #[arg(required = true, value_name = "POINT", value_parser = point)]
    pub(crate) points: Vec<Vector>,
    /// [default: 8]
    #[arg(long, value_name = "METRES", value_parser = number)]
    pub(crate) width: Option<f64>,
    /// End at the last point, with a lane each way and a turning circle at each end
    #[arg(long)]
    pub(crate) two_way: bool,
    #[command(flatten)]
    pub(crate) particulars: RoadParticulars,
}

#[derive(clap::Args)]
pub(crate) struct RoadParticulars {
    /// An id for the road: letters, digits, _ and - [default: from its files, or road and a number]
    #[arg(long)]
    pub(crate) id: Option<String>,
    /// Replace the road that has this id
    #[arg(long)]
    pub(crate) replace: bool,
    /// What people call it
    #[arg(long)]
    pub(crate) name: Option<String>,
    /// What traffic keeps to [default: 14]
    #[arg(long, value_name = "M/S", value_parser = number)]
    pub(crate) speed_limit: Option<f64>,
}

#[derive(Subcommand)]
pub(crate) enum CarAction {
    /// List the cars
    List { layout: String },
    /// Put a car on a road, where it drives itself, or anywhere on the ground
    Place(Box<PlaceCar>),
    /// Set a steering angle and a speed to reach and hold; they stay set when this command ends
    Steer {
        #[command(flatten)]
        which: WhichCar,
        /// Positive steers right; 30 is full lock
        #[arg(allow_negative_numbers = true, value_parser = number)]
        degrees: f64,
        /// In m/s; negative is backwards
        #[arg(allow_negative_numbers = true, value_parser = number)]
        speed: f64,
    },
    /// Brake a car to a stop, and give it up
    Park(WhichCar),
    /// Give a car up, to drive itself along a road
    SelfDrive {
        #[command(flatten)]
        which: WhichCar,
        /// Its id or name [default: the car's own, or else the nearest]
        #[arg(long)]
        road: Option<String>,
    },
    /// Take a car away
    Remove(WhichCar),
}

#[derive(clap::Args)]
pub(crate) struct WhichCar {
    pub(crate) layout: String,
    /// Its id or name
    pub(crate) car: String,
}

#[derive(clap::Args)]
pub(crate) struct PlaceCar {
    pub(crate) layout: String,
    /// An id for the car: letters, digits, _ and - [default: its look and a number]
    pub(crate) car: Option<String>,
    /// The road's id or name [default: the only one, unless a position is given]
    #[arg(long)]
    pub(crate) road: Option<String>,
    /// Under the middle of its rear axle, as X,Z or X,Y,Z [default: at the road's start]
    #[arg(long, value_name = "POINT", value_parser = point)]
    pub(crate) position: Option<Vector>,
    /// 0 is east, along +x, and 90 is north, along -z [default: the way of its road, or 0]
    #[arg(long, value_name = "DEGREES", value_parser = number, allow_negative_numbers = true, requires = "position")]
    pub(crate) heading: Option<f64>,
    /// Place this many, one behind another
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..=1000))]
    #[arg(conflicts_with_all = ["car", "position", "name", "seed"])]
    pub(crate) count: u16,
    /// Leave it standing on its road
    #[arg(long)]
    pub(crate) parked: bool,
    /// What it is drawn as, which also gives its sizes [default: what suits its wheelbase]
    #[arg(long, value_parser = one_of::<CarLook>(&["kart", "saloon", "lorry", "bus"]))]
    pub(crate) look: Option<CarLook>,
    /// What people call it [default: its id]
    #[arg(long)]
    pub(crate) name: Option<String>,
    /// Its paint, such as '#b03020'; the # may be left out
    #[arg(long, alias = "color", value_name = "RRGGBB")]
    pub(crate) colour: Option<String>,
    /// Its top speed [default: 50]
    #[arg(long, value_name = "M/S", value_parser = number)]
    pub(crate) max_speed: Option<f64>,
    /// From the rear axle to the front one
    #[arg(long, value_name = "METRES", value_parser = number)]
    pub(crate) wheelbase: Option<f64>,
    /// From the left wheels to the right ones
    #[arg(long, value_name = "METRES", value_parser = number)]
    pub(crate) track_width: Option<f64>,
    /// Of all four wheels
    #[arg(long, value_name = "METRES", value_parser = number)]
    pub(crate) wheel_radius: Option<f64>,
    /// Decides which branches it takes, and how briskly it drives [default: from its id]
    #[arg(long)]
    pub(crate) seed: Option<u32>,
}

#[derive(Subcommand)]
pub(crate) enum RaceAction {
    /// Line cars up behind a road's start, and let them go after three seconds
    Start {
        #[command(flatten)]
        which: WhichRoad,
        /// [default: 3]
        #[arg(long)]
        laps: Option<u32>,
        /// Their ids or names, from the front of the grid, as in a,b,c [default: all that road's cars]
        #[arg(long, value_delimiter = ',')]
        cars: Vec<String>,
    },
    /// Show the order of a race, or with no race that of all the road's cars
    Standings(WhichRoad),
    /// Throw a race and its result away
    End(WhichRoad),
}
