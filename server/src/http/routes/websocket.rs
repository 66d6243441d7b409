//! The route that opens a WebSocket.

mod session;

use std::sync::Arc;

use axum::{
    body::Body,
    extract::{Extension, Request, State},
    response::Response,
};
use highball_protocol::{Code, Problem};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use crate::{
    app::App,
    http::{ApiResult, ConnectionSlot, LayoutPath, Path},
};

/// Open a WebSocket
///
/// The token goes in the first message, not in a header. The messages are described at `/messages.schema.json`.
#[utoipa::path(get, path = "/layouts/{id}/ws", tag = "layouts", params(LayoutPath), security(()),
    responses((status = 101, description = "The socket is open")))]
pub(crate) async fn open_socket(
    State(app): State<Arc<App>>,
    Path(LayoutPath { id }): Path<LayoutPath>,
    Extension(slot): Extension<Arc<ConnectionSlot>>,
    mut request: Request,
) -> ApiResult<Response> {
    app.origins.require_allowed(request.headers())?;
    let response = create_response_with_body(&request, Body::empty)
        .map_err(|error| Problem::new(Code::BadRequest, format!("this route is a WebSocket: {error}")))?;
    let throttle = app.throttles.vouched_for(request.headers())?.inspect(|_| slot.exempt());
    let address = throttle.unwrap_or_else(|| slot.address(&app, request.headers()));
    let upgrade = hyper::upgrade::on(&mut request);
    app.connections.clone().spawn(async move {
        let Ok(Ok(parts)) = upgrade.await.map(|upgraded| upgraded.downcast::<TokioIo<TcpStream>>()) else { return };
        // Copied out, so that hyper's whole read buffer is not kept for the life of the socket.
        let already_read = Vec::from(&*{ parts.read_buf });
        let arrival = session::Arrival { layout: id, slot, address, is_throttle: throttle.is_some() };
        session::run(&app, &arrival, parts.io.into_inner(), already_read).await;
    });
    Ok(response)
}
