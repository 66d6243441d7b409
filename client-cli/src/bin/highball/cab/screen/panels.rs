//! The three panels under the map: the picked train's instruments, the trains, and the switches.

use highball_protocol::state::{Obstacle, TrainState};
use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Layout, Rect},
    style::{Color, Style, Stylize},
    text::{Line, Span},
    widgets::{Block, Borders, Paragraph, Row, Table, Widget},
};

use super::map::{DIM, PICKED_SWITCH, ROUTE, SWITCH, lamp, train_colour};
use crate::{
    cab::model::{Cab, Target},
    output::printable,
    schedules::drives_itself,
    words,
};

const NAME_CELLS: usize = 10;
const GAUGE_CELLS: usize = 10;

/// Returns where the rows were put, for the mouse.
pub(super) fn draw(cab: &Cab, area: Rect, buffer: &mut Buffer) -> Vec<(Rect, Target)> {
    let widths = [Constraint::Fill(11), Constraint::Fill(10), Constraint::Fill(9)];
    let [left, middle, right] = Layout::horizontal(widths).spacing(1).areas(area);
    match cab.train() {
        Some(train) => instruments(cab, train, left.width.into()).render(left, buffer),
        None => panel("No train".into()).render(left, buffer),
    }
    let mut targets = trains(cab, middle, buffer);
    targets.extend(switches(cab, right, buffer));
    targets
}

pub(super) fn panel(title: Line<'_>) -> Block<'_> {
    Block::new().borders(Borders::TOP).border_style(DIM).title_style(Style::reset().bold()).title(title)
}

fn instruments<'a>(cab: &Cab, train: &TrainState, width: usize) -> Paragraph<'a> {
    let (lever, colour) = (cab.lever(train), train_colour(cab, train));
    let part = (lever.throttle(train).abs() / train.max_speed).min(1.0);
    let filled = (part * GAUGE_CELLS as f64).ceil() as usize;
    let gauge = ["█".repeat(filled).fg(colour), "░".repeat(GAUGE_CELLS.saturating_sub(filled)).fg(DIM)];
    let direction = if lever.is_backwards(train) { "backwards".reversed() } else { "forwards".into() };
    let blocked = if train.blocked.is_some() { " blocked" } else { "" };

    let row = |name: &str, value: Vec<Span<'a>>| {
        Line::from_iter([format!("{name:<NAME_CELLS$}").into()].into_iter().chain(value))
    };
    let throttle = gauge.into_iter().chain([format!(" {:.0}%", part * 100.0).into()]);
    let mut lines = vec![
        row("Throttle", if drives_itself(train) { vec!["autopilot".fg(colour)] } else { throttle.collect() }),
        row("Direction", vec![direction]),
        row("Speed", vec![kilometres_an_hour(train).into(), blocked.red(), speed_limit(cab, train)]),
        row("Ahead", vec![ahead(cab, train, width.saturating_sub(NAME_CELLS))]),
    ];
    if !cab.mirror.state().signals.is_empty() {
        lines.push(row("Signal", vec![next_signal(cab)]));
    }
    Paragraph::new(lines).block(panel(format!("{} ", printable(&train.id)).fg(colour).into()))
}

/// A long name is cut to leave the distance within `room` columns.
fn ahead(cab: &Cab, train: &TrainState, room: usize) -> Span<'static> {
    if let Some(blockage) = train.blocked.as_ref().filter(|it| it.obstacle == Obstacle::Train && train.throttle != 0.0)
    {
        return printable(&blockage.by).into();
    }
    let switch = cab.route.next_switch.and_then(|(place, distance)| Some((cab.switches().get(place)?, distance)));
    match (switch, cab.route.end_of_track) {
        (Some((switch, distance)), _) => {
            let distance = format!(" in {distance:.0} m");
            let room = room.saturating_sub(distance.len());
            format!("{:.room$}{distance}", cab.switch_label(&switch.obj_id)).fg(ROUTE)
        }
        (None, Some(distance)) => format!("the end in {distance:.0} m").into(),
        (None, None) => "no switch".into(),
    }
}

