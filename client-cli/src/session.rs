//! A live connection to a layout, which outlasts the sockets that carry it.
//!
//! A `task` of its own holds the `socket`. It sends what is in the `outbox` and fills the `inbox`, so that
//! pings are answered and connections renewed whatever the session's user is doing.

mod inbox;
mod outbox;
mod socket;
mod task;

use std::{fmt, sync::Arc, time::Duration};

use highball_protocol::{Command, Event, Frame, Reply, Request, Welcome};
use tokio::sync::{Semaphore, mpsc};
use tokio_util::task::AbortOnDropHandle;

pub(crate) use self::socket::Subscription;
use self::{
    inbox::Inbox,
    outbox::{Outbox, PendingCommand},
    socket::Socket,
    task::SessionTask,
};
use crate::{Error, http::Http};

/// Well below the 1,000 ids that the server remembers, so that it recognises every repeat.
const UNANSWERED_COMMANDS: usize = 256;
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

/// A message from a [`Session`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a box would break the programs that match on a welcome")]
pub enum Update {
    /// The whole state: first of all, when a lost connection is regained, and whenever the server reloads the layout.
    /// It replaces all earlier state and handles, and the track may have changed too.
    Welcome(Welcome),
    /// Something changed.
    Event(Event),
    /// Trains moved.
    Frame(Frame),
    /// The connection was lost, for this reason, and the server brakes the trains that were driven over it.
    /// The session is reconnecting, and a welcome will say when it has.
    Disconnected(Error),
}

/// A live connection to a layout, from [`Layout::join`](crate::Layout::join). It reconnects by itself until it is refused.
///
/// It stays connected while you are slow to read, by merging frames. With about 10,000 events unread it disconnects,
/// and reconnects when you have caught up. Dropping it closes the connection at once.
pub struct Session {
    http: Arc<Http>,
    inbox: Arc<Inbox>,
    commands: mpsc::UnboundedSender<PendingCommand>,
    /// What bounds `commands`: each holds a permit until it is answered.
    permits: Arc<Semaphore>,
    task: AbortOnDropHandle<()>,
}

impl Session {
    pub(crate) async fn open(subscription: Subscription) -> Result<Self, Error> {
        let (http, inbox) = (subscription.http.clone(), Arc::new(Inbox::default()));
        let token = http.token();
        let (socket, welcome) = Socket::open(&subscription).await.map_err(|lost| lost.error)?;
        let (commands, receiver) = mpsc::unbounded_channel();
        inbox.push(Update::Welcome(welcome));
        let task = SessionTask { subscription, inbox: inbox.clone(), outbox: Outbox::new(receiver) };
        let permits = Arc::new(Semaphore::new(UNANSWERED_COMMANDS));
        Ok(Self { http, inbox, commands, permits, task: AbortOnDropHandle::new(tokio::spawn(task.run(socket, token))) })
    }

    /// Waits for the next update. It is safe to cancel, so it suits `select!`.
    ///
    /// An error is final: the token is no longer good, the layout is gone, or it has come to need a smaller area.
    pub async fn next(&mut self) -> Result<Update, Error> {
        self.inbox.pop().await
    }

    /// Queues a command at once, and returns a future of its outcome. Dropping the future does not withdraw it.
    ///
    /// An unanswered command is sent again with the same id, also over a new connection, so it acts at most once.
    /// Commands for one train or switch act in the order given. After 30 s a command is no longer sent and ends in
    /// [`Error::Unanswered`]; for one that sets anything moving, after 5 s. So does a [`Command::Point`] or a
    /// [`Command::SetArea`] that is still waiting when a newer one is given.
    ///
    /// An area that the server has accepted holds for later connections too.
    ///
    /// A throttle set this way goes to 0 when the connection is lost or closed, unless the train was released first.
    pub fn send(&self, command: Command) -> impl Future<Output = Result<Reply, Error>> + Send + use<> {
        let queued = self.permits.clone().try_acquire_owned().map_err(|_| Error::Backlog).and_then(|permit| {
            let (pending, outcome) =
                PendingCommand::new(Request::new(Some(self.http.new_command_id()), command), permit);
            self.commands.send(pending).map_err(|_| self.inbox.ending().unwrap_or(Error::Unanswered))?;
            Ok(outcome)
        });
        async { queued?.await.unwrap_or(Err(Error::Unanswered)) }
    }

    /// Gives unanswered commands up to 2 s to get through, and closes the connection.
    pub async fn close(self) {
        drop(self.commands);
        // Whatever is left then is cut off, as when a session is dropped.
        let _ = tokio::time::timeout(CLOSE_TIMEOUT, self.task).await;
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("server", &self.http.server()).finish_non_exhaustive()
    }
}
