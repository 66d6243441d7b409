//! `train`: trains without a cab.

use anyhow::{Result, bail};
use clap::Subcommand;
use highball_client::{Client, Layout};
use highball_protocol::{
    Command, End,
    document::Train,
    signalling::SignalAhead,
    state::{Ahead, TrainState, VehicleState},
};

use super::{carry_out, carry_out_and};
use crate::{
    find,
    output::{Output, fields, line, table},
    parse,
    places::Places,
    schedules::drives_itself,
    shunting::{free_train_id, make_up, part_to_leave},
    words::{self, consist, metres, or_dash, speed, yes_or_no},
};

#[derive(Subcommand)]
pub(super) enum TrainAction {
    /// List the trains
    List { layout: String },
    /// Show a train's vehicles and where they are
    Show(WhichTrain),
    /// Put a train on the track: of the stock that you name, or else one that suits the layout
    Place(Place),
    /// Take a train off the track
    Remove(WhichTrain),
    /// Set a speed to reach and hold; it stays set when this command ends
    Throttle {
        #[command(flatten)]
        which: WhichTrain,
        /// In m/s; negative is backwards
        #[arg(allow_negative_numbers = true, value_parser = parse::number)]
        speed: f64,
    },
    /// Move a train by an exact distance, as if by hand
    Nudge {
        #[command(flatten)]
        which: WhichTrain,
        /// Negative is backwards
        #[arg(allow_negative_numbers = true, value_parser = parse::number)]
        metres: f64,
    },
    /// Stop a train at once, whoever drives it
    Stop(WhichTrain),
    /// Give a train up, still running, so that somebody else can drive it
    Release(WhichTrain),
    /// Give a train to another driver, still running
    HandOver {
        #[command(flatten)]
        which: WhichTrain,
        /// The new driver's id or name
        member: String,
    },
    /// Become a train's driver, whoever has it (dispatchers)
    Take(WhichTrain),
    /// Couple a train to the one that touches it
    Couple {
        #[command(flatten)]
        which: WhichTrain,
        /// Where to couple [default: the end that touches]
        #[arg(long, value_parser = parse::one_of::<End>(&["front", "rear"]))]
        end: Option<End>,
    },
    /// Part a train behind one of its vehicles
    Uncouple(Uncouple),
    /// List the switches and the signal that each end of a train would come to, and the trains that touch it
    Ahead(WhichTrain),
    /// Switch a train's headlights on
    Lights {
        #[command(flatten)]
        which: WhichTrain,
        /// Switch them off instead
        #[arg(long)]
        off: bool,
    },
    /// Sound a train's horn in every browser
    Horn(WhichTrain),
    /// Make a train jump in every browser
    Jump(WhichTrain),
}

#[derive(clap::Args)]
pub(super) struct WhichTrain {
    pub(super) layout: String,
    /// Its id or name
    pub(super) train: String,
}

impl WhichTrain {
    pub(super) async fn find(&self, client: &Client) -> Result<(Layout, TrainState)> {
        let layout = client.layout(&self.layout);
        let found = find::train(&layout, &self.train).await?;
        Ok((layout, found))
    }
}

#[derive(clap::Args)]
pub(super) struct Uncouple {
    #[command(flatten)]
    which: WhichTrain,
    /// The vehicle in front of the coupling, by id, name or number; `highball train show` lists them
    after: String,
    /// The part that becomes a new train [default: the one without the first engine]
    #[arg(long, value_parser = parse::one_of::<End>(&["front", "rear"]))]
    leave: Option<End>,
    /// An id for that part [default: the server's choice]
    #[arg(long = "as", value_name = "ID")]
    new_train: Option<String>,
}

#[derive(clap::Args)]
pub(super) struct Place {
    layout: String,
    /// An id for the train: letters, digits, _ and - [default: goods and a number]
    train: Option<String>,
    /// Its vehicles, front first; `highball roster list` lists them [default: a train that suits the layout]
    stock: Vec<String>,
    #[command(flatten)]
    details: TrainOptions,
}

#[derive(clap::Args)]
#[group(requires = "stock")]
pub(super) struct TrainOptions {
    /// What people call it [default: its id]
    #[arg(long)]
    name: Option<String>,
    /// The edge, spot or named piece that it goes on [default: wherever there is room]
    #[arg(long, visible_alias = "spot", value_name = "PLACE")]
    edge: Option<String>,
    /// The front buffer's distance from that edge's node A
    #[arg(long, value_name = "METRES", value_parser = parse::number, requires = "edge")]
    ess: Option<f64>,
    /// Put its middle as near to this distance from node A as there is room
    #[arg(long, value_name = "METRES", value_parser = parse::number, requires = "edge", conflicts_with = "ess")]
    around: Option<f64>,
    /// Face node A, not node B
    #[arg(long)]
    reversed: bool,
    /// Start and stop like a real train, not like a model
    #[arg(long)]
    momentum: bool,
    /// Its top speed
    #[arg(long, value_name = "M/S", value_parser = parse::number)]
    max_speed: Option<f64>,
    /// How fast it gains speed
    #[arg(long, value_name = "M/S²", value_parser = parse::number)]
    acceleration: Option<f64>,
    /// How fast it loses speed
    #[arg(long, value_name = "M/S²", value_parser = parse::number)]
    braking: Option<f64>,
}

