//! The statements that read layouts and settings.

use highball_protocol::{Code, Problem};
use sqlx::{Row, SqliteConnection, query, query_scalar, sqlite::SqliteRow};

use super::{Error, Store, members, past, world};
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
        let world = match world::read(db, id).await {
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

pub(super) async fn rows<T: Send + Unpin>(
    db: &mut SqliteConnection,
    sql: &'static str,
    layout: &str,
    decode: fn(&SqliteRow) -> sqlx::Result<T>,
) -> sqlx::Result<Vec<T>> {
    query(sql).bind(layout).try_map(|row| decode(&row)).fetch_all(db).await
}

fn receipt(row: &SqliteRow) -> sqlx::Result<Receipt> {
    Ok(Receipt {
        member: row.try_get("member")?,
        command_id: row.try_get("command_id")?,
        sequence: row.try_get("sequence")?,
        tick: row.try_get("tick")?,
    })
}
