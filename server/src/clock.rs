//! The time of day.

use std::time::{SystemTime, UNIX_EPOCH};

/// In seconds since 1970.
pub(crate) fn unix_time() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}
