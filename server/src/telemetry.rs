//! The names and meanings of the Prometheus metrics.

use std::time::SystemTime;

use anyhow::Context;
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};

/// Makes a constant of each name, and a function that describes them all.
macro_rules! metrics_table {
    ($($constant:ident: $describe:ident($name:literal, $help:literal);)*) => {
        $(pub(crate) const $constant: &str = $name;)*

        fn describe_all() {
            $(metrics::$describe!($name, $help);)*
        }
    };
}

metrics_table! {
    LAYOUTS: describe_gauge("highball_layouts", "Layouts that this node runs");
    DAMAGED: describe_gauge("highball_layouts_damaged", "Layouts that cannot be loaded from the database");
    SOCKETS: describe_gauge("highball_sockets", "Open WebSockets");
    THROTTLES: describe_gauge("highball_throttles", "Open WiThrottle connections, paired or not");
    REPLY_BYTES: describe_gauge("highball_reply_bytes", "Memory held by large replies and welcomes");
    REQUESTS: describe_counter("highball_http_requests_total", "HTTP requests, by route and status");
    COMMANDS: describe_counter("highball_commands_total", "Commands and other changes, by outcome");
    FRAMES_SENT: describe_counter("highball_frames_sent_total", "Frames handed to sockets");
    FRAMES_MISSED: describe_counter("highball_frames_missed_total", "Frames that slow clients were not sent");
    RELOADS: describe_counter("highball_layout_reloads_total", "Layouts reloaded after a failed commit or a panic");
    DATABASE_UP: describe_gauge("highball_database_up",
        "1 if the database can be read and written, and this node's lease holds");
    NODES: describe_gauge("highball_nodes", "Nodes on the same PostgreSQL database, with this one");
    COMMIT_FAILURES: describe_counter("highball_commit_failures_total",
        "Commits that failed, or whose answer was lost");
    BACKUP_FAILURES: describe_counter("highball_backup_failures_total", "Daily backups that could not be made");
    TAKEOVERS: describe_counter("highball_takeovers_total", "Layouts that this node took when they had no owner");
    LEASES_LOST: describe_counter("highball_leases_lost_total", "Times that other nodes took this one for dead");
    RELAY_FAILURES: describe_counter("highball_relay_failures_total",
        "Requests that could not be passed to their layout's owner");
    TICK_SECONDS: describe_histogram("highball_tick_seconds", "Time to step a layout and send its frame");
    TICK_LATENESS: describe_histogram("highball_tick_lateness_seconds",
        "Time from when a tick was due to when it began");
    COMMIT_SECONDS: describe_histogram("highball_commit_seconds", "Time for one database transaction");
    // The usual name, so that stock dashboards find it.
    STARTED: describe_gauge("process_start_time_seconds", "When this process started, in Unix time");
}

const BUCKETS_IN_SECONDS: &[f64] = &[0.0001, 0.0003, 0.001, 0.003, 0.01, 0.033, 0.1, 0.3, 1.0, 3.0];

pub(crate) fn start_metrics() -> anyhow::Result<PrometheusHandle> {
    let recorder = PrometheusBuilder::new().set_buckets(BUCKETS_IN_SECONDS)?;
    let handle = recorder.install_recorder().context("cannot start the metrics")?;
    describe_all();
    start_series();
    Ok(handle)
}

/// Prometheus sees no increase in a series that first appears with 1, so an alert would miss the first failure.
fn start_series() {
    let failures = [COMMIT_FAILURES, BACKUP_FAILURES, RELAY_FAILURES];
    for name in failures.into_iter().chain([FRAMES_SENT, FRAMES_MISSED, RELOADS, TAKEOVERS, LEASES_LOST]) {
        metrics::counter!(name).increment(0);
    }
    for name in [TICK_SECONDS, TICK_LATENESS, COMMIT_SECONDS] {
        let _ = metrics::histogram!(name);
    }
    for name in [REPLY_BYTES, DAMAGED, SOCKETS, THROTTLES] {
        metrics::gauge!(name).set(0);
    }
    metrics::gauge!(NODES).set(1);
    metrics::gauge!(STARTED).set(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
}

/// In Prometheus's text format.
pub(crate) fn render(metrics: &PrometheusHandle) -> String {
    #[cfg(target_os = "linux")]
    if let metrics_process::collector::Metrics {
        cpu_seconds_total: Some(cpu),
        resident_memory_bytes: Some(bytes),
        ..
    } = metrics_process::collector::collect()
    {
        metrics::gauge!("process_resident_memory_bytes").set(bytes as f64);
        // The `metrics` crate's counters are whole numbers, which CPU time is not.
        return metrics.render()
            + &format!("# TYPE process_cpu_seconds_total counter\nprocess_cpu_seconds_total {cpu}\n");
    }
    metrics.render()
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
