//! The parts of a running server, as every request and throttle can reach them.

use std::sync::Arc;

use metrics_exporter_prometheus::PrometheusHandle;
use tokio::sync::Semaphore;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    access::{Authenticator, Origins, Proxies, Throttles},
    cluster::{Cluster, Layouts},
    store::Store,
};

pub(crate) struct App {
    /// None on SQLite.
    pub(crate) cluster: Option<Arc<Cluster>>,
    pub(crate) authenticator: Authenticator,
    pub(crate) layouts: Layouts,
    pub(crate) store: Store,
    pub(crate) origins: Origins,
    pub(crate) proxies: Proxies,
    pub(crate) throttles: Throttles,
    pub(crate) admin_uploads: Arc<Semaphore>,
    pub(crate) owner_uploads: Arc<Semaphore>,
    pub(crate) backups: Arc<Semaphore>,
    pub(crate) metrics: PrometheusHandle,
    pub(crate) connections: TaskTracker,
    pub(crate) stopping: CancellationToken,
}
