//! The statements for members, bans, invitations and pairing codes.

use highball_protocol::{Ban, Identity, Member, Role, invitation::Invitation, withrottle::Pairing};

use super::{
    Store,
    database::{Connection, Row, sql},
    error::Error,
};
use crate::{
    identity::{Address, TokenHash},
    layout::{Account, Action, Banned, Entry, Invitations, Members, Paired},
};

impl Store {
    pub(crate) async fn identify(&self, token: TokenHash) -> Result<Option<Identity>, Error> {
        let found = sql("SELECT layout, id, name, role FROM members WHERE token_hash = $1").bind(token.to_string());
        let identity = |row: &Row| Ok(Identity::new(member(row)?, Some(row.get("layout")?)));
        self.find(found, identity).await
    }

    pub(crate) async fn is_open(&self, layout: &str) -> Result<bool, Error> {
        Ok(is_open(&mut self.reader().await?, layout).await?)
    }

    /// With its layout's id.
    pub(crate) async fn pairing(&self, code: TokenHash) -> Result<Option<(String, Paired)>, Error> {
        let found = sql("SELECT * FROM pairings WHERE code_hash = $1").bind(code.to_string());
        self.find(found, |row| Ok((row.get("layout")?, paired(row)?))).await
    }

    /// With its layout's id.
    pub(crate) async fn invitation(&self, secret: TokenHash) -> Result<Option<(String, Invitation)>, Error> {
        let found = sql("SELECT * FROM invitations WHERE secret_hash = $1").bind(secret.to_string());
        self.find(found, |row| Ok((row.get("layout")?, invitation(row)?))).await
    }
}

pub(super) async fn read(db: &mut Connection, layout: &str) -> sqlx::Result<Members> {
    let select = |text: &'static str| sql(text).bind(layout);
    let accounts = select("SELECT * FROM members WHERE layout = $1").all(db, account).await?;
    Ok(Members {
        accounts: accounts.into_iter().flatten().map(|account| (account.member.id.clone(), account)).collect(),
        bans: select("SELECT * FROM bans WHERE layout = $1 ORDER BY unix_time, member").all(db, banned).await?,
        invitations: Invitations(select("SELECT * FROM invitations WHERE layout = $1").all(db, invitation).await?),
        pairings: select("SELECT * FROM pairings WHERE layout = $1 ORDER BY unix_time, id").all(db, paired).await?,
        is_open: is_open(db, layout).await?,
    })
}

async fn is_open(db: &mut Connection, layout: &str) -> sqlx::Result<bool> {
    sql("SELECT 1 FROM layouts WHERE id = $1 AND is_open <> 0").bind(layout).finds_any(db).await
}

