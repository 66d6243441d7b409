//! A database's tables and version, and bringing it up to date.

use anyhow::{anyhow, bail};
use sqlx::migrate::MigrateError;

use super::database::{Connection, Pooled, plain_error, sql};

pub(super) const MIGRATIONS: &str = "_sqlx_migrations";

pub(super) async fn tables(db: &mut Connection) -> sqlx::Result<Vec<String>> {
    let tables = match db.is_postgres() {
        true => "SELECT CAST(tablename AS TEXT) AS name FROM pg_tables WHERE schemaname = current_schema()",
        false => "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
    };
    sql(tables).all(db, |row| row.get("name")).await
}

/// None unless it has Highball's tables.
pub(super) async fn version(db: &mut Connection) -> sqlx::Result<Option<i64>> {
    let tables = tables(db).await?;
    if !["layouts", MIGRATIONS].iter().all(|name| tables.iter().any(|it| it == name)) {
        return Ok(None);
    }
    sql(format!("SELECT MAX(version) AS last FROM {MIGRATIONS}")).one(db, |row| row.get("last")).await
}

/// Nodes that start together take turns, under a lock of sqlx's.
pub(super) async fn migrate(db: &mut Connection, up_to: Option<i64>) -> anyhow::Result<()> {
    let tables = tables(db).await.map_err(plain_error)?;
    if !tables.is_empty() && !tables.iter().any(|table| table == MIGRATIONS) {
        bail!("it belongs to some other program");
    }
    let migrated = match db.pooled() {
        Pooled::Sqlite(db) => highball_migrations::sqlite().run_direct(up_to, &mut **db, false).await,
        Pooled::Postgres(db) => highball_migrations::postgres().run_direct(up_to, &mut **db, false).await,
    };
    migrated.map_err(|error| match error {
        MigrateError::VersionMissing(version) => {
            anyhow!("a newer Highball has written it (schema {version}); upgrade this server")
        }
        MigrateError::VersionMismatch(_) => anyhow!("its schema is not one that Highball has released"),
        error => anyhow!("{error}"),
    })
}
