//! Where a SQLite file or a PostgreSQL database is, and how to connect to it. No message quotes the URL, which may hold a
//! password.

mod connection;
pub(crate) mod sql;

use std::{
    fmt,
    fs::{File, TryLockError},
    path::Path,
    str::FromStr,
    time::Duration,
};

use anyhow::{anyhow, bail, ensure};
pub(crate) use connection::{Connection, Pool, Pooled};
use highball_protocol::limits;
pub(crate) use sql::{Row, Statement, Value, sql, values};
use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection as _,
    pool::PoolOptions,
    postgres::PgConnectOptions,
    sqlite::{SqliteConnectOptions, SqliteSynchronous},
};
use tokio::time::timeout;

const SQLITE_READERS: u32 = 4;
const POSTGRES_READERS: u32 = 8;
/// How long to wait for a connection, or for another program to let go of the file.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
/// Enough for the motions of the most trains and cars, so that a checkpoint reads nothing and writes each page once.
const WRITER_CACHE_KIB: i32 = 16 * 1024;
/// Every table has a statement for each power of two of rows.
const WRITER_STATEMENTS: usize = 256;
/// A connection that has been idle for longer is tried before it is used.
const TRUSTED_IDLENESS: Duration = Duration::from_secs(1);
/// A snapshot that is left open locks no rows, but keeps PostgreSQL from freeing dead ones.
const IDLE_SNAPSHOT: Duration = Duration::from_secs(60);

/// Where a database is.
#[derive(Clone)]
pub(crate) enum Database {
    Sqlite(Box<SqliteConnectOptions>),
    Postgres(Box<PgConnectOptions>),
}

impl Database {
    /// `flag` is where the URL came from.
    pub(crate) fn parse(url: &str, flag: &str) -> anyhow::Result<Self> {
        if url.starts_with("postgres://") || url.starts_with("postgresql://") {
            // Such a password would be taken for a host, a port or a database's name, and those are shown.
            let after_host = url.splitn(3, '/').last().and_then(|rest| rest.split_once(['/', '?', '#']));
            let options =
                PgConnectOptions::from_str(url).ok().filter(|_| after_host.is_none_or(|it| !it.1.contains('@')));
            let form = "postgres://user:password@host:5432/name, with any of /?#@% in a password percent-encoded";
            return options.map(|it| Self::Postgres(it.into())).ok_or_else(|| anyhow!("{flag} must be like {form}"));
        }
        if !url.starts_with("sqlite:") || url.contains(":memory:") || url.contains("mode=memory") {
            bail!("{flag} takes a file, as in sqlite://highball.db, or postgres://user:password@host/name");
        }
        let options = SqliteConnectOptions::from_str(url).map_err(|error| anyhow!("cannot read {flag}: {error}"))?;
        let path = options.get_filename();
        ensure!(path.file_name().is_some() && !path.is_dir(), "{flag} must name a file, as in sqlite://highball.db");
        Ok(Self::Sqlite(options.into()))
    }

    pub(crate) fn in_file(path: &Path) -> Self {
        Self::Sqlite(SqliteConnectOptions::new().filename(path).into())
    }

    /// Keeps other processes from writing a SQLite file. The lock is on a file of its own: closing any other handle on
    /// the database would drop SQLite's own locks.
    pub(super) fn lock(&self) -> anyhow::Result<Option<File>> {
        let Some(database) = self.file() else { return Ok(None) };
        let mut path = database.canonicalize().unwrap_or_else(|_| database.to_owned()).into_os_string();
        path.push(".lock");
        // Windows will not lock a file that is open only for appending.
        let file = File::options().create(true).read(true).append(true).open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => bail!("another highball-server is using it"),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        if let Self::Sqlite(options) = self { Some(options.get_filename()) } else { None }
    }

    /// A pool takes a refusal for a passing trouble, and would say only that its time ran out.
    pub(super) async fn check_reachable(&self) -> anyhow::Result<()> {
        let Self::Postgres(options) = self else { return Ok(()) };
        let answer = timeout(BUSY_TIMEOUT, options.connect()).await.map_err(|_| anyhow!("it does not answer"))?;
        let mut db = answer.map_err(plain_error)?;
        let encoding: String =
            sqlx::query_scalar("SHOW server_encoding").fetch_one(&mut db).await.map_err(plain_error)?;
        ensure!(encoding == "UTF8", "its encoding is {encoding}, which cannot hold every name; make one with UTF8");
        db.close().await.map_err(plain_error)
    }

