//! `watch`: a layout's news, as JSON lines or as a log for people.

mod roads;
mod signalling;

use std::{
    collections::HashMap,
    fmt::Display,
    time::{Duration, Instant},
};

use anyhow::Result;
use highball_client::{
    Client, Layout, Mirror, Update,
    protocol::{Event, Frame, Handle, Mover, Welcome},
};

use crate::{
    args::Watch,
    building::Summary,
    output::{Output, json_line, line, note},
    words::{self, count, state_name, switch_name},
};

/// How often the log gives the speed of a train or a car that is gaining or losing it.
const SPEED_INTERVAL: Duration = Duration::from_secs(1);

pub(super) async fn watch(client: &Client, options: &Watch, output: Output) -> Result<()> {
    let layout = client.layout(&options.layout);
    let mut session = match options.area {
        Some(area) => layout.join_area(options.frames, area).await?,
        None => layout.join(options.frames).await?,
    };
    let mut log = Log::new(layout, options.area.is_some());
    loop {
        let update = session.next().await?;
        if output.is_json() {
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
    fn new(layout: Layout, has_area: bool) -> Self {
        Self {
            layout,
            has_area,
            mirror: Mirror::default(),
            started: Instant::now(),
            state_names: HashMap::new(),
            speeds: HashMap::new(),
        }
    }

    async fn print(&mut self, update: &Update) -> Result<()> {
        if let Update::Event(event) = update {
            self.event(event)?;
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

    /// The mirror is still as it was before the event.
    fn event(&mut self, event: &Event) -> Result<()> {
        if let Event::TrackChanged { change, .. } = event {
            let switches = change.added.switches.iter();
            self.state_names.extend(switches.map(|switch| (switch.obj_id.clone(), switch.state_names.clone())));
        }
        self.describe(event).map_or(Ok(()), |words| self.say(words))
    }

    fn describe(&self, event: &Event) -> Option<String> {
        Some(match event {
            Event::SwitchChanged { switch, actual_state } => {
                let names = self.state_names.get(switch).map(Vec::as_slice).unwrap_or_default();
                format!("switch {} is set to {}", switch_name(switch), state_name(names, *actual_state))
            }
            Event::TrainPlaced { train } => {
                format!("{} is placed, with {}", train.id, count(train.vehicles.len(), "vehicle"))
            }
            Event::TrainRemoved { train } => format!("{train} is removed"),
            Event::TrainEntered { train } => format!("{} enters the area", train.id),
            Event::CarEntered { car } => format!("{} enters the area", car.id),
            Event::TrainLeft { train: id } | Event::CarLeft { car: id } => format!("{id} is outside the area"),
            // It may be new, or only unknown here.
            Event::CarChanged { car } if self.has_area && self.mirror.car(&car.id).is_none() => {
                format!("{} {}", car.id, words::car_doing(car))
            }
            Event::Coupled { train, absorbed } => format!("{} is coupled to {absorbed}", train.id),
            Event::Uncoupled { train, new_train } => {
                format!("{} leaves {} as {}", train.id, words::consist(new_train), new_train.id)
            }
            Event::EditsTakenBack { taken, left, .. } => {
                format!("an owner takes back a member's changes: {taken} taken back, {left} left")
            }
            Event::AllStopped { by } => format!("{by} stops every train"),
            Event::LockChanged { switch, locked } => {
                format!("switch {} is {}", switch_name(switch), if *locked { "locked" } else { "unlocked" })
            }
            Event::PieceNamed { piece, name: Some(name) } => format!("{piece} is called {name}"),
            Event::PieceNamed { piece, name: None } => format!("{piece} has no name"),
            Event::StockChanged { stock } => format!("the roster's {stock} is changed"),
            Event::SpotChanged { spot } => format!("spot {} is on {}", spot.name, spot.edges.join(", ")),
            Event::SpotRemoved { spot } => format!("spot {spot} is removed"),
            Event::JobsChanged { switch_list: Some(list) } => format!("jobs: {}", words::progress(list, list.seconds)),
            Event::JobsChanged { switch_list: None } => "the jobs are cleared".into(),
            Event::MemberChanged { member } => format!("{} is now {}", member.name, member.role),
            Event::ThrottleChanged { train, throttle } => {
                format!("{train} has its throttle at {}", words::speed(*throttle))
            }
            Event::DriverChanged { train, driver, driver_name } => {
                format!("{train} is driven by {}", driver_name.as_deref().or(driver.as_deref()).unwrap_or("nobody"))
            }
            Event::TrainBlocked { train, blocked } => format!("{train} is blocked: {}", blocked.detail),
            Event::TrainUnblocked { train } => format!("{train} is no longer blocked"),
            Event::PauseChanged { paused } => format!("the layout is {}", if *paused { "paused" } else { "running" }),
            Event::Chat(said) => format!("{}: {}", said.name, said.text),
            Event::MemberArrived { member } => format!("{} is here", member.name),
            Event::TrackChanged { by, change } => {
                format!("{} {}", words::member(&self.mirror, by), Summary::of(change).deeds())
            }
            // A cursor moves many times a second, so only its coming and going are told.
            Event::CursorMoved { member, position } => match (self.mirror.cursors().get(member), position) {
                (None, Some(at)) => {
                    format!("{} is building at {}", words::member(&self.mirror, member), words::point(*at))
                }
                (Some(_), None) => format!("{} has stopped building", words::member(&self.mirror, member)),
                _ => return None,
            },
            Event::LightsChanged { train, on } => {
                format!("the lights of {train} are {}", if *on { "on" } else { "off" })
            }
            Event::Horn { train } => format!("{train} sounds its horn"),
            Event::Jump { train } => format!("{train} jumps"),
            _ => return roads::describe(&self.mirror, event).or_else(|| signalling::describe(&self.mirror, event)),
        })
    }

    fn frame(&mut self, frame: &Frame) -> Result<()> {
        for &Mover { handle, speed, .. } in &frame.movers {
            let (logged, when) = self.speeds.get(&handle).map_or((0.0, None), |&(speed, when)| (speed, Some(when)));
            let is_due = speed == 0.0 || when.is_none_or(|when| when.elapsed() >= SPEED_INTERVAL);
            let (id, is_news) = match (self.mirror.train_with_handle(handle), self.mirror.car_with_handle(handle)) {
                (Some(train), _) => (&train.id, is_due || (speed - train.throttle).abs() < 0.01),
                // Traffic changes speed at every bend, so only its stops and starts are told.
                (_, Some(car)) => (&car.id, is_due && (!car.self_driving || speed == 0.0 || logged == 0.0)),
                _ => continue,
            };
            if is_news && (speed - logged).abs() >= 0.05 {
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
