//! The database's schema, embedded so that an installed server needs no files. Internal to Highball.
//!
//! Migrations go forward only, and one that has been released is never edited: a database keeps each one's checksum.
//! Each number gives the same tables and columns in both databases, of text and 64-bit integers only, so that rows can
//! be copied from one to the other.

use sqlx::{
    SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
};

struct Step {
    name: &'static str,
    sqlite: &'static str,
    postgres: &'static str,
}

macro_rules! step {
    ($name:literal) => {
        Step {
            name: $name,
            sqlite: include_str!(concat!("../sqlite/", $name, ".sql")),
            postgres: include_str!(concat!("../postgres/", $name, ".sql")),
        }
    };
}

const STEPS: &[Step] = &[
    step!("0001_railway"),
    step!("0002_save_points"),
    step!("0003_journal"),
    step!("0004_devices"),
    step!("0005_look_back"),
];

/// The number of the newest schema.
pub const NEWEST: i64 = STEPS.len() as i64;

/// Brings a SQLite database up to date.
pub fn sqlite() -> Migrator {
    migrator(|step| step.sqlite)
}

/// Brings a PostgreSQL database up to date.
pub fn postgres() -> Migrator {
    migrator(|step| step.postgres)
}

fn migrator(sql: fn(&Step) -> &'static str) -> Migrator {
    let migration = |(version, step): (i64, &Step)| {
        Migration::new(version, step.name.into(), MigrationType::Simple, sql(step).into_sql_str(), false)
    };
    Migrator::with_migrations((1..).zip(STEPS).map(migration).collect())
}
