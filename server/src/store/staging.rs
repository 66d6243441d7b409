//! Stores a commit that is too large for one transaction. Its bulk goes into new generations, in slices and unseen; then
//! one small transaction adopts them and stores the rest.

use std::{collections::HashMap, iter, mem, thread};

use highball_protocol::history::{SavePoint, SavedContents};
use highball_sim::{Changes, RailwayChanges};
use tokio::{runtime::Handle, sync::oneshot};

use super::{
    Store,
    commit::{self, Staged, Write},
    database::{Statement, sql},
    error::Error,
    generations::Generation,
    journal,
    save_points::{self, Part, Stored, parts},
    sweeping,
    tables::TABLES,
    world,
};
use crate::{
    clock::unix_time,
    identity,
    layout::{Commit, Entry, NodeId, SavedCopy},
};

/// An edit of more rows than this is made in a copy of its world.
const LARGE_EDIT: usize = 8_000;
/// So many vehicles, or quads of a road, cost about as much as a row.
const PARTS_PER_ROW: usize = 4;
/// And so many bytes of the journal.
const BYTES_PER_ROW: usize = 512;
/// How much is serialised before it is written.
const BATCH_BYTES: usize = 1024 * 1024;

pub(super) fn is_needed(commit: &Commit) -> bool {
    let has_copy = commit.entries.iter().any(|entry| entry.copy.is_some());
    !commit::deletes_layout(commit) && (has_copy || commit.changes.as_ref().is_some_and(needs_new_generation))
}

/// Motions do not count: a checkpoint must stay cheaper than a copy of its world.
fn needs_new_generation(changes: &Changes) -> bool {
    let (RailwayChanges { track, lifted, pieces, removed, placed, .. }, roads) = (&changes.railway, &changes.roads);
    let scenery = changes.railway.removed_scenery.len() + changes.railway.added_scenery.len();
    let rows = [lifted.len(), pieces.len(), scenery, removed.len(), placed.len()];
    let mut rows = rows.iter().sum::<usize>() + roads.removed.len() + roads.placed.len();
    rows += journal::bytes(&changes.journal) / BYTES_PER_ROW;
    let vehicles = placed.iter().map(|consist| consist.definition().vehicles.len());
    let quads = roads.laid.iter().map(|road| road.definition().quads.len());
    track.is_some()
        || iter::once(0).chain(quads).chain(vehicles).any(|parts| {
            rows += parts / PARTS_PER_ROW;
            rows > LARGE_EDIT
        })
}

impl Store {
    /// Serialises on a thread of its own: the runtime's few spare ones may all be importing, and a layout is waiting.
    pub(super) fn commit_in_stages(
        &self,
        id: String,
        node: Option<NodeId>,
        commit: Commit,
    ) -> impl Future<Output = Result<(), Error>> + use<> {
        let staging = Staging { store: self.clone(), runtime: Handle::current(), layout: id, node, begun: Vec::new() };
        let (done, result) = oneshot::channel();
        let started = thread::Builder::new().name("store-stage".into()).spawn(|| drop(done.send(staging.run(commit))));
        async { started.map(|_| result)?.await.unwrap_or(Err(Error::Closed)) }
    }
}

struct Staging {
    store: Store,
    runtime: Handle,
    layout: String,
    node: Option<NodeId>,
    begun: Vec<Generation>,
}

impl Staging {
    fn run(mut self, commit: Commit) -> Result<(), Error> {
        let stored = self.store_all(commit);
        if stored.is_err() {
            // If this fails too, their leases run out.
            let _ = self.execute(None, self.begun.iter().map(|it| it.abandon()).collect());
        }
        self.store.wake_sweeper.notify_one();
        stored
    }

    fn store_all(&mut self, commit: Commit) -> Result<(), Error> {
        let mut staged = Staged { save_points: self.save_points(&commit.entries)?, ..Staged::default() };
        if let Some(changes) = commit.changes.as_ref().filter(|changes| needs_new_generation(changes)) {
            let generation = self.begin(1)?[0];
            staged.world = Some(generation);
            self.world(generation, changes)?;
        }
        staged.generations = self.begun.clone();
        let write = Write::Layout { id: self.layout.clone(), node: self.node, commit: Box::new(commit), staged };
        self.runtime.block_on(self.store.writer.write(write))
    }

