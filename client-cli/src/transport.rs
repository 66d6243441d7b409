//! How connections to a server are made: TLS, proxies, timeouts and the WebSocket's handshake.
//!
//! `highball bench` compiles this file too, so that its bare sockets need nothing public. It uses no other module.

use std::{net::IpAddr, sync::Arc, time::Duration};

use reqwest::{RequestBuilder, Upgraded, Url, header, redirect::Policy};
use rustls_platform_verifier::BuilderVerifierExt;
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        handshake::client::generate_key,
        protocol::{Role, WebSocketConfig},
    },
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Long enough for the largest `step`.
pub(crate) const ANSWER_TIMEOUT: Duration = Duration::from_secs(120);
const MESSAGE_BYTES: usize = 256 << 20;

pub(crate) type WebSocket = WebSocketStream<Upgraded>;

pub(crate) fn client(server: &Url) -> Result<reqwest::Client, String> {
    let builder = reqwest::Client::builder()
        .tls_backend_preconfigured(tls(server).map_err(|error| format!("cannot set up TLS: {error}"))?)
        .user_agent(concat!("highball-client/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(ANSWER_TIMEOUT)
        // A socket's hello carries the token, and must not follow a redirect to another host.
        .redirect(Policy::none());
    let builder = if is_loopback(server) { builder.no_proxy() } else { builder };
    builder.build().map_err(|error| root_cause(&error))
}

/// Makes a GET the handshake of a WebSocket, which so has the same TLS, proxy and errors as REST.
pub(crate) fn handshake(request: RequestBuilder) -> RequestBuilder {
    request
        .header(header::CONNECTION, "Upgrade")
        .header(header::UPGRADE, "websocket")
        .header(header::SEC_WEBSOCKET_VERSION, "13")
        .header(header::SEC_WEBSOCKET_KEY, generate_key())
}

/// The buffer is zeroed at every read, so the default of 128 KiB would cost more than most messages do.
pub(crate) async fn web_socket(upgraded: Upgraded, read_buffer_bytes: usize) -> WebSocket {
    let config = WebSocketConfig::default()
        .read_buffer_size(read_buffer_bytes)
        .max_message_size(Some(MESSAGE_BYTES))
        .max_frame_size(Some(MESSAGE_BYTES));
    WebSocketStream::from_raw_socket(upgraded, Role::Client, Some(config)).await
}

/// The innermost reason, such as "Connection refused". The layers around it only say that a request failed.
pub(crate) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// Names its provider, because the process-wide default belongs to the program that uses this library.
fn tls(server: &Url) -> Result<rustls::ClientConfig, rustls::Error> {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds far faster than aws-lc")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let builder = rustls::ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    // Plain HTTP has to work on a machine with no certificates at all.
    let builder = match server.scheme() {
        "https" => builder.with_platform_verifier()?,
        _ => builder.with_root_certificates(rustls::RootCertStore::empty()),
    };
    Ok(builder.with_no_client_auth())
}
