//! The statements that read layouts and settings.

use highball_protocol::{Code, Look, Problem, document};
use highball_sim::{Driver, Header, Link, Micrometres, Motion, SavedWorld, Speed, TrainRecord};
use serde::de::DeserializeOwned;
use sqlx::{Row, SqliteConnection, query, query_scalar, sqlite::SqliteRow};

use super::{Error, Store, members, past, roads};
use crate::room::{Receipt, Receipts, Saved};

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
        let receipts = rows(db, "SELECT * FROM receipts WHERE layout = $1 ORDER BY sequence", id, receipt).await?;
        let (members, (save_points, sequence)) = (members::read(db, id).await?, past::read(db, id).await?);
        Ok(Some(Saved { world, members, receipts: Receipts::new(receipts), save_points, sequence }))
    }
}

async fn world(db: &mut SqliteConnection, id: &str) -> sqlx::Result<SavedWorld> {
    let header = header(&query("SELECT * FROM layouts WHERE id = $1").bind(id).fetch_one(&mut *db).await?)?;
    let pieces =
        rows(db, "SELECT * FROM pieces WHERE layout = $1 ORDER BY ordinal", id, |row| definition(row, "obj_id"))
            .await?;
    let laid = query_scalar("SELECT COALESCE(MAX(ordinal) + 1, 0) FROM pieces WHERE layout = $1").bind(id);
    let laid = laid.fetch_one(&mut *db).await?;
    let scenery = rows(db, "SELECT * FROM scenery WHERE layout = $1", id, |row| definition(row, "id")).await?;
    // An outer join, so that a train without its motion is an error and not a train that vanishes.
    let sql = "SELECT * FROM trains LEFT JOIN motions ON motions.layout = trains.layout AND train = id
               WHERE trains.layout = $1 ORDER BY id";
    let trains = rows(db, sql, id, train).await?;
    let (stock, spots) = (field(db, id, "stock").await?, field(db, id, "spots").await?);
    let backdrop = field(db, id, "backdrop").await?;
    Ok(SavedWorld {
        header,
        pieces,
        laid,
        scenery,
        backdrop,
        trains,
        stock,
        spots,
        roads: roads::read(db, id).await?,
        switch_list: field(db, id, "switchList").await?,
    })
}

pub(super) async fn field<T: DeserializeOwned + Default>(
    db: &mut SqliteConnection,
    layout: &str,
    name: &str,
) -> sqlx::Result<T> {
    let found = query_scalar("SELECT value FROM fields WHERE layout = $1 AND name = $2").bind(layout).bind(name);
    found.fetch_optional(db).await?.map_or_else(|| Ok(T::default()), |value: String| parse(name, &value))
}

pub(super) async fn rows<T: Send + Unpin>(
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
        look: row.try_get::<&str, _>("look")?.parse::<Look>().map_err(|error| sqlx::Error::Decode(error.into()))?,
        tick: row.try_get("tick")?,
        paused: row.try_get("paused")?,
    })
}

pub(super) fn driver(row: &SqliteRow) -> sqlx::Result<Option<Driver>> {
    let link = row.try_get::<Option<u64>, _>("driver_socket")?.map(Link);
    let driver = row.try_get::<Option<String>, _>("driver")?.zip(row.try_get::<Option<String>, _>("driver_name")?);
    Ok(driver.map(|(member, name)| Driver { member, name, link }))
}

fn train(row: &SqliteRow) -> sqlx::Result<(document::Train, TrainRecord)> {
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
        driver: driver(row)?,
    };
    Ok((definition(row, "id")?, record))
}

pub(super) fn definition<T: DeserializeOwned>(row: &SqliteRow, id_column: &str) -> sqlx::Result<T> {
    parse(row.try_get(id_column)?, row.try_get("definition")?)
}

pub(super) fn parse<T: DeserializeOwned>(name: &str, json: &str) -> sqlx::Result<T> {
    serde_json::from_str(json).map_err(|error| sqlx::Error::Decode(format!("{name}: {error}").into()))
}

fn receipt(row: &SqliteRow) -> sqlx::Result<Receipt> {
    Ok(Receipt {
        member: row.try_get("member")?,
        command_id: row.try_get("command_id")?,
        sequence: row.try_get("sequence")?,
        tick: row.try_get("tick")?,
    })
}
