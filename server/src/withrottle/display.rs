//! What a throttle shows besides its engines: the roster, turnouts, routes, power and the fast clock.

use std::{mem, time::Duration};

use highball_protocol::{Command, Event, limits, obj_id, signalling::TrackPoint, state::State};
use tokio::time::Instant;

use super::{
    addresses::EngineAddresses,
    context::Context,
    mirror::LayoutMirror,
    pending::{PendingCommands, Purpose},
    syntax::{self, BODY, OutgoingLines},
};

const TURNOUT_CAPTIONS: &str = r"PTT]\[Turnouts}|{Turnout]\[Closed}|{2]\[Thrown}|{4";
const ROUTE_CAPTIONS: &str = r"PRT]\[Routes}|{Route]\[Active}|{2]\[Inactive}|{4";
const DAY: f64 = 86_400.0;
/// However slowly the clock runs.
const LONGEST_MINUTE: f64 = 3_600.0;

#[derive(Default)]
pub(super) struct LayoutDisplay {
    pub(super) roster: EngineAddresses,
    /// The roster, turnouts and routes as they were last sent. An app redraws a list that it is sent again.
    lists: [String; 3],
    are_lists_stale: bool,
    /// The time that the throttle shows, if any.
    time: Option<u32>,
    /// Apps do not run the clock themselves, so they are told each fast minute.
    next_minute: Option<Instant>,
}

/// For a throttle that is not paired.
pub(super) fn show_nothing(out: &mut OutgoingLines) {
    out.line("RL0").line("PPA2").line(TURNOUT_CAPTIONS).line("PTL").line(ROUTE_CAPTIONS).line("RCC0");
}

/// Closed, or active, is 2; thrown, or inactive, is 4.
fn state(is_first: bool) -> char {
    if is_first { '2' } else { '4' }
}

pub(super) fn show_turnout(id: &str, actual_state: u32, out: &mut OutgoingLines) {
    out.line(format_args!("PTA{}{id}", state(actual_state == 0)));
}

pub(super) fn show_route(id: &str, is_active: bool, out: &mut OutgoingLines) {
    out.line(format_args!("PRA{}{id}", state(is_active)));
}

pub(super) fn show_power(is_paused: bool, out: &mut OutgoingLines) {
    out.line(if is_paused { "PPA0" } else { "PPA1" });
}

pub(super) fn set_turnout(id: &str, thrown: Option<bool>, pending: &mut PendingCommands) {
    let switch = id.to_owned();
    let command = match thrown {
        Some(thrown) => Command::SetSwitch { switch, state: thrown.into() },
        None => Command::Toggle { switch },
    };
    pending.give(command, Purpose::Turnout(id.to_owned()));
}

/// A layout keeps no routes that are not set, so each spot stands for one: from the throttle's train to there.
pub(super) fn set_route(id: &str, train: Option<&str>, Context { mirror, pending, out }: Context) {
    let command = match (mirror.has_spot(id), train) {
        _ if mirror.is_route_active(id) => Command::CancelRoute { route: id.to_owned() },
        (true, Some(train)) => Command::SetRoute {
            route: Some(id.to_owned()),
            train: Some(train.to_owned()),
            from: None,
            to: TrackPoint::at_spot(id),
        },
        (true, None) => return out.alert("a route starts at your train, so acquire an engine first"),
        (false, _) => return out.alert(&format!("there is no route \"{id}\"")),
    };
    pending.give(command, Purpose::Route(id.to_owned()));
}

impl LayoutDisplay {
    /// After a welcome. Any state may differ from that which a list or a later line gave.
    pub(super) fn show_all(&mut self, mirror: &LayoutMirror, out: &mut OutgoingLines) {
        (self.lists, self.are_lists_stale) = (Default::default(), true);
        self.show_lists(mirror, out);
        show_power(mirror.state.paused, out);
        self.show_clock(mirror, mirror.state.tick, out);
    }

