//! The names and meanings of the Prometheus metrics.

use std::time::SystemTime;

use anyhow::Context;
use metrics::{describe_counter, describe_gauge, describe_histogram};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};

pub(crate) const LAYOUTS: &str = "highball_layouts";
pub(crate) const DAMAGED: &str = "highball_layouts_damaged";
pub(crate) const SOCKETS: &str = "highball_sockets";
pub(crate) const THROTTLES: &str = "highball_throttles";
pub(crate) const REPLY_BYTES: &str = "highball_reply_bytes";
pub(crate) const REQUESTS: &str = "highball_http_requests_total";
pub(crate) const COMMANDS: &str = "highball_commands_total";
pub(crate) const FRAMES_SENT: &str = "highball_frames_sent_total";
pub(crate) const FRAMES_MISSED: &str = "highball_frames_missed_total";
pub(crate) const RELOADS: &str = "highball_layout_reloads_total";
pub(crate) const DATABASE_UP: &str = "highball_database_up";
pub(crate) const COMMIT_FAILURES: &str = "highball_commit_failures_total";
pub(crate) const BACKUP_FAILURES: &str = "highball_backup_failures_total";
pub(crate) const NODES: &str = "highball_nodes";
pub(crate) const TAKEOVERS: &str = "highball_takeovers_total";
pub(crate) const LEASES_LOST: &str = "highball_leases_lost_total";
pub(crate) const RELAY_FAILURES: &str = "highball_relay_failures_total";
pub(crate) const TICK_SECONDS: &str = "highball_tick_seconds";
pub(crate) const TICK_LATENESS: &str = "highball_tick_lateness_seconds";
pub(crate) const COMMIT_SECONDS: &str = "highball_commit_seconds";

/// The usual name, so that stock dashboards find it.
const STARTED: &str = "process_start_time_seconds";

const BUCKETS_IN_SECONDS: &[f64] = &[0.0001, 0.0003, 0.001, 0.003, 0.01, 0.033, 0.1, 0.3, 1.0, 3.0];

pub(crate) fn start_metrics() -> anyhow::Result<PrometheusHandle> {
    let recorder = PrometheusBuilder::new().set_buckets(BUCKETS_IN_SECONDS)?;
    let handle = recorder.install_recorder().context("cannot start the metrics")?;
    describe_gauge!(LAYOUTS, "Layouts that this node runs");
    describe_gauge!(DAMAGED, "Layouts that cannot be loaded from the database");
    describe_gauge!(SOCKETS, "Open WebSockets");
    describe_gauge!(THROTTLES, "Open WiThrottle connections, paired or not");
    describe_gauge!(REPLY_BYTES, "Memory held by large replies and welcomes");
    describe_counter!(REQUESTS, "HTTP requests, by route and status");
    describe_counter!(COMMANDS, "Commands and other changes, by outcome");
    describe_counter!(FRAMES_SENT, "Frames handed to sockets");
    describe_counter!(FRAMES_MISSED, "Frames that slow clients were not sent");
    describe_counter!(RELOADS, "Layouts reloaded after a failed commit or a panic");
    describe_gauge!(DATABASE_UP, "1 if the database can be read and written, and this node's lease holds");
    describe_gauge!(NODES, "Nodes on the same PostgreSQL database, with this one");
    describe_counter!(COMMIT_FAILURES, "Commits that failed, or whose answer was lost");
    describe_counter!(BACKUP_FAILURES, "Daily backups that could not be made");
    describe_counter!(TAKEOVERS, "Layouts that this node took when they had no owner");
    describe_counter!(LEASES_LOST, "Times that other nodes took this one for dead");
    describe_counter!(RELAY_FAILURES, "Requests that could not be passed to their layout's owner");
    describe_histogram!(TICK_SECONDS, "Time to step a layout and send its frame");
    describe_histogram!(TICK_LATENESS, "Time from when a tick was due to when it began");
    describe_histogram!(COMMIT_SECONDS, "Time for one database transaction");
    start_series();
    Ok(handle)
}

/// Prometheus sees no increase in a series that first appears with 1, so an alert would miss the first failure.
fn start_series() {
    metrics::gauge!(REPLY_BYTES).set(0);
    for name in [FRAMES_SENT, FRAMES_MISSED, RELOADS, COMMIT_FAILURES, TAKEOVERS, LEASES_LOST, RELAY_FAILURES] {
        metrics::counter!(name).increment(0);
    }
    for name in [TICK_SECONDS, TICK_LATENESS, COMMIT_SECONDS] {
        let _ = metrics::histogram!(name);
    }
    metrics::counter!(BACKUP_FAILURES).increment(0);
    metrics::gauge!(DAMAGED).set(0);
    metrics::gauge!(SOCKETS).set(0);
    metrics::gauge!(NODES).set(1);
    describe_gauge!(STARTED, "When this process started, in Unix time");
    metrics::gauge!(STARTED).set(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
}

/// The usual two figures for a process, as text. The `metrics` crate's counters are whole numbers, which CPU time is not.
#[cfg(target_os = "linux")]
pub(crate) fn process_metrics() -> String {
    let cpu = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    let pages =
        std::fs::read_to_string("/proc/self/statm").ok().and_then(|statm| statm.split(' ').nth(1)?.parse().ok());
    format!(
        "# TYPE process_cpu_seconds_total counter\nprocess_cpu_seconds_total {}.{:09}\n\
         # TYPE process_resident_memory_bytes gauge\nprocess_resident_memory_bytes {}\n",
        cpu.tv_sec,
        cpu.tv_nsec,
        pages.unwrap_or(0_usize) * rustix::param::page_size()
    )
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn process_metrics() -> String {
    String::new()
}

/// Adds one to a gauge for as long as it lives.
pub(crate) struct Counted(&'static str);

impl Counted {
    pub(crate) fn new(gauge: &'static str) -> Self {
        metrics::gauge!(gauge).increment(1);
        Self(gauge)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        metrics::gauge!(self.0).decrement(1);
    }
}
