//! Deletes, in slices, what nothing refers to any more: discarded generations, the parts that only their save points
//! had, and the history and clips of deleted layouts.

use std::{
    collections::{BTreeMap, HashSet},
    sync::atomic::Ordering,
    time::Duration,
};

use tokio::time::timeout;

use super::{
    Store,
    database::{Row, Statement, sql},
    error::Error,
    generations::{self, Generation},
    save_points::{self, parts},
    tables::TABLES,
};
use crate::clock::unix_time;

/// How often to look for leases that have run out, and to try again after a failure.
const INTERVAL: Duration = Duration::from_secs(60);
const GENERATIONS_AT_ONCE: i64 = 64;
pub(super) const LINES_AT_ONCE: i64 = 256;

impl Store {
    pub(super) async fn keep_sweeping(self) {
        while !self.readers.is_closed() {
            match self.sweep().await {
                Ok(true) => continue,
                Err(error) if !self.readers.is_closed() => tracing::warn!(%error, "cannot sweep the database"),
                _ => {}
            }
            let _ = timeout(INTERVAL, self.wake_sweeper.notified()).await;
        }
    }

    /// Discards the generations whose leases end before `now`. It looks first, so that an idle server writes nothing.
    pub(super) async fn discard_expired(&self, now: i64) -> Result<(), Error> {
        let any = sql("SELECT 1 FROM generations WHERE expires > 0 AND expires < $1 LIMIT 1").bind(now);
        let any = any.finds_any(&mut self.reader().await?).await?;
        self.writer.in_slices(None, Vec::from_iter(any.then(|| generations::discard_expired(now)))).await
    }

    /// Says whether it found anything.
    async fn sweep(&self) -> Result<bool, Error> {
        if !self.sweeps.load(Ordering::Relaxed) {
            return Ok(false);
        }
        self.discard_expired(unix_time() as i64).await?;
        self.sweep_devices(unix_time()).await?;
        let discarded = sql("SELECT id, layout FROM generations WHERE expires = 0 LIMIT $1");
        let decode = |row: &Row| Ok((row.get("id")?, row.get("layout")?));
        let discarded: Vec<(i64, String)> = self.all(discarded.bind(GENERATIONS_AT_ONCE), decode).await?;
        let mut statements = self.unwanted_parts(&discarded).await?;
        for (id, layout) in &discarded {
            statements.extend(TABLES.map(|table| table.sweep(Generation(*id))));
            statements.extend(history_if_deleted(layout, LINES_AT_ONCE));
            // Last, so that a sweep that is cut short is taken up again.
            statements.push(sql("DELETE FROM part_lists WHERE generation = $1").bind(id));
            statements.push(sql("DELETE FROM generations WHERE id = $1").bind(id));
        }
        self.writer.in_slices(None, statements).await.map(|()| !discarded.is_empty())
    }

    /// Gives the statements that delete them.
    async fn unwanted_parts(&self, discarded: &[(i64, String)]) -> Result<Vec<Statement>, Error> {
        let (mut db, mut left) = (self.reader().await?, BTreeMap::<&str, HashSet<_>>::new());
        for (generation, layout) in discarded {
            left.entry(layout).or_default().extend(parts::left_by(&mut db, *generation).await?);
        }
        left.retain(|_, parts| !parts.is_empty());
        let mut statements = Vec::new();
        for (layout, left) in left {
            let stored = save_points::all(&mut db, layout).await?;
            statements.extend(parts::sweep(left, stored.iter().flat_map(|it| &it.parts)));
        }
        Ok(statements)
    }
}

/// These do nothing while there is a layout with this id.
pub(super) fn history_if_deleted(layout: &str, at_once: i64) -> [Statement; 4] {
    // A clip or a part is as large as hundreds of lines.
    let large = at_once / 64;
    let tables = [
        ("history", "sequence", at_once),
        ("receipts", "sequence", at_once),
        ("clips", "number", large),
        ("clip_parts", "id", large),
    ];
    tables.map(|(table, key, at_once)| {
        let text = format!(
            "DELETE FROM {table} WHERE layout = $1 AND NOT EXISTS (SELECT 1 FROM layouts WHERE id = $1)
             AND {key} <= (SELECT MAX({key}) FROM (
                 SELECT {key} FROM {table} WHERE layout = $1 ORDER BY {key} LIMIT {at_once}) AS batch)"
        );
        sql(text).bind(layout).repeated()
    })
}
