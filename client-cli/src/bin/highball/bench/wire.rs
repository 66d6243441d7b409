//! The server as the generator meets it: bare sockets, the heads of their messages, and its metrics.

use anyhow::{Result, anyhow, bail};
use futures_util::{SinkExt, StreamExt};
use highball_client::Error;
use highball_protocol::{ErrorBody, FrameFormat, Hello, ServerMessage};
use reqwest::{RequestBuilder, StatusCode, Url};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;

use super::transport::{self, ANSWER_TIMEOUT, WebSocket, root_cause};
use crate::report::Refusal;

/// The server writes `type`, `tick` and `keyframe` before anything long.
const HEAD_BYTES: usize = 96;

pub(super) struct Server {
    http: reqwest::Client,
    address: String,
    pub(super) token: Option<String>,
}

/// What the server's process has used so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub(super) cpu_seconds: Option<f64>,
    pub(super) resident_bytes: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct FrameHead {
    pub(super) tick: u64,
    pub(super) keyframe: bool,
}

impl Server {
    pub(super) fn new(address: &str, token: Option<String>) -> Result<Self> {
        let http = transport::client(&Url::parse(address)?).map_err(Error::Connection)?;
        Ok(Self { http, address: address.into(), token })
    }

    fn get(&self, path: &str) -> RequestBuilder {
        let request = self.http.get(format!("{}/{path}", self.address));
        self.token.iter().fold(request, RequestBuilder::bearer_auth)
    }

    /// Empty unless the token may read the metrics.
    pub(super) async fn usage(&self) -> Usage {
        let metrics = async { self.get("metrics").send().await?.error_for_status()?.text().await };
        let metrics = metrics.await.unwrap_or_default();
        let value = |name| metrics.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok());
        Usage {
            cpu_seconds: value("process_cpu_seconds_total "),
            resident_bytes: value("process_resident_memory_bytes "),
        }
    }

    /// Connects, says hello, and waits for the welcome.
    pub(super) async fn join(&self, layout: &str, frames: FrameFormat, area: Option<[f64; 4]>) -> Result<WebSocket> {
        let request = transport::handshake(self.get(&format!("api/v1/layouts/{layout}/ws")));
        let response = request.send().await.map_err(broken)?;
        let status = response.status();
        if status != StatusCode::SWITCHING_PROTOCOLS {
            let body = response.json::<ErrorBody>().await.map_err(|_| anyhow!("the server answered {status}"))?;
            bail!(Refusal(body.problem));
        }
        let buffer_bytes = if frames == FrameFormat::Packed { 2 << 10 } else { 16 << 10 };
        let mut socket = transport::web_socket(response.upgrade().await.map_err(broken)?, buffer_bytes).await;
        let mut hello = Hello::new(self.token.clone().unwrap_or_default(), frames);
        (hello.axles, hello.area) = (false, area);
        socket.send(Message::text(serde_json::to_string(&hello)?)).await.map_err(broken)?;
        loop {
            let message =
                timeout(ANSWER_TIMEOUT, receive(&mut socket)).await.map_err(|_| anyhow!("no welcome came"))??;
            if kind(&message) == Some("welcome") {
                return Ok(socket);
            }
        }
    }
}

pub(super) fn broken(error: impl std::error::Error + 'static) -> anyhow::Error {
    anyhow!("the connection failed: {}", root_cause(&error))
}

/// The next message with data, or why there will be none. Pings are answered on the way. It is safe to cancel.
pub(super) async fn receive(socket: &mut WebSocket) -> Result<Message> {
    loop {
        match socket.next().await.unwrap_or(Ok(Message::Close(None))).map_err(broken)? {
            Message::Close(_) => bail!("the server closed the connection"),
            Message::Ping(_) | Message::Pong(_) | Message::Frame(_) => {}
            message if kind(&message) == Some("goodbye") => {
                if let ServerMessage::Goodbye(problem) = ServerMessage::from_json(message.to_text()?)? {
                    bail!(Refusal(problem));
                }
            }
            message => return Ok(message),
        }
    }
}

/// The `type` of a text message.
pub(super) fn kind(message: &Message) -> Option<&str> {
    let Message::Text(text) = message else { return None };
    field(text, r#""type":"#)
}

/// None if the message is no frame.
pub(super) fn frame_head(message: &Message, frames: FrameFormat) -> Option<FrameHead> {
    let (tick, keyframe) = match message {
        Message::Text(text) if kind(message) == Some("frame") => {
            (field(text, r#""tick":"#)?.parse().ok()?, field(text, r#""keyframe":"#)? == "true")
        }
        Message::Binary(bytes) if frames == FrameFormat::Packed => {
            let (keyframe, rest) = bytes.split_first()?;
            let digits = rest.get(..=rest.iter().take(10).position(|byte| byte & 0x80 == 0)?)?;
            (digits.iter().rfold(0, |tick, byte| tick << 7 | u64::from(byte & 0x7f)), *keyframe == 1)
        }
        Message::Binary(bytes) => (u64::from_le_bytes(*bytes.first_chunk()?), *bytes.get(8)? == 1),
        _ => return None,
    };
    Some(FrameHead { tick, keyframe })
}

/// The plain value after a key, in the head of a JSON text.
fn field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let (_, rest) = text[..text.floor_char_boundary(HEAD_BYTES)].split_once(key)?;
    Some(rest.split([',', '}']).next()?.trim_matches([' ', '"']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_head_of_a_frame_is_read_in_every_format() {
        let head = Some(FrameHead { tick: 300, keyframe: true });
        let json = Message::text(r#"{"type":"frame","tick":300,"keyframe":true,"movers":[]}"#);
        assert_eq!(frame_head(&json, FrameFormat::Json), head);
        assert_eq!(frame_head(&Message::binary(vec![1, 0xac, 0x02, 9]), FrameFormat::Packed), head);
        assert_eq!(frame_head(&Message::binary(vec![44, 1, 0, 0, 0, 0, 0, 0, 1]), FrameFormat::Bincode), head);

        assert_eq!(frame_head(&Message::text(r#"{"type":"reply","tick":300}"#), FrameFormat::Json), None);
        for frames in [FrameFormat::Packed, FrameFormat::Bincode] {
            assert_eq!(frame_head(&Message::binary(vec![1, 0xac]), frames), None);
        }
    }
}
