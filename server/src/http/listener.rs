//! The accept loop. `axum::serve` has no header timeout, no limit on connections, and leaves Nagle's algorithm on.

use std::{io, pin::pin, sync::Arc, time::Duration};

use anyhow::anyhow;
use axum::Router;
use highball_protocol::limits;
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    io::AsyncWriteExt,
    net::{TcpListener, TcpSocket, TcpStream, lookup_host},
    sync::Semaphore,
};
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

use super::connection_slot::ConnectionSlot;
use crate::app::App;

/// Room for a crowd that reconnects all at once after a restart.
const BACKLOG: u32 = 4_096;
/// File descriptors that connections may not take from the database.
const SPARE_FILES: u64 = 64;
const FULL: &[u8] =
    b"HTTP/1.1 503 Service Unavailable\r\nRetry-After: 5\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";

pub(crate) async fn bind(address: &str, flag: &str) -> anyhow::Result<TcpListener> {
    let bound = async {
        let address = lookup_host(address).await?.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // A restart must not have to wait for the old connections to time out.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    bound.await.map_err(|error: io::Error| match error.kind() {
        io::ErrorKind::AddrInUse => anyhow!("{address} is already in use; stop what is there, or give another {flag}"),
        _ => anyhow!("cannot listen on {address} ({flag} takes HOST:PORT): {error}"),
    })
}

/// Accepts connections until the server is told to stop.
pub(crate) async fn serve(listener: TcpListener, router: Router, app: &App) {
    let wanted = limits::CONNECTIONS as u64 + SPARE_FILES;
    let files = rlimit::increase_nofile_limit(wanted).unwrap_or(wanted).min(wanted);
    let slots = Arc::new(Semaphore::new(files.saturating_sub(SPARE_FILES).max(1) as usize));

    while let Some(accepted) = app.stopping.run_until_cancelled(listener.accept()).await {
        match accepted.map(|(stream, peer)| (ConnectionSlot::take(app, &slots, &stream, peer.ip()), stream)) {
            Ok((Some(slot), stream)) => {
                app.connections.spawn(serve_connection(stream, slot, router.clone(), app.stopping.clone()));
            }
            Ok((None, mut stream)) => drop(stream.write_all(FULL).await),
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

async fn serve_connection(stream: TcpStream, slot: Arc<ConnectionSlot>, router: Router, stopping: CancellationToken) {
    let _ = stream.set_nodelay(true);
    // Frees the reply of a client that has stopped reading it.
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(limits::CONNECTION_SILENCE));

    let service = service_fn(|mut request: hyper::Request<_>| {
        request.extensions_mut().insert(slot.clone());
        router.clone().oneshot(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits::HEADER_TIMEOUT);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), service).with_upgrades());
    if stopping.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }
}
