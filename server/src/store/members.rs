//! The statements for members, bans and invitations.

use highball_protocol::{Ban, Identity, Member, Role, invitation::Invitation};
use sqlx::{Row, SqliteConnection, query, query_scalar, sqlite::SqliteRow};

use super::{Error, Store, read::rows};
use crate::{
    address::Address,
    auth::TokenHash,
    room::{Account, Action, Banned, Invitations, Members},
};

const IS_OPEN: &str = "SELECT is_open FROM layouts WHERE id = $1";

impl Store {
    pub(crate) async fn identify(&self, token: TokenHash) -> Result<Option<Identity>, Error> {
        let found = query("SELECT layout, id, name, role FROM members WHERE token_hash = $1").bind(token.to_string());
        let identity = |row: SqliteRow| Ok(Identity::new(member(&row)?, Some(row.try_get("layout")?)));
        Ok(found.try_map(identity).fetch_optional(&self.readers).await?)
    }

    pub(crate) async fn is_open(&self, layout: &str) -> Result<bool, Error> {
        Ok(query_scalar(IS_OPEN).bind(layout).fetch_optional(&self.readers).await?.unwrap_or(false))
    }

    /// With its layout's id.
    pub(crate) async fn invitation(&self, secret: TokenHash) -> Result<Option<(String, Invitation)>, Error> {
        let found = query("SELECT * FROM invitations WHERE secret_hash = $1").bind(secret.to_string());
        let found = found.try_map(|row: SqliteRow| Ok((row.try_get("layout")?, invitation(&row)?)));
        Ok(found.fetch_optional(&self.readers).await?)
    }
}

pub(super) async fn read(db: &mut SqliteConnection, layout: &str) -> sqlx::Result<Members> {
    let accounts = rows(db, "SELECT * FROM members WHERE layout = $1", layout, account).await?;
    Ok(Members {
        accounts: accounts.into_iter().flatten().map(|account| (account.member.id.clone(), account)).collect(),
        bans: rows(db, "SELECT * FROM bans WHERE layout = $1 ORDER BY unix_time, member", layout, banned).await?,
        invitations: Invitations(rows(db, "SELECT * FROM invitations WHERE layout = $1", layout, invitation).await?),
        is_open: query_scalar(IS_OPEN).bind(layout).fetch_one(db).await?,
    })
}

pub(super) async fn write(db: &mut SqliteConnection, layout: &str, action: &Action) -> sqlx::Result<()> {
    let about = |sql: &'static str, id: &str| query(sql).bind(layout).bind(id.to_owned());
    let revoke = |id| about("DELETE FROM invitations WHERE layout = $1 AND id = $2", id);
    let revoke_all_by = |author| about("DELETE FROM invitations WHERE layout = $1 AND author = $2", author);
    let remove = |member| {
        let account = about("DELETE FROM members WHERE layout = $1 AND id = $2", member);
        vec![account, revoke_all_by(member), about("DELETE FROM receipts WHERE layout = $1 AND member = $2", member)]
    };
    let statements = match action {
        Action::AddMember { member, token, invitation, address } => {
            let sql = "INSERT INTO members (layout, id, name, role, token_hash, invitation, address)
                       VALUES ($1, $2, $3, $4, $5, $6, $7)";
            let add = about(sql, &member.id).bind(&member.name).bind(member.role.to_string()).bind(token.to_string());
            vec![add.bind(invitation).bind(address.map(|address| address.to_string()))]
        }
        Action::ChangeMember { member, .. } => {
            let change = about("UPDATE members SET name = $3, role = $4 WHERE layout = $1 AND id = $2", &member.id);
            let change = change.bind(&member.name).bind(member.role.to_string());
            [change].into_iter().chain((member.role < Role::Owner).then(|| revoke_all_by(&member.id))).collect()
        }
        Action::ReplaceToken { member, token } => {
            vec![
                about("UPDATE members SET token_hash = $3 WHERE layout = $1 AND id = $2", &member.id)
                    .bind(token.to_string()),
            ]
        }
        Action::RemoveMember { member } => remove(&member.id),
        Action::Ban { ban, addresses, revoked } => {
            let sql =
                "INSERT INTO bans (layout, member, name, reason, unix_time, addresses) VALUES ($1, $2, $3, $4, $5, $6)";
            let addresses = addresses.iter().map(Address::to_string).collect::<Vec<_>>().join(" ");
            let add = about(sql, &ban.member).bind(&ban.name).bind(&ban.reason).bind(ban.time as i64).bind(addresses);
            remove(&ban.member).into_iter().chain([add]).chain(revoked.as_deref().map(revoke)).collect()
        }
        Action::LiftBan { ban } => vec![about("DELETE FROM bans WHERE layout = $1 AND member = $2", &ban.member)],
        Action::Invite { invitation, secret, now } => {
            let sql = "INSERT INTO invitations (layout, id, role, expires, secret_hash, author)
                       VALUES ($1, $2, $3, $4, $5, $6)";
            let add = about(sql, &invitation.id).bind(invitation.role.to_string()).bind(invitation.expires as i64);
            let prune =
                query("DELETE FROM invitations WHERE layout = $1 AND expires <= $2").bind(layout).bind(*now as i64);
            vec![prune, add.bind(secret.to_string()).bind(&invitation.author)]
        }
        Action::Revoke { invitation } => vec![revoke(invitation)],
        Action::SetOpen { open } => {
            vec![query("UPDATE layouts SET is_open = $2 WHERE id = $1").bind(layout).bind(open)]
        }
        _ => Vec::new(),
    };
    for statement in statements {
        statement.execute(&mut *db).await?;
    }
    Ok(())
}

/// A role that cannot be read gets the least rights, so that one bad row locks nobody else out.
fn role(row: &SqliteRow) -> sqlx::Result<Role> {
    Ok(row.try_get::<&str, _>("role")?.parse().unwrap_or(Role::Viewer))
}

fn member(row: &SqliteRow) -> sqlx::Result<Member> {
    Ok(Member::new(row.try_get("id")?, row.try_get("name")?, role(row)?))
}

/// Nobody could sign in to one whose hash cannot be read, so it is passed over.
fn account(row: &SqliteRow) -> sqlx::Result<Option<Account>> {
    let (member, invitation, addresses) = (member(row)?, row.try_get("invitation")?, addresses(row, "address")?);
    Ok(row.try_get::<&str, _>("token_hash")?.parse().ok().map(|token| Account { member, token, invitation, addresses }))
}

fn banned(row: &SqliteRow) -> sqlx::Result<Banned> {
    let (addresses, time) = (addresses(row, "addresses")?, row.try_get("unix_time")?);
    let ban = Ban::new(row.try_get("member")?, row.try_get("name")?, row.try_get("reason")?, time, addresses.len());
    Ok(Banned { ban, addresses })
}

fn addresses(row: &SqliteRow, column: &str) -> sqlx::Result<Vec<Address>> {
    let all: Option<&str> = row.try_get(column)?;
    Ok(all.unwrap_or_default().split(' ').filter_map(|address| address.parse().ok()).collect())
}

fn invitation(row: &SqliteRow) -> sqlx::Result<Invitation> {
    Ok(Invitation::new(row.try_get("id")?, role(row)?, row.try_get("author")?, row.try_get("expires")?))
}
