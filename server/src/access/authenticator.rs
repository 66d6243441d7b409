//! Turns tokens into callers. Members are looked up in the store each time, so there is no cache to go stale.

use std::sync::Arc;

use dashmap::DashMap;
use highball_protocol::{Code, Identity, Member, Problem, invitation::Invitation, limits, traits::RateClass};
use tokio::{
    sync::{OwnedSemaphorePermit, RwLock},
    time::timeout,
};
use tokio_util::sync::CancellationToken;

use super::{
    caller::Caller,
    devices::DevicesInUse,
    rate_limits::{LimitKey, RateLimits},
};
use crate::{
    clock::unix_time,
    identity::{
        Address, Author, ClubQuotas, ClubRecord, DEVICE_PREFIX, ThrottlePass, TokenHash, administrator, keeper,
        not_open, replaced_token, unknown_link, visitor, wrong_code,
    },
    layout::unknown_invitation,
    store::Store,
};

pub(crate) struct AdminToken {
    hash: TokenHash,
    /// Whether the environment sets it.
    is_fixed: bool,
    replaced: CancellationToken,
}

impl AdminToken {
    pub(crate) const SETTING: &str = "admin_token_hash";
    pub(crate) const VARIABLE: &str = "HIGHBALL_ADMIN_TOKEN";

    pub(crate) fn new(hash: TokenHash, is_fixed: bool) -> Self {
        Self { hash, is_fixed, replaced: CancellationToken::new() }
    }
}

pub(crate) struct Authenticator {
    admin: RwLock<AdminToken>,
    store: Store,
    club_quotas: ClubQuotas,
    pub(crate) devices: DevicesInUse,
    rate_limits: DashMap<LimitKey, Arc<RateLimits>>,
}

impl Authenticator {
    pub(crate) fn new(admin: AdminToken, store: Store) -> Self {
        Self {
            admin: RwLock::new(admin),
            store,
            club_quotas: ClubQuotas::default(),
            devices: DevicesInUse::default(),
            rate_limits: DashMap::new(),
        }
    }

    /// Counts as one request.
    pub(crate) async fn admit(&self, token: &str, address: Address) -> Result<Caller, Problem> {
        let (device, hash) = self.resolve(token).await?;
        let mut caller = self.admit_hashed(hash, address).await?;
        caller.revoked = device.as_deref().map(|id| self.devices.watch(id));
        caller.identity.device = device;
        Ok(caller)
    }

    /// Gives a token's device, if it is one's, and the hash of the token that it stands for.
    pub(crate) async fn resolve(&self, token: &str) -> Result<(Option<String>, TokenHash), Problem> {
        let hash = TokenHash::of(token);
        let device = if token.starts_with(DEVICE_PREFIX) { self.store.device(hash).await? } else { None };
        Ok(device.map_or((None, hash), |(id, parent)| (Some(id), parent)))
    }

    /// For a token that somebody has chosen. An earlier one may still have devices, which it would bring back.
    pub(crate) async fn require_unused(&self, hash: TokenHash) -> Result<(), Problem> {
        let is_used = self.admin.read().await.hash == hash
            || self.store.identify(hash).await?.is_some()
            || self.store.club_by_token(hash).await?.is_some()
            || !self.store.devices(hash).await?.is_empty();
        if is_used {
            Err(Problem::new(Code::BadField, "that token has been used; choose another").within("token"))
        } else {
            Ok(())
        }
    }

    /// Whom a link for a device is for. A wrong secret counts as an attempt too.
    pub(crate) async fn admit_by_link(&self, secret: &str, address: Address) -> Result<Caller, Problem> {
        self.rate_limits_of(LimitKey::Stranger(address)).count(RateClass::Request)?;
        let parent = self.store.pending_device(TokenHash::of(secret), unix_time()).await?.ok_or_else(unknown_link)?;
        let admitted = self.admit_hashed(parent, address).await;
        admitted.map_err(|problem| if problem.code == Code::Unauthorized { unknown_link() } else { problem })
    }

