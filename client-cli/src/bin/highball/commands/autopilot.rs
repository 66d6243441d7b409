//! `autopilot`: trains that drive themselves.

use anyhow::Result;
use highball_client::{
    Client, Layout,
    protocol::{Command, signalling::Stop},
};

use super::{carry_out, carry_out_and};
use crate::{
    args::{AutopilotAction, StartAutopilot, TypedStop},
    find,
    output::{Output, line, note, table},
    places::Places,
    schedules::{doing, lateness, next_stop, time_of_day},
    words::or_dash,
};

pub(super) async fn run(action: AutopilotAction, client: &Client, output: Output) -> Result<()> {
    match action {
        AutopilotAction::List { layout } => list(&client.layout(layout), output).await,
        AutopilotAction::Start(options) => start(&client.layout(&options.which.layout), &options, output).await,
        AutopilotAction::Resume(which) => {
            let layout = client.layout(which.layout);
            let train = find::train(&layout, &which.train).await?.id;
            let command = Command::ResumeAutopilot { train: train.clone() };
            carry_out_and(&layout, command, async || tell(&layout, &train).await, output).await
        }
        AutopilotAction::Cancel(which) => {
            let layout = client.layout(which.layout);
            let train = find::train(&layout, &which.train).await?.id;
            let done = format!("{train} has no schedule now.");
            carry_out(&layout, Command::CancelAutopilot { train }, done, output).await
        }
    }
}

pub(super) async fn list(layout: &Layout, output: Output) -> Result<()> {
    let (mut trains, state) = (layout.trains().await?, find::settings(layout).await?);
    trains.retain(|train| train.autopilot.is_some());
    let rows = trains.iter().filter_map(|train| {
        let it = train.autopilot.as_deref()?;
        let departure = it.stops.get(it.next as usize).and_then(|stop| stop.departure.clone());
        Some([
            train.id.clone(),
            it.status.to_string(),
            format!("{} ({} of {})", next_stop(&state, it), it.stops.len().min(it.next as usize + 1), it.stops.len()),
            // Times that come round more than once a day are known only once the train is there.
            or_dash(it.due.map(time_of_day).or(departure.filter(|_| it.every.is_none())).as_deref()),
            or_dash(it.late.map(lateness).as_deref()),
            it.arrivals.to_string(),
            or_dash(it.detail.as_deref()),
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

async fn tell(layout: &Layout, train: &str) -> Result<()> {
    match layout.train(train).await?.autopilot {
        Some(autopilot) => line(format_args!("{train} {}.", doing(&find::settings(layout).await?, &autopilot))),
        None => line(format_args!("{train} has no schedule now.")),
    }
}
