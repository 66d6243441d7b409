//! Limits how many worlds are built at once, and other work that takes much memory.

use std::sync::Arc;

use highball_protocol::{Code, Problem, limits};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use crate::{access::Caller, app::App, background::Permits, layout::Layout};

/// Building a world takes much memory, so only a few are built at once.
pub(super) async fn permits_to_build(
    app: &App,
    caller: &Caller,
    replaces: Option<&Layout>,
) -> Result<Permits, Problem> {
    let semaphores = match caller.is_administrator() {
        true => [None, Some(&app.admin_uploads)],
        false => {
            let own = caller.author.club_quota.as_ref().map(|quota| &quota.upload);
            [own.or(replaces.map(|layout| &layout.upload)), Some(&app.owner_uploads)]
        }
    };
    let mut permits = Permits::new();
    for semaphore in semaphores.into_iter().flatten() {
        permits.push(wait_for_permit(semaphore, "other uploads").await?);
    }
    Ok(permits)
}

pub(super) async fn wait_for_permit(semaphore: &Arc<Semaphore>, others: &str) -> Result<OwnedSemaphorePermit, Problem> {
    let permit = timeout(limits::QUEUE_TIMEOUT, semaphore.clone().acquire_owned()).await.ok().and_then(Result::ok);
    permit.ok_or_else(|| Problem::new(Code::Unavailable, format!("the server is busy with {others}; try again")))
}
