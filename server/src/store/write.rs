//! The statements that store a commit. The caller supplies the transaction.

use highball_protocol::limits;
use highball_sim::{Changes, TrainRecord};
use serde::Serialize;
use sqlx::{QueryBuilder, Sqlite, SqliteConnection, query, query_builder::Separated};

use crate::{
    auth,
    room::{Action, Commit, Entry},
};

/// Each statement is a round trip to SQLite's thread, so rows go in groups.
const ROWS_PER_STATEMENT: usize = 64;

type Row<'a> = Separated<'a, Sqlite, &'static str>;

pub(super) async fn setting(db: &mut SqliteConnection, name: &str, value: &str) -> sqlx::Result<()> {
    let sql = "INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2";
    query(sql).bind(name).bind(value).execute(db).await.map(drop)
}

pub(super) async fn commit(db: &mut SqliteConnection, layout: &str, commit: &Commit) -> sqlx::Result<()> {
    if commit.entries.iter().any(|entry| matches!(entry.action, Action::DeleteLayout)) {
        return query("DELETE FROM layouts WHERE id = $1").bind(layout).execute(db).await.map(drop);
    }
    if let Some(changes) = &commit.changes {
        header(db, layout, changes).await?;
        track(db, layout, changes).await?;
        trains(db, layout, changes).await?;
    }
    journal(db, layout, &commit.entries).await?;
    receipts(db, layout, &commit.entries).await?;
    for entry in &commit.entries {
        membership(db, layout, &entry.action).await?;
    }
    Ok(())
}

async fn header(db: &mut SqliteConnection, layout: &str, Changes { header, .. }: &Changes) -> sqlx::Result<()> {
    let sql = "INSERT INTO layouts (id, name, tick_rate, tick, paused, look) VALUES ($1, $2, $3, $4, $5, $6)
               ON CONFLICT (id) DO UPDATE SET name = $2, tick_rate = $3, tick = $4, paused = $5, look = $6";
    let statement = query(sql).bind(layout).bind(&header.name).bind(i64::from(header.tick_rate));
    statement.bind(header.tick as i64).bind(header.paused).bind(header.look.to_string()).execute(db).await.map(drop)
}

async fn track(db: &mut SqliteConnection, layout: &str, changes: &Changes) -> sqlx::Result<()> {
    if let Some(track) = &changes.track {
        query("DELETE FROM pieces WHERE layout = $1").bind(layout).execute(&mut *db).await?;
        query("DELETE FROM trains WHERE layout = $1").bind(layout).execute(&mut *db).await?;
        let pieces: Vec<_> = (0_i64..).zip(track.definitions()).collect();
        insert(db, "pieces (layout, obj_id, ordinal, definition)", "", &pieces, |mut row, (ordinal, piece)| {
            row.push_bind(layout).push_bind(piece.obj_id()).push_bind(ordinal).push_bind(json(piece));
        })
        .await?;
    }
    for piece in &changes.pieces {
        let statement = query("UPDATE pieces SET state = $3, look = $4 WHERE layout = $1 AND obj_id = $2").bind(layout);
        let look = piece.look.map(|look| look.to_string());
        statement.bind(&piece.obj_id).bind(i64::from(piece.state)).bind(look).execute(&mut *db).await?;
    }
    Ok(())
}

async fn trains(db: &mut SqliteConnection, layout: &str, changes: &Changes) -> sqlx::Result<()> {
    for train in &changes.removed {
        query("DELETE FROM trains WHERE layout = $1 AND id = $2").bind(layout).bind(train).execute(&mut *db).await?;
    }
    insert(db, "trains (layout, id, definition)", "", &changes.placed, |mut row, consist| {
        let train = consist.definition();
        row.push_bind(layout).push_bind(&train.id).push_bind(json(&train));
    })
    .await?;

    let table = "motions (layout, train, edge, ess, is_a_to_b, throttle, rolling, outstanding, by_hand,
                          driver, driver_name, driver_socket)";
    let or_update = "ON CONFLICT (layout, train) DO UPDATE SET
        edge = excluded.edge, ess = excluded.ess, is_a_to_b = excluded.is_a_to_b, throttle = excluded.throttle,
        rolling = excluded.rolling, outstanding = excluded.outstanding, by_hand = excluded.by_hand,
        driver = excluded.driver, driver_name = excluded.driver_name, driver_socket = excluded.driver_socket";
    insert(db, table, or_update, &changes.moved, |mut row, TrainRecord { id, edge, ess, is_a_to_b, motion, driver }| {
        row.push_bind(layout).push_bind(id).push_bind(edge).push_bind(ess.0).push_bind(is_a_to_b);
        row.push_bind(motion.throttle.0).push_bind(motion.rolling.0);
        row.push_bind(motion.outstanding.0).push_bind(motion.by_hand.0);
        row.push_bind(driver.as_ref().map(|driver| &driver.member));
        row.push_bind(driver.as_ref().map(|driver| &driver.name));
        row.push_bind(driver.as_ref().and_then(|driver| driver.link).map(|link| link.0 as i64));
    })
    .await
}

