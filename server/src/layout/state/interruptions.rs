//! Stopping a `step` command before its end.
//!
//! Orders wait for a step, but those by which somebody takes the layout back do not wait long. A step that is stopped is
//! accepted with the ticks that it has run, since a refusal would have to have changed nothing.

use std::{
    sync::Weak,
    time::{Duration, Instant},
};

use highball_protocol::Role;

use super::{members::Members, order::Order};
use crate::{
    identity::{self, Author},
    layout::history::HistoryWriter,
};

/// So that short steps that were sent just before the order are still run whole.
pub(super) const PATIENCE: Duration = Duration::from_millis(500);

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
        let takes_back = matches!(order, Delete | Replace(_) | Revise(_) | Restore { .. } | RemoveMember(_) | Ban(_));
        // While they wait, these hold one of the few turns at large work that all layouts share.
        let holds_turn = matches!(order, Save { .. } | StartRecording);
        takes_back || holds_turn || matches!(order, Order::Command(request) if request.command.traits().stops_steps)
    }

    pub(crate) fn new(author: &Author, order: &Order, waiting: Weak<()>) -> Self {
        let (least_role, command_id) = (order.least_role(&identity::visitor()), order.command_id().map(str::to_owned));
        Self { author: author.clone(), least_role, command_id, order: waiting }
    }
}

impl Interruptions {
    /// An order that its sender may not give, or that is a repeat, stops nothing.
    pub(super) fn add(&mut self, now: Instant, interruption: Interruption, members: &Members, history: &HistoryWriter) {
        let Interruption { author, least_role, command_id, order } = interruption;
        self.0.retain(|(_, order)| order.strong_count() > 0);
        let Ok(member) = members.admit(&author) else { return };
        let is_allowed = member.role >= least_role && author.pass.is_none_or(|pass| pass.highest_role() >= least_role);
        if is_allowed && history.recall(&member.id, command_id.as_deref()).is_none() {
            self.0.push((now + PATIENCE, order));
        }
    }

    pub(super) fn is_any_due(&self, now: Instant) -> bool {
        self.0.iter().any(|(due, order)| *due <= now && order.strong_count() > 0)
    }
}
