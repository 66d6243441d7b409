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
use tokio_util::sync::CancellationToken;

use super::Cluster;
use crate::{
    layouts::{Layouts, Term},
    store::{Error, Node, NodeId, Roll, Store},
    telemetry,
};

/// How often the layouts are counted while all have owners.
const CENSUS_INTERVAL: Duration = Duration::from_secs(5);
/// Layouts that are given up after one count, so that loading them does not crowd another node.
const MOVES_AT_ONCE: usize = 100;

pub(super) struct Heartbeat {
    cluster: Arc<Cluster>,
    store: Store,
    layouts: Layouts,
    stopping: CancellationToken,
    /// Each node's count of beats, and when that was first seen.
    seen: HashMap<NodeId, (i64, Instant)>,
    next_census: Instant,
}

impl Heartbeat {
    pub(super) fn new(cluster: Arc<Cluster>, store: Store, layouts: Layouts, stopping: CancellationToken) -> Self {
        Self { cluster, store, layouts, stopping, seen: HashMap::new(), next_census: Instant::now() }
    }

    /// Whoever had this address before is gone, so a restart need not wait for its own old lease.
    pub(super) async fn begin(&mut self) -> Result<(), Error> {
        self.store.roll().await?.evict_at(&self.cluster.address).await?;
        self.round().await
    }

    pub(super) async fn run(mut self) {
        let (mut rounds, mut was_well) = (interval(limits::HEARTBEAT_INTERVAL), true);
        rounds.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while self.cluster.leaving.run_until_cancelled(rounds.tick()).await.is_some() {
            let done = timeout(limits::LEASE, self.round()).await;
            let done = done.unwrap_or_else(|_| Err(Error::Away("it does not answer".into())));
            match &done {
                Err(error) if was_well => tracing::error!(%error, "cannot renew this node's lease"),
                Ok(()) if !was_well => tracing::info!("the database is back"),
                _ => {}
            }
            was_well = done.is_ok();
            if !was_well {
                self.seen.clear();
            }
        }
        if let Some(node) = self.layouts.term().node
            && let Err(error) = async { self.store.roll().await?.leave(node).await }.await
        {
            tracing::warn!(%error, "cannot hand the layouts over; the other nodes will take them");
        }
    }

    async fn round(&mut self) -> Result<(), Error> {
        let mut roll = self.store.roll().await?;
        let (term, node) = self.renew(&mut roll).await?;
        let nodes = self.call(&mut roll).await?;
        metrics::gauge!(telemetry::NODES).set(nodes.len() as f64);
        self.store.set_sweeping(nodes.first().is_some_and(|first| first.id == node));
        if self.stopping.is_cancelled() || (Instant::now() < self.next_census && !roll.has_orphans().await?) {
            return Ok(());
        }
        let census = roll.census(node).await?;
        let share = census.layouts.div_ceil(nodes.len().max(1));
        let adopted = roll.adopt(node, share.saturating_sub(census.own.len())).await?;
        // Its own too, since the answer to an adoption can be lost.
        census.own.iter().chain(&adopted).for_each(|id| drop(self.layouts.run(id, &term)));
        self.layouts.shed(census.own.len().saturating_sub(share).min(MOVES_AT_ONCE));
        self.next_census = Instant::now() + CENSUS_INTERVAL;
        Ok(())
    }

    async fn renew(&mut self, roll: &mut Roll) -> Result<(Arc<Term>, NodeId), Error> {
        let (term, sent) = (self.layouts.term(), Instant::now());
        if let Some(node) = term.node {
            let is_held = roll.beat(node).await?;
            // If the database was away, the others could not beat either. They get their time again.
            if !term.holds(Instant::now()) {
                self.seen.clear();
            }
            if is_held {
                term.renew(sent);
                return Ok((term, node));
            }
            tracing::error!("this node has lost its lease, and with it its layouts; joining again");
            metrics::counter!(telemetry::LEASES_LOST).increment(1);
        }
        let node = roll.join(&self.cluster.address, &self.cluster.secret).await?;
        let term = Term::new(Some(node), sent, &self.stopping);
        self.layouts.begin_term(term.clone());
        Ok((term, node))
    }

    /// Gives the nodes that are left when the silent ones have been evicted.
    async fn call(&mut self, roll: &mut Roll) -> Result<Vec<Node>, Error> {
        // Taken first, so that a node that joins meanwhile is not thought to have left.
        let awaited = Vec::from_iter(self.cluster.departures.iter().map(|entry| *entry.key()));
        let (asked, nodes, mut alive) = (Instant::now(), roll.nodes().await?, Vec::new());
        for node in nodes {
            if !self.seen.contains_key(&node.id)
                && node.address == self.cluster.address
                && node.secret != self.cluster.secret
            {
                tracing::error!(
                    address = node.address,
                    "another node has this one's address; give each its own --advertise"
                );
            }
            let (beats, since) = self.seen.entry(node.id).or_insert((node.beats, Instant::now()));
            if *beats != node.beats {
                (*beats, *since) = (node.beats, Instant::now());
            }
            if asked < *since + limits::LEASE {
                alive.push(node);
            } else if roll.evict(&node).await? {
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
