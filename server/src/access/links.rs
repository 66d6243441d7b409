//! The links that open the page. Their secrets are in the fragment, which a browser never sends to a server.

use highball_protocol::{
    Code, Problem,
    invitation::{Invitation, InvitationLink, NewInvitation},
    limits,
};

use crate::{
    clock::unix_time,
    identity::{self, TokenHash},
    layout::Order,
};

const DEFAULT_INVITATION_SECONDS: u32 = 7 * 24 * 3600;

/// Opens a layout, or the list of them, and signs in if there is a token.
pub(crate) fn page(server: &str, layout: Option<&str>, token: Option<&str>) -> String {
    let parts = [layout.map(|layout| format!("layout={layout}")), token.map(|token| format!("token={token}"))];
    let fragment = parts.into_iter().flatten().collect::<Vec<_>>().join("&");
    format!("{server}/{}{fragment}", if fragment.is_empty() { "" } else { "#" })
}

/// A new invitation's link, and the order that makes it work.
pub(crate) fn invitation(
    server: &str,
    layout: &str,
    author: &str,
    wanted: &NewInvitation,
) -> Result<(Order, InvitationLink), Problem> {
    let seconds = wanted.expires_in.unwrap_or(DEFAULT_INVITATION_SECONDS);
    if !limits::INVITATION_SECONDS.contains(&seconds) {
        let detail = format!("an invitation lasts from 1 to {} seconds", limits::INVITATION_SECONDS.end());
        return Err(Problem::new(Code::OutOfRange, detail).within("expiresIn"));
    }
    let (secret, expires) = (identity::new_secret(), unix_time() + u64::from(seconds));
    let invitation = Invitation::new(identity::new_id(), wanted.role, author.to_owned(), expires);
    let link = format!("{}&invite={secret}", page(server, Some(layout), None));
    let order = Order::Invite(invitation.clone(), TokenHash::of(&secret));
    Ok((order, InvitationLink::new(invitation, secret, link)))
}
