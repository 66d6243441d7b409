//! The whole screen: a title, the jobs, the map, a status line, the vehicles, the panels and the keys.

mod jobs;
mod labels;
mod map;
mod palette;
mod panels;
mod vehicle_strip;

use glam::DVec2;
use highball_protocol::{
    Role,
    state::{Blockage, Obstacle},
};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::{Style, Stylize},
    text::{Line, Span, Text},
    widgets::{Block, Clear, Padding, Paragraph, Row, Table, Wrap},
};

use self::jobs::JobList;
use super::{
    camera::Mode,
    keys::{Help, help},
    model::{Cab, Notice, Overlay},
    plan::{Bounds, Plan},
};
use crate::{
    output::printable,
    schedules::{doing, drives_itself, time_of_day},
    shunting::has_engine,
    words,
};

const SMALLEST: (u16, u16) = (40, 14);
/// Metres round the builder that the whole view takes in, so that it holds still as usual shapes are tried.
const BUILDER_MARGIN: f64 = 25.0;

pub(super) fn draw(frame: &mut Frame, cab: &mut Cab) {
    let screen = frame.area();
    cab.targets.clear();
    if screen.width < SMALLEST.0 || screen.height < SMALLEST.1 {
        let text = Paragraph::new("The cab needs a larger window. Space stops the train, q quits.");
        return frame.render_widget(text.wrap(Wrap { trim: true }), screen);
    }
    let least_rows = 5 + u16::from(!cab.mirror.state().signals.is_empty());
    let [line, panel_rows] = [1, (screen.height / 6).clamp(least_rows, 9)].map(Constraint::Length);
    let is_driving = cab.builder.is_none();
    let job_list = JobList::new(cab, screen).filter(|_| is_driving);
    let vehicle_rows = Constraint::Length(is_driving.into());
    let job_rows = Constraint::Length(job_list.as_ref().map_or(0, JobList::height));
    let heights = [line, job_rows, Constraint::Fill(1), line, vehicle_rows, panel_rows, Constraint::Length(2)];
    let [title, jobs, map, status_line, vehicles, panels, keys] = Layout::vertical(heights).areas(screen);

    draw_map(frame, cab, map);
    draw_title(frame, cab, title);
    if let Some(job_list) = job_list {
        job_list.draw(jobs, frame.buffer_mut());
    }
    draw_status(frame, cab, status_line);
    let rows = match &cab.builder {
        Some(builder) => palette::draw(cab, builder, panels, frame.buffer_mut()),
        None => {
            vehicle_strip::draw(cab, vehicles, frame.buffer_mut());
            panels::draw(cab, panels, frame.buffer_mut())
        }
    };
    cab.targets.extend(rows);
    let (short_help, all_keys) = help(cab);
    frame.render_widget(Text::from_iter(short_help.map(key_line)), keys);
    if let Some(Overlay::Help) = cab.overlay {
        draw_help(frame, all_keys);
    }
}

fn draw_map(frame: &mut Frame, cab: &mut Cab, area: Rect) {
    let has_picture = |plan: &&Plan| cab.builder.is_some() || !is_bare(plan) || !cab.road_sides.is_empty();
    let Some(plan) = cab.plan.as_ref().filter(has_picture) else {
        let words = if cab.plan.is_some() { "This layout has no track." } else { "Fetching the track…" };
        return frame.render_widget(Line::from(words).centered(), area.centered_vertically(Constraint::Length(1)));
    };
    let followed = match cab.builder {
        Some(_) => cab.site().map(|site| (site.truncate(), DVec2::ZERO)),
        None => cab.leading_end().map(|end| (end.buffer(), end.outwards.truncate())),
    };
    cab.camera.aim(area, whole_view(cab, plan), followed);
    map::draw(cab, plan, area, frame.buffer_mut());
    cab.targets = labels::draw(cab, plan, area, frame.buffer_mut());
}

fn is_bare(plan: &Plan) -> bool {
    plan.edges.is_empty() && plan.scenery.is_empty()
}

fn whole_view(cab: &Cab, plan: &Plan) -> Bounds {
    let railway = [plan.bounds.min, plan.bounds.max].into_iter().filter(|_| !is_bare(plan));
    let all = Bounds::around(railway.chain(cab.road_sides.iter().flat_map(|side| [side.bounds.min, side.bounds.max])));
    let Some(builder) = &cab.builder else { return all };
    let site = cab.site().map_or(all.min.midpoint(all.max), |site| site.truncate());
    let room = Bounds::near(site, DVec2::splat(BUILDER_MARGIN));
    let ghost = builder.ghost(plan).into_iter().flat_map(|ghost| ghost.lines.iter().flatten());
    Bounds::around(ghost.map(|point| point.truncate()).chain([all.min, all.max, room.min, room.max]))
}

