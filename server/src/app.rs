//! The parts of a running server, as every request and throttle can reach them.

use std::sync::Arc;

use highball_protocol::Problem;
use metrics_exporter_prometheus::PrometheusHandle;
use tokio::sync::Semaphore;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::{
    access::{Authenticator, Caller, Origins, Proxies, Throttles},
    background::{Permits, wait_for_permit},
    cluster::{Cluster, Layouts},
    layout::Layout,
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

impl App {
    /// Building a world takes much memory, so only a few are built at once.
    pub(crate) async fn permits_to_build(
        &self,
        caller: &Caller,
        replaces: Option<&Layout>,
    ) -> Result<Permits, Problem> {
        let of_club = caller.author.club_quota.as_ref().map(|quota| &quota.upload);
        let semaphores = match caller.is_administrator() {
            true => [None, Some(&self.admin_uploads)],
            false => [of_club.or(replaces.map(|layout| &layout.upload)), Some(&self.owner_uploads)],
        };
        let mut permits = Permits::new();
        for semaphore in semaphores.into_iter().flatten() {
            permits.push(wait_for_permit(semaphore, "other uploads").await?);
        }
        Ok(permits)
    }
}
