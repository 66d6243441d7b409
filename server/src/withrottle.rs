//! WiThrottle, which modellers' phone apps and hand-held throttles speak.
//!
//! Each paired throttle gets an ordinary WebSocket to the node that runs its layout, and this module only translates. So
//! roles, rates, bans, quotas, sleep and the rule for lost drivers are those of any socket, on any node.
//!
//! `connection` joins a throttle's `lines` to its `link`, through a `desk` that does no I/O.

mod cab;
mod claim;
mod club_room;
mod connection;
mod desk;
mod lines;
mod link;
mod panel;
mod picture;
mod roster;
mod wire;

use std::{io, net::SocketAddr, sync::Arc, time::Duration};

use axum::http::{HeaderMap, HeaderName};
pub(crate) use claim::{admit, new_code};
use highball_protocol::{Code, Problem, limits, withrottle::ThrottleService};
use tokio::{io::AsyncWriteExt, net::TcpListener, sync::Semaphore};

use crate::{
    App,
    address::Address,
    auth::{self, TokenHash},
    cluster::Cluster,
    first_run::from_this_machine,
    layouts::unavailable,
};

/// Marks a socket that a node has opened for a throttle: the secret of the node that it is for, and the throttle's address.
const VOUCHER: HeaderName = HeaderName::from_static("highball-throttle");

pub(crate) struct Throttles {
    port: Option<u16>,
    /// The layout that is open to the local network.
    club_room: Option<String>,
    /// Where this node takes sockets from itself.
    own_address: SocketAddr,
    secret: String,
}

impl Throttles {
    pub(crate) fn new(
        listener: Option<&TcpListener>,
        club_room: Option<String>,
        http: SocketAddr,
        cluster: Option<&Cluster>,
    ) -> io::Result<Self> {
        Ok(Self {
            port: listener.map(TcpListener::local_addr).transpose()?.map(|address| address.port()),
            club_room,
            own_address: from_this_machine(http),
            secret: cluster.map_or_else(auth::new_secret, |cluster| cluster.secret().to_owned()),
        })
    }

    pub(crate) fn service(&self, layout: &str) -> ThrottleService {
        ThrottleService::new(self.port, self.club_room.as_deref() == Some(layout))
    }

    /// The throttle's address, if a node is opening this socket for one.
    pub(crate) fn vouched_for(&self, request: &HeaderMap) -> Result<Option<Address>, Problem> {
        let Some(voucher) = request.get(VOUCHER) else { return Ok(None) };
        let parts = voucher.to_str().ok().and_then(|text| text.split_once(' '));
        let ours = parts.filter(|(secret, _)| TokenHash::of(secret) == TokenHash::of(&self.secret));
        ours.and_then(|(_, address)| address.parse().ok()).map(Some).ok_or_else(unavailable)
    }
}

/// Takes throttles until the server is told to stop.
pub(crate) async fn start(listener: TcpListener, app: &Arc<App>) -> anyhow::Result<()> {
    let address = listener.local_addr()?;
    if let Some(layout) = &app.throttles.club_room {
        club_room::open(app, layout, address).await?;
    }
    tracing::info!(port = address.port(), "taking throttles");
    tokio::spawn(accept(listener, app.clone()));
    Ok(())
}

async fn accept(listener: TcpListener, app: Arc<App>) {
    let seats = Arc::new(Semaphore::new(limits::THROTTLES));
    let full = |_| Problem::new(Code::TooMany, format!("this server takes {} throttles at most", limits::THROTTLES));
    while let Some(accepted) = app.stopping.run_until_cancelled(listener.accept()).await {
        let Ok((mut stream, peer)) = accepted.inspect_err(|error| tracing::warn!(%error, "cannot accept a throttle"))
        else {
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let of_address = app.gate.admit_throttle_connection(peer.ip().into());
        match of_address.and_then(|it| Ok([it, seats.clone().try_acquire_owned().map_err(full)?])) {
            Ok(permits) => {
                let served = connection::run(app.clone(), stream, peer.ip());
                app.connections.spawn(async move {
                    let _permits = permits;
                    served.await;
                });
            }
            Err(refusal) => {
                let mut said = wire::Script::default();
                said.line(wire::VERSION).alert(&refusal.detail);
                let _ = stream.write_all(said.take().as_bytes()).await;
            }
        }
    }
}
