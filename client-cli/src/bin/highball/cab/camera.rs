//! Which part of the layout the map shows.
//!
//! A cell is twice as tall as it is wide and holds 2 by 4 braille dots, so dots are square and one scale serves both ways.

use glam::DVec2;
use ratatui::layout::{Position, Rect};

use super::{action::View, plan::Bounds};

const DOTS_PER_CELL: DVec2 = DVec2::new(2.0, 4.0);
/// Dots kept free round the whole layout, for labels.
const MARGIN: DVec2 = DVec2::new(8.0, 8.0);
/// Scales, in metres a dot.
const CLOSEST: f64 = 0.05;
const FOLLOWING: f64 = 1.5;
/// How far ahead of a followed train the middle of the map is, as a part of its size.
const LOOK_AHEAD: f64 = 0.2;
/// In dots. Track would often lie exactly between two rows, and a train on it could be rounded into the other one.
const OFF_GRID: f64 = 0.3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Fit,
    Follow,
    /// Looking at a switch, and following again as soon as the driver attends to the train.
    Glance,
    Free,
}

pub(super) struct Camera {
    pub(super) mode: Mode,
    centre: DVec2,
    /// Metres a dot.
    scale: f64,
    /// The scale that shows the whole layout.
    fitting_scale: f64,
    area: Rect,
    /// The point that the mouse holds, and the cell at which it took hold.
    grabbed: Option<(DVec2, Position)>,
}

impl Default for Camera {
    fn default() -> Self {
        Self { mode: Mode::Fit, centre: DVec2::ZERO, scale: 1.0, fitting_scale: 1.0, area: Rect::ZERO, grabbed: None }
    }
}

impl Camera {
    /// Prepares to draw into `area`. `followed` is a point, and the way in which it is going.
    pub(super) fn aim(&mut self, area: Rect, layout: Bounds, followed: Option<(DVec2, DVec2)>) {
        self.area = area;
        let room = (self.dots() - MARGIN).max(DVec2::ONE);
        self.fitting_scale = ((layout.max - layout.min) / room).max_element().max(CLOSEST);
        match (self.mode, followed) {
            (Mode::Fit, _) => (self.centre, self.scale) = (layout.min.midpoint(layout.max), self.fitting_scale),
            (Mode::Follow, Some((point, heading))) => {
                let centre = point + heading * self.dots() * self.scale * LOOK_AHEAD;
                // Whole cells, so that the track scrolls without shimmering.
                self.centre = (centre / self.cell_size()).round() * self.cell_size();
            }
            _ => return,
        }
        self.centre += OFF_GRID * self.scale;
    }

    pub(super) fn change(&mut self, view: View) {
        match view {
            // The middle of a layout is often empty, so the first step in is towards the train.
            View::Zoom(factor, None) if self.mode == Mode::Fit && factor > 1.0 => {
                self.mode = Mode::Follow;
                self.zoom(factor, None);
            }
            View::Zoom(factor, about) => self.zoom(factor, about),
            View::Pan(direction) => self.look_at(self.centre + direction * self.dots() * self.scale / 5.0),
            View::Drag(cell) => {
                if let Some((grabbed, _)) = self.grabbed {
                    self.look_at(self.centre + grabbed - self.point_at(cell));
                }
            }
            View::Follow if self.mode != Mode::Follow => {
                (self.mode, self.scale) = (Mode::Follow, self.scale.min(FOLLOWING))
            }
            View::Follow | View::Fit => self.mode = Mode::Fit,
        }
    }

    /// Returns whether the cell is on the map.
    pub(super) fn grab(&mut self, cell: Position) -> bool {
        self.grabbed = self.area.contains(cell).then(|| (self.point_at(cell), cell));
        self.grabbed.is_some()
    }

    /// Returns the point that was held, unless it has been dragged.
    pub(super) fn let_go(&mut self, cell: Position) -> Option<DVec2> {
        self.grabbed.take().filter(|(_, start)| *start == cell).map(|(point, _)| point)
    }

    /// Moves only if the point is out of sight, and will not come into sight as the layout grows.
    pub(super) fn reveal(&mut self, point: DVec2) {
        if self.mode != Mode::Fit && self.cell_at(point).is_none() {
            let was_following = matches!(self.mode, Mode::Follow | Mode::Glance);
            (self.mode, self.centre) = (if was_following { Mode::Glance } else { Mode::Free }, point);
        }
    }

    pub(super) fn end_glance(&mut self) {
        if self.mode == Mode::Glance {
            self.mode = Mode::Follow;
        }
    }

    /// Metres a dot.
    pub(super) fn scale(&self) -> f64 {
        self.scale
    }

    /// From the middle of the first dot to the middle of the last, as a canvas counts.
    pub(super) fn bounds(&self) -> Bounds {
        Bounds::near(self.centre, (self.dots() - 1.0) * self.scale / 2.0)
    }

    /// The cell that shows a point, if any does.
    pub(super) fn cell_at(&self, point: DVec2) -> Option<Position> {
        let cell = (point - self.top_left()) / self.cell_size() * DVec2::new(1.0, -1.0);
        let is_inside = cell.cmpge(DVec2::ZERO).all() && cell.cmplt(self.dots() / DOTS_PER_CELL).all();
        is_inside.then(|| Position::new(self.area.x + cell.x as u16, self.area.y + cell.y as u16))
    }

    fn point_at(&self, cell: Position) -> DVec2 {
        let (across, down) = (f64::from(cell.x) - f64::from(self.area.x), f64::from(cell.y) - f64::from(self.area.y));
        self.top_left() + DVec2::new(across + 0.5, -down - 0.5) * self.cell_size()
    }

    fn zoom(&mut self, factor: f64, about: Option<Position>) {
        let scale = (self.scale / factor).min(self.fitting_scale * 2.0).max(CLOSEST);
        if self.mode != Mode::Follow {
            let fixed = about.map_or(self.centre, |cell| self.point_at(cell));
            self.look_at(fixed + (self.centre - fixed) * scale / self.scale);
        }
        self.scale = scale;
    }

    fn look_at(&mut self, centre: DVec2) {
        (self.mode, self.centre) = (Mode::Free, centre);
    }

    fn dots(&self) -> DVec2 {
        DVec2::new(self.area.width.into(), self.area.height.into()) * DOTS_PER_CELL
    }

    /// In metres.
    pub(super) fn cell_size(&self) -> DVec2 {
        DOTS_PER_CELL * self.scale
    }

    fn top_left(&self) -> DVec2 {
        self.centre + self.dots() * DVec2::new(-0.5, 0.5) * self.scale
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn over_a_square() -> Camera {
        let mut camera = Camera::default();
        camera.aim(Rect::new(0, 1, 80, 22), Bounds { min: DVec2::ZERO, max: DVec2::splat(100.0) }, None);
        camera
    }

    #[test]
    fn a_square_is_twice_as_many_columns_as_rows() {
        let camera = over_a_square();
        let [top_left, bottom_right] =
            [DVec2::new(0.0, 100.0), DVec2::new(100.0, 0.0)].map(|at| camera.cell_at(at).unwrap());
        assert_eq!((bottom_right.x - top_left.x, bottom_right.y - top_left.y), (40, 20));
    }

    #[test]
    fn the_wheel_keeps_the_point_under_the_mouse() {
        let (mut camera, cell) = (over_a_square(), Position::new(25, 4));
        let point = camera.point_at(cell);
        camera.change(View::Zoom(4.0, Some(cell)));
        assert_eq!(camera.cell_at(point), Some(cell));
    }
}
