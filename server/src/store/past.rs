//! The statements for the history and the save points.

use std::{cmp::Reverse, collections::BTreeMap, ops::RangeInclusive};

use highball_protocol::{
    history::{History, HistoryEntry, SavePoint},
    limits,
};
use serde_json::json;

use super::{
    Error, Store,
    connection::Connection,
    generations::Generation,
    sql::{Row, sql, values},
    statements::{insert, json},
};
use crate::{
    auth,
    room::{Action, Entry, SavePoints, SavedCopy, Topic},
};

/// Trimming reads all that is kept, so a whole layout's is done only with one entry in this many.
const TRIM_LAYOUT_EVERY: u64 = 4_096;

/// Which entries a page of the history has.
pub(crate) struct Page {
    pub(crate) before: Option<u64>,
    pub(crate) length: u32,
    pub(crate) member: Option<String>,
    pub(crate) topics: RangeInclusive<Topic>,
}

impl Store {
    pub(crate) async fn history(&self, layout: &str, page: Page) -> Result<History, Error> {
        let before = page.before.and_then(|before| i64::try_from(before).ok()).unwrap_or(i64::MAX);
        let (mut db, mut entries) = (self.reader().await?, Vec::new());
        // One topic at a time, so that each statement reads no more of its index than it gives.
        for topic in *page.topics.start() as i64..=*page.topics.end() as i64 {
            // The join hides what a deleted layout has left to be swept.
            let mut statement =
                sql("SELECT history.* FROM history JOIN layouts ON id = layout").push(" WHERE layout = ", layout);
            statement = statement.push(" AND topic = ", topic).push(" AND sequence < ", before);
            if let Some(member) = &page.member {
                statement = statement.push(" AND member = ", member);
            }
            statement = statement.push(" ORDER BY sequence DESC LIMIT ", i64::from(page.length) + 1);
            entries.extend(statement.all(&mut db, entry).await?);
        }
        entries.sort_by_key(|entry| Reverse(entry.sequence));
        let has_more = entries.len() > page.length as usize;
        entries.truncate(page.length as usize);
        let next = entries.last().filter(|_| has_more).map(|last| last.sequence);
        Ok(History::new(entries, next))
    }

    /// Newest first.
    pub(crate) async fn save_points(&self, layout: &str) -> Result<Vec<SavePoint>, Error> {
        let text = "SELECT id, name, unix_time, author_name, automatic FROM save_points WHERE layout = $1
                   ORDER BY sequence DESC";
        Ok(sql(text).bind(layout).all(&mut self.reader().await?, save_point).await?)
    }

    pub(crate) async fn saved_document(&self, layout: &str, id: &str) -> Result<Option<String>, Error> {
        let text = "SELECT definition FROM document_parts
                   WHERE generation = (SELECT generation FROM save_points WHERE layout = $1 AND id = $2) ORDER BY id";
        let (mut db, mut document) = (self.reader().await?, String::new());
        let mut parts = db.fetch(sql(text).bind(layout).bind(id));
        while let Some(part) = parts.next().await? {
            document.push_str(part.get("definition")?);
        }
        Ok(Some(document).filter(|document| !document.is_empty()))
    }
}

/// The named save points, and the number of the last entry.
pub(super) async fn read(db: &mut Connection, layout: &str) -> sqlx::Result<(SavePoints, u64)> {
    let named = sql("SELECT id FROM save_points WHERE layout = $1 AND automatic = 0").bind(layout);
    let last = sql("SELECT COALESCE(MAX(sequence), 0) AS last FROM history WHERE layout = $1").bind(layout);
    Ok((SavePoints::new(named.all(db, |row| row.get("id")).await?), last.one(db, |row| row.number("last")).await?))
}

