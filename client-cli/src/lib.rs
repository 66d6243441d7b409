//! A client for Highball, a shared model railway server. It runs on tokio.
//!
//! A [`Client`] stands for one token on one server, and a [`Layout`] makes REST requests about one layout there.
//! [`Layout::join`] opens a [`Session`]: a WebSocket that reconnects by itself. A [`Mirror`] folds a session's
//! [`Update`]s into the present state.
//!
//! ```no_run
//! use highball_client::protocol::{Command, FrameFormat};
//! use highball_client::{Client, Error, Mirror};
//!
//! async fn drive(token: &str) -> Result<(), Error> {
//!     let client = Client::new("http://127.0.0.1:8080", token)?;
//!     let mut session = client.layout("timesaver").join(FrameFormat::Packed).await?;
//!     session.send(Command::Throttle { train: "goods".into(), speed: 5.0 }).await?;
//!
//!     let mut mirror = Mirror::default();
//!     while mirror.train("goods").is_none_or(|train| train.blocked.is_none()) {
//!         mirror.apply(&session.next().await?);
//!     }
//!     session.close().await;
//!     Ok(())
//! }
//! ```

#![warn(missing_docs)]

mod client;
mod clubs;
mod error;
mod http;
mod layout;
mod mirror;
mod retry;
mod session;
mod transport;
mod upload;

pub use client::Client;
pub use error::Error;
pub use highball_protocol as protocol;
pub use layout::Layout;
pub use mirror::Mirror;
pub use session::{Session, Update};
pub use upload::Upload;
