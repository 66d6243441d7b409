//! Throwaway PostgreSQL clusters and databases, and a test's own way into a database of either kind.

use std::{
    env,
    process::{self, Command, Output},
    sync::atomic::{AtomicU32, Ordering},
    time::SystemTime,
};

use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection, query_scalar, raw_sql};
use tempfile::TempDir;

/// With the URL of a PostgreSQL database in this variable, every server that may gets a new database beside that one.
const VARIABLE: &str = "TEST_POSTGRES";

/// A cluster of a test's own, which it may stop. Stopped and deleted when dropped.
pub struct Postgres {
    folder: TempDir,
    first: Database,
}

impl Postgres {
    pub fn start() -> Self {
        let mut cluster = Self { folder: tempfile::tempdir().unwrap(), first: Database { url: String::new() } };
        cluster.start_again();
        cluster
    }

    /// After [`Self::stop`]: the same data, and the same port.
    pub fn start_again(&mut self) {
        self.first.url = succeed(self.script("start")).trim().to_owned();
    }

    /// As a crash would.
    pub fn stop(&self) {
        succeed(self.script("stop"));
    }

    /// A new, empty one.
    pub async fn database(&self) -> Database {
        self.first.sibling().await
    }

    fn script(&self, verb: &str) -> Output {
        Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/postgres"))
            .arg(verb)
            .arg(self.folder.path())
            .output()
            .unwrap()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.script("stop");
    }
}

fn succeed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[derive(Clone)]
pub struct Database {
    /// As `--database` takes it.
    pub url: String,
}

impl Database {
    /// A new PostgreSQL database, if the environment asks for those.
    pub(crate) async fn from_environment() -> Option<Self> {
        Some(Self { url: env::var(VARIABLE).ok()? }.sibling().await)
    }

    async fn sibling(&self) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
        let name = format!("test_{now}_{}_{}", process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        self.execute(&format!("CREATE DATABASE {name}")).await;
        let mut url = reqwest::Url::parse(&self.url).unwrap();
        url.set_path(&name);
        Self { url: url.into() }
    }

    pub fn is_postgres(&self) -> bool {
        self.url.starts_with("postgres")
    }

    /// Any number of statements.
    pub async fn execute(&self, sql: &str) {
        let sql = raw_sql(AssertSqlSafe(sql));
        if self.is_postgres() {
            sql.execute(&mut PgConnection::connect(&self.url).await.unwrap()).await.unwrap();
        } else {
            sql.execute(&mut SqliteConnection::connect(&self.url).await.unwrap()).await.unwrap();
        }
    }

    /// The one number that a query gives.
    pub async fn number(&self, sql: &str) -> i64 {
        let sql = AssertSqlSafe(format!("SELECT CAST(({sql}) AS BIGINT)"));
        if self.is_postgres() {
            query_scalar(sql).fetch_one(&mut PgConnection::connect(&self.url).await.unwrap()).await.unwrap()
        } else {
            query_scalar(sql).fetch_one(&mut SqliteConnection::connect(&self.url).await.unwrap()).await.unwrap()
        }
    }

    /// Runs a statement for each row at an event, such as `BEFORE INSERT ON fields`. There is one trigger at a time.
    pub async fn trigger(&self, event: &str, statement: &str) {
        self.execute(&match self.is_postgres() {
            true => format!(
                "CREATE FUNCTION fault() RETURNS trigger LANGUAGE plpgsql
                 AS $$ BEGIN {statement}; RETURN COALESCE(new, old); END $$;
                 CREATE TRIGGER fault {event} FOR EACH ROW EXECUTE FUNCTION fault()"
            ),
            false => format!("CREATE TRIGGER fault {event} BEGIN {statement}; END"),
        })
        .await;
    }

    /// A trigger that ends the whole transaction from inside, as a full disk does.
    pub async fn fail(&self, event: &str) {
        self.trigger(
            event,
            if self.is_postgres() { "RAISE 'disk full'" } else { "SELECT RAISE(ROLLBACK, 'disk full')" },
        )
        .await;
    }

    pub async fn drop_trigger(&self) {
        self.execute(if self.is_postgres() { "DROP FUNCTION fault CASCADE" } else { "DROP TRIGGER fault" }).await;
    }
}
