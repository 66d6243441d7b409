//! The one way to write to a socket.
//!
//! Sending never waits. It writes straight to the kernel, so a tick wakes no other task; only what the kernel will not
//! take is queued, and then the socket's own task finishes the job.

use std::{
    collections::VecDeque,
    io::{self, IoSlice},
};

use bytes::{Buf, Bytes};
use highball_protocol::{Code, Problem, limits};
use parking_lot::Mutex;
use tokio::{net::TcpStream, sync::Notify};

use super::{encode, goodbye::Goodbye, tcp_options::tune};

/// What a queued part costs beyond its bytes, which for a pong are only two.
const BYTES_PER_PART: usize = 96;
const PARTS_PER_WRITE: usize = 8;

/// Whole WebSocket messages, ready for the wire.
pub(crate) enum Outgoing {
    /// Events and replies, which are never dropped, and so count towards the backlog's limit.
    Reliable(Bytes),
    /// A frame or a welcome. These are sent only to a clear outbox, so they cannot pile up.
    Skippable(Bytes),
}

impl Outgoing {
    fn bytes(&self) -> &Bytes {
        let (Self::Reliable(bytes) | Self::Skippable(bytes)) = self;
        bytes
    }
}

pub(crate) struct Outbox {
    pub(crate) stream: TcpStream,
    queue: Mutex<Backlog>,
    /// Wakes the socket's task when there is a backlog, or the socket is closing.
    changed: Notify,
}

#[derive(Default)]
struct Backlog {
    parts: VecDeque<Outgoing>,
    reliable_bytes: usize,
    /// The layout wants to hear when the queue is empty.
    is_watched: bool,
    is_closed: bool,
}

/// What [`Outbox::drain`] has to say.
pub(crate) enum OutboxEvent {
    Drained,
    Closed,
}

impl Outbox {
    pub(crate) fn new(stream: TcpStream) -> Self {
        tune(&stream);
        Self { stream, queue: Mutex::default(), changed: Notify::new() }
    }

    pub(crate) fn send(&self, parts: impl IntoIterator<Item = Outgoing>) {
        let mut queue = self.queue.lock();
        self.append(&mut queue, parts);
        if queue.reliable_bytes + queue.parts.len() * BYTES_PER_PART > limits::BACKLOG_BYTES {
            drop(queue);
            self.close(&Goodbye::refused(Problem::new(Code::Unavailable, "you are reading too slowly to keep up")));
        }
    }

    /// Nothing is sent after this, and only the first goodbye counts.
    pub(crate) fn close(&self, goodbye: &Goodbye) {
        let mut queue = self.queue.lock();
        if !queue.is_closed {
            self.append(&mut queue, [Outgoing::Skippable(encode::goodbye(goodbye))]);
            queue.is_closed = true;
            self.changed.notify_one();
        }
    }

    /// Whether nothing is waiting. If something is, [`Self::drain`] will report when it has gone.
    pub(crate) fn is_clear_else_report(&self) -> bool {
        let mut queue = self.queue.lock();
        queue.is_watched |= !queue.parts.is_empty();
        queue.parts.is_empty()
    }

    fn append(&self, queue: &mut Backlog, parts: impl IntoIterator<Item = Outgoing>) {
        if queue.is_closed {
            return;
        }
        let was_clear = queue.parts.is_empty();
        for part in parts.into_iter().filter(|part| !part.bytes().is_empty()) {
            if let Outgoing::Reliable(bytes) = &part {
                queue.reliable_bytes += bytes.len();
            }
            queue.parts.push_back(part);
        }
        if was_clear {
            queue.write_to(&self.stream);
            if !queue.parts.is_empty() || queue.is_closed {
                self.changed.notify_one();
            }
        }
    }

    /// Works off any backlog, until there is something to report. It can be cancelled at any time.
    pub(crate) async fn drain(&self) -> OutboxEvent {
        loop {
            let has_backlog = {
                let mut queue = self.queue.lock();
                queue.write_to(&self.stream);
                if queue.is_closed {
                    return OutboxEvent::Closed;
                } else if queue.parts.is_empty() && std::mem::take(&mut queue.is_watched) {
                    return OutboxEvent::Drained;
                }
                !queue.parts.is_empty()
            };
            tokio::select! {
                () = self.changed.notified() => {}
                _ = self.stream.writable(), if has_backlog => {}
            }
        }
    }

    /// Returns when the kernel has everything, or the connection has broken.
    pub(crate) async fn flush(&self) {
        while !self.queue.lock().parts.is_empty() && self.stream.writable().await.is_ok() {
            self.queue.lock().write_to(&self.stream);
        }
    }
}

impl Backlog {
    fn write_to(&mut self, stream: &TcpStream) {
        while !self.parts.is_empty() {
            let mut slices = [IoSlice::new(&[]); PARTS_PER_WRITE];
            slices.iter_mut().zip(&self.parts).for_each(|(slice, part)| *slice = IoSlice::new(part.bytes()));
            // Most ticks have just a frame, and for one buffer a plain send is the cheaper call.
            let written = match &slices[..self.parts.len().min(PARTS_PER_WRITE)] {
                [only] => stream.try_write(only),
                several => stream.try_write_vectored(several),
            };
            match written {
                Ok(count) => self.advance(count),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
                Err(_) => *self = Self { is_closed: true, ..Self::default() },
            }
        }
    }

    fn advance(&mut self, mut count: usize) {
        while let Some(part) = self.parts.front_mut().filter(|_| count > 0) {
            let taken = count.min(part.bytes().len());
            count -= taken;
            if matches!(part, Outgoing::Reliable(_)) {
                self.reliable_bytes -= taken;
            }
            let (Outgoing::Reliable(bytes) | Outgoing::Skippable(bytes)) = part;
            bytes.advance(taken);
            if bytes.is_empty() {
                self.parts.pop_front();
            }
        }
    }
}
