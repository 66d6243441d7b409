//! The way in: one token on one server.

use std::sync::Arc;

use highball_protocol::{
    Identity, LayoutSummary, MemberToken, Stock,
    building::Shape,
    device::{DeviceLink, DeviceSecret, NewDevice},
    invitation::Guest,
};

use crate::{Error, Layout, http::Http};

/// One token on one server. Clones are cheap and share their connections.
///
/// When the server is busy or restarting, a request that is safe to repeat is repeated for up to 30 s. A client that
/// has never had an answer from its server fails at once instead.
#[derive(Clone, Debug)]
pub struct Client {
    pub(crate) http: Arc<Http>,
}

impl Client {
    /// Checks the form of the address and the token, and sends nothing. An address without a scheme means `http`.
    pub fn new(server: &str, token: &str) -> Result<Self, Error> {
        Ok(Self { http: Arc::new(Http::new(server, Some(token))?) })
    }

    /// A client with no token, which can watch an open layout and accept an invitation.
    pub fn visitor(server: &str) -> Result<Self, Error> {
        Ok(Self { http: Arc::new(Http::new(server, None)?) })
    }

    /// The server's address in its normal spelling, with no slash at the end.
    pub fn server(&self) -> &str {
        self.http.server()
    }

    /// Whom the token stands for.
    pub async fn identity(&self) -> Result<Identity, Error> {
        self.http.get(self.http.url(["me"])?).await
    }

    /// Replaces the token, a member's or the administrator's. The server never shows the new one again.
    ///
    /// This client and its clones go on with it, and their sessions reconnect. The old token's other sessions end.
    pub async fn rotate_token(&self) -> Result<MemberToken, Error> {
        self.http.rotate_token().await
    }

    /// Makes a guest a member. The token is for a new [`Client`].
    pub async fn accept_invitation(&self, guest: &Guest) -> Result<MemberToken, Error> {
        self.http.post(self.http.url(["invitations", "accept"])?, guest).await
    }

    /// Makes a link that signs one more device in as this member.
    pub async fn device_link(&self, wanted: &NewDevice) -> Result<DeviceLink, Error> {
        self.http.post(self.http.url(["me", "devices"])?, wanted).await
    }

    /// Uses such a link up. The token is for a new [`Client`].
    pub async fn accept_device_link(&self, secret: &DeviceSecret) -> Result<MemberToken, Error> {
        self.http.post(self.http.url(["devices", "accept"])?, secret).await
    }

    /// The built-in types of vehicle.
    pub async fn stock(&self) -> Result<Vec<Stock>, Error> {
        self.http.get(self.http.url(["stock"])?).await
    }

    /// The catalogue: what [`Command::Extend`](highball_protocol::Command::Extend) can lay.
    pub async fn shapes(&self) -> Result<Vec<Shape>, Error> {
        self.http.get(self.http.url(["shapes"])?).await
    }

    /// The layouts that the token may see.
    pub async fn layouts(&self) -> Result<Vec<LayoutSummary>, Error> {
        self.http.get(self.http.url(["layouts"])?).await
    }

    /// Writes the server's whole database, as a SQLite file, and gives its length. It needs the administrator, and is not
    /// repeated: after an error, what was written is of no use.
    pub async fn backup(&self, to: &mut impl std::io::Write) -> Result<u64, Error> {
        self.http.download(self.http.url(["backup"])?, to).await
    }

    /// The layout with this id, which need not exist yet.
    pub fn layout(&self, id: impl Into<String>) -> Layout {
        Layout { http: self.http.clone(), id: id.into() }
    }
}
