//! Statements that are built ahead of their transaction, each small enough to be quick, and the tables of a generation.

use std::{collections::VecDeque, iter};

use serde::Serialize;
use sqlx::{
    Arguments, AssertSqlSafe, Encode, QueryBuilder, Sqlite, SqliteConnection, Type, query_builder::Separated,
    query_with, sqlite::SqliteArguments,
};

use super::generations::Generation;

/// Each statement is a round trip to SQLite's thread, so rows go in groups. Larger ones than this gain nothing.
const ROWS_PER_STATEMENT: usize = 256;
pub(super) const BYTES_PER_STATEMENT: usize = 128 * 1024;

pub(super) struct Statement {
    sql: String,
    arguments: SqliteArguments,
    repeats: bool,
    /// Of the text that it carries.
    pub(super) bytes: usize,
}

impl Statement {
    pub(super) fn once(sql: impl Into<String>) -> Self {
        Self { sql: sql.into(), arguments: SqliteArguments::default(), repeats: false, bytes: 0 }
    }

    /// One that is run until it changes no more rows.
    pub(super) fn repeated(sql: String) -> Self {
        Self { repeats: true, ..Self::once(sql) }
    }

    pub(super) fn bind<'a>(mut self, value: impl Encode<'a, Sqlite> + Type<Sqlite>) -> Self {
        self.arguments.add(value).expect("text and signed integers can always be encoded");
        self
    }

    /// Adds a parameter at the end, in the form that the database binds fastest.
    fn push<'a>(self, before: &str, value: impl Encode<'a, Sqlite> + Type<Sqlite>) -> Self {
        let mut statement = self.bind(value);
        statement.sql.push_str(before);
        statement.arguments.format_placeholder(&mut statement.sql).expect("a string takes any text");
        statement
    }

    /// Says whether it is finished.
    pub(super) async fn execute(&mut self, db: &mut SqliteConnection) -> sqlx::Result<bool> {
        let arguments = if self.repeats { self.arguments.clone() } else { std::mem::take(&mut self.arguments) };
        let changed = query_with(AssertSqlSafe(self.sql.as_str()), arguments).execute(db).await?.rows_affected();
        Ok(!self.repeats || changed == 0)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Table {
    pub(super) name: &'static str,
    columns: &'static str,
    /// For statements that cannot know the sizes of their rows: fewer where one can be large.
    rows_at_once: usize,
}

pub(super) const PIECES: Table = Table { columns: "id, definition, ordinal", ..Table::new("pieces", 128) };
pub(super) const SCENERY: Table = Table::new("scenery", 256);
pub(super) const TRAINS: Table = Table::new("trains", 16);
pub(super) const MOTIONS: Table = Table::new("motions", 256);
pub(super) const ROADS: Table = Table::new("roads", 1);
pub(super) const CARS: Table = Table::new("cars", 256);
pub(super) const CAR_MOTIONS: Table = Table::new("car_motions", 256);
pub(super) const FIELDS: Table = Table::new("fields", 1);
pub(super) const DOCUMENT_PARTS: Table = Table::new("document_parts", 4);
pub(super) const TABLES: [Table; 9] =
    [PIECES, SCENERY, TRAINS, MOTIONS, ROADS, CARS, CAR_MOTIONS, FIELDS, DOCUMENT_PARTS];

pub(super) struct Row {
    pub(super) id: String,
    pub(super) definition: String,
    /// A piece has one, and keeps the one with which it was first stored.
    pub(super) ordinal: Option<i64>,
}

impl Row {
    pub(super) fn new(id: &str, definition: &impl Serialize) -> Self {
        Self { id: id.to_owned(), definition: json(definition), ordinal: None }
    }
}

impl Table {
    const fn new(name: &'static str, rows_at_once: usize) -> Self {
        Self { name, columns: "id, definition", rows_at_once }
    }

    /// Adds or replaces rows. It takes them only as they are needed, so few are in memory at once.
    pub(super) fn put(
        self,
        generation: Generation,
        rows: impl Iterator<Item = Row>,
    ) -> impl Iterator<Item = Statement> {
        let (mut rows, mut waiting, mut bytes) = (rows.fuse(), VecDeque::new(), 0);
        iter::from_fn(move || {
            while waiting.len() < ROWS_PER_STATEMENT && bytes < BYTES_PER_STATEMENT {
                let Some(row) = rows.next() else { break };
                bytes += row.definition.len();
                waiting.push_back(row);
            }
            let count = group_size(waiting.len())?;
            let mut statement = Statement::once(format!("INSERT INTO {} (generation, {})", self.name, self.columns));
            for (index, Row { id, definition, ordinal }) in waiting.drain(..count).enumerate() {
                statement.bytes += definition.len();
                statement = statement.push(if index == 0 { " VALUES (" } else { "), (" }, generation.0);
                statement = statement.push(", ", id).push(", ", definition);
                statement = ordinal.into_iter().fold(statement, |statement, ordinal| statement.push(", ", ordinal));
            }
            statement.sql.push_str(") ON CONFLICT (generation, id) DO UPDATE SET definition = excluded.definition");
            bytes -= statement.bytes;
            Some(statement)
        })
    }

    pub(super) fn delete(self, generation: Generation, ids: &[String]) -> impl Iterator<Item = Statement> {
        groups(ids, self.rows_at_once).map(move |ids| {
            let mut statement = Statement::once(format!("DELETE FROM {}", self.name));
            statement = statement.push(" WHERE generation = ", generation.0);
            for (index, id) in ids.iter().enumerate() {
                statement.bytes += id.len();
                statement = statement.push(if index == 0 { " AND id IN (" } else { ", " }, id);
            }
            statement.sql.push(')');
            statement
        })
    }

    /// The source must not change meanwhile.
    pub(super) fn copy(self, from: Generation, to: Generation) -> Statement {
        let Self { name, columns, rows_at_once } = self;
        let sql = format!(
            "INSERT INTO {name} (generation, {columns}) SELECT $2, {columns} FROM {name}
             WHERE generation = $1 AND id > (SELECT COALESCE(MAX(id), '') FROM {name} WHERE generation = $2)
             ORDER BY id LIMIT {rows_at_once}"
        );
        Statement::repeated(sql).bind(from.0).bind(to.0)
    }

    pub(super) fn sweep(self, generation: Generation) -> Statement {
        let Self { name, rows_at_once, .. } = self;
        let some = format!("SELECT id FROM {name} WHERE generation = $1 LIMIT {rows_at_once}");
        Statement::repeated(format!("DELETE FROM {name} WHERE generation = $1 AND id IN ({some})")).bind(generation.0)
    }
}

/// Adds rows that belong to no generation.
pub(super) async fn insert<T>(
    db: &mut SqliteConnection,
    table: &'static str,
    items: &[T],
    bind: impl Fn(Separated<'_, Sqlite, &'static str>, &T),
) -> sqlx::Result<()> {
    for group in groups(items, ROWS_PER_STATEMENT) {
        let mut statement = QueryBuilder::new(format!("INSERT INTO {table} "));
        statement.push_values(group, &bind).build().execute(&mut *db).await?;
    }
    Ok(())
}

fn groups<T>(mut items: &[T], most: usize) -> impl Iterator<Item = &[T]> {
    iter::from_fn(move || items.split_off(..group_size(items.len().min(most))?))
}

/// A power of two, so that there are few different statements, and all stay prepared.
fn group_size(waiting: usize) -> Option<usize> {
    waiting.checked_ilog2().map(|power| 1 << power)
}

pub(super) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("these types have only string keys")
}
