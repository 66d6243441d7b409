//! The statements that store a commit. The caller supplies the transaction.
//!
//! Each commit changes its layout's row on the condition that its node owns it. That is the fence: a change of owner needs the
//! same row, so it comes wholly before the commit, which then fails, or wholly after.

use highball_sim::{Changes, Header};

use super::{
    database::{Connection, Statement, sql, values},
    error::Error,
    generations::{self, Generation},
    history, look_back, members,
    nodes::set_owner,
    save_points, sweeping,
    tables::insert,
    world,
};
use crate::layout::{Action, Commit, Entry, NodeId, look_back::StoredClip};

/// What has been written ahead of a commit.
#[derive(Default)]
pub(super) struct Staged {
    /// All that have been begun.
    pub(super) generations: Vec<Generation>,
    /// It holds the commit's changes already.
    pub(super) world: Option<Generation>,
    pub(super) save_points: save_points::Change,
}

/// Something small that is stored whole or not at all.
pub(super) enum Write {
    Layout { id: String, node: Option<NodeId>, commit: Box<Commit>, staged: Staged },
    Confirm { id: String, node: NodeId },
    Clips { id: String, node: Option<NodeId>, clips: Vec<StoredClip> },
    Alone(Statement),
}

impl Write {
    pub(super) async fn execute(&self, db: &mut Connection) -> Result<(), Error> {
        match self {
            Self::Layout { id, node, commit, staged } => layout(db, id, *node, commit, staged).await,
            Self::Confirm { id, node } => {
                confirm_owner(db, id, Some(*node)).await?;
                Ok(generations::discard_unfinished(id).execute(db).await.map(drop)?)
            }
            Self::Clips { id, node, clips } => {
                confirm_owner(db, id, *node).await?;
                Ok(look_back::write(db, id, clips).await?)
            }
            Self::Alone(statement) => Ok(statement.clone().execute(db).await.map(drop)?),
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

async fn layout(
    db: &mut Connection,
    layout: &str,
    node: Option<NodeId>,
    commit: &Commit,
    staged: &Staged,
) -> Result<(), Error> {
    if deletes_layout(commit) {
        let delete = sql("DELETE FROM layouts WHERE id = $1 AND node IS NOT DISTINCT FROM $2");
        fence(delete.bind(layout).bind(node).execute(db).await? == 1)?;
        return Ok(generations::discard_unused(db, layout).await?);
    }
    match (&commit.changes, staged.world) {
        (Some(changes), Some(generation)) => switch_world(db, layout, node, changes, generation).await?,
        (Some(changes), None) => change_world(db, layout, node, changes).await?,
        (None, _) => confirm_owner(db, layout, node).await?,
    }
    for generation in &staged.generations {
        generation.adopt(db).await?;
    }
    history::write(db, layout, &commit.entries).await?;
    save_points::write(db, layout, &commit.entries, &staged.save_points).await?;
    receipts(db, layout, &commit.entries).await?;
    for entry in &commit.entries {
        members::write(db, layout, entry).await?;
    }
    if !staged.generations.is_empty() || discards(commit) {
        generations::discard_unused(db, layout).await?;
    }
    Ok(())
}

/// The layout's row stays locked until the transaction ends, which is what fences.
async fn confirm_owner(db: &mut Connection, layout: &str, node: Option<NodeId>) -> Result<(), Error> {
    fence(set_owner(layout, node, node).execute(db).await? == 1)
}

fn fence(is_owner: bool) -> Result<(), Error> {
    is_owner.then_some(()).ok_or(Error::NotOwner)
}

/// With the layout's id, its node and its header as the first seven values.
fn with_header(text: &'static str, id: &str, node: Option<NodeId>, header: &Header) -> Statement {
    let statement = sql(text).bind(id).bind(node).bind(&header.name).bind(i64::from(header.tick_rate));
    statement.bind(header.tick as i64).bind(header.paused).bind(header.look.to_string())
}

async fn switch_world(
    db: &mut Connection,
    id: &str,
    node: Option<NodeId>,
    changes: &Changes,
    to: Generation,
) -> Result<(), Error> {
    // The stage has done this, unless it met another node's sweeper and took that one's work for finished.
    for statement in sweeping::history_if_deleted(id, i64::MAX) {
        statement.execute(db).await?;
    }
    let text = "INSERT INTO layouts (id, node, name, tick_rate, tick, paused, look, generation)
                VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (id) DO UPDATE
                SET name = $3, tick_rate = $4, tick = $5, paused = $6, look = $7, generation = $8
                WHERE layouts.node IS NOT DISTINCT FROM $2";
    fence(with_header(text, id, node, &changes.header).bind(to.0).execute(db).await? == 1)
}

async fn change_world(db: &mut Connection, id: &str, node: Option<NodeId>, changes: &Changes) -> Result<(), Error> {
    let text = "UPDATE layouts SET name = $3, tick_rate = $4, tick = $5, paused = $6, look = $7
                WHERE id = $1 AND node IS NOT DISTINCT FROM $2 RETURNING generation";
    let generation = with_header(text, id, node, &changes.header).optional(db, |row| row.get("generation")).await?;
    let generation = Generation(generation.ok_or(Error::NotOwner)?);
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
