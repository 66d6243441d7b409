//! One WebSocket, from its handshake to its loss.

use std::{sync::Arc, time::Duration};

use futures_util::{SinkExt, StreamExt};
use highball_protocol::{Frame, FrameFormat, Hello, Problem, ServerMessage, Unpacker, Welcome};
use reqwest::{Method, StatusCode, Upgraded, Url};
use serde::Serialize;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_tungstenite::tungstenite::{
    Message,
    protocol::{CloseFrame, frame::coding::CloseCode},
};

use crate::{
    Error,
    http::Http,
    transport::{self, WebSocket, root_cause},
};

/// Three of the server's pings.
const SILENCE: Duration = Duration::from_secs(12);
const READ_BUFFER_BYTES: usize = 16 << 10;

/// Where each socket of a session connects, and what its hello asks for.
pub(crate) struct Subscription {
    pub(crate) http: Arc<Http>,
    pub(crate) url: Url,
    pub(crate) frames: FrameFormat,
    pub(crate) area: Option<[f64; 4]>,
}

/// The end of a socket.
pub(super) struct Disconnection {
    pub(super) error: Error,
    /// Another socket would meet the same end.
    pub(super) is_final: bool,
}

impl Disconnection {
    pub(super) fn transient(reason: impl Into<String>) -> Self {
        Self { error: Error::Connection(reason.into()), is_final: false }
    }

    fn silence() -> Self {
        Self::transient("the server has gone silent")
    }

    fn broken(error: impl std::error::Error + 'static) -> Self {
        Self::transient(format!("the connection broke: {}", root_cause(&error)))
    }

    fn unreadable(reason: impl std::fmt::Display) -> Self {
        Self { error: Error::unreadable(reason), is_final: true }
    }

    /// Only Highball's own refusal is final: a proxy may answer anything while the server behind it restarts.
    fn of_handshake(error: Error) -> Self {
        Self { is_final: error.code().is_some() && !error.is_transient(), error }
    }
}

pub(super) struct Socket {
    stream: WebSocket,
    /// If its frames are packed. They build on each other, so they are decoded here, before any is merged.
    unpacker: Option<Unpacker>,
    last_heard: Instant,
    goodbye: Option<Problem>,
}

impl Socket {
    /// Connects, says hello, and waits for the welcome.
    pub(super) async fn open(
        &Subscription { ref http, ref url, frames, area }: &Subscription,
    ) -> Result<(Self, Welcome), Disconnection> {
        let upgraded = timeout(SILENCE, upgrade(http, url)).await.map_err(|_| Disconnection::silence())??;
        let stream = transport::web_socket(upgraded, READ_BUFFER_BYTES).await;
        let unpacker = (frames == FrameFormat::Packed).then(Unpacker::default);
        let mut socket = Self { stream, unpacker, last_heard: Instant::now(), goodbye: None };

        let mut hello = Hello::new(http.token(), frames);
        (hello.axles, hello.area) = (frames != FrameFormat::None, area);
        socket.send(&hello).await?;
        loop {
            if let ServerMessage::Welcome(welcome) = socket.receive().await? {
                return Ok((socket, welcome));
            }
        }
    }

    pub(super) async fn send(&mut self, message: &impl Serialize) -> Result<(), Disconnection> {
        let text = serde_json::to_string(message).map_err(Disconnection::broken)?;
        let sent = timeout(SILENCE, self.stream.send(Message::text(text))).await;
        sent.map_err(|_| Disconnection::silence())?.map_err(Disconnection::broken)
    }

    /// The next message other than a goodbye. Pings are answered on the way. It is safe to cancel.
    pub(super) async fn receive(&mut self) -> Result<ServerMessage, Disconnection> {
        loop {
            let next = timeout_at(self.last_heard + SILENCE, self.stream.next())
                .await
                .map_err(|_| Disconnection::silence())?;
            self.last_heard = Instant::now();
            match next.unwrap_or(Ok(Message::Close(None))).map_err(Disconnection::broken)? {
                Message::Text(text) => match ServerMessage::from_json(&text).map_err(Disconnection::unreadable)? {
                    ServerMessage::Goodbye(problem) => self.goodbye = Some(problem),
                    message => return Ok(message),
                },
                Message::Binary(bytes) => {
                    let frame = match &mut self.unpacker {
                        Some(unpacker) => unpacker.read(&bytes),
                        None => Frame::from_bincode(&bytes),
                    };
                    return frame.map(ServerMessage::Frame).map_err(Disconnection::unreadable);
                }
                Message::Close(frame) => return Err(self.closed(frame)),
                Message::Ping(_) | Message::Pong(_) | Message::Frame(_) => {}
            }
        }
    }

    fn closed(&mut self, frame: Option<CloseFrame>) -> Disconnection {
        let unexplained = || Error::Connection("the server closed the connection".into());
        Disconnection {
            error: self.goodbye.take().map_or_else(unexplained, Error::refused),
            is_final: frame.is_some_and(|frame| frame.code == CloseCode::Policy),
        }
    }

    /// Returns when the server has seen the close, or is gone.
    pub(super) async fn close(mut self) {
        // Only this code tells the server that the driver is not coming back.
        if self.stream.close(Some(CloseFrame { code: CloseCode::Normal, reason: "".into() })).await.is_ok() {
            while self.receive().await.is_ok() {}
        }
    }
}

async fn upgrade(http: &Http, url: &Url) -> Result<Upgraded, Disconnection> {
    let request = transport::handshake(http.request(Method::GET, url));
    let response = http.send_once(request).await.map_err(Disconnection::of_handshake)?;
    if response.status() != StatusCode::SWITCHING_PROTOCOLS {
        return Err(Disconnection::of_handshake(Error::unreadable("it is not a WebSocket")));
    }
    response.upgrade().await.map_err(Disconnection::broken)
}
