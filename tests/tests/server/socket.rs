//! WebSockets.

mod areas;
mod messages;
mod slow_clients;
