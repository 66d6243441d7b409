//! The two queues into a layout's task. Orders keep their order, and wait for a `step` or a slow command before them. What
//! changes nothing goes past them.

use std::future::pending;

use highball_protocol::limits;
use tokio::sync::mpsc;

use super::message::TaskMessage;

#[derive(Clone)]
pub(super) struct Senders {
    pub(super) orders: mpsc::Sender<TaskMessage>,
    reads: mpsc::Sender<TaskMessage>,
}

pub(super) struct Inbox {
    pub(super) orders: MessageQueue,
    pub(super) reads: MessageQueue,
}

pub(super) struct MessageQueue {
    /// What has ended a wait.
    first: Option<TaskMessage>,
    rest: mpsc::Receiver<TaskMessage>,
}

impl Senders {
    /// A message about a socket stays behind its orders, or a throttle could be opened by a driver who has gone.
    pub(super) fn for_message(&self, message: &TaskMessage) -> &mpsc::Sender<TaskMessage> {
        match message {
            TaskMessage::Order { .. } | TaskMessage::Silent(_) | TaskMessage::Heard(_) | TaskMessage::Leave { .. } => {
                &self.orders
            }
            TaskMessage::Read(_) | TaskMessage::Join(..) | TaskMessage::Drained | TaskMessage::Interrupt(..) => {
                &self.reads
            }
        }
    }
}

impl Inbox {
    pub(super) fn new() -> (Senders, Self) {
        let [(orders, of_orders), (reads, of_reads)] = [(); 2].map(|()| mpsc::channel(limits::LAYOUT_QUEUE));
        let queue = |rest| MessageQueue { first: None, rest };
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

    pub(super) fn take_any(&mut self) -> Option<TaskMessage> {
        self.orders.take().or_else(|| self.reads.take())
    }

    pub(super) fn close(&mut self) {
        self.orders.rest.close();
        self.reads.rest.close();
    }
}

impl MessageQueue {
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

    pub(super) fn take(&mut self) -> Option<TaskMessage> {
        self.first.take().or_else(|| self.rest.try_recv().ok())
    }
}