async fn journal(db: &mut SqliteConnection, layout: &str, entries: &[Entry]) -> sqlx::Result<()> {
    let Some(last) = entries.last() else { return Ok(()) };
    let now = auth::unix_time() as i64;
    insert(db, "journal (layout, sequence, unix_time, tick, member, action)", "", entries, |mut row, entry| {
        row.push_bind(layout).push_bind(entry.sequence as i64).push_bind(now).push_bind(entry.tick as i64);
        row.push_bind(&entry.member).push_bind(json(&entry.action));
    })
    .await?;
    let too_old = last.sequence.saturating_sub(limits::JOURNAL_ENTRIES) as i64;
    query("DELETE FROM journal WHERE layout = $1 AND sequence <= $2")
        .bind(layout)
        .bind(too_old)
        .execute(db)
        .await
        .map(drop)
}

async fn receipts(db: &mut SqliteConnection, layout: &str, entries: &[Entry]) -> sqlx::Result<()> {
    let with_ids: Vec<_> = entries.iter().filter_map(|entry| Some((entry, entry.action.command_id()?))).collect();
    insert(db, "receipts (layout, sequence, member, command_id, tick)", "", &with_ids, |mut row, (entry, id)| {
        row.push_bind(layout).push_bind(entry.sequence as i64).push_bind(&entry.member);
        row.push_bind(id).push_bind(entry.tick as i64);
    })
    .await?;
    for sequence in entries.iter().filter_map(|entry| entry.forgets) {
        let sql = "DELETE FROM receipts WHERE layout = $1 AND sequence = $2";
        query(sql).bind(layout).bind(sequence as i64).execute(&mut *db).await?;
    }
    Ok(())
}

async fn membership(db: &mut SqliteConnection, layout: &str, action: &Action) -> sqlx::Result<()> {
    let about_layout = |sql: &'static str| query(sql).bind(layout);
    let statements = match action {
        Action::AddMember { member, token, .. } => {
            let add =
                about_layout("INSERT INTO members (layout, id, name, role, token_hash) VALUES ($1, $2, $3, $4, $5)");
            vec![add.bind(&member.id).bind(&member.name).bind(member.role.to_string()).bind(&token.0)]
        }
        Action::RemoveMember { member } => vec![
            about_layout("DELETE FROM members WHERE layout = $1 AND id = $2").bind(member),
            about_layout("DELETE FROM invitations WHERE layout = $1 AND author = $2").bind(member),
            about_layout("DELETE FROM receipts WHERE layout = $1 AND member = $2").bind(member),
        ],
        Action::Invite { invitation, secret, now } => {
            let sql = "INSERT INTO invitations (layout, id, role, expires, secret_hash, author)
                       VALUES ($1, $2, $3, $4, $5, $6)";
            let add = about_layout(sql).bind(&invitation.id).bind(invitation.role.to_string());
            let prune = about_layout("DELETE FROM invitations WHERE layout = $1 AND expires <= $2").bind(*now as i64);
            vec![prune, add.bind(invitation.expires as i64).bind(&secret.0).bind(&invitation.author)]
        }
        Action::Revoke { invitation } => {
            vec![about_layout("DELETE FROM invitations WHERE layout = $1 AND id = $2").bind(invitation)]
        }
        Action::SetOpen { open } => vec![about_layout("UPDATE layouts SET is_open = $2 WHERE id = $1").bind(open)],
        Action::Command(_) | Action::ReplaceLayout | Action::DeleteLayout => Vec::new(),
    };
    for statement in statements {
        statement.execute(&mut *db).await?;
    }
    Ok(())
}

async fn insert<T: Sync>(
    db: &mut SqliteConnection,
    table: &'static str,
    on_conflict: &'static str,
    items: &[T],
    bind: impl Fn(Row<'_>, &T),
) -> sqlx::Result<()> {
    for group in items.chunks(ROWS_PER_STATEMENT) {
        let mut statement = QueryBuilder::new(format!("INSERT INTO {table} "));
        statement.push_values(group, &bind).push(on_conflict);
        statement.build().execute(&mut *db).await?;
    }
    Ok(())
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("these types have only string keys")
}
