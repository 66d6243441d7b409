//! Where a run's commits go: to the real store, or to a much quicker one in memory.

use std::collections::BTreeMap;

use highball_tests::MemoryStore;
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

use crate::{
    layout::{
        Action, Commit, Members, Receipt, Receipts, SavePoints, Saved,
        look_back::{ListedClip, NumberedClip},
    },
    store::{Database, Store},
};

const LAYOUT: &str = "simulated";

pub(super) enum Storage {
    Sqlite { store: Store, runtime: Runtime, _folder: TempDir },
    Memory(Box<Memory>),
}

/// It checks how the world's changes add up. Members it only copies, so their rows are tried on SQLite alone.
#[derive(Default)]
pub(super) struct Memory {
    store: MemoryStore,
    members: Members,
    receipts: Vec<Receipt>,
    save_points: Vec<String>,
    sequence: u64,
    clips: BTreeMap<u64, ListedClip>,
}

impl Storage {
    pub(super) fn sqlite() -> Self {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let folder = tempfile::tempdir().unwrap();
        let url = format!("sqlite://{}", folder.path().join("highball.db").display());
        Self::Sqlite {
            store: runtime.block_on(Store::open(&Database::parse(&url, "the URL").unwrap())).unwrap(),
            runtime,
            _folder: folder,
        }
    }

    /// `members` are as they were when the commit was cut, if it has any entry.
    pub(super) fn commit(&mut self, commit: Commit, members: Option<Members>) {
        match self {
            Self::Sqlite { store, runtime, .. } => runtime
                .block_on(async { store.commit(LAYOUT, None, commit).await })
                .expect("no order can fail a commit"),
            Self::Memory(memory) => memory.commit(commit, members),
        }
    }

    pub(super) fn add_clips(&mut self, clips: &[NumberedClip]) {
        match self {
            Self::Sqlite { store, runtime, .. } => {
                let clips = clips.iter().filter_map(NumberedClip::for_store).collect();
                runtime.block_on(store.add_clips(LAYOUT.to_owned(), None, clips)).unwrap();
            }
            Self::Memory(memory) => memory.clips.extend(clips.iter().map(|clip| (clip.number(), clip.listed()))),
        }
    }

    pub(super) fn clips(&self) -> Vec<ListedClip> {
        match self {
            Self::Sqlite { store, runtime, .. } => runtime.block_on(store.clips(LAYOUT)).unwrap().0,
            Self::Memory(memory) => memory.clips.values().cloned().collect(),
        }
    }

    pub(super) fn load(&self) -> Saved {
        match self {
            Self::Sqlite { store, runtime, .. } => runtime.block_on(store.load(LAYOUT)).unwrap().unwrap(),
            Self::Memory(memory) => memory.load(),
        }
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        if let Self::Sqlite { store, runtime, .. } = self {
            runtime.block_on(store.close());
        }
    }
}

impl Memory {
    fn commit(&mut self, commit: Commit, members: Option<Members>) {
        self.store.commit(commit.changes.unwrap());
        members.into_iter().for_each(|members| self.members = members);
        for entry in commit.entries {
            let (member, sequence, tick) = (entry.member.id, entry.sequence, entry.tick);
            let receipt = |id: &str| Receipt { member, command_id: id.to_owned(), sequence, tick };
            self.receipts.extend(entry.action.command_id().map(receipt));
            self.save_points.extend(entry.copy.and_then(|copy| copy.id));
            if let Action::DeleteSavePoint { point } = entry.action {
                self.save_points.retain(|id| *id != point.id);
            }
            self.sequence = entry.sequence;
        }
    }

    fn load(&self) -> Saved {
        Saved {
            world: Ok(self.store.load()),
            members: self.members.clone(),
            receipts: Receipts::new(self.receipts.clone()),
            save_points: SavePoints::new(self.save_points.clone()),
            sequence: self.sequence,
            last_clip: self.clips.keys().next_back().copied().unwrap_or(0),
        }
    }
}
