//! Who is let in, and how much they may ask: authentication, rate limits, origins and proxies.

mod authenticator;
mod caller;
mod devices;
pub(crate) mod links;
mod origins;
mod proxies;
mod rate_limits;
mod throttles;

pub(crate) use authenticator::{AdminToken, Authenticator};
pub(crate) use caller::Caller;
pub(crate) use origins::{Origins, from_this_machine, parse_origin};
pub(crate) use proxies::{Proxies, parse_network};
pub(crate) use rate_limits::limiter;
pub(crate) use throttles::{Throttles, VOUCHER};
