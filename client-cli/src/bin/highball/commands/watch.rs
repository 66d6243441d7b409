//! `watch`: what happens on a layout, as JSON lines or as a log for people.

mod events;

use std::{
    collections::HashMap,
    fmt::Display,
    time::{Duration, Instant},
};

use anyhow::Result;
use highball_client::{Client, Layout, Mirror, Update};
use highball_protocol::{Event, Frame, FrameFormat, Handle, Mover, Welcome};

use crate::{
    output::{Output, json_line, line, note},
    parse,
    words::{self, count},
};

#[derive(clap::Args)]
pub(super) struct Watch {
    layout: String,
    /// How frames travel from the server
    #[arg(long, env = "HIGHBALL_FRAMES", default_value = "packed")]
    #[arg(value_parser = parse::one_of::<FrameFormat>(&["json", "bincode", "packed", "none"]))]
    frames: FrameFormat,
    /// Only the trains and cars in or near this rectangle
    #[arg(long, env = "HIGHBALL_AREA", value_name = parse::AREA, value_parser = parse::area, allow_hyphen_values = true)]
    area: Option<[f64; 4]>,
    /// With --json, print welcomes and events too
    #[arg(long)]
    events: bool,
}

/// How often the log gives the speed of a train or a car that is gaining or losing it.
const SPEED_INTERVAL: Duration = Duration::from_secs(1);

pub(super) async fn watch(client: &Client, options: &Watch, output: Output) -> Result<()> {
    let layout = client.layout(&options.layout);
    let mut session = match options.area {
        Some(area) => layout.join_area(options.frames, area).await?,
        None => layout.join(options.frames).await?,
    };
    let (mirror, state_names, speeds) = Default::default();
    let mut log =
        Log { layout, has_area: options.area.is_some(), mirror, started: Instant::now(), state_names, speeds };
    loop {
        let update = session.next().await?;
        if output.is_json {
            print_json(&update, options.events)?;
        } else {
            log.print(&update).await?;
        }
    }
}

fn print_json(update: &Update, events: bool) -> Result<()> {
    match update {
        Update::Frame(frame) => json_line(frame)?,
        Update::Welcome(welcome) if events => json_line(welcome)?,
        Update::Event(event) if events && *event != Event::Unknown => json_line(event)?,
        Update::Disconnected(reason) => note(format_args!("connection lost: {reason}; reconnecting")),
        _ => {}
    }
    Ok(())
}

struct Log {
    layout: Layout,
    has_area: bool,
    mirror: Mirror,
    started: Instant,
    state_names: HashMap<String, Vec<String>>,
    /// The speed last logged for each train and car, and when.
    speeds: HashMap<Handle, (f64, Instant)>,
}

impl Log {
    async fn print(&mut self, update: &Update) -> Result<()> {
        if let Update::Event(Event::TrackChanged { change, .. }) = update {
            let switches = change.added.switches.iter();
            self.state_names.extend(switches.map(|switch| (switch.obj_id.clone(), switch.state_names.clone())));
        }
        if let Update::Event(event) = update {
            events::describe(event, &self.mirror, &self.state_names, self.has_area)
                .map_or(Ok(()), |it| self.say(it))?;
        }
        self.mirror.apply(update);
        match update {
            Update::Welcome(welcome) => self.welcome(welcome).await,
            Update::Frame(frame) => self.frame(frame),
            Update::Disconnected(reason) => self.say(format_args!("connection lost: {reason}; reconnecting")),
            _ => Ok(()),
        }
    }

    async fn welcome(&mut self, Welcome { state, .. }: &Welcome) -> Result<()> {
        // If the names cannot be had just now, numbers will do.
        let switches = self.layout.switches().await.unwrap_or_default();
        self.state_names = switches.into_iter().map(|switch| (switch.obj_id, switch.state_names)).collect();
        self.speeds.clear();
        let (trains, switches) = (count(state.trains.len(), "train"), count(state.switches.len(), "switch"));
        let clock = if state.paused { "paused" } else { "running" };
        let cars = if state.cars.is_empty() { String::new() } else { format!("{}, ", count(state.cars.len(), "car")) };
        let part = if self.has_area { "an area of " } else { "" };
        self.say(format_args!("watching {part}{}: {trains}, {switches}, {cars}{clock}", self.layout.id()))
    }

    fn frame(&mut self, frame: &Frame) -> Result<()> {
        for &Mover { handle, speed, .. } in &frame.movers {
            let (logged, when) = self.speeds.get(&handle).map_or((0.0, None), |&(speed, when)| (speed, Some(when)));
            let is_due = speed == 0.0 || when.is_none_or(|when| when.elapsed() >= SPEED_INTERVAL);
            let (id, is_worth_a_line) =
                match (self.mirror.train_with_handle(handle), self.mirror.car_with_handle(handle)) {
                    (Some(train), _) => (&train.id, is_due || (speed - train.throttle).abs() < 0.01),
                    // Traffic changes speed at every bend, so only its stops and starts are told.
                    (_, Some(car)) => (&car.id, is_due && (!car.self_driving || speed == 0.0 || logged == 0.0)),
                    _ => continue,
                };
            if is_worth_a_line && (speed - logged).abs() >= 0.05 {
                let motion = if speed == 0.0 { "stands".into() } else { format!("runs at {}", words::speed(speed)) };
                self.say(format_args!("{id} {motion}"))?;
                self.speeds.insert(handle, (speed, Instant::now()));
            }
        }
        Ok(())
    }

    fn say(&self, words: impl Display) -> Result<()> {
        line(format_args!("{:7.1} s  {words}", self.started.elapsed().as_secs_f64()))
    }
}
