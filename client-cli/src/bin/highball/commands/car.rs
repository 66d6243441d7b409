//! `car`: road vehicles.

use anyhow::{Context, Result};
use highball_client::{
    Client, Layout,
    protocol::{
        Command,
        roads::{Car, CarState},
    },
};

use super::{carry_out, carry_out_and};
use crate::{
    args::{CarAction, PlaceCar, WhichCar},
    find,
    output::{Output, line, table},
    words::{self, car_driver, count, free_id, or_dash, point},
};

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
    let cars = layout.cars().await?;
    let row = |car: &CarState| {
        let (road, driver) =
            (or_dash(car.road.as_deref()), or_dash(car_driver(car).or(car.self_driving.then_some("itself"))));
        let (name, speed) = (or_dash(car.name.as_deref()), words::speed(car.speed));
        [car.id.clone(), name, car.look.to_string(), point(car.position), speed, road, car.laps.to_string(), driver]
    };
    let header = ["CAR", "NAME", "LOOK", "POSITION", "SPEED", "ROAD", "LAPS", "DRIVER"];
    let if_empty = format!("No cars. `highball car place {}` places one.", layout.id());
    output.result(&cars, || table(header, cars.iter().map(row), &if_empty))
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
        match layout.command(Command::PlaceCar { car: fit_out(&id, road.clone(), options) }).await {
            outcome if placed.is_empty() => outcome?,
            outcome => outcome.context(format!("stopped after {}", count(placed.len(), "car")))?,
        };
        let car = layout.car(&id).await?;
        if !output.is_json() {
            line(format_args!(
                "Placed {id}, a {}, at {}. It {}.",
                car.look,
                point(car.position),
                words::car_doing(&car)
            ))?;
        }
        taken.push(id);
        placed.push(car);
    }
    output.result(&placed, || Ok(()))
}

fn fit_out(id: &str, road: Option<String>, options: &PlaceCar) -> Car {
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
