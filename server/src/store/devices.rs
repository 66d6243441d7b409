//! The statements for devices, and for the links that add them.

use highball_protocol::{device::Device, limits};

use super::{
    Store,
    database::{Row, sql},
    error::Error,
};
use crate::identity::TokenHash;

/// The administrator's token may be known only to the environment, so nothing here can say that it has gone.
const ENDED: &str = "FROM devices WHERE expires <= $1 OR (is_admin = 0
    AND NOT EXISTS (SELECT 1 FROM members WHERE members.token_hash = parent_hash)
    AND NOT EXISTS (SELECT 1 FROM clubs WHERE clubs.token_hash = parent_hash))";

/// A link that has yet to be used.
pub(crate) struct PendingDevice {
    pub(crate) id: String,
    pub(crate) secret: TokenHash,
    pub(crate) parent: TokenHash,
    pub(crate) is_admin: bool,
    pub(crate) expires: u64,
}

impl Store {
    /// Gives the id of the device that has this token, and the token that it stands for.
    pub(crate) async fn device(&self, token: TokenHash) -> Result<Option<(String, TokenHash)>, Error> {
        let found = sql("SELECT * FROM devices WHERE token_hash = $1 AND expires IS NULL").bind(token.to_string());
        self.find(found, |row| Ok((row.get("id")?, parent(row)?))).await
    }

    /// Gives the token that a link's secret leads to.
    pub(crate) async fn pending_device(&self, secret: TokenHash, now: u64) -> Result<Option<TokenHash>, Error> {
        let found = sql("SELECT * FROM devices WHERE token_hash = $1 AND expires > $2");
        self.find(found.bind(secret.to_string()).bind(now as i64), parent).await
    }

    /// Oldest first.
    pub(crate) async fn devices(&self, parent: TokenHash) -> Result<Vec<Device>, Error> {
        let found = sql("SELECT * FROM devices WHERE parent_hash = $1 AND expires IS NULL ORDER BY unix_time, id");
        let device = |row: &Row| Ok(Device::new(row.get("id")?, row.get("name")?, row.number("unix_time")?));
        self.all(found.bind(parent.to_string()), device).await
    }

    /// Those of these that are still there.
    pub(crate) async fn devices_among(&self, ids: &[String]) -> Result<Vec<String>, Error> {
        self.all(sql("SELECT id FROM devices WHERE ").among("id", ids), |row| row.get("id")).await
    }

    /// Of too many links, those that expire soonest make room. The devices of an earlier administrator's token go too.
    pub(crate) async fn add_pending_device(&self, link: &PendingDevice, now: u64) -> Result<(), Error> {
        if link.is_admin {
            self.execute(
                sql("DELETE FROM devices WHERE is_admin = 1 AND parent_hash <> $1").bind(link.parent.to_string()),
            )
            .await?;
        }
        let text = "DELETE FROM devices WHERE parent_hash = $1 AND expires IS NOT NULL AND id NOT IN (
                        SELECT id FROM devices WHERE parent_hash = $1 AND expires IS NOT NULL ORDER BY expires DESC LIMIT $2)";
        let kept = limits::DEVICE_LINKS as i64 - 1;
        self.execute(sql(text).bind(link.parent.to_string()).bind(kept)).await?;
        let text = "INSERT INTO devices (id, token_hash, parent_hash, is_admin, unix_time, expires)
                    VALUES ($1, $2, $3, $4, $5, $6)";
        let add = sql(text).bind(&link.id).bind(link.secret.to_string()).bind(link.parent.to_string());
        self.execute(add.bind(link.is_admin).bind(now as i64).bind(link.expires as i64)).await
    }

    /// One statement puts the token in the secret's place, so of two who use a link at once only one gets a device.
    pub(crate) async fn add_device(
        &self,
        secret: TokenHash,
        token: TokenHash,
        name: Option<String>,
        now: u64,
    ) -> Result<(), Error> {
        let text = "UPDATE devices SET token_hash = $2, name = $3, unix_time = $4, expires = NULL
                    WHERE token_hash = $1 AND expires > $4";
        self.execute(sql(text).bind(secret.to_string()).bind(token.to_string()).bind(name).bind(now as i64)).await
    }

    /// Unused links go with it, since it may have made them.
    pub(crate) async fn remove_device(&self, parent: TokenHash, id: &str) -> Result<(), Error> {
        let text = "DELETE FROM devices WHERE parent_hash = $1 AND (id = $2 OR expires IS NOT NULL)";
        self.execute(sql(text).bind(parent.to_string()).bind(id)).await
    }

    /// It looks first, so that an idle server writes nothing.
    pub(super) async fn sweep_devices(&self, now: u64) -> Result<(), Error> {
        let any =
            sql(format!("SELECT 1 {ENDED} LIMIT 1")).bind(now as i64).finds_any(&mut self.reader().await?).await?;
        if any { self.execute(sql(format!("DELETE {ENDED}")).bind(now as i64)).await } else { Ok(()) }
    }
}

/// One that cannot be read stands for nobody.
fn parent(row: &Row) -> sqlx::Result<TokenHash> {
    Ok(row.get::<&str>("parent_hash")?.parse().unwrap_or_default())
}
