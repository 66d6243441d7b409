//! The one error type of the library.

use highball_protocol::{Code, MemberToken, Problem};

/// Why a request, a command or a session failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An address, a token or an id is unusable. Nothing was sent.
    #[error("{0}")]
    Invalid(String),
    /// The server said no.
    #[error("{problem}")]
    #[non_exhaustive]
    Refused {
        /// Why.
        problem: Box<Problem>,
        /// Every fault of a refused layout.
        problems: Vec<Problem>,
    },
    /// The server could not be reached, or the connection was lost.
    #[error("{0}")]
    Connection(String),
    /// The answer is not one that a Highball server gives.
    #[error("{0}")]
    Protocol(String),
    /// A command had no reply in time and will not be sent again. It may or may not have been carried out.
    #[error("the server did not answer in time, so the command may or may not have been carried out")]
    Unanswered,
    /// The server went silent while the token was being replaced. If the old one no longer works, this is the new one.
    #[error("the server did not answer, so the token may or may not have been replaced")]
    UnconfirmedToken(MemberToken),
    /// Too many of the session's commands await their replies. This one was not sent.
    #[error("too many commands are waiting for the server")]
    Backlog,
    /// What was being downloaded could not be written.
    #[error("cannot write the download: {0}")]
    Unwritable(String),
}

impl Error {
    /// The server's code, if this is a refusal.
    pub fn code(&self) -> Option<&Code> {
        match self {
            Self::Refused { problem, .. } => Some(&problem.code),
            _ => None,
        }
    }

    pub(crate) fn refused(problem: Problem) -> Self {
        Self::Refused { problem: Box::new(problem), problems: Vec::new() }
    }

    pub(crate) fn unreadable(reason: impl std::fmt::Display) -> Self {
        Self::Protocol(format!("cannot read the server's answer: {reason}"))
    }

    /// Whether the same request may succeed in a moment.
    pub(crate) fn is_transient(&self) -> bool {
        matches!(self, Self::Connection(_)) || matches!(self.code(), Some(Code::Unavailable | Code::RateLimited))
    }
}