    /// Call this before the mirror has the event.
    pub(super) fn note(&mut self, event: &Event, Context { mirror, pending, out }: Context) {
        let mut route_is = |id: &String, is_active: bool| {
            let has_changed = mirror.is_route_active(id) != is_active;
            if has_changed {
                show_route(id, is_active, out);
            }
            has_changed && !mirror.has_spot(id)
        };
        self.are_lists_stale |= match event {
            Event::RouteChanged { route } => route_is(&route.id, !route.cancelled),
            Event::RouteEnded { route } => route_is(route, false),
            Event::SwitchChanged { switch, .. } => !mirror.state.switches.contains_key(switch),
            Event::TrainPlaced { .. } | Event::TrainRemoved { .. } | Event::TrainChanged { .. } => true,
            Event::TrackChanged { .. } | Event::PieceNamed { .. } => true,
            Event::SpotChanged { .. } | Event::SpotRemoved { .. } => true,
            _ => false,
        };
        match event {
            Event::SwitchChanged { switch, actual_state } => show_turnout(switch, *actual_state, out),
            Event::PauseChanged { paused } => {
                show_power(*paused, out);
                pending.ping();
            }
            Event::ClockChanged { .. } => pending.ping(),
            _ => {}
        }
    }

    /// Those that have changed.
    pub(super) fn show_lists(&mut self, mirror: &LayoutMirror, out: &mut OutgoingLines) {
        if !mem::take(&mut self.are_lists_stale) {
            return;
        }
        self.roster =
            EngineAddresses::new(mirror.engines().map(|engine| (engine.id.as_str(), engine.number.as_deref())));
        for (sent, list) in self.lists.iter_mut().zip([self.roster.line(), turnouts(mirror), routes(mirror)]) {
            if *sent != list {
                out.line(&list);
                *sent = list;
            }
        }
    }

    pub(super) fn is_clock_due(&self, now: Instant) -> bool {
        self.next_minute.is_some_and(|minute| minute <= now)
    }

    pub(super) fn show_clock(&mut self, mirror: &LayoutMirror, tick: u64, out: &mut OutgoingLines) {
        let Some(clock) = mirror.state.clock else { return self.stop_clock(out) };
        let seconds = clock.seconds_at(tick, mirror.tick_rate).rem_euclid(DAY);
        let rate = if mirror.state.paused { 0.0 } else { clock.rate };
        out.line(format_args!("PFT{}{BODY}{rate}", seconds as u32));
        let wait = || Duration::from_secs_f64(((60.0 - seconds % 60.0) / rate).min(LONGEST_MINUTE));
        (self.time, self.next_minute) = (Some(seconds as u32), (rate > 0.0).then(|| Instant::now() + wait()));
    }

    /// The protocol cannot take a clock away.
    pub(super) fn stop_clock(&mut self, out: &mut OutgoingLines) {
        self.next_minute = None;
        self.time.take().into_iter().for_each(|time| _ = out.line(format_args!("PFT{time}{BODY}0")));
    }
}

/// Those with a name come first, in case there are too many.
fn turnouts(mirror: &LayoutMirror) -> String {
    let State { switches, piece_names, .. } = &mirror.state;
    let all = switches.iter().map(|(id, &actual)| (id, piece_names.get(obj_id::piece_of(id)), actual));
    let (named, others): (Vec<_>, Vec<_>) = all.partition(|(_, name, _)| name.is_some());
    let listed = named.into_iter().chain(others).take(limits::THROTTLE_LIST);
    let items = listed.map(|(id, name, actual)| {
        syntax::item(id, name.map_or(obj_id::piece_of(id), String::as_str), state(actual == 0))
    });
    format!("PTL{}", String::from_iter(items))
}

fn routes(mirror: &LayoutMirror) -> String {
    let to_spots = mirror.state.spots.iter().map(|spot| (spot.id.as_str(), format!("To {}", spot.name)));
    let others = mirror.active_routes().filter(|id| !mirror.has_spot(id)).map(|id| (id, id.to_owned()));
    let listed = to_spots.chain(others).take(limits::THROTTLE_LIST);
    let items = listed.map(|(id, name)| syntax::item(id, &name, state(mirror.is_route_active(id))));
    format!("PRL{}", String::from_iter(items))
}