fn next_signal(cab: &Cab) -> Span<'static> {
    let Some(next) = &cab.next_signal.signal else { return "none ahead".into() };
    let (mark, colour) = lamp(next.aspect);
    format!("{mark} {} in {:.0} m", next.aspect, next.distance).fg(colour)
}

/// Red while the train is faster.
fn speed_limit(cab: &Cab, train: &TrainState) -> Span<'static> {
    let Some(limit) = cab.next_signal.speed_limit else { return Span::default() };
    let [speed, limit] = [train.speed.abs(), limit].map(|speed| (speed * 3.6).round());
    format!(" limit {limit}").fg(if speed > limit { Color::LightRed } else { Color::Reset })
}

fn kilometres_an_hour(train: &TrainState) -> String {
    format!("{:.0} km/h", train.speed.abs() * 3.6)
}

fn trains(cab: &Cab, area: Rect, buffer: &mut Buffer) -> Vec<(Rect, Target)> {
    let trains: Vec<_> = cab.mirror.trains().collect();
    let picked = trains.iter().position(|train| cab.is_picked(train));
    let longest = trains.iter().map(|train| train.id.len()).max().unwrap_or(0).min(usize::from(area.width) / 3 + 1);
    let widths = [Constraint::Length(longest as u16), Constraint::Length(8), Constraint::Fill(1)];
    List { title: "Trains", items: &trains, focus: picked, widths: &widths }.draw(area, buffer, |train, is_picked| {
        let driver = if cab.is_mine(train) {
            "you".bold()
        } else if drives_itself(train) {
            "auto".into()
        } else {
            words::driver(train).map_or("free".fg(DIM), |name| printable(name).into())
        };
        let name = printable(&train.id).fg(train_colour(cab, train));
        let name = if is_picked { name.reversed() } else { name };
        let cells = [name.into(), Line::from(kilometres_an_hour(train)).right_aligned(), driver.into()];
        (Row::new::<[Line; 3]>(cells), Target::Train(train.id.clone()))
    })
}

fn switches(cab: &Cab, area: Rect, buffer: &mut Buffer) -> Vec<(Rect, Target)> {
    let picked = cab.picked_switch_place();
    let focus = picked.or(cab.route.next_switch.map(|(place, _)| place));
    let lengths = cab.switches().iter().map(|switch| cab.switch_label(&switch.obj_id).chars().count());
    let longest = lengths.max().unwrap_or(0).min(usize::from(area.width) * 3 / 5);
    let widths = [Constraint::Length(longest as u16), Constraint::Fill(1)];
    List { title: "Switches", items: cab.switches(), focus, widths: &widths }.draw(area, buffer, |switch, has_focus| {
        let colour = if picked.is_some() { PICKED_SWITCH } else { ROUTE };
        let name = cab.switch_label(&switch.obj_id);
        let name = if has_focus { name.fg(colour).reversed() } else { name.fg(SWITCH) };
        let state = switch.state.map(|state| words::state_name(&switch.state_names, state)).unwrap_or_default();
        (Row::new([name, printable(&state).into()]), Target::Switch(switch.obj_id.clone()))
    })
}

/// A table that scrolls to keep one item in sight, and builds only the rows that show.
pub(super) struct List<'a, T> {
    pub(super) title: &'a str,
    pub(super) items: &'a [T],
    pub(super) focus: Option<usize>,
    pub(super) widths: &'a [Constraint],
}

impl<T> List<'_, T> {
    pub(super) fn draw(
        self,
        area: Rect,
        buffer: &mut Buffer,
        row: impl Fn(&T, bool) -> (Row<'static>, Target),
    ) -> Vec<(Rect, Target)> {
        let block = panel(format!("{} ({}) ", self.title, self.items.len()).into());
        let inner = block.inner(area);
        let height = usize::from(inner.height);
        let first = self.focus.unwrap_or(0).saturating_sub(height / 2).min(self.items.len().saturating_sub(height));
        let shown = self.items.iter().enumerate().skip(first).take(height);
        let (rows, targets): (Vec<_>, Vec<_>) = shown.map(|(place, item)| row(item, self.focus == Some(place))).unzip();
        Table::new(rows, self.widths).block(block).render(area, buffer);
        inner.rows().zip(targets).collect()
    }
}
