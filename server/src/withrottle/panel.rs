//! What a throttle shows besides its engines: the roster, turnouts, routes, power and the fast clock.

use std::{mem, time::Duration};

use highball_protocol::{Command, Event, limits, signalling::TrackPoint};
use tokio::time::Instant;

use super::{
    desk::{Errand, Errands},
    picture::Picture,
    roster::Roster,
    wire::{self, BODY, Script},
};

const TURNOUT_CAPTIONS: &str = r"PTT]\[Turnouts}|{Turnout]\[Closed}|{2]\[Thrown}|{4";
const ROUTE_CAPTIONS: &str = r"PRT]\[Routes}|{Route]\[Active}|{2]\[Inactive}|{4";
const DAY: f64 = 86_400.0;
/// However slowly the clock runs.
const LONGEST_MINUTE: f64 = 3_600.0;

#[derive(Default)]
pub(super) struct Panel {
    roster: Roster,
    /// The roster, turnouts and routes as they were last sent. An app redraws a list that it is sent again.
    lists: [String; 3],
    are_lists_stale: bool,
    /// The time that the throttle shows, if any.
    time: Option<u32>,
    /// Apps do not run the clock themselves, so they are told each fast minute.
    next_minute: Option<Instant>,
}

/// For a throttle that is not paired.
pub(super) fn show_nothing(said: &mut Script) {
    said.line("RL0").line("PPA2").line(TURNOUT_CAPTIONS).line("PTL").line(ROUTE_CAPTIONS).line("RCC0");
}

/// Closed, or active, is 2; thrown, or inactive, is 4.
fn state(is_first: bool) -> char {
    if is_first { '2' } else { '4' }
}

pub(super) fn show_turnout(id: &str, actual_state: u32, said: &mut Script) {
    said.line(format_args!("PTA{}{id}", state(actual_state == 0)));
}

pub(super) fn show_route(id: &str, is_active: bool, said: &mut Script) {
    said.line(format_args!("PRA{}{id}", state(is_active)));
}

pub(super) fn show_power(is_paused: bool, said: &mut Script) {
    said.line(if is_paused { "PPA0" } else { "PPA1" });
}

pub(super) fn set_turnout(id: &str, thrown: Option<bool>, errands: &mut Errands) {
    let switch = id.to_owned();
    let command = match thrown {
        Some(thrown) => Command::SetSwitch { switch, state: thrown.into() },
        None => Command::Toggle { switch },
    };
    errands.give(command, Errand::Turnout(id.to_owned()));
}

/// A layout keeps no routes that are not set, so each spot stands for one: from the throttle's train to there.
pub(super) fn set_route(id: &str, train: Option<&str>, picture: &Picture, errands: &mut Errands, said: &mut Script) {
    let command = match (picture.spots.get(id), train) {
        _ if picture.routes.contains(id) => Command::CancelRoute { route: id.to_owned() },
        (Some(_), Some(train)) => Command::SetRoute {
            route: Some(id.to_owned()),
            train: Some(train.to_owned()),
            from: None,
            to: TrackPoint::at_spot(id),
        },
        (Some(_), None) => return said.alert("a route starts at your train, so acquire an engine first"),
        (None, _) => return said.alert(&format!("there is no route \"{id}\"")),
    };
    errands.give(command, Errand::Route(id.to_owned()));
}

impl Panel {
    pub(super) fn roster(&self) -> &Roster {
        &self.roster
    }

    /// After a welcome. Any state may differ from that which a list or a later line gave.
    pub(super) fn show_all(&mut self, picture: &Picture, tick: u64, said: &mut Script) {
        (self.lists, self.are_lists_stale) = (Default::default(), true);
        self.show_lists(picture, said);
        show_power(picture.paused, said);
        self.show_clock(picture, tick, said);
    }

