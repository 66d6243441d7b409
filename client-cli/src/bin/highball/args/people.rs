//! Arguments about members, bans, invitations and pairing codes.

use clap::{ArgGroup, Subcommand, builder::TypedValueParser};
use highball_client::protocol::Role;

use super::one_of;

#[derive(Subcommand)]
pub(crate) enum MemberAction {
    /// List the members
    List { layout: String },
    /// Add a member, and show their token once
    Add {
        layout: String,
        name: String,
        /// Each role may do all that the ones before it may
        #[arg(long, default_value = "driver", value_parser = role())]
        role: Role,
    },
    /// Give a member another role or name, at once
    #[command(group = ArgGroup::new("change").required(true).multiple(true))]
    Change {
        #[command(flatten)]
        which: WhichMember,
        /// Each role may do all that the ones before it may
        #[arg(long, value_parser = role(), group = "change")]
        role: Option<Role>,
        /// What the others will call them
        #[arg(long, group = "change")]
        name: Option<String>,
    },
    /// Give a member a new token, and show it once; the old one stops working at once
    RotateToken(WhichMember),
    /// Remove a member; their token stops working at once
    Remove(WhichMember),
}

#[derive(clap::Args)]
pub(crate) struct WhichMember {
    pub(crate) layout: String,
    /// The member's id or name
    pub(crate) member: String,
}

#[derive(Subcommand)]
pub(crate) enum BanAction {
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

#[derive(Subcommand)]
pub(crate) enum InvitationAction {
    /// List the invitations that still hold
    List { layout: String },
    /// Make a link by which guests join, and show it once with its QR code
    Add {
        layout: String,
        /// What its guests may do
        #[arg(long, default_value = "driver", value_parser = role())]
        role: Role,
        /// How long it holds
        #[arg(long, default_value_t = 7 * 24, value_parser = clap::value_parser!(u16).range(1..))]
        hours: u16,
    },
    /// Stop a link from working; its guests stay members
    Revoke { layout: String, invitation: String },
}

#[derive(Subcommand)]
pub(crate) enum PairingAction {
    /// List your codes, or everybody's if you are an owner
    List { layout: String },
    /// Make a code by which a throttle drives as you, and show it once
    Add {
        layout: String,
        /// To tell it from your others, such as "Old phone"
        name: Option<String>,
    },
    /// Stop a code from working, and disconnect its throttles
    Revoke {
        layout: String,
        /// Its id, as the list shows it
        pairing: String,
    },
}

fn role() -> impl TypedValueParser<Value = Role> {
    one_of(&["viewer", "driver", "dispatcher", "builder", "owner"])
}
