//! Statements that are built ahead of their transaction, each small enough to be quick, and the tables of a generation.

use std::{collections::VecDeque, iter};

use serde::Serialize;

use super::{
    database::{Connection, Statement, Value, sql, values},
    generations::Generation,
};

/// Each statement is a round trip to the database, so rows go in groups. Larger ones than this gain nothing.
pub(super) const ROWS_PER_STATEMENT: usize = 256;
pub(super) const BYTES_PER_STATEMENT: usize = 128 * 1024;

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
pub(super) const JOURNAL: Table = Table::new("journal", 64);
/// Those of a world.
pub(super) const TABLES: [Table; 9] = [PIECES, SCENERY, TRAINS, MOTIONS, ROADS, CARS, CAR_MOTIONS, FIELDS, JOURNAL];
/// Its rows can outlast their generation.
pub(super) const DOCUMENT_PARTS: Table = Table::new("document_parts", 16);

/// A row that is to be written to a [`Table`].
pub(super) struct JsonRow {
    pub(super) id: String,
    pub(super) definition: String,
    /// A piece has one, and keeps the one with which it was first stored.
    pub(super) ordinal: Option<i64>,
}

impl JsonRow {
    pub(super) fn new(id: &str, definition: &impl Serialize) -> Self {
        Self { id: id.to_owned(), definition: json(definition), ordinal: None }
    }
}

impl Table {
    const fn new(name: &'static str, rows_at_once: usize) -> Self {
        Self { name, columns: "id, definition", rows_at_once }
    }

    /// Adds or replaces rows, whose ids must differ. It takes them only as they are needed, so few are in memory at once.
    pub(super) fn put(
        self,
        generation: Generation,
        rows: impl Iterator<Item = JsonRow>,
    ) -> impl Iterator<Item = Statement> {
        let (mut rows, mut waiting, mut bytes) = (rows.fuse(), VecDeque::new(), 0);
        iter::from_fn(move || {
            while waiting.len() < ROWS_PER_STATEMENT && bytes < BYTES_PER_STATEMENT {
                let Some(row) = rows.next() else { break };
                bytes += row.definition.len();
                waiting.push_back(row);
            }
            let count = group_size(waiting.len())?;
            let group = waiting.drain(..count).map(|JsonRow { id, definition, ordinal }| {
                bytes -= definition.len();
                values![generation.0, id, definition].into_iter().chain(ordinal.map(Value::from))
            });
            let statement = sql(format!("INSERT INTO {} (generation, {})", self.name, self.columns)).values(group);
            Some(statement.then(" ON CONFLICT (generation, id) DO UPDATE SET definition = excluded.definition"))
        })
    }

    pub(super) fn delete(self, generation: Generation, ids: &[String]) -> impl Iterator<Item = Statement> {
        groups(ids, self.rows_at_once).map(move |ids| {
            sql(format!("DELETE FROM {}", self.name)).push(" WHERE generation = ", generation.0).among(" AND id", ids)
        })
    }

    /// The source must not change meanwhile.
    pub(super) fn copy(self, from: Generation, to: Generation) -> Statement {
        let Self { name, columns, rows_at_once } = self;
        let text = format!(
            "INSERT INTO {name} (generation, {columns}) SELECT $2, {columns} FROM {name}
             WHERE generation = $1 AND id > (SELECT COALESCE(MAX(id), '') FROM {name} WHERE generation = $2)
             ORDER BY id LIMIT {rows_at_once}"
        );
        sql(text).bind(from.0).bind(to.0).repeated()
    }

    pub(super) fn sweep(self, generation: Generation) -> Statement {
        let Self { name, rows_at_once, .. } = self;
        let some = format!("SELECT id FROM {name} WHERE generation = $1 ORDER BY id LIMIT {rows_at_once}");
        let text =
            format!("DELETE FROM {name} WHERE generation = $1 AND id <= (SELECT MAX(id) FROM ({some}) AS batch)");
        sql(text).bind(generation.0).repeated()
    }
}

/// Adds rows that belong to no generation.
pub(super) async fn insert<T, R: IntoIterator<Item = Value>>(
    db: &mut Connection,
    table: &'static str,
    items: &[T],
    row: impl Fn(&T) -> R,
) -> sqlx::Result<()> {
    for group in groups(items, ROWS_PER_STATEMENT) {
        let statement = sql(format!("INSERT INTO {table}")).values(group.iter().map(&row));
        statement.execute(db).await?;
    }
    Ok(())
}

pub(super) fn groups<T>(mut items: &[T], most: usize) -> impl Iterator<Item = &[T]> {
    iter::from_fn(move || items.split_off(..group_size(items.len().min(most))?))
}

/// A power of two, so that there are few different statements, and all stay prepared.
fn group_size(waiting: usize) -> Option<usize> {
    waiting.checked_ilog2().map(|power| 1 << power)
}

pub(super) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("these types have only string keys")
}