    async fn admit_hashed(&self, hash: TokenHash, address: Address) -> Result<Caller, Problem> {
        let is_admin = self.admin.read().await.hash == hash;
        let member = if is_admin { None } else { self.store.identify(hash).await? };
        if !is_admin
            && member.is_none()
            && let Some(record) = self.store.club_by_token(hash).await?
        {
            return self.admit_keeper(record, address);
        }
        let (identity, replaced) = match member {
            Some(member) => (member, None),
            None => (Identity::new(administrator(), None), Some(self.admit_admin(hash).await?)),
        };
        let keys = |layout| [LimitKey::Member(identity.member.id.clone()), LimitKey::MembersAt { layout, address }];
        let keys = identity.layout.clone().map(keys).into_iter().flatten();
        let mut caller = self.new_caller(identity, Some(hash), address, keys)?;
        caller.author.replaced = replaced;
        Ok(caller)
    }

    /// Gives what will be cancelled when the token is replaced.
    async fn admit_admin(&self, hash: TokenHash) -> Result<CancellationToken, Problem> {
        self.refresh_admin().await;
        let unknown = || Problem::new(Code::Unauthorized, "this token is unknown, or its member has been removed");
        let admin = Some(self.admin.read().await).filter(|admin| admin.hash == hash);
        admin.map(|admin| admin.replaced.child_token()).ok_or_else(unknown)
    }

    /// Takes up the administrator's token if another node has replaced it, and says whether one ever could. While the
    /// database is away the last one stands, so that the metrics can still be read.
    pub(crate) async fn refresh_admin(&self) -> bool {
        if !self.store.is_shared() || self.admin.read().await.is_fixed {
            return false;
        }
        let stored = async || {
            let setting = timeout(limits::ADMIN_TOKEN_INTERVAL, self.store.setting(AdminToken::SETTING)).await;
            setting.ok()?.ok()??.parse::<TokenHash>().ok()
        };
        if let Some(hash) = stored().await
            && hash != self.admin.read().await.hash
        {
            // Read again under the lock, since this node may have been replacing it.
            let mut admin = self.admin.write().await;
            if let Some(hash) = stored().await.filter(|hash| *hash != admin.hash) {
                admin.replaced.cancel();
                *admin = AdminToken::new(hash, false);
            }
        }
        true
    }

    fn admit_keeper(&self, record: ClubRecord, address: Address) -> Result<Caller, Problem> {
        let mut identity = Identity::new(keeper(), None);
        identity.club = Some(record.club.clone());
        let mut caller =
            self.new_caller(identity, Some(record.token), address, [LimitKey::Club(record.club.clone())])?;
        let club_quota = self.club_quotas.get(record);
        (caller.author.replaced, caller.author.club_quota) = (Some(club_quota.replaced()), Some(club_quota));
        Ok(caller)
    }

    /// Lets a caller on to a layout that is theirs, under its club's quota. Says nothing of whether another exists.
    pub(crate) async fn enter(&self, caller: &mut Caller, layout: &str) -> Result<(), Problem> {
        let only_for = |what: String| Err(Problem::new(Code::Forbidden, format!("this token is only for {what}")));
        if caller.is_administrator() {
            return Ok(());
        } else if let Some(own) = caller.identity.layout.as_ref().filter(|&own| own != layout) {
            return only_for(format!("the layout {own}"));
        }
        let record = self.store.club_of(layout).await?;
        if let Some(own) = caller.identity.club.as_ref().filter(|&own| record.as_ref().is_none_or(|it| it.club != *own))
        {
            return only_for(format!("the layouts of the club {own}"));
        }
        caller.author.club_quota = record.map(|record| self.club_quotas.get(record));
        Ok(())
    }

    /// Brings open sockets up to date with a club that has changed.
    pub(crate) async fn review_club(&self, id: &str) -> Result<(), Problem> {
        match self.store.club(id).await? {
            Some(record) => drop(self.club_quotas.get(record)),
            None => self.club_quotas.revoke(id),
        }
        Ok(())
    }

    /// Another node may have changed any of them.
    pub(crate) async fn review_clubs(&self) {
        for id in self.club_quotas.in_use() {
            if self.review_club(&id).await.is_err() {
                break;
            }
        }
    }

    /// All of a layout's visitors share one set of limits. A layout that is closed and one that is missing look the same.
    pub(crate) async fn admit_visitor(&self, layout: &str, address: Address) -> Result<Caller, Problem> {
        if !self.store.is_open(layout).await? {
            return Err(not_open());
        }
        let keys = [
            LimitKey::VisitorsAt { layout: layout.to_owned(), address },
            LimitKey::Visitors { layout: layout.to_owned() },
        ];
        self.new_caller(Identity::new(visitor(), Some(layout.to_owned())), None, address, keys)
    }

