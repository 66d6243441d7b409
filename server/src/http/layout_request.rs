//! A request about one layout, and the ways in which its handler can read or change that layout.

use std::sync::Arc;

use axum::{
    extract::FromRequestParts,
    http::{Method, StatusCode, header, request::Parts},
    response::Response,
};
use highball_protocol::{Problem, Reply, Request, Role};
use serde::Serialize;

use super::{
    error::{ApiError, ApiResult},
    extract::{LayoutPath, Path},
    large_reply::{self, ReplyHeaders},
};
use crate::{
    access::Caller,
    app::App,
    background::{JobOwner, Permits, internal},
    identity::{self, Address},
    layout::{Layout, Order, Outcome, View},
};

/// A caller at a layout to which they belong, or a visitor to an open one; so at least a viewer of it.
pub(super) struct LayoutRequest {
    pub(super) app: Arc<App>,
    pub(super) caller: Caller,
    pub(super) id: String,
    pub(super) layout: Layout,
}

impl FromRequestParts<Arc<App>> for LayoutRequest {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> ApiResult<Self> {
        let Path(LayoutPath { id }) = Path::from_request_parts(parts, app).await?;
        let mut caller = if parts.method == Method::GET && !parts.headers.contains_key(header::AUTHORIZATION) {
            let visitor = app.authenticator.admit_visitor(&id, Address::from_request_parts(parts, app).await?).await?;
            let author = visitor.author.clone();
            app.layouts.find(&id).await?.read(move |view| view.state.members().admit(&author)).await?;
            visitor
        } else {
            Caller::from_request_parts(parts, app).await?
        };
        app.authenticator.enter(&mut caller, &id).await?;
        Ok(Self { app: app.clone(), caller, layout: app.layouts.find(&id).await?, id })
    }
}

impl LayoutRequest {
    pub(super) fn require(&self, least: Role) -> Result<(), Problem> {
        identity::require(self.caller.member(), least)
    }

    pub(super) async fn order(&self, order: Order) -> Outcome {
        self.layout.order(&self.caller.author, order).await
    }

    pub(super) async fn order_with_no_content(&self, order: Order) -> ApiResult<StatusCode> {
        Ok(self.order(order).await.map(|_| StatusCode::NO_CONTENT)?)
    }

    pub(super) async fn command(&self, sent: Request) -> ApiResult<Reply> {
        self.caller.count_command(&sent.command)?;
        Ok(Reply::new(sent.id.clone(), Ok(self.order(Order::Command(sent)).await?)))
    }

    pub(super) async fn permits_to_build(&self) -> Result<Permits, Problem> {
        self.app.permits_to_build(&self.caller, Some(&self.layout)).await
    }

    pub(super) async fn read<T: Send + 'static>(
        &self,
        look: impl FnOnce(&View) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        self.layout.read(look).await
    }

    pub(super) fn job_owner(&self) -> JobOwner<'_> {
        JobOwner::member(&self.id, &self.caller.author)
    }

    /// For a reply that may be large: `look` takes a snapshot between ticks, and `describe` works on it elsewhere.
    pub(super) async fn describe<S: Send + 'static, T: Serialize>(
        &self,
        look: impl FnOnce(&View) -> Result<S, Problem> + Send + 'static,
        describe: impl FnOnce(S) -> Result<T, Problem> + Send + 'static,
    ) -> ApiResult<Response> {
        self.large_reply(self.read(look), |seen| to_json(&describe(seen)?)).await
    }

    pub(super) async fn large_reply<S: Send + 'static>(
        &self,
        fetch: impl Future<Output = Result<S, Problem>>,
        write: impl FnOnce(S) -> Result<Vec<u8>, Problem> + Send + 'static,
    ) -> ApiResult<Response> {
        let permit = self.caller.large_reply_permit().await?;
        let job = self.job_owner().queue().await?;
        let (fetched, chunks) = (fetch.await?, self.layout.reply_chunks.clone());
        Ok(large_reply::respond(job.run(move || chunks.share(write(fetched)?)).await??, permit))
    }

    /// As [`Self::describe`], for what every page load asks for. It is described once for all who ask for it by this name,
    /// until `is_same` finds a change; and it can be compressed and revalidated.
    pub(super) async fn describe_once<S: Send + Sync + 'static, T: Serialize>(
        &self,
        name: &'static str,
        wanted: ReplyHeaders,
        look: fn(&View) -> Result<S, Problem>,
        is_same: fn(&S, &S) -> bool,
        describe: impl FnOnce(&S) -> T + Send + 'static,
    ) -> ApiResult<Response> {
        let (permit, write) = (self.caller.large_reply_permit().await?, |seen: &S| to_json(&describe(seen)));
        let reply =
            self.layout.reply_cache.get((name, wanted.encoding), self.job_owner(), self.read(look), is_same, write);
        Ok(wanted.respond(reply.await?, permit))
    }
}

pub(super) fn to_json(value: &impl Serialize) -> Result<Vec<u8>, Problem> {
    serde_json::to_vec(value).map_err(|_| internal())
}
