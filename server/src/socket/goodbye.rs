//! How a socket ends.

use highball_protocol::{Code, Problem};
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

/// A close code, and the reason that is sent just before it.
pub(crate) struct Goodbye {
    pub(crate) code: CloseCode,
    pub(super) reason: Option<Box<Problem>>,
}

impl Goodbye {
    /// The close code tells the client whether it is worth trying again.
    pub(crate) fn refused(reason: Problem) -> Self {
        let code = match reason.code {
            Code::Unavailable => CloseCode::Again,
            Code::TooLarge => CloseCode::Size,
            _ => CloseCode::Policy,
        };
        Self { code, reason: Some(Box::new(reason)) }
    }

    pub(crate) fn stopping() -> Self {
        Self { code: CloseCode::Away, ..Self::refused(Problem::new(Code::Unavailable, "the server is stopping")) }
    }

    pub(crate) fn plain(code: CloseCode) -> Self {
        Self { code, reason: None }
    }
}
