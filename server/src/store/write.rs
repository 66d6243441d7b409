//! The statements that store a commit. The caller supplies the transaction.

use highball_protocol::{document::Piece, scenery::Scenery};
use highball_sim::{Changes, Driver, TrainRecord};
use serde::Serialize;
use sqlx::{QueryBuilder, Sqlite, SqliteConnection, query, query_builder::Separated};

use super::{members, past, roads};
use crate::room::{Action, Commit, Entry};

/// Each statement is a round trip to SQLite's thread, so rows go in groups.
const ROWS_PER_STATEMENT: usize = 64;

pub(super) type Row<'a> = Separated<'a, Sqlite, &'static str>;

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
        roads::write(db, layout, &changes.roads).await?;
        fields(db, layout, changes).await?;
    }
    past::write(db, layout, &commit.entries).await?;
    receipts(db, layout, &commit.entries).await?;
    for entry in &commit.entries {
        members::write(db, layout, &entry.action).await?;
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
        for sql in [
            "DELETE FROM pieces WHERE layout = $1",
            "DELETE FROM scenery WHERE layout = $1",
            "DELETE FROM trains WHERE layout = $1",
        ] {
            query(sql).bind(layout).execute(&mut *db).await?;
        }
        pieces(db, layout, &Vec::from_iter(track.definitions())).await?;
        scenery(db, layout, &Vec::from_iter(track.scenery().cloned())).await?;
    }
    delete(db, "pieces", "obj_id", layout, &changes.lifted).await?;
    pieces(db, layout, &changes.pieces).await?;
    delete(db, "scenery", "id", layout, &changes.swept).await?;
    scenery(db, layout, &changes.planted).await
}

async fn pieces(db: &mut SqliteConnection, layout: &str, pieces: &[(u64, Piece)]) -> sqlx::Result<()> {
    let or_update = "ON CONFLICT (layout, obj_id) DO UPDATE SET definition = excluded.definition";
    insert(db, "pieces (layout, obj_id, ordinal, definition)", or_update, pieces, |mut row, (ordinal, piece)| {
        row.push_bind(layout).push_bind(piece.obj_id()).push_bind(*ordinal as i64).push_bind(json(piece));
    })
    .await
}

async fn scenery(db: &mut SqliteConnection, layout: &str, scenery: &[Scenery]) -> sqlx::Result<()> {
    insert(db, "scenery (layout, id, definition)", "", scenery, |mut row, scenery| {
        row.push_bind(layout).push_bind(&scenery.id).push_bind(json(scenery));
    })
    .await
}

async fn fields(db: &mut SqliteConnection, layout: &str, changes: &Changes) -> sqlx::Result<()> {
    let changed = [
        changes.backdrop.as_deref().map(|backdrop| ("backdrop", json(backdrop))),
        changes.stock.as_ref().map(|stock| ("stock", json(stock))),
        changes.spots.as_ref().map(|spots| ("spots", json(spots))),
        changes.switch_list.as_ref().map(|list| ("switchList", json(list))),
        changes.roads.races.as_ref().map(|races| ("races", json(races))),
    ];
    let changed: Vec<_> = changed.into_iter().flatten().collect();
    let or_update = "ON CONFLICT (layout, name) DO UPDATE SET value = excluded.value";
    insert(db, "fields (layout, name, value)", or_update, &changed, |mut row, (name, value)| {
        row.push_bind(layout).push_bind(name).push_bind(value);
    })
    .await
}

async fn trains(db: &mut SqliteConnection, layout: &str, changes: &Changes) -> sqlx::Result<()> {
    delete(db, "trains", "id", layout, &changes.removed).await?;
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
        bind_driver(&mut row, driver.as_ref());
    })
    .await
}

pub(super) fn bind_driver(row: &mut Row<'_>, driver: Option<&Driver>) {
    row.push_bind(driver.map(|driver| &driver.member)).push_bind(driver.map(|driver| &driver.name));
    row.push_bind(driver.and_then(|driver| driver.link).map(|link| link.0 as i64));
}

async fn receipts(db: &mut SqliteConnection, layout: &str, entries: &[Entry]) -> sqlx::Result<()> {
    let with_ids: Vec<_> = entries.iter().filter_map(|entry| Some((entry, entry.action.command_id()?))).collect();
    insert(db, "receipts (layout, sequence, member, command_id, tick)", "", &with_ids, |mut row, (entry, id)| {
        row.push_bind(layout).push_bind(entry.sequence as i64).push_bind(&entry.member.id);
        row.push_bind(id).push_bind(entry.tick as i64);
    })
    .await?;
    for sequence in entries.iter().filter_map(|entry| entry.forgets) {
        let sql = "DELETE FROM receipts WHERE layout = $1 AND sequence = $2";
        query(sql).bind(layout).bind(sequence as i64).execute(&mut *db).await?;
    }
    Ok(())
}

pub(super) async fn insert<T: Sync>(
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

pub(super) async fn delete(
    db: &mut SqliteConnection,
    table: &'static str,
    column: &'static str,
    layout: &str,
    ids: &[String],
) -> sqlx::Result<()> {
    for group in ids.chunks(ROWS_PER_STATEMENT) {
        let mut statement = QueryBuilder::new(format!("DELETE FROM {table} WHERE layout = "));
        let mut list = statement.push_bind(layout).push(format_args!(" AND {column} IN (")).separated(", ");
        for id in group {
            list.push_bind(id);
        }
        statement.push(")").build().execute(&mut *db).await?;
    }
    Ok(())
}

pub(super) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("these types have only string keys")
}