    /// Gives the layout and the invitation that a secret is for. A wrong secret counts as an attempt too.
    pub(crate) async fn admit_guest(&self, secret: &str, address: Address) -> Result<(String, Invitation), Problem> {
        self.rate_limits_of(LimitKey::Stranger(address)).count(RateClass::Request)?;
        let found = self.store.invitation(TokenHash::of(secret)).await?;
        let (layout, invitation) = found.filter(|(_, it)| it.expires > unix_time()).ok_or_else(unknown_invitation)?;
        self.rate_limits_of(LimitKey::Guests { invitation: invitation.id.clone() }).count(RateClass::Request)?;
        Ok((layout, invitation))
    }

    pub(crate) fn admit_connection(&self, address: Address) -> Result<OwnedSemaphorePermit, Problem> {
        self.rate_limits_of(LimitKey::Stranger(address)).connect()
    }

    pub(crate) fn admit_throttle_connection(&self, address: Address) -> Result<OwnedSemaphorePermit, Problem> {
        self.rate_limits_of(LimitKey::ThrottlesAt(address)).connect()
    }

    /// Right or wrong, and before it is known which.
    pub(crate) fn count_attempt_to_pair(&self, address: Address) -> Result<(), Problem> {
        self.rate_limits_of(LimitKey::ThrottlesAt(address)).count(RateClass::Request)
    }

    pub(crate) async fn admit_paired(
        &self,
        code: TokenHash,
        layout: &str,
        address: Address,
    ) -> Result<Caller, Problem> {
        let (_, paired) = self.store.pairing(code).await?.filter(|(own, _)| own == layout).ok_or_else(wrong_code)?;
        let admitted = self.admit_hashed(paired.token, address).await;
        let mut caller = admitted.map_err(|it| if it.code == Code::Unauthorized { wrong_code() } else { it })?;
        caller.author.pass = Some(ThrottlePass::Code(paired.pairing.id));
        Ok(caller)
    }

    /// For a throttle that the node which it came to has found to be in the club room.
    pub(crate) fn admit_local(&self, member: Member, layout: &str, address: Address) -> Result<Caller, Problem> {
        let keys = [LimitKey::Member(member.id.clone()), LimitKey::MembersAt { layout: layout.to_owned(), address }];
        let mut caller = self.new_caller(Identity::new(member, Some(layout.to_owned())), None, address, keys)?;
        caller.author.pass = Some(ThrottlePass::ClubRoom);
        Ok(caller)
    }

    pub(crate) async fn replace_admin_token(&self, caller: &Caller, token: TokenHash) -> Result<(), Problem> {
        let mut admin = self.admin.write().await;
        if caller.author.token != Some(admin.hash) {
            return Err(replaced_token());
        } else if admin.is_fixed {
            let detail = format!("{} sets this token; change it there, and restart the server", AdminToken::VARIABLE);
            return Err(Problem::new(Code::TokenFixed, detail));
        }
        self.store.set_setting(AdminToken::SETTING, &token.to_string()).await?;
        admin.replaced.cancel();
        *admin = AdminToken::new(token, false);
        Ok(())
    }

    pub(crate) fn forget_idle_callers(&self) {
        self.rate_limits.retain(|_, limits| !limits.is_idle());
    }

    fn new_caller(
        &self,
        identity: Identity,
        token: Option<TokenHash>,
        address: Address,
        keys: impl IntoIterator<Item = LimitKey>,
    ) -> Result<Caller, Problem> {
        let author = Author { member: identity.member.id.clone(), token, address: Some(address), ..Author::server() };
        let rate_limits = keys.into_iter().map(|key| self.rate_limits_of(key)).collect();
        let caller = Caller { identity, author, rate_limits, revoked: None };
        caller.count_request().map(|()| caller)
    }

    fn rate_limits_of(&self, key: LimitKey) -> Arc<RateLimits> {
        self.rate_limits.entry(key.clone()).or_insert_with(|| RateLimits::new(&key)).clone()
    }
}
