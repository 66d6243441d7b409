//! `--club-room`: who counts as being in the room, and how their apps find the server.

use std::net::{IpAddr, SocketAddr};

use anyhow::Context;
use mdns_sd::{IfKind, IfPredicate, ServiceDaemon, ServiceInfo};

use crate::{app::App, identity};

const SERVICE: &str = "_withrottle._tcp.local.";
/// A label has 63 bytes, and one that is taken gets a number.
const LAYOUT_IN_LABEL: usize = 40;

/// A proxy's own address says nothing of where its clients are.
pub(super) fn holds(app: &App, peer: IpAddr) -> bool {
    is_local(peer) && !app.proxies.trusts(peer)
}

fn is_local(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => address.is_private() || address.is_link_local() || address.is_loopback(),
        IpAddr::V6(address) => address.is_unique_local() || address.is_unicast_link_local() || address.is_loopback(),
    }
}

/// The layout may be uploaded later, and apps can be given the address by hand, so neither lack keeps the server from starting.
pub(super) async fn open(app: &App, layout: &str, listening: SocketAddr) -> anyhow::Result<()> {
    highball_sim::check_id(layout).context("--club-room takes a layout's id")?;
    if app.store.owner(layout).await?.is_none() {
        tracing::warn!("--club-room names the layout {layout}, which does not exist yet");
    }
    if listening.ip().is_loopback() {
        tracing::warn!("only this machine can reach --withrottle {listening}, so the club room is not announced");
        return Ok(());
    }
    match announce(layout, listening) {
        Ok(daemon) => {
            let stopping = app.stopping.clone();
            app.connections.spawn(async move {
                stopping.cancelled().await;
                // It takes the announcement back, so that apps stop listing the server.
                if let Ok(stopped) = daemon.shutdown() {
                    let _ = stopped.recv_async().await;
                }
            });
        }
        Err(error) => tracing::warn!(%error, "cannot announce the club room by mDNS"),
    }
    Ok(())
}

/// Only on local networks, and by IPv4, which is all that apps look at. It follows addresses as they come and go.
fn announce(layout: &str, listening: SocketAddr) -> mdns_sd::Result<ServiceDaemon> {
    let is_served = move |address: IpAddr| listening.ip().is_unspecified() || listening.ip() == address;
    let is_announced = move |it: IpAddr| it.is_ipv4() && is_local(it) && !it.is_loopback() && is_served(it);
    let daemon = ServiceDaemon::new()?;
    daemon.disable_interface(IfKind::Predicate(IfPredicate::new(move |interface| !is_announced(interface.ip()))))?;

    let name = format!("Highball {}", &layout[..layout.len().min(LAYOUT_IN_LABEL)]);
    let host = format!("highball-{}.local.", identity::new_id());
    let service = ServiceInfo::new(SERVICE, &name, &host, (), listening.port(), &[("layout", layout)][..])?;
    daemon.register(service.enable_addr_auto())?;
    Ok(daemon)
}

#[cfg(test)]
mod tests {
    use super::is_local;

    #[test]
    fn only_addresses_that_the_internet_does_not_route_are_local() {
        for local in ["192.168.1.7", "10.0.0.2", "172.16.0.1", "169.254.0.3", "::ffff:10.0.0.2", "fd00::1", "fe80::1"] {
            assert!(is_local(local.parse().unwrap()), "{local}");
        }
        // Strangers share a carrier's 100.64.0.0/10.
        for remote in ["192.0.2.1", "172.32.0.1", "100.64.0.1", "::ffff:192.0.2.1", "2001:db8::1"] {
            assert!(!is_local(remote.parse().unwrap()), "{remote}");
        }
    }
}
