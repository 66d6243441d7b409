//! The statements that store a commit. The caller supplies the transaction.

use highball_sim::Changes;

use super::{
    Error,
    connection::Connection,
    generations::{self, Generation},
    members, past,
    sql::{sql, values},
    staging::Staged,
    statements::insert,
    world,
};
use crate::room::{Action, Commit, Entry};

/// Something small that is stored whole or not at all.
pub(super) enum Write {
    Layout { id: String, commit: Box<Commit>, staged: Staged },
    Setting { name: &'static str, value: String },
}

impl Write {
    pub(super) async fn execute(&self, db: &mut Connection) -> Result<(), Error> {
        match self {
            Self::Layout { id, commit, staged } => layout(db, id, commit, staged).await,
            Self::Setting { name, value } => Ok(setting(db, name, value).await?),
        }
    }
}

pub(super) fn deletes_layout(commit: &Commit) -> bool {
    commit.entries.iter().any(|entry| matches!(entry.action, Action::DeleteLayout))
}

/// Whether it leaves something to sweep even if it is not staged.
pub(super) fn discards(commit: &Commit) -> bool {
    commit.entries.iter().any(|entry| matches!(entry.action, Action::DeleteLayout | Action::DeleteSavePoint { .. }))
}

async fn setting(db: &mut Connection, name: &str, value: &str) -> sqlx::Result<()> {
    let text = "INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2";
    sql(text).bind(name).bind(value).execute(db).await.map(drop)
}

async fn layout(db: &mut Connection, layout: &str, commit: &Commit, staged: &Staged) -> Result<(), Error> {
    if deletes_layout(commit) {
        sql("DELETE FROM layouts WHERE id = $1").bind(layout).execute(db).await?;
        return Ok(generations::discard_unused(db, layout).await?);
    }
    for generation in staged.generations() {
        generation.adopt(db).await?;
    }
    match (&commit.changes, staged.world) {
        (Some(changes), Some(generation)) => switch_world(db, layout, changes, generation).await?,
        (Some(changes), None) => change_world(db, layout, changes).await?,
        (None, _) => {}
    }
    past::write(db, layout, &commit.entries, &staged.copies).await?;
    receipts(db, layout, &commit.entries).await?;
    for entry in &commit.entries {
        members::write(db, layout, &entry.action).await?;
    }
    if staged.generations().next().is_some() || discards(commit) {
        generations::discard_unused(db, layout).await?;
    }
    Ok(())
}

async fn switch_world(db: &mut Connection, id: &str, changes: &Changes, to: Generation) -> sqlx::Result<()> {
    let text = "INSERT INTO layouts (id, name, tick_rate, tick, paused, look, generation)
               VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO UPDATE
               SET name = $2, tick_rate = $3, tick = $4, paused = $5, look = $6, generation = $7";
    let header = &changes.header;
    let statement = sql(text).bind(id).bind(&header.name).bind(i64::from(header.tick_rate)).bind(header.tick as i64);
    statement.bind(header.paused).bind(header.look.to_string()).bind(to.0).execute(db).await.map(drop)
}

async fn change_world(db: &mut Connection, id: &str, changes: &Changes) -> sqlx::Result<()> {
    let text = "UPDATE layouts SET name = $2, tick_rate = $3, tick = $4, paused = $5, look = $6 WHERE id = $1
               RETURNING generation";
    let header = &changes.header;
    let statement = sql(text).bind(id).bind(&header.name).bind(i64::from(header.tick_rate));
    let statement = statement.bind(header.tick as i64).bind(header.paused).bind(header.look.to_string());
    let generation = Generation(statement.one(db, |row| row.get("generation")).await?);
    for statement in world::statements(generation, changes) {
        statement.execute(db).await?;
    }
    Ok(())
}

async fn receipts(db: &mut Connection, layout: &str, entries: &[Entry]) -> sqlx::Result<()> {
    let with_ids: Vec<_> = entries.iter().filter_map(|entry| Some((entry, entry.action.command_id()?))).collect();
    insert(db, "receipts (layout, sequence, member, command_id, tick)", &with_ids, |(entry, id)| {
        values![layout, entry.sequence as i64, &entry.member.id, *id, entry.tick as i64]
    })
    .await?;
    for sequence in entries.iter().filter_map(|entry| entry.forgets) {
        let text = "DELETE FROM receipts WHERE layout = $1 AND sequence = $2";
        sql(text).bind(layout).bind(sequence as i64).execute(db).await?;
    }
    Ok(())
}
