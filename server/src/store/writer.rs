//! The one thread that writes. Small writes share transactions, and large work gets a slice of time between two of those.

use std::{
    collections::VecDeque,
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use tokio::{
    runtime::Handle,
    sync::{Mutex, mpsc, oneshot},
};

use super::{
    commit::Write,
    database::{Connection, Pool, Statement},
    error::Error,
    generations::Generation,
};
use crate::telemetry;

const WRITES_PER_TRANSACTION: usize = 256;
/// A slice starts no statement after this. Flushing what it wrote takes about as long again.
const SLICE_TIME: Duration = Duration::from_millis(8);

#[derive(Clone)]
pub(super) struct Writer {
    /// Each layout has one commit under way at most, which bounds this queue.
    jobs: mpsc::UnboundedSender<WriterJob>,
    /// One slice is queued at a time, however much large work there is. The lock is fair.
    slice_turn: Arc<Mutex<()>>,
    /// Set whenever the database fails a transaction, and never cleared here.
    pub(super) has_failed: Arc<AtomicBool>,
}

enum WriterJob {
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
    pub(super) fn start(pool: Pool, connection: Connection) -> io::Result<Self> {
        let ((jobs, queue), runtime) = (mpsc::unbounded_channel(), Handle::current());
        let has_failed = Arc::<AtomicBool>::default();
        let writer = WriterConnection { pool, connection: Some(connection), has_failed: has_failed.clone() };
        thread::Builder::new().name("store-writer".into()).spawn(move || runtime.block_on(run(writer, queue)))?;
        Ok(Self { jobs, slice_turn: Arc::default(), has_failed })
    }

    /// The write is queued at once.
    pub(super) fn write(&self, write: Write) -> impl Future<Output = Result<(), Error>> + use<> {
        let (done, result) = oneshot::channel();
        let _ = self.jobs.send(WriterJob::Write(write, done));
        async { result.await.unwrap_or(Err(Error::Closed)) }
    }

    /// Runs statements in order, in as many short transactions as they need. Each renews the lease, or fails without it.
    pub(super) async fn in_slices(&self, lease: Option<Generation>, statements: Vec<Statement>) -> Result<(), Error> {
        let mut statements = VecDeque::from(statements);
        while !statements.is_empty() {
            let (_turn, (done, rest)) = (self.slice_turn.lock().await, oneshot::channel());
            let _ = self.jobs.send(WriterJob::Slice(Slice { lease, statements }, done));
            statements = rest.await.unwrap_or(Err(Error::Closed))?;
        }
        Ok(())
    }

    pub(super) async fn close(&self) {
        let _ = self.jobs.send(WriterJob::Close);
        self.jobs.closed().await;
    }
}

async fn run(mut writer: WriterConnection, mut queue: mpsc::UnboundedReceiver<WriterJob>) {
    let (mut jobs, mut is_open) = (Vec::new(), true);
    while is_open && queue.recv_many(&mut jobs, WRITES_PER_TRANSACTION).await > 0 {
        let (mut writes, mut slices) = (Vec::new(), Vec::new());
        for job in jobs.drain(..) {
            match job {
                WriterJob::Write(write, done) => writes.push((write, done)),
                WriterJob::Slice(slice, done) => slices.push((slice, done)),
                WriterJob::Close => is_open = false,
            }
        }
        writer.write_together(writes).await;
        for (slice, done) in slices {
            let _ = done.send(writer.transact(async |db| slice.execute(db).await).await);
        }
    }
    writer.connection = None;
    writer.pool.close().await;
}

impl Slice {
    async fn execute(mut self, db: &mut Connection) -> Result<VecDeque<Statement>, Error> {
        if let Some(generation) = self.lease {
            generation.renew(db).await?;
        }
        let started = Instant::now();
        while let Some(statement) = self.statements.front_mut() {
            if statement.advance(db).await? {
                self.statements.pop_front();
            }
            if started.elapsed() >= SLICE_TIME {
                break;
            }
        }
        Ok(self.statements)
    }
}

/// The writer's connection, which is made again after it has failed.
struct WriterConnection {
    pool: Pool,
    connection: Option<Connection>,
    has_failed: Arc<AtomicBool>,
}

impl WriterConnection {
    /// Writes that are waiting share a transaction, and so one flush to disk.
    async fn write_together(&mut self, writes: Vec<(Write, oneshot::Sender<Result<(), Error>>)>) {
        let all = async |db: &mut Connection| {
            for (write, _) in &writes {
                write.execute(db).await?;
            }
            Ok(())
        };
        let together = if writes.len() > 1 { Some(self.transact(all).await) } else { None };
        let mut is_unreachable = matches!(together, Some(Err(Error::Unreachable(_))));
        // After a refusal each goes by itself, so that one layout's trouble stays its own.
        for (write, done) in writes {
            let result = match together {
                Some(Ok(())) => Ok(()),
                _ if is_unreachable => Err(Error::Unreachable("it has just failed another write".into())),
                _ => self.transact(async |db| write.execute(db).await).await,
            };
            is_unreachable = matches!(result, Err(Error::Unreachable(_)));
            let _ = done.send(result);
        }
    }

    async fn transact<T>(&mut self, work: impl AsyncFnOnce(&mut Connection) -> Result<T, Error>) -> Result<T, Error> {
        let started = Instant::now();
        let mut db = self.begin().await.inspect_err(|error| self.note(error))?;
        let result = async {
            let value = work(&mut db).await?;
            db.commit().await?;
            Ok(value)
        }
        .await;
        if let Err(error) = &result {
            self.note(error);
            db.roll_back().await;
        }
        self.connection = Some(db).filter(Connection::is_sound);
        metrics::histogram!(telemetry::COMMIT_SECONDS).record(started.elapsed());
        result
    }

    fn note(&self, error: &Error) {
        self.has_failed.fetch_or(matches!(error, Error::Database(_) | Error::Unreachable(_)), Ordering::Relaxed);
    }

    /// A connection that broke while it was idle costs no commit.
    async fn begin(&mut self) -> Result<Connection, Error> {
        loop {
            let is_new = self.connection.is_none();
            let mut db = match self.connection.take() {
                Some(db) => db,
                None => self.pool.connect().await.map_err(|error| Error::Unreachable(error.to_string()))?,
            };
            let Err(error) = db.begin_writing().await else { return Ok(db) };
            db.roll_back().await;
            self.connection = Some(db).filter(Connection::is_sound);
            if is_new || self.connection.is_some() {
                return Err(error.into());
            }
        }
    }
}
