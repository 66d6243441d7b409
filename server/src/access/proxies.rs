//! Finds where a request comes from, when it may have passed through proxies.

use std::net::{IpAddr, SocketAddr};

use axum::http::HeaderMap;
use ipnet::IpNet;

use crate::identity::Address;

pub(crate) fn parse_network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    text.parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        .map_err(|_| "give an address or a network, such as 127.0.0.1 or 10.0.0.0/8")
}

/// The proxies whose `X-Forwarded-For` is believed.
pub(crate) struct Proxies(pub(crate) Vec<IpNet>);

impl Proxies {
    pub(crate) fn trusts(&self, address: IpAddr) -> bool {
        self.0.iter().any(|network| network.contains(&address.to_canonical()))
    }

    /// Each proxy adds its own peer on the right. So the first from the right that is no proxy is the client, and
    /// whatever stands to its left is only what the client claims.
    pub(crate) fn client(&self, peer: IpAddr, request: &HeaderMap) -> Address {
        let lines = request.get_all("x-forwarded-for").iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b',')).map(hop);
        let mut client = peer;
        while self.trusts(client)
            && let Some(Some(next)) = hops.next()
        {
            client = next;
        }
        client.into()
    }
}

/// Some proxies add the port.
fn hop(text: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(text).ok()?.trim();
    text.parse().or_else(|_| text.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
}

#[cfg(test)]
mod tests {
    use super::{HeaderMap, Proxies, parse_network};

    #[test]
    fn only_a_trusted_proxy_is_believed() {
        let proxies = Proxies(["127.0.0.1", "10.0.0.0/8"].map(|text| parse_network(text).unwrap()).into());
        for (peer, lines, client) in [
            ("192.0.2.1", &["198.51.100.7"][..], "192.0.2.1"),
            ("127.0.0.1", &[], "127.0.0.1"),
            ("::ffff:127.0.0.1", &["203.0.113.9, 198.51.100.7, 10.1.2.3"], "198.51.100.7"),
            ("127.0.0.1", &["203.0.113.9", "198.51.100.7:4711"], "198.51.100.7"),
            ("127.0.0.1", &["203.0.113.9, unknown"], "127.0.0.1"),
            ("127.0.0.1", &["[2001:db8:1:2:3:4:5:6]:80"], "2001:db8:1:2::"),
        ] {
            let headers = HeaderMap::from_iter(
                lines.iter().map(|line| ("x-forwarded-for".parse().unwrap(), line.parse().unwrap())),
            );
            assert_eq!(proxies.client(peer.parse().unwrap(), &headers).to_string(), client, "{peer} {lines:?}");
        }
    }
}
