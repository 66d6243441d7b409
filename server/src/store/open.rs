//! Opens a SQLite file, or says in one line why not.

use std::{
    fs::{File, TryLockError},
    path::Path,
    str::FromStr,
    time::Duration,
};

use anyhow::{anyhow, bail};
use sqlx::{
    ConnectOptions, SqliteConnection, SqlitePool,
    migrate::MigrateError,
    sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous},
};

const READERS: u32 = 4;
/// How long to wait for another program, such as a backup, to let go of the file.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
/// Enough for the motions of the most trains and cars, so that a checkpoint reads nothing and writes each page once.
const WRITER_CACHE_KIB: i32 = 16 * 1024;
/// Every table has a statement for each power of two of rows.
const WRITER_STATEMENTS: usize = 256;

/// Gives the process lock, the one connection that writes, and those that read.
pub(super) async fn sqlite(url: &str) -> anyhow::Result<(File, SqliteConnection, SqlitePool)> {
    // The URL is not quoted: another database's may hold a password.
    if !url.starts_with("sqlite:") || url.contains(":memory:") || url.contains("mode=memory") {
        bail!("--database takes a SQLite file, as in sqlite://highball.db; this release has no other kind of database");
    }
    let options = SqliteConnectOptions::from_str(url).map_err(|error| anyhow!("cannot read --database: {error}"))?;
    let options = options.synchronous(SqliteSynchronous::Full).busy_timeout(BUSY_TIMEOUT).foreign_keys(true);
    let path = options.get_filename().to_owned();
    if path.file_name().is_none() || path.is_dir() {
        bail!("--database must name a file, as in sqlite://highball.db");
    }
    let opened = async {
        let lock = lock(&path)?;
        let writer = options.clone().create_if_missing(true).statement_cache_capacity(WRITER_STATEMENTS);
        // A statement of many rows keeps a journal of its own, which would otherwise spill into a temporary file.
        let writer = writer.pragma("cache_size", (-WRITER_CACHE_KIB).to_string()).pragma("temp_store", "MEMORY");
        let mut writer = writer.connect().await.map_err(plain)?;
        migrate(&mut writer).await?;
        let readers = SqlitePoolOptions::new().max_connections(READERS).acquire_timeout(BUSY_TIMEOUT);
        anyhow::Ok((lock, writer, readers.test_before_acquire(false).connect_lazy_with(options.read_only(true))))
    };
    opened.await.map_err(|error| error.context(format!("cannot open {}", path.display())))
}

/// The lock is on a file of its own: closing any other handle on the database would drop SQLite's own locks.
fn lock(database: &Path) -> anyhow::Result<File> {
    let mut path = database.canonicalize().unwrap_or_else(|_| database.to_owned()).into_os_string();
    path.push(".lock");
    let file = File::options().create(true).append(true).open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => bail!("another highball-server is using it"),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

async fn migrate(connection: &mut SqliteConnection) -> anyhow::Result<()> {
    let tables = sqlx::query_scalar("SELECT name FROM sqlite_schema WHERE type = 'table'");
    let tables: Vec<String> = tables.fetch_all(&mut *connection).await.map_err(plain)?;
    if !tables.is_empty() && !tables.iter().any(|table| table == "_sqlx_migrations") {
        bail!("it belongs to some other program");
    }
    highball_migrations::sqlite().run(&mut *connection).await.map_err(|error| match error {
        MigrateError::VersionMissing(version) => {
            anyhow!("a newer Highball has written it (schema {version}); upgrade this server")
        }
        MigrateError::VersionMismatch(_) => anyhow!("its schema is not one that Highball has released"),
        error => anyhow!("{error}"),
    })?;
    // Only now, so that a file that was refused is left as it was.
    sqlx::query("PRAGMA journal_mode = WAL").execute(connection).await.map_err(plain)?;
    Ok(())
}

/// sqlx's errors repeat themselves down their chain of causes.
fn plain(error: sqlx::Error) -> anyhow::Error {
    anyhow!("{}", error.as_database_error().map_or_else(|| error.to_string(), |error| error.message().to_owned()))
}
