//! The mirror's schedules, routes, signals, speed limits and fast clock.

use std::{collections::BTreeMap, mem};

use highball_protocol::Event;

use super::{Mirror, set};

impl Mirror {
    pub(super) fn apply_signalling_event(&mut self, event: &Event) {
        let state = &mut self.state;
        match event {
            Event::AutopilotChanged { train, autopilot } => self.change(train, |it| it.autopilot.clone_from(autopilot)),
            Event::RouteChanged { route } => match state.routes.binary_search_by(|other| other.id.cmp(&route.id)) {
                Ok(place) => state.routes[place] = route.clone(),
                Err(place) => state.routes.insert(place, route.clone()),
            },
            Event::RouteEnded { route } => state.routes.retain(|other| other.id != *route),
            Event::SignalsChanged { placed, removed } => {
                let all = mem::take(&mut state.signals).into_iter().chain(placed.iter().cloned());
                let mut by_id = BTreeMap::new();
                all.for_each(|signal| _ = by_id.insert(signal.id.clone(), signal));
                removed.iter().for_each(|id| _ = by_id.remove(id));
                state.signals = by_id.into_values().collect();
            }
            Event::AspectChanged { signal, aspect } => {
                if let Ok(place) = state.signals.binary_search_by(|other| other.id.cmp(signal)) {
                    state.signals[place].aspect = *aspect;
                }
            }
            Event::SignalRuleChanged { rule } => state.signal_rule = *rule,
            Event::SpeedLimitChanged { piece, speed } => set(&mut state.speed_limits, piece, *speed),
            Event::ClockChanged { clock } => state.clock = *clock,
            _ => {}
        }
    }
}
