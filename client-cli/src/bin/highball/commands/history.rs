//! `history`: who did what.

use anyhow::Result;
use highball_client::{Layout, protocol::history::HistoryQuery};

use crate::{
    args::History,
    find,
    output::{Output, line, table},
    words::ago,
};

/// How far back a name is looked for, when it is that of no member whom the caller can see.
const SEARCHED_ENTRIES: u32 = 1_000;

pub(super) async fn show(layout: &Layout, options: &History, output: Output) -> Result<()> {
    let mut query = HistoryQuery::default();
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

/// Whoever is of most interest may have left or been removed, so the history itself is searched too.
async fn member_id(layout: &Layout, wanted: &str) -> Result<String> {
    if let Some(member) = find::any(find::known_members(layout).await?, wanted)? {
        return Ok(member.id);
    }
    let mut query = HistoryQuery::default();
    query.limit = Some(SEARCHED_ENTRIES);
    let mut entries = layout.history(&query).await?.entries;
    entries.sort_by(|one, other| (&one.member, &one.name).cmp(&(&other.member, &other.name)));
    entries.dedup_by(|one, other| (&one.member, &one.name) == (&other.member, &other.name));
    Ok(find::any(entries, wanted)?.map_or_else(|| wanted.to_owned(), |entry| entry.member))
}
