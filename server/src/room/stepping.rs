//! Stopping a `step` command before its end.
//!
//! Orders wait for a step, but those by which somebody takes the layout back do not wait long. A step that is stopped is
//! accepted with the ticks that it has run, since a refusal would have to have changed nothing.

use std::{
    sync::Weak,
    time::{Duration, Instant},
};

use highball_protocol::{Command, Request, Role};

use super::{Action, Order, Room};
use crate::{
    auth::{self, Author},
    recording::Input,
};

/// So that short steps that were sent just before the order are still run whole.
const PATIENCE: Duration = Duration::from_millis(500);

/// Word of an order that is in the queue, and stops the steps ahead of it.
pub(crate) struct Interruption {
    author: Author,
    least_role: Role,
    command_id: Option<String>,
    /// Alive until the order has had its turn, or has been given up.
    order: Weak<()>,
}

/// When each waiting order runs out of patience.
#[derive(Default)]
pub(super) struct Interruptions(Vec<(Instant, Weak<()>)>);

impl Interruption {
    pub(crate) fn comes_with(order: &Order) -> bool {
        use Order::{Ban, Delete, RemoveMember, Replace, Restore, Revise, Save, StartRecording};
        let takes_back = matches!(
            order,
            Delete | Replace { .. } | Revise { .. } | Restore { .. } | RemoveMember { .. } | Ban { .. }
        );
        // While they wait, these hold one of the few turns at large work that all layouts share.
        let holds_turn = matches!(
            order,
            Save { .. } | StartRecording | Order::Command(Request { command: Command::SetRoad { .. }, .. })
        );
        takes_back || holds_turn || matches!(order, Order::Command(Request { command: Command::Pause {}, .. }))
    }

    pub(crate) fn new(author: &Author, order: &Order, waiting: Weak<()>) -> Self {
        let (least_role, command_id) = (order.least_role(&auth::visitor()), order.command_id().map(str::to_owned));
        Self { author: author.clone(), least_role, command_id, order: waiting }
    }
}

impl<T> Room<T> {
    pub(crate) fn is_stepping(&self) -> bool {
        self.stepping.is_some()
    }

    /// An order that its sender may not give, or that is a repeat, stops nothing.
    pub(crate) fn handle_interruption(&mut self, now: Instant, interruption: Interruption) {
        let Interruption { author, least_role, command_id, order } = interruption;
        self.interruptions.0.retain(|(_, order)| order.strong_count() > 0);
        let Ok(member) = self.members.admit(&author) else { return };
        let is_allowed = member.role >= least_role && author.pass.is_none_or(|pass| pass.highest_role() >= least_role);
        if is_allowed && command_id.is_none_or(|id| self.receipts.recall(&member.id, &id).is_none()) {
            self.interruptions.0.push((now + PATIENCE, order));
        }
    }

    /// Runs a few more of the step's ticks, or stops it.
    pub(super) fn go_on_stepping(&mut self, now: Instant) {
        let Some((_, _, request)) = &mut self.stepping else { return };
        if self.interruptions.0.iter().any(|(due, order)| *due <= now && order.strong_count() > 0) {
            if let Command::Step { ticks } = &mut request.command {
                *ticks -= self.world.ticks_owed();
            }
            self.tell(Input::StopStep);
        }
        self.world.pay_ticks();
        if let Some((ticket, member, request)) = self.stepping.take_if(|_| !self.world.owes_ticks()) {
            self.ledger.restart_wait(now);
            self.accept(now, member, Action::Command(request), None, ticket);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use highball_protocol::document::Document;
    use highball_sim::World;

    use super::*;

    const LAYOUT: &str = r#"{ "version": 1,
        "pieces": [{ "objId": "s", "type": "section", "vectorA": [0, 0, 0], "vectorB": [90000, 0, 0] }],
        "trains": [{ "id": "a", "edge": "s", "ess": 50, "throttle": 1, "vehicles": [{ "id": "v", "stock": "diesel" }] }] }"#;
    const PAUSE: &str = r#"{ "type": "pause", "id": "halt" }"#;

    fn command(text: &str) -> Order {
        Order::Command(Request::from_json(text).unwrap())
    }

    /// In a long step, after some other commands.
    fn stepping(now: Instant, before: &[&str]) -> Room<()> {
        let (mut room, world) = (Room::vacant(now), World::new(Document::from_json(LAYOUT).unwrap(), true).unwrap());
        let commands = before.iter().chain(&[r#"{ "type": "step", "ticks": 100000 }"#]).map(|text| command(text));
        for order in [Order::Replace(Box::new(world))].into_iter().chain(commands) {
            room.handle_order(now, &Author::server(), None, order, ());
        }
        room
    }

    fn interrupt(room: &mut Room<()>, now: Instant, author: &Author) -> Arc<()> {
        let waiting = Arc::default();
        room.handle_interruption(now, Interruption::new(author, &command(PAUSE), Arc::downgrade(&waiting)));
        waiting
    }

    #[test]
    fn a_pause_waits_a_little_and_then_stops_every_step_ahead_of_it_but_none_behind() {
        let now = Instant::now();
        let mut room = stepping(now, &[]);
        let waiting = interrupt(&mut room, now, &Author::server());
        room.handle_time(now + PATIENCE / 2);
        let reached = room.world.header().tick;
        assert!(room.is_stepping() && reached > 0);

        let later = now + PATIENCE;
        let step_again = |room: &mut Room<()>| {
            room.handle_order(later, &Author::server(), None, command(r#"{ "type": "step", "ticks": 3 }"#), ());
            room.handle_time(later);
        };
        room.handle_time(later);
        step_again(&mut room);
        drop(waiting);
        step_again(&mut room);
        let entries = room.poll_commit(later, false).unwrap().entries;
        room.handle_committed();
        let answers = Vec::from_iter(room.poll_answers().into_iter().map(|((), outcome)| outcome.unwrap()));
        assert_eq!(answers, [0, reached, reached, reached + 3]);
        assert!(entries[1].text.ends_with(&format!("by {reached} ticks")), "{}", entries[1].text);
    }

    #[test]
    fn a_strangers_pause_or_a_repeated_one_stops_nothing() {
        let (now, stranger) = (Instant::now(), Author { member: "nobody".into(), ..Author::server() });
        for (before, author) in [(&[][..], stranger), (&[PAUSE][..], Author::server())] {
            let mut room = stepping(now, before);
            let _waiting = interrupt(&mut room, now, &author);
            room.handle_time(now + PATIENCE);
            assert!(room.is_stepping());
        }
    }
}
