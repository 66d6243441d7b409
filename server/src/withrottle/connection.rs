//! One throttle's life: the greeting, pairing, passing lines and messages through its desk, and its silence.

use std::{convert::Infallible, net::IpAddr, sync::Arc, time::Duration};

use highball_protocol::{Code, Problem, ServerMessage, limits};
use tokio::{
    net::TcpStream,
    time::{Instant, sleep_until},
};

use super::{
    claim::{self, Claim},
    club_room,
    desk::{self, Desk},
    lines::{Fault, Lines},
    link::Link,
    wire::{self, Operation, Request, Script, Wish},
};
use crate::{
    app::App,
    identity::{self, TokenHash},
    telemetry,
};

/// Apps beat at 80% of this at the slowest, so one late beat does not stop a train.
const HEARTBEAT_SECONDS: u64 = limits::DRIVER_SILENCE.as_secs().div_ceil(2);
/// How often silence is looked for, a lost link is tried again, and lists that have changed are sent.
const ROUND: Duration = Duration::from_millis(500);

const HOW_TO_PAIR: &str =
    "Put a pairing code in this throttle's name; the layout's page makes one, under Menu, Throttles";

struct Connection {
    app: Arc<App>,
    peer: IpAddr,
    said: Script,
    /// Apps send their name again as a heartbeat, which is no new attempt to pair.
    name: Option<TokenHash>,
    wrong_codes: usize,
    session: Option<Session>,
    promises_beats: bool,
    opened: Instant,
    last_heard: Instant,
}

struct Session {
    layout: String,
    claim: Claim,
    desk: Desk,
    /// None while the throttle is silent, or the layout is out of reach.
    link: Option<Link>,
    /// From the layout.
    last_heard: Instant,
}

enum End {
    Quit,
    Lost,
    /// With words for the throttle.
    Refused(String),
}

impl From<Problem> for End {
    fn from(problem: Problem) -> Self {
        Self::Refused(problem.detail)
    }
}

impl From<Fault> for End {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Lost => Self::Lost,
            Fault::TooLong => Self::Refused(format!("a line may take {} bytes at most", limits::THROTTLE_LINE_BYTES)),
            Fault::TooFast => {
                Self::Refused(format!("a throttle may send {} lines a minute", limits::THROTTLE_LINES.per_minute))
            }
        }
    }
}

pub(super) async fn run(app: Arc<App>, stream: TcpStream, peer: IpAddr) {
    metrics::gauge!(telemetry::THROTTLES).increment(1);
    let (mut lines, now, stopping) = (Lines::new(stream), Instant::now(), app.stopping.clone());
    let mut connection = Connection {
        app,
        peer,
        said: Script::default(),
        name: None,
        wrong_codes: 0,
        session: None,
        promises_beats: false,
        opened: now,
        last_heard: now,
    };
    desk::greet(&mut connection.said);
    let end = match stopping.run_until_cancelled(connection.converse(&mut lines)).await {
        Some(Err(end)) => end,
        None => End::Refused("the server is stopping".to_owned()),
    };
    if let End::Refused(why) = &end {
        connection.said.alert(why);
    }
    let _ = lines.send(&connection.said.take());
    tokio::join!(lines.close(), connection.hang_up(matches!(end, End::Quit)));
    metrics::gauge!(telemetry::THROTTLES).decrement(1);
}

impl Connection {
    async fn converse(&mut self, lines: &mut Lines) -> Result<Infallible, End> {
        let mut next_round = Instant::now() + ROUND;
        loop {
            self.pass_commands_on().await;
            lines.send(&self.said.take())?;
            let is_busy = self.session.as_ref().is_some_and(|session| session.desk.is_busy());
            let message = async { Some(self.session.as_mut()?.link.as_mut()?.next().await) };
            tokio::select! {
                line = lines.next(), if !is_busy => self.handle_line(&line?).await?,
                Some(message) = message => self.handle_message(message)?,
                () = sleep_until(next_round) => {
                    self.handle_round().await?;
                    // From its end, so that lines are read between two slow attempts to reach the layout.
                    next_round = Instant::now() + ROUND;
                }
            }
        }
    }

    async fn handle_line(&mut self, line: &str) -> Result<(), End> {
        let was_silent = self.is_silent();
        self.last_heard = Instant::now();
        if was_silent && self.relink().await? && self.holds_engines() {
            self.said.alert("This throttle fell silent, so any train that it had set going was stopped");
        }
        match wire::read(line) {
            Some(Request::Name(name)) => {
                self.said.line(format_args!("*{HEARTBEAT_SECONDS}"));
                if self.name.replace(TokenHash::of(name)) != self.name {
                    self.pair(name).await?;
                }
            }
            Some(Request::Monitor(on)) => self.promises_beats = on,
            Some(Request::Quit) => return Err(End::Quit),
            Some(Request::Http) => return Err(End::Refused("this port is for throttles, not for browsers".to_owned())),
            Some(Request::Layout(wish)) => match (&mut self.session, wish) {
                (Some(session), wish) => session.desk.handle_wish(wish, &mut self.said),
                (None, Wish::Engine { operation: Operation::Act(_) | Operation::Release, .. }) => {}
                (None, _) => self.said.alert(HOW_TO_PAIR),
            },
            None => {}
        }
        Ok(())
    }

