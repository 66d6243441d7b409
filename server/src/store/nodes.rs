//! The statements for nodes, and for which of them owns each layout.

use std::sync::atomic::Ordering;

use super::{
    Store,
    database::{Connection, Row, Statement, Value, sql},
    error::Error,
};
use crate::{identity, layout::NodeId};

impl From<Option<NodeId>> for Value {
    fn from(node: Option<NodeId>) -> Self {
        node.map(|node| node.0).into()
    }
}

#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) id: NodeId,
    /// Such as `http://10.0.0.1:8080`.
    pub(crate) address: String,
    pub(crate) secret: String,
    pub(crate) beats: i64,
}

impl Store {
    /// Whether other nodes may be using the database.
    pub(crate) fn is_shared(&self) -> bool {
        self.lock.is_none()
    }

    /// Gives nothing for a layout that does not exist, and no node for one that has no owner.
    pub(crate) async fn owner(&self, layout: &str) -> Result<Option<Option<Node>>, Error> {
        let found = sql("SELECT nodes.* FROM layouts LEFT JOIN nodes ON nodes.id = node WHERE layouts.id = $1");
        let owner = |row: &Row| row.get::<Option<i64>>("id")?.map(|_| node(row)).transpose();
        self.find(found.bind(layout), owner).await
    }

    pub(crate) async fn nodes(&self) -> Result<Vec<Node>, Error> {
        Ok(nodes(&mut self.reader().await?).await?)
    }

    /// Does nothing unless the owner is `from`.
    pub(crate) async fn hand_over(&self, layout: &str, from: Option<NodeId>, to: Option<NodeId>) -> Result<(), Error> {
        self.execute(set_owner(layout, from, to)).await
    }

    /// One node sweeps for all.
    pub(crate) fn set_sweeping(&self, sweeps: bool) {
        if !self.sweeps.swap(sweeps, Ordering::Relaxed) && sweeps {
            self.wake_sweeper.notify_one();
        }
    }

    /// It has a connection to itself, so that no load or commit can hold up a heartbeat.
    pub(crate) async fn node_table(&self) -> Result<NodeTable, Error> {
        Ok(NodeTable(self.heartbeat_pool.connect().await?))
    }
}

/// The list of nodes.
pub(crate) struct NodeTable(Connection);

impl NodeTable {
    pub(crate) async fn join(&mut self, address: &str, secret: &str) -> Result<NodeId, Error> {
        let id = i64::from_le_bytes(identity::random_bytes());
        let add = sql("INSERT INTO nodes (id, address, secret, beats) VALUES ($1, $2, $3, 0)");
        add.bind(id).bind(address).bind(secret).execute(&mut self.0).await?;
        Ok(NodeId(id))
    }

    /// Says whether the node still has its lease.
    pub(crate) async fn beat(&mut self, node: NodeId) -> Result<bool, Error> {
        Ok(sql("UPDATE nodes SET beats = beats + 1 WHERE id = $1").bind(node.0).execute(&mut self.0).await? == 1)
    }

    /// In the order of their ids.
    pub(crate) async fn nodes(&mut self) -> Result<Vec<Node>, Error> {
        Ok(nodes(&mut self.0).await?)
    }

    /// Frees a node's layouts, unless it has been heard from since. It waits for any commit of theirs that is under way.
    pub(crate) async fn evict(&mut self, node: &Node) -> Result<bool, Error> {
        let evict = sql("DELETE FROM nodes WHERE id = $1 AND beats = $2").bind(node.id.0).bind(node.beats);
        Ok(evict.execute(&mut self.0).await? == 1)
    }

    /// Frees the layouts of every node at an address.
    pub(crate) async fn evict_at(&mut self, address: &str) -> Result<(), Error> {
        Ok(sql("DELETE FROM nodes WHERE address = $1").bind(address).execute(&mut self.0).await.map(drop)?)
    }

    pub(crate) async fn leave(&mut self, node: NodeId) -> Result<(), Error> {
        Ok(sql("DELETE FROM nodes WHERE id = $1").bind(node.0).execute(&mut self.0).await.map(drop)?)
    }

    pub(crate) async fn has_unowned_layouts(&mut self) -> Result<bool, Error> {
        Ok(sql("SELECT 1 FROM layouts WHERE node IS NULL LIMIT 1").finds_any(&mut self.0).await?)
    }

    /// The number of all layouts, and the ids of this node's.
    pub(crate) async fn layouts(&mut self, node: NodeId) -> Result<(usize, Vec<String>), Error> {
        let own = sql("SELECT id FROM layouts WHERE node = $1").bind(node.0);
        Ok((count_layouts(&mut self.0).await?, own.all(&mut self.0, |row| row.get("id")).await?))
    }

    /// Takes layouts that have no owner, and gives their ids.
    pub(crate) async fn adopt(&mut self, node: NodeId, most: usize) -> Result<Vec<String>, Error> {
        let text = "UPDATE layouts SET node = $1 WHERE id = ANY (ARRAY (
                        SELECT id FROM layouts WHERE node IS NULL LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED)) RETURNING id";
        Ok(sql(text).bind(node.0).bind(most as i64).all(&mut self.0, |row| row.get("id")).await?)
    }
}

/// Changes no row unless the owner is `from`.
pub(super) fn set_owner(layout: &str, from: Option<NodeId>, to: Option<NodeId>) -> Statement {
    sql("UPDATE layouts SET node = $3 WHERE id = $1 AND node IS NOT DISTINCT FROM $2").bind(layout).bind(from).bind(to)
}

pub(super) async fn count_layouts(db: &mut Connection) -> sqlx::Result<usize> {
    sql("SELECT COUNT(*) AS layouts FROM layouts").one(db, |row| row.number("layouts")).await
}

async fn nodes(db: &mut Connection) -> sqlx::Result<Vec<Node>> {
    sql("SELECT * FROM nodes ORDER BY id").all(db, node).await
}

fn node(row: &Row) -> sqlx::Result<Node> {
    Ok(Node {
        id: NodeId(row.get("id")?),
        address: row.get("address")?,
        secret: row.get("secret")?,
        beats: row.get("beats")?,
    })
}
