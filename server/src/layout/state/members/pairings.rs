//! A layout's pairing codes. Their digits are known only to the store, and only as hashes.

use highball_protocol::{Code, Member, Problem, Role, limits, withrottle::Pairing};
use highball_sim::check_name;

use super::Members;
use crate::{
    identity::{Author, TokenHash},
    layout::history::Action,
};

/// A code stands for the token with which it was made, so a new token ends it.
#[derive(Clone)]
pub(crate) struct Paired {
    pub(crate) pairing: Pairing,
    pub(crate) token: TokenHash,
}

impl Paired {
    /// A layout is not told when the administrator or a keeper takes a new token, so it learns that from their next request.
    fn is_outdated_by(&self, author: &Author) -> bool {
        self.pairing.member == author.member && Some(self.token) != author.token
    }
}

fn concerns(pairing: &Pairing, asker: &Member) -> bool {
    pairing.member == asker.id || asker.role == Role::Owner
}

impl Members {
    /// The asker's own, or everybody's for an owner; oldest first.
    pub(crate) fn list_pairings(&self, asker: &Author) -> Result<Vec<Pairing>, Problem> {
        let member = self.admit(asker)?;
        let shown = self.pairings.iter().filter(|it| concerns(&it.pairing, &member) && !it.is_outdated_by(asker));
        let named = |Paired { pairing, .. }: &Paired| {
            let mut pairing = pairing.clone();
            pairing.member_name = self.find(&pairing.member)?.name;
            Ok(pairing)
        };
        shown.map(named).collect()
    }

    pub(super) fn end_pairings_of(&mut self, member: &str) {
        self.pairings.retain(|it| it.pairing.member != member);
    }

    pub(crate) fn pair(&mut self, author: &Author, pairing: Pairing, code: TokenHash) -> Result<Action, Problem> {
        pairing.name.as_deref().map_or(Ok(()), check_name).map_err(|problem| problem.within("name"))?;
        let (pairings, most) = (&mut self.pairings, limits::PAIRINGS_PER_MEMBER);
        if pairings.iter().filter(|it| it.pairing.member == author.member && !it.is_outdated_by(author)).count() >= most
        {
            return Err(Problem::new(Code::TooMany, format!("a member may have {most} pairing codes; revoke one")));
        }
        let token = author.token.unwrap_or_default();
        pairings.retain(|it| !it.is_outdated_by(author));
        pairings.push(Paired { pairing: pairing.clone(), token });
        Ok(Action::Pair { pairing, code, token })
    }

    /// Says nothing of whether another member has such a code.
    pub(crate) fn unpair(&mut self, asker: &Member, id: &str) -> Result<Action, Problem> {
        let index = self.pairings.iter().position(|it| it.pairing.id == id && concerns(&it.pairing, asker));
        let index = index.ok_or_else(|| Problem::new(Code::UnknownPairing, "you have no pairing code with that id"))?;
        let mut pairing = self.pairings.remove(index).pairing;
        pairing.member_name = self.find(&pairing.member).map(|member| member.name).unwrap_or_default();
        Ok(Action::Unpair { pairing })
    }
}
