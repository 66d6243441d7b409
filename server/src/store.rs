//! The database, SQLite or PostgreSQL. One thread does all of a node's writing, and reads go beside it.

mod backups;
mod clubs;
mod commit;
mod database;
mod devices;
mod error;
mod generations;
mod health;
mod history;
mod journal;
mod load;
mod look_back;
mod members;
mod nodes;
mod save_points;
mod schema;
mod staging;
mod sweeping;
mod tables;
mod world;
mod writer;

use std::{
    fs::File,
    sync::{Arc, atomic::AtomicBool},
    time::{Duration, Instant},
};

use anyhow::Context;
use backups::Backups;
use commit::{Staged, Write};
pub(crate) use database::Database;
use database::{Connection, Pool, Row, Statement, plain_error, sql};
pub(crate) use devices::PendingDevice;
pub(crate) use error::Error;
use futures_util::FutureExt;
pub(crate) use history::Page;
pub(crate) use nodes::{Node, NodeTable};
use tokio::sync::{Mutex, Notify, Semaphore};
use writer::Writer;

use crate::layout::{Commit, NodeId, look_back::StoredClip};

/// Layouts that are loaded at once. The other readers stay free for looking up tokens.
const CONCURRENT_LOADS: usize = 2;
/// How often to ask whether another node has had its turn.
const TURN_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub(crate) struct Store {
    pub(crate) database: Arc<Database>,
    readers: Pool,
    loads: Arc<Semaphore>,
    writer: Writer,
    /// Wakes the sweeper.
    wake_sweeper: Arc<Notify>,
    sweeps: Arc<AtomicBool>,
    heartbeat_pool: Pool,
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
            database.check_reachable().await?;
            let mut connection = writer.connect().await.map_err(plain_error)?;
            if let Some(backups) = Backups::of(database)
                && let Some(schema) = schema::version(&mut connection).await.map_err(plain_error)?
                && schema < highball_migrations::NEWEST
            {
                backups.make_before_migration(schema).await.context("it is not upgraded without a backup")?;
            }
            schema::migrate(&mut connection, None).await?;
            // Only now, so that a file that was refused is left as it was.
            if !connection.is_postgres() {
                sql("PRAGMA journal_mode = WAL").execute(&mut connection).await.map_err(plain_error)?;
            }
            anyhow::Ok((lock, Writer::start(writer, connection)?))
        };
        let (lock, writer) = opened.await.with_context(|| format!("cannot open {database}"))?;
        let is_alone = lock.is_some();
        let store = Self {
            database: database.clone().into(),
            readers: database.readers(),
            loads: Arc::new(Semaphore::new(CONCURRENT_LOADS)),
            writer,
            wake_sweeper: Arc::default(),
            sweeps: Arc::new(is_alone.into()),
            heartbeat_pool: database.heartbeat_pool(),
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

    async fn reader(&self) -> Result<Connection, Error> {
        Ok(self.readers.connect().await?)
    }

    async fn all<T>(&self, query: Statement, decode: impl Fn(&Row) -> sqlx::Result<T>) -> Result<Vec<T>, Error> {
        Ok(query.all(&mut self.reader().await?, decode).await?)
    }

    /// For a query that gives one row at most.
    async fn find<T>(&self, query: Statement, decode: impl Fn(&Row) -> sqlx::Result<T>) -> Result<Option<T>, Error> {
        Ok(self.all(query, decode).await?.pop())
    }

    async fn execute(&self, statement: Statement) -> Result<(), Error> {
        self.writer.write(Write::Alone(statement)).await
    }

    /// The commit starts at once, and fails unless `node` owns the layout. After an error it may or may not have been stored.
    pub(crate) fn commit(
        &self,
        id: &str,
        node: Option<NodeId>,
        commit: Commit,
    ) -> impl Future<Output = Result<(), Error>> + use<> {
        let (id, wake_sweeper) = (id.to_owned(), commit::discards(&commit).then(|| self.wake_sweeper.clone()));
        let stored = if staging::is_needed(&commit) {
            self.commit_in_stages(id, node, commit).left_future()
        } else {
            let write = Write::Layout { id, node, commit: Box::new(commit), staged: Staged::default() };
            self.writer.write(write).right_future()
        };
        stored.inspect(|_| wake_sweeper.into_iter().for_each(|wake_sweeper| wake_sweeper.notify_one()))
    }

    /// It fails unless `node` owns the layout. A commit that shares its transaction is then stored by itself.
    pub(crate) async fn add_clips(
        &self,
        id: String,
        node: Option<NodeId>,
        clips: Vec<StoredClip>,
    ) -> Result<(), Error> {
        self.writer.write(Write::Clips { id, node, clips }).await
    }

    pub(crate) async fn set_setting(&self, name: &'static str, value: &str) -> Result<(), Error> {
        let text = "INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2";
        self.execute(sql(text).bind(name).bind(value)).await
    }

    /// Keeps other nodes from doing the same at the same time.
    pub(crate) async fn exclusively<T>(&self, work: impl Future<Output = T>) -> Result<T, Error> {
        let mut db = self.reader().await?;
        db.begin_reading().await?;
        while self.is_shared() && !sql("SELECT 1 WHERE pg_try_advisory_xact_lock(1)").finds_any(&mut db).await? {
            tokio::time::sleep(TURN_INTERVAL).await;
        }
        let done = work.await;
        db.roll_back().await;
        Ok(done)
    }

    /// The last connection to close folds the write-ahead log back into the one file.
    pub(crate) async fn close(&self) {
        self.readers.close().await;
        self.heartbeat_pool.close().await;
        self.writer.close().await;
    }
}
