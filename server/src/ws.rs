//! The WebSocket endpoint. tungstenite reads; all writing goes through an [`Outbox`], as shared, ready-framed bytes.

mod connection;
pub(crate) mod encode;
mod outbox;
mod reader;
mod tuning;

use std::sync::Arc;

use axum::{
    body::Body,
    extract::{Extension, Request, State},
    response::Response,
};
use highball_protocol::{Code, Problem};
use hyper_util::rt::TokioIo;
pub(crate) use outbox::{Outbox, Part};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::{
    handshake::server::create_response_with_body, protocol::frame::coding::CloseCode,
};
pub(crate) use tuning::tune;

use crate::{
    App,
    api::{ApiResult, LayoutPath, Path},
    listener::Seat,
};

/// How a socket ends: a close code, and the reason that is sent just before it.
pub(crate) struct Goodbye {
    code: CloseCode,
    reason: Option<Problem>,
}

impl Goodbye {
    /// The close code tells the client whether it is worth trying again.
    pub(crate) fn refused(reason: Problem) -> Self {
        let code = match reason.code {
            Code::Unavailable => CloseCode::Again,
            Code::TooLarge => CloseCode::Size,
            _ => CloseCode::Policy,
        };
        Self { code, reason: Some(reason) }
    }

    pub(crate) fn stopping() -> Self {
        Self { code: CloseCode::Away, reason: Some(Problem::new(Code::Unavailable, "the server is stopping")) }
    }

    fn plain(code: CloseCode) -> Self {
        Self { code, reason: None }
    }
}

/// Open a WebSocket
///
/// The token goes in the first message, not in a header. The messages are described at `/messages.schema.json`.
#[utoipa::path(get, path = "/layouts/{id}/ws", tag = "layouts", params(LayoutPath), security(()),
    responses((status = 101, description = "The socket is open")))]
pub(crate) async fn open_socket(
    State(app): State<Arc<App>>,
    Path(LayoutPath { id }): Path<LayoutPath>,
    Extension(seat): Extension<Arc<Seat>>,
    mut request: Request,
) -> ApiResult<Response> {
    if !app.origins.allow(request.headers()) {
        let detail = "pages from this origin may not connect; the host can allow them with --allow-origin";
        return Err(Problem::new(Code::ForbiddenOrigin, detail).into());
    }
    let response = create_response_with_body(&request, Body::empty)
        .map_err(|error| Problem::new(Code::BadRequest, format!("this route is a WebSocket: {error}")))?;
    let throttle = app.throttles.vouched_for(request.headers())?.inspect(|_| seat.exempt());
    let address = throttle.unwrap_or_else(|| seat.address(&app, request.headers()));
    let upgrade = hyper::upgrade::on(&mut request);
    app.connections.clone().spawn(async move {
        let Ok(Ok(parts)) = upgrade.await.map(|upgraded| upgraded.downcast::<TokioIo<TcpStream>>()) else { return };
        // Copied out, so that hyper's whole read buffer is not kept for the life of the socket.
        let already_read = Vec::from(&*{ parts.read_buf });
        let arrival = connection::Arrival { layout: id, seat, address, is_throttle: throttle.is_some() };
        connection::run(&app, &arrival, parts.io.into_inner(), already_read).await;
    });
    Ok(response)
}
