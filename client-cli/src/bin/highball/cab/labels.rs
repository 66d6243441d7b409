//! What is written on the map: an arrow at each train's front, and the names of trains and switches.

use std::f64::consts::TAU;

use glam::DVec2;
use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
    style::{Color, Style},
    text::Span,
    widgets::Widget,
};

use super::{
    map::{PICKED_SWITCH, ROUTE, train_colour},
    model::{Cab, Target},
    plan::Switch,
    route::End,
};
use crate::output::printable;

/// From east, anticlockwise.
const ARROWS: [&str; 8] = ["▶", "◥", "▲", "◤", "◀", "◣", "▼", "◢"];
/// With fewer cells than this for each thing in view, only those that matter now are named.
const CELLS_PER_LABEL: usize = 40;

/// Returns where the names were put, for the mouse.
pub(super) fn draw(cab: &Cab, area: Rect, buffer: &mut Buffer) -> Vec<(Rect, Target)> {
    let mut sheet = Sheet { area, buffer, fronts: Vec::new(), labels: Vec::new() };
    let room = area.area() as usize / CELLS_PER_LABEL;

    let mut trains = Vec::new();
    for train in cab.mirror.trains().filter(|train| !cab.is_picked(train)).chain(cab.train()) {
        let Some((front, _)) = End::both(train, cab.mirror.axles(&train.id)) else { continue };
        let Some(cell) = cab.camera.cell_at(front.buffer()) else { continue };
        let style = Style::new().fg(train_colour(cab, train)).bold();
        sheet.mark_front(cell, front.outwards.truncate(), style);
        trains.push((train, cell, style));
    }

    // Switches are named before trains, so that their names stay put as trains pass.
    let in_view = |(place, switch): (usize, &Switch)| Some((place, cab.camera.cell_at(switch.middle)?));
    let switches: Vec<_> = cab.switches().iter().enumerate().filter_map(in_view).collect();
    let (picked, ahead) = (cab.picked_switch_place(), cab.route.next_switch.map(|(place, _)| place));
    for &(place, cell) in &switches {
        let (switch, matters) = (&cab.switches()[place], [picked, ahead].contains(&Some(place)));
        let style = match Some(place) {
            this if this == picked => Style::new().fg(PICKED_SWITCH).reversed(),
            this if this == ahead => Style::new().fg(ROUTE).reversed(),
            _ => Style::new().fg(Color::Cyan),
        };
        if matters || switches.len() <= room {
            sheet.label(
                cell,
                Span::styled(printable(switch.name()), style),
                Target::Switch(switch.obj_id.clone()),
                matters,
            );
        }
    }
    for &(train, cell, style) in trains.iter().rev().take(room) {
        sheet.label(cell, Span::styled(printable(&train.id), style), Target::Train(train.id.clone()), true);
    }
    sheet.labels
}

struct Sheet<'a> {
    area: Rect,
    buffer: &'a mut Buffer,
    fronts: Vec<Position>,
    labels: Vec<(Rect, Target)>,
}

impl Sheet<'_> {
    fn mark_front(&mut self, cell: Position, heading: DVec2, style: Style) {
        let eighth = (heading.to_angle() / TAU * 8.0).round().rem_euclid(8.0) as usize;
        if let Some((shown, arrow)) = self.buffer.cell_mut(cell).zip(ARROWS.get(eighth)) {
            shown.set_symbol(arrow).set_style(style);
            self.fronts.push(cell);
        }
    }

    /// Writes a name beside a cell, where it hides least. Only one that `matters` may hide any track.
    fn label(&mut self, cell: Position, name: Span, target: Target, matters: bool) {
        let width = i32::try_from(name.width()).unwrap_or(i32::MAX);
        let centred = -width / 2;
        let offsets = [
            (centred, -1),
            (centred, 1),
            (1, -1),
            (-width, 1),
            (-width, -1),
            (1, 1),
            (2, 0),
            (-width - 1, 0),
            (centred, -2),
            (centred, 2),
        ];
        let places = offsets.into_iter().filter_map(|offset| self.free_place(cell, offset, width));
        let best = places.map(|place| (self.hidden_by(place), place)).min_by_key(|(hidden, _)| *hidden);
        if let Some((_, place)) = best.filter(|(hidden, _)| matters || *hidden == 0) {
            name.render(place, self.buffer);
            self.labels.push((place, target));
        }
    }

    /// The place at this offset, if it is on the map, clear of every arrow and a cell apart from every name.
    fn free_place(&self, cell: Position, (across, down): (i32, i32), width: i32) -> Option<Rect> {
        let (x, y) = (i32::from(cell.x) + across, i32::from(cell.y) + down);
        let place = Rect::new(x.try_into().ok()?, y.try_into().ok()?, width.try_into().ok()?, 1);
        let spaced = Rect::new(place.x.saturating_sub(1), place.y, place.width.saturating_add(2), 1);
        let is_taken = self.labels.iter().any(|(label, _)| label.intersects(spaced))
            || self.fronts.iter().any(|front| place.contains(*front));
        (self.area.intersection(place) == place && !is_taken).then_some(place)
    }

    fn hidden_by(&self, place: Rect) -> usize {
        place.positions().filter(|cell| self.buffer.cell(*cell).is_some_and(|cell| cell.symbol() != " ")).count()
    }
}