fn draw_title(frame: &mut Frame, cab: &Cab, area: Rect) {
    let me = cab.mirror.member().map(|member| format!("  {} ({})", member.name, member.role)).unwrap_or_default();
    let mode = if cab.builder.is_some() { "  BUILDING" } else { "" };
    let time = cab.fast_clock.seconds().map(|seconds| format!("  {}", time_of_day(seconds))).unwrap_or_default();
    let left =
        Line::from_iter([printable(&format!(" {}{time}", cab.layout)).bold(), printable(&me).into(), mode.bold()]);
    let view = match cab.camera.mode {
        Mode::Fit => "whole layout",
        Mode::Follow => "following",
        Mode::Glance => "f follows again",
        Mode::Free => "z shows all",
    };
    let bounds = cab.camera.bounds();
    let status = match (cab.mirror.is_connected(), cab.mirror.is_paused()) {
        (false, _) => " OFFLINE ".white().on_red().not_reversed(),
        (true, true) => " PAUSED ".black().on_yellow().not_reversed(),
        (true, false) => "".into(),
    };
    let across = bounds.max.x - bounds.min.x;
    let view = if across > 0.0 { format!(" {view}, {across:.0} m across ") } else { String::new() };
    let layers = if cab.backdrop.hides_layers() { " y: more layers," } else { "" };
    let is_partial = cab.area.as_ref().is_some_and(|area| area.hides_some_of(&bounds));
    let trains = if is_partial { " not all trains," } else { "" };
    let right = Line::from_iter([layers.into(), trains.into(), view.into(), status]);
    frame.buffer_mut().set_style(area, Style::new().reversed());
    frame.render_widget(left, area);
    frame.render_widget(right.right_aligned(), area);
}

/// A sentence too long for its line grows upwards over the map.
fn draw_status(frame: &mut Frame, cab: &Cab, area: Rect) {
    let Span { content, style } = status_line(cab);
    let line = Line::from(Span::styled(printable(&content), style));
    let extra = (line.width().saturating_sub(1) / usize::from(area.width)).min(2) as u16;
    let area = Rect { y: area.y.saturating_sub(extra), height: area.height + extra, ..area };
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(line).wrap(Wrap { trim: true }), area);
}

/// The one thing that the driver most needs to know.
fn status_line(cab: &Cab) -> Span<'static> {
    match &cab.overlay {
        Some(Overlay::Find(typed)) => return format!("Pick a switch or a train: {typed}█").into(),
        Some(Overlay::HandOver(id)) => {
            let name =
                cab.other_drivers().into_iter().find(|member| member.id == *id).map_or(id, |member| &member.name);
            return format!("Hand the train to {name}? Enter does, ← → choose another, Esc keeps it.").yellow();
        }
        Some(Overlay::Help) | None => {}
    }
    if !cab.mirror.is_connected() && cab.mirror.member().is_some() {
        return "Connection lost; your trains are braking. Reconnecting…".light_red();
    }
    match &cab.notice {
        Some(Notice::Info(words)) => words.clone().into(),
        Some(Notice::Warning(words)) => words.clone().light_red(),
        None => advice(cab),
    }
}

fn advice(cab: &Cab) -> Span<'static> {
    match (&cab.builder, &cab.plan) {
        (Some(builder), Some(plan)) => return palette::advice(builder, plan),
        (None, Some(plan)) if plan.edges.is_empty() => {
            let words = if cab.has_role(Role::Builder) { "Press b to lay track." } else { "A builder can lay track." };
            return words.into();
        }
        _ => {}
    }
    let Some(train) = cab.train() else {
        if cab.area.is_some() {
            return "No trains here. w a s d move the map.".into();
        }
        let way_out = if cab.has_role(Role::Dispatcher) { "T places one" } else { "A dispatcher can place one" };
        return format!("No trains. {way_out}.").into();
    };
    let (id, driver) = (&train.id, words::driver(train).filter(|_| !cab.is_mine(train)));
    let schedule = train
        .autopilot
        .as_deref()
        .map(|autopilot| format!("{id} {}.", doing(cab.mirror.state(), autopilot, cab.fast_clock.seconds())));
    match (driver, &train.blocked) {
        _ if cab.mirror.is_paused() => "The layout is paused. A dispatcher resumes it with p.".yellow(),
        (Some(driver), _) => {
            let way_out = if cab.has_role(Role::Dispatcher) { "t takes it" } else { "Tab picks another train" };
            format!("{driver} is driving {id}. {way_out}.").into()
        }
        _ if drives_itself(train) => {
            let way_out = if cab.has_role(Role::Driver) { " ↑ takes it over." } else { "" };
            (schedule.unwrap_or_default() + way_out).into()
        }
        _ if !cab.has_role(Role::Driver) => "You are watching. An owner can make you a driver.".into(),
        (None, Some(blockage)) => blocked(blockage).yellow(),
        _ if !has_engine(train) => format!("{id} has no engine. Tab picks another train.").into(),
        _ if cab.mirror.state().switch_list.as_ref().is_some_and(|list| list.finished) => {
            "Every job is done. N deals a new list.".light_green()
        }
        _ if schedule.is_some() => (schedule.unwrap_or_default() + " A sends it on.").into(),
        (None, None) if train.driver.is_none() => format!("{id} is free. Press ↑ to drive it.").into(),
        (None, None) => Span::default(),
    }
}

/// The server's words say who is in the way.
fn blocked(Blockage { obstacle, detail, .. }: &Blockage) -> String {
    let keys = if *obstacle == Obstacle::Train { "c couples, r reverses" } else { "r reverses" };
    format!("Blocked: {}. {keys}.", detail.trim_end_matches('.'))
}

fn key_line(keys: Help) -> Line<'static> {
    keys.iter().flat_map(|(key, meaning)| [key.bold().cyan(), Span::from(format!(" {meaning}   "))]).collect()
}

fn draw_help(frame: &mut Frame, keys: Help) {
    let area = frame.area().centered(Constraint::Length(68), Constraint::Length(keys.len() as u16 + 2));
    let block = Block::bordered().title(" Keys ").title_bottom(" Any key closes this ").padding(Padding::horizontal(1));
    let rows = keys.iter().map(|(keys, meaning)| Row::new([keys.bold().cyan(), Span::from(*meaning)]));
    frame.render_widget(Clear, area);
    frame.render_widget(Table::new(rows, [Constraint::Length(11), Constraint::Fill(1)]).block(block), area);
}
