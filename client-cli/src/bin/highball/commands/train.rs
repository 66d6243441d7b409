//! `train`: trains without a cab.

use anyhow::Result;
use highball_client::{
    Client, Layout,
    protocol::{
        Command,
        document::Train,
        signalling::SignalAhead,
        state::{TrainState, VehicleState},
    },
};

use super::{carry_out, carry_out_and, shunt};
use crate::{
    args::{Particulars, Place, TrainAction, WhichTrain},
    find,
    output::{Output, fields, line, table},
    places::Places,
    schedules::drives_itself,
    shunting::{free_train_id, make_up},
    words::{self, metres, or_dash, speed, yes_or_no},
};

pub(super) async fn run(action: TrainAction, client: &Client, output: Output) -> Result<()> {
    let open = async |which: &WhichTrain| -> Result<(Layout, TrainState)> {
        let layout = client.layout(&which.layout);
        let train = find::train(&layout, &which.train).await?;
        Ok((layout, train))
    };
    // From a train's id, `make` gives what to say and the command.
    let order = async |which: WhichTrain, make: &dyn Fn(String) -> (String, Command)| {
        let (layout, train) = open(&which).await?;
        let (done, command) = make(train.id);
        carry_out(&layout, command, done, output).await
    };
    match action {
        TrainAction::List { layout } => list(&client.layout(layout), output).await,
        TrainAction::Show(which) => show(&open(&which).await?.1, output),
        TrainAction::Place(options) => place(&client.layout(&options.layout), &options, output).await,
        TrainAction::Ahead(which) => {
            let (layout, train) = open(&which).await?;
            ahead(&layout, &train.id, output).await
        }
        TrainAction::Couple { which, end } => {
            let (layout, train) = open(&which).await?;
            shunt::couple(&layout, &train.id, end, output).await
        }
        TrainAction::Uncouple(options) => {
            let (layout, train) = open(&options.which).await?;
            shunt::uncouple(&layout, &train, options, output).await
        }
        TrainAction::HandOver { which, member } => {
            let known = find::any(find::known_members(&client.layout(&which.layout)).await?, &member)?;
            // The server knows members of whom the caller cannot.
            let (to, name) = known.map_or((member.clone(), member), |known| (known.id, known.name));
            order(which, &|train| (format!("Handed {train} to {name}."), Command::HandOver { train, to: to.clone() }))
                .await
        }
        TrainAction::Take(which) => {
            let me = client.identity().await?.member.id;
            order(which, &|train| (format!("You are driving {train}."), Command::HandOver { train, to: me.clone() }))
                .await
        }
        TrainAction::Lights { which, off } => {
            let now = if off { "off" } else { "on" };
            order(which, &|train| (format!("The lights of {train} are {now}."), Command::SetLights { train, on: !off }))
                .await
        }
        TrainAction::Horn(which) => {
            order(which, &|train| (format!("{train} sounds its horn."), Command::Horn { train })).await
        }
        TrainAction::Jump(which) => order(which, &|train| (format!("{train} jumps."), Command::Jump { train })).await,
        TrainAction::Remove(which) => {
            order(which, &|train| (format!("Removed {train}."), Command::RemoveTrain { train })).await
        }
        TrainAction::Throttle { which, speed } => {
            order(which, &|train| (format!("Set the throttle of {train}."), Command::Throttle { train, speed })).await
        }
        TrainAction::Nudge { which, metres: delta_ess } => {
            order(which, &|train| (format!("Moving {train} by {delta_ess} m."), Command::DeltaEss { train, delta_ess }))
                .await
        }
        TrainAction::Stop(which) => order(which, &|train| (format!("Stopped {train}."), Command::Stop { train })).await,
        TrainAction::Release(which) => {
            order(which, &|train| (format!("Released {train}."), Command::Release { train })).await
        }
    }
}

pub(super) async fn list(layout: &Layout, output: Output) -> Result<()> {
    let trains = layout.trains().await?;
    let row = |train: &TrainState| {
        let (vehicles, length) = (train.vehicles.len().to_string(), metres(words::length(train)));
        [train.id.clone(), vehicles, length, speed(train.speed), speed(train.throttle), driver(train), blocked(train)]
    };
    output.result(&trains, || {
        let header = ["TRAIN", "VEHICLES", "LENGTH", "SPEED", "THROTTLE", "DRIVER", "BLOCKED"];
        let if_empty = format!("No trains. `highball train place {}` places one.", layout.id());
        table(header, trains.iter().map(row), &if_empty)
    })
}

