//! The engines that one device holds, and what it shows of each.
//!
//! What a throttle sets is taken to be shown. Once no command for the train is unanswered, any difference from the layout
//! is sent. That one rule gives no echo, pushes what others change, and puts a knob back after a refusal.

use std::{fmt::Display, mem};

use highball_protocol::{Command, Event, limits};

use super::{
    desk::{Errand, Errands},
    picture::{self, Engine, Picture, Train},
    wire::{Action, BODY, FUNCTIONS, ITEM, Script, TOP_STEP},
};

const LIGHT: u8 = 0;
const HORN: u8 = 2;
/// From F0 up. Apps hide a key that has no label.
const LABELS: [&str; 3] = ["Light", "", "Horn"];
/// The protocol's number for 128 steps.
const STEP_MODE: &str = "s1";

/// Oldest first.
#[derive(Default)]
pub(super) struct Cab(Vec<Held>);

pub(super) struct Held {
    throttle: char,
    /// As the throttle wrote it.
    key: String,
    engine: String,
    step: u8,
    /// Towards the engine's own front, as with a decoder. A standing train has no direction, so this is the only record.
    is_forward: bool,
    /// A bit for each function.
    on: u32,
    momentary: u32,
}

impl Cab {
    /// The id of the engine that was acquired last.
    pub(super) fn newest(&self) -> Option<&str> {
        self.0.last().map(|held| held.engine.as_str())
    }

    /// The layout judges a steal as it does any `handOver`. A member is never asked to steal from themselves.
    pub(super) fn ask_for(
        &mut self,
        wanted: Held,
        steal: bool,
        picture: &Picture,
        errands: &mut Errands,
        said: &mut Script,
    ) {
        let Some((_, train)) = picture.train_of(&wanted.engine) else {
            return said.alert(&format!("there is no engine \"{}\"", wanted.engine));
        };
        if self.0.iter().filter(|held| !held.is(wanted.throttle, &wanted.key)).count() >= limits::HELD_ENGINES {
            said.alert(&format!("one device may hold {} engines at most", limits::HELD_ENGINES));
        } else if let Some(rival) = picture.rival(train).filter(|_| !steal) {
            wanted.say('S', &wanted.key, said);
            said.notice(&format!("{rival} is driving {}; a dispatcher may take it", wanted.engine));
        } else if train.is_piloted {
            // Taking it would suspend its schedule, which is left to the first touch of the knob.
            said.notice(&format!("{} is driving itself, until you set a speed", wanted.engine));
            self.take(wanted, picture, said);
        } else {
            errands
                .give(Command::HandOver { train: train.id.clone(), to: picture.me.clone() }, Errand::Acquire(wanted));
        }
    }

    pub(super) fn take(&mut self, mut held: Held, picture: &Picture, said: &mut Script) {
        let Some((engine, train)) = picture.train_of(&held.engine) else { return };
        held.follow(engine, train, &mut Script::default());
        held.say('+', "", said);
        held.say('L', format_args!("{ITEM}{}", LABELS.join(ITEM)), said);
        (0..FUNCTIONS).for_each(|function| held.show_function(function, said));
        held.show_speed(said);
        held.show_direction(said);
        // Hand-held throttles take this for the end of the reply.
        held.say('A', STEP_MODE, said);
        self.0.retain(|other| !other.is(held.throttle, &held.key));
        self.0.push(held);
    }

    /// The train goes on as it is, and is given up with its last engine.
    pub(super) fn release(
        &mut self,
        throttle: char,
        key: &str,
        picture: &Picture,
        errands: &mut Errands,
        said: &mut Script,
    ) {
        let train_of = |held: &Held| picture.train_of(&held.engine).map(|(_, train)| &train.id);
        while let Some(index) = self.0.iter().position(|held| held.is(throttle, key)) {
            let held = self.0.remove(index);
            held.say('-', "", said);
            if let Some(train) = train_of(&held).filter(|&train| self.0.iter().all(|it| train_of(it) != Some(train))) {
                errands.give(Command::Release { train: train.clone() }, Errand::Driving(train.clone()));
            }
        }
    }

    pub(super) fn drop_all(&mut self, said: &mut Script) {
        self.0.drain(..).for_each(|held| held.say('-', "", said));
    }

