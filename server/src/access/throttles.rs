//! Where throttles connect, and how a node knows the sockets that it or another has opened for them.

use std::{io, net::SocketAddr};

use axum::http::{HeaderMap, HeaderName};
use highball_protocol::{Problem, withrottle::ThrottleService};
use tokio::net::TcpListener;

use super::origins::from_this_machine;
use crate::{
    identity::{Address, TokenHash},
    layout::unavailable,
};

/// Marks a socket that a node has opened for a throttle: the secret of the node that it is for, and the throttle's address.
pub(crate) const VOUCHER: HeaderName = HeaderName::from_static("highball-throttle");

pub(crate) struct Throttles {
    port: Option<u16>,
    /// The layout that is open to the local network.
    pub(crate) club_room: Option<String>,
    /// Where this node takes sockets from itself.
    pub(crate) own_address: SocketAddr,
    pub(crate) secret: String,
}

impl Throttles {
    pub(crate) fn new(
        listener: Option<&TcpListener>,
        club_room: Option<String>,
        http: SocketAddr,
        secret: String,
    ) -> io::Result<Self> {
        let port = listener.map(TcpListener::local_addr).transpose()?.map(|address| address.port());
        Ok(Self { port, club_room, own_address: from_this_machine(http), secret })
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
