//! `history`: who did what.

use std::collections::BTreeMap;

use anyhow::Result;
use highball_client::{Client, Layout};
use highball_protocol::history::HistoryQuery;

use crate::{
    find::{self, Aliases},
    output::{Output, line, table},
    words::ago,
};

#[derive(clap::Args)]
pub(super) struct History {
    layout: String,
    /// How many entries
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=1000))]
    limit: u32,
    /// Only entries with a lower number, for the next page
    #[arg(long, value_name = "ENTRY")]
    before: Option<u64>,
    /// Only this member's, by id or name
    #[arg(long)]
    member: Option<String>,
    /// Leave out throttles, nudges, stops, releases and the throwing of switches
    #[arg(long)]
    no_driving: bool,
}

/// How far back a name is looked for.
const SEARCHED_ENTRIES: u32 = 1_000;

pub(super) async fn show(client: &Client, options: &History, output: Output) -> Result<()> {
    let (layout, mut query) = (&client.layout(&options.layout), HistoryQuery::default());
    query.before = options.before;
    query.limit = Some(options.limit);
    query.driving = options.no_driving.then_some(false);
    if let Some(member) = &options.member {
        query.member = Some(member_id(layout, member).await?);
    }
    let page = layout.history(&query).await?;
    let rows = page.entries.iter().map(|it| [it.sequence.to_string(), ago(it.time), it.name.clone(), it.text.clone()]);
    output.result(&page, || {
        table(["ENTRY", "WHEN", "WHO", "WHAT"], rows, "No entries.")?;
        page.next.map_or(Ok(()), |next| line(format_args!("For older entries, add --before {next}")))
    })
}

/// Whoever is of most interest may have left or been removed, and a newcomer may have their name by now.
async fn member_id(layout: &Layout, wanted: &str) -> Result<String> {
    let mut query = HistoryQuery::default();
    query.limit = Some(SEARCHED_ENTRIES);
    let past = layout.history(&query).await?.entries.into_iter().map(|entry| (entry.member, entry.name));
    let known = find::known_members(layout).await?.into_iter().map(|member| (member.id, member.name));
    let mut names = BTreeMap::<_, Vec<_>>::new();
    known.chain(past).for_each(|(member, name)| names.entry(member).or_default().push(name));
    let members = names.into_iter().map(|(member, names)| Aliases { member, names }).collect();
    Ok(find::any(members, wanted)?.map_or_else(|| wanted.to_owned(), |found| found.member))
}
