//! The database. One task does all the writing; reads go beside it, which WAL allows.

mod members;
mod open;
mod past;
mod read;
mod roads;
mod write;

use std::{fs::File, sync::Arc, time::Instant};

use highball_protocol::{Code, Problem};
pub(crate) use past::Page;
use sqlx::{Connection, SqliteConnection, SqlitePool};
use tokio::sync::{Semaphore, mpsc, oneshot};

use crate::{room::Commit, telemetry};

/// Layouts that are loaded at once. The other readers stay free for looking up tokens.
const CONCURRENT_LOADS: usize = 2;
const WRITES_PER_TRANSACTION: usize = 256;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{0}")]
    Database(sqlx::Error),
    #[error("the database has been closed")]
    Closed,
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Database(error)
    }
}

/// The cause is for the host's log, not for clients.
impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        tracing::error!(%error, "the database failed");
        Problem::new(Code::Unavailable, "the database is not answering; try again")
    }
}

#[derive(Clone)]
pub(crate) struct Store {
    readers: SqlitePool,
    loads: Arc<Semaphore>,
    /// Each room has one commit under way at most, which bounds this queue.
    jobs: mpsc::UnboundedSender<Job>,
    _lock: Arc<File>,
}

enum Write {
    Layout { id: String, commit: Box<Commit> },
    Setting { name: &'static str, value: String },
}

enum Job {
    Write(Write, oneshot::Sender<Result<(), Error>>),
    Close,
}

impl Store {
    /// Opens the database, making it or bringing it up to date if need be.
    pub(crate) async fn open(url: &str) -> anyhow::Result<Self> {
        let (lock, writer, readers) = open::sqlite(url).await?;
        let (jobs, queue) = mpsc::unbounded_channel();
        tokio::spawn(run_writer(writer, queue));
        Ok(Self { readers, loads: Arc::new(Semaphore::new(CONCURRENT_LOADS)), jobs, _lock: Arc::new(lock) })
    }

    /// The commit is queued at once. After an error it may or may not have been stored.
    pub(crate) fn commit(&self, id: &str, commit: Commit) -> impl Future<Output = Result<(), Error>> + use<> {
        self.write(Write::Layout { id: id.to_owned(), commit: Box::new(commit) })
    }

    pub(crate) async fn set_setting(&self, name: &'static str, value: &str) -> Result<(), Error> {
        self.write(Write::Setting { name, value: value.to_owned() }).await
    }

    fn write(&self, write: Write) -> impl Future<Output = Result<(), Error>> + use<> {
        let (done, result) = oneshot::channel();
        let _ = self.jobs.send(Job::Write(write, done));
        async { result.await.unwrap_or(Err(Error::Closed)) }
    }

    /// The last connection to close folds the write-ahead log back into the one file.
    pub(crate) async fn close(&self) {
        self.readers.close().await;
        let _ = self.jobs.send(Job::Close);
        self.jobs.closed().await;
    }
}

/// Writes that are waiting share a transaction, and so one flush to disk.
async fn run_writer(mut connection: SqliteConnection, mut queue: mpsc::UnboundedReceiver<Job>) {
    let (mut jobs, mut is_open) = (Vec::new(), true);
    while is_open && queue.recv_many(&mut jobs, WRITES_PER_TRANSACTION).await > 0 {
        let mut writes = Vec::new();
        for job in jobs.drain(..) {
            match job {
                Job::Write(write, done) => writes.push((write, done)),
                Job::Close => is_open = false,
            }
        }
        let all: Vec<&Write> = writes.iter().map(|(write, _)| write).collect();
        let went_together = all.len() > 1 && transact(&mut connection, &all).await.is_ok();
        // After a failure each goes by itself, so that one layout's trouble stays its own.
        for (write, done) in writes {
            let _ = done.send(if went_together { Ok(()) } else { transact(&mut connection, &[&write]).await });
        }
    }
    let _ = connection.close().await;
}

async fn transact(connection: &mut SqliteConnection, writes: &[&Write]) -> Result<(), Error> {
    let started = Instant::now();
    let result = async {
        sqlx::query("BEGIN IMMEDIATE").execute(&mut *connection).await?;
        for write in writes {
            match write {
                Write::Layout { id, commit } => write::commit(connection, id, commit).await?,
                Write::Setting { name, value } => write::setting(connection, name, value).await?,
            }
        }
        sqlx::query("COMMIT").execute(&mut *connection).await
    }
    .await;
    // On a full disk SQLite rolls back by itself. sqlx's transaction guard would then lose count and refuse every later
    // BEGIN, so the statements are sent by hand, and this one is allowed to fail.
    if result.is_err() {
        let _ = sqlx::query("ROLLBACK").execute(connection).await;
    }
    metrics::histogram!(telemetry::COMMIT_SECONDS).record(started.elapsed());
    Ok(result.map(drop)?)
}
