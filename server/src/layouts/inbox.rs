//! The two queues into a layout's task. Orders keep their order, and wait for a `step` or a slow command before them. What
//! changes nothing goes past them.

use std::future::pending;

use highball_protocol::limits;
use tokio::sync::mpsc;

use super::Message;

#[derive(Clone)]
pub(super) struct Senders {
    pub(super) orders: mpsc::Sender<Message>,
    reads: mpsc::Sender<Message>,
}

pub(super) struct Inbox {
    pub(super) orders: Queue,
    pub(super) reads: Queue,
}

pub(super) struct Queue {
    /// What has ended a wait.
    first: Option<Message>,
    rest: mpsc::Receiver<Message>,
}

impl Senders {
    /// News of a socket stays behind its orders, or a throttle could be opened by a driver who has gone.
    pub(super) fn for_message(&self, message: &Message) -> &mpsc::Sender<Message> {
        match message {
            Message::Order { .. } | Message::Silent(_) | Message::Heard(_) | Message::Leave { .. } => &self.orders,
            Message::Read(_) | Message::Join(..) | Message::Drained | Message::Interrupt(..) => &self.reads,
        }
    }
}

impl Inbox {
    pub(super) fn new() -> (Senders, Self) {
        let [(orders, of_orders), (reads, of_reads)] = [(); 2].map(|()| mpsc::channel(limits::ROOM_QUEUE));
        let queue = |rest| Queue { first: None, rest };
        (Senders { orders, reads }, Self { orders: queue(of_orders), reads: queue(of_reads) })
    }

    /// Waits until there is something to take. It can be cancelled at any time.
    pub(super) async fn arrival(&mut self, with_orders: bool) {
        tokio::select! {
            biased;
            () = self.orders.arrival(), if with_orders => {}
            () = self.reads.arrival() => {}
        }
    }

    pub(super) fn is_empty(&self, with_orders: bool) -> bool {
        self.reads.is_empty() && (!with_orders || self.orders.is_empty())
    }

    pub(super) fn take_any(&mut self) -> Option<Message> {
        self.orders.take().or_else(|| self.reads.take())
    }

    pub(super) fn close(&mut self) {
        self.orders.rest.close();
        self.reads.rest.close();
    }
}

impl Queue {
    async fn arrival(&mut self) {
        if self.first.is_none() {
            self.first = self.rest.recv().await;
        }
        if self.first.is_none() {
            pending().await
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.first.is_none() && self.rest.is_empty()
    }

    pub(super) fn take(&mut self) -> Option<Message> {
        self.first.take().or_else(|| self.rest.try_recv().ok())
    }
}
