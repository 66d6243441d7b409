//! The backups that a server makes of its own SQLite file, in `backups` beside it: one a day, and one before each migration.

mod copy;

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use anyhow::{Context, ensure};
use highball_protocol::limits;
use tokio::time::sleep;

use super::{Store, database::Database, health};
use crate::telemetry;

const INTERVAL: Duration = Duration::from_secs(24 * 3600);
/// How often to look whether one is due, which is also how soon one that has failed is tried again.
const LOOK_INTERVAL: Duration = Duration::from_secs(3600);
/// A daily backup leaves room for the database to grow by its own size, and by this.
const SPARE_BYTES: u64 = 16 << 20;
/// To make that room, the oldest go, but never the last so many.
const FEWEST_KEPT: usize = 2;

pub(super) struct Backups {
    database: Database,
    file: PathBuf,
    folder: PathBuf,
    /// What their names begin and end with. Databases can share the folder.
    prefix: String,
    suffix: String,
}

impl Store {
    /// Does nothing on PostgreSQL. A new database has nothing to lose yet, so its first backup waits for a while.
    pub(crate) async fn keep_backing_up(self, is_new: bool) {
        let Some(backups) = Backups::of(&self.database) else { return };
        if is_new {
            sleep(LOOK_INTERVAL).await;
        }
        while !self.readers.is_closed() {
            if let Err(error) = backups.make_daily(SystemTime::now()).await {
                metrics::counter!(telemetry::BACKUP_FAILURES).increment(1);
                tracing::error!("cannot make the daily backup, and will try again in an hour: {error:#}");
            }
            sleep(LOOK_INTERVAL).await;
        }
    }
}

impl Backups {
    pub(super) fn of(database: &Database) -> Option<Self> {
        let file = std::path::absolute(database.file()?).ok()?;
        Some(Self {
            database: database.clone(),
            folder: file.with_file_name("backups"),
            prefix: format!("{}-", file.file_stem()?.display()),
            suffix: file.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default(),
            file,
        })
    }

    /// There is one for each schema, so a migration that fails at every start pushes out no other.
    pub(super) async fn make_before_migration(&self, schema: i64) -> anyhow::Result<()> {
        self.make(&format!("schema-{schema}")).await?;
        let all = self.list(|label| label.strip_prefix("schema-")?.parse::<i64>().ok().filter(|&it| it <= schema));
        remove(&all[..all.len().saturating_sub(limits::MIGRATION_BACKUPS)]).await
    }

    async fn make_daily(&self, now: SystemTime) -> anyhow::Result<()> {
        // One from the future was made while the clock was wrong. It must not put this one off.
        let all = self.list(time_of);
        if all.iter().any(|(time, _)| now.duration_since(*time).is_ok_and(|age| age < INTERVAL)) {
            return Ok(());
        }
        self.clear_drafts()?;
        let needed = 2 * health::file_sizes(&self.file).iter().sum::<u64>() + SPARE_BYTES;
        let free = health::free_bytes(&self.folder).or_else(|| health::free_bytes(&self.file)).unwrap_or(u64::MAX);
        let sizes = Vec::from_iter(all.iter().map(|(_, path)| path.metadata().map_or(0, |file| file.len())));
        let (early, rest) = all.split_at(in_the_way(&sizes, free, needed)?);
        if !early.is_empty() {
            tracing::warn!(count = early.len(), "the disk is nearly full, so the oldest backups make room");
            remove(early).await?;
        }
        self.make(&label_of(now)).await?;
        // By count and only after a success, so that failures never use up the good ones.
        remove(&rest[..(rest.len() + 1).saturating_sub(limits::DAILY_BACKUPS)]).await
    }

