//! Commands that have no answer yet.
//!
//! They go out in order, and only one at a time for each train or switch. Otherwise a throttle that had to be repeated
//! could undo the stop that was sent after it.

use std::{collections::VecDeque, time::Duration};

use highball_protocol::{Command, Reply, Request};
use tokio::{
    select,
    sync::{OwnedSemaphorePermit, mpsc, oneshot},
    time::sleep,
};

use crate::{Error, http::ANSWER_TIMEOUT, retry::Expiry};

/// The pause after the server has said that it is busy.
const BUSY_WAIT: Duration = Duration::from_millis(250);

type Outcome = Result<Reply, Error>;

/// A command, and the way back to whoever gave it.
pub(super) struct Order {
    request: Request,
    send_by: Expiry,
    /// Set while it is on its way over the present socket.
    answer_by: Option<Expiry>,
    outcome: oneshot::Sender<Outcome>,
    _room: OwnedSemaphorePermit,
}

impl Order {
    pub(super) fn new(request: Request, room: OwnedSemaphorePermit) -> (Self, oneshot::Receiver<Outcome>) {
        let (outcome, receiver) = oneshot::channel();
        (Self { send_by: Expiry::of(&request.command), request, answer_by: None, outcome, _room: room }, receiver)
    }

    fn expiry(&self) -> Expiry {
        self.answer_by.unwrap_or(self.send_by)
    }

    /// The train or switch concerned; none if it is several, or the whole layout.
    fn subject(&self) -> Option<&str> {
        match &self.request.command {
            Command::DeltaEss { train, .. }
            | Command::Throttle { train, .. }
            | Command::Stop { train }
            | Command::Release { train }
            | Command::HandOver { train, .. }
            | Command::RemoveTrain { train } => Some(train),
            Command::PlaceTrain { train } => Some(&train.id),
            Command::Toggle { switch } | Command::SetSwitch { switch, .. } | Command::LockSwitch { switch, .. } => {
                Some(switch)
            }
            _ => None,
        }
    }

    /// These have low rates of their own, so they may wait long, and a stop must not wait with them.
    fn is_for_show(&self) -> bool {
        matches!(self.request.command, Command::Chat { .. } | Command::Horn { .. } | Command::Jump { .. })
    }

    fn must_follow(&self, earlier: &Self) -> bool {
        if earlier.is_for_show() {
            return self.is_for_show();
        }
        self.subject().zip(earlier.subject()).is_none_or(|(one, other)| one == other)
    }

    fn finish(self, outcome: Outcome) {
        // Nobody has to be listening.
        let _ = self.outcome.send(outcome);
    }
}

pub(super) struct Outbox {
    incoming: mpsc::UnboundedReceiver<Order>,
    closing: bool,
    orders: VecDeque<Order>,
    busy_until: Option<Expiry>,
}

impl Outbox {
    pub(super) fn new(incoming: mpsc::UnboundedReceiver<Order>) -> Self {
        Self { incoming, closing: false, orders: VecDeque::new(), busy_until: None }
    }

    /// Whether the session was closed and nothing is left to do.
    pub(super) fn is_finished(&self) -> bool {
        self.closing && self.orders.is_empty()
    }

    /// Waits for a new order, or for a time to run out. It is safe to cancel.
    pub(super) async fn changed(&mut self) {
        let soonest = self.orders.iter().map(Order::expiry).chain(self.busy_until).map(|expiry| expiry.left()).min();
        select! {
            order = self.incoming.recv(), if !self.closing => match order {
                Some(order) => self.orders.push_back(order),
                None => self.closing = true,
            },
            () = sleep(soonest.unwrap_or(ANSWER_TIMEOUT)) => self.expire(),
        }
    }

    /// The next request that may go out, which from now on counts as sent.
    pub(super) fn next_to_send(&mut self) -> Option<&Request> {
        self.expire();
        let place = self.orders.iter().position(|order| order.answer_by.is_none())?;
        let next = self.orders.get(place)?;
        if self.busy_until.is_some() || self.orders.iter().take(place).any(|earlier| next.must_follow(earlier)) {
            return None;
        }
        let next = self.orders.get_mut(place)?;
        next.answer_by = Some(Expiry::after(ANSWER_TIMEOUT));
        Some(&next.request)
    }

    pub(super) fn answer(&mut self, reply: Reply) {
        let Some(place) = self.orders.iter().position(|order| order.request.id == reply.id) else { return };
        let Some(mut order) = self.orders.remove(place) else { return };
        match reply.problem.clone().map(Error::refused) {
            Some(error) if error.is_passing() => {
                order.answer_by = None;
                self.orders.insert(place, order);
                self.busy_until = Some(Expiry::after(BUSY_WAIT));
            }
            Some(error) => order.finish(Err(error)),
            None => order.finish(Ok(reply)),
        }
    }

    pub(super) fn connection_lost(&mut self) {
        self.orders.iter_mut().for_each(|order| order.answer_by = None);
    }

    pub(super) fn fail_all(&mut self, error: &Error) {
        self.incoming.close();
        let unseen = std::iter::from_fn(|| self.incoming.try_recv().ok());
        self.orders.drain(..).chain(unseen).for_each(|order| order.finish(Err(error.clone())));
    }

    /// An order that is dropped ends in `Error::Unanswered`.
    fn expire(&mut self) {
        self.orders.retain(|order| !order.expiry().has_passed());
        self.busy_until.take_if(|expiry| expiry.has_passed());
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use highball_protocol::{Code, Problem};
    use tokio::sync::Semaphore;

    use super::*;

    fn outbox(commands: impl IntoIterator<Item = (&'static str, Command)>) -> Outbox {
        let mut outbox = Outbox::new(mpsc::unbounded_channel().1);
        for (id, command) in commands {
            let room = Arc::new(Semaphore::new(1)).try_acquire_owned().unwrap();
            outbox.orders.push_back(Order::new(Request::new(Some(id.into()), command), room).0);
        }
        outbox
    }

    fn sent(outbox: &mut Outbox) -> Vec<String> {
        std::iter::from_fn(|| outbox.next_to_send()?.id.clone()).collect()
    }

    fn go(train: &str) -> Command {
        Command::Throttle { train: train.into(), speed: 5.0 }
    }

    #[test]
    fn a_repeated_throttle_cannot_overtake_the_stop_after_it() {
        let mut outbox = outbox([("go", go("a")), ("other", go("b")), ("stop", Command::Stop { train: "a".into() })]);
        assert_eq!(sent(&mut outbox), ["go", "other"]);

        outbox.answer(Reply::new(Some("go".into()), Err(Problem::new(Code::Unavailable, "busy"))));
        outbox.busy_until = Some(Expiry::after(Duration::ZERO));
        assert_eq!(sent(&mut outbox), ["go"]);

        outbox.answer(Reply::new(Some("go".into()), Ok(1)));
        assert_eq!(sent(&mut outbox), ["stop"]);
    }

    #[test]
    fn a_new_connection_repeats_all_that_is_unanswered_and_still_fresh() {
        let mut outbox = outbox([("stale", go("a")), ("done", go("b")), ("fresh", go("c"))]);
        assert_eq!(sent(&mut outbox).len(), 3);
        outbox.answer(Reply::new(Some("done".into()), Ok(1)));
        outbox.orders[0].send_by = Expiry::after(Duration::ZERO);
        outbox.connection_lost();
        assert_eq!(sent(&mut outbox), ["fresh"]);
    }
}
