//! Where a request comes from, for limits and bans.

use std::{
    net::{AddrParseError, IpAddr, Ipv6Addr},
    str::FromStr,
};

use derive_more::Display;

/// An IPv4 address, or the first half of an IPv6 one: a household is given all of the second half.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display)]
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
