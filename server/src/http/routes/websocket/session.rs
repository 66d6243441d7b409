//! One socket's life: the hello, then commands and pings, then an orderly close.

use std::{
    io,
    net::Shutdown,
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use futures_util::StreamExt;
use highball_protocol::{Code, Hello, PROTOCOL_VERSION, Problem, Reply, Request, json, limits};
use highball_sim::SocketId;
use serde::Deserialize;
use tokio::{
    net::TcpStream,
    time::{Instant, sleep, sleep_until, timeout},
};
use tokio_tungstenite::tungstenite::{self, Message as Incoming, protocol::frame::coding::CloseCode};

use crate::{
    access::Caller,
    app::App,
    background::Permits,
    http::ConnectionSlot,
    identity::{self, Address},
    layout::{Layout, Order, ReplyTo, Subscriber, TaskMessage, unavailable},
    socket::{Goodbye, Outbox, OutboxEvent, Outgoing, Reader, encode, reader},
    telemetry::{self, Counted},
    withrottle,
};

/// How long a client gets to close its side, after it has been sent everything.
const LINGER: Duration = Duration::from_secs(2);

static NEXT_SOCKET: AtomicU64 = AtomicU64::new(1);

/// What is known of a socket before its hello.
pub(super) struct Arrival {
    pub(super) layout: String,
    pub(super) slot: Arc<ConnectionSlot>,
    pub(super) address: Address,
    /// Whether a node has opened it for a throttle, and so its hello has no ordinary token.
    pub(super) is_throttle: bool,
}

pub(super) async fn run(app: &App, arrival: &Arrival, stream: TcpStream, already_read: Vec<u8>) {
    let _counted = Counted::new(telemetry::SOCKETS);
    let outbox = Arc::new(Outbox::new(stream));
    let mut reader = reader::new(outbox.clone(), already_read).await;
    // A socket counts against its member for as long as it may hold a backlog.
    let mut _permits = Permits::new();
    // Boxed, so that what it needs is freed for the rest of the socket's life.
    match app.stopping.run_until_cancelled(Box::pin(handle_hello(app, arrival, &mut reader, &outbox))).await {
        Some(Ok(mut session)) => {
            _permits = std::mem::take(&mut session.permits);
            let goodbye = session.serve(app, &mut reader).await;
            outbox.close(&goodbye);
            let on_purpose = goodbye.code == CloseCode::Normal;
            session.layout.tell(TaskMessage::Leave { socket: session.socket, on_purpose }).await;
        }
        Some(Err(goodbye)) => outbox.close(&goodbye),
        None => outbox.close(&Goodbye::stopping()),
    }
    Box::pin(linger(&outbox)).await;
}

async fn handle_hello(
    app: &App,
    arrival: &Arrival,
    reader: &mut Reader,
    outbox: &Arc<Outbox>,
) -> Result<Session, Goodbye> {
    let (layout_id, address) = (&arrival.layout, arrival.address);
    let late = Problem::new(Code::Timeout, format!("send a hello within {:?}", limits::HELLO_TIMEOUT));
    let hello = timeout(limits::HELLO_TIMEOUT, first_text(reader)).await.map_err(|_| Goodbye::refused(late))??;
    let joined = async {
        let hello = read_hello(&hello)?;
        let is_visitor = hello.token.is_empty();
        let caller = if arrival.is_throttle {
            withrottle::admit(app, &hello.token, layout_id, address).await
        } else if is_visitor {
            app.authenticator.admit_visitor(layout_id, address).await
        } else {
            app.authenticator.admit(&hello.token, address).await
        }?;
        arrival.slot.note(&caller);
        let permits = caller.socket_permits()?;
        let mut caller = if is_visitor { caller.with_own_limits() } else { caller };
        app.authenticator.enter(&mut caller, layout_id).await?;
        let (layout, socket) =
            (app.layouts.find(layout_id).await?, SocketId(NEXT_SOCKET.fetch_add(1, Ordering::Relaxed)));
        let client = Subscriber::new(outbox.clone(), caller.author.clone(), caller.member().clone(), &hello)?;
        layout.join(socket, client).await?;
        Ok(Session { caller, layout, socket, outbox: outbox.clone(), excess: 0, permits })
    };
    joined.await.map_err(Goodbye::refused)
}

async fn first_text(reader: &mut Reader) -> Result<String, Goodbye> {
    for _ in 0..=limits::PINGS_BEFORE_HELLO {
        match received(reader.next().await)? {
            Incoming::Text(text) => return Ok(text.as_str().to_owned()),
            Incoming::Binary(_) => return Err(Goodbye::refused(not_text())),
            _ => {}
        }
    }
    Err(Goodbye::refused(Problem::new(Code::RateLimited, "send a hello before so many pings")))
}

fn read_hello(text: &str) -> Result<Hello, Problem> {
    /// What every version's hello has, whatever else it holds.
    #[derive(Deserialize)]
    struct Opening {
        r#type: String,
        protocol: Option<u32>,
    }
    let opening: Opening = json::read(text)?;
    if opening.r#type != "hello" {
        return Err(Problem::new(Code::BadField, "the first message must be a hello").within("type"));
    }
    if let Some(version) = opening.protocol.filter(|&version| version != PROTOCOL_VERSION) {
        let detail = format!("this server speaks protocol {PROTOCOL_VERSION}, not {version}");
        return Err(Problem::new(Code::UnsupportedProtocol, detail));
    }
    json::read(text)
}

