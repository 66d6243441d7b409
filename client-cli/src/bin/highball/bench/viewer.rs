//! One client of a run, from its welcome to the end.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use anyhow::Result;
use futures_util::SinkExt;
use highball_protocol::{Command, FrameFormat, Request, ServerMessage};
use tokio::{
    select,
    time::{MissedTickBehavior, interval_at},
};
use tokio_tungstenite::tungstenite::Message;

use super::{
    counters::{Arrival, SharedCounters},
    transport::WebSocket,
    wire::{broken, frame_head, kind, receive},
};

const COMMAND_INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Viewer {
    number: u32,
    frames: FrameFormat,
    counters: SharedCounters,
    last: Option<Arrival>,
    /// When each command was sent, by its id.
    unanswered: HashMap<String, Instant>,
}

impl Viewer {
    pub(super) fn new(number: u32, frames: FrameFormat, counters: SharedCounters) -> Self {
        Self { number, frames, counters, last: None, unanswered: HashMap::new() }
    }

    /// It ends only if its socket does, and never reconnects: that would hide the loss.
    pub(super) async fn run(mut self, mut socket: WebSocket, commands: Vec<Command>) {
        if let Err(error) = self.receive_and_send(&mut socket, &commands).await {
            self.counters.lock().failure(format!("a client was disconnected: {error}"));
        }
    }

    async fn receive_and_send(&mut self, socket: &mut WebSocket, commands: &[Command]) -> Result<()> {
        // Drivers are out of step with each other and with the ticks, as people are.
        let phase = COMMAND_INTERVAL.mul_f64((f64::from(self.number) * 0.618).fract());
        let mut turns = interval_at((Instant::now() + phase).into(), COMMAND_INTERVAL);
        turns.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let mut commands_to_come = commands.iter().cycle().enumerate();
        loop {
            select! {
                message = receive(socket) => self.take(&message?)?,
                _ = turns.tick(), if !commands.is_empty() => {
                    if let Some(request) = commands_to_come.next().and_then(|(serial, it)| self.request(serial, it)) {
                        socket.send(Message::text(serde_json::to_string(&request)?)).await.map_err(broken)?;
                    }
                }
            }
        }
    }

    /// None outside the time that is measured.
    fn request(&mut self, serial: usize, command: &Command) -> Option<Request> {
        Some(self.counters.lock()).filter(|counters| counters.is_measuring)?.commands += 1;
        let id = format!("bench-{}-{serial}", self.number);
        self.unanswered.insert(id.clone(), Instant::now());
        Some(Request::new(Some(id), command.clone()))
    }

    fn take(&mut self, message: &Message) -> Result<()> {
        let (time, mut counters) = (Instant::now(), self.counters.lock());
        if let Some(head) = frame_head(message, self.frames) {
            let arrival = Arrival { head, time };
            counters.frame(self.last.replace(arrival), arrival, message.len());
            counters.samples.entry(self.number).and_modify(|sample| sample.keep(message, head));
            return Ok(());
        }
        match kind(message) {
            Some("reply") => {
                let ServerMessage::Reply(reply) = ServerMessage::from_json(message.to_text()?)? else { return Ok(()) };
                match (reply.id.and_then(|id| self.unanswered.remove(&id)), reply.problem) {
                    (Some(sent), None) => counters.replies.record(time - sent),
                    (Some(_), Some(problem)) => {
                        counters.refused += 1;
                        counters.failure(format!("a command was refused with {}", problem.code));
                    }
                    (None, _) => {}
                }
            }
            Some("welcome" | "pauseChanged") => {
                self.last = None;
                counters.forget_schedule();
                counters.failure("a client saw the layout reloaded, paused or resumed".into());
            }
            _ => {}
        }
        Ok(())
    }
}
