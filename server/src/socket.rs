//! The server's end of a WebSocket. tungstenite reads; all writing goes through an [`Outbox`], as shared, ready-framed bytes.

pub(crate) mod encode;
mod goodbye;
mod outbox;
pub(crate) mod reader;
mod tcp_options;

pub(crate) use goodbye::Goodbye;
pub(crate) use outbox::{Outbox, OutboxEvent, Outgoing};
pub(crate) use reader::Reader;
pub(crate) use tcp_options::tune;
