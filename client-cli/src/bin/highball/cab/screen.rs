//! The whole screen: a title, the jobs, the map, a line of news, the vehicles, the panels and the keys.

use highball_client::protocol::{
    Role,
    state::{Blockage, Obstacle},
};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::{Color, Style, Stylize},
    text::{Line, Span, Text},
    widgets::{Block, Clear, Padding, Paragraph, Row, Table, Wrap},
};

use super::{
    camera::Mode,
    jobs::Band,
    keys::{HELP, SHORT_HELP},
    labels, map,
    model::{Cab, Notice, Overlay},
    panels, strip,
};
use crate::{output::printable, shunting::has_engine, words};

const SMALLEST: (u16, u16) = (40, 14);

pub(super) fn draw(frame: &mut Frame, cab: &mut Cab) {
    let screen = frame.area();
    cab.targets.clear();
    if screen.width < SMALLEST.0 || screen.height < SMALLEST.1 {
        let plea = Paragraph::new("The cab needs a larger window. Space stops the train, q quits.");
        return frame.render_widget(plea.wrap(Wrap { trim: true }), screen);
    }
    let [line, panel_rows] = [1, (screen.height / 6).clamp(5, 9)].map(Constraint::Length);
    let band = Band::new(cab, screen);
    let job_rows = Constraint::Length(band.as_ref().map_or(0, Band::height));
    let heights = [line, job_rows, Constraint::Fill(1), line, line, panel_rows, Constraint::Length(2)];
    let [title, jobs, map, news, vehicles, panels, keys] = Layout::vertical(heights).areas(screen);

    draw_map(frame, cab, map);
    draw_title(frame, cab, title);
    if let Some(band) = band {
        band.draw(jobs, frame.buffer_mut());
    }
    draw_news(frame, cab, news);
    strip::draw(cab, vehicles, frame.buffer_mut());
    let rows = panels::draw(cab, panels, frame.buffer_mut());
    cab.targets.extend(rows);
    frame.render_widget(Text::from_iter(SHORT_HELP.map(key_line)), keys);
    if let Some(Overlay::Help) = cab.overlay {
        draw_help(frame);
    }
}

fn draw_map(frame: &mut Frame, cab: &mut Cab, area: Rect) {
    let Some(plan) = cab.plan.as_ref().filter(|plan| !plan.edges.is_empty()) else {
        let words = if cab.plan.is_some() { "This layout has no track." } else { "Fetching the track…" };
        return frame.render_widget(Line::from(words).centered(), area.centered_vertically(Constraint::Length(1)));
    };
    cab.camera.aim(area, plan.bounds, cab.leading_end());
    map::draw(cab, plan, area, frame.buffer_mut());
    cab.targets = labels::draw(cab, plan, area, frame.buffer_mut());
}

fn draw_title(frame: &mut Frame, cab: &Cab, area: Rect) {
    let me = cab.mirror.member().map(|member| format!("  {} ({})", member.name, member.role)).unwrap_or_default();
    let left = Line::from_iter([printable(&format!(" {}", cab.layout)).bold(), printable(&me).into()]);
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
    let right = Line::from_iter([format!(" {view}, {:.0} m across ", bounds.max.x - bounds.min.x).into(), status]);
    frame.buffer_mut().set_style(area, Style::new().reversed());
    frame.render_widget(left, area);
    frame.render_widget(right.right_aligned(), area);
}

/// A sentence too long for its line grows upwards over the map.
fn draw_news(frame: &mut Frame, cab: &Cab, area: Rect) {
    let (words, colour) = news(cab);
    let line = Line::from(printable(&words).fg(colour));
    let extra = (line.width().saturating_sub(1) / usize::from(area.width)).min(2) as u16;
    let area = Rect { y: area.y.saturating_sub(extra), height: area.height + extra, ..area };
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(line).wrap(Wrap { trim: true }), area);
}

/// The one thing that the driver most needs to know.
fn news(cab: &Cab) -> (String, Color) {
    match &cab.overlay {
        Some(Overlay::Find(typed)) => return (format!("Pick a switch or a train: {typed}█"), Color::Reset),
        Some(Overlay::HandOver(id)) => {
            let name =
                cab.other_drivers().into_iter().find(|member| member.id == *id).map_or(id, |member| &member.name);
            return (format!("Hand the train to {name}? Enter does, ← → choose another, Esc keeps it."), Color::Yellow);
        }
        Some(Overlay::Help) | None => {}
    }
    if !cab.mirror.is_connected() && cab.mirror.member().is_some() {
        return ("Connection lost; your trains are braking. Reconnecting…".into(), Color::LightRed);
    }
    match &cab.notice {
        Some(Notice::News(words)) => (words.clone(), Color::Reset),
        Some(Notice::Trouble(words)) => (words.clone(), Color::LightRed),
        None => advice(cab),
    }
}

fn advice(cab: &Cab) -> (String, Color) {
    let Some(train) = cab.train() else {
        return (
            format!("No trains. Place one: highball train place {} goods shunter boxcar", cab.layout),
            Color::Reset,
        );
    };
    let (id, driver) = (&train.id, words::driver(train).filter(|_| !cab.is_mine(train)));
    match (driver, &train.blocked) {
        _ if cab.mirror.is_paused() => ("The layout is paused. A dispatcher resumes it with p.".into(), Color::Yellow),
        (Some(driver), _) => {
            let way_out = if cab.has_role(Role::Dispatcher) { "t takes it" } else { "Tab picks another train" };
            (format!("{driver} is driving {id}. {way_out}."), Color::Reset)
        }
        _ if !cab.has_role(Role::Driver) => ("You are watching. An owner can make you a driver.".into(), Color::Reset),
        (None, Some(blockage)) => (blocked(blockage), Color::Yellow),
        _ if !has_engine(train) => (format!("{id} has no engine. Tab picks another train."), Color::Reset),
        _ if cab.mirror.state().switch_list.as_ref().is_some_and(|list| list.finished) => {
            ("Every job is done. N deals a new list.".into(), Color::LightGreen)
        }
        (None, None) if train.driver.is_none() => (format!("{id} is free. Press ↑ to drive it."), Color::Reset),
        (None, None) => (String::new(), Color::Reset),
    }
}

/// The server's words say who is in the way.
fn blocked(Blockage { obstacle, detail, .. }: &Blockage) -> String {
    let keys = if *obstacle == Obstacle::Train { "c couples, r reverses" } else { "r reverses" };
    format!("Blocked: {}. {keys}.", detail.trim_end_matches('.'))
}

fn key_line(keys: &[(&'static str, &'static str)]) -> Line<'static> {
    keys.iter().flat_map(|(key, meaning)| [key.bold().cyan(), Span::from(format!(" {meaning}   "))]).collect()
}

fn draw_help(frame: &mut Frame) {
    let area = frame.area().centered(Constraint::Length(68), Constraint::Length(HELP.len() as u16 + 2));
    let block = Block::bordered().title(" Keys ").title_bottom(" Any key closes this ").padding(Padding::horizontal(1));
    let rows = HELP.iter().map(|(keys, meaning)| Row::new([keys.bold().cyan(), Span::from(*meaning)]));
    frame.render_widget(Clear, area);
    frame.render_widget(Table::new(rows, [Constraint::Length(11), Constraint::Fill(1)]).block(block), area);
}
