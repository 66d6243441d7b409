//! All that the cab knows.

use std::collections::HashMap;

use glam::DVec3;
use highball_client::Mirror;
use highball_protocol::{Command, Member, Role, backdrop, building::Shape, state::TrainState, track::Track};
use ratatui::layout::Rect;

use super::{
    area::Area,
    backdrop::Backdrop,
    builder::Builder,
    camera::Camera,
    clocks::{FastClock, JobClock},
    lever::Lever,
    next_signal::NextSignal,
    plan::{Plan, Polyline, Switch},
    route::{End, Route},
    track::LiveTrack,
};
use crate::{
    output::printable,
    schedules::drives_itself,
    shunting::has_engine,
    words::{self, switch_name},
};

const LOCKED: &str = "⊘";

#[derive(Default)]
pub(super) struct Cab {
    pub(super) layout: String,
    pub(super) mirror: Mirror,
    pub(super) track: LiveTrack,
    /// Of the track as last refreshed.
    pub(super) plan: Option<Plan>,
    pub(super) plans_made: u64,
    pub(super) backdrop: Backdrop,
    pub(super) road_sides: Vec<Polyline>,
    /// Those that need no file.
    pub(super) shapes: Vec<Shape>,
    /// Set in building mode.
    pub(super) builder: Option<Builder>,
    /// Where the others see this member building.
    pub(super) cursor: Option<DVec3>,
    pub(super) camera: Camera,
    /// Set if the layout is too large to watch whole.
    pub(super) area: Option<Area>,
    pub(super) picked_train: Option<String>,
    /// An objId, so that it outlives the plan.
    pub(super) picked_switch: Option<String>,
    /// The id of the vehicle in front of it.
    pub(super) picked_coupling: Option<String>,
    /// What to send if nothing touches the end that was tried first.
    pub(super) other_end: Option<Command>,
    pub(super) levers: HashMap<String, Lever>,
    /// A held key adds no nudge while one is unanswered.
    pub(super) nudging: bool,
    /// Where the picked train is heading, as last refreshed.
    pub(super) route: Route,
    pub(super) next_signal: NextSignal,
    pub(super) fast_clock: FastClock,
    pub(super) job_clock: JobClock,
    pub(super) hides_jobs: bool,
    pub(super) notice: Option<Notice>,
    /// Tells an answer whether its key is still the last one.
    pub(super) keys_pressed: u64,
    pub(super) overlay: Option<Overlay>,
    /// What a click hits, as last drawn.
    pub(super) targets: Vec<(Rect, Target)>,
    /// Commands for the session.
    pub(super) outgoing: Vec<Command>,
}

/// A sentence that stays until the next key.
pub(super) enum Notice {
    Info(String),
    Warning(String),
}

/// What has the keyboard for the moment.
pub(super) enum Overlay {
    Help,
    /// The name typed so far.
    Find(String),
    /// The id of the member who would get the picked train.
    HandOver(String),
}

#[derive(Clone)]
pub(super) enum Target {
    Train(String),
    Switch(String),
    Shape(String),
    End(String),
}

/// One's own, or else one with an engine that nobody drives and that does not drive itself.
pub(super) fn best_train<'a>(
    trains: impl Iterator<Item = &'a TrainState>,
    me: Option<&Member>,
) -> Option<&'a TrainState> {
    trains.min_by_key(|train| (!drives(me, train), !has_engine(train), train.driver.is_some(), drives_itself(train)))
}

fn drives(member: Option<&Member>, train: &TrainState) -> bool {
    member.is_some_and(|member| train.driver.as_ref() == Some(&member.id))
}

impl Cab {
    pub(super) fn train(&self) -> Option<&TrainState> {
        self.mirror.train(self.picked_train.as_ref()?)
    }

    pub(super) fn is_picked(&self, train: &TrainState) -> bool {
        self.picked_train.as_ref() == Some(&train.id)
    }

    pub(super) fn is_mine(&self, train: &TrainState) -> bool {
        drives(self.mirror.member(), train)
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

    pub(super) fn fetched(&mut self, track: Track, backdrop: backdrop::Backdrop, shapes: Vec<Shape>) {
        self.backdrop.fetched(backdrop);
        self.track.fetched(track);
        self.shapes = shapes.into_iter().filter(|shape| shape.id != "path").collect();
        self.builder.iter_mut().for_each(|builder| builder.done = None);
        self.refresh();
        self.find_site();
    }

    /// Works out what follows from the state. That is done for each redraw and key, not for each update.
    pub(super) fn refresh(&mut self) {
        if let Some(track) = self.track.take_changed() {
            self.plan = Some(Plan::new(track));
            self.plans_made += 1;
        }
        if let Some(plan) = &mut self.plan {
            plan.set_switches(self.mirror.switches());
        }
        let start = self.plan.as_ref().zip(self.leading_end());
        self.route = start.and_then(|(plan, end)| Route::ahead(plan, &end)).unwrap_or_default();
        self.next_signal = match (&self.plan, self.route.start, self.train()) {
            (Some(plan), Some(start), Some(train)) => {
                NextSignal::new(plan, self.mirror.state(), start, words::length(train))
            }
            _ => NextSignal::default(),
        };
    }

    /// The front and the rear.
    pub(super) fn ends(&self, train: &TrainState) -> Option<(End, End)> {
        End::both(&train.vehicles, self.mirror.axles(&train.id))
    }

    /// The end of the picked train that goes first, as its reverser stands.
    pub(super) fn leading_end(&self) -> Option<End> {
        let train = self.train()?;
        let (front, rear) = self.ends(train)?;
        Some(if self.lever(train).is_backwards(train) { rear } else { front })
    }

    pub(super) fn switch_name<'a>(&'a self, obj_id: &'a str) -> &'a str {
        let piece = switch_name(obj_id);
        self.mirror.state().piece_names.get(piece).map_or(piece, String::as_str)
    }

    /// Its name as the map and the list show it, with a mark if it is locked.
    pub(super) fn switch_label(&self, obj_id: &str) -> String {
        printable(&format!("{}{}", if self.is_locked(obj_id) { LOCKED } else { "" }, self.switch_name(obj_id)))
    }

    pub(super) fn is_locked(&self, obj_id: &str) -> bool {
        self.mirror.state().locked.contains(obj_id)
    }

    /// The others who are here and may drive.
    pub(super) fn other_drivers(&self) -> Vec<&Member> {
        self.mirror.present().iter().filter(|member| member.role >= Role::Driver && !self.is_me(&member.id)).collect()
    }

    pub(super) fn is_me(&self, member: &str) -> bool {
        self.mirror.member().is_some_and(|me| me.id == member)
    }

    pub(super) fn has_role(&self, role: Role) -> bool {
        self.mirror.member().is_some_and(|me| me.role >= role)
    }
}