    /// Of several engines in one train, the first speaks for it.
    pub(super) fn act(
        &mut self,
        throttle: char,
        key: &str,
        action: Action,
        picture: &Picture,
        errands: &mut Errands,
        said: &mut Script,
    ) {
        let mut spoken_for = Vec::new();
        for held in self.0.iter_mut().filter(|held| held.throttle == throttle) {
            let Some((engine, train)) = picture.train_of(&held.engine) else { continue };
            let command = held.is(throttle, key).then(|| held.act(action, engine, train, said)).flatten();
            let is_first = !spoken_for.contains(&&train.id);
            // Apps turn a consist's engines one by one, and the second must not undo the first.
            if command.is_some() || matches!(action, Action::Forward(_)) {
                spoken_for.push(&train.id);
            }
            if let Some(command) = command.filter(|_| is_first) {
                errands.give(command, Errand::Driving(train.id.clone()));
            }
        }
    }

    pub(super) fn show_changes(&mut self, picture: &Picture, errands: &Errands, said: &mut Script) {
        self.0.retain_mut(|held| {
            let why = match picture.train_of(&held.engine).map(|(engine, train)| (engine, train, picture.rival(train)))
            {
                None => format!("{} has been taken off the track", held.engine),
                Some((.., Some(rival))) => format!("{rival} has taken {}", held.engine),
                Some((engine, train, None)) => {
                    if !errands.concern(&train.id) {
                        held.follow(engine, train, said);
                    }
                    return true;
                }
            };
            held.say('-', "", said);
            said.alert(&why);
            false
        });
    }

    /// No train may run on unguarded while this device seems to drive it. Call this before the picture has the event.
    pub(super) fn let_go(&mut self, event: &Event, picture: &Picture, errands: &mut Errands, said: &mut Script) {
        let is_in = |held: &Held, id: &str| picture.train_of(&held.engine).is_some_and(|(_, train)| train.id == id);
        match event {
            Event::DriverChanged { train, driver: None, .. } => {
                let runs = |held: &Held| picture.train_of(&held.engine).is_some_and(|(_, it)| it.throttle != 0.0);
                for held in self.0.extract_if(.., |held| is_in(held, train) && runs(held)) {
                    held.say('-', "", said);
                    said.alert(&format!("{} has been given up elsewhere, still running", held.engine));
                }
            }
            Event::Uncoupled { train, .. } if train.driver.as_ref() == Some(&picture.me) => {
                let stays = |held: &Held| train.vehicles.iter().any(|vehicle| vehicle.id == held.engine);
                if self.0.iter().any(|held| is_in(held, &train.id)) && !self.0.iter().any(stays) {
                    let (id, errand) = (|| train.id.clone(), || Errand::Driving(train.id.clone()));
                    if train.throttle != 0.0 {
                        errands.give(Command::Throttle { train: id(), speed: 0.0 }, errand());
                        said.alert(&format!("your engine has been uncoupled from {}, which is braking", train.id));
                    }
                    errands.give(Command::Release { train: id() }, errand());
                }
            }
            _ => {}
        }
    }

    /// Says in words what a knob cannot show. Call this before the picture has the event.
    pub(super) fn pass_on(&self, event: &Event, picture: &Picture, said: &mut Script) {
        let own = |id: &str| {
            let mut trains = self.0.iter().filter_map(|held| Some((&held.engine, picture.train_of(&held.engine)?.1)));
            trains.find(|(_, train)| train.id == id)
        };
        match event {
            Event::AllStopped { by } => said.alert(&format!("{by} has stopped every train")),
            Event::TrainBlocked { train, blocked } if own(train).is_some() => said.notice(&blocked.detail),
            Event::SignalPassed { train, signal, .. } if own(train).is_some() => {
                said.alert(&format!("you have passed {signal} at red"));
            }
            Event::AutopilotChanged { train, autopilot } if picture::is_piloting(autopilot.as_deref()) => {
                if let Some((engine, _)) = own(train).filter(|(_, train)| !train.is_piloted) {
                    said.notice(&format!("{engine} is driving itself, until you set a speed"));
                }
            }
            _ => {}
        }
    }
}

impl Held {
    pub(super) fn new(throttle: char, key: &str, engine: &str) -> Self {
        let (key, engine) = (key.to_owned(), engine.to_owned());
        Self { throttle, key, engine, step: 0, is_forward: true, on: 0, momentary: 1 << HORN }
    }

