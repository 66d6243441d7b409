//! Where the server is reached, and which pages may connect to it.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use anyhow::{Context, ensure};
use axum::http::{HeaderMap, HeaderValue, Uri, header};
use highball_protocol::{Code, Problem};

/// Puts an origin in the form that browsers send: lower case, with no default port and no slash.
pub(crate) fn parse_origin(text: &str) -> Result<String, &'static str> {
    const EXPECTED: &str = "an origin is a scheme and a host with no path, such as https://club.example";
    let uri: Uri = text.trim().to_ascii_lowercase().parse().map_err(|_| EXPECTED)?;
    let (Some(scheme), Some(host), "/", None) = (uri.scheme_str(), uri.host(), uri.path(), uri.query()) else {
        return Err(EXPECTED);
    };
    let port = uri.port_u16().filter(|&port| !matches!((scheme, port), ("http", 80) | ("https", 443)));
    let port = port.map(|port| format!(":{port}")).unwrap_or_default();
    Ok(format!("{scheme}://{host}{port}"))
}

pub(crate) struct Origins {
    /// What links begin with, if the host has said, or has asked to share.
    pub(crate) public: Option<String>,
    /// Besides the server's own.
    pub(crate) others: Vec<HeaderValue>,
}

impl Origins {
    pub(crate) fn new(
        public_url: Option<&String>,
        allowed: &[String],
        is_shared: bool,
        listening: SocketAddr,
    ) -> anyhow::Result<Self> {
        let public = match public_url {
            None if is_shared => Some(format!("http://{}", on_local_network(listening)?)),
            given => given.cloned(),
        };
        let others = allowed.iter().chain(public_url).map(|origin| origin.parse());
        Ok(Self { public, others: others.collect::<Result<_, _>>()? })
    }

    /// Only browsers send an origin, so a request without one passes.
    pub(crate) fn require_allowed(&self, request: &HeaderMap) -> Result<(), Problem> {
        if request
            .get(header::ORIGIN)
            .is_none_or(|origin| self.others.contains(origin) || own_origin(request).is_some())
        {
            return Ok(());
        }
        let detail = "pages from this origin may not connect; the host can allow them with --allow-origin";
        Err(Problem::new(Code::ForbiddenOrigin, detail))
    }

    /// What a link for this caller begins with: failing all else, the address by which they came.
    pub(crate) fn public_url(&self, request: &HeaderMap) -> String {
        let by_host = || format!("http://{}", text(request, header::HOST).unwrap_or("localhost"));
        self.public.clone().or_else(|| own_origin(request).map(str::to_owned)).unwrap_or_else(by_host)
    }
}

fn text(request: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    request.get(name)?.to_str().ok()
}

/// The origin of a request from this server's own page. Unlike `Host`, it has the scheme.
fn own_origin(request: &HeaderMap) -> Option<&str> {
    let origin = text(request, header::ORIGIN)?;
    origin.split_once("://")?.1.eq_ignore_ascii_case(text(request, header::HOST)?).then_some(origin)
}

pub(crate) fn from_this_machine(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    address
}

fn on_local_network(listening: SocketAddr) -> anyhow::Result<SocketAddr> {
    ensure!(!listening.ip().is_loopback(), "--share needs a --listen that other machines can reach, or --public-url");
    if !listening.ip().is_unspecified() {
        return Ok(listening);
    }
    let interfaces = if_addrs::get_if_addrs().context("cannot list this machine's addresses")?;
    let best = likeliest(interfaces.iter().filter(|interface| interface.is_oper_up()).map(if_addrs::Interface::ip));
    Ok(SocketAddr::new(best.context("--share found no local network; give --public-url")?, listening.port()))
}

/// The address that a phone in the same room most likely reaches. Home routers hand out 192.168 or 10, while 172 is
/// usually a container's bridge.
fn likeliest(addresses: impl Iterator<Item = IpAddr>) -> Option<IpAddr> {
    let rank = |address: &IpAddr| match address {
        IpAddr::V4(address) if address.is_loopback() || address.is_link_local() => None,
        IpAddr::V4(address) => {
            Some((!address.is_private(), [192, 10, 172].iter().position(|&it| it == address.octets()[0])))
        }
        IpAddr::V6(_) => None,
    };
    addresses.filter(|address| rank(address).is_some()).min_by_key(rank)
}

#[cfg(test)]
mod tests {
    use super::{likeliest, parse_origin};

    #[test]
    fn a_home_network_is_preferred_to_a_containers_bridge() {
        let best = |all: &[&str]| likeliest(all.iter().map(|text| text.parse().unwrap())).map(|it| it.to_string());
        assert_eq!(best(&["127.0.0.1", "172.17.0.1", "192.0.2.9", "192.168.1.7", "10.8.0.2"]).unwrap(), "192.168.1.7");
        assert_eq!(best(&["127.0.0.1", "169.254.0.3", "::1"]), None);
    }

    #[test]
    fn an_origin_is_put_as_a_browser_sends_it() {
        assert_eq!(parse_origin("HTTPS://Club.Example:443/").unwrap(), "https://club.example");
        assert_eq!(parse_origin(" http://localhost:5173").unwrap(), "http://localhost:5173");
        for wrong in ["club.example", "*", "https://club.example/layouts", ""] {
            assert!(parse_origin(wrong).is_err(), "{wrong}");
        }
    }
}
