//! Makes up the orders that are no commands: those about members, save points, recordings and the whole layout.

use highball_protocol::{Member, Role, document::Document, history::SavePoint, invitation::Invitation, json};
use highball_sim::World;
use serde_json::json;

use super::{
    random_layouts,
    rng::{ROLES, Rng},
};
use crate::{
    identity::{self, Author, TokenHash},
    layout::{Members, Order},
};

pub(super) fn new_member(rng: &mut Rng, role: Role) -> Order {
    let id = rng.new_id("m");
    Order::AddMember(Member::new(id.clone(), rng.common_id("Member "), role), TokenHash::of(&id))
}

/// With the token that they have now, which may be an old one by the time that their order arrives.
pub(super) fn author(rng: &mut Rng, members: &Members, member: &str) -> Author {
    let (token, address) = (members.accounts.get(member).map(|it| it.token), format!("192.0.2.{}", rng.below(20)));
    Author { member: member.to_owned(), token, address: address.parse().ok(), ..Author::server() }
}

/// The administrator and the members who have at least a role.
pub(super) fn holders(members: &Members, least: Role) -> Vec<String> {
    let holders = members.accounts.values().filter(|account| account.member.role >= least);
    holders.map(|account| account.member.id.clone()).chain([identity::ADMIN_ID.to_owned()]).collect()
}

/// `now` is in seconds, and `saved` is the last save point with its document.
pub(super) fn any(rng: &mut Rng, members: &Members, now: u64, saved: Option<&(SavePoint, String)>) -> Order {
    let (member, role) = (rng.pick(members.accounts.keys()).cloned().unwrap_or_default(), rng.one_of(ROLES));
    let invitation = rng.pick(members.invitations.0.iter().map(|it| &it.id)).cloned();
    let token = TokenHash::of(&rng.new_id("token"));
    match (rng.below(22), saved) {
        (0..2, _) => {
            let change = json!({ "role": rng.maybe(0.7, |_| role), "name": rng.maybe(0.5, |rng| rng.new_id("Name ")) });
            Order::ChangeMember(member, serde_json::from_value(change).unwrap())
        }
        (2, _) => Order::ReplaceToken(member, token),
        (3, _) => Order::RemoveMember(member),
        (4, _) => Order::Ban(serde_json::from_value(json!({ "member": member })).unwrap()),
        (5, _) => Order::LiftBan(rng.pick(&members.bans).map_or(member, |banned| banned.ban.member.clone())),
        (6, _) => {
            let invitation = Invitation::new(rng.new_id("i"), role, member, now + rng.one_of([1, 600]));
            Order::Invite(invitation, token)
        }
        (7, _) => Order::Revoke(invitation.unwrap_or_default()),
        (8, _) => Order::Join { invitation, member: Member::new(rng.new_id("m"), "Guest".into(), role), token },
        (9, _) => Order::SetOpen(rng.chance(0.5)),
        (10, _) => Order::Save { id: rng.new_id("save"), name: "Before tea".into() },
        (11, Some((point, _))) => Order::DeleteSavePoint(point.clone()),
        (12, Some((point, text))) => {
            let world = World::from_save_point(json::read::<Document>(text).unwrap(), rng.chance(0.2));
            Order::Restore { point: point.clone(), world: Box::new(world.expect("a save point can be restored")) }
        }
        (13, _) => Order::Replace(Box::new(random_layouts::any(rng))),
        (14..17, _) => Order::StartRecording,
        (17, _) => Order::StopRecording,
        (18, _) => Order::DeleteRecording,
        _ => new_member(rng, role),
    }
}