    fn begin(&mut self, count: usize) -> Result<Vec<Generation>, Error> {
        let new = Vec::from_iter(iter::repeat_with(Generation::new).take(count));
        self.begun.extend(&new);
        self.execute(None, new.iter().map(|it| it.begin(&self.layout)).collect()).map(|()| new)
    }

    fn save_points(&mut self, entries: &[Entry]) -> Result<save_points::Change, Error> {
        let copies = Vec::from_iter(entries.iter().filter_map(|entry| Some((entry, entry.copy.as_ref()?))));
        if copies.is_empty() {
            return Ok(save_points::Change::default());
        }
        // The leases come first. Only a new owner could delete what is read next, and it would revoke them.
        let generations = self.begin(copies.len())?;
        let stored = self.runtime.block_on(self.stored_save_points())?;
        let mut known =
            HashMap::from_iter(stored.iter().flat_map(|it| &it.parts).map(|it| (it.id.clone(), it.clone())));
        let added = copies.into_iter().zip(generations);
        let added = added.map(|((entry, copy), generation)| self.save_point(entry, copy, generation, &mut known));
        Ok(save_points::Change::new(&stored, added.collect::<Result<_, _>>()?, unix_time()))
    }

    async fn stored_save_points(&self) -> Result<Vec<Stored>, Error> {
        Ok(save_points::all(&mut self.store.reader().await?, &self.layout).await?)
    }

    fn save_point(
        &self,
        Entry { sequence, member, action, .. }: &Entry,
        SavedCopy { id, name, snapshot, builders }: &SavedCopy,
        generation: Generation,
        known: &mut HashMap<String, Part>,
    ) -> Result<Stored, Error> {
        let (automatic, id) = (id.is_none(), id.clone().unwrap_or_else(identity::new_id));
        let mut point = SavePoint::new(id, name.clone(), unix_time(), member.name.clone(), automatic);
        let (document, mut batch) = (snapshot.document(), StatementBatch::new(self, generation));
        let parts = parts::write(&document, generation, known, |statement| batch.push(statement))?;
        batch.flush()?;
        (point.author, point.bytes) = (Some(member.id.clone()), parts::bytes(&parts));
        point.contents = Some(SavedContents::of(&document));
        Ok(Stored { point, sequence: *sequence, cause: action.kind(), builders: builders.clone(), generation, parts })
    }

    fn world(&self, generation: Generation, changes: &Changes) -> Result<(), Error> {
        let mut batch = StatementBatch::new(self, generation);
        if changes.railway.track.is_some() {
            // A new layout must not inherit the history of a deleted one with its id.
            batch.statements.extend(sweeping::history_if_deleted(&self.layout, sweeping::LINES_AT_ONCE));
        } else {
            let present = self.runtime.block_on(self.present_world())?;
            batch.statements.extend(TABLES.map(|table| table.copy(present, generation)));
        }
        world::statements(generation, changes).try_for_each(|statement| batch.push(statement))?;
        batch.flush()
    }

    async fn present_world(&self) -> Result<Generation, Error> {
        let present = sql("SELECT generation FROM layouts WHERE id = $1").bind(&self.layout);
        Ok(Generation(present.one(&mut self.store.reader().await?, |row| row.get("generation")).await?))
    }

    fn execute(&self, lease: Option<Generation>, statements: Vec<Statement>) -> Result<(), Error> {
        self.runtime.block_on(self.store.writer.in_slices(lease, statements))
    }
}

/// Statements on their way into one generation.
struct StatementBatch<'a> {
    staging: &'a Staging,
    generation: Generation,
    statements: Vec<Statement>,
    bytes: usize,
}

impl<'a> StatementBatch<'a> {
    fn new(staging: &'a Staging, generation: Generation) -> Self {
        Self { staging, generation, statements: Vec::new(), bytes: 0 }
    }

    fn push(&mut self, statement: Statement) -> Result<(), Error> {
        self.bytes += statement.bytes();
        self.statements.push(statement);
        if self.bytes >= BATCH_BYTES { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.bytes = 0;
        self.staging.execute(Some(self.generation), mem::take(&mut self.statements))
    }
}
