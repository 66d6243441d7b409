//! What is written on the map: each train's arrow, wagons' numbers, fouling points, signals, closed crossings, scenery,
//! builders, names, and the text of an imported plan.

use std::f64::consts::TAU;

use glam::DVec2;
use highball_protocol::{scenery::SceneryKind, signalling::SignalState, state::TrainState};
use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
    style::{Color, Style, Stylize},
    text::Span,
    widgets::Widget,
};

use super::{
    map::{BARRIER, DIM, GHOST, OUTLINE, PICKED_SWITCH, ROUTE, SPOT, SWITCH, car_colour, lamp, train_colour, vehicles},
    vehicle_strip::paint,
};
use crate::{
    cab::{
        model::{Cab, Target},
        plan::{Plan, Switch, from_above},
    },
    output::printable,
    words,
};

/// From east, anticlockwise.
const ARROWS: [&str; 8] = ["▶", "◥", "▲", "◤", "◀", "◣", "▼", "◢"];
const FOULING_POINT: &str = "×";
const CLOSED_CROSSING: &str = "#";
const OPEN_END: &str = "○";
const SITE: &str = "●";
const CURSOR: &str = "+";
const OTHER_BUILDER: Color = Color::Magenta;
/// With fewer cells than this for each thing in view, only those that matter now are named.
const CELLS_PER_LABEL: usize = 40;
/// In metres a dot. From further off, the marks would hide the turnouts that they belong to.
const FOULING_SCALE: f64 = 2.5;
/// A plan's label is left out while a cell is wider than this many times the height of its letters.
const MAGNIFICATION: f64 = 2.0;
/// Hiding a cell of track is as bad as this much `remoteness`.
const HIDING: usize = 10;

/// Returns where the names were put, for the mouse.
pub(super) fn draw(cab: &Cab, plan: &Plan, area: Rect, buffer: &mut Buffer) -> Vec<(Rect, Target)> {
    let mut writer = LabelWriter { area, buffer, names: Vec::new(), targets: Vec::new() };
    let room = area.area() as usize / CELLS_PER_LABEL;

    let shown_edges = plan.edges.iter().filter(|edge| cab.backdrop.shows(edge.layer.as_deref()));
    let fouling_points = shown_edges.flat_map(|edge| &edge.fouling_points);
    let fouling_points: Vec<_> = fouling_points.filter_map(|point| cab.camera.cell_at(*point)).collect();
    if fouling_points.len() <= room && cab.camera.scale() <= FOULING_SCALE {
        fouling_points.into_iter().for_each(|cell| writer.mark(cell, FOULING_POINT.red()));
    }
    let closed = cab.mirror.state().crossings.iter().filter(|crossing| crossing.closed);
    let closed = closed.filter_map(|crossing| cab.camera.cell_at(from_above(crossing.position)));
    closed.for_each(|cell| writer.mark(cell, CLOSED_CROSSING.fg(BARRIER).bold()));
    writer.mark_signals(cab, plan, room);
    writer.mark_scenery(cab, plan);
    writer.mark_builders(cab, plan, room);

    let mut trains = Vec::new();
    for train in cab.mirror.trains().filter(|train| !cab.is_picked(train)).chain(cab.train()) {
        writer.number_vehicles(cab, train);
        let Some((front, _)) = cab.ends(train) else { continue };
        let Some(cell) = cab.camera.cell_at(front.buffer()) else { continue };
        let style = Style::new().fg(train_colour(cab, train)).bold();
        writer.mark_front(cell, front.outwards.truncate(), style);
        trains.push((train, cell, style));
    }

    // Switches and spots are named before trains, so that their names stay put as trains pass.
    let in_view = |(place, switch): (usize, &Switch)| Some((place, cab.camera.cell_at(switch.middle)?));
    let switches: Vec<_> = cab.switches().iter().enumerate().filter_map(in_view).collect();
    let (picked, ahead) = (cab.picked_switch_place(), cab.route.next_switch.map(|(place, _)| place));
    for &(place, cell) in &switches {
        let (switch, matters) = (&cab.switches()[place], [picked, ahead].contains(&Some(place)));
        let style = match Some(place) {
            this if this == picked => Style::new().fg(PICKED_SWITCH).reversed(),
            this if this == ahead => Style::new().fg(ROUTE).reversed(),
            _ => Style::new().fg(SWITCH),
        };
        if matters || (switches.len() <= room && cab.backdrop.shows(plan.layer_of(switch))) {
            let name = Span::styled(cab.switch_label(&switch.obj_id), style);
            writer.label(cell, name, Some(Target::Switch(switch.obj_id.clone())), matters);
        }
    }
    let spots = cab.mirror.state().spots.iter().filter_map(|spot| {
        let longest = plan.edges_of(spot).max_by(|one, other| one.length.total_cmp(&other.length))?;
        Some((spot, cab.camera.cell_at(longest.middle())?))
    });
    for (spot, cell) in spots.take(room) {
        writer.label(cell, printable(&spot.name).fg(SPOT).italic(), None, false);
    }
    for &(train, cell, style) in trains.iter().rev().take(room) {
        writer.label(cell, Span::styled(printable(&train.id), style), Some(Target::Train(train.id.clone())), true);
    }
    writer.name_cars(cab, room);
    writer.write_plan_labels(cab, room);
    writer.targets
}

