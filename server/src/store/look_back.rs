//! The statements for the clips of sessions, and the rule by which the oldest go.

use std::collections::{HashMap, HashSet};

use base64::{Engine, prelude::BASE64_STANDARD};
use highball_protocol::limits;

use super::{
    Store,
    database::{Connection, Row, sql, values},
    error::Error,
    tables::json,
};
use crate::layout::look_back::{Content, ListedClip, StoredClip};

impl Store {
    /// In order, and what they count as with their parts. One whose summary has been damaged is left out.
    pub(crate) async fn clips(&self, layout: &str) -> Result<(Vec<ListedClip>, u64), Error> {
        let clips = sql("SELECT session, seed, bytes, summary FROM clips WHERE layout = $1 ORDER BY number");
        let decode = |row: &Row| {
            let (session, summary) = ((row.number("session")?, row.number("seed")?), row.get("summary")?);
            Ok((serde_json::from_str(summary).ok().map(|summary| (session, summary)), row.number::<u64>("bytes")?))
        };
        let mut db = self.reader().await?;
        let (clips, parts) = (clips.bind(layout).all(&mut db, decode).await?, part_sizes(&mut db, layout).await?);
        let bytes = clips.iter().map(|(_, bytes)| bytes).chain(parts.values()).sum();
        Ok((clips.into_iter().filter_map(|(clip, _)| clip).collect(), bytes))
    }

    /// In gzip. One that has been damaged is as good as gone.
    pub(crate) async fn clip(&self, layout: &str, number: i64, content: Content) -> Result<Option<Vec<u8>>, Error> {
        let of_clip = |column| format!("SELECT {column} FROM clips WHERE layout = $1 AND number = $2");
        let part = |column| format!("SELECT content FROM clip_parts WHERE layout = $1 AND id = ({})", of_clip(column));
        let text = match content {
            Content::Clip => of_clip("content"),
            Content::Track => part("track"),
            Content::Schematic => part("schematic"),
        };
        let decode = |row: &Row| Ok(BASE64_STANDARD.decode(row.get::<&str>("content")?).ok());
        Ok(self.find(sql(text).bind(layout).bind(number), decode).await?.flatten())
    }
}

pub(super) async fn last_clip(db: &mut Connection, layout: &str) -> sqlx::Result<u64> {
    let last = sql("SELECT COALESCE(MAX(number), 0) AS last FROM clips WHERE layout = $1").bind(layout);
    last.one(db, |row| row.number("last")).await
}

/// Adds clips, and the parts that are new; and in the same transaction deletes what there is then no room for.
pub(super) async fn write(db: &mut Connection, layout: &str, clips: &[StoredClip]) -> sqlx::Result<()> {
    let mut parts = part_sizes(db, layout).await?;
    for StoredClip { listed: ((session, seed), summary), track, schematic, gzip } in clips {
        for part in [track, schematic] {
            if !parts.contains_key(&part.id) {
                let content = BASE64_STANDARD.encode(&part.gzip);
                parts.insert(part.id.clone(), content.len() as u64);
                let row = values![layout, &part.id, content.len() as i64, content];
                sql("INSERT INTO clip_parts (layout, id, bytes, content)").values([row]).execute(db).await?;
            }
        }
        let (number, summary, content) = (summary.number as i64, json(summary), BASE64_STANDARD.encode(gzip));
        let bytes = ((summary.len() + content.len()) as u64).max(limits::LEAST_CLIP_BYTES) as i64;
        let (session, seed) = (i64::from(*session), i64::from(*seed));
        let row = values![layout, number, session, seed, &track.id, &schematic.id, bytes, summary, content];
        let insert =
            sql("INSERT INTO clips (layout, number, session, seed, track, schematic, bytes, summary, content)");
        insert.values([row]).then(" ON CONFLICT DO NOTHING").execute(db).await?;
    }
    trim(db, layout, parts).await
}

async fn part_sizes(db: &mut Connection, layout: &str) -> sqlx::Result<HashMap<String, u64>> {
    let parts = sql("SELECT id, bytes FROM clip_parts WHERE layout = $1").bind(layout);
    Ok(parts.all(db, |row| Ok((row.get("id")?, row.number("bytes")?))).await?.into_iter().collect())
}

/// Keeps the newest clips that fit with their parts, whichever sessions they are of.
async fn trim(db: &mut Connection, layout: &str, parts: HashMap<String, u64>) -> sqlx::Result<()> {
    let clips = sql("SELECT number, track, schematic, bytes FROM clips WHERE layout = $1 ORDER BY number DESC");
    let decode = |row: &Row| {
        let own: [String; 2] = [row.get("track")?, row.get("schematic")?];
        Ok((row.get::<i64>("number")?, own, row.number::<u64>("bytes")?))
    };
    let (mut total, mut wanted) = (0, HashSet::new());
    for (number, own, bytes) in clips.bind(layout).all(db, decode).await? {
        total += bytes + own.iter().filter(|id| !wanted.contains(*id)).filter_map(|id| parts.get(id)).sum::<u64>();
        if total > limits::LOOK_BACK_BYTES {
            sql("DELETE FROM clips WHERE layout = $1 AND number <= $2").bind(layout).bind(number).execute(db).await?;
            break;
        }
        wanted.extend(own);
    }
    for id in parts.into_keys().filter(|id| !wanted.contains(id)) {
        sql("DELETE FROM clip_parts WHERE layout = $1 AND id = $2").bind(layout).bind(id).execute(db).await?;
    }
    Ok(())
}
