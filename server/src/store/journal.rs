//! How a world's journal lies in rows. An entry can be as large as its layout, so it is cut into parts that are quick to write.

use std::{iter, sync::Arc};

use highball_sim::{JournalChanges, JournalEntry};

use super::{
    database::{Connection, Statement, sql},
    generations::Generation,
    tables::{JOURNAL, JsonRow},
};

/// A later release has to find the same parts in order to delete them, so this must not change.
const PART_BYTES: usize = 32 * 1024;

pub(super) fn statements(generation: Generation, changes: &JournalChanges) -> impl Iterator<Item = Statement> {
    let dropped = Vec::from_iter(changes.dropped.iter().flat_map(parts).map(|(id, _)| id));
    let added = changes.added.iter().flat_map(parts);
    let added = added.map(|(id, part)| JsonRow { id, definition: part.to_owned(), ordinal: None });
    Vec::from_iter(JOURNAL.delete(generation, &dropped)).into_iter().chain(JOURNAL.put(generation, added))
}

/// How many bytes it writes or deletes.
pub(super) fn bytes(changes: &JournalChanges) -> usize {
    changes.dropped.iter().chain(&changes.added).map(|entry| entry.text.len()).sum()
}

/// Each with its row's id, by which they sort.
fn parts(entry: &JournalEntry) -> impl Iterator<Item = (String, &str)> {
    let mut rest = &*entry.text;
    let parts = iter::from_fn(move || {
        let part;
        (part, rest) = rest.split_at(rest.floor_char_boundary(PART_BYTES));
        (!part.is_empty()).then_some(part)
    });
    parts.enumerate().map(|(index, part)| (format!("{:020}.{index:06}", entry.number), part))
}

pub(super) async fn read(db: &mut Connection, generation: Generation) -> sqlx::Result<Vec<JournalEntry>> {
    let rows = sql("SELECT id, definition FROM journal WHERE generation = $1 ORDER BY id").bind(generation.0);
    let number = |id: &str| id.split_once('.')?.0.parse::<u64>().ok();
    let parts = rows.all(db, |row| Ok((number(row.get("id")?), row.get::<String>("definition")?))).await?;
    let entries = parts.chunk_by(|one, other| one.0 == other.0).filter_map(|parts| {
        let text = Arc::from(String::from_iter(parts.iter().map(|(_, part)| part.as_str())));
        Some(JournalEntry { number: parts[0].0?, text })
    });
    Ok(entries.collect())
}
