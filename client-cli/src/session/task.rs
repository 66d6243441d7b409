//! The task behind a session: it serves one socket after another.

use std::{pin::pin, sync::Arc};

use highball_protocol::{Code, Command, ServerMessage};
use tokio::{select, task::yield_now, time::sleep};

use super::{
    Update,
    inbox::Inbox,
    outbox::Outbox,
    socket::{Disconnection, Socket, Subscription},
};
use crate::{Error, http::Http, retry::backoff};

pub(super) struct SessionTask {
    pub(super) subscription: Subscription,
    pub(super) inbox: Arc<Inbox>,
    pub(super) outbox: Outbox,
}

impl SessionTask {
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
                Err(lost) if is_final(&lost, &self.subscription.http, &token).await => return Err(lost.error),
                Err(lost) => self.inbox.push(Update::Disconnected(lost.error)),
            }
            self.outbox.connection_lost();
            let mut reconnecting = pin!(reconnect(&self.subscription, &self.inbox));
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

    async fn serve(&mut self, mut socket: Socket) -> Result<(), Disconnection> {
        while !self.outbox.is_finished() {
            while let Some(request) = self.outbox.next_to_send() {
                socket.send(request).await?;
            }
            select! {
                message = socket.receive() => self.handle(message?),
                () = self.outbox.changed() => {}
            }
            if self.inbox.is_full() {
                return Err(Disconnection::transient("too many updates were left unread"));
            }
            // A backlog of packed frames is few bytes and much work, and would starve the runtime's timers and sockets.
            yield_now().await;
        }
        socket.close().await;
        Ok(())
    }

    fn handle(&mut self, message: ServerMessage) {
        match message {
            ServerMessage::Welcome(welcome) => self.inbox.push(Update::Welcome(welcome)),
            ServerMessage::Event(event) => self.inbox.push(Update::Event(event)),
            ServerMessage::Frame(frame) => self.inbox.push(Update::Frame(frame)),
            ServerMessage::Reply(reply) => {
                if let Some(Command::SetArea { area }) = self.outbox.answer(reply) {
                    self.subscription.area = area;
                }
            }
            _ => {}
        }
    }
}

/// A refused token is not the end if the client itself has replaced it.
async fn is_final(lost: &Disconnection, http: &Http, token: &str) -> bool {
    lost.is_final && !(lost.error.code() == Some(&Code::Unauthorized) && http.has_replaced(token).await)
}

async fn reconnect(subscription: &Subscription, inbox: &Inbox) -> Result<(Socket, String), Error> {
    let mut waits = backoff();
    loop {
        sleep(waits.next().unwrap_or_default()).await;
        if !inbox.has_room_to_resume() {
            continue;
        }
        let token = subscription.http.token();
        match Socket::open(subscription).await {
            Ok((socket, welcome)) => {
                inbox.push(Update::Welcome(welcome));
                return Ok((socket, token));
            }
            Err(lost) if is_final(&lost, &subscription.http, &token).await => return Err(lost.error),
            Err(_) => {}
        }
    }
}
