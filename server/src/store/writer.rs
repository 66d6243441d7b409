//! The one thread that writes. Small writes share transactions, and large work gets a slice of time between two of those.

use std::{
    collections::VecDeque,
    io,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use sqlx::{Connection, SqliteConnection, query};
use tokio::{
    runtime::Handle,
    sync::{Mutex, mpsc, oneshot},
};

use super::{Error, generations::Generation, statements::Statement, write::Write};
use crate::telemetry;

const WRITES_PER_TRANSACTION: usize = 256;
/// A slice starts no statement after this. Flushing what it wrote takes about as long again.
const SLICE_TIME: Duration = Duration::from_millis(8);

#[derive(Clone)]
pub(super) struct Writer {
    /// Each room has one commit under way at most, which bounds this queue.
    jobs: mpsc::UnboundedSender<Job>,
    /// One slice is queued at a time, however much large work there is. The lock is fair.
    slice_turn: Arc<Mutex<()>>,
}

enum Job {
    Write(Write, oneshot::Sender<Result<(), Error>>),
    /// Answered with the statements that are left.
    Slice(Slice, oneshot::Sender<Result<VecDeque<Statement>, Error>>),
    Close,
}

struct Slice {
    lease: Option<Generation>,
    statements: VecDeque<Statement>,
}

impl Writer {
    /// It has a thread of its own because it serialises what it writes, which must not delay a tick.
    pub(super) fn start(connection: SqliteConnection) -> io::Result<Self> {
        let ((jobs, queue), runtime) = (mpsc::unbounded_channel(), Handle::current());
        thread::Builder::new().name("store-writer".into()).spawn(move || runtime.block_on(run(connection, queue)))?;
        Ok(Self { jobs, slice_turn: Arc::default() })
    }

    /// The write is queued at once.
    pub(super) fn write(&self, write: Write) -> impl Future<Output = Result<(), Error>> + use<> {
        let (done, result) = oneshot::channel();
        let _ = self.jobs.send(Job::Write(write, done));
        async { result.await.unwrap_or(Err(Error::Closed)) }
    }

    /// Runs statements in order, in as many short transactions as they need. Each renews the lease, or fails without it.
    pub(super) async fn in_slices(&self, lease: Option<Generation>, statements: Vec<Statement>) -> Result<(), Error> {
        let mut statements = VecDeque::from(statements);
        while !statements.is_empty() {
            let (_turn, (done, rest)) = (self.slice_turn.lock().await, oneshot::channel());
            let _ = self.jobs.send(Job::Slice(Slice { lease, statements }, done));
            statements = rest.await.unwrap_or(Err(Error::Closed))?;
        }
        Ok(())
    }

    pub(super) async fn close(&self) {
        let _ = self.jobs.send(Job::Close);
        self.jobs.closed().await;
    }
}

async fn run(mut connection: SqliteConnection, mut queue: mpsc::UnboundedReceiver<Job>) {
    let (mut jobs, mut is_open) = (Vec::new(), true);
    while is_open && queue.recv_many(&mut jobs, WRITES_PER_TRANSACTION).await > 0 {
        let (mut writes, mut slices) = (Vec::new(), Vec::new());
        for job in jobs.drain(..) {
            match job {
                Job::Write(write, done) => writes.push((write, done)),
                Job::Slice(slice, done) => slices.push((slice, done)),
                Job::Close => is_open = false,
            }
        }
        write_together(&mut connection, writes).await;
        for (slice, done) in slices {
            let _ = done.send(transact(&mut connection, async |db| slice.execute(db).await).await);
        }
    }
    let _ = connection.close().await;
}

/// Writes that are waiting share a transaction, and so one flush to disk.
async fn write_together(db: &mut SqliteConnection, writes: Vec<(Write, oneshot::Sender<Result<(), Error>>)>) {
    let all = async |db: &mut SqliteConnection| {
        for (write, _) in &writes {
            write.execute(db).await?;
        }
        Ok(())
    };
    let went_together = writes.len() > 1 && transact(db, all).await.is_ok();
    // After a failure each goes by itself, so that one layout's trouble stays its own.
    for (write, done) in writes {
        let _ = done.send(if went_together { Ok(()) } else { transact(db, async |db| write.execute(db).await).await });
    }
}

impl Slice {
    async fn execute(mut self, db: &mut SqliteConnection) -> Result<VecDeque<Statement>, Error> {
        if let Some(generation) = self.lease {
            generation.renew(db).await?;
        }
        let started = Instant::now();
        while let Some(statement) = self.statements.front_mut() {
            if statement.execute(db).await? {
                self.statements.pop_front();
            }
            if started.elapsed() >= SLICE_TIME {
                break;
            }
        }
        Ok(self.statements)
    }
}

async fn transact<T>(
    db: &mut SqliteConnection,
    work: impl AsyncFnOnce(&mut SqliteConnection) -> Result<T, Error>,
) -> Result<T, Error> {
    let started = Instant::now();
    let result = async {
        query("BEGIN IMMEDIATE").execute(&mut *db).await?;
        let value = work(db).await?;
        query("COMMIT").execute(&mut *db).await?;
        Ok(value)
    }
    .await;
    // On a full disk SQLite rolls back by itself. sqlx's transaction guard would then lose count and refuse every later
    // BEGIN, so the statements are sent by hand, and this one is allowed to fail.
    if result.is_err() {
        let _ = query("ROLLBACK").execute(db).await;
    }
    metrics::histogram!(telemetry::COMMIT_SECONDS).record(started.elapsed());
    result
}
