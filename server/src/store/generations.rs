//! A generation is the rows of one world or one save point. It is written under a lease while nothing refers to it, then
//! adopted, and at last discarded. A discarded one never comes back, so it can be swept at leisure, by any process.

use super::{
    database::{Connection, Statement, sql},
    error::Error,
};
use crate::{clock::unix_time, identity};

/// Every slice renews it, so only a writer that has died or stalled loses it.
const LEASE_SECONDS: i64 = 300;

#[derive(Clone, Copy)]
pub(super) struct Generation(pub(super) i64);

impl Generation {
    /// Random, so that none is used twice, whoever makes them.
    pub(super) fn new() -> Self {
        Self(i64::from_le_bytes(identity::random_bytes()))
    }

    pub(super) fn begin(self, layout: &str) -> Statement {
        let text = "INSERT INTO generations (id, layout, expires) VALUES ($1, $2, $3)";
        sql(text).bind(self.0).bind(layout).bind(end_of_lease())
    }

    pub(super) async fn renew(self, db: &mut Connection) -> Result<(), Error> {
        self.set_expiry(db, Some(end_of_lease())).await
    }

    /// Goes in the transaction that makes something refer to it.
    pub(super) async fn adopt(self, db: &mut Connection) -> Result<(), Error> {
        self.set_expiry(db, None).await
    }

    /// Does nothing to one that has been adopted after all.
    pub(super) fn abandon(self) -> Statement {
        sql("UPDATE generations SET expires = 0 WHERE id = $1 AND expires > 0").bind(self.0)
    }

    /// An update and not a read, so that it takes its turn with a sweeper's [`discard_expired`].
    async fn set_expiry(self, db: &mut Connection, expires: Option<i64>) -> Result<(), Error> {
        let update = sql("UPDATE generations SET expires = $2 WHERE id = $1 AND expires > 0");
        if update.bind(self.0).bind(expires).execute(db).await? == 1 { Ok(()) } else { Err(Error::Expired) }
    }
}

pub(super) fn discard_expired(now: i64) -> Statement {
    sql("UPDATE generations SET expires = 0 WHERE expires > 0 AND expires < $1").bind(now)
}

/// For a layout's owner while it has no commit under way: whatever is unfinished then was a former owner's.
pub(super) fn discard_unfinished(layout: &str) -> Statement {
    sql("UPDATE generations SET expires = 0 WHERE layout = $1 AND expires > 0").bind(layout)
}

/// Goes in the transaction that makes a layout or a save point let go of one.
pub(super) async fn discard_unused(db: &mut Connection, layout: &str) -> sqlx::Result<()> {
    let text = "UPDATE generations SET expires = 0 WHERE layout = $1 AND expires IS NULL AND id NOT IN (
                   SELECT generation FROM layouts WHERE id = $1
                   UNION ALL SELECT generation FROM save_points WHERE layout = $1)";
    sql(text).bind(layout).execute(db).await.map(drop)
}

fn end_of_lease() -> i64 {
    unix_time() as i64 + LEASE_SECONDS
}
