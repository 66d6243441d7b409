//! `ban`: former members who are kept out.

use anyhow::Result;
use clap::Subcommand;
use highball_client::{Client, Layout};
use highball_protocol::NewBan;

use super::member::WhichMember;
use crate::{
    find,
    output::Output,
    words::{ago, count, or_dash},
};

#[derive(Subcommand)]
pub(super) enum BanAction {
    /// List the bans
    List { layout: String },
    /// Remove a member, revoke the invitation that they came by, and keep their addresses out
    Add {
        #[command(flatten)]
        which: WhichMember,
        /// A note for the owners
        #[arg(long)]
        reason: Option<String>,
        /// Let their invitation go on working for others
        #[arg(long)]
        keep_invitation: bool,
    },
    /// Let a former member accept an invitation again
    Lift(WhichMember),
}

pub(super) async fn run(action: BanAction, client: &Client, output: Output) -> Result<()> {
    match action {
        BanAction::List { layout } => list(&client.layout(layout), output).await,
        BanAction::Add { which, reason, keep_invitation } => {
            let (layout, member) = which.find(client).await?;
            let mut wanted = NewBan::new(member.id);
            (wanted.reason, wanted.keep_invitation) = (reason, keep_invitation);
            let ban = layout.ban(&wanted).await?;
            let addresses = count(ban.addresses, "address");
            output.say(&ban, format_args!("Banned {} from {}, with {addresses}.", ban.name, layout.id()))
        }
        BanAction::Lift(which) => {
            let layout = client.layout(which.layout);
            let ban = find::one(layout.bans().await?, &which.member)?;
            layout.lift_ban(&ban.member).await?;
            output.say(&ban, format_args!("{} can accept an invitation again.", ban.name))
        }
    }
}

async fn list(layout: &Layout, output: Output) -> Result<()> {
    let header = ["MEMBER", "NAME", "BANNED", "ADDRESSES", "REASON"];
    output.list(&layout.bans().await?, header, "Nobody is banned.", |ban| {
        [ban.member.clone(), ban.name.clone(), ago(ban.time), ban.addresses.to_string(), or_dash(ban.reason.as_ref())]
    })
}