/// `copies` has the generation of each entry's save point, by the entry's number.
pub(super) async fn write(
    db: &mut Connection,
    layout: &str,
    entries: &[Entry],
    copies: &BTreeMap<u64, Generation>,
) -> sqlx::Result<()> {
    let now = auth::unix_time() as i64;
    let table = "history (layout, sequence, unix_time, tick, member, name, topic, words, action)";
    insert(db, table, entries, |Entry { sequence, tick, member, action, text, .. }| {
        let (sequence, tick, topic) = (*sequence as i64, *tick as i64, action.topic() as i64);
        values![layout, sequence, now, tick, &member.id, &member.name, topic, text, abridged(action)]
    })
    .await?;
    for entry in entries {
        if let Some(copy) = &entry.copy {
            save(db, layout, entry, copy, copies[&entry.sequence], now).await?;
        }
        if let Action::DeleteSavePoint { point } = &entry.action {
            sql("DELETE FROM save_points WHERE layout = $1 AND id = $2")
                .bind(layout)
                .bind(&point.id)
                .execute(db)
                .await?;
        }
    }
    trim(db, layout, entries).await
}

fn abridged(action: &Action) -> String {
    Some(json(action))
        .filter(|whole| whole.len() <= limits::HISTORY_ACTION_BYTES)
        .unwrap_or_else(|| json(&json!({ "type": json!(action)["type"] })))
}

async fn trim(db: &mut Connection, layout: &str, entries: &[Entry]) -> sqlx::Result<()> {
    for Entry { member, action, .. } in entries.iter().filter(|entry| entry.trims) {
        let text = "DELETE FROM history WHERE layout = $1 AND member = $2 AND topic = $3 AND sequence <= (
                       SELECT sequence FROM history WHERE layout = $1 AND member = $2 AND topic = $3
                       ORDER BY sequence DESC LIMIT 1 OFFSET $4)";
        let kept = i64::from(limits::HISTORY_ENTRIES_PER_MEMBER);
        sql(text).bind(layout).bind(&member.id).bind(action.topic() as i64).bind(kept).execute(db).await?;
    }
    if entries.iter().any(|entry| entry.sequence % TRIM_LAYOUT_EVERY == 0) {
        let text = "DELETE FROM history WHERE layout = $1 AND topic = $2 AND sequence <= (
                       SELECT sequence FROM history WHERE layout = $1 AND topic = $2
                       ORDER BY sequence DESC LIMIT 1 OFFSET $3)";
        for topic in Topic::Driving as i64..=Topic::Members as i64 {
            sql(text).bind(layout).bind(topic).bind(i64::from(limits::HISTORY_ENTRIES)).execute(db).await?;
        }
    }
    Ok(())
}

async fn save(
    db: &mut Connection,
    layout: &str,
    entry: &Entry,
    copy: &SavedCopy,
    document: Generation,
    now: i64,
) -> sqlx::Result<()> {
    let id = copy.id.clone().unwrap_or_else(auth::new_id);
    let text = "INSERT INTO save_points (layout, id, sequence, name, unix_time, author_name, automatic, generation)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";
    let add = sql(text).bind(layout).bind(id).bind(entry.sequence as i64).bind(&copy.name).bind(now);
    add.bind(&entry.member.name).bind(copy.id.is_none()).bind(document.0).execute(db).await?;

    let text = "DELETE FROM save_points WHERE layout = $1 AND automatic = 1 AND sequence <= (
                   SELECT sequence FROM save_points WHERE layout = $1 AND automatic = 1 ORDER BY sequence DESC LIMIT 1 OFFSET $2)";
    sql(text).bind(layout).bind(i64::from(limits::AUTOMATIC_SAVE_POINTS)).execute(db).await.map(drop)
}

fn entry(row: &Row) -> sqlx::Result<HistoryEntry> {
    let (sequence, time, tick) = (row.number("sequence")?, row.number("unix_time")?, row.number("tick")?);
    let action = serde_json::from_str(row.get("action")?).unwrap_or_else(|_| json!({}));
    Ok(HistoryEntry::new(sequence, time, tick, row.get("member")?, row.get("name")?, row.get("words")?, action))
}

fn save_point(row: &Row) -> sqlx::Result<SavePoint> {
    let (id, name, time) = (row.get("id")?, row.get("name")?, row.number("unix_time")?);
    Ok(SavePoint::new(id, name, time, row.get("author_name")?, row.flag("automatic")?))
}
