//! Connections to either database. PostgreSQL is over a network, so no wait for it is endless, and a connection that has
//! failed, or was dropped in mid-statement, is never used again.

use std::io;

use futures_util::{StreamExt, TryStreamExt, stream::BoxStream};
use highball_protocol::limits;
use sqlx::{PgPool, Postgres, Sqlite, SqlitePool, pool::PoolConnection};
use tokio::time::timeout;

use super::sql::{Row, Statement, sql};

#[derive(Clone)]
pub(super) enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

impl Pool {
    pub(super) async fn connect(&self) -> sqlx::Result<Connection> {
        let link = match self {
            Self::Sqlite(pool) => Link::Sqlite(pool.acquire().await?),
            Self::Postgres(pool) => Link::Postgres(pool.acquire().await?),
        };
        Ok(Connection { link: Some(link), is_sound: true, in_transaction: false })
    }

    pub(super) async fn close(&self) {
        match self {
            Self::Sqlite(pool) => pool.close().await,
            Self::Postgres(pool) => pool.close().await,
        }
    }

    pub(super) fn is_closed(&self) -> bool {
        match self {
            Self::Sqlite(pool) => pool.is_closed(),
            Self::Postgres(pool) => pool.is_closed(),
        }
    }
}

pub(super) enum Link {
    Sqlite(PoolConnection<Sqlite>),
    Postgres(PoolConnection<Postgres>),
}

pub(super) struct Connection {
    /// Only `drop` takes it.
    link: Option<Link>,
    is_sound: bool,
    in_transaction: bool,
}

impl Connection {
    /// For what only one kind of database has.
    pub(super) fn link(&mut self) -> &mut Link {
        self.link.as_mut().expect("it has not been dropped")
    }

    pub(super) fn is_postgres(&self) -> bool {
        matches!(self.link, Some(Link::Postgres(_)))
    }

    pub(super) fn is_sound(&self) -> bool {
        self.is_sound
    }

    pub(super) async fn begin_writing(&mut self) -> sqlx::Result<()> {
        self.begin("BEGIN IMMEDIATE", "BEGIN ISOLATION LEVEL READ COMMITTED").await
    }

    /// All that is read until [`Self::commit`] is as of one moment.
    pub(super) async fn begin_reading(&mut self) -> sqlx::Result<()> {
        self.begin("BEGIN", "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await
    }

    /// On a full disk SQLite rolls back by itself. sqlx's transaction guard would then lose count and refuse every later
    /// BEGIN, so the statements are sent by hand.
    async fn begin(&mut self, sqlite: &'static str, postgres: &'static str) -> sqlx::Result<()> {
        self.in_transaction = true;
        self.execute(sql(if self.is_postgres() { postgres } else { sqlite })).await.map(drop)
    }

    pub(super) async fn commit(&mut self) -> sqlx::Result<()> {
        self.execute(sql("COMMIT")).await.map(|_| self.in_transaction = false)
    }

    /// One that is not sound rolls back by being dropped.
    pub(super) async fn roll_back(&mut self) {
        if self.is_sound {
            let _ = self.execute(sql("ROLLBACK")).await;
            self.in_transaction = false;
        }
    }

    pub(super) async fn execute(&mut self, statement: Statement) -> sqlx::Result<u64> {
        match self.link.as_mut().expect("it has not been dropped") {
            Link::Sqlite(db) => Ok(statement.for_sqlite().execute(&mut **db).await?.rows_affected()),
            Link::Postgres(db) => {
                self.is_sound = false;
                let done = in_time(statement.for_postgres().execute(&mut **db)).await?;
                self.is_sound = true;
                Ok(done.rows_affected())
            }
        }
    }

    pub(super) fn fetch(&mut self, statement: Statement) -> Rows<'_> {
        match self.link.as_mut().expect("it has not been dropped") {
            Link::Sqlite(db) => {
                Rows { stream: statement.for_sqlite().fetch(&mut **db).map_ok(Row::Sqlite).boxed(), remote: None }
            }
            Link::Postgres(db) => {
                self.is_sound = false;
                let stream = statement.for_postgres().fetch(&mut **db).map_ok(Row::Postgres).boxed();
                Rows { stream, remote: Some(&mut self.is_sound) }
            }
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        match self.link.take().filter(|_| self.in_transaction || !self.is_sound) {
            Some(Link::Sqlite(mut db)) => db.close_on_drop(),
            // An orderly close would wait for an answer.
            Some(Link::Postgres(db)) => drop(db.detach()),
            None => {}
        }
    }
}

pub(super) struct Rows<'a> {
    stream: BoxStream<'a, sqlx::Result<Row>>,
    /// Whether PostgreSQL's connection is sound, which it is again after the last row.
    remote: Option<&'a mut bool>,
}

impl Rows<'_> {
    pub(super) async fn next(&mut self) -> sqlx::Result<Option<Row>> {
        let Some(is_sound) = &mut self.remote else { return self.stream.try_next().await };
        in_time(self.stream.try_next()).await.inspect(|row| **is_sound = row.is_none())
    }
}

async fn in_time<T>(answer: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    timeout(limits::DATABASE_SILENCE, answer)
        .await
        .unwrap_or_else(|_| Err(io::Error::from(io::ErrorKind::TimedOut).into()))
}
