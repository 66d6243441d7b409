//! The statements that read layouts and settings.

use highball_protocol::{Code, Problem};

use super::{
    Store,
    commit::Write,
    database::{Connection, Row, sql},
    error::Error,
    history, look_back, members, save_points, world,
};
use crate::layout::{NodeId, Receipt, Receipts, Saved};

impl Store {
    pub(crate) async fn setting(&self, name: &str) -> Result<Option<String>, Error> {
        self.find(sql("SELECT value FROM settings WHERE name = $1").bind(name), |row| row.get("value")).await
    }

    pub(crate) async fn layout_ids(&self) -> Result<Vec<String>, Error> {
        self.all(sql("SELECT id FROM layouts"), |row| row.get("id")).await
    }

    /// For the node that is to run the layout. It fails unless that owns it, and first waits out any commit whose answer was
    /// lost, which could otherwise land after the load.
    pub(crate) async fn load_as(&self, id: &str, node: Option<NodeId>) -> Result<Option<Saved>, Error> {
        if let Some(node) = node {
            self.writer.write(Write::Confirm { id: id.to_owned(), node }).await?;
        }
        self.load(id).await
    }

    /// Everything about one layout, as of one commit.
    pub(crate) async fn load(&self, id: &str) -> Result<Option<Saved>, Error> {
        let _turn = self.loads.acquire().await;
        let mut db = self.reader().await?;
        db.begin_reading().await?;
        let saved = saved(&mut db, id).await?;
        db.roll_back().await;
        Ok(saved)
    }
}

async fn saved(db: &mut Connection, id: &str) -> Result<Option<Saved>, Error> {
    let world = match world::read(db, id).await {
        Ok(world) => Ok(world),
        Err(sqlx::Error::RowNotFound) => return Ok(None),
        Err(error @ (sqlx::Error::Decode(_) | sqlx::Error::ColumnDecode { .. })) => {
            Err(Problem::new(Code::LayoutDamaged, error.to_string()))
        }
        Err(error) => return Err(error.into()),
    };
    let receipts = sql("SELECT * FROM receipts WHERE layout = $1 ORDER BY sequence").bind(id).all(db, receipt).await?;
    let (members, save_points) = (members::read(db, id).await?, save_points::read(db, id).await?);
    let (sequence, last_clip) = (history::last_sequence(db, id).await?, look_back::last_clip(db, id).await?);
    Ok(Some(Saved { world, members, receipts: Receipts::new(receipts), save_points, sequence, last_clip }))
}

fn receipt(row: &Row) -> sqlx::Result<Receipt> {
    Ok(Receipt {
        member: row.get("member")?,
        command_id: row.get("command_id")?,
        sequence: row.number("sequence")?,
        tick: row.number("tick")?,
    })
}
