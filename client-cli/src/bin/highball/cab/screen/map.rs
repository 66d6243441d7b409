//! The map: track and roads in braille dots, and trains and cars as solid lines over it.

use std::{f64::consts::TAU, slice};

use glam::{DVec2, DVec3};
use highball_protocol::{
    roads::CarState,
    scenery::{Scenery, SceneryKind},
    signalling::Aspect,
    state::{TrainState, VehicleState},
};
use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::Color,
    symbols::Marker,
    widgets::{
        Widget,
        canvas::{Canvas, Context, Line, Points},
    },
};

use crate::cab::{
    model::Cab,
    plan::{Access, Edge, Plan, Polyline, Switch, from_above},
    route::End,
};

pub(super) const DIM: Color = Color::DarkGray;
pub(super) const SWITCH: Color = Color::Cyan;
pub(super) const PICKED_SWITCH: Color = Color::Yellow;
pub(super) const ROUTE: Color = Color::Green;
pub(super) const SPOT: Color = Color::Blue;
/// Track that a dispatcher has set for a train.
const SET_ROUTE: Color = Color::Magenta;
pub(super) const GHOST: Color = Color::LightYellow;
/// A brown, from the 256 colours.
pub(super) const OUTLINE: Color = Color::Indexed(137);
/// A slate grey, from the same.
const ROAD: Color = Color::Indexed(103);
pub(super) const BARRIER: Color = Color::Red;
const CAR: Color = Color::White;
const REFUSED_GHOST: Color = Color::LightRed;
const PICKED_PIECE: Color = Color::LightCyan;
const PICKED_TRAIN: Color = Color::LightGreen;
const OTHER_TRAINS: [Color; 3] = [Color::LightMagenta, Color::LightRed, Color::LightBlue];

/// In dots: the shortest line that is worth drawing, and the spacing of dotted ones.
const SHORTEST_LINE: f64 = 2.0;
const DOT_SPACING: f64 = 2.0;
const TUNNEL_DOT_SPACING: f64 = 4.0;
/// More than any screen shows, for a route that is far longer than the view is wide.
const MOST_DOTS: f64 = 2_000.0;

const PLATFORM: DVec2 = DVec2::new(20.0, 4.0);
const RIM_SEGMENTS: u8 = 24;

pub(super) fn train_colour(cab: &Cab, train: &TrainState) -> Color {
    if cab.is_picked(train) { PICKED_TRAIN } else { OTHER_TRAINS[train.handle.0 as usize % OTHER_TRAINS.len()] }
}

pub(super) fn livery(vehicle: &VehicleState) -> Option<Color> {
    vehicle.colour.as_ref()?.parse().ok()
}

pub(super) fn car_colour(car: &CarState) -> Color {
    car.colour.as_ref().and_then(|colour| colour.parse().ok()).unwrap_or(CAR)
}

/// Each of a train's vehicles, with its front and its rear.
pub(super) fn vehicles<'a>(
    cab: &'a Cab,
    train: &'a TrainState,
) -> impl Iterator<Item = (&'a VehicleState, (End, End))> {
    let mut axles = cab.mirror.axles(&train.id);
    let with_axles = train.vehicles.iter().map_while(move |it| Some((it, axles.split_off(..it.wheelsets.len())?)));
    with_axles.filter_map(|(vehicle, axles)| Some((vehicle, End::both(slice::from_ref(vehicle), axles)?)))
}

pub(super) fn draw(cab: &Cab, plan: &Plan, area: Rect, buffer: &mut Buffer) {
    let (view, scale) = (cab.camera.bounds(), cab.camera.scale());
    // A canvas's bounds are the middles of its outer marks, and a quadrant is two dots tall.
    let mut layer = |marker, inset: f64, draw: &dyn Fn(&mut Pen)| {
        Canvas::default()
            .x_bounds([view.min.x, view.max.x])
            .y_bounds([view.min.y + inset, view.max.y - inset])
            .marker(marker)
            .paint(|canvas| draw(&mut Pen { canvas, scale }))
            .render(area, buffer);
    };
    layer(Marker::Braille, 0.0, &|pen| {
        draw_track(cab, plan, pen);
        draw_work(cab, plan, pen);
    });
    layer(Marker::Quadrant, scale / 2.0, &|pen| {
        draw_cars(cab, pen);
        draw_trains(cab, pen);
    });
}

