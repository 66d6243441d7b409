//! The statements that read layouts, members and settings.

use highball_protocol::{Code, Identity, Look, Member, Problem, Role, document, invitation::Invitation};
use highball_sim::{Driver, Header, Link, Micrometres, Motion, SavedWorld, Speed, TrainRecord};
use serde::de::DeserializeOwned;
use sqlx::{Row, SqliteConnection, query, query_scalar, sqlite::SqliteRow};

use super::{Error, Store};
use crate::{
    auth::TokenHash,
    room::{Invitations, Members, Receipt, Saved},
};

const IS_OPEN: &str = "SELECT is_open FROM layouts WHERE id = $1";

impl Store {
    pub(crate) async fn setting(&self, name: &str) -> Result<Option<String>, Error> {
        Ok(query_scalar("SELECT value FROM settings WHERE name = $1").bind(name).fetch_optional(&self.readers).await?)
    }

    pub(crate) async fn ping(&self) -> Result<(), Error> {
        Ok(query("SELECT 1 FROM settings").fetch_optional(&self.readers).await.map(drop)?)
    }

    pub(crate) async fn layout_ids(&self) -> Result<Vec<String>, Error> {
        Ok(query_scalar("SELECT id FROM layouts").fetch_all(&self.readers).await?)
    }

    pub(crate) async fn identify(&self, token: &TokenHash) -> Result<Option<Identity>, Error> {
        let found = query("SELECT layout, id, name, role FROM members WHERE token_hash = $1").bind(&token.0);
        let identity = |row: SqliteRow| Ok(Identity::new(member(&row)?, Some(row.try_get("layout")?)));
        Ok(found.try_map(identity).fetch_optional(&self.readers).await?)
    }

    pub(crate) async fn is_open(&self, layout: &str) -> Result<bool, Error> {
        Ok(query_scalar(IS_OPEN).bind(layout).fetch_optional(&self.readers).await?.unwrap_or(false))
    }

    /// With its layout's id.
    pub(crate) async fn invitation(&self, secret: &TokenHash) -> Result<Option<(String, Invitation)>, Error> {
        let found = query("SELECT * FROM invitations WHERE secret_hash = $1").bind(&secret.0);
        Ok(found
            .try_map(|row: SqliteRow| Ok((row.try_get("layout")?, invitation(&row)?)))
            .fetch_optional(&self.readers)
            .await?)
    }

    /// Everything about one layout, as of one commit.
    pub(crate) async fn load(&self, id: &str) -> Result<Option<Saved>, Error> {
        let _turn = self.loads.acquire().await;
        let db = &mut *self.readers.begin().await?;
        let world = match world(db, id).await {
            Ok(world) => Ok(world),
            Err(sqlx::Error::RowNotFound) => return Ok(None),
            Err(error @ (sqlx::Error::Decode(_) | sqlx::Error::ColumnDecode { .. })) => {
                Err(Problem::new(Code::LayoutDamaged, error.to_string()))
            }
            Err(error) => return Err(error.into()),
        };
        let members = rows(db, "SELECT id, name, role FROM members WHERE layout = $1", id, member).await?;
        let receipts = rows(db, "SELECT * FROM receipts WHERE layout = $1 ORDER BY sequence", id, receipt).await?;
        let mut members = Members::new(members, receipts);
        members.invitations =
            Invitations(rows(db, "SELECT * FROM invitations WHERE layout = $1", id, invitation).await?);
        members.is_open = query_scalar(IS_OPEN).bind(id).fetch_one(&mut *db).await?;
        let last = query_scalar("SELECT COALESCE(MAX(sequence), 0) FROM journal WHERE layout = $1").bind(id);
        Ok(Some(Saved { world, members, sequence: last.fetch_one(db).await? }))
    }
}