pub(super) async fn run(action: TrainAction, client: &Client, output: Output) -> Result<()> {
    // From a train's id, `make` gives what to say and the command.
    let order = async |which: WhichTrain, make: &dyn Fn(String) -> (String, Command)| {
        let (layout, train) = which.find(client).await?;
        let (done, command) = make(train.id);
        carry_out(&layout, command, done, output).await
    };
    match action {
        TrainAction::List { layout } => list(&client.layout(layout), output).await,
        TrainAction::Show(which) => show(&which.find(client).await?.1, output),
        TrainAction::Place(options) => place(&client.layout(&options.layout), &options, output).await,
        TrainAction::Ahead(which) => {
            let (layout, train) = which.find(client).await?;
            ahead(&layout, &train.id, output).await
        }
        TrainAction::Couple { which, end } => {
            let (layout, train) = which.find(client).await?;
            couple(&layout, &train.id, end, output).await
        }
        TrainAction::Uncouple(options) => {
            let (layout, train) = options.which.find(client).await?;
            uncouple(&layout, &train, options, output).await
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
    let header = ["TRAIN", "VEHICLES", "LENGTH", "SPEED", "THROTTLE", "DRIVER", "BLOCKED"];
    let if_empty = format!("No trains. `highball train place {}` places one.", layout.id());
    output.list(&layout.trains().await?, header, &if_empty, |train| {
        let (vehicles, length) = (train.vehicles.len().to_string(), metres(words::length(train)));
        [train.id.clone(), vehicles, length, speed(train.speed), speed(train.throttle), driver(train), blocked(train)]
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
        let header = ["VEHICLE", "STOCK", "LENGTH", "POWERED", "AXLES", "FIRST AXLE", "NAME"];
        table(header, train.vehicles.iter().map(row), "")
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
        touching(&ahead).try_for_each(|(end, other)| line(format_args!("Its {end} touches {other}.")))
    })
}

async fn place(layout: &Layout, options: &Place, output: Output) -> Result<()> {
    let others = layout.trains().await?;
    let id = options.train.clone().unwrap_or_else(|| free_train_id(&others));
    let command = match &options.stock[..] {
        [] => Command::PlaceSuitableTrain { train: Some(id.clone()) },
        stock => {
            Command::PlaceTrain { train: with_options(make_up(&id, stock, &others), &options.details, layout).await? }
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

async fn with_options(mut train: Train, options: &TrainOptions, layout: &Layout) -> Result<Train> {
    if let Some(typed) = &options.edge {
        let places = Places::of(layout).await?;
        train.spot = places.spot(typed)?.filter(|_| options.ess.or(options.around).is_none());
        train.edge = train.spot.is_none().then(|| places.edge(typed)).transpose()?;
    }
    train.name.clone_from(&options.name);
    train.ess = options.ess;
    train.around = options.around;
    train.is_a_to_b = !options.reversed;
    train.momentum = options.momentum;
    train.max_speed = options.max_speed;
    train.acceleration = options.acceleration;
    train.braking = options.braking;
    Ok(train)
}

fn driver(train: &TrainState) -> String {
    or_dash(words::driver(train).or(drives_itself(train).then_some("autopilot")))
}

fn blocked(train: &TrainState) -> String {
    or_dash(train.blocked.as_ref().map(|blockage| &blockage.detail))
}

fn place_of(vehicle: &VehicleState) -> String {
    vehicle.axles.first().map(|axle| format!("{} at {}", axle.parent_edge, metres(axle.ess))).unwrap_or_default()
}

/// The ends that touch another train, and that train's id.
fn touching(ahead: &Ahead) -> impl Iterator<Item = (End, &str)> {
    let ends = [(End::Front, &ahead.touching_front), (End::Rear, &ahead.touching_rear)];
    ends.into_iter().filter_map(|(end, other)| Some((end, other.as_deref()?)))
}

async fn couple(layout: &Layout, train: &str, end: Option<End>, output: Output) -> Result<()> {
    let end = match end {
        Some(end) => end,
        None => match touching(&layout.ahead(train).await?).collect::<Vec<_>>()[..] {
            [(_, front), (_, rear)] if front != rear => {
                bail!("{train} touches {front} at its front and {rear} at its rear: give --end front or --end rear")
            }
            [(end, _), ..] => end,
            // The server's refusal has the code that scripts expect.
            [] => End::Front,
        },
    };
    let tell = async || line(format_args!("Coupled. {train} is now {}.", consist(&layout.train(train).await?)));
    carry_out_and(layout, Command::Couple { train: train.to_owned(), end }, tell, output).await
}

async fn uncouple(layout: &Layout, train: &TrainState, options: Uncouple, output: Output) -> Result<()> {
    let after = find::one(train.vehicles.clone(), &options.after)?.id;
    let leave = Some(options.leave.unwrap_or_else(|| part_to_leave(train, &after)));
    let command = Command::Uncouple { train: train.id.clone(), after, new_train: options.new_train, leave };
    let tell = async || {
        let ends = [train.vehicles.first(), train.vehicles.last()].map(|end| end.map(|vehicle| &vehicle.id));
        let is_part = |part: &&TrainState| part.vehicles.iter().any(|vehicle| ends.contains(&Some(&vehicle.id)));
        line("Uncoupled.")?;
        let trains = layout.trains().await?;
        trains.iter().filter(is_part).try_for_each(|part| line(format_args!("{} is {}.", part.id, consist(part))))
    };
    carry_out_and(layout, command, tell, output).await
}
