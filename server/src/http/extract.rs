//! Gets callers and parameters out of requests. Each refuses with a problem, unlike axum's own.

use std::sync::Arc;

use axum::{
    extract::FromRequestParts,
    http::{HeaderMap, header, request::Parts},
};
use highball_protocol::{Code, Problem};
use serde::{Deserialize, de::DeserializeOwned};
use utoipa::IntoParams;

use super::{
    connection_slot::ConnectionSlot,
    error::{ApiError, ApiResult},
};
use crate::{access::Caller, app::App, background::internal, identity::Address};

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

/// Makes a struct for each parameter of a path. The comments go into the OpenAPI description.
macro_rules! path_parameters {
    ($(#$comment:tt $name:ident.$field:ident)*) => {$(
        #[derive(Deserialize, IntoParams)]
        #[into_params(parameter_in = Path)]
        #[serde(rename_all = "camelCase")]
        pub(super) struct $name {
            #$comment
            pub(super) $field: String,
        }
    )*};
}

path_parameters! {
    /// The layout's id
    LayoutPath.id
    /// The id of the edge, switch, train, road or car
    ObjectPath.obj_id
    /// The member's id
    MemberPath.member
    /// The save point's id
    SavePointPath.savepoint
    /// The code's id, which is not its digits
    PairingPath.pairing
    /// The device's id
    DevicePath.device
    /// The invitation's id
    InvitationPath.invitation
    /// The club's id
    ClubPath.club
}

fn slot(parts: &Parts) -> Result<&Arc<ConnectionSlot>, Problem> {
    parts.extensions.get().ok_or_else(internal)
}

impl FromRequestParts<Arc<App>> for Address {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> ApiResult<Self> {
        Ok(slot(parts)?.address(app, &parts.headers))
    }
}

impl FromRequestParts<Arc<App>> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> ApiResult<Self> {
        let address = Address::from_request_parts(parts, app).await?;
        let missing = || Problem::new(Code::Unauthorized, "send a token, as `Authorization: Bearer TOKEN`");
        let caller = app.authenticator.admit(bearer_token(&parts.headers).ok_or_else(missing)?, address).await?;
        slot(parts)?.note(&caller);
        Ok(caller)
    }
}

pub(super) fn bearer_token(request: &HeaderMap) -> Option<&str> {
    let (scheme, token) = request.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}
