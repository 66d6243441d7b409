//! `member`: who has a token for a layout.

use anyhow::Result;
use clap::{ArgGroup, Subcommand, builder::TypedValueParser};
use highball_client::{Client, Layout};
use highball_protocol::{Member, MemberChange, NewMember, Role};

use super::login;
use crate::{
    find,
    output::{Output, line, lines},
    parse, words,
};

#[derive(Subcommand)]
pub(super) enum MemberAction {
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
pub(super) struct WhichMember {
    pub(super) layout: String,
    /// The member's id or name
    pub(super) member: String,
}

impl WhichMember {
    pub(super) async fn find(&self, client: &Client) -> Result<(Layout, Member)> {
        let layout = client.layout(&self.layout);
        let found = find::one(layout.members().await?, &self.member)?;
        Ok((layout, found))
    }
}

pub(super) fn role() -> impl TypedValueParser<Value = Role> {
    parse::one_of(&["viewer", "driver", "dispatcher", "builder", "owner"])
}

const SHOWN_ONCE: &str = "This is the one time that the token is shown:";

pub(super) async fn run(action: MemberAction, client: &Client, output: Output) -> Result<()> {
    match action {
        MemberAction::List { layout } => list(&client.layout(layout), output).await,
        MemberAction::Add { layout, name, role } => {
            let added = client.layout(&layout).add_member(&NewMember::new(&name, role)).await?;
            let link = login::link_advice(client, &added.token, output).await;
            output.result(&added, || {
                line(format_args!("Added {name} to {layout} as {role}. {SHOWN_ONCE}"))?;
                show_token(client, &layout, &name, &added.token, link)
            })
        }
        MemberAction::Change { which, role, name } => {
            let (layout, member) = which.find(client).await?;
            let mut change = MemberChange::default();
            (change.role, change.name) = (role, name);
            let member = layout.change_member(&member.id, &change).await?;
            output.say(&member, format_args!("{} is now {} on {}.", member.name, member.role, layout.id()))
        }
        MemberAction::RotateToken(which) => {
            let (layout, member) = which.find(client).await?;
            if member.id == client.identity().await?.member.id {
                return login::rotate_token(client, output).await;
            }
            let new = layout.rotate_member_token(&member.id).await?;
            let link = login::link_advice(client, &new.token, output).await;
            output.result(&new, || {
                line(format_args!("{} has a new token. {SHOWN_ONCE}", member.name))?;
                show_token(client, layout.id(), &member.name, &new.token, link)
            })
        }
        MemberAction::Remove(which) => {
            let (layout, member) = which.find(client).await?;
            layout.remove_member(&member.id).await?;
            output.say(&member, format_args!("Removed {} from {}.", member.name, layout.id()))
        }
    }
}

async fn list(layout: &Layout, output: Output) -> Result<()> {
    let if_empty = format!("No members. `highball member add {} NAME` adds one.", layout.id());
    output.list(&layout.members().await?, ["MEMBER", "NAME", "ROLE"], &if_empty, |member| {
        [member.id.clone(), member.name.clone(), member.role.to_string()]
    })
}

fn show_token(client: &Client, layout: &str, name: &str, token: &str, link: Vec<String>) -> Result<()> {
    let server = client.server();
    lines(["", &format!("    {token}")])?;
    lines(link)?;
    lines(["", &format!("In a terminal, {name} can now run:"), ""])?;
    line(format_args!("    highball --server {} --token {} drive {layout}", quoted(server), quoted(token)))?;
    if words::is_this_machine(server) {
        lines(["", "On another machine, --server needs an address by which that machine reaches the server."])?;
    }
    Ok(())
}

/// As one word of a shell command.
fn quoted(word: &str) -> String {
    if word.chars().all(|character| character.is_ascii_alphanumeric() || "_-.:/".contains(character)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
