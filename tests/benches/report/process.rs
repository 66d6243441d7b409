//! What Linux says that a process has used.

use std::{fs, path::Path};

pub(crate) fn thread_seconds(thread: &Path) -> f64 {
    let nanos = fs::read_to_string(thread.join("schedstat")).unwrap_or_default();
    nanos.split(' ').next().unwrap().parse().unwrap_or(0.0) / 1e9
}

/// Of its present threads.
pub(crate) fn seconds(pid: u32) -> f64 {
    fs::read_dir(format!("/proc/{pid}/task")).unwrap().map(|thread| thread_seconds(&thread.unwrap().path())).sum()
}

pub(crate) fn mebibytes(pid: u32, field: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let rest = status.split_once(&format!("{field}:")).unwrap().1;
    rest.split_whitespace().next().unwrap().parse::<f64>().unwrap() / 1024.0
}