    /// The file appears whole or not at all.
    async fn make(&self, label: &str) -> anyhow::Result<()> {
        let (file, draft) = (self.path(label), self.drafts().join("backup"));
        let made = async {
            self.clear_drafts()?;
            make_private_folder(&self.drafts())?;
            self.database.back_up(&draft).await?;
            fs::rename(&draft, &file)?;
            // Or a power cut could undo the renaming, and keep the deleting that follows.
            #[cfg(unix)]
            tokio::fs::File::open(&self.folder).await?.sync_all().await?;
            anyhow::Ok(())
        }
        .await;
        let _ = self.clear_drafts();
        made.with_context(|| format!("cannot write {}", file.display()))?;
        tracing::info!(file = %file.display(), "backup made");
        Ok(())
    }

    fn path(&self, label: &str) -> PathBuf {
        self.folder.join(format!("{}{label}{}", self.prefix, self.suffix))
    }

    /// A folder, so that all that a killed server has left can be told from what others put beside the backups.
    fn drafts(&self) -> PathBuf {
        self.path("unfinished")
    }

    fn clear_drafts(&self) -> io::Result<()> {
        if self.drafts().is_dir() { fs::remove_dir_all(self.drafts()) } else { Ok(()) }
    }

    /// Those whose labels can be read, in the order of what they say.
    fn list<T: Ord>(&self, read: impl Fn(&str) -> Option<T>) -> Vec<(T, PathBuf)> {
        let labelled = |file: fs::DirEntry| {
            let name = file.file_name().into_string().ok()?;
            Some((read(name.strip_prefix(&self.prefix)?.strip_suffix(&self.suffix)?)?, file.path()))
        };
        let mut all = Vec::from_iter(fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(labelled));
        all.sort();
        all
    }
}

/// How many of the oldest backups have to go before there is room for another. None goes in vain.
fn in_the_way(sizes: &[u64], free: u64, needed: u64) -> anyhow::Result<usize> {
    let room_without = |count: usize| free.saturating_add(sizes[..count].iter().sum());
    let most = sizes.len().saturating_sub(FEWEST_KEPT);
    ensure!(room_without(most) >= needed, "the disk has {} MiB free, and it needs {}", free >> 20, needed >> 20);
    Ok((0..most).find(|&count| room_without(count) >= needed).unwrap_or(most))
}

async fn remove<T>(files: &[(T, PathBuf)]) -> anyhow::Result<()> {
    for (_, file) in files {
        tokio::fs::remove_file(file).await.with_context(|| format!("cannot delete {}", file.display()))?;
    }
    Ok(())
}

fn make_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Such as `20270314-040000`, in UTC.
fn label_of(time: SystemTime) -> String {
    humantime::format_rfc3339_seconds(time).to_string().replace(['-', ':', 'Z'], "").replace('T', "-")
}

fn time_of(label: &str) -> Option<SystemTime> {
    let [year, month, day, hour, minute, second] = [0..4, 4..6, 6..8, 9..11, 11..13, 13..15].map(|at| label.get(at));
    let text = format!("{}-{}-{}T{}:{}:{}Z", year?, month?, day?, hour?, minute?, second?);
    humantime::parse_rfc3339(&text).ok().filter(|&time| label_of(time) == label)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_make_room_only_if_that_is_enough() {
        let going = |free| in_the_way(&[10, 20, 30, 40, 50], free, 100).ok();
        assert_eq!([100, 99, 70, 69, 40, 39].map(going), [Some(0), Some(1), Some(2), Some(3), Some(3), None]);
        assert_eq!([in_the_way(&[], 100, 100).ok(), in_the_way(&[500, 500], 99, 100).ok()], [Some(0), None]);
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn there_is_one_a_day_and_the_oldest_go() {
        let folder = tempfile::tempdir().unwrap();
        let database = Database::in_file(&folder.path().join("club.db"));
        let (store, backups) = (Store::open(&database).await.unwrap(), Backups::of(&database).unwrap());
        let start = time_of("20270301-040000").unwrap();
        for half_days in 0..32 {
            backups.make_daily(start + INTERVAL / 2 * half_days).await.unwrap();
        }
        let labels = backups.list(|label| Some(label.to_owned())).into_iter().map(|(label, _)| label);
        assert_eq!(Vec::from_iter(labels), Vec::from_iter((3..=16).map(|day| format!("202703{day:02}-040000"))));
        store.close().await;
    }
}
