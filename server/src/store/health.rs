//! Whether the database can be read and written. While all is well, asking writes nothing.

use std::{
    path::Path,
    sync::atomic::Ordering,
    time::{Duration, Instant},
};

use super::{Store, database::sql, error::Error};
use crate::identity;

/// With less than this, a disk is as good as full.
const LEAST_ROOM: u64 = 256 << 10;
/// Anybody may ask, so this is how often a write is tried at most.
const TRIAL_INTERVAL: Duration = Duration::from_millis(250);

impl Store {
    pub(crate) async fn ping(&self) -> Result<(), Error> {
        sql("SELECT 1 FROM settings LIMIT 1").finds_any(&mut self.reader().await?).await?;
        if self.database.file().is_some_and(is_full) {
            return Err(Error::Unwritable);
        }
        // That sees neither a quota nor PostgreSQL's disk. So once a write has failed, only one that works says that it is over.
        let has_failed = &self.writer.has_failed;
        let mut last_trial = self.last_trial.lock().await;
        if has_failed.load(Ordering::Relaxed) && last_trial.is_none_or(|last| last.elapsed() >= TRIAL_INTERVAL) {
            *last_trial = Some(Instant::now());
            self.set_setting("trial", &identity::new_id()).await?;
            has_failed.store(false, Ordering::Relaxed);
        }
        if has_failed.load(Ordering::Relaxed) { Err(Error::Unwritable) } else { Ok(()) }
    }
}

fn is_full(database: &Path) -> bool {
    free_bytes(database).is_some_and(|free| free < LEAST_ROOM)
        || largest_file().saturating_sub(file_sizes(database).into_iter().max().unwrap_or(0)) < LEAST_ROOM
}

/// Of a SQLite file and of its write-ahead log.
pub(super) fn file_sizes(database: &Path) -> [u64; 2] {
    ["", "-wal"].map(|suffix| {
        let mut path = database.canonicalize().unwrap_or_else(|_| database.to_owned()).into_os_string();
        path.push(suffix);
        Path::new(&path).metadata().map_or(0, |file| file.len())
    })
}

/// On the disk that holds a path, if the system says.
#[cfg(target_os = "linux")]
pub(super) fn free_bytes(path: &Path) -> Option<u64> {
    // Some file systems report no size at all.
    let disk = rustix::fs::statvfs(path).ok().filter(|disk| disk.f_blocks > 0)?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}

#[cfg(not(target_os = "linux"))]
pub(super) fn free_bytes(_: &Path) -> Option<u64> {
    None
}

/// What `ulimit -f` allows.
fn largest_file() -> u64 {
    #[cfg(unix)]
    if let Ok((limit, _)) = rlimit::Resource::FSIZE.get() {
        return limit;
    }
    u64::MAX
}
