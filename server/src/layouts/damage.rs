//! Counts the layouts that cannot be loaded, for the host's monitoring.

use crate::telemetry;

/// One layout is counted for as long as its task holds this.
pub(super) struct Damage(());

impl Damage {
    pub(super) fn new() -> Self {
        metrics::gauge!(telemetry::DAMAGED).increment(1);
        Self(())
    }
}

impl Drop for Damage {
    fn drop(&mut self) {
        metrics::gauge!(telemetry::DAMAGED).decrement(1);
    }
}