    /// Call this before the picture has the event.
    pub(super) fn note(&mut self, event: &Event, picture: &Picture, errands: &mut Errands, said: &mut Script) {
        let mut route_is = |id: &String, is_active: bool| {
            let is_news = picture.routes.contains(id) != is_active;
            if is_news {
                show_route(id, is_active, said);
            }
            is_news && !picture.spots.contains_key(id)
        };
        self.are_lists_stale |= match event {
            Event::RouteChanged { route } => route_is(&route.id, !route.cancelled),
            Event::RouteEnded { route } => route_is(route, false),
            Event::SwitchChanged { switch, .. } => !picture.switches.contains_key(switch),
            Event::TrainPlaced { .. } | Event::TrainRemoved { .. } | Event::TrainChanged { .. } => true,
            Event::TrackChanged { .. } | Event::PieceNamed { .. } => true,
            Event::SpotChanged { .. } | Event::SpotRemoved { .. } => true,
            _ => false,
        };
        match event {
            Event::SwitchChanged { switch, actual_state } => show_turnout(switch, *actual_state, said),
            Event::PauseChanged { paused } => {
                show_power(*paused, said);
                errands.ping();
            }
            Event::ClockChanged { .. } => errands.ping(),
            _ => {}
        }
    }

    /// Those that have changed.
    pub(super) fn show_lists(&mut self, picture: &Picture, said: &mut Script) {
        if !mem::take(&mut self.are_lists_stale) {
            return;
        }
        self.roster = Roster::new(picture.engines.iter().map(|(id, engine)| (id.as_str(), engine.number.as_deref())));
        for (sent, list) in self.lists.iter_mut().zip([self.roster.line(), turnouts(picture), routes(picture)]) {
            if *sent != list {
                said.line(&list);
                *sent = list;
            }
        }
    }

    pub(super) fn is_clock_due(&self, now: Instant) -> bool {
        self.next_minute.is_some_and(|minute| minute <= now)
    }

    pub(super) fn show_clock(&mut self, picture: &Picture, tick: u64, said: &mut Script) {
        let Some(clock) = picture.clock else { return self.stop_clock(said) };
        let seconds = clock.seconds_at(tick, picture.tick_rate).rem_euclid(DAY);
        let rate = if picture.paused { 0.0 } else { clock.rate };
        said.line(format_args!("PFT{}{BODY}{rate}", seconds as u32));
        let wait = || Duration::from_secs_f64(((60.0 - seconds % 60.0) / rate).min(LONGEST_MINUTE));
        (self.time, self.next_minute) = (Some(seconds as u32), (rate > 0.0).then(|| Instant::now() + wait()));
    }

    /// The protocol cannot take a clock away.
    pub(super) fn stop_clock(&mut self, said: &mut Script) {
        self.next_minute = None;
        self.time.take().into_iter().for_each(|time| _ = said.line(format_args!("PFT{time}{BODY}0")));
    }
}

/// Those with a name come first, in case there are too many.
fn turnouts(picture: &Picture) -> String {
    let piece = |id: &'_ str| id.strip_suffix(".Switch").unwrap_or(id).to_owned();
    let all = picture.switches.iter().map(|(id, &actual)| (id, picture.piece_names.get(&piece(id)), actual));
    let (named, others): (Vec<_>, Vec<_>) = all.partition(|(_, name, _)| name.is_some());
    let listed = named.into_iter().chain(others).take(limits::THROTTLE_LIST);
    let items = listed.map(|(id, name, actual)| wire::item(id, name.unwrap_or(&piece(id)), state(actual == 0)));
    format!("PTL{}", String::from_iter(items))
}

fn routes(picture: &Picture) -> String {
    let to_spots = picture.spots.values().map(|spot| (&spot.id, format!("To {}", spot.name)));
    let others = picture.routes.iter().filter(|&id| !picture.spots.contains_key(id)).map(|id| (id, id.clone()));
    let listed = to_spots.chain(others).take(limits::THROTTLE_LIST);
    format!(
        "PRL{}",
        String::from_iter(listed.map(|(id, name)| wire::item(id, &name, state(picture.routes.contains(id)))))
    )
}
