//! Makes edits, or only tries them, and tells what came of each.
//!
//! A reply does not say what an edit made, and a preview's ids may go to another builder first. So edits go over a
//! session, whose events do say.

use anyhow::{Context, Result};
use futures_util::FutureExt;
use highball_client::{Layout, Session, Update};
use highball_protocol::{Command, Event, FrameFormat, building::TrackChange};

use crate::{
    building::{Summary, preview_sentence},
    output::{Output, line, lines},
    report::Refusal,
    words::{count, signal_edit, some_of},
};

#[derive(Clone, Copy, Default, clap::Args)]
pub(super) struct Trial {
    /// Say what it would do, and change nothing
    #[arg(long, short = 'n')]
    pub(super) dry_run: bool,
}

pub(super) struct Editor {
    layout: Layout,
    /// None for a dry run.
    session: Option<Session>,
    me: Option<String>,
    /// None stands for an edit that was too large to be told of.
    made: Vec<Option<Summary>>,
    /// Whether to end by saying where to lay track next.
    pub(super) shows_next_step: bool,
    output: Output,
}

/// Makes one edit.
pub(super) async fn edit(layout: &Layout, command: Command, trial: Trial, output: Output) -> Result<()> {
    edit_with(layout, trial, output, async |editor| editor.make(command).await.map(drop)).await
}

/// Has `work` make some edits, and then says where to go on from. Those that were made before a failure stay.
pub(super) async fn edit_with(
    layout: &Layout,
    trial: Trial,
    output: Output,
    work: impl AsyncFnOnce(&mut Editor) -> Result<()>,
) -> Result<()> {
    let session = if trial.dry_run { None } else { Some(layout.join(FrameFormat::None).await?) };
    let mut editor =
        Editor { layout: layout.clone(), session, me: None, made: Vec::new(), shows_next_step: true, output };
    let outcome = work(&mut editor).await;
    if let Some(session) = editor.session.take() {
        session.close().await;
    }
    match editor.made.len() {
        0 => outcome?,
        made if trial.dry_run => outcome.context(format!("it would stop after {}", count(made, "edit")))?,
        made => outcome.context(format!("stopped after {}", count(made, "edit")))?,
    }
    output.result(&editor.made, || if trial.dry_run { line("Nothing was changed.") } else { editor.show_next_step() })
}

impl Editor {
    pub(super) async fn make(&mut self, command: Command) -> Result<Option<TrackChange>> {
        let (change, others) = match &self.session {
            Some(session) => {
                session.send(command).await?;
                self.own_change()
            }
            None => {
                let preview = self.layout.preview(&command).await?;
                preview.problem.map_or(Ok(()), |problem| Err(Refusal(problem)))?;
                (Some(preview.change), Vec::new())
            }
        };
        let summary = change.as_ref().map(Summary::of);
        if !self.output.is_json {
            let words = match self.session {
                Some(_) => summary.as_ref().map(Summary::sentence),
                None => change.as_ref().map(preview_sentence),
            };
            let is_only_others = !others.is_empty() && summary.as_ref().is_none_or(Summary::is_empty);
            let track = (!is_only_others).then(|| words.unwrap_or_else(|| "Done.".into()));
            lines(track.iter().chain(&others))?;
        }
        self.made.push(summary);
        Ok(change)
    }

    /// A command's events come before its reply, so they are all here to be read. Roads and signals get sentences of their own.
    fn own_change(&mut self) -> (Option<TrackChange>, Vec<String>) {
        let (mut own, mut others) = (None, Vec::new());
        while let Some(Ok(update)) = self.session.as_mut().and_then(|session| session.next().now_or_never()) {
            match update {
                Update::Welcome(welcome) => self.me = Some(welcome.member.id),
                Update::Event(Event::TrackChanged { by, change }) if self.me.as_ref() == Some(&by) => {
                    own = Some(*change)
                }
                Update::Event(Event::RoadChanged { road }) => others.push(format!("Laid the road {road}.")),
                Update::Event(Event::RoadRemoved { road }) => others.push(format!("Lifted the road {road}.")),
                Update::Event(Event::SignalsChanged { placed, removed }) => {
                    others.extend(signal_edit(&placed, &removed).map(|edit| format!("Signals {edit}.")))
                }
                _ => {}
            }
        }
        (own, others)
    }

    fn show_next_step(&self) -> Result<()> {
        let Some(Some(last)) = self.made.last().filter(|_| self.shows_next_step) else { return Ok(()) };
        let id = self.layout.id();
        match last.open_ends.first() {
            Some(end) => {
                line(format_args!("Open: {}.", some_of(&last.open_ends)))?;
                line(format_args!("Next: highball build lay {id} straight --at {end}"))
            }
            None if last.lays_track() => {
                line("Its ends are all joined.")?;
                line(format_args!("Next: highball train place {id}"))
            }
            None => Ok(()),
        }
    }
}
