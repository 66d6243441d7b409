//! One throttle's life: the greeting, pairing, passing lines and messages through its translator, and its silence.

use std::{convert::Infallible, net::IpAddr, sync::Arc, time::Duration};

use highball_protocol::{Code, Problem, ServerMessage, limits};
use tokio::{
    net::TcpStream,
    time::{Instant, sleep_until},
};

use super::{
    club_room,
    credential::{self, Credential},
    layout_socket::LayoutSocket,
    lines::{Closing, LineStream},
    syntax::{self, Operation, OutgoingLines, PairedRequest, ThrottleRequest},
    translator::{self, Translator},
};
use crate::{
    app::App,
    identity::{self, TokenHash},
    telemetry,
};

/// Apps beat at 80% of this at the slowest, so one late beat does not stop a train.
const HEARTBEAT_SECONDS: u64 = limits::DRIVER_SILENCE.as_secs().div_ceil(2);
/// How often silence is looked for, a lost socket is tried again, and lists that have changed are sent.
const CHECK_INTERVAL: Duration = Duration::from_millis(500);

const HOW_TO_PAIR: &str =
    "Put a pairing code in this throttle's name; the layout's page makes one, under Menu, Throttles";

struct ThrottleConnection {
    app: Arc<App>,
    peer: IpAddr,
    out: OutgoingLines,
    /// Apps send their name again as a heartbeat, which is no new attempt to pair.
    name: Option<TokenHash>,
    wrong_codes: usize,
    paired: Option<PairedLayout>,
    promises_beats: bool,
    opened: Instant,
    last_heard: Instant,
}

struct PairedLayout {
    layout: String,
    credential: Credential,
    translator: Translator,
    /// None while the throttle is silent, or the layout is out of reach.
    socket: Option<LayoutSocket>,
    /// From the layout.
    last_heard: Instant,
}

impl From<Problem> for Closing {
    fn from(problem: Problem) -> Self {
        Self::Refused(problem.detail)
    }
}

pub(super) async fn run(app: Arc<App>, stream: TcpStream, peer: IpAddr) {
    let _counted = telemetry::Counted::new(telemetry::THROTTLES);
    let (mut lines, now, stopping) = (LineStream::new(stream), Instant::now(), app.stopping.clone());
    let mut connection = ThrottleConnection {
        app,
        peer,
        out: OutgoingLines::default(),
        name: None,
        wrong_codes: 0,
        paired: None,
        promises_beats: false,
        opened: now,
        last_heard: now,
    };
    translator::greet(&mut connection.out);
    let end = match stopping.run_until_cancelled(connection.serve(&mut lines)).await {
        Some(Err(end)) => end,
        None => Closing::Refused("the server is stopping".to_owned()),
    };
    if let Closing::Refused(why) = &end {
        connection.out.alert(why);
    }
    let _ = lines.send(&connection.out.take());
    tokio::join!(lines.close(), connection.close_socket(matches!(end, Closing::Quit)));
}

impl ThrottleConnection {
    async fn serve(&mut self, lines: &mut LineStream) -> Result<Infallible, Closing> {
        let mut next_check = Instant::now() + CHECK_INTERVAL;
        loop {
            self.send_commands().await;
            lines.send(&self.out.take())?;
            let is_busy = self.paired.as_ref().is_some_and(|paired| paired.translator.is_busy());
            let message = async { Some(self.paired.as_mut()?.socket.as_mut()?.next().await) };
            tokio::select! {
                line = lines.next(), if !is_busy => self.handle_line(&line?).await?,
                Some(message) = message => self.handle_message(message)?,
                () = sleep_until(next_check) => {
                    self.check_timers().await?;
                    // From its end, so that lines are read between two slow attempts to reach the layout.
                    next_check = Instant::now() + CHECK_INTERVAL;
                }
            }
        }
    }

    async fn handle_line(&mut self, line: &str) -> Result<(), Closing> {
        let was_silent = self.is_silent();
        self.last_heard = Instant::now();
        if was_silent && self.reopen_socket().await? && self.holds_engines() {
            self.out.alert("This throttle fell silent, so any train that it had set going was stopped");
        }
        match syntax::read(line) {
            Some(ThrottleRequest::Name(name)) => {
                self.out.line(format_args!("*{HEARTBEAT_SECONDS}"));
                if self.name.replace(TokenHash::of(name)) != self.name {
                    self.pair(name).await?;
                }
            }
            Some(ThrottleRequest::Monitor(on)) => self.promises_beats = on,
            Some(ThrottleRequest::Quit) => return Err(Closing::Quit),
            Some(ThrottleRequest::Http) => {
                return Err(Closing::Refused("this port is for throttles, not for browsers".to_owned()));
            }
            Some(ThrottleRequest::Layout(request)) => match (&mut self.paired, request) {
                (Some(paired), request) => paired.translator.handle_request(request, &mut self.out),
                (None, PairedRequest::Engine { operation: Operation::Act(_) | Operation::Release, .. }) => {}
                (None, _) => self.out.alert(HOW_TO_PAIR),
            },
            None => {}
        }
        Ok(())
    }

