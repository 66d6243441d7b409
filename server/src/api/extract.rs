//! Gets callers, layouts, parameters and bodies out of requests. Each refuses with a problem, unlike axum's own.

use std::{sync::Arc, time::Duration};

use axum::{
    body::{Body, HttpBody},
    extract::FromRequestParts,
    http::{HeaderMap, Method, header, request::Parts},
    response::Response,
};
use futures_util::StreamExt;
use highball_protocol::{Code, Problem, limits};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::time::timeout;
use utoipa::IntoParams;

use super::{ApiError, ApiResult};
pub(super) use crate::background::internal;
use crate::{
    App,
    address::Address,
    auth::Caller,
    background::Payer,
    layouts::{Layout, View},
    listener::Seat,
    replies::{self, Wishes},
    room::{Order, Outcome},
};

macro_rules! with_problems {
    ($($name:ident),*) => {$(
        pub(crate) struct $name<T>(pub(crate) T);

        impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for $name<T> {
            type Rejection = ApiError;

            async fn from_request_parts(parts: &mut Parts, state: &S) -> ApiResult<Self> {
                match axum::extract::$name::from_request_parts(parts, state).await {
                    Ok(found) => Ok(Self(found.0)),
                    Err(rejection) => Err(Problem::new(Code::BadRequest, rejection.body_text()).into()),
                }
            }
        }
    )*};
}

with_problems!(Path, Query);

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(crate) struct LayoutPath {
    /// The layout's id
    pub(crate) id: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
#[serde(rename_all = "camelCase")]
pub(super) struct ObjectPath {
    /// The id of the edge, switch, train, road or car
    pub(super) obj_id: String,
}

fn seat(parts: &Parts) -> Result<&Arc<Seat>, Problem> {
    parts.extensions.get().ok_or_else(internal)
}

impl FromRequestParts<Arc<App>> for Address {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> ApiResult<Self> {
        Ok(seat(parts)?.address(app, &parts.headers))
    }
}

impl FromRequestParts<Arc<App>> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> ApiResult<Self> {
        let address = Address::from_request_parts(parts, app).await?;
        let missing = || Problem::new(Code::Unauthorized, "send a token, as `Authorization: Bearer TOKEN`");
        let caller = app.gate.admit(bearer_token(&parts.headers).ok_or_else(missing)?, address).await?;
        seat(parts)?.note(&caller);
        Ok(caller)
    }
}

pub(super) fn bearer_token(request: &HeaderMap) -> Option<&str> {
    let (scheme, token) = request.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// A caller at a layout to which they belong, or a visitor to an open one; so at least a viewer of it.
pub(super) struct Visit {
    pub(super) caller: Caller,
    pub(super) id: String,
    pub(super) layout: Layout,
}

impl FromRequestParts<Arc<App>> for Visit {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> ApiResult<Self> {
        let Path(LayoutPath { id }) = Path::from_request_parts(parts, app).await?;
        let mut caller = if parts.method == Method::GET && !parts.headers.contains_key(header::AUTHORIZATION) {
            let visitor = app.gate.admit_visitor(&id, Address::from_request_parts(parts, app).await?).await?;
            let author = visitor.author.clone();
            app.layouts.find(&id).await?.read(move |view| view.room.members().admit(&author)).await?;
            visitor
        } else {
            Caller::from_request_parts(parts, app).await?
        };
        app.gate.enter(&mut caller, &id).await?;
        Ok(Self { caller, layout: app.layouts.find(&id).await?, id })
    }
}

impl Visit {
    pub(super) async fn order(&self, order: Order) -> Outcome {
        self.layout.order(&self.caller.author, order).await
    }

    pub(super) async fn read<T: Send + 'static>(
        &self,
        look: impl FnOnce(&View) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        self.layout.read(look).await
    }

    pub(super) fn payer(&self) -> Payer<'_> {
        Payer::member(&self.id, &self.caller.author)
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
        let job = self.payer().queue().await?;
        let (fetched, parts) = (fetch.await?, self.layout.reply_parts.clone());
        Ok(replies::respond(job.run(move || parts.share(write(fetched)?)).await??, permit))
    }

    /// As [`Self::describe`], for what every page load asks for. It is described once for all who ask for it by this name,
    /// until `is_same` finds a change; and it can be compressed and revalidated.
    pub(super) async fn describe_once<S: Send + Sync + 'static, T: Serialize>(
        &self,
        name: &'static str,
        wishes: Wishes,
        look: fn(&View) -> Result<S, Problem>,
        is_same: fn(&S, &S) -> bool,
        describe: impl FnOnce(&S) -> T + Send + 'static,
    ) -> ApiResult<Response> {
        let (permit, write) = (self.caller.large_reply_permit().await?, |seen: &S| to_json(&describe(seen)));
        let reply = self.layout.latest_replies.get((name, &wishes), self.payer(), self.read(look), is_same, write);
        Ok(wishes.respond(reply.await?, permit))
    }
}

fn to_json(value: &impl Serialize) -> Result<Vec<u8>, Problem> {
    serde_json::to_vec(value).map_err(|_| internal())
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct MemberPath {
    /// The member's id
    pub(super) member: String,
}

pub(super) fn check_announced_size(body: &Body, most: usize) -> Result<(), Problem> {
    if body.size_hint().lower() > most as u64 { Err(too_large(most)) } else { Ok(()) }
}

fn too_large(most: usize) -> Problem {
    Problem::new(Code::TooLarge, format!("this request's body may take at most {most} bytes"))
}

/// Gives up on a body that is too large, that pauses for too long, or that is not whole in `patience`.
pub(super) async fn read_body(body: Body, most: usize, patience: Duration) -> Result<Vec<u8>, Problem> {
    check_announced_size(&body, most)?;
    let late = |_| Problem::new(Code::Timeout, "the request's body took too long to arrive");
    let whole = async {
        let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
        while let Some(chunk) = timeout(limits::BODY_TIMEOUT, chunks.next()).await.map_err(late)? {
            let chunk = chunk.map_err(|_| Problem::new(Code::BadRequest, "the request's body broke off"))?;
            if bytes.len() + chunk.len() > most {
                return Err(too_large(most));
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok(bytes)
    };
    timeout(patience, whole).await.map_err(late)?
}

/// The body of any request but an upload.
pub(super) async fn read_text(body: Body) -> Result<String, Problem> {
    as_text(&read_body(body, limits::MESSAGE_BYTES, limits::BODY_TIMEOUT).await?).map(str::to_owned)
}

pub(super) fn as_text(bytes: &[u8]) -> Result<&str, Problem> {
    let text =
        str::from_utf8(bytes).map_err(|error| Problem::new(Code::BadJson, format!("JSON must be UTF-8: {error}")))?;
    Ok(text.trim_start_matches('\u{feff}'))
}
