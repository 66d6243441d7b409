//! Where a request comes from, for limits and bans.

use std::{
    fmt,
    net::{AddrParseError, IpAddr, Ipv6Addr, SocketAddr},
    str::FromStr,
};

use axum::http::HeaderMap;
use ipnet::IpNet;

/// An IPv4 address, or the first half of an IPv6 one: a household is given all of the second half.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address(IpAddr);

impl From<IpAddr> for Address {
    fn from(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}

impl FromStr for Address {
    type Err = AddrParseError;

    fn from_str(text: &str) -> Result<Self, AddrParseError> {
        text.parse::<IpAddr>().map(Self::from)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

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
