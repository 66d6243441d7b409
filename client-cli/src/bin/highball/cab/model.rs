//! All that the cab knows, and how news from the server changes it.

use std::collections::HashMap;

use highball_client::{
    Error, Mirror, Update,
    protocol::{Code, Command, Event, Reply, state::TrainState},
};
use ratatui::layout::Rect;

use super::{
    camera::Camera,
    lever::Lever,
    plan::{Plan, Switch},
    route::{End, Route},
};
use crate::words::switch_name;

#[derive(Default)]
pub(super) struct Cab {
    pub(super) layout: String,
    pub(super) mirror: Mirror,
    pub(super) plan: Option<Plan>,
    pub(super) camera: Camera,
    pub(super) picked_train: Option<String>,
    /// An objId, so that it outlives the plan.
    pub(super) picked_switch: Option<String>,
    pub(super) levers: HashMap<String, Lever>,
    /// A held key adds no nudge while one is unanswered.
    pub(super) nudging: bool,
    /// Where the picked train is heading, as last surveyed.
    pub(super) route: Route,
    pub(super) notice: Option<Notice>,
    pub(super) overlay: Option<Overlay>,
    /// What a click hits, as last drawn.
    pub(super) targets: Vec<(Rect, Target)>,
    /// Commands for the session.
    pub(super) outgoing: Vec<Command>,
}

/// A sentence that stays until the next key.
#[derive(Clone)]
pub(super) enum Notice {
    News(String),
    Trouble(String),
}

/// What has the keyboard for the moment.
pub(super) enum Overlay {
    Help,
    /// The name typed so far.
    Find(String),
}

#[derive(Clone)]
pub(super) enum Target {
    Train(String),
    Switch(String),
}

impl Cab {
    pub(super) fn new(layout: &str, train: Option<String>) -> Self {
        Self { layout: layout.to_owned(), picked_train: train, ..Self::default() }
    }

    pub(super) fn train(&self) -> Option<&TrainState> {
        self.mirror.train(self.picked_train.as_ref()?)
    }

    pub(super) fn is_picked(&self, train: &TrainState) -> bool {
        self.picked_train.as_ref() == Some(&train.id)
    }

    pub(super) fn is_mine(&self, train: &TrainState) -> bool {
        self.mirror.member().is_some_and(|me| train.driver.as_ref() == Some(&me.id))
    }

    pub(super) fn lever(&self, train: &TrainState) -> Lever {
        self.levers.get(&train.id).copied().unwrap_or_default()
    }

    /// From west to east.
    pub(super) fn switches(&self) -> &[Switch] {
        self.plan.as_ref().map_or(&[], |plan| &plan.switches)
    }

    pub(super) fn switch(&self, obj_id: &str) -> Option<&Switch> {
        self.switches().iter().find(|switch| switch.obj_id == obj_id)
    }

    /// The picked switch's place among `switches`.
    pub(super) fn picked_switch_place(&self) -> Option<usize> {
        self.switches().iter().position(|switch| self.picked_switch.as_ref() == Some(&switch.obj_id))
    }

    pub(super) fn set_plan(&mut self, plan: Plan) {
        self.plan = Some(plan);
        self.survey();
    }

    /// Works out what follows from the state. That is done for each redraw and key, not for each update.
    pub(super) fn survey(&mut self) {
        if let Some(plan) = &mut self.plan {
            plan.set_switches(self.mirror.switches());
        }
        let start = self.plan.as_ref().zip(self.leading_end());
        self.route = start.and_then(|(plan, end)| Route::ahead(plan, &end)).unwrap_or_default();
    }

    /// The end of the picked train that goes first, as its reverser stands.
    pub(super) fn leading_end(&self) -> Option<End> {
        let train = self.train()?;
        let (front, rear) = End::both(train, self.mirror.axles(&train.id))?;
        Some(if self.lever(train).is_backwards(train) { rear } else { front })
    }

    pub(super) fn update(&mut self, update: &Update) {
        let is_regained = self.mirror.member().is_some() && !self.mirror.is_connected();
        self.mirror.apply(update);
        match update {
            Update::Welcome(_) if is_regained => self.notice = Some(Notice::News("Connected again.".into())),
            Update::Disconnected(_) => self.levers.values_mut().for_each(Lever::withdraw),
            Update::Event(event) => self.note(event),
            _ => {}
        }
        if self.train().is_none() {
            self.picked_train = self.best_train();
        }
        if let Some(train) = self.picked_train.as_ref().and_then(|id| self.mirror.train(id)) {
            self.levers.entry(train.id.clone()).or_default().follow(train);
        }
    }

    /// One's own, or else a free one with an engine.
    fn best_train(&self) -> Option<String> {
        let is_powered = |train: &TrainState| train.vehicles.iter().any(|vehicle| vehicle.powered);
        let drawbacks = |train: &&TrainState| (!self.is_mine(train), !is_powered(train), train.driver.is_some());
        self.mirror.trains().min_by_key(drawbacks).map(|train| train.id.clone())
    }

    fn note(&mut self, event: &Event) {
        match event {
            // The blockage is shown when there is no notice.
            Event::TrainBlocked { train, .. } if self.picked_train.as_ref() == Some(train) => self.notice = None,
            Event::Chat(said) => self.notice = Some(Notice::News(format!("{}: {}", said.name, said.text))),
            Event::TrainRemoved { train } => {
                self.levers.remove(train);
                if self.picked_train.as_ref() == Some(train) {
                    self.notice = Some(Notice::Trouble(format!("{train} was taken off the track.")));
                }
            }
            _ => {}
        }
    }

    pub(super) fn answered(&mut self, command: &Command, outcome: Result<Reply, Error>) {
        match command {
            Command::Throttle { train, .. } | Command::Stop { train } => {
                if let Some(speed) = self.levers.get_mut(train).and_then(Lever::answered) {
                    self.outgoing.push(Command::Throttle { train: train.clone(), speed });
                }
            }
            Command::DeltaEss { .. } => self.nudging = false,
            _ => {}
        }
        match outcome {
            Ok(_) => self.notice = self.confirmation(command).map(Notice::News).or(self.notice.take()),
            Err(error) => self.notice = Some(Notice::Trouble(refusal(&error))),
        }
    }

    fn confirmation(&self, command: &Command) -> Option<String> {
        Some(match command {
            Command::SetSwitch { switch, state } => {
                format!("{} is set to {}.", switch_name(switch), self.switch(switch)?.state_name(*state))
            }
            Command::Stop { train } => format!("Stopped {train}."),
            Command::Release { train } => format!("You have given {train} up; anybody may drive it."),
            _ => return None,
        })
    }
}

fn refusal(error: &Error) -> String {
    let hint = match error.code() {
        Some(Code::TrainInUse) => " Tab picks another train.",
        Some(Code::NoPower) => " The . and , keys push it by hand.",
        _ => "",
    };
    let lead = if error.code().is_some() { "Refused" } else { "Failed" };
    format!("{lead}: {}.{hint}", error.to_string().trim_end_matches('.'))
}
