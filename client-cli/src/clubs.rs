//! The requests about clubs, which are for the administrator or for that club.

use highball_protocol::{
    MemberToken,
    club::{Club, ClubSaved, QuotaChange},
};
use reqwest::Method;

use crate::{
    Client, Error,
    http::{Repeat, parse},
};

impl Client {
    /// Every club, for the administrator.
    pub async fn clubs(&self) -> Result<Vec<Club>, Error> {
        self.http.get(self.http.url(["clubs"])?).await
    }

    /// A club's quota and layouts.
    pub async fn club(&self, id: &str) -> Result<Club, Error> {
        self.http.get(self.http.url(["clubs", id])?).await
    }

    /// Makes a club, or changes its quota.
    pub async fn set_club(&self, id: &str, change: &QuotaChange) -> Result<ClubSaved, Error> {
        self.http.send_json(Repeat::IfIgnored, Method::PUT, self.http.url(["clubs", id])?, change).await
    }

    /// Replaces a club's token. The server never shows the new one again.
    pub async fn rotate_club_token(&self, id: &str) -> Result<MemberToken, Error> {
        parse(&self.http.post_nothing(self.http.url(["clubs", id, "token"])?).await?)
    }

    /// All that a club has, as a zip archive.
    pub async fn export_club(&self, id: &str) -> Result<Vec<u8>, Error> {
        self.http.get_bytes(self.http.url(["clubs", id, "export"])?).await
    }

    /// Erases a club, with all its layouts.
    pub async fn erase_club(&self, id: &str) -> Result<(), Error> {
        self.http.delete(self.http.url(["clubs", id])?).await
    }
}
