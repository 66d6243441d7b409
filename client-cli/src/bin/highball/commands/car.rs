//! `car`: road vehicles.

use anyhow::{Context, Result};
use clap::{Subcommand, value_parser};
use highball_client::{Client, Layout};
use highball_protocol::{
    Command, Vector,
    roads::{Car, CarLook},
};

use super::{carry_out, carry_out_and};
use crate::{
    find,
    output::{Output, line},
    parse,
    words::{self, car_driver, count, free_id, or_dash, point},
};

#[derive(Subcommand)]
pub(super) enum CarAction {
    /// List the cars
    List { layout: String },
    /// Put a car on a road, where it drives itself, or anywhere on the ground
    Place(Box<PlaceCar>),
    /// Set a steering angle and a speed to reach and hold; they stay set when this command ends
    Steer {
        #[command(flatten)]
        which: WhichCar,
        /// Positive steers right; 30 is full lock
        #[arg(allow_negative_numbers = true, value_parser = parse::number)]
        degrees: f64,
        /// In m/s; negative is backwards
        #[arg(allow_negative_numbers = true, value_parser = parse::number)]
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
pub(super) struct WhichCar {
    layout: String,
    /// Its id or name
    car: String,
}

#[derive(clap::Args)]
pub(super) struct PlaceCar {
    layout: String,
    /// An id for the car: letters, digits, _ and - [default: its look and a number]
    car: Option<String>,
    /// The road's id or name [default: the only one, unless a position is given]
    #[arg(long)]
    road: Option<String>,
    /// Under the middle of its rear axle, as X,Z or X,Y,Z [default: at the road's start]
    #[arg(long, value_name = "POINT", value_parser = parse::point)]
    position: Option<Vector>,
    /// 0 is east, along +x, and 90 is north, along -z [default: the way of its road, or 0]
    #[arg(long, value_name = "DEGREES", value_parser = parse::number, allow_negative_numbers = true, requires = "position")]
    heading: Option<f64>,
    /// Place this many, one behind another
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..=1000))]
    #[arg(conflicts_with_all = ["car", "position", "name", "seed"])]
    count: u16,
    /// Leave it standing on its road
    #[arg(long)]
    parked: bool,
    /// What it is drawn as, which also gives its sizes [default: what suits its wheelbase]
    #[arg(long, value_parser = parse::one_of::<CarLook>(&["kart", "saloon", "lorry", "bus"]))]
    look: Option<CarLook>,
    /// What people call it [default: its id]
    #[arg(long)]
    name: Option<String>,
    /// Its paint, such as '#b03020'; the # may be left out
    #[arg(long, alias = "color", value_name = "RRGGBB")]
    colour: Option<String>,
    /// Its top speed [default: 50]
    #[arg(long, value_name = "M/S", value_parser = parse::number)]
    max_speed: Option<f64>,
    /// From the rear axle to the front one
    #[arg(long, value_name = "METRES", value_parser = parse::number)]
    wheelbase: Option<f64>,
    /// From the left wheels to the right ones
    #[arg(long, value_name = "METRES", value_parser = parse::number)]
    track_width: Option<f64>,
    /// Of all four wheels
    #[arg(long, value_name = "METRES", value_parser = parse::number)]
    wheel_radius: Option<f64>,
    /// Decides which branches it takes, and how briskly it drives [default: from its id]
    #[arg(long)]
    seed: Option<u32>,
}

pub(super) async fn run(action: CarAction, client: &Client, output: Output) -> Result<()> {
    let open = async |which: WhichCar| -> Result<(Layout, String)> {
        let layout = client.layout(which.layout);
        let car = find::one(layout.cars().await?, &which.car)?;
        Ok((layout, car.id))
    };
    // From a car's id, `make` gives what to say and the command.
    let order = async |which: WhichCar, make: &dyn Fn(String) -> (String, Command)| {
        let (layout, car) = open(which).await?;
        let (done, command) = make(car);
        carry_out(&layout, command, done, output).await
    };
    match action {
        CarAction::List { layout } => list(&client.layout(layout), output).await,
        CarAction::Place(options) => place(&client.layout(&options.layout), &options, output).await,
        CarAction::Steer { which, degrees, speed } => {
            let theta = degrees.to_radians();
            order(which, &|car| (format!("You are driving {car}."), Command::Steer { car, theta, speed })).await
        }
        CarAction::Park(which) => order(which, &|car| (format!("Parking {car}."), Command::ParkCar { car })).await,
        CarAction::Remove(which) => order(which, &|car| (format!("Removed {car}."), Command::RemoveCar { car })).await,
        CarAction::SelfDrive { which, road } => {
            let (layout, car) = open(which).await?;
            let road = match road {
                Some(road) => Some(find::road(&layout, Some(&road)).await?.obj_id),
                None => None,
            };
            let tell = async || line(format_args!("{car} {}.", words::car_doing(&layout.car(&car).await?)));
            carry_out_and(&layout, Command::SelfDrive { car: car.clone(), road }, tell, output).await
        }
    }
}

pub(super) async fn list(layout: &Layout, output: Output) -> Result<()> {
    let header = ["CAR", "NAME", "LOOK", "POSITION", "SPEED", "ROAD", "LAPS", "DRIVER"];
    let if_empty = format!("No cars. `highball car place {}` places one.", layout.id());
    output.list(&layout.cars().await?, header, &if_empty, |car| {
        let (name, road, speed) = (or_dash(car.name.as_ref()), or_dash(car.road.as_ref()), words::speed(car.speed));
        let driver = or_dash(car_driver(car).or(car.self_driving.then_some("itself")));
        [car.id.clone(), name, car.look.to_string(), point(car.position), speed, road, car.laps.to_string(), driver]
    })
}

async fn place(layout: &Layout, options: &PlaceCar, output: Output) -> Result<()> {
    let road = match (&options.road, options.position) {
        (None, Some(_)) => None,
        (road, _) => Some(find::road(layout, road.as_deref()).await?.obj_id),
    };
    let stem = options.look.map_or("car".into(), |look| look.to_string());
    let (mut taken, mut placed) = (Vec::from_iter(layout.cars().await?.into_iter().map(|car| car.id)), Vec::new());
    for _ in 0..options.count {
        let id = options.car.clone().unwrap_or_else(|| free_id(&stem, taken.iter()));
        match layout.command(Command::PlaceCar { car: with_options(&id, road.clone(), options) }).await {
            outcome if placed.is_empty() => outcome?,
            outcome => outcome.context(format!("stopped after {}", count(placed.len(), "car")))?,
        };
        let car = layout.car(&id).await?;
        if !output.is_json {
            let (look, position) = (car.look, point(car.position));
            line(format_args!("Placed {id}, a {look}, at {position}. It {}.", words::car_doing(&car)))?;
        }
        taken.push(id);
        placed.push(car);
    }
    output.result(&placed, || Ok(()))
}

fn with_options(id: &str, road: Option<String>, options: &PlaceCar) -> Car {
    let mut car = Car::new(id);
    car.road = road;
    car.name.clone_from(&options.name);
    car.colour = options.colour.as_deref().map(words::colour);
    car.look = options.look;
    car.position = options.position;
    car.heading = options.heading.map(f64::to_radians);
    car.parked = options.parked;
    car.max_speed = options.max_speed;
    car.wheelbase = options.wheelbase;
    car.track_width = options.track_width;
    car.wheel_radius = options.wheel_radius;
    car.seed = options.seed;
    car
}