    /// Of one connection.
    pub(super) fn writer(&self) -> Pool {
        self.writer_with(limits::LEASE)
    }

    /// The same for a copy, which is in nobody's way while it waits for its source.
    pub(super) fn copy_writer(&self) -> Pool {
        self.writer_with(IDLE_SNAPSHOT)
    }

    fn writer_with(&self, idle_limit: Duration) -> Pool {
        match self {
            Self::Sqlite(options) => {
                let options = options.clone().create_if_missing(true).statement_cache_capacity(WRITER_STATEMENTS);
                // A statement of many rows keeps a journal of its own, which would otherwise spill into a temporary file.
                sqlite(options.pragma("cache_size", (-WRITER_CACHE_KIB).to_string()).pragma("temp_store", "MEMORY"), 1)
            }
            Self::Postgres(options) => {
                postgres(options.clone().statement_cache_capacity(WRITER_STATEMENTS), 1, idle_limit, "on")
            }
        }
    }

    /// Of one connection, for heartbeats. A slow disk must not cost a lease, so they wait for none; the next commit flushes
    /// all that it rests on.
    pub(super) fn heartbeat_pool(&self) -> Pool {
        match self {
            Self::Sqlite(_) => self.writer(),
            Self::Postgres(options) => postgres((**options).clone(), 1, limits::LEASE, "off"),
        }
    }

    pub(super) fn readers(&self) -> Pool {
        match self {
            Self::Sqlite(options) => sqlite(options.clone().read_only(true), SQLITE_READERS),
            Self::Postgres(options) => postgres((**options).clone(), POSTGRES_READERS, IDLE_SNAPSHOT, "on"),
        }
    }
}

impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(options) => options.get_filename().display().fmt(f),
            Self::Postgres(options) => {
                let name = options.get_database().unwrap_or(options.get_username());
                write!(f, "the PostgreSQL database {name} at {}:{}", options.get_host(), options.get_port())
            }
        }
    }
}

fn sqlite(options: SqliteConnectOptions, connections: u32) -> Pool {
    let options = options.synchronous(SqliteSynchronous::Full).busy_timeout(BUSY_TIMEOUT).foreign_keys(true);
    // On macOS a plain fsync leaves a commit in the drive's cache. Elsewhere this changes nothing.
    let options = options.pragma("fullfsync", "ON");
    // A file's connection never goes stale, and each new one fills a cache on a thread of its own.
    Pool::Sqlite(pool(connections).max_lifetime(None).idle_timeout(None).connect_lazy_with(options))
}

/// PostgreSQL ends a transaction that has been idle for `idle_limit`, and so frees the rows that a frozen node has locked.
fn postgres(options: PgConnectOptions, connections: u32, idle_limit: Duration, flushes: &str) -> Pool {
    // Every statement has its index. A plan that was made while a table was small would read all of it when it is large,
    // and the cost that is put on that must not set off the compiler.
    let settings = format!(
        "SET idle_in_transaction_session_timeout = {}; SET synchronous_commit = {flushes}; SET enable_seqscan = off; SET jit = off",
        idle_limit.as_millis()
    );
    let pool = pool(connections)
        .after_connect(move |db, _| {
            let settings = AssertSqlSafe(settings.clone());
            Box::pin(async move { sqlx::Executor::execute(db, settings).await.map(drop) })
        })
        .before_acquire(|db: &mut sqlx::PgConnection, about| {
            Box::pin(async move { Ok(about.idle_for < TRUSTED_IDLENESS || db.ping().await.map(|()| true)?) })
        });
    let name = options.get_application_name().unwrap_or("highball").to_owned();
    Pool::Postgres(pool.connect_lazy_with(options.application_name(&name)))
}

fn pool<D: sqlx::Database>(connections: u32) -> PoolOptions<D> {
    PoolOptions::new().max_connections(connections).acquire_timeout(BUSY_TIMEOUT).test_before_acquire(false)
}

/// sqlx's errors repeat themselves down their chain of causes.
pub(super) fn plain_error(error: sqlx::Error) -> anyhow::Error {
    anyhow!("{}", error.as_database_error().map_or_else(|| error.to_string(), |error| error.message().to_owned()))
}
