//! The statements for save points. `parts` has their documents, and `retention` says which automatic ones stay.

pub(crate) mod parts;
mod retention;

use std::collections::HashSet;

use highball_protocol::history::SavePoint;
pub(crate) use parts::Part;
use retention::Candidate;

use super::{
    Store,
    database::{Connection, Row, sql, values},
    error::Error,
    generations::Generation,
    tables::{insert, json},
};
use crate::layout::{Action, Entry, SavePoints};

const WITH_PARTS: &str = "SELECT * FROM save_points LEFT JOIN part_lists USING (generation) WHERE layout = $1";

/// A save point with all that the store knows of it.
pub(super) struct Stored {
    pub(super) point: SavePoint,
    /// That of its entry in the history.
    pub(super) sequence: u64,
    /// The `type` of that entry's action.
    pub(super) cause: String,
    pub(super) builders: Vec<String>,
    pub(super) generation: Generation,
    pub(super) parts: Vec<Part>,
}

/// What a commit does to a layout's save points, besides deleting those that an owner has named.
#[derive(Default)]
pub(super) struct Change {
    added: Vec<Stored>,
    /// Their ids.
    thinned: Vec<String>,
}

impl Change {
    /// Both lists are oldest first.
    pub(super) fn new(stored: &[Stored], added: Vec<Stored>, now: u64) -> Self {
        let automatic = Vec::from_iter(stored.iter().chain(&added).filter(|it| it.point.automatic));
        let candidates = automatic.iter().map(|Stored { point, cause, builders, parts, .. }| Candidate {
            time: point.time,
            member: point.author.as_deref().unwrap_or(&point.author_name),
            cause,
            builders,
            parts,
        });
        let kept = retention::kept(&Vec::from_iter(candidates), now);
        let thinned = automatic.iter().zip(kept).filter(|(_, stays)| !stays).map(|(it, _)| it.point.id.clone());
        Self { thinned: thinned.collect(), added }
    }
}

impl Store {
    /// Newest first. Of automatic ones that are alike it has the oldest. The others stay stored, so that each has its own chance to
    /// outlast thinning.
    pub(crate) async fn save_points(&self, layout: &str) -> Result<Vec<SavePoint>, Error> {
        let all = sql("SELECT * FROM save_points WHERE layout = $1 ORDER BY sequence").bind(layout);
        let all = self.all(all, |row| Ok((save_point(row)?, row.get("digest")?))).await?;
        let mut seen = HashSet::<String>::new();
        let listed =
            all.into_iter().filter_map(|(point, digest)| (!point.automatic || seen.insert(digest)).then_some(point));
        Ok(Vec::from_iter(listed).into_iter().rev().collect())
    }

    pub(crate) async fn save_point(&self, layout: &str, id: &str) -> Result<Option<SavePoint>, Error> {
        let found = sql("SELECT * FROM save_points WHERE layout = $1 AND id = $2").bind(layout).bind(id);
        self.find(found, save_point).await
    }

    pub(crate) async fn saved_document(&self, layout: &str, id: &str) -> Result<Option<String>, Error> {
        let mut db = self.reader().await?;
        db.begin_reading().await?;
        let found = sql(WITH_PARTS).then(" AND id = $2").bind(layout).bind(id).optional(&mut db, stored).await?;
        let document = parts::join(&mut db, found.as_ref().map_or(&[][..], |found| &found.parts)).await?;
        db.roll_back().await;
        match found {
            Some(found) if found.point.bytes != document.len() as u64 => Err(Error::DamagedSavePoint(id.to_owned())),
            found => Ok(found.map(|_| document)),
        }
    }

    /// What a layout's named save points take. What they share counts once.
    pub(crate) async fn bytes_of_named_save_points(&self, layout: &str) -> Result<u64, Error> {
        let named = self.all(sql(WITH_PARTS).then(" AND automatic = 0").bind(layout), stored).await?;
        Ok(parts::bytes(HashSet::<&Part>::from_iter(named.iter().flat_map(|it| &it.parts))))
    }
}

/// Oldest first.
pub(super) async fn all(db: &mut Connection, layout: &str) -> sqlx::Result<Vec<Stored>> {
    sql(WITH_PARTS).then(" ORDER BY sequence").bind(layout).all(db, stored).await
}

/// What a layout needs to know.
pub(super) async fn read(db: &mut Connection, layout: &str) -> sqlx::Result<SavePoints> {
    let named = sql("SELECT id FROM save_points WHERE layout = $1 AND automatic = 0").bind(layout);
    Ok(SavePoints::new(named.all(db, |row| row.get("id")).await?))
}

pub(super) async fn write(db: &mut Connection, layout: &str, entries: &[Entry], change: &Change) -> sqlx::Result<()> {
    for entry in entries {
        // Those that the list hides behind it go too, or the next would take its place.
        if let Action::DeleteSavePoint { point } = &entry.action {
            let text = "DELETE FROM save_points WHERE layout = $1 AND (id = $2 OR automatic = 1 AND digest = (
                           SELECT digest FROM save_points WHERE layout = $1 AND id = $2 AND automatic = 1))";
            sql(text).bind(layout).bind(&point.id).execute(db).await?;
        }
    }
    let table = "save_points (layout, id, sequence, name, unix_time, member, author_name, automatic, cause, generation,
                              bytes, digest, contents, builders)";
    insert(db, table, &change.added, |Stored { point, sequence, cause, builders, generation, parts }| {
        let SavePoint { id, name, time, author, author_name, automatic, bytes, contents, .. } = point;
        let (sequence, time, bytes, digest) = (*sequence as i64, *time as i64, *bytes as i64, parts::digest(parts));
        let (generation, contents, builders) = (generation.0, contents.as_ref().map(json), builders.join(" "));
        let of_entry = values![layout, id, sequence, name, time, author, author_name, automatic, cause];
        of_entry.into_iter().chain(values![generation, bytes, digest, contents, builders])
    })
    .await?;
    for id in &change.thinned {
        sql("DELETE FROM save_points WHERE layout = $1 AND id = $2").bind(layout).bind(id).execute(db).await?;
    }
    Ok(())
}

fn save_point(row: &Row) -> sqlx::Result<SavePoint> {
    let (id, name, time) = (row.get("id")?, row.get("name")?, row.number("unix_time")?);
    let mut point = SavePoint::new(id, name, time, row.get("author_name")?, row.flag("automatic")?);
    point.author = Some(row.get::<String>("member")?).filter(|member| !member.is_empty());
    point.cause = Some(row.get::<String>("cause")?).filter(|cause| point.automatic && !cause.is_empty());
    point.bytes = row.number("bytes")?;
    point.contents = row.get::<Option<&str>>("contents")?.and_then(|text| serde_json::from_str(text).ok());
    Ok(point)
}

fn stored(row: &Row) -> sqlx::Result<Stored> {
    Ok(Stored {
        point: save_point(row)?,
        sequence: row.number("sequence")?,
        cause: row.get("cause")?,
        builders: row.get::<&str>("builders")?.split_whitespace().map(str::to_owned).collect(),
        generation: Generation(row.get("generation")?),
        parts: parts::list(row.get("parts")?),
    })
}