/// A cell has one colour, that of its last dot, so what matters most is drawn last.
fn draw_track(cab: &Cab, plan: &Plan, pen: &mut Pen) {
    let view = cab.camera.bounds();
    let is_in_view = |line: &&Polyline| line.bounds.touches(&view);
    cab.backdrop.outlines().filter(is_in_view).for_each(|outline| pen.line(outline.points.iter().copied(), OUTLINE));
    cab.road_sides.iter().filter(is_in_view).for_each(|side| pen.line(side.points.iter().copied(), ROAD));
    for barrier in cab.mirror.state().crossings.iter().filter(|it| it.closed).flat_map(|it| &it.barriers) {
        pen.line([barrier.post, barrier.tip].map(from_above), BARRIER);
    }
    pen.canvas.layer();
    let is_visible = |edge: &&Edge| edge.bounds.touches(&view) && cab.backdrop.shows(edge.layer.as_deref());
    let visible: Vec<&Edge> = plan.edges.iter().filter(is_visible).collect();
    let with = |access| visible.iter().filter(move |edge| edge.access == access);
    // A turntable's other positions would fill its pit.
    let is_route = |edge: &&&Edge| !edge.switch.is_some_and(|switch| plan.switches[switch].is_turntable);
    with(Access::Closed).filter(is_route).for_each(|edge| pen.dotted(&edge.points, DOT_SPACING, DIM));
    plan.switches
        .iter()
        .filter(|switch| switch.is_turntable && cab.backdrop.shows(plan.layer_of(switch)))
        .for_each(|table| pen.line(rim(plan, table), DIM));
    plan.scenery.iter().filter(|it| it.kind == SceneryKind::Platform).for_each(|it| pen.line(platform(it), DIM));
    // On a layer of their own, closed routes give way to open ones and do not take on their colour.
    pen.canvas.layer();
    with(Access::CutOff).for_each(|edge| pen.edge(edge, DIM));
    with(Access::Open).filter(|edge| edge.switch.is_none()).for_each(|edge| pen.edge(edge, Color::Reset));
    with(Access::Open).filter(|edge| edge.switch.is_some()).for_each(|edge| pen.edge(edge, SWITCH));
    let spots = cab.mirror.state().spots.iter().flat_map(|spot| plan.edges_of(spot));
    let open_spots = spots.filter(|edge| edge.access == Access::Open && is_visible(edge));
    open_spots.for_each(|edge| pen.edge(edge, SPOT));

    if cab.builder.is_some() {
        return;
    }
    pen.line(flat(&cab.route.first), ROUTE);
    cab.route.edges.iter().filter_map(|&edge| plan.edges.get(edge)).for_each(|edge| pen.edge(edge, ROUTE));
    for part in cab.mirror.state().routes.iter().flat_map(|route| &route.parts) {
        if let Some(edge) = plan.edge(&part.edge).filter(|edge| edge.bounds.touches(&view)) {
            pen.line(flat(&edge.between(part.from, part.to)), SET_ROUTE);
        }
    }

    if let Some(picked) = cab.picked_switch_place() {
        let routes = with(Access::Open).filter(|edge| edge.switch == Some(picked));
        routes.for_each(|edge| pen.edge(edge, PICKED_SWITCH));
    }
}

fn rim(plan: &Plan, table: &Switch) -> impl Iterator<Item = DVec2> {
    let radius = table.routes.iter().flatten().next().map_or(0.0, |&bridge| plan.edges[bridge].length / 2.0);
    let angles = (0..=RIM_SEGMENTS).map(|step| TAU * f64::from(step) / f64::from(RIM_SEGMENTS));
    angles.map(move |angle| table.middle + DVec2::from_angle(angle) * radius)
}

