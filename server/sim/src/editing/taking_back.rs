//! Taking back all that one member has changed since some time, and leaving what others did.

use highball_protocol::{Code, Event, Problem};

use super::{
    Editing,
    journal::EntryKind,
    step::{LaterJoints, UndoStep},
};
use crate::check::{Within, check_id};

/// How many of the changes that stay are explained.
const CAUSES: usize = 10;

impl Editing<'_> {
    pub(super) fn take_back(&mut self, member: &str, since: u64) -> Result<(), Problem> {
        check_id(member).within("member")?;
        let (mut taken, mut left) = (0, Vec::new());
        for (number, kind) in self.editor.journal.since(member, since) {
            match self.take_back_one(number, kind) {
                Ok(true) => {
                    self.editor.journal.discard(number);
                    taken += 1;
                }
                Ok(false) => {}
                Err(problem) => left.push(problem),
            }
        }
        if taken == 0 {
            let nothing = "that member has changed nothing since then that is left";
            return Err(left.into_iter().next().unwrap_or_else(|| Problem::new(Code::NothingToUndo, nothing)));
        }
        let (by, member) = (self.actor.member.id.clone(), member.to_owned());
        let causes = left.iter().take(CAUSES).map(|problem| problem.detail.clone()).collect();
        self.layout.railway.events.push(Event::EditsTakenBack { by, member, taken, left: left.len() as u32, causes });
        Ok(())
    }

    /// Says whether there was anything to do.
    fn take_back_one(&mut self, number: u64, kind: EntryKind) -> Result<bool, Problem> {
        match kind {
            EntryKind::Done | EntryKind::Undone => {
                let step = self.editor.journal.way_back::<UndoStep>(number).filter(|step| step.has_effect(self.layout));
                step.map_or(Ok(false), |step| self.take_step(&step, LaterJoints::Part).map(|_| true))
            }
            EntryKind::Other => self.revert(number),
            EntryKind::Forgotten => Err(Problem::new(
                Code::NothingToUndo,
                "their earlier changes were too many to keep track of; a save point has the layout before them",
            )),
        }
    }
}
