//! The Highball server. Internal: what is promised is its flags, routes and messages, not this library.
//!
//! A request arrives in `http`, where `access` finds out who sent it and `cluster` finds its layout. In `layout`, a task
//! applies it to the layout's state, has the change committed to the `store`, and broadcasts it to each `socket`.
//! `withrottle` turns a throttle into one more socket.
//!
//! Each module uses only those after it: `startup`, `http`, `withrottle`, `app`, `access`, `cluster`, `store`, `layout`,
//! `socket`, `background`, `identity`, `telemetry`, `clock`.

mod access;
mod app;
mod background;
mod clock;
mod cluster;
#[cfg(test)]
mod fault_tests;
mod http;
mod identity;
mod layout;
mod socket;
mod startup;
mod store;
mod telemetry;
mod withrottle;

pub use startup::{Config, run};