    fn is(&self, throttle: char, key: &str) -> bool {
        self.throttle == throttle && (key == "*" || key == self.key)
    }

    fn act(&mut self, action: Action, engine: &Engine, train: &Train, said: &mut Script) -> Option<Command> {
        match action {
            Action::Speed(step) => {
                self.step = step;
                return Some(self.drive(engine, train));
            }
            Action::Forward(is_forward) if mem::replace(&mut self.is_forward, is_forward) != is_forward => {
                self.show_direction(said);
                return (self.step > 0).then(|| self.drive(engine, train));
            }
            Action::Forward(_) => {}
            Action::Idle | Action::EmergencyStop => {
                if mem::take(&mut self.step) > 0 {
                    self.show_speed(said);
                }
                let stop = Command::Stop { train: train.id.clone() };
                return Some(if action == Action::Idle { self.drive(engine, train) } else { stop });
            }
            Action::Key { function, is_down } if has(self.momentary, function) => {
                return self.switch(function, is_down, train, said);
            }
            Action::Key { function, is_down: true } => {
                return self.switch(function, !has(self.on, function), train, said);
            }
            Action::Key { .. } => {}
            Action::Force { function, on } => return self.switch(function, on, train, said),
            Action::Momentary { function, on } => _ = set(&mut self.momentary, function, on),
            Action::AskSpeed => self.show_speed(said),
            Action::AskDirection => self.show_direction(said),
            Action::AskSteps => self.say('A', STEP_MODE, said),
            Action::AskMomentary => (0..FUNCTIONS).for_each(|function| {
                self.say('A', format_args!("m{}{function}", u8::from(has(self.momentary, function))), said);
            }),
        }
        None
    }

    fn drive(&self, engine: &Engine, train: &Train) -> Command {
        let speed = train.max_speed * f64::from(self.step) / f64::from(TOP_STEP);
        let is_ahead = self.is_forward != engine.inverse || self.step == 0;
        Command::Throttle { train: train.id.clone(), speed: if is_ahead { speed } else { -speed } }
    }

    /// Functions that do nothing stay off.
    fn switch(&mut self, function: u8, on: bool, train: &Train, said: &mut Script) -> Option<Command> {
        if !matches!(function, LIGHT | HORN) || !set(&mut self.on, function, on) {
            return None;
        }
        self.show_function(function, said);
        let train = train.id.clone();
        if function == LIGHT { Some(Command::SetLights { train, on }) } else { on.then_some(Command::Horn { train }) }
    }

    fn follow(&mut self, engine: &Engine, train: &Train, said: &mut Script) {
        let is_moving = train.throttle != 0.0;
        let steps = (train.throttle.abs() / train.max_speed * f64::from(TOP_STEP)).round();
        // However slowly it creeps, a throttle must not say that it stands.
        let step = (steps as u8).clamp(is_moving.into(), TOP_STEP);
        let is_forward = if is_moving { (train.throttle > 0.0) != engine.inverse } else { self.is_forward };
        if mem::replace(&mut self.is_forward, is_forward) != is_forward {
            self.show_direction(said);
        }
        if mem::replace(&mut self.step, step) != step {
            self.show_speed(said);
        }
        if set(&mut self.on, LIGHT, engine.lights) {
            self.show_function(LIGHT, said);
        }
    }

    fn show_speed(&self, said: &mut Script) {
        self.say('A', format_args!("V{}", self.step), said);
    }

    fn show_direction(&self, said: &mut Script) {
        self.say('A', format_args!("R{}", u8::from(self.is_forward)), said);
    }

    fn show_function(&self, function: u8, said: &mut Script) {
        self.say('A', format_args!("F{}{function}", u8::from(has(self.on, function))), said);
    }

    fn say(&self, operation: char, body: impl Display, said: &mut Script) {
        said.line(format_args!("M{}{operation}{}{BODY}{body}", self.throttle, self.key));
    }
}

fn has(bits: u32, function: u8) -> bool {
    bits & 1 << function != 0
}

/// Says whether that changed it.
fn set(bits: &mut u32, function: u8, on: bool) -> bool {
    let changes = has(*bits, function) != on;
    *bits ^= u32::from(changes) << function;
    changes
}
