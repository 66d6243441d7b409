//! Which node runs each layout. On SQLite there is one node, which needs only `layouts`.
//!
//! Several nodes share a PostgreSQL database, which does all the coordination. `heartbeat` keeps this node's lease and takes
//! over from nodes that have lost theirs; `relay` passes requests to a layout's owner.

mod heartbeat;
mod layouts;
mod node_host;
mod relay;

use std::{net::SocketAddr, sync::Arc};

use anyhow::{Context, ensure};
use axum::http::{HeaderMap, HeaderName};
use dashmap::DashMap;
use heartbeat::Heartbeat;
use highball_protocol::{Code, Problem};
pub(crate) use layouts::{Layouts, Location};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    identity::{self, Address, TokenHash},
    layout::NodeId,
    store::Store,
};

/// Marks a request that has been passed on, with the secret of the node that it is for.
const SECRET: HeaderName = HeaderName::from_static("highball-node");
/// Where such a request came from.
const CALLER: HeaderName = HeaderName::from_static("highball-caller");

pub(crate) struct Cluster {
    address: String,
    /// Known only to those who can read the database.
    pub(crate) secret: String,
    client: relay::HttpClient,
    store: Store,
    /// Takes the tasks of the sockets that are passed on.
    connections: TaskTracker,
    stopping: CancellationToken,
    /// Each is cancelled when its node leaves or is evicted, which ends all waiting for it.
    departures: DashMap<NodeId, CancellationToken>,
    leaving: CancellationToken,
    heartbeat: TaskTracker,
}

impl Cluster {
    /// Returns when this node has a lease, and its share of the layouts that have no owner.
    pub(crate) async fn join(
        advertised: Option<&str>,
        listening: SocketAddr,
        store: &Store,
        layouts: &Layouts,
        connections: &TaskTracker,
        stopping: &CancellationToken,
    ) -> anyhow::Result<Arc<Self>> {
        ensure!(
            advertised.is_some() || !listening.ip().is_unspecified(),
            "on PostgreSQL, --listen {listening} needs --advertise http://HOST:PORT, where other nodes can reach this one"
        );
        let cluster = Arc::new(Self {
            address: advertised.map_or_else(|| format!("http://{listening}"), str::to_owned),
            secret: identity::new_secret(),
            client: relay::client(),
            store: store.clone(),
            connections: connections.clone(),
            stopping: stopping.clone(),
            departures: DashMap::new(),
            leaving: CancellationToken::new(),
            heartbeat: TaskTracker::new(),
        });
        let mut heartbeat = Heartbeat::new(cluster.clone(), layouts.clone());
        heartbeat.begin().await.context("cannot join the other nodes")?;
        cluster.heartbeat.spawn(heartbeat.run());
        cluster.heartbeat.close();
        Ok(cluster)
    }

    /// Frees this node's layouts for the others, once they are saved.
    pub(crate) async fn leave(&self) {
        self.leaving.cancel();
        self.heartbeat.wait().await;
    }

    /// The caller's address, if another node has passed the request on. A mark that is not this node's is refused, so no
    /// request can go round.
    pub(crate) fn passed_on(&self, request: &HeaderMap) -> Result<Option<Address>, Problem> {
        let Some(secret) = request.get(SECRET) else { return Ok(None) };
        let is_ours = secret.to_str().is_ok_and(|secret| TokenHash::of(secret) == TokenHash::of(&self.secret));
        let caller = request.get(CALLER).filter(|_| is_ours).and_then(|caller| caller.to_str().ok()?.parse().ok());
        let detail = "this request was meant for another node; try again";
        caller.map(Some).ok_or_else(|| Problem::new(Code::Unavailable, detail))
    }
}
