//! Which part the cab watches of a layout that is too large to watch whole.
//!
//! That is what the map shows, and the train that is being driven. If there are too many axles there, for the server or
//! for the cab, it is a part of that, round the picked train or else round the middle of the map.

use glam::DVec2;

use super::plan::Bounds;

/// Metres. The server adds more than this to any area, so a smaller one would hold no less.
const LEAST_REACH: f64 = 100.0;
const FIRST_REACH: f64 = 1_000.0;
const GROWTH: f64 = 1.5;
/// What is added on each side, as a part of the size, so that the map can move a little with no new area.
const SPARE: f64 = 0.1;
/// An area is given up when it is so many times wider than is needed.
const WASTEFUL: f64 = 1.7;
/// More are a blur in a terminal, and a slow machine that fell behind with their frames would hear its replies late.
const MOVING_AXLES: usize = 10_000;

pub(super) struct Area {
    pub(super) watched: Bounds,
    /// The area that awaits its answer, and the anchor that it was chosen round.
    asked: Option<(Bounds, DVec2)>,
    /// How far from its anchor the map is watched. It grows by steps, so that the cab is never flooded.
    reach: f64,
    /// Where an area last held too much. The reach does not grow while the anchor is near there.
    crowded_at: Option<DVec2>,
}

impl Area {
    pub(super) fn at(point: DVec2) -> Self {
        Self { watched: Bounds::near(point, DVec2::ZERO), asked: None, reach: FIRST_REACH, crowded_at: None }
    }

    pub(super) fn hides_some_of(&self, map: &Bounds) -> bool {
        !self.watched.holds(map) && width(*map) > self.reach
    }

    /// The area to ask for, if the present one will not do.
    pub(super) fn next(&mut self, map: Bounds, anchor: DVec2, moving_axles: usize) -> Option<Bounds> {
        if self.crowded_at.take_if(|place| place.distance(anchor) > self.reach.max(LEAST_REACH)).is_some() {
            self.reach = self.reach.max(LEAST_REACH);
        }
        let is_served = self.watched.holds(&self.needed(map, anchor));
        if is_served && moving_axles > MOVING_AXLES {
            self.shrink(self.watched, anchor);
            self.reach = self.reach.max(LEAST_REACH);
        } else if is_served && moving_axles < MOVING_AXLES / 2 && self.crowded_at.is_none() {
            self.reach = (self.reach * GROWTH).min(reach_of(map, anchor).max(FIRST_REACH));
        }
        let needed = self.needed(map, anchor);
        let size = width(needed).max(LEAST_REACH);
        if self.reach < LEAST_REACH || self.watched.holds(&needed) && width(self.watched) <= WASTEFUL * size {
            return None;
        }
        let wanted = Bounds { min: needed.min - SPARE * size, max: needed.max + SPARE * size };
        self.asked = Some((wanted, anchor));
        Some(wanted)
    }

    fn needed(&self, map: Bounds, anchor: DVec2) -> Bounds {
        let [min, max] = [map.min, map.max].map(|corner| corner.clamp(anchor - self.reach, anchor + self.reach));
        Bounds::around([min, max, anchor])
    }

    fn shrink(&mut self, too_full: Bounds, anchor: DVec2) {
        (self.crowded_at, self.reach) = (Some(anchor), reach_of(too_full, anchor).min(self.reach) / GROWTH);
    }

    pub(super) fn accepted(&mut self) {
        self.watched = self.asked.take().map_or(self.watched, |(area, _)| area);
    }

    /// Returns whether a smaller area is worth a try.
    pub(super) fn refused(&mut self) -> bool {
        if let Some((area, anchor)) = self.asked.take() {
            self.shrink(area, anchor);
        }
        self.reach >= LEAST_REACH
    }
}

fn reach_of(bounds: Bounds, anchor: DVec2) -> f64 {
    (bounds.max - anchor).max(anchor - bounds.min).max_element()
}

fn width(bounds: Bounds) -> f64 {
    (bounds.max - bounds.min).max_element()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(x: f64, reach: f64) -> Bounds {
        Bounds::near(DVec2::new(x, 0.0), DVec2::splat(reach))
    }

    /// Asks until it is content, of a server that refuses what is wider than `most`. `axles` move in each square km.
    fn settle(area: &mut Area, map: Bounds, anchor: DVec2, axles: f64, most: f64) -> usize {
        let moving = |area: &Area| (axles * (area.watched.max - area.watched.min).element_product() / 1e6) as usize;
        let mut busiest = 0;
        for round in 0..100 {
            if let Some(asked) = area.next(map, anchor, moving(area)) {
                assert!(round < 30 && asked.holds(&Bounds::near(anchor, DVec2::ZERO)));
                if width(asked) <= most { area.accepted() } else { _ = area.refused() }
            }
            busiest = busiest.max(moving(area));
        }
        busiest
    }

    #[test]
    fn an_area_comes_to_hold_the_map_and_lasts_until_that_leaves_it_or_shows_far_less() {
        let (mut area, map) = (Area::at(DVec2::ZERO), square(0.0, 20_000.0));
        settle(&mut area, map, DVec2::ZERO, 0.0, f64::MAX);
        assert!(area.watched.holds(&map) && !area.hides_some_of(&map));
        assert!(area.next(square(100.0, 19_000.0), DVec2::ZERO, 0).is_none());
        assert!(area.next(square(15_000.0, 20_000.0), DVec2::new(15_000.0, 0.0), 0).is_some());
        assert!(area.next(square(0.0, 100.0), DVec2::ZERO, 0).is_some());
    }

    #[test]
    fn it_stops_growing_before_it_floods_the_cab_and_shrinks_when_trains_crowd_in() {
        let (mut area, map) = (Area::at(DVec2::ZERO), square(0.0, 20_000.0));
        assert!(settle(&mut area, map, DVec2::ZERO, 100.0, f64::MAX) < 2 * MOVING_AXLES);
        let before = width(area.watched);
        settle(&mut area, map, DVec2::ZERO, 1_000.0, f64::MAX);
        assert!(width(area.watched) < before / 2.0 && area.hides_some_of(&map));
    }

    #[test]
    fn refusals_come_to_an_end_and_hold_only_for_their_place() {
        let (mut area, map) = (Area::at(DVec2::ZERO), square(50_000.0, 10_000.0));
        settle(&mut area, map, DVec2::ZERO, 0.0, 0.0);
        assert!(area.hides_some_of(&map));
        settle(&mut area, map, DVec2::new(50_000.0, 0.0), 0.0, f64::MAX);
        assert!(area.watched.holds(&map));
    }
}
