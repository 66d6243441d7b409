//! What a layout has of signals, routes and the fast clock. Commands change them.

use highball_protocol::signalling::{Clock, Route, SignalState};

use crate::{Error, Layout};

impl Layout {
    /// Every signal with its aspect, in the order of their ids.
    pub async fn signals(&self) -> Result<Vec<SignalState>, Error> {
        self.get(&["signals"]).await
    }

    /// The routes that are set, in the order of their ids.
    pub async fn routes(&self) -> Result<Vec<Route>, Error> {
        self.get(&["routes"]).await
    }

    /// What the fast clock reads, and its rate, if the layout has one.
    pub async fn clock(&self) -> Result<Option<Clock>, Error> {
        self.get(&["clock"]).await
    }
}
