//! The task behind a session: it serves one socket after another.

use std::{pin::pin, sync::Arc};

use highball_protocol::{Code, Command, ServerMessage};
use tokio::{select, sync::mpsc, task::yield_now, time::sleep};

use super::{
    Update, View,
    inbox::Inbox,
    outbox::{Order, Outbox},
    socket::{Loss, Socket},
};
use crate::{Error, Layout, retry::Backoff};

pub(super) struct Link {
    layout: Layout,
    view: View,
    inbox: Arc<Inbox>,
    outbox: Outbox,
}

impl Link {
    pub(super) fn new(layout: Layout, view: View, inbox: Arc<Inbox>, orders: mpsc::UnboundedReceiver<Order>) -> Self {
        Self { layout, view, inbox, outbox: Outbox::new(orders) }
    }

    /// `token` is the one that the socket was opened with.
    pub(super) async fn run(mut self, socket: Socket, token: String) {
        if let Err(error) = self.stay_connected(socket, token).await {
            self.inbox.end(error.clone());
            self.outbox.fail_all(&error);
        }
    }

    /// Returns when the user closes the session, or with the error that ends it.
    async fn stay_connected(&mut self, mut socket: Socket, mut token: String) -> Result<(), Error> {
        loop {
            match self.serve(socket).await {
                Ok(()) => return Ok(()),
                Err(loss) if is_final(&loss, &self.layout, &token).await => return Err(loss.error),
                Err(loss) => self.inbox.push(Update::Disconnected(loss.error)),
            }
            self.outbox.connection_lost();
            let mut reconnecting = pin!(reconnect(&self.layout, self.view, &self.inbox));
            (socket, token) = loop {
                if self.outbox.is_finished() {
                    return Ok(());
                }
                select! {
                    opened = &mut reconnecting => break opened?,
                    () = self.outbox.changed() => {}
                }
            };
        }
    }

    async fn serve(&mut self, mut socket: Socket) -> Result<(), Loss> {
        while !self.outbox.is_finished() {
            while let Some(request) = self.outbox.next_to_send() {
                socket.send(request).await?;
            }
            select! {
                message = socket.receive() => self.take(message?),
                () = self.outbox.changed() => {}
            }
            if self.inbox.is_full() {
                return Err(Loss::passing("too many updates were left unread"));
            }
            // A backlog of packed frames is few bytes and much work, and would starve the runtime's timers and sockets.
            yield_now().await;
        }
        socket.close().await;
        Ok(())
    }

    fn take(&mut self, message: ServerMessage) {
        match message {
            ServerMessage::Welcome(welcome) => self.inbox.push(Update::Welcome(welcome)),
            ServerMessage::Event(event) => self.inbox.push(Update::Event(event)),
            ServerMessage::Frame(frame) => self.inbox.push(Update::Frame(frame)),
            ServerMessage::Reply(reply) => {
                if let Some(Command::SetArea { area }) = self.outbox.answer(reply) {
                    self.view.area = area;
                }
            }
            _ => {}
        }
    }
}

/// A refused token is not the end if the client itself has replaced it.
async fn is_final(loss: &Loss, layout: &Layout, token: &str) -> bool {
    loss.is_final && !(loss.error.code() == Some(&Code::Unauthorized) && layout.http().has_replaced(token).await)
}

async fn reconnect(layout: &Layout, view: View, inbox: &Inbox) -> Result<(Socket, String), Error> {
    let mut backoff = Backoff::new();
    loop {
        sleep(backoff.next_wait()).await;
        if !inbox.has_room_to_resume() {
            continue;
        }
        let token = layout.http().token();
        match Socket::open(layout, view).await {
            Ok((socket, welcome)) => {
                inbox.push(Update::Welcome(welcome));
                return Ok((socket, token));
            }
            Err(loss) if is_final(&loss, layout, &token).await => return Err(loss.error),
            Err(_) => {}
        }
    }
}
