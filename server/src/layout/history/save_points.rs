//! When a layout is copied, so that it can be put back. The copies themselves are known only to the store.
//!
//! A member's destructive edits come in runs, and each run begins with a copy. A run ends as soon as there is work that its copy
//! lacks, so whatever an edit destroys is in the last copy that was made for its member.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Instant,
};

use highball_protocol::{Code, Command, Problem, limits, traits::Effect};
use highball_sim::{Snapshot, World};

use super::action::Action;

/// A save point on its way to the store.
pub(crate) struct SavedCopy {
    /// An automatic one has none yet.
    pub(crate) id: Option<String>,
    pub(crate) name: String,
    pub(crate) snapshot: Snapshot,
    /// The ids of the members whose work it is the first to have. It takes one of their places, which no flood can use up.
    pub(crate) builders: Vec<String>,
}

#[derive(Default)]
pub(crate) struct SavePoints {
    named: BTreeSet<String>,
    /// By member. One that is forgotten costs only another copy.
    runs: BTreeMap<String, Run>,
    /// Who has built since a copy last counted as theirs.
    builders: BTreeSet<String>,
}

struct Run {
    began: Instant,
    /// How many of its member's own edits have added something since then, and how many have altered something.
    added: usize,
    altered: usize,
}

impl Run {
    fn is_stale(&self, now: Instant) -> bool {
        now - self.began >= limits::RUN_OF_EDITS
    }
}

impl SavePoints {
    pub(crate) fn new(named: Vec<String>) -> Self {
        Self { named: named.into_iter().collect(), ..Self::default() }
    }

    pub(crate) fn add(&mut self, id: &str, name: &str) -> Result<(), Problem> {
        highball_sim::check_name(name).map_err(|problem| problem.within("name"))?;
        if self.named.len() >= limits::SAVE_POINTS {
            let detail = format!("a layout may have {} named save points; an owner can delete some", self.named.len());
            return Err(Problem::new(Code::TooMany, detail));
        }
        self.named.insert(id.to_owned());
        Ok(())
    }

    /// It may have been the copy of any run.
    pub(crate) fn remove(&mut self, id: &str) {
        self.named.remove(id);
        self.runs.clear();
    }

    /// Whether an edit begins a run.
    pub(crate) fn is_due(&self, now: Instant, member: &str, effect: Effect, world: &World) -> bool {
        let run = self.runs.get(member).filter(|run| !run.is_stale(now));
        let own_work = match (effect, run) {
            (Effect::Drives | Effect::Adds, _) => return false,
            (Effect::Wipes, _) | (_, None) => return true,
            // Or each step of dragging a joint up would get a copy.
            (Effect::Alters | Effect::AddsOrAlters, Some(run)) => run.added,
            (Effect::Removes, Some(run)) => run.added + run.altered,
        };
        // A copy costs as much as its layout is large, which laying a piece and taking it back must not.
        own_work > world.size() / limits::SIZE_PER_EDIT_IN_RUN
    }

    /// For an automatic copy. Members' corrections of their own work are too many to count, and have places anyway.
    pub(crate) fn take_builders(&mut self, member: &str, action: &Action) -> Vec<String> {
        let is_replaced = matches!(action, Action::ReplaceLayout | Action::Restore { .. });
        self.builders.extract_if(.., |builder| is_replaced || builder != member).collect()
    }

    /// Call for every order that is accepted, once it has its copy.
    pub(crate) fn note(&mut self, now: Instant, member: &str, action: &Action, effect: Effect, begins_run: bool) {
        let is_work = matches!(effect, Effect::Adds | Effect::Alters) || matches!(action, Action::ReplaceLayout);
        if is_work && self.builders.len() < limits::MEMBERS {
            self.builders.insert(member.to_owned());
        }
        match effect {
            Effect::Drives => return,
            Effect::Wipes => return self.runs.clear(),
            Effect::Adds | Effect::AddsOrAlters | Effect::Alters => self.runs.retain(|whose, _| whose == member),
            Effect::Removes => {}
        }
        if begins_run {
            self.runs.retain(|_, run| !run.is_stale(now));
            self.runs.insert(member.to_owned(), Run { began: now, added: 0, altered: 0 });
        }
        if let Some(run) = self.runs.get_mut(member) {
            run.added += usize::from(effect == Effect::Adds);
            run.altered += usize::from(effect == Effect::Alters);
        }
    }
}

/// A command's effect on the world that it is about to be given to, which settles whether it adds or alters.
pub(crate) fn effect_on(world: &World, command: &Command) -> Effect {
    match command.traits().effect {
        Effect::AddsOrAlters if world.would_replace(command) => Effect::Alters,
        Effect::AddsOrAlters => Effect::Adds,
        effect => effect,
    }
}
