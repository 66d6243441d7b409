//! The statements for the history.

use std::{cmp::Reverse, ops::RangeInclusive};

use highball_protocol::{
    history::{History, HistoryEntry},
    limits,
    traits::Topic,
};
use serde_json::json;

use super::{
    Store,
    database::{Connection, Row, sql, values},
    error::Error,
    tables::{insert, json},
};
use crate::layout::{Action, Entry};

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
}

/// The number of the last entry.
pub(super) async fn last_sequence(db: &mut Connection, layout: &str) -> sqlx::Result<u64> {
    let last = sql("SELECT COALESCE(MAX(sequence), 0) AS last FROM history WHERE layout = $1").bind(layout);
    last.one(db, |row| row.number("last")).await
}

pub(super) async fn write(db: &mut Connection, layout: &str, entries: &[Entry]) -> sqlx::Result<()> {
    let table = "history (layout, sequence, unix_time, tick, member, name, topic, words, action)";
    insert(db, table, entries, |Entry { sequence, time, tick, member, action, text, .. }| {
        let (sequence, tick, topic) = (*sequence as i64, *tick as i64, action.topic() as i64);
        values![layout, sequence, *time as i64, tick, &member.id, &member.name, topic, text, abridged(action)]
    })
    .await?;
    trim(db, layout, entries).await
}

fn abridged(action: &Action) -> String {
    let whole = json(action);
    if whole.len() <= limits::HISTORY_ACTION_BYTES { whole } else { json(&json!({ "type": action.kind() })) }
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

fn entry(row: &Row) -> sqlx::Result<HistoryEntry> {
    let (sequence, time, tick) = (row.number("sequence")?, row.number("unix_time")?, row.number("tick")?);
    let action = serde_json::from_str(row.get("action")?).unwrap_or_else(|_| json!({}));
    Ok(HistoryEntry::new(sequence, time, tick, row.get("member")?, row.get("name")?, row.get("words")?, action))
}