struct LabelWriter<'a> {
    area: Rect,
    buffer: &'a mut Buffer,
    names: Vec<Rect>,
    targets: Vec<(Rect, Target)>,
}

impl LabelWriter<'_> {
    /// Trains pass over it.
    fn mark(&mut self, cell: Position, mark: Span) {
        if self.track_under(only(cell)).is_some() {
            mark.render(only(cell), self.buffer);
        }
    }

    /// Each stands to the right of the trains that it is for. Of too many, only the picked train's next is shown.
    fn mark_signals(&mut self, cab: &Cab, plan: &Plan, room: usize) {
        let is_next =
            |signal: &SignalState| cab.next_signal.signal.as_ref().is_some_and(|next| next.signal == signal.id);
        let in_view = cab.mirror.state().signals.iter().filter_map(|signal| {
            let right = -from_above(signal.forward).normalize_or_zero().perp();
            let cell = cab.camera.cell_at(from_above(signal.position) + right * cab.camera.cell_size())?;
            (is_next(signal) || cab.backdrop.shows(plan.edge(&signal.edge)?.layer.as_deref())).then_some((signal, cell))
        });
        let mut in_view = Vec::from_iter(in_view);
        let has_room = in_view.len() <= room;
        in_view.sort_by_key(|(signal, _)| !is_next(signal));
        for (signal, cell) in in_view.into_iter().filter(|(signal, _)| has_room || is_next(signal)) {
            let (mark, colour) = lamp(signal.aspect);
            self.mark(cell, mark.fg(colour));
        }
    }

    /// It hides no track. Platforms are long enough to be drawn with that.
    fn mark_scenery(&mut self, cab: &Cab, plan: &Plan) {
        for scenery in &plan.scenery {
            let mark = match scenery.kind {
                SceneryKind::Tree => "♣".green(),
                SceneryKind::House => "⌂".yellow(),
                _ => continue,
            };
            let cell = cab.camera.cell_at(from_above(scenery.position));
            if let Some(cell) = cell.filter(|&cell| self.track_under(only(cell)) == Some(0)) {
                self.mark(cell, mark);
            }
        }
    }

    /// Traffic goes unnamed, or its names would be all over the map.
    fn name_cars(&mut self, cab: &Cab, room: usize) {
        let racers = cab.mirror.state().races.iter().flat_map(|race| &race.standings);
        let racers = racers.filter_map(|it| cab.mirror.car(&it.car)).filter(|car| car.driver.is_none());
        let named = cab.mirror.cars().filter(|car| car.driver.is_some()).chain(racers);
        for (car, cell) in named.filter_map(|car| Some((car, cab.camera.cell_at(from_above(car.position))?))).take(room)
        {
            self.label(cell, printable(&car.id).fg(car_colour(car)), None, false);
        }
    }

    fn write_plan_labels(&mut self, cab: &Cab, room: usize) {
        let legible = cab.backdrop.labels().filter(|(label, _)| label.size * MAGNIFICATION >= cab.camera.cell_size().x);
        for (label, cell) in legible.filter_map(|(label, middle)| Some((label, cab.camera.cell_at(middle)?))).take(room)
        {
            self.label(cell, printable(&label.text).fg(OUTLINE), None, false);
        }
    }

    /// Where each builder is working; and in building mode, the open ends.
    fn mark_builders(&mut self, cab: &Cab, plan: &Plan, room: usize) {
        if cab.builder.is_some() {
            let ends = plan.open_ends.iter().filter_map(|end| cab.camera.cell_at(end.position.truncate()));
            ends.take(room).for_each(|cell| self.mark(cell, OPEN_END.fg(DIM)));
        }
        for (member, &position) in cab.mirror.cursors().iter().filter(|(member, _)| !cab.is_me(member)) {
            let Some(cell) = cab.camera.cell_at(from_above(position)) else { continue };
            CURSOR.fg(OTHER_BUILDER).bold().render(only(cell), self.buffer);
            self.label(cell, printable(&words::member(&cab.mirror, member)).fg(OTHER_BUILDER), None, true);
        }
        if let Some(cell) = cab.site().and_then(|site| cab.camera.cell_at(site.truncate())) {
            SITE.fg(GHOST).render(only(cell), self.buffer);
        }
    }

    /// Writes each number on its vehicle, if that is long enough on the map.
    fn number_vehicles(&mut self, cab: &Cab, train: &TrainState) {
        for (vehicle, (front, rear)) in vehicles(cab, train) {
            let Some(number) = &vehicle.number else { continue };
            let Some(cell) = cab.camera.cell_at(front.buffer().midpoint(rear.buffer())) else { continue };
            let number = Span::styled(printable(number), paint(vehicle));
            let width = number.width() as u16;
            if f64::from(width) * cab.camera.cell_size().x < vehicle.length {
                let place = Rect::new(cell.x.saturating_sub(width / 2), cell.y, width, 1);
                number.render(place.intersection(self.area), self.buffer);
            }
        }
    }

    fn mark_front(&mut self, cell: Position, heading: DVec2, style: Style) {
        let eighth = (heading.to_angle() / TAU * 8.0).round().rem_euclid(8.0) as usize;
        if let Some((shown, arrow)) = self.buffer.cell_mut(cell).zip(ARROWS.get(eighth)) {
            shown.set_symbol(arrow).set_style(style);
        }
    }

    /// Writes a name as near to a cell as it can go without hiding track. One that `matters` hides some if it must.
    fn label(&mut self, cell: Position, name: Span, target: Option<Target>, matters: bool) {
        let Ok(width) = u16::try_from(name.width()) else { return };
        let columns = cell.x.saturating_sub(width.saturating_add(1))..=cell.x.saturating_add(2);
        let rows = cell.y.saturating_sub(2)..=cell.y.saturating_add(2);
        let places = rows.flat_map(|y| columns.clone().map(move |x| Rect::new(x, y, width, 1)));
        let rated = places.filter_map(|place| {
            let hidden = self.track_under(place).filter(|hidden| matters || *hidden == 0)?;
            Some((hidden * HIDING + remoteness(place, cell), place))
        });
        if let Some((_, place)) = rated.min_by_key(|(cost, _)| *cost) {
            name.render(place, self.buffer);
            self.names.push(place);
            self.targets.extend(target.map(|target| (place, target)));
        }
    }

    /// How many cells of track a name would hide; none if it would leave the map, hide a train or touch another name.
    fn track_under(&self, place: Rect) -> Option<usize> {
        let spaced = Rect::new(place.x.saturating_sub(1), place.y, place.width.saturating_add(2), 1);
        if self.area.intersection(place) != place || self.names.iter().any(|name| name.intersects(spaced)) {
            return None;
        }
        let track_in = |cell| match self.buffer.cell(cell)?.symbol().chars().next()? {
            ' ' => Some(0),
            '\u{2800}'..='\u{28ff}' => Some(1),
            _ => None,
        };
        place.positions().map(track_in).sum()
    }
}

fn only(cell: Position) -> Rect {
    Rect::new(cell.x, cell.y, 1, 1)
}

/// How far a name is from its cell, in quarters of a column. Of two that are as near, the more central is better.
fn remoteness(place: Rect, cell: Position) -> usize {
    let across = place.left().saturating_sub(cell.x).max(cell.x.saturating_sub(place.right().saturating_sub(1)));
    let off_centre = (place.x + place.width / 2).abs_diff(cell.x);
    4 * usize::from(across) + 8 * usize::from(place.y.abs_diff(cell.y)) + usize::from(off_centre)
}