fn platform(platform: &Scenery) -> impl Iterator<Item = DVec2> {
    let (middle, along) = (from_above(platform.position), DVec2::from_angle(platform.heading));
    let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (1.0, 1.0)].into_iter();
    corners.map(move |corner| middle + along.rotate(DVec2::from(corner) * PLATFORM / 2.0))
}

/// The builder's ghost, and the piece that they have picked.
fn draw_work(cab: &Cab, plan: &Plan, pen: &mut Pen) {
    let Some(builder) = &cab.builder else { return };
    if let Some(piece) = builder.piece(plan) {
        let edges = plan.edges.iter().filter(|edge| edge.piece == piece && edge.access != Access::Closed);
        edges.for_each(|edge| pen.edge(edge, PICKED_PIECE));
    }
    if let Some(ghost) = builder.ghost(plan) {
        let colour = if ghost.problem.is_some() { REFUSED_GHOST } else { GHOST };
        ghost.lines.iter().for_each(|line| pen.dotted(line, DOT_SPACING, colour));
    }
}

fn draw_cars(cab: &Cab, pen: &mut Pen) {
    for car in cab.mirror.cars() {
        let (rear_axle, along) = (from_above(car.position), DVec2::from_angle(car.heading));
        let ends = [-car.length, car.length].map(|length| rear_axle + along * (car.wheelbase + length) / 2.0);
        pen.line(ends, car_colour(car));
    }
}

fn draw_trains(cab: &Cab, pen: &mut Pen) {
    for train in cab.mirror.trains().filter(|train| !cab.is_picked(train)).chain(cab.train()) {
        if let Some((front, rear)) = cab.ends(train) {
            let between = cab.mirror.axles(&train.id).iter().map(|axle| from_above(axle.translation()));
            pen.line([front.buffer()].into_iter().chain(between).chain([rear.buffer()]), train_colour(cab, train));
        }
        for (vehicle, (front, rear)) in vehicles(cab, train) {
            if let Some(colour) = livery(vehicle) {
                pen.line([front.buffer(), rear.buffer()], colour);
            }
        }
    }
}

fn flat(points: &[DVec3]) -> impl Iterator<Item = DVec2> {
    points.iter().map(|point| point.truncate())
}

struct Pen<'a, 'b> {
    canvas: &'a mut Context<'b>,
    /// Metres a dot.
    scale: f64,
}

impl Pen<'_, '_> {
    fn edge(&mut self, edge: &Edge, colour: Color) {
        if edge.is_tunnel {
            self.dotted(&edge.points, TUNNEL_DOT_SPACING, colour)
        } else {
            self.line(flat(&edge.points), colour)
        }
    }

    /// Skips points that are too close to tell apart, which keeps a large plan quick and its curves thin.
    fn line(&mut self, points: impl IntoIterator<Item = DVec2>, colour: Color) {
        let mut points = points.into_iter().peekable();
        let Some(mut from) = points.next() else { return };
        while let Some(to) = points.next() {
            if points.peek().is_none() || from.distance(to) >= SHORTEST_LINE * self.scale {
                self.canvas.draw(&Line::new(from.x, from.y, to.x, to.y, colour));
                from = to;
            }
        }
    }

    /// Tells closed routes and tunnels from other track even where there is no colour.
    fn dotted(&mut self, points: &[DVec3], spacing: f64, color: Color) {
        let mut coords = Vec::new();
        let mut next = 0.0;
        for [from, to] in points.array_windows() {
            let length = from.distance(*to);
            while next < length {
                coords.push(from.lerp(*to, next / length).truncate().into());
                next += (spacing * self.scale).max(length / MOST_DOTS);
            }
            next -= length;
        }
        self.canvas.draw(&Points { coords: &coords, color });
    }
}

/// Aspects differ in shape too, for a terminal with no colour.
pub(super) fn lamp(aspect: Aspect) -> (&'static str, Color) {
    match aspect {
        Aspect::Green => ("◎", Color::LightGreen),
        Aspect::Yellow => ("◆", Color::LightYellow),
        _ => ("■", Color::LightRed),
    }
}
