//! `invitation`: links by which guests join.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::Result;
use clap::Subcommand;
use highball_client::{Client, Layout};
use highball_protocol::{
    Role,
    invitation::{Invitation, NewInvitation},
};
use indicatif::HumanDuration;
use qrcode::{EcLevel, QrCode, render::unicode::Dense1x2};
use serde_json::json;

use super::member::role;
use crate::{
    output::{Output, line, lines},
    words,
};

#[derive(Subcommand)]
pub(super) enum InvitationAction {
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

pub(super) async fn run(action: InvitationAction, client: &Client, output: Output) -> Result<()> {
    match action {
        InvitationAction::List { layout } => list(&client.layout(layout), output).await,
        InvitationAction::Add { layout, role, hours } => {
            let mut wanted = NewInvitation::new(role);
            wanted.expires_in = Some(u32::from(hours) * 3600);
            add(&client.layout(layout), &wanted, output).await
        }
        InvitationAction::Revoke { layout, invitation } => {
            client.layout(layout).revoke_invitation(&invitation).await?;
            output.say(&json!({ "revoked": invitation }), "Revoked. Its guests are still members.")
        }
    }
}

async fn list(layout: &Layout, output: Output) -> Result<()> {
    let if_empty = format!("No invitations. `highball invitation add {}` makes one.", layout.id());
    output.list(&layout.invitations().await?, ["INVITATION", "ROLE", "EXPIRES IN"], &if_empty, |it| {
        [it.id.clone(), it.role.to_string(), time_left(it)]
    })
}

async fn add(layout: &Layout, wanted: &NewInvitation, output: Output) -> Result<()> {
    let made = layout.invite(wanted).await?;
    output.result(&made, || {
        let (id, role, time) = (layout.id(), wanted.role, time_left(&made.invitation));
        line(format_args!("For {time}, guests can join {id} as {role} by this link. It is shown only now:"))?;
        let code = QrCode::with_error_correction_level(&made.link, EcLevel::L)?;
        // Light on dark, as most terminals are. Phones read it either way.
        let code = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
        lines(["", &made.link, ""].into_iter().chain(code.lines()))?;
        if words::is_this_machine(&made.link) {
            line("This link works only on this computer. To let others in, start the server with --share.")?;
        }
        Ok(())
    })
}

fn time_left(invitation: &Invitation) -> String {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    HumanDuration(Duration::from_secs(invitation.expires).saturating_sub(now)).to_string()
}
