//! WiThrottle, which modellers' phone apps and hand-held throttles speak.
//!
//! Each paired throttle gets an ordinary WebSocket to the node that runs its layout, and this module only translates. So
//! roles, rates, bans, quotas, sleep and the rule for lost drivers are those of any socket, on any node.
//!
//! A `connection` joins a throttle's `lines` to its `layout_socket`, through a `translator` that does no I/O.

mod addresses;
mod club_room;
mod connection;
mod context;
mod credential;
mod display;
mod engines;
mod layout_socket;
mod lines;
mod mirror;
mod pending;
mod syntax;
mod translator;

use std::{sync::Arc, time::Duration};

pub(crate) use credential::{admit, new_code};
use highball_protocol::{Code, Problem, limits};
use tokio::{io::AsyncWriteExt, net::TcpListener, sync::Semaphore};

use crate::app::App;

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
    let places = Arc::new(Semaphore::new(limits::THROTTLES));
    let full = |_| Problem::new(Code::TooMany, format!("this server takes {} throttles at most", limits::THROTTLES));
    while let Some(accepted) = app.stopping.run_until_cancelled(listener.accept()).await {
        let Ok((mut stream, peer)) = accepted.inspect_err(|error| tracing::warn!(%error, "cannot accept a throttle"))
        else {
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let of_address = app.authenticator.admit_throttle_connection(peer.ip().into());
        match of_address.and_then(|it| Ok([it, places.clone().try_acquire_owned().map_err(full)?])) {
            Ok(permits) => {
                let served = connection::run(app.clone(), stream, peer.ip());
                app.connections.spawn(async move {
                    let _permits = permits;
                    served.await;
                });
            }
            Err(refusal) => {
                let mut out = syntax::OutgoingLines::default();
                out.line(syntax::VERSION).alert(&refusal.detail);
                let _ = stream.write_all(out.take().as_bytes()).await;
            }
        }
    }
}
