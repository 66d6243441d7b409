//! How the store fails.

use std::io;

use highball_protocol::{Code, Problem};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{0}")]
    Database(sqlx::Error),
    #[error("cannot reach the database: {0}")]
    Unreachable(String),
    #[error("the layout is no longer this node's")]
    NotOwner,
    #[error("the database has been closed")]
    Closed,
    #[error("a large write stalled for so long that it was given up")]
    Expired,
    #[error("the disk is full, or the database refuses writes")]
    Unwritable,
    #[error("the save point {0} is damaged in the database; choose another")]
    DamagedSavePoint(String),
    #[error("{0}")]
    Io(#[from] io::Error),
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        match error {
            sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut => Self::Unreachable(error.to_string()),
            error => Self::Database(error),
        }
    }
}

/// The cause is for the host's log, not for clients.
impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        tracing::error!(%error, "the database failed");
        match error {
            Error::DamagedSavePoint(_) => Problem::new(Code::LayoutDamaged, error.to_string()),
            _ => Problem::new(Code::Unavailable, "the database is not answering; try again"),
        }
    }
}
