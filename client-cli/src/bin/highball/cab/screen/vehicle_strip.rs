//! The picked train's vehicles in one line, in their colours and in the order in which the map shows them.

use highball_protocol::state::{TrainState, VehicleState};
use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::{Color, Style, Stylize},
    text::{Line, Span},
    widgets::{Paragraph, Widget},
};

use super::map::{PICKED_SWITCH, livery, train_colour};
use crate::{cab::model::Cab, output::printable, words};

/// The letters of a wagon's name that are left when the train is too long for whole names.
const SHORT_NAME: usize = 3;

pub(super) fn draw(cab: &Cab, area: Rect, buffer: &mut Buffer) {
    let Some(train) = cab.train() else { return };
    let width = usize::from(area.width);
    let (mut line, mut focus) = lay_out(cab, train, words::vehicle);
    if line.width() > width {
        (line, focus) = lay_out(cab, train, short_name);
    }
    let hidden = focus.saturating_sub(width / 2).min(line.width().saturating_sub(width));
    Paragraph::new(line).scroll((0, u16::try_from(hidden).unwrap_or(u16::MAX))).render(area, buffer);
}

/// The line, and the column to keep in sight: the picked coupling, or else the front.
fn lay_out(cab: &Cab, train: &TrainState, name: fn(&VehicleState) -> String) -> (Line<'static>, usize) {
    let (faces_right, picked) = (cab.faces_right(train), cab.coupling(train));
    let mut spans = vec![if faces_right { "▷" } else { "◁" }.fg(train_colour(cab, train))];
    let mut focus = 0;
    for (place, vehicle) in train.vehicles.iter().enumerate() {
        spans.push(Span::styled(format!(" {} ", printable(&name(vehicle))), paint(vehicle)));
        if picked == Some(place) {
            focus = spans.len();
            spans.push(" >|< ".fg(PICKED_SWITCH).bold());
        } else if place + 1 < train.vehicles.len() {
            spans.push("=".into());
        }
    }
    if faces_right {
        spans.reverse();
        focus = spans.len() - 1 - focus;
    }
    let column = spans[..focus].iter().map(Span::width).sum();
    (Line::from(spans), column)
}

fn short_name(vehicle: &VehicleState) -> String {
    match &vehicle.number {
        _ if vehicle.powered => words::vehicle(vehicle),
        Some(number) => number.clone(),
        None => words::vehicle(vehicle).chars().take(SHORT_NAME).collect(),
    }
}

/// Lettering that can be read on the vehicle's colour.
pub(super) fn paint(vehicle: &VehicleState) -> Style {
    let style = match livery(vehicle) {
        Some(colour @ Color::Rgb(red, green, blue)) => {
            let brightness = 0.3 * f64::from(red) + 0.59 * f64::from(green) + 0.11 * f64::from(blue);
            Style::new().bg(colour).fg(Color::from_u32(if brightness > 140.0 { 0 } else { 0xff_ffff }))
        }
        _ => Style::new().fg(Color::Reset).reversed(),
    };
    if vehicle.powered { style.bold() } else { style }
}
