//! Connections to either database. PostgreSQL is over a network, so no wait for it is endless, and a connection that has
//! failed, or was dropped in mid-statement, is never used again.

use std::{io, mem};

use futures_util::{StreamExt, TryStreamExt, stream::BoxStream};
use highball_protocol::limits;
use sqlx::{PgPool, Postgres, Sqlite, SqlitePool, pool::PoolConnection};
use tokio::time::timeout;

use super::sql::{Row, Statement, sql};

#[derive(Clone)]
pub(crate) enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

impl Pool {
    pub(crate) async fn connect(&self) -> sqlx::Result<Connection> {
        let pooled = match self {
            Self::Sqlite(pool) => Pooled::Sqlite(pool.acquire().await?),
            Self::Postgres(pool) => Pooled::Postgres(pool.acquire().await?),
        };
        Ok(Connection { pooled: Some(pooled), is_sound: true, in_transaction: false })
    }

    pub(crate) async fn close(&self) {
        match self {
            Self::Sqlite(pool) => pool.close().await,
            Self::Postgres(pool) => pool.close().await,
        }
    }

    pub(crate) fn is_closed(&self) -> bool {
        match self {
            Self::Sqlite(pool) => pool.is_closed(),
            Self::Postgres(pool) => pool.is_closed(),
        }
    }
}

pub(crate) enum Pooled {
    Sqlite(PoolConnection<Sqlite>),
    Postgres(PoolConnection<Postgres>),
}

pub(crate) struct Connection {
    /// Only `drop` takes it.
    pooled: Option<Pooled>,
    is_sound: bool,
    in_transaction: bool,
}

impl Connection {
    /// For what only one kind of database has.
    pub(crate) fn pooled(&mut self) -> &mut Pooled {
        self.pooled.as_mut().expect("it has not been dropped")
    }

    pub(crate) fn is_postgres(&self) -> bool {
        matches!(self.pooled, Some(Pooled::Postgres(_)))
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.is_sound
    }

    pub(crate) async fn begin_writing(&mut self) -> sqlx::Result<()> {
        self.begin("BEGIN IMMEDIATE", "BEGIN ISOLATION LEVEL READ COMMITTED").await
    }

    /// All that is read until [`Self::commit`] is as of one moment.
    pub(crate) async fn begin_reading(&mut self) -> sqlx::Result<()> {
        self.begin("BEGIN", "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await
    }

    /// On a full disk SQLite rolls back by itself. sqlx's transaction guard would then lose count and refuse every later
    /// BEGIN, so the statements are sent by hand.
    async fn begin(&mut self, sqlite: &'static str, postgres: &'static str) -> sqlx::Result<()> {
        self.in_transaction = true;
        sql(if self.is_postgres() { postgres } else { sqlite }).execute(self).await.map(drop)
    }

    pub(crate) async fn commit(&mut self) -> sqlx::Result<()> {
        sql("COMMIT").execute(self).await.map(|_| self.in_transaction = false)
    }

    /// One that is not sound rolls back by being dropped.
    pub(crate) async fn roll_back(&mut self) {
        if self.is_sound {
            let _ = sql("ROLLBACK").execute(self).await;
            self.in_transaction = false;
        }
    }

    pub(crate) fn fetch(&mut self, statement: Statement) -> Rows<'_> {
        match self.pooled.as_mut().expect("it has not been dropped") {
            Pooled::Sqlite(db) => {
                Rows { stream: statement.for_sqlite().fetch(&mut **db).map_ok(Row::Sqlite).boxed(), remote: None }
            }
            Pooled::Postgres(db) => {
                self.is_sound = false;
                let stream = statement.for_postgres().fetch(&mut **db).map_ok(Row::Postgres).boxed();
                Rows { stream, remote: Some(&mut self.is_sound) }
            }
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        match self.pooled.take().filter(|_| self.in_transaction || !self.is_sound) {
            Some(Pooled::Sqlite(mut db)) => db.close_on_drop(),
            // An orderly close would wait for an answer.
            Some(Pooled::Postgres(db)) => drop(db.detach()),
            None => {}
        }
    }
}

impl Statement {
    /// Runs it once, and says whether it is finished.
    pub(crate) async fn advance(&mut self, db: &mut Connection) -> sqlx::Result<bool> {
        if self.repeats {
            Ok(self.clone().execute(db).await? == 0)
        } else {
            mem::take(self).execute(db).await.map(|_| true)
        }
    }

    /// Gives the number of rows that it changed.
    pub(crate) async fn execute(self, db: &mut Connection) -> sqlx::Result<u64> {
        match db.pooled.as_mut().expect("it has not been dropped") {
            Pooled::Sqlite(sqlite) => Ok(self.for_sqlite().execute(&mut **sqlite).await?.rows_affected()),
            Pooled::Postgres(postgres) => {
                db.is_sound = false;
                let done = in_time(self.for_postgres().execute(&mut **postgres)).await?;
                db.is_sound = true;
                Ok(done.rows_affected())
            }
        }
    }

    pub(crate) async fn all<T>(
        self,
        db: &mut Connection,
        decode: impl Fn(&Row) -> sqlx::Result<T>,
    ) -> sqlx::Result<Vec<T>> {
        let (mut rows, mut all) = (db.fetch(self), Vec::new());
        while let Some(row) = rows.next().await? {
            all.push(decode(&row)?);
        }
        Ok(all)
    }

    /// For a statement that gives one row at most.
    pub(crate) async fn optional<T>(
        self,
        db: &mut Connection,
        decode: impl Fn(&Row) -> sqlx::Result<T>,
    ) -> sqlx::Result<Option<T>> {
        Ok(self.all(db, decode).await?.pop())
    }

    pub(crate) async fn one<T>(self, db: &mut Connection, decode: impl Fn(&Row) -> sqlx::Result<T>) -> sqlx::Result<T> {
        self.optional(db, decode).await?.ok_or(sqlx::Error::RowNotFound)
    }

    pub(crate) async fn finds_any(self, db: &mut Connection) -> sqlx::Result<bool> {
        Ok(self.optional(db, |_| Ok(())).await?.is_some())
    }
}

pub(crate) struct Rows<'a> {
    stream: BoxStream<'a, sqlx::Result<Row>>,
    /// Whether PostgreSQL's connection is sound, which it is again after the last row.
    remote: Option<&'a mut bool>,
}

impl Rows<'_> {
    pub(crate) async fn next(&mut self) -> sqlx::Result<Option<Row>> {
        let Some(is_sound) = &mut self.remote else { return self.stream.try_next().await };
        in_time(self.stream.try_next()).await.inspect(|row| **is_sound = row.is_none())
    }
}

async fn in_time<T>(answer: impl Future<Output = sqlx::Result<T>>) -> sqlx::Result<T> {
    timeout(limits::DATABASE_SILENCE, answer).await.map_err(|_| io::Error::from(io::ErrorKind::TimedOut))?
}