fn received(next: Option<tungstenite::Result<Incoming>>) -> Result<Incoming, Goodbye> {
    match next {
        // A page that is reloaded closes with 1001, and will be back.
        Some(Ok(Incoming::Close(Some(close)))) if close.code == CloseCode::Normal => Err(Goodbye::plain(close.code)),
        None | Some(Ok(Incoming::Close(_))) => Err(Goodbye::plain(CloseCode::Away)),
        Some(Ok(message)) => Ok(message),
        Some(Err(tungstenite::Error::Capacity(_))) => {
            let detail = format!("a message may take at most {} bytes", limits::MESSAGE_BYTES);
            Err(Goodbye::refused(Problem::new(Code::TooLarge, detail)))
        }
        Some(Err(tungstenite::Error::Utf8(_))) => Err(Goodbye::plain(CloseCode::Invalid)),
        Some(Err(_)) => Err(Goodbye::plain(CloseCode::Protocol)),
    }
}

fn not_text() -> Problem {
    Problem::new(Code::BadJson, "send JSON as a text message, not as a binary one")
}

struct Session {
    caller: Caller,
    layout: Layout,
    socket: SocketId,
    outbox: Arc<Outbox>,
    /// How many more of its recent messages were over the rate than within it.
    excess: u32,
    permits: Permits,
}

impl Session {
    /// If somebody else has closed the outbox, their goodbye is the one that counts.
    async fn serve(&mut self, app: &App, reader: &mut Reader) -> Goodbye {
        let (mut last_heard, mut is_silent) = (Instant::now(), false);
        let mut next_ping = last_heard + limits::PING_INTERVAL;
        let mut timer = pin!(sleep_until(next_ping));
        loop {
            tokio::select! {
                biased;
                report = self.outbox.drain() => match report {
                    OutboxEvent::Drained => self.layout.tell(TaskMessage::Drained).await,
                    OutboxEvent::Closed => return Goodbye::plain(CloseCode::Away),
                },
                () = self.caller.replaced() => return Goodbye::refused(identity::replaced_token()),
                () = self.layout.ended() => return match app.stopping.is_cancelled() {
                    true => Goodbye::stopping(),
                    false => Goodbye::refused(unavailable()),
                },
                next = reader.next() => {
                    if is_silent {
                        self.layout.tell(TaskMessage::Heard(self.socket)).await;
                    }
                    let handled = async { self.handle(received(next)?).await };
                    if let Err(goodbye) = handled.await {
                        return goodbye;
                    }
                    (last_heard, is_silent) = (Instant::now(), false);
                }
                () = &mut timer => {
                    let now = Instant::now();
                    if now - last_heard >= limits::CONNECTION_SILENCE {
                        return Goodbye::refused(Problem::new(Code::Unavailable, "you have not answered any pings"));
                    }
                    if !is_silent && now - last_heard >= limits::DRIVER_SILENCE {
                        is_silent = true;
                        self.layout.tell(TaskMessage::Silent(self.socket)).await;
                    }
                    if now >= next_ping {
                        next_ping = now + limits::PING_INTERVAL;
                        self.outbox.send([Outgoing::Reliable(encode::PING)]);
                    }
                    let falls_silent = last_heard + limits::DRIVER_SILENCE;
                    timer.as_mut().reset(if is_silent { next_ping } else { next_ping.min(falls_silent) });
                }
            }
        }
    }

    async fn handle(&mut self, message: Incoming) -> Result<(), Goodbye> {
        let allowed = self.caller.count_request();
        self.excess = if allowed.is_ok() { self.excess.saturating_sub(1) } else { self.excess + 1 };
        if let (Err(problem), true) = (&allowed, self.excess > limits::FLOOD_MESSAGES) {
            return Err(Goodbye::refused(problem.clone()));
        }
        let (order, command_id) = match &message {
            Incoming::Text(text) => match allowed.clone().and_then(|()| Request::from_json(text)) {
                Ok(request) => (Order::Command(request.clone()), request.id),
                Err(problem) => (Order::Unreadable(problem), Request::id_in(text)),
            },
            Incoming::Binary(_) => (Order::Unreadable(not_text()), None),
            _ => return Ok(()),
        };
        let allowed = match &order {
            Order::Command(request) => self.caller.count_command(&request.command),
            _ => allowed,
        };
        let reply_to = ReplyTo::Socket { socket: self.socket, command_id: command_id.clone() };
        // What is over the rate is refused here, so that a flood does not reach the layout.
        let queued = async {
            allowed?;
            self.layout.submit(&self.caller.author, order, reply_to).await
        };
        if let Err(problem) = queued.await {
            let mut wire = Vec::new();
            encode::append_text(&mut wire, &Reply::new(command_id, Err(problem)));
            self.outbox.send([Outgoing::Reliable(wire.into())]);
        }
        Ok(())
    }
}

/// Closing a socket with unread input resets it, and the goodbye would be lost. So input is read and thrown away until
/// the client closes its side.
async fn linger(outbox: &Outbox) {
    let stream = &outbox.stream;
    let finish = async {
        let _ = timeout(limits::CONNECTION_SILENCE, outbox.flush()).await;
        let _ = socket2::SockRef::from(stream).shutdown(Shutdown::Write);
        sleep(LINGER).await;
    };
    let discard = async {
        let mut unwanted = [0; 4096];
        while stream.readable().await.is_ok() {
            match stream.try_read(&mut unwanted) {
                Ok(1..) => tokio::task::coop::consume_budget().await,
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Ok(0) | Err(_) => break,
            }
        }
    };
    tokio::select! {
        () = finish => {}
        () = discard => {}
    }
}