pub(super) async fn write(db: &mut Connection, layout: &str, entry: &Entry) -> sqlx::Result<()> {
    let about = |text: &'static str, id: &str| sql(text).bind(layout).bind(id);
    let revoke = |id| about("DELETE FROM invitations WHERE layout = $1 AND id = $2", id);
    let revoke_all_by = |author| about("DELETE FROM invitations WHERE layout = $1 AND author = $2", author);
    let unpair_all = |member| about("DELETE FROM pairings WHERE layout = $1 AND member = $2", member);
    let remove = |member| {
        let account = about("DELETE FROM members WHERE layout = $1 AND id = $2", member);
        let receipts = about("DELETE FROM receipts WHERE layout = $1 AND member = $2", member);
        vec![account, revoke_all_by(member), unpair_all(member), receipts]
    };
    let statements = match &entry.action {
        Action::AddMember { member, token, invitation, address } => {
            let text = "INSERT INTO members (layout, id, name, role, token_hash, invitation, address)
                       VALUES ($1, $2, $3, $4, $5, $6, $7)";
            let add = about(text, &member.id).bind(&member.name).bind(member.role.to_string()).bind(token.to_string());
            vec![add.bind(invitation).bind(address.map(|address| address.to_string()))]
        }
        Action::ChangeMember { member, before, invitation } => {
            let text = "UPDATE members SET name = $3, role = $4, is_demoted = is_demoted | $5,
                        invitation = COALESCE($6, invitation) WHERE layout = $1 AND id = $2";
            let change = about(text, &member.id).bind(&member.name).bind(member.role.to_string());
            let change = change.bind(member.role < before.role).bind(invitation);
            let invitations = (member.role < Role::Owner).then(|| revoke_all_by(&member.id));
            let pairings = (member.role < Role::Driver).then(|| unpair_all(&member.id));
            [change].into_iter().chain(invitations).chain(pairings).collect()
        }
        Action::ReplaceToken { member, token } => {
            let change = about("UPDATE members SET token_hash = $3 WHERE layout = $1 AND id = $2", &member.id);
            vec![change.bind(token.to_string()), unpair_all(&member.id)]
        }
        Action::RemoveMember { member } => remove(&member.id),
        Action::Ban { ban, addresses, revoked } => {
            let text =
                "INSERT INTO bans (layout, member, name, reason, unix_time, addresses) VALUES ($1, $2, $3, $4, $5, $6)";
            let addresses = addresses.iter().map(Address::to_string).collect::<Vec<_>>().join(" ");
            let add = about(text, &ban.member).bind(&ban.name).bind(&ban.reason).bind(ban.time as i64).bind(addresses);
            remove(&ban.member).into_iter().chain([add]).chain(revoked.as_deref().map(revoke)).collect()
        }
        Action::LiftBan { ban } => vec![about("DELETE FROM bans WHERE layout = $1 AND member = $2", &ban.member)],
        Action::Invite { invitation, secret } => {
            let text = "INSERT INTO invitations (layout, id, role, expires, secret_hash, author)
                       VALUES ($1, $2, $3, $4, $5, $6)";
            let add = about(text, &invitation.id).bind(invitation.role.to_string()).bind(invitation.expires as i64);
            let prune = sql("DELETE FROM invitations WHERE layout = $1 AND expires <= $2").bind(layout);
            vec![prune.bind(entry.time as i64), add.bind(secret.to_string()).bind(&invitation.author)]
        }
        Action::Revoke { invitation } => vec![revoke(invitation)],
        Action::Pair { pairing, code, token } => {
            let text = "DELETE FROM pairings WHERE layout = $1 AND member = $2 AND token_hash <> $3";
            let prune = about(text, &pairing.member).bind(token.to_string());
            let text = "INSERT INTO pairings (layout, id, name, member, unix_time, code_hash, token_hash)
                       VALUES ($1, $2, $3, $4, $5, $6, $7)";
            let add = about(text, &pairing.id).bind(&pairing.name).bind(&pairing.member).bind(pairing.time as i64);
            vec![prune, add.bind(code.to_string()).bind(token.to_string())]
        }
        Action::Unpair { pairing } => vec![about("DELETE FROM pairings WHERE layout = $1 AND id = $2", &pairing.id)],
        Action::CreateForClub { club } => {
            vec![about("UPDATE layouts SET club = (SELECT id FROM clubs WHERE id = $2) WHERE id = $1", club)]
        }
        Action::SetOpen { open } => vec![sql("UPDATE layouts SET is_open = $2 WHERE id = $1").bind(layout).bind(open)],
        _ => Vec::new(),
    };
    for statement in statements {
        statement.execute(db).await?;
    }
    Ok(())
}

/// A role that cannot be read gets the least rights, so that one bad row locks nobody else out.
fn role(row: &Row) -> sqlx::Result<Role> {
    Ok(row.get::<&str>("role")?.parse().unwrap_or(Role::Viewer))
}

fn member(row: &Row) -> sqlx::Result<Member> {
    Ok(Member::new(row.get("id")?, row.get("name")?, role(row)?))
}

/// Nobody could sign in to one whose hash cannot be read, so it is passed over.
fn account(row: &Row) -> sqlx::Result<Option<Account>> {
    let (member, invitation, addresses) = (member(row)?, row.get("invitation")?, addresses(row, "address")?);
    let (token, is_demoted) = (row.get::<&str>("token_hash")?.parse().ok(), row.flag("is_demoted")?);
    Ok(token.map(|token| Account { member, token, invitation, addresses, is_demoted }))
}

fn banned(row: &Row) -> sqlx::Result<Banned> {
    let (addresses, time) = (addresses(row, "addresses")?, row.number("unix_time")?);
    let ban = Ban::new(row.get("member")?, row.get("name")?, row.get("reason")?, time, addresses.len());
    Ok(Banned { ban, addresses })
}

fn addresses(row: &Row, column: &str) -> sqlx::Result<Vec<Address>> {
    let all: Option<&str> = row.get(column)?;
    Ok(all.unwrap_or_default().split(' ').filter_map(|address| address.parse().ok()).collect())
}

/// One whose token cannot be read stands for nobody.
fn paired(row: &Row) -> sqlx::Result<Paired> {
    let pairing = Pairing::new(row.get("id")?, row.get("name")?, row.get("member")?, row.number("unix_time")?);
    Ok(Paired { pairing, token: row.get::<&str>("token_hash")?.parse().unwrap_or_default() })
}

fn invitation(row: &Row) -> sqlx::Result<Invitation> {
    Ok(Invitation::new(row.get("id")?, role(row)?, row.get("author")?, row.number("expires")?))
}
