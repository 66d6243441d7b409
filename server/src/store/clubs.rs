//! The statements for clubs.

use std::collections::BTreeMap;

use highball_protocol::{
    club::{Club, Quota, QuotaChange},
    limits,
};

use super::{
    Store,
    database::{Row, sql},
    error::Error,
};
use crate::identity::{ClubRecord, TokenHash};

impl Store {
    pub(crate) async fn club(&self, id: &str) -> Result<Option<ClubRecord>, Error> {
        self.find(sql("SELECT * FROM clubs WHERE id = $1").bind(id), record).await
    }

    pub(crate) async fn club_by_token(&self, token: TokenHash) -> Result<Option<ClubRecord>, Error> {
        self.find(sql("SELECT * FROM clubs WHERE token_hash = $1").bind(token.to_string()), record).await
    }

    pub(crate) async fn club_of(&self, layout: &str) -> Result<Option<ClubRecord>, Error> {
        let text = "SELECT * FROM clubs WHERE id = (SELECT club FROM layouts WHERE id = $1)";
        self.find(sql(text).bind(layout), record).await
    }

    pub(crate) async fn layouts_of(&self, club: &str) -> Result<Vec<String>, Error> {
        self.all(sql("SELECT id FROM layouts WHERE club = $1 ORDER BY id").bind(club), |row| row.get("id")).await
    }

    /// In the order of their ids.
    pub(crate) async fn clubs(&self) -> Result<Vec<Club>, Error> {
        let text =
            "SELECT clubs.*, layouts.id AS layout FROM clubs LEFT JOIN layouts ON club = clubs.id ORDER BY layout";
        let rows = self.all(sql(text), |row| Ok((record(row)?, row.get("layout")?))).await?;
        let mut clubs = BTreeMap::new();
        for (ClubRecord { club, quota, .. }, layout) in rows {
            let club = clubs.entry(club.clone()).or_insert_with(|| Club::new(club, quota, Vec::new()));
            club.layouts.extend::<Option<String>>(layout);
        }
        Ok(clubs.into_values().collect())
    }

    /// Only a new club takes the token. Gives nothing if there is no room for another.
    pub(crate) async fn set_club(
        &self,
        id: &str,
        change: &QuotaChange,
        token: TokenHash,
    ) -> Result<Option<ClubRecord>, Error> {
        let text = "INSERT INTO clubs (id, token_hash, layouts, pieces, axles, connections)
                    SELECT $1, $2, COALESCE($3, $4), COALESCE($5, $6), COALESCE($7, $8), COALESCE($9, $10)
                    WHERE (SELECT COUNT(*) FROM clubs WHERE id <> $1) < $11
                    ON CONFLICT (id) DO UPDATE SET layouts = COALESCE($3, clubs.layouts), pieces = COALESCE($5, clubs.pieces),
                        axles = COALESCE($7, clubs.axles), connections = COALESCE($9, clubs.connections)";
        let (mut statement, usual) = (sql(text).bind(id).bind(token.to_string()), Quota::default());
        for (wanted, usual) in [
            (change.layouts, usual.layouts),
            (change.pieces, usual.pieces),
            (change.axles, usual.axles),
            (change.connections, usual.connections),
        ] {
            statement = statement.bind(wanted.map(i64::from)).bind(i64::from(usual));
        }
        self.execute(statement.bind(limits::CLUBS as i64)).await?;
        self.club(id).await
    }

    pub(crate) async fn set_club_token(&self, id: &str, token: TokenHash) -> Result<(), Error> {
        self.execute(sql("UPDATE clubs SET token_hash = $2 WHERE id = $1").bind(id).bind(token.to_string())).await
    }

    /// Says whether it is gone. One that has a layout stays.
    pub(crate) async fn remove_club(&self, id: &str) -> Result<bool, Error> {
        let statement = sql("DELETE FROM clubs WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM layouts WHERE club = $1)");
        self.execute(statement.bind(id)).await?;
        Ok(self.club(id).await?.is_none())
    }
}

/// No token has the hash that one which cannot be read is given, and the administrator can make a new one.
fn record(row: &Row) -> sqlx::Result<ClubRecord> {
    let mut quota = Quota::default();
    (quota.layouts, quota.pieces) = (row.number("layouts")?, row.number("pieces")?);
    (quota.axles, quota.connections) = (row.number("axles")?, row.number("connections")?);
    Ok(ClubRecord { club: row.get("id")?, quota, token: row.get::<&str>("token_hash")?.parse().unwrap_or_default() })
}
