//! A layout's invitations. Their secrets are known only to the store.

use highball_protocol::{Code, Problem, invitation::Invitation, limits};

#[derive(Clone, Default)]
pub(crate) struct Invitations(pub(crate) Vec<Invitation>);

pub(crate) fn unknown_invitation() -> Problem {
    Problem::new(Code::UnknownInvitation, "this invitation is wrong, has expired or was revoked; ask for a new one")
}

impl Invitations {
    /// Those that hold at `now`, in seconds since 1970; soonest to expire first.
    pub(crate) fn list(&self, now: u64) -> Vec<Invitation> {
        let mut holding: Vec<_> = self.0.iter().filter(|invitation| invitation.expires > now).cloned().collect();
        holding.sort_by_key(|invitation| invitation.expires);
        holding
    }

    pub(crate) fn find(&self, id: &str) -> Result<usize, Problem> {
        self.0.iter().position(|invitation| invitation.id == id).ok_or_else(unknown_invitation)
    }

    pub(crate) fn add(&mut self, invitation: Invitation, now: u64) -> Result<(), Problem> {
        let mut holding = self.list(now);
        if holding.len() >= limits::INVITATIONS {
            let detail = format!("a layout may have at most {} invitations; revoke some", limits::INVITATIONS);
            return Err(Problem::new(Code::TooMany, detail));
        }
        holding.push(invitation);
        self.0 = holding;
        Ok(())
    }

    /// Or an owner could leave themselves a way back in.
    pub(super) fn revoke_all_by(&mut self, author: &str) {
        self.0.retain(|invitation| invitation.author != author);
    }

    pub(crate) fn revoke(&mut self, id: &str) -> Result<(), Problem> {
        self.0.remove(self.find(id)?);
        Ok(())
    }
}
