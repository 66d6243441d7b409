//! The links that open the page. Their secrets are in the fragment, which a browser never sends to a server.

use std::ops::RangeInclusive;

use highball_protocol::{
    Code, Problem,
    device::DeviceLink,
    invitation::{Invitation, InvitationLink, NewInvitation},
    limits,
};

use crate::{
    clock::unix_time,
    identity::{self, TokenHash},
    layout::Order,
    store::{PendingDevice, Store},
};

const DEFAULT_INVITATION_SECONDS: u32 = 7 * 24 * 3600;

/// Opens a layout, or the list of them.
pub(crate) fn page(server: &str, layout: Option<&str>) -> String {
    format!("{server}/{}", layout.map(|layout| format!("#layout={layout}")).unwrap_or_default())
}

/// In seconds.
pub(crate) fn lifetime(wanted: Option<u32>, usual: u32, allowed: RangeInclusive<u32>) -> Result<u32, Problem> {
    let detail = || format!("such a link lasts from {} to {} seconds", allowed.start(), allowed.end());
    let seconds = Some(wanted.unwrap_or(usual)).filter(|seconds| allowed.contains(seconds));
    seconds.ok_or_else(|| Problem::new(Code::OutOfRange, detail()).within("expiresIn"))
}

/// Makes and stores a link that signs one device in, for whoever has the token `parent`.
pub(crate) async fn device(
    store: &Store,
    server: &str,
    layout: Option<&str>,
    parent: TokenHash,
    is_admin: bool,
    seconds: u32,
) -> Result<DeviceLink, Problem> {
    let (secret, now) = (identity::new_secret(), unix_time());
    let (id, expires) = (identity::new_id(), now + u64::from(seconds));
    store
        .add_pending_device(&PendingDevice { id, secret: TokenHash::of(&secret), parent, is_admin, expires }, now)
        .await?;
    let link = format!("{}{}device={secret}", page(server, layout), if layout.is_some() { '&' } else { '#' });
    Ok(DeviceLink::new(secret, link, expires))
}

/// A new invitation's link, and the order that makes it work.
pub(crate) fn invitation(
    server: &str,
    layout: &str,
    author: &str,
    wanted: &NewInvitation,
) -> Result<(Order, InvitationLink), Problem> {
    let seconds = lifetime(wanted.expires_in, DEFAULT_INVITATION_SECONDS, limits::INVITATION_SECONDS)?;
    let (secret, expires) = (identity::new_secret(), unix_time() + u64::from(seconds));
    let invitation = Invitation::new(identity::new_id(), wanted.role, author.to_owned(), expires);
    let link = format!("{}&invite={secret}", page(server, Some(layout)));
    let order = Order::Invite(invitation.clone(), TokenHash::of(&secret));
    Ok((order, InvitationLink::new(invitation, secret, link)))
}
