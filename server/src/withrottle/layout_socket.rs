//! A throttle's WebSocket to the node that runs its layout, which may be this one.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use highball_protocol::{FrameFormat, Hello, Problem, ServerMessage, Welcome, limits};
use serde::Serialize;
use tokio::{net::TcpStream, task::block_in_place, time::timeout};
use tokio_tungstenite::{
    WebSocketStream, client_async_with_config,
    tungstenite::{
        self, Message,
        client::IntoClientRequest,
        protocol::{CloseFrame, WebSocketConfig, frame::coding::CloseCode},
    },
};

use super::credential::Credential;
use crate::{
    access::VOUCHER,
    app::App,
    cluster::Location,
    identity::Address,
    layout::{unavailable, unknown_layout},
};

const READ_BUFFER_BYTES: usize = 4 << 10;
/// Reading a longer message would hold up the ticks that share this thread.
const LARGE_BYTES: usize = 256 << 10;
/// How long the other end gets to read the last commands.
const LINGER: Duration = Duration::from_secs(1);

pub(super) struct LayoutSocket(WebSocketStream<TcpStream>);

impl LayoutSocket {
    pub(super) async fn open(
        app: &App,
        layout: &str,
        credential: &Credential,
        from: Address,
    ) -> Result<(Self, Welcome), Problem> {
        let welcomed = async {
            let (node, secret) = match app.layouts.locate(layout).await? {
                Location::Here(_) => (format!("http://{}", app.throttles.own_address), app.throttles.secret.clone()),
                Location::Elsewhere(node) => (node.address, node.secret),
                Location::Nowhere => return Err(unknown_layout()),
            };
            let mut socket = Self::connect(&node, layout, &format!("{secret} {from}")).await.map_err(|error| {
                tracing::debug!(node, %error, "cannot open a socket for a throttle");
                unavailable()
            })?;
            let mut hello = Hello::new(to_json(credential), FrameFormat::None);
            hello.axles = false;
            socket.send(&hello).await?;
            loop {
                if let Some(ServerMessage::Welcome(welcome)) = socket.next().await? {
                    return Ok((socket, welcome));
                }
            }
        };
        timeout(limits::QUEUE_TIMEOUT, welcomed).await.map_err(|_| unavailable())?
    }

    async fn connect(node: &str, layout: &str, voucher: &str) -> tungstenite::Result<Self> {
        let node = node.trim_start_matches("http://");
        let mut request = format!("ws://{node}/api/v1/layouts/{layout}/ws").into_client_request()?;
        request.headers_mut().insert(VOUCHER, voucher.parse()?);
        let host = request.uri().host().unwrap_or_default().trim_matches(['[', ']']);
        let stream = TcpStream::connect((host, request.uri().port_u16().unwrap_or(80))).await?;
        stream.set_nodelay(true)?;
        // A welcome is bounded by the node that sends it.
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
        let config = config.max_message_size(None).max_frame_size(None);
        Ok(Self(client_async_with_config(request, stream, Some(config)).await?.0))
    }

    pub(super) async fn send(&mut self, message: &impl Serialize) -> Result<(), Problem> {
        let sent = timeout(limits::QUEUE_TIMEOUT, self.0.send(Message::text(to_json(message)))).await;
        sent.ok().and_then(Result::ok).ok_or_else(unavailable)
    }

    /// Nothing for a ping, which is answered here and shows that the other node lives. It can be cancelled at any time.
    pub(super) async fn next(&mut self) -> Result<Option<ServerMessage>, Problem> {
        let text = match self.0.next().await {
            Some(Ok(Message::Text(text))) => text,
            None | Some(Err(_) | Ok(Message::Close(_))) => return Err(unavailable()),
            Some(Ok(_)) => return Ok(None),
        };
        let read = || ServerMessage::from_json(&text);
        match if text.len() > LARGE_BYTES { block_in_place(read) } else { read() }? {
            ServerMessage::Goodbye(reason) => Err(reason),
            message => Ok(Some(message)),
        }
    }

    /// Its trains brake either way. Unless it is on purpose, they are kept a while for their driver.
    pub(super) async fn close(mut self, on_purpose: bool) {
        let code = if on_purpose { CloseCode::Normal } else { CloseCode::Away };
        let orderly = async {
            let _ = self.0.close(Some(CloseFrame { code, reason: Default::default() })).await;
            while let Some(Ok(_)) = self.0.next().await {}
        };
        let _ = timeout(LINGER, orderly).await;
    }
}

fn to_json(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("messages have only string keys")
}
