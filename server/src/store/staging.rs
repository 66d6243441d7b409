//! Stores a commit that is too large for one transaction. Its bulk goes into new generations, in slices and unseen; then
//! one small transaction adopts them and stores the rest.

use std::{collections::BTreeMap, io, iter, mem, thread};

use highball_sim::{Changes, Snapshot};
use tokio::{runtime::Handle, sync::oneshot};

use super::{
    Error, NodeId, Store,
    generations::Generation,
    sql::{Statement, sql},
    statements::{BYTES_PER_STATEMENT, DOCUMENT_PARTS, Row, TABLES},
    sweeping, world,
    write::{self, Write},
};
use crate::room::Commit;

/// An edit of more rows than this is made in a copy of its world.
const LARGE_EDIT: usize = 8_000;
/// So many vehicles, or quads of a road, cost about as much as a row.
const PARTS_PER_ROW: usize = 4;
/// How much is serialised before it is written.
const BATCH_BYTES: usize = 1024 * 1024;

/// The generations that have been begun for a commit.
#[derive(Clone, Default)]
pub(super) struct Staged {
    /// It holds the commit's changes already.
    pub(super) world: Option<Generation>,
    /// The save points, by the numbers of their entries.
    pub(super) copies: BTreeMap<u64, Generation>,
}

impl Staged {
    pub(super) fn generations(&self) -> impl Iterator<Item = Generation> {
        self.world.iter().chain(self.copies.values()).copied()
    }
}

pub(super) fn is_needed(commit: &Commit) -> bool {
    let has_copy = commit.entries.iter().any(|entry| entry.copy.is_some());
    !write::deletes_layout(commit) && (has_copy || commit.changes.as_ref().is_some_and(needs_new_generation))
}

/// Motions do not count: a checkpoint must stay cheaper than a copy of its world.
fn needs_new_generation(changes: &Changes) -> bool {
    let Changes { track, lifted, pieces, swept, planted, removed, placed, roads, .. } = changes;
    let rows = [lifted.len(), pieces.len(), swept.len(), planted.len(), removed.len(), placed.len()];
    let mut rows = rows.iter().sum::<usize>() + roads.removed.len() + roads.placed.len();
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
        let stage =
            Stage { store: self.clone(), runtime: Handle::current(), layout: id, node, staged: Staged::default() };
        let (done, result) = oneshot::channel();
        let started = thread::Builder::new().name("store-stage".into()).spawn(|| drop(done.send(stage.run(commit))));
        async { started.map(|_| result)?.await.unwrap_or(Err(Error::Closed)) }
    }
}

struct Stage {
    store: Store,
    runtime: Handle,
    layout: String,
    node: Option<NodeId>,
    staged: Staged,
}

impl Stage {
    fn run(mut self, commit: Commit) -> Result<(), Error> {
        let stored = self.store_all(commit);
        if stored.is_err() {
            // If this fails too, their leases run out.
            let _ = self.execute(None, self.staged.generations().map(Generation::abandon).collect());
        }
        self.store.litter.notify_one();
        stored
    }

    fn store_all(&mut self, commit: Commit) -> Result<(), Error> {
        for entry in &commit.entries {
            if let Some(copy) = &entry.copy {
                let generation = self.begin()?;
                self.staged.copies.insert(entry.sequence, generation);
                self.document(generation, &copy.snapshot)?;
            }
        }
        if let Some(changes) = commit.changes.as_ref().filter(|changes| needs_new_generation(changes)) {
            let generation = self.begin()?;
            self.staged.world = Some(generation);
            self.world(generation, changes)?;
        }
        let write = Write::Layout {
            id: self.layout.clone(),
            node: self.node,
            commit: Box::new(commit),
            staged: self.staged.clone(),
        };
        self.runtime.block_on(self.store.writer.write(write))
    }

    fn begin(&self) -> Result<Generation, Error> {
        let generation = Generation::new()?;
        self.execute(None, vec![generation.begin(&self.layout)]).map(|()| generation)
    }

    fn world(&self, generation: Generation, changes: &Changes) -> Result<(), Error> {
        let mut batch = Batch::new(self, generation);
        if changes.track.is_some() {
            // A new layout must not inherit the past of a deleted one with its id.
            batch.statements.extend(sweeping::past_if_deleted(&self.layout, sweeping::LINES_AT_ONCE));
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

    /// The JSON is stored as it comes, so it is never whole in memory.
    fn document(&self, generation: Generation, snapshot: &Snapshot) -> Result<(), Error> {
        let mut parts = Parts { batch: Batch::new(self, generation), text: Vec::new(), count: 0 };
        serde_json::to_writer(&mut parts, &snapshot.document()).map_err(io::Error::from)?;
        parts.cut()?;
        parts.batch.flush()
    }

    fn execute(&self, lease: Option<Generation>, statements: Vec<Statement>) -> Result<(), Error> {
        self.runtime.block_on(self.store.writer.in_slices(lease, statements))
    }
}

/// Statements on their way into one generation.
struct Batch<'a> {
    stage: &'a Stage,
    generation: Generation,
    statements: Vec<Statement>,
    bytes: usize,
}

impl<'a> Batch<'a> {
    fn new(stage: &'a Stage, generation: Generation) -> Self {
        Self { stage, generation, statements: Vec::new(), bytes: 0 }
    }

    fn push(&mut self, statement: Statement) -> Result<(), Error> {
        self.bytes += statement.bytes();
        self.statements.push(statement);
        if self.bytes >= BATCH_BYTES { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.bytes = 0;
        self.stage.execute(Some(self.generation), mem::take(&mut self.statements))
    }
}

/// Cuts a document into rows.
struct Parts<'a> {
    batch: Batch<'a>,
    text: Vec<u8>,
    count: u32,
}

impl Parts<'_> {
    /// The start of a character that is not yet whole stays for the next part.
    fn cut(&mut self) -> Result<(), Error> {
        let definition = self.text.utf8_chunks().next().map_or("", |chunk| chunk.valid()).to_owned();
        self.text.drain(..definition.len());
        self.count += 1;
        let row = Row { id: format!("{:08}", self.count), definition, ordinal: None };
        DOCUMENT_PARTS.put(self.batch.generation, iter::once(row)).try_for_each(|statement| self.batch.push(statement))
    }
}

impl io::Write for Parts<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.text.len() >= BYTES_PER_STATEMENT {
            self.cut().map_err(io::Error::other)?;
        }
        self.text.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
