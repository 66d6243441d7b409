//! A throttle's TCP connection, as lines within their limits of length, rate and backlog.

use std::{io, mem, time::Duration};

use bytes::{Buf, BytesMut};
use governor::DefaultDirectRateLimiter;
use highball_protocol::limits;
use socket2::{SockRef, TcpKeepalive};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, copy, sink},
    net::TcpStream,
    time::timeout,
};

use crate::access::limiter;

/// How long a throttle gets to read its last lines.
const LINGER: Duration = Duration::from_secs(1);

/// Why a throttle's connection ends.
pub(super) enum Closing {
    Quit,
    Lost,
    /// With words for the throttle.
    Refused(String),
}

pub(super) struct LineStream {
    stream: TcpStream,
    unread: BytesMut,
    unsent: BytesMut,
    is_after_return: bool,
    rate: DefaultDirectRateLimiter,
}

impl LineStream {
    pub(super) fn new(stream: TcpStream) -> Self {
        let _ = stream.set_nodelay(true);
        // A panel of turnouts need never speak, so only the kernel can tell that it has gone.
        let _ = SockRef::from(&stream).set_tcp_keepalive(&TcpKeepalive::new().with_time(limits::CONNECTION_SILENCE));
        #[cfg(target_os = "linux")]
        let _ = SockRef::from(&stream).set_tcp_user_timeout(Some(2 * limits::CONNECTION_SILENCE));
        let (unread, unsent) = Default::default();
        Self { stream, unread, unsent, is_after_return: false, rate: limiter(limits::THROTTLE_LINES) }
    }

    /// Never waits. What the kernel will not take goes during [`Self::next`].
    pub(super) fn send(&mut self, text: &str) -> Result<(), Closing> {
        self.unsent.extend_from_slice(text.as_bytes());
        self.write()?;
        if self.unsent.len() > limits::THROTTLE_BACKLOG_BYTES { Err(Closing::Lost) } else { Ok(()) }
    }

    fn write(&mut self) -> Result<(), Closing> {
        while !self.unsent.is_empty() {
            match self.stream.try_write(&self.unsent) {
                Ok(count) => self.unsent.advance(count),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(_) => return Err(Closing::Lost),
            }
        }
        Ok(())
    }

    /// It can be cancelled at any time.
    pub(super) async fn next(&mut self) -> Result<String, Closing> {
        loop {
            if let Some(line) = self.take_line()? {
                return Ok(line);
            }
            self.unread.reserve(limits::THROTTLE_LINE_BYTES);
            let (mut reader, writer) = self.stream.split();
            tokio::select! {
                read = reader.read_buf(&mut self.unread) => drop(read.ok().filter(|&count| count > 0).ok_or(Closing::Lost)?),
                _ = writer.writable(), if !self.unsent.is_empty() => self.write()?,
            }
        }
    }

    /// A line ends with LF, CR or both.
    fn take_line(&mut self) -> Result<Option<String>, Closing> {
        if !self.unread.is_empty() && mem::take(&mut self.is_after_return) && self.unread[0] == b'\n' {
            self.unread.advance(1);
        }
        let end = self.unread.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        if end.unwrap_or(self.unread.len()) > limits::THROTTLE_LINE_BYTES {
            return Err(Closing::Refused(format!("a line may take {} bytes at most", limits::THROTTLE_LINE_BYTES)));
        }
        let Some(end) = end else { return Ok(None) };
        let most = limits::THROTTLE_LINES.per_minute;
        self.rate.check().map_err(|_| Closing::Refused(format!("a throttle may send {most} lines a minute")))?;
        let line = self.unread.split_to(end);
        self.is_after_return = self.unread.get_u8() == b'\r';
        Ok(Some(String::from_utf8_lossy(&line).into_owned()))
    }

    /// Closing with unread input would reset the connection, and the last alert would be lost.
    pub(super) async fn close(mut self) {
        let orderly = async {
            self.stream.write_all(&self.unsent).await?;
            self.stream.shutdown().await?;
            copy(&mut self.stream, &mut sink()).await
        };
        let _ = timeout(LINGER, orderly).await;
    }
}
