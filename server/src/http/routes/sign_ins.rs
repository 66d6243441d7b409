//! Keeps a browser's tokens for the page, in cookies. Safari deletes what a script has stored after a week without a visit,
//! but not a cookie that a server has set. The cookies go only to this route and authorise nothing, so no other site can
//! act as a member by them.

use std::sync::Arc;

use axum::{
    Json,
    body::Body,
    extract::State,
    http::{HeaderMap, header},
    response::{AppendHeaders, IntoResponse},
};
use highball_protocol::{Code, Problem, limits};
use serde::Deserialize;
use utoipa::ToSchema;

use crate::{
    app::App,
    http::{ApiResult, read_json},
    identity::TokenHash,
};

const PREFIX: &str = "highball-";
/// The longest that browsers allow.
const LIFETIME_SECONDS: u32 = 400 * 24 * 3600;

/// With neither field, the cookies are renewed.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SignInChange {
    /// A token to keep.
    keep: Option<String>,
    /// A token to forget.
    forget: Option<String>,
}

/// Keep the page's tokens in this browser's cookies
///
/// It is for the page alone. It does not ask whether a token is known.
#[utoipa::path(post, path = "/sign-ins", tag = "devices", security(()), request_body = SignInChange,
    responses((status = 200, description = "The tokens that the browser sent, oldest first", body = Vec<String>)))]
pub(super) async fn exchange_sign_ins(
    State(app): State<Arc<App>>,
    headers: HeaderMap,
    body: Body,
) -> ApiResult<impl IntoResponse> {
    let SignInChange { keep, forget } = read_json(body).await?;
    app.origins.require_allowed(&headers)?;
    let tokens = tokens_in(&headers);
    if keep.as_ref().is_some_and(|token| token.len() > limits::SIGN_IN_BYTES || tokens.len() >= limits::SIGN_INS) {
        let detail = format!("a browser may keep {} tokens of {} bytes", limits::SIGN_INS, limits::SIGN_IN_BYTES);
        return Err(Problem::new(Code::TooMany, detail).within("keep").into());
    }

    let is_secure = headers.get(header::ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    let cookie = |token: &str, seconds: u32| {
        let (name, value) = (&TokenHash::of(token).to_string()[..12], if seconds > 0 { token } else { "" });
        let (value, secure) = (hex::encode(value), if is_secure { "; Secure" } else { "" });
        let manner = format!("Path=/api/v1/sign-ins; Max-Age={seconds}; HttpOnly; SameSite=Strict{secure}");
        (header::SET_COOKIE, format!("{PREFIX}{name}={value}; {manner}"))
    };
    let renewed = tokens.iter().filter(|_| keep.is_none() && forget.is_none());
    let kept = renewed.chain(&keep).map(|token| cookie(token, LIFETIME_SECONDS));
    let cookies = Vec::from_iter(kept.chain(forget.iter().map(|token| cookie(token, 0))));
    Ok((AppendHeaders(cookies), [(header::CACHE_CONTROL, "no-store")], Json(tokens)))
}

fn tokens_in(request: &HeaderMap) -> Vec<String> {
    let lines = request.get_all(header::COOKIE).into_iter().filter_map(|line| line.to_str().ok());
    let values =
        lines.flat_map(|line| line.split(';')).filter_map(|it| it.trim().strip_prefix(PREFIX)?.split_once('='));
    values.filter_map(|(_, value)| String::from_utf8(hex::decode(value).ok()?).ok()).take(limits::SIGN_INS).collect()
}
