//! Work that is being dealt while ticks go on. It has changed nothing until it is finished, and no command may come before that.

use highball_protocol::Problem;

use super::World;
use crate::operations::{Deal, Dealing};

pub(super) enum PendingDeal {
    Planning(Dealing),
    Planned(Box<Result<Deal, Problem>>),
}

impl World {
    pub fn is_dealing(&self) -> bool {
        self.deal.is_some()
    }

    /// Plans for about a millisecond. Says whether [`Self::finish_deal`] has nothing more to plan.
    pub fn continue_deal(&mut self) -> bool {
        let Some(PendingDeal::Planning(dealing)) = &mut self.deal else { return true };
        dealing.advance().map(|deal| self.deal = Some(PendingDeal::Planned(Box::new(deal)))).is_some()
    }

    /// The outcome depends only on the world as it was at the command, however long the planning has taken.
    pub fn finish_deal(&mut self) -> Result<(), Problem> {
        let deal = match self.deal.take() {
            None => return Ok(()),
            Some(PendingDeal::Planning(dealing)) => dealing.finish(),
            Some(PendingDeal::Planned(deal)) => *deal,
        };
        self.layout.operations.take_up(&mut self.layout.railway.view(), deal?)?;
        self.layout.settle();
        self.revision += 1;
        Ok(())
    }
}
