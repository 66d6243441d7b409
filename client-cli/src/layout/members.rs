//! The routes about a layout's members, bans, invitations, pairing codes and visitors.

use highball_protocol::{
    Access, Ban, ChatLine, Member, MemberChange, MemberToken, NewBan, NewMember,
    invitation::{Invitation, InvitationLink, NewInvitation},
    withrottle::{NewPairing, Pairing, PairingCode, ThrottleService},
};
use reqwest::Method;

use crate::{
    Error, Layout,
    http::{Repeat, parse},
};

impl Layout {
    /// Everybody who has a token for the layout.
    pub async fn members(&self) -> Result<Vec<Member>, Error> {
        self.get(&["members"]).await
    }

    /// Adds a member. The server never shows the token again.
    pub async fn add_member(&self, member: &NewMember) -> Result<MemberToken, Error> {
        self.http.post(self.url(&["members"])?, member).await
    }

    /// Removes the member with this id, and closes their sessions.
    pub async fn remove_member(&self, member: &str) -> Result<(), Error> {
        self.remove(&["members", member]).await
    }

    /// Gives the member with this id another role or name, which holds at once in their sessions.
    pub async fn change_member(&self, member: &str, change: &MemberChange) -> Result<Member, Error> {
        self.http.send_json(Repeat::Always, Method::PATCH, self.url(&["members", member])?, change).await
    }

    /// Gives the member with this id a new token, and closes the old one's sessions.
    ///
    /// For your own, use [`Client::rotate_token`](crate::Client::rotate_token).
    pub async fn rotate_member_token(&self, member: &str) -> Result<MemberToken, Error> {
        parse(&self.http.post_nothing(self.url(&["members", member, "token"])?).await?)
    }

    /// The former members who are kept out.
    pub async fn bans(&self) -> Result<Vec<Ban>, Error> {
        self.get(&["bans"]).await
    }

    /// Removes a member, and keeps their addresses out.
    pub async fn ban(&self, ban: &NewBan) -> Result<Ban, Error> {
        self.http.post(self.url(&["bans"])?, ban).await
    }

    /// Lifts the ban on whoever had this member id. It does not make them a member again.
    pub async fn lift_ban(&self, member: &str) -> Result<(), Error> {
        self.remove(&["bans", member]).await
    }

    /// The members who have a session open.
    pub async fn present(&self) -> Result<Vec<Member>, Error> {
        self.get(&["present"]).await
    }

    /// The last lines of chat, oldest first.
    pub async fn chat(&self) -> Result<Vec<ChatLine>, Error> {
        self.get(&["chat"]).await
    }

    /// Lets anybody watch the layout with no token, or stops that.
    pub async fn set_access(&self, access: &Access) -> Result<(), Error> {
        let url = self.url(&["access"])?;
        self.http.send(Repeat::Always, || self.http.request(Method::PUT, &url).json(access)).await.map(drop)
    }

    /// The invitations that still hold.
    pub async fn invitations(&self) -> Result<Vec<Invitation>, Error> {
        self.get(&["invitations"]).await
    }

    /// Makes an invitation. The server never shows its link again.
    pub async fn invite(&self, invitation: &NewInvitation) -> Result<InvitationLink, Error> {
        self.http.post(self.url(&["invitations"])?, invitation).await
    }

    /// Revokes the invitation with this id. Its guests stay members.
    pub async fn revoke_invitation(&self, invitation: &str) -> Result<(), Error> {
        self.remove(&["invitations", invitation]).await
    }

    /// Whether the server takes WiThrottle connections, and where.
    pub async fn throttle_service(&self) -> Result<ThrottleService, Error> {
        self.get(&["withrottle"]).await
    }

    /// Your pairing codes, or everybody's if you are an owner.
    pub async fn pairings(&self) -> Result<Vec<Pairing>, Error> {
        self.get(&["withrottle", "codes"]).await
    }

    /// Makes a code by which a throttle stands for you. The server never shows it again.
    pub async fn pair(&self, pairing: &NewPairing) -> Result<PairingCode, Error> {
        self.http.post(self.url(&["withrottle", "codes"])?, pairing).await
    }

    /// Revokes the pairing code with this id, and disconnects its throttles.
    pub async fn revoke_pairing(&self, pairing: &str) -> Result<(), Error> {
        self.remove(&["withrottle", "codes", pairing]).await
    }
}
