//! A live connection to a layout, which outlasts the sockets that carry it.
//!
//! A task of its own, the `link`, holds the `socket`. It sends what is in the `outbox` and fills the `inbox`, so that
//! pings are answered and connections renewed whatever the session's user is doing.

mod inbox;
mod link;
mod outbox;
mod socket;

use std::{fmt, sync::Arc, time::Duration};

use highball_protocol::{Command, Event, Frame, FrameFormat, Reply, Request, Welcome};
use tokio::sync::{Semaphore, mpsc};
use tokio_util::task::AbortOnDropHandle;

use self::{inbox::Inbox, link::Link, outbox::Order, socket::Socket};
use crate::{Client, Error, Layout};

/// Well below the 1,000 ids that the server remembers, so that it recognises every repeat.
const UNANSWERED_COMMANDS: usize = 256;
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

/// News from a [`Session`].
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

/// What a socket's hello asks for.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub(crate) frames: FrameFormat,
    pub(crate) area: Option<[f64; 4]>,
}

/// A live connection to a layout, from [`Layout::join`]. It reconnects by itself for as long as there is hope.
///
/// It stays connected while you are slow to read, by merging frames. With about 10,000 events unread it disconnects,
/// and reconnects when you have caught up. Dropping it closes the connection at once.
pub struct Session {
    client: Client,
    inbox: Arc<Inbox>,
    orders: mpsc::UnboundedSender<Order>,
    /// What bounds `orders`: each holds a permit until it is answered.
    room: Arc<Semaphore>,
    link: AbortOnDropHandle<()>,
}

impl Session {
    pub(crate) async fn open(layout: Layout, view: View) -> Result<Self, Error> {
        let token = layout.http().token();
        let (socket, welcome) = Socket::open(&layout, view).await.map_err(|loss| loss.error)?;
        let (client, inbox) = (layout.client.clone(), Arc::new(Inbox::default()));
        let (orders, receiver) = mpsc::unbounded_channel();
        inbox.push(Update::Welcome(welcome));
        let link =
            AbortOnDropHandle::new(tokio::spawn(Link::new(layout, view, inbox.clone(), receiver).run(socket, token)));
        Ok(Self { client, inbox, orders, room: Arc::new(Semaphore::new(UNANSWERED_COMMANDS)), link })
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
        let queued = self.room.clone().try_acquire_owned().map_err(|_| Error::Backlog).and_then(|permit| {
            let (order, outcome) = Order::new(Request::new(Some(self.client.new_command_id()), command), permit);
            self.orders.send(order).map_err(|_| self.inbox.ending().unwrap_or(Error::Unanswered))?;
            Ok(outcome)
        });
        async { queued?.await.unwrap_or(Err(Error::Unanswered)) }
    }

    /// Gives unanswered commands up to 2 s to get through, and closes the connection.
    pub async fn close(self) {
        drop(self.orders);
        // Whatever is left then is cut off, as when a session is dropped.
        let _ = tokio::time::timeout(CLOSE_TIMEOUT, self.link).await;
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("client", &self.client).finish_non_exhaustive()
    }
}
