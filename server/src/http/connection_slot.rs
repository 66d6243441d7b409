//! Counts a connection against the server's limit and its address's.

use std::{net::IpAddr, sync::Arc};

use axum::http::HeaderMap;
use parking_lot::Mutex;
use tokio::{
    net::TcpStream,
    sync::{OwnedSemaphorePermit, Semaphore},
};

use crate::{access::Caller, app::App, identity::Address};

/// It travels with each request, so that a WebSocket can keep it.
pub(crate) struct ConnectionSlot {
    peer: IpAddr,
    _of_server: OwnedSemaphorePermit,
    of_address: Mutex<Option<OwnedSemaphorePermit>>,
}

impl ConnectionSlot {
    /// A proxy, and this machine itself, speak for many, so their connections are counted only after the hello.
    pub(super) fn take(app: &App, slots: &Arc<Semaphore>, stream: &TcpStream, peer: IpAddr) -> Option<Arc<Self>> {
        let is_counted = !app.proxies.trusts(peer) && stream.local_addr().ok()?.ip() != peer;
        let of_address = is_counted.then(|| app.authenticator.admit_connection(peer.into())).transpose().ok()?;
        let _of_server = slots.clone().try_acquire_owned().ok()?;
        Some(Arc::new(Self { peer, _of_server, of_address: of_address.into() }))
    }

    pub(crate) fn address(&self, app: &App, request: &HeaderMap) -> Address {
        let passed_on = app.cluster.as_ref().and_then(|cluster| cluster.passed_on(request).ok()?);
        passed_on.unwrap_or_else(|| app.proxies.client(self.peer, request))
    }

    /// The administrator's connections stop counting against their address.
    pub(crate) fn note(&self, caller: &Caller) {
        if caller.is_administrator() {
            self.exempt();
        }
    }

    /// So do another node's.
    pub(crate) fn exempt(&self) {
        self.of_address.lock().take();
    }
}
