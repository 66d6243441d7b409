//! The switch list, in a band above the map.

use highball_protocol::jobs::{Job, JobKind, SwitchList};
use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::Stylize,
    text::{Line, Span},
    widgets::Widget,
};

use super::{map::livery, panels::panel};
use crate::{cab::model::Cab, output::printable, words};

/// The part of the screen's height that the jobs may take.
const HEIGHT_DIVISOR: u16 = 6;
const GAP: usize = 2;

/// The jobs as they fit a screen.
pub(super) struct JobList {
    title: Line<'static>,
    jobs: Vec<Line<'static>>,
    columns: usize,
    rows: usize,
}

impl JobList {
    pub(super) fn new(cab: &Cab, screen: Rect) -> Option<Self> {
        let list = cab.mirror.state().switch_list.as_ref()?;
        let mut jobs: Vec<_> =
            list.jobs.iter().zip(1..).map(|(job, place)| (job.done, line(cab, list, job, place))).collect();
        let widest = jobs.iter().map(|(_, line)| line.width()).max().unwrap_or(0);
        let columns = ((usize::from(screen.width) + GAP) / (widest + GAP)).max(1);
        let most_rows = if cab.hides_jobs { 0 } else { usize::from(screen.height / HEIGHT_DIVISOR) };
        let rows = jobs.len().div_ceil(columns).min(most_rows);
        let unseen = jobs.len().saturating_sub(rows * columns);
        if unseen > 0 {
            // What is still to do comes first.
            jobs.sort_by_key(|(done, _)| *done);
        }
        let more = match unseen {
            0 => String::new(),
            _ if cab.hides_jobs => "(i shows them) ".into(),
            _ => format!("({unseen} not shown) "),
        };
        let title =
            Line::from(format!("{}: {} {more}", words::task(list), words::progress(list, cab.job_clock.seconds())));
        let title = if list.finished { title.light_green() } else { title };
        Some(Self { title, jobs: jobs.into_iter().map(|(_, line)| line).collect(), columns, rows })
    }

    pub(super) fn height(&self) -> u16 {
        self.rows as u16 + 1
    }

    pub(super) fn draw(self, area: Rect, buffer: &mut Buffer) {
        let block = panel(self.title);
        let inner = block.inner(area);
        block.render(area, buffer);
        let width = (inner.width + GAP as u16) / self.columns as u16;
        let cells_of =
            |row: Rect| (0..self.columns as u16).map(move |column| Rect { x: row.x + column * width, width, ..row });
        for (cell, job) in inner.rows().flat_map(cells_of).zip(self.jobs) {
            job.render(cell.intersection(inner), buffer);
        }
    }
}

fn line(cab: &Cab, list: &SwitchList, job: &Job, place: usize) -> Line<'static> {
    let wagon = cab.mirror.trains().flat_map(|train| &train.vehicles).find(|vehicle| vehicle.id == job.vehicle);
    let tick = if job.done { "[✓] ".light_green() } else { "[ ] ".into() };
    let order = if list.kind == JobKind::MakeUp { format!("{place}. ") } else { String::new() };
    let swatch = wagon.and_then(livery).map(|colour| "■ ".fg(colour)).unwrap_or_default();
    Line::from_iter([tick, order.into(), swatch, Span::from(printable(&job.text))])
}
