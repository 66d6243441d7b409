//! A bare WebSocket client. It answers pings only while it is being read, and never reconnects.

use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::{net::TcpStream, time::timeout};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async,
    tungstenite::{self, Message},
};

use crate::PATIENCE;

pub struct Socket {
    pub stream: WebSocketStream<MaybeTlsStream<TcpStream>>,
    /// The text messages that have been read so far.
    pub seen: Vec<Value>,
}

#[derive(Debug, PartialEq)]
pub enum Received {
    Text(Value),
    Binary(Vec<u8>),
    /// With no code if the connection just ended.
    Closed(Option<u16>),
}

impl Socket {
    pub async fn open(url: &str) -> Self {
        Self::try_to_open(url).await.unwrap()
    }

    pub async fn try_to_open(url: &str) -> tungstenite::Result<Self> {
        Ok(Self { stream: connect_async(url).await?.0, seen: Vec::new() })
    }

    pub async fn send(&mut self, message: Value) {
        self.try_to_send(message).await.expect("the socket is closed");
    }

    pub async fn try_to_send(&mut self, message: Value) -> Option<()> {
        self.stream.send(Message::text(message.to_string())).await.ok()
    }

    pub async fn receive(&mut self) -> Received {
        let next = async {
            loop {
                return match self.stream.next().await {
                    Some(Ok(Message::Text(text))) => Received::Text(serde_json::from_str(&text).unwrap()),
                    Some(Ok(Message::Binary(bytes))) => Received::Binary(bytes.into()),
                    Some(Ok(Message::Close(close))) => Received::Closed(close.map(|close| close.code.into())),
                    Some(Ok(_)) => continue,
                    Some(Err(_)) | None => Received::Closed(None),
                };
            }
        };
        let received = timeout(PATIENCE, next).await.expect("the server sent nothing");
        if let Received::Text(message) = &received {
            self.seen.push(message.clone());
        }
        received
    }

    /// Reads on to the next message of a type.
    pub async fn expect(&mut self, kind: &str) -> Value {
        let search = async {
            loop {
                match self.receive().await {
                    Received::Text(message) if message["type"] == kind => return message,
                    Received::Closed(code) => panic!("closed with {code:?} before a {kind}: {:?}", self.seen.last()),
                    _ => {}
                }
            }
        };
        timeout(PATIENCE, search).await.unwrap_or_else(|_| panic!("no {kind} came"))
    }

    /// Sends a command, and gives the next reply.
    pub async fn command(&mut self, command: Value) -> Value {
        self.send(command).await;
        self.expect("reply").await
    }

    /// Reads to the end, and gives the close code and the goodbye's code.
    pub async fn closing(&mut self) -> (Option<u16>, Option<&str>) {
        loop {
            if let Received::Closed(code) = self.receive().await {
                let goodbye = self.seen.last().filter(|message| message["type"] == "goodbye");
                return (code, goodbye.and_then(|goodbye| goodbye["code"].as_str()));
            }
        }
    }
}
