//! The database's schema, embedded so that an installed server needs no files. Internal to Highball.
//!
//! Migrations go forward only, and one that has been released is never edited: a database keeps each one's checksum.

use sqlx::{
    SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
};

const SQLITE: &[(i64, &str, &str)] = &[(1, "railway", include_str!("../sqlite/0001_railway.sql"))];

/// Brings a SQLite database up to date.
pub fn sqlite() -> Migrator {
    let migration = |&(version, name, sql): &(i64, &'static str, &'static str)| {
        Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
    };
    Migrator::with_migrations(SQLITE.iter().map(migration).collect())
}