    /// A throttle that is paired stays so unless its new name holds another good code.
    async fn pair(&mut self, name: &str) -> Result<(), End> {
        let club_room = self.app.throttles.club_room.clone().filter(|_| club_room::holds(&self.app, self.peer));
        match (claim::codes_in(name), club_room) {
            (Some(codes), _) => self.pair_by_code(&codes).await?,
            (None, _) if self.session.is_some() => {}
            (None, Some(layout)) => {
                self.app.authenticator.count_attempt_to_pair(self.peer.into())?;
                self.begin(layout, Claim::in_club_room(self.peer, name)).await?;
            }
            (None, None) => self.said.notice(HOW_TO_PAIR),
        }
        Ok(())
    }

    async fn pair_by_code(&mut self, readings: &[TokenHash]) -> Result<(), End> {
        for &code in readings {
            self.app.authenticator.count_attempt_to_pair(self.peer.into())?;
            let Some((layout, _)) = self.app.store.pairing(code).await.map_err(Problem::from)? else { continue };
            match self.begin(layout, Claim::Code(code.to_string())).await {
                Err(refusal) if refusal.code == Code::Unauthorized => {}
                begun => return Ok(begun?),
            }
        }
        self.wrong_codes += 1;
        if self.wrong_codes >= limits::WRONG_CODES {
            return Err(End::Refused("too many wrong pairing codes".to_owned()));
        }
        self.said.alert(&identity::wrong_code().detail);
        Ok(())
    }

    async fn begin(&mut self, layout: String, claim: Claim) -> Result<(), Problem> {
        if self.session.as_ref().is_some_and(|session| session.claim == claim) {
            return Ok(());
        }
        let (link, welcome) = Link::open(&self.app, &layout, &claim, self.peer.into()).await?;
        self.hang_up(true).await;
        if let Some(before) = self.session.take() {
            before.desk.clear(&mut self.said);
        }
        self.said.notice(&format!("You are {} on {layout}", welcome.member.name));
        let desk = Desk::new(welcome, &mut self.said);
        self.session = Some(Session { layout, claim, desk, link: Some(link), last_heard: Instant::now() });
        Ok(())
    }

    fn handle_message(&mut self, message: Result<Option<ServerMessage>, Problem>) -> Result<(), End> {
        let Some(session) = &mut self.session else { return Ok(()) };
        session.last_heard = Instant::now();
        match message {
            Ok(Some(message)) => session.desk.handle_message(message, &mut self.said),
            Ok(None) => {}
            Err(reason) if reason.code == Code::Unavailable => session.link = None,
            Err(reason) => return Err(reason.into()),
        }
        Ok(())
    }

    fn holds_engines(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.desk.holds_engines())
    }

    /// Whether it has promised to beat or not: a throttle that has gone out of range must not leave a train running.
    fn is_silent(&self) -> bool {
        self.last_heard.elapsed() >= limits::DRIVER_SILENCE
            && self.session.as_ref().is_some_and(|session| session.desk.may_be_driving())
    }

    async fn handle_round(&mut self) -> Result<(), End> {
        if self.session.is_none() && self.opened.elapsed() >= limits::PAIRING_TIMEOUT {
            return Err(End::Refused(HOW_TO_PAIR.to_owned()));
        } else if (self.promises_beats || self.holds_engines())
            && self.last_heard.elapsed() >= limits::CONNECTION_SILENCE
        {
            return Err(End::Refused("this throttle has fallen silent".to_owned()));
        }
        // A node that has frozen sends no pings.
        let is_frozen = self.session.as_ref().is_some_and(|it| it.last_heard.elapsed() >= 3 * limits::PING_INTERVAL);
        if self.is_silent() || is_frozen {
            self.hang_up(false).await;
        }
        if !self.is_silent() {
            self.relink().await?;
        }
        if let Some(session) = self.session.as_mut().filter(|session| session.link.is_some()) {
            session.desk.handle_time(Instant::now(), &mut self.said);
        }
        Ok(())
    }

    /// The layout takes it as it does the end of any socket.
    async fn hang_up(&mut self, on_purpose: bool) {
        if let Some(link) = self.session.as_mut().and_then(|session| session.link.take()) {
            link.close(on_purpose).await;
        }
    }

    /// Says whether it had no link, and has one now.
    async fn relink(&mut self) -> Result<bool, End> {
        let Some(session) = self.session.as_mut().filter(|session| session.link.is_none()) else { return Ok(false) };
        match Link::open(&self.app, &session.layout, &session.claim, self.peer.into()).await {
            Ok((link, welcome)) => {
                session.desk.abandon_commands(&mut self.said);
                session.desk.handle_message(ServerMessage::Welcome(welcome), &mut self.said);
                (session.link, session.last_heard) = (Some(link), Instant::now());
                Ok(true)
            }
            Err(refusal) if refusal.code == Code::Unavailable => Ok(false),
            Err(refusal) => Err(refusal.into()),
        }
    }

    /// None is kept for a later link: a train must not set off long after its knob was turned.
    async fn pass_commands_on(&mut self) {
        let Some(Session { desk, link, .. }) = &mut self.session else { return };
        for request in desk.poll_requests() {
            if let Some(open) = link
                && open.send(&request).await.is_err()
            {
                *link = None;
            }
        }
        if link.is_none() {
            desk.abandon_commands(&mut self.said);
        }
    }
}
