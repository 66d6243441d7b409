//! The database, SQLite or PostgreSQL. One thread does all of a node's writing, and reads go beside it.

mod backups;
mod clubs;
mod connection;
mod copying;
mod generations;
mod health;
mod journal;
mod members;
mod nodes;
mod open;
mod parts;
mod past;
mod read;
mod retention;
mod save_points;
mod sql;
mod staging;
mod statements;
mod sweeping;
mod world;
mod write;
mod writer;

use std::{
    fs::File,
    io,
    sync::{Arc, atomic::AtomicBool},
    time::{Duration, Instant},
};

use anyhow::Context;
use backups::Backups;
use connection::{Connection, Pool};
use futures_util::FutureExt;
use highball_protocol::{Code, Problem};
pub(crate) use nodes::{Node, NodeId, Roll};
pub(crate) use open::Database;
pub(crate) use past::Page;
use staging::Staged;
use tokio::sync::{Mutex, Notify, Semaphore};
use write::Write;
use writer::Writer;

use crate::room::Commit;

/// Layouts that are loaded at once. The other readers stay free for looking up tokens.
const CONCURRENT_LOADS: usize = 2;
/// How often to ask whether another node has had its turn.
const TURN_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{0}")]
    Database(sqlx::Error),
    #[error("cannot reach the database: {0}")]
    Away(String),
    #[error("the layout is no longer this node's")]
    NotOwner,
    #[error("the database has been closed")]
    Closed,
    #[error("a large write stalled for so long that it was given up")]
    Expired,
    #[error("the disk is full, or the database refuses writes")]
    Unwritable,
    #[error("the save point {0} is damaged in the database; choose another")]
    DamagedSavePoint(String),
    #[error("{0}")]
    Io(#[from] io::Error),
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        match error {
            sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut => Self::Away(error.to_string()),
            error => Self::Database(error),
        }
    }
}

/// The cause is for the host's log, not for clients.
impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        tracing::error!(%error, "the database failed");
        match error {
            Error::DamagedSavePoint(_) => Problem::new(Code::LayoutDamaged, error.to_string()),
            _ => Problem::new(Code::Unavailable, "the database is not answering; try again"),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Store {
    database: Arc<Database>,
    readers: Pool,
    loads: Arc<Semaphore>,
    writer: Writer,
    /// Wakes the sweeper.
    litter: Arc<Notify>,
    sweeps: Arc<AtomicBool>,
    heart: Pool,
    /// When a write was last made only to see whether one can be.
    last_trial: Arc<Mutex<Option<Instant>>>,
    /// Only a SQLite file has one.
    lock: Arc<Option<File>>,
}

impl Store {
    /// Opens the database, making it or bringing it up to date if need be.
    pub(crate) async fn open(database: &Database) -> anyhow::Result<Self> {
        let opened = async {
            let (lock, writer) = (database.lock()?, database.writer());
            database.knock().await?;
            let mut connection = writer.connect().await.map_err(open::plain)?;
            if let Some(backups) = Backups::of(database)
                && let Some(schema) = open::outdated_schema(&mut connection).await.map_err(open::plain)?
            {
                backups.make_before_migration(schema).await.context("it is not upgraded without a backup")?;
            }
            open::migrate(&mut connection, None).await?;
            // Only now, so that a file that was refused is left as it was.
            if !connection.is_postgres() {
                sql::sql("PRAGMA journal_mode = WAL").execute(&mut connection).await.map_err(open::plain)?;
            }
            anyhow::Ok((lock, Writer::start(writer, connection)?))
        };
        let (lock, writer) = opened.await.map_err(|error| error.context(format!("cannot open {database}")))?;
        let is_alone = lock.is_some();
        let store = Self {
            database: database.clone().into(),
            readers: database.readers(),
            loads: Arc::new(Semaphore::new(CONCURRENT_LOADS)),
            writer,
            litter: Arc::default(),
            sweeps: Arc::new(is_alone.into()),
            heart: database.heart(),
            last_trial: Arc::default(),
            lock: Arc::new(lock),
        };
        // The lock shows that no other process is writing, so no lease has to be waited out.
        if is_alone && let Err(error) = store.discard_expired(i64::MAX).await {
            tracing::warn!(%error, "cannot discard unfinished writes yet");
        }
        tokio::spawn(store.clone().keep_sweeping());
        Ok(store)
    }

    pub(crate) fn database(&self) -> &Database {
        &self.database
    }

    async fn reader(&self) -> Result<Connection, Error> {
        Ok(self.readers.connect().await?)
    }

    /// The commit starts at once, and fails unless `node` owns the layout. After an error it may or may not have been stored.
    pub(crate) fn commit(
        &self,
        id: &str,
        node: Option<NodeId>,
        commit: Commit,
    ) -> impl Future<Output = Result<(), Error>> + use<> {
        let (id, litter) = (id.to_owned(), write::discards(&commit).then(|| self.litter.clone()));
        let stored = if staging::is_needed(&commit) {
            self.commit_in_stages(id, node, commit).left_future()
        } else {
            self.writer
                .write(Write::Layout { id, node, commit: Box::new(commit), staged: Staged::default() })
                .right_future()
        };
        stored.inspect(|_| litter.into_iter().for_each(|litter| litter.notify_one()))
    }

    pub(crate) async fn set_setting(&self, name: &'static str, value: &str) -> Result<(), Error> {
        let text = "INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2";
        self.writer.write(Write::Alone(sql::sql(text).bind(name).bind(value))).await
    }

    /// Keeps other nodes from doing the same at the same time.
    pub(crate) async fn in_turn<T>(&self, work: impl Future<Output = T>) -> Result<T, Error> {
        let mut db = self.reader().await?;
        db.begin_reading().await?;
        while self.is_shared() && !sql::sql("SELECT 1 WHERE pg_try_advisory_xact_lock(1)").finds_any(&mut db).await? {
            tokio::time::sleep(TURN_INTERVAL).await;
        }
        let done = work.await;
        db.roll_back().await;
        Ok(done)
    }

    /// The last connection to close folds the write-ahead log back into the one file.
    pub(crate) async fn close(&self) {
        self.readers.close().await;
        self.heart.close().await;
        self.writer.close().await;
    }
}
