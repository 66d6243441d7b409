//! A session's clips show what the layout did, and the store has each of them once, whatever has failed meanwhile.

use std::collections::BTreeMap;

use highball_protocol::state::State;
use highball_sim::{Detail, World};
use serde_json::{Value, json};

use super::{Counts, storage::Storage};
use crate::layout::look_back::{ListedClip, WaitingClips};

#[derive(Default)]
pub(super) struct ClipChecks {
    waiting: WaitingClips,
    /// By their numbers.
    stored: BTreeMap<u64, ListedClip>,
}

impl ClipChecks {
    pub(super) fn take(&mut self, world: &mut World, ends_open: bool) {
        world.take_clips(ends_open).into_iter().for_each(|draft| self.waiting.add(draft, 0));
    }

    /// Unless the store's answer is heard, they are stored again later.
    pub(super) fn store(&mut self, storage: &mut Storage, is_heard: bool, counts: &mut Counts) {
        let clips = self.waiting.oldest(usize::MAX);
        if clips.is_empty() {
            return;
        }
        for clip in &clips {
            let before = self.stored.insert(clip.number(), clip.listed());
            assert!(before.is_none_or(|before| before == clip.listed()), "two clips are number {}", clip.number());
        }
        storage.add_clips(&clips);
        assert!(storage.clips().iter().eq(self.stored.values()), "the store has other clips than it was given");
        self.waiting.forget_oldest(if is_heard { clips.len() } else { 0 });
        counts.add("clips", clips.len() as u64);
    }

    /// A crash loses those that were waiting.
    pub(super) fn reload(&mut self, last_stored: u64, is_crash: bool) {
        if is_crash {
            self.waiting = WaitingClips::default();
        }
        self.waiting.follow(last_stored);
    }
}

/// The clip under way, played to its end, shows the layout as it is.
pub(super) fn check_open_clip(world: &mut World, counts: &mut Counts) {
    world.sample_events();
    let Some(clip) = world.open_clip() else { return };
    let mut played = clip.state();
    clip.steps.iter().flat_map(|step| &step.events).for_each(|event| played.apply(event));
    assert_eq!(shown(&played), shown(&world.snapshot().state(Detail::Vehicles)), "a clip has missed something");
    counts.add("clips played", 1);
}

/// What the desk shows that time alone does not change.
fn shown(state: &State) -> Value {
    let trains = state.trains.iter().map(|train| {
        json!([train.id, train.driver, train.throttle, Vec::from_iter(train.vehicles.iter().map(|it| &it.id))])
    });
    let State { switches, locked, signals, routes, queued_routes, orders, session, robots, .. } = state;
    json!([Vec::from_iter(trains), switches, locked, signals, routes, queued_routes, orders, session, robots])
}