fn show(train: &TrainState, output: Output) -> Result<()> {
    let row = |vehicle: &VehicleState| {
        let (stock, name) = (or_dash(vehicle.stock.as_deref()), words::vehicle(vehicle));
        let axles = vehicle.wheelsets.len().to_string();
        [vehicle.id.clone(), stock, metres(vehicle.length), yes_or_no(vehicle.powered), axles, place_of(vehicle), name]
    };
    output.result(train, || {
        fields([
            ("Train", train.id.clone()),
            ("Name", or_dash(train.name.as_deref())),
            ("Length", metres(words::length(train))),
            ("Speed", speed(train.speed)),
            ("Throttle", format!("{} of {}", speed(train.throttle), speed(train.max_speed))),
            ("Driver", driver(train)),
            ("Blocked", blocked(train)),
        ])?;
        line("")?;
        table(
            ["VEHICLE", "STOCK", "LENGTH", "POWERED", "AXLES", "FIRST AXLE", "NAME"],
            train.vehicles.iter().map(row),
            "",
        )
    })
}

async fn ahead(layout: &Layout, train: &str, output: Output) -> Result<()> {
    let ahead = layout.ahead(train).await?;
    let rows = [("front", &ahead.front), ("rear", &ahead.rear)].into_iter().flat_map(|(end, switches)| {
        switches
            .iter()
            .map(|it| [end.into(), words::switch_name(&it.switch).into(), metres(it.distance), yes_or_no(it.facing)])
    });
    output.result(&ahead, || {
        table(["END", "SWITCH", "DISTANCE", "FACING"], rows, "No switch lies either way.")?;
        for (end, signal) in [("front", &ahead.signal_front), ("rear", &ahead.signal_rear)] {
            let Some(SignalAhead { signal, distance, aspect, .. }) = signal else { continue };
            line(format_args!("The signal {signal}, {} from its {end}, shows {aspect}.", metres(*distance)))?;
        }
        ahead.speed_limit.map_or(Ok(()), |limit| line(format_args!("The speed limit is {}.", speed(limit))))?;
        shunt::touching(&ahead).try_for_each(|(end, other)| line(format_args!("Its {end} touches {other}.")))
    })
}

async fn place(layout: &Layout, options: &Place, output: Output) -> Result<()> {
    let others = layout.trains().await?;
    let id = options.train.clone().unwrap_or_else(|| free_train_id(&others));
    let command = match &options.stock[..] {
        [] => Command::PlaceSuitableTrain { train: Some(id.clone()) },
        stock => {
            let train = fit_out(make_up(&id, stock, &others), &options.particulars);
            Command::PlaceTrain { train: with_place_found(train, layout).await? }
        }
    };
    let tell = async || {
        let train = layout.train(&id).await?;
        let place = train.vehicles.first().map(place_of).unwrap_or_default();
        line(format_args!("Placed {}, {} long, on {place}.", train.id, metres(words::length(&train))))?;
        line(format_args!("Next: highball drive {} --train {}", layout.id(), train.id))
    };
    carry_out_and(layout, command, tell, output).await
}

/// Its `edge` is as it was typed.
async fn with_place_found(mut train: Train, layout: &Layout) -> Result<Train> {
    if let Some(typed) = train.edge.take() {
        let places = Places::of(layout).await?;
        train.spot = places.spot(&typed)?.filter(|_| train.ess.or(train.around).is_none());
        train.edge = train.spot.is_none().then(|| places.edge(&typed)).transpose()?;
    }
    Ok(train)
}

fn fit_out(mut train: Train, options: &Particulars) -> Train {
    train.name.clone_from(&options.name);
    train.edge.clone_from(&options.edge);
    train.ess = options.ess;
    train.around = options.around;
    train.is_a_to_b = !options.reversed;
    train.momentum = options.momentum;
    train.max_speed = options.max_speed;
    train.acceleration = options.acceleration;
    train.braking = options.braking;
    train
}

fn driver(train: &TrainState) -> String {
    or_dash(words::driver(train).or(drives_itself(train).then_some("autopilot")))
}

fn blocked(train: &TrainState) -> String {
    train.blocked.as_ref().map_or("-", |blockage| &blockage.detail).to_owned()
}

fn place_of(vehicle: &VehicleState) -> String {
    vehicle.axles.first().map(|axle| format!("{} at {}", axle.parent_edge, metres(axle.ess))).unwrap_or_default()
}