    /// A throttle that is paired stays so unless its new name holds another good code.
    async fn pair(&mut self, name: &str) -> Result<(), Closing> {
        let club_room = self.app.throttles.club_room.clone().filter(|_| club_room::holds(&self.app, self.peer));
        match (credential::codes_in(name), club_room) {
            (Some(codes), _) => self.pair_by_code(&codes).await?,
            (None, _) if self.paired.is_some() => {}
            (None, Some(layout)) => {
                self.app.authenticator.count_attempt_to_pair(self.peer.into())?;
                self.begin(layout, Credential::in_club_room(self.peer, name)).await?;
            }
            (None, None) => self.out.notice(HOW_TO_PAIR),
        }
        Ok(())
    }

    async fn pair_by_code(&mut self, readings: &[TokenHash]) -> Result<(), Closing> {
        for &code in readings {
            self.app.authenticator.count_attempt_to_pair(self.peer.into())?;
            let Some((layout, _)) = self.app.store.pairing(code).await.map_err(Problem::from)? else { continue };
            match self.begin(layout, Credential::Code(code.to_string())).await {
                Err(refusal) if refusal.code == Code::Unauthorized => {}
                begun => return Ok(begun?),
            }
        }
        self.wrong_codes += 1;
        if self.wrong_codes >= limits::WRONG_CODES {
            return Err(Closing::Refused("too many wrong pairing codes".to_owned()));
        }
        self.out.alert(&identity::wrong_code().detail);
        Ok(())
    }

    async fn begin(&mut self, layout: String, credential: Credential) -> Result<(), Problem> {
        if self.paired.as_ref().is_some_and(|paired| paired.credential == credential) {
            return Ok(());
        }
        let (socket, welcome) = LayoutSocket::open(&self.app, &layout, &credential, self.peer.into()).await?;
        self.close_socket(true).await;
        if let Some(before) = self.paired.take() {
            before.translator.clear(&mut self.out);
        }
        self.out.notice(&format!("You are {} on {layout}", welcome.member.name));
        let translator = Translator::new(welcome, &mut self.out);
        self.paired =
            Some(PairedLayout { layout, credential, translator, socket: Some(socket), last_heard: Instant::now() });
        Ok(())
    }

    fn handle_message(&mut self, message: Result<Option<ServerMessage>, Problem>) -> Result<(), Closing> {
        let Some(paired) = &mut self.paired else { return Ok(()) };
        paired.last_heard = Instant::now();
        match message {
            Ok(Some(message)) => paired.translator.handle_message(message, &mut self.out),
            Ok(None) => {}
            Err(reason) if reason.code == Code::Unavailable => paired.socket = None,
            Err(reason) => return Err(reason.into()),
        }
        Ok(())
    }

    fn holds_engines(&self) -> bool {
        self.paired.as_ref().is_some_and(|paired| paired.translator.holds_engines())
    }

    /// Whether it has promised to beat or not: a throttle that has gone out of range must not leave a train running.
    fn is_silent(&self) -> bool {
        self.last_heard.elapsed() >= limits::DRIVER_SILENCE
            && self.paired.as_ref().is_some_and(|paired| paired.translator.may_be_driving())
    }

    async fn check_timers(&mut self) -> Result<(), Closing> {
        if self.paired.is_none() && self.opened.elapsed() >= limits::PAIRING_TIMEOUT {
            return Err(Closing::Refused(HOW_TO_PAIR.to_owned()));
        } else if (self.promises_beats || self.holds_engines())
            && self.last_heard.elapsed() >= limits::CONNECTION_SILENCE
        {
            return Err(Closing::Refused("this throttle has fallen silent".to_owned()));
        }
        // A node that has frozen sends no pings.
        let is_frozen = self.paired.as_ref().is_some_and(|it| it.last_heard.elapsed() >= 3 * limits::PING_INTERVAL);
        if self.is_silent() || is_frozen {
            self.close_socket(false).await;
        }
        if !self.is_silent() {
            self.reopen_socket().await?;
        }
        if let Some(paired) = self.paired.as_mut().filter(|paired| paired.socket.is_some()) {
            paired.translator.handle_time(Instant::now(), &mut self.out);
        }
        Ok(())
    }

    /// The layout takes it as it does the end of any socket.
    async fn close_socket(&mut self, on_purpose: bool) {
        if let Some(socket) = self.paired.as_mut().and_then(|paired| paired.socket.take()) {
            socket.close(on_purpose).await;
        }
    }

    /// Says whether it had no socket, and has one now.
    async fn reopen_socket(&mut self) -> Result<bool, Closing> {
        let Some(paired) = self.paired.as_mut().filter(|paired| paired.socket.is_none()) else { return Ok(false) };
        match LayoutSocket::open(&self.app, &paired.layout, &paired.credential, self.peer.into()).await {
            Ok((socket, welcome)) => {
                paired.translator.abandon_commands(&mut self.out);
                paired.translator.handle_message(ServerMessage::Welcome(welcome), &mut self.out);
                (paired.socket, paired.last_heard) = (Some(socket), Instant::now());
                Ok(true)
            }
            Err(refusal) if refusal.code == Code::Unavailable => Ok(false),
            Err(refusal) => Err(refusal.into()),
        }
    }

    /// None is kept for a later socket: a train must not set off long after its knob was turned.
    async fn send_commands(&mut self) {
        let Some(PairedLayout { translator, socket, .. }) = &mut self.paired else { return };
        for request in translator.poll_requests() {
            if let Some(open) = socket
                && open.send(&request).await.is_err()
            {
                *socket = None;
            }
        }
        if socket.is_none() {
            translator.abandon_commands(&mut self.out);
        }
    }
}