async fn world(db: &mut SqliteConnection, id: &str) -> sqlx::Result<SavedWorld> {
    let header = header(&query("SELECT * FROM layouts WHERE id = $1").bind(id).fetch_one(&mut *db).await?)?;
    let pieces = rows(db, "SELECT * FROM pieces WHERE layout = $1 ORDER BY ordinal", id, piece).await?;
    // An outer join, so that a train without its motion is an error and not a train that vanishes.
    let sql = "SELECT * FROM trains LEFT JOIN motions ON motions.layout = trains.layout AND train = id
               WHERE trains.layout = $1 ORDER BY id";
    Ok(SavedWorld { header, pieces, trains: rows(db, sql, id, train).await? })
}

async fn rows<T: Send + Unpin>(
    db: &mut SqliteConnection,
    sql: &'static str,
    layout: &str,
    decode: fn(&SqliteRow) -> sqlx::Result<T>,
) -> sqlx::Result<Vec<T>> {
    query(sql).bind(layout).try_map(|row| decode(&row)).fetch_all(db).await
}

fn header(row: &SqliteRow) -> sqlx::Result<Header> {
    Ok(Header {
        name: row.try_get("name")?,
        tick_rate: row.try_get("tick_rate")?,
        look: look(row)?.unwrap_or_default(),
        tick: row.try_get("tick")?,
        paused: row.try_get("paused")?,
    })
}

fn piece(row: &SqliteRow) -> sqlx::Result<document::Piece> {
    let mut piece: document::Piece = definition(row, "obj_id")?;
    if let Some(state) = row.try_get("state")? {
        piece.set_state(state);
        piece.set_look(look(row)?);
    }
    Ok(piece)
}

fn look(row: &SqliteRow) -> sqlx::Result<Option<Look>> {
    let name: Option<&str> = row.try_get("look")?;
    name.map(str::parse::<Look>).transpose().map_err(|error| sqlx::Error::Decode(error.into()))
}

fn train(row: &SqliteRow) -> sqlx::Result<(document::Train, TrainRecord)> {
    let link = row.try_get::<Option<u64>, _>("driver_socket")?.map(Link);
    let driver = row.try_get::<Option<String>, _>("driver")?.zip(row.try_get::<Option<String>, _>("driver_name")?);
    let record = TrainRecord {
        id: row.try_get("id")?,
        edge: row.try_get("edge")?,
        ess: Micrometres(row.try_get("ess")?),
        is_a_to_b: row.try_get("is_a_to_b")?,
        motion: Motion {
            throttle: Speed(row.try_get("throttle")?),
            rolling: Speed(row.try_get("rolling")?),
            outstanding: Micrometres(row.try_get("outstanding")?),
            by_hand: Speed(row.try_get("by_hand")?),
        },
        driver: driver.map(|(member, name)| Driver { member, name, link }),
    };
    Ok((definition(row, "id")?, record))
}

fn definition<T: DeserializeOwned>(row: &SqliteRow, id_column: &str) -> sqlx::Result<T> {
    let id: &str = row.try_get(id_column)?;
    serde_json::from_str(row.try_get("definition")?)
        .map_err(|error| sqlx::Error::Decode(format!("{id}: {error}").into()))
}

/// A role that cannot be read gets the least rights, so that one bad row locks nobody else out.
fn role(row: &SqliteRow) -> sqlx::Result<Role> {
    Ok(row.try_get::<&str, _>("role")?.parse().unwrap_or(Role::Viewer))
}

fn member(row: &SqliteRow) -> sqlx::Result<Member> {
    Ok(Member::new(row.try_get("id")?, row.try_get("name")?, role(row)?))
}

fn invitation(row: &SqliteRow) -> sqlx::Result<Invitation> {
    Ok(Invitation::new(row.try_get("id")?, role(row)?, row.try_get("author")?, row.try_get("expires")?))
}

fn receipt(row: &SqliteRow) -> sqlx::Result<Receipt> {
    Ok(Receipt {
        member: row.try_get("member")?,
        command_id: row.try_get("command_id")?,
        sequence: row.try_get("sequence")?,
        tick: row.try_get("tick")?,
    })
}
