//! When a layout is copied, so that it can be put back. The copies themselves are known only to the store.

use std::{collections::BTreeSet, time::Instant};

use highball_protocol::{Code, Problem, limits};
use highball_sim::{Snapshot, World};

/// A save point on its way to the store.
pub(crate) struct SavedCopy {
    /// An automatic one has none yet.
    pub(crate) id: Option<String>,
    pub(crate) name: String,
    pub(crate) snapshot: Snapshot,
}

#[derive(Default)]
pub(crate) struct SavePoints {
    named: BTreeSet<String>,
    last_automatic: Option<Instant>,
}

impl SavePoints {
    pub(crate) fn new(named: Vec<String>) -> Self {
        Self { named: named.into_iter().collect(), last_automatic: None }
    }

    pub(super) fn add(&mut self, id: &str, name: &str, world: &World) -> Result<SavedCopy, Problem> {
        highball_sim::check_name(name).map_err(|problem| problem.within("name"))?;
        let most = (limits::SAVE_POINTS_SIZE / world.size().max(1)).min(limits::SAVE_POINTS);
        if self.named.len() >= most {
            let detail = format!("a layout of this size may have at most {most} save points; an owner can delete some");
            return Err(Problem::new(Code::TooMany, detail));
        }
        self.named.insert(id.to_owned());
        Ok(SavedCopy { id: Some(id.to_owned()), name: name.to_owned(), snapshot: world.snapshot() })
    }

    pub(super) fn remove(&mut self, id: &str) {
        self.named.remove(id);
    }

    pub(super) fn is_due(&self, now: Instant) -> bool {
        self.last_automatic.is_none_or(|last| now - last >= limits::AUTOMATIC_SAVE_INTERVAL)
    }

    /// After a replacement, the new layout has none yet.
    pub(super) fn note_automatic(&mut self, when: Option<Instant>) {
        self.last_automatic = when;
    }
}

pub(super) fn automatic(name: String, world: &World) -> Option<SavedCopy> {
    (world.size() <= limits::AUTOMATIC_SAVE_SIZE).then(|| SavedCopy { id: None, name, snapshot: world.snapshot() })
}
