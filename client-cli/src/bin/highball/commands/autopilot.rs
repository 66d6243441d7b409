//! `autopilot`: trains that drive themselves.

use anyhow::Result;
use clap::Subcommand;
use highball_client::{Client, Layout};
use highball_protocol::{
    Command,
    signalling::Stop,
    state::{State, TrainState},
};

use super::{carry_out, carry_out_and, train::WhichTrain};
use crate::{
    find,
    output::{Output, line, note, table},
    parse,
    places::Places,
    schedules::{departure, doing, lateness, next_stop, why_it_waits},
    words::or_dash,
};

#[derive(Subcommand)]
pub(super) enum AutopilotAction {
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
pub(super) struct StartAutopilot {
    #[command(flatten)]
    which: WhichTrain,
    /// An edge, a spot or a piece's name, then any of ,dwell=SECONDS ,depart=HH:MM and ,ess=METRES
    #[arg(required = true, value_name = "STOP", value_parser = stop)]
    stops: Vec<TypedStop>,
    /// Start again after the last stop; with one stop, that is a lap
    #[arg(long)]
    repeat: bool,
    /// Never run backwards
    #[arg(long)]
    no_reverse: bool,
    /// How long it stands at each stop that has no dwell of its own
    #[arg(long, value_name = "SECONDS", value_parser = parse::number, default_value_t = 0.0)]
    dwell: f64,
    /// The minutes of the fast clock after which the departure times come round again [default: a day]
    #[arg(long, value_name = "MINUTES", value_parser = parse::number)]
    every: Option<f64>,
}

/// A stop whose place has yet to be looked up.
#[derive(Clone, Default)]
pub(super) struct TypedStop {
    place: String,
    ess: Option<f64>,
    dwell: Option<f64>,
    departure: Option<String>,
}

fn stop(text: &str) -> Result<TypedStop, &'static str> {
    let (place, settings) = parse::place_and_settings(text);
    let mut stop = TypedStop { place, ..TypedStop::default() };
    for setting in settings {
        match setting {
            ("ess", metres) => stop.ess = Some(parse::number(metres)?),
            ("dwell", seconds) => stop.dwell = Some(parse::number(seconds)?),
            ("depart" | "departure", time) => stop.departure = Some(time.into()),
            _ => return Err("a stop takes dwell, depart and ess, as in Mill,dwell=20,depart=08:30"),
        }
    }
    Ok(stop)
}

pub(super) async fn run(action: AutopilotAction, client: &Client, output: Output) -> Result<()> {
    match action {
        AutopilotAction::List { layout } => list(&client.layout(layout), output).await,
        AutopilotAction::Start(options) => start(&client.layout(&options.which.layout), &options, output).await,
        AutopilotAction::Resume(which) => {
            let (layout, TrainState { id: train, .. }) = which.find(client).await?;
            let command = Command::ResumeAutopilot { train: train.clone() };
            carry_out_and(&layout, command, async || tell(&layout, &train).await, output).await
        }
        AutopilotAction::Cancel(which) => {
            let (layout, TrainState { id: train, .. }) = which.find(client).await?;
            let done = format!("{train} has no schedule now.");
            carry_out(&layout, Command::CancelAutopilot { train }, done, output).await
        }
    }
}

pub(super) async fn list(layout: &Layout, output: Output) -> Result<()> {
    let (mut trains, (state, now)) = (layout.trains().await?, settings_and_time(layout).await?);
    trains.retain(|train| train.autopilot.is_some());
    let rows = trains.iter().filter_map(|train| {
        let it = train.autopilot.as_deref()?;
        let time = it.stops.get(it.next as usize).and_then(|stop| stop.departure.clone());
        Some([
            train.id.clone(),
            it.status.to_string(),
            format!("{} ({} of {})", next_stop(&state, it), it.stops.len().min(it.next as usize + 1), it.stops.len()),
            // Times that come round more than once a day are known only once the train is there.
            or_dash(it.due.map(|due| departure(due, now)).or(time.filter(|_| it.every.is_none()))),
            or_dash(it.late.map(lateness)),
            it.arrivals.to_string(),
            or_dash(why_it_waits(it)),
        ])
    });
    let header = ["TRAIN", "STATUS", "STOP", "DEPARTS", "LATE", "ARRIVALS", "WAITS BECAUSE"];
    let if_empty = format!("No schedules. `highball autopilot start {} TRAIN STOP...` gives one.", layout.id());
    output.result(&trains, || table(header, rows, &if_empty))
}

async fn start(layout: &Layout, options: &StartAutopilot, output: Output) -> Result<()> {
    let (train, places) = (find::train(layout, &options.which.train).await?.id, Places::of(layout).await?);
    let stop = |typed: &TypedStop| {
        let mut stop = match places.spot(&typed.place)?.filter(|_| typed.ess.is_none()) {
            Some(spot) => Stop::at_spot(spot),
            None => Stop::new(places.edge(&typed.place)?),
        };
        (stop.ess, stop.dwell) = (typed.ess, typed.dwell.unwrap_or(options.dwell));
        stop.departure.clone_from(&typed.departure);
        Ok(stop)
    };
    let command = Command::Autopilot {
        train: train.clone(),
        stops: options.stops.iter().map(stop).collect::<Result<_>>()?,
        repeat: Some(options.repeat),
        reverse: Some(!options.no_reverse),
        every: options.every,
    };
    let report = async || {
        let has_times = options.stops.iter().any(|stop| stop.departure.is_some());
        let effect = match layout.clock().await? {
            None => Some("departure times are ignored"),
            Some(clock) => (clock.rate == Some(0.0)).then_some("the train waits for its departure times"),
        };
        if let Some(effect) = effect.filter(|_| has_times) {
            let way_out = format!("`highball clock set {} 08:00 --rate 6`", layout.id());
            note(format_args!("warning: {effect} until a clock runs, as after {way_out}"));
        }
        tell(layout, &train).await
    };
    carry_out_and(layout, command, report, output).await
}

async fn settings_and_time(layout: &Layout) -> Result<(State, Option<f64>)> {
    let (state, tick_rate) = (find::settings(layout).await?, layout.summary().await?.tick_rate);
    let now = state.clock.map(|clock| clock.seconds_at(state.tick, tick_rate));
    Ok((state, now))
}

async fn tell(layout: &Layout, train: &str) -> Result<()> {
    match layout.train(train).await?.autopilot {
        Some(autopilot) => {
            let (state, now) = settings_and_time(layout).await?;
            line(format_args!("{train} {}.", doing(&state, &autopilot, now)))
        }
        None => line(format_args!("{train} has no schedule now.")),
    }
}
