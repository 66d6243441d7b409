//! One node's round, twice a second: it renews its lease, evicts the nodes that have not, and evens out the layouts.
//!
//! No clocks are compared. A node trusts its lease for [`limits::LEASE`] from when it sent a beat, and another evicts it
//! only after seeing no new beat for as long, which cannot be sooner.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use highball_protocol::limits;
use tokio::time::{MissedTickBehavior, interval, timeout};

use super::{Cluster, layouts::Layouts};
use crate::{
    layout::{Lease, NodeId},
    store::{Error, Node, NodeTable},
    telemetry,
};

/// How often the layouts are counted while all have owners.
const COUNT_INTERVAL: Duration = Duration::from_secs(5);
/// Layouts that are given up after one count, so that loading them does not crowd another node.
const MOVES_AT_ONCE: usize = 100;

pub(super) struct Heartbeat {
    cluster: Arc<Cluster>,
    layouts: Layouts,
    /// Each node's count of beats, and when that was first seen.
    seen: HashMap<NodeId, (i64, Instant)>,
    next_count: Instant,
}

impl Heartbeat {
    pub(super) fn new(cluster: Arc<Cluster>, layouts: Layouts) -> Self {
        Self { cluster, layouts, seen: HashMap::new(), next_count: Instant::now() }
    }

    /// Whoever had this address before is gone, so a restart need not wait for its own old lease.
    pub(super) async fn begin(&mut self) -> Result<(), Error> {
        self.cluster.store.node_table().await?.evict_at(&self.cluster.address).await?;
        self.round().await
    }

    pub(super) async fn run(mut self) {
        let (mut rounds, mut was_healthy) = (interval(limits::HEARTBEAT_INTERVAL), true);
        rounds.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while self.cluster.leaving.run_until_cancelled(rounds.tick()).await.is_some() {
            let done = timeout(limits::LEASE, self.round()).await;
            let done = done.unwrap_or_else(|_| Err(Error::Unreachable("it does not answer".into())));
            match &done {
                Err(error) if was_healthy => tracing::error!(%error, "cannot renew this node's lease"),
                Ok(()) if !was_healthy => tracing::info!("the database is back"),
                _ => {}
            }
            was_healthy = done.is_ok();
            if !was_healthy {
                self.seen.clear();
            }
        }
        if let Some(node) = self.layouts.lease().node
            && let Err(error) = async { self.cluster.store.node_table().await?.leave(node).await }.await
        {
            tracing::warn!(%error, "cannot hand the layouts over; the other nodes will take them");
        }
    }

    async fn round(&mut self) -> Result<(), Error> {
        let mut node_table = self.cluster.store.node_table().await?;
        let (lease, node) = self.renew(&mut node_table).await?;
        let nodes = self.evict_silent(&mut node_table).await?;
        metrics::gauge!(telemetry::NODES).set(nodes.len() as f64);
        self.cluster.store.set_sweeping(nodes.first().is_some_and(|first| first.id == node));
        if self.cluster.stopping.is_cancelled()
            || (Instant::now() < self.next_count && !node_table.has_unowned_layouts().await?)
        {
            return Ok(());
        }
        let (count, own) = node_table.layouts(node).await?;
        let share = count.div_ceil(nodes.len().max(1));
        let adopted = node_table.adopt(node, share.saturating_sub(own.len())).await?;
        // Its own too, since the answer to an adoption can be lost.
        own.iter().chain(&adopted).for_each(|id| drop(self.layouts.run(id, &lease)));
        self.layouts.give_up_unused(own.len().saturating_sub(share).min(MOVES_AT_ONCE));
        self.next_count = Instant::now() + COUNT_INTERVAL;
        Ok(())
    }

    async fn renew(&mut self, node_table: &mut NodeTable) -> Result<(Arc<Lease>, NodeId), Error> {
        let (lease, sent) = (self.layouts.lease(), Instant::now());
        if let Some(node) = lease.node {
            let is_held = node_table.beat(node).await?;
            // If the database was away, the others could not beat either. They get their time again.
            if !lease.holds(Instant::now()) {
                self.seen.clear();
            }
            if is_held {
                lease.renew(sent);
                return Ok((lease, node));
            }
            tracing::error!("this node has lost its lease, and with it its layouts; joining again");
            metrics::counter!(telemetry::LEASES_LOST).increment(1);
        }
        let node = node_table.join(&self.cluster.address, &self.cluster.secret).await?;
        let lease = Lease::new(Some(node), sent, &self.cluster.stopping);
        self.layouts.begin_lease(lease.clone());
        Ok((lease, node))
    }

    /// Gives the nodes that are left when the silent ones have been evicted.
    async fn evict_silent(&mut self, node_table: &mut NodeTable) -> Result<Vec<Node>, Error> {
        // Taken first, so that a node that joins meanwhile is not thought to have left.
        let awaited = Vec::from_iter(self.cluster.departures.iter().map(|entry| *entry.key()));
        let (asked, nodes, mut alive) = (Instant::now(), node_table.nodes().await?, Vec::new());
        for node in nodes {
            let shares_address = node.address == self.cluster.address && node.secret != self.cluster.secret;
            if shares_address && !self.seen.contains_key(&node.id) {
                let address = &node.address;
                tracing::error!(address, "another node has this one's address; give each its own --advertise");
            }
            let (beats, since) = self.seen.entry(node.id).or_insert((node.beats, Instant::now()));
            if *beats != node.beats {
                (*beats, *since) = (node.beats, Instant::now());
            }
            if asked >= *since + limits::LEASE && node_table.evict(&node).await? {
                tracing::warn!(address = node.address, "a node has gone silent; taking its layouts over");
            } else {
                alive.push(node);
            }
        }
        let is_alive = |id: &NodeId| alive.iter().any(|node| node.id == *id);
        self.seen.retain(|id, _| is_alive(id));
        let departed = awaited.iter().filter(|id| !is_alive(id)).filter_map(|id| self.cluster.departures.remove(id));
        departed.for_each(|(_, departure)| departure.cancel());
        Ok(alive)
    }
}
