//! `train` and `stock`: trains without a cab.

use anyhow::Result;
use highball_client::{
    Client, Layout,
    protocol::{
        Command, Stock,
        document::{Train, Vehicle},
        limits::ID_LENGTH,
        state::{TrainState, VehicleState},
    },
};

use super::carry_out;
use crate::{
    args::{Place, TrainAction, WhichTrain},
    output::{Output, fields, json_line, line, table},
    words::{self, metres, speed},
};

pub(super) async fn run(action: TrainAction, client: &Client, output: Output) -> Result<()> {
    let (layout, done, command) = match action {
        TrainAction::List { layout } => return list(&client.layout(layout), output).await,
        TrainAction::Show(which) => return show(&client.layout(which.layout), &which.train, output).await,
        TrainAction::Place(options) => return place(&client.layout(&options.layout), &options, output).await,
        TrainAction::Ahead(which) => return ahead(&client.layout(which.layout), &which.train, output).await,
        TrainAction::Horn(WhichTrain { layout, train }) => {
            (layout, format!("{train} sounds its horn."), Command::Horn { train })
        }
        TrainAction::Jump(WhichTrain { layout, train }) => (layout, format!("{train} jumps."), Command::Jump { train }),
        TrainAction::Remove(WhichTrain { layout, train }) => {
            (layout, format!("Removed {train}."), Command::RemoveTrain { train })
        }
        TrainAction::Throttle { which: WhichTrain { layout, train }, speed } => {
            (layout, format!("Set the throttle of {train}."), Command::Throttle { train, speed })
        }
        TrainAction::Nudge { which: WhichTrain { layout, train }, metres } => {
            (layout, format!("Moving {train} by {metres} m."), Command::DeltaEss { train, delta_ess: metres })
        }
        TrainAction::Stop(WhichTrain { layout, train }) => {
            (layout, format!("Stopped {train}."), Command::Stop { train })
        }
        TrainAction::Release(WhichTrain { layout, train }) => {
            (layout, format!("Released {train}."), Command::Release { train })
        }
    };
    carry_out(&client.layout(layout), command, done, output).await
}

pub(super) async fn list(layout: &Layout, output: Output) -> Result<()> {
    let trains = layout.trains().await?;
    let row = |train: &TrainState| {
        let (vehicles, length) = (train.vehicles.len().to_string(), metres(words::length(train)));
        [train.id.clone(), vehicles, length, speed(train.speed), speed(train.throttle), driver(train), blocked(train)]
    };
    output.result(&trains, || {
        let header = ["TRAIN", "VEHICLES", "LENGTH", "SPEED", "THROTTLE", "DRIVER", "BLOCKED"];
        let if_empty = format!("No trains. `highball train place {} goods shunter boxcar` places one.", layout.id());
        table(header, trains.iter().map(row), &if_empty)
    })
}

async fn show(layout: &Layout, id: &str, output: Output) -> Result<()> {
    let train = layout.train(id).await?;
    let row = |vehicle: &VehicleState| {
        let stock = vehicle.stock.clone().unwrap_or_else(|| "-".into());
        let axles = vehicle.wheelsets.len().to_string();
        [vehicle.id.clone(), stock, metres(vehicle.length), yes_or_no(vehicle.powered), axles, place_of(vehicle)]
    };
    output.result(&train, || {
        fields([
            ("Train", train.id.clone()),
            ("Name", train.name.clone().unwrap_or_else(|| "-".into())),
            ("Length", metres(words::length(&train))),
            ("Speed", speed(train.speed)),
            ("Throttle", format!("{} of {}", speed(train.throttle), speed(train.max_speed))),
            ("Driver", driver(&train)),
            ("Blocked", blocked(&train)),
        ])?;
        line("")?;
        table(["VEHICLE", "STOCK", "LENGTH", "POWERED", "AXLES", "FIRST AXLE"], train.vehicles.iter().map(row), "")
    })
}

async fn ahead(layout: &Layout, train: &str, output: Output) -> Result<()> {
    let ahead = layout.ahead(train).await?;
    let rows = [("front", &ahead.front), ("rear", &ahead.rear)].into_iter().flat_map(|(end, switches)| {
        switches
            .iter()
            .map(|it| [end.into(), words::switch_name(&it.switch).into(), metres(it.distance), yes_or_no(it.facing)])
    });
    output.result(&ahead, || table(["END", "SWITCH", "DISTANCE", "FACING"], rows, "No switch lies either way."))
}

async fn place(layout: &Layout, options: &Place, output: Output) -> Result<()> {
    let reply = layout.command(Command::PlaceTrain { train: assemble(options) }).await?;
    if output.is_json() {
        return json_line(&reply);
    }
    let train = layout.train(&options.train).await?;
    let place = train.vehicles.first().map(place_of).unwrap_or_default();
    line(format_args!("Placed {}, {} long, on {place}.", train.id, metres(words::length(&train))))?;
    line(format_args!("Next: highball drive {} --train {}", layout.id(), train.id))
}

fn assemble(options: &Place) -> Train {
    // Vehicle ids are unique in a layout, so each is its train's id and a number.
    let stem: String = options.train.chars().take(ID_LENGTH - "-1000".len()).collect();
    let vehicles = options.stock.iter().zip(1..).map(|(stock, number)| {
        let mut vehicle = Vehicle::new(format!("{stem}-{number}"));
        vehicle.stock = Some(stock.clone());
        vehicle
    });
    let mut train = Train::new(&options.train, vehicles.collect());
    train.name.clone_from(&options.name);
    train.edge.clone_from(&options.edge);
    train.ess = options.ess;
    train.is_a_to_b = !options.reversed;
    train.momentum = options.momentum;
    train.max_speed = options.max_speed;
    train.acceleration = options.acceleration;
    train.braking = options.braking;
    train
}

pub(super) async fn stock(client: &Client, output: Output) -> Result<()> {
    let stock = client.stock().await?;
    let row = |stock: &Stock| {
        let axles = stock.axles.len().to_string();
        [stock.id.clone(), metres(stock.length), axles, yes_or_no(stock.powered), stock.description.clone()]
    };
    let header = ["STOCK", "LENGTH", "AXLES", "POWERED", "DESCRIPTION"];
    output.result(&stock, || table(header, stock.iter().map(row), "No stock."))
}

fn driver(train: &TrainState) -> String {
    words::driver(train).unwrap_or("-").to_owned()
}

fn blocked(train: &TrainState) -> String {
    train.blocked.as_ref().map_or("-", |blockage| &blockage.detail).to_owned()
}

fn place_of(vehicle: &VehicleState) -> String {
    vehicle.axles.first().map(|axle| format!("{} at {}", axle.parent_edge, metres(axle.ess))).unwrap_or_default()
}

fn yes_or_no(answer: bool) -> String {
    if answer { "yes" } else { "no" }.into()
}
