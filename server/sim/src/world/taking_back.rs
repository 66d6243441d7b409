//! Taking back all that one member has changed since some time, and leaving what others did.

use highball_protocol::{Code, Event, Problem};

use super::{
    Actor, World,
    journal::Kind,
    undoing::{LaterJoints, Step},
};
use crate::check::{Within, check_id};

/// How many of the changes that stay are explained.
const CAUSES: usize = 10;

impl World {
    pub(super) fn take_back(&mut self, actor: &Actor, member: &str, since: u64) -> Result<(), Problem> {
        check_id(member).within("member")?;
        let (mut taken, mut left) = (0, Vec::new());
        for (number, kind) in self.journal.since(member, since) {
            match self.take_back_one(actor, number, kind) {
                Ok(true) => {
                    self.journal.discard(number);
                    taken += 1;
                }
                Ok(false) => {}
                Err(problem) => left.push(problem),
            }
        }
        if taken == 0 {
            let nothing =
                || Problem::new(Code::NothingToUndo, "that member has changed nothing since then that is left");
            return Err(left.into_iter().next().unwrap_or_else(nothing));
        }
        let (by, member) = (actor.member.id.clone(), member.to_owned());
        let causes = left.iter().take(CAUSES).map(|problem| problem.detail.clone()).collect();
        self.events.push(Event::EditsTakenBack { by, member, taken, left: left.len() as u32, causes });
        Ok(())
    }

    /// Says whether there was anything to do.
    fn take_back_one(&mut self, actor: &Actor, number: u64, kind: Kind) -> Result<bool, Problem> {
        match kind {
            Kind::Done | Kind::Undone => {
                let step = self.journal.way_back::<Step>(number).filter(|step| step.is_alive(self));
                step.map_or(Ok(false), |step| self.take_step(actor, &step, LaterJoints::Part).map(|_| true))
            }
            Kind::Other => self.revert(actor, number),
            Kind::Forgotten => Err(Problem::new(
                Code::NothingToUndo,
                "their earlier changes were too many to keep track of; a save point has the layout before them",
            )),
        }
    }
}
