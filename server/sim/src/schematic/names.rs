//! Finds a free place for each location's name, near its spots.

use glam::DVec2;
use highball_protocol::schematic as view;
use rstar::{AABB, RTree, RTreeObject, primitives::Rectangle};

use super::{
    figure::{Figure, Symbol},
    plan::Plan,
    shelves::MARGIN,
};

const LETTER_WIDTH: f64 = 0.55;

/// Around the middle line of a name. It is less than 1, so that a name fits between tracks that are 2 apart.
const CLEARANCE: DVec2 = DVec2::new(0.6, 0.9);

/// Columns. A name any nearer would be read as part of the connector's label.
const BEYOND_CONNECTOR: f64 = 6.0;

/// How many rows from its spots a name may be.
const FURTHEST: i32 = 16;

/// Spots with no more columns and rows between them are near each other. Rows of the page are further apart than this.
const NEAR: DVec2 = DVec2::new(40.0, 2.0 * MARGIN.y - 0.5);

type Area = [DVec2; 2];

pub(super) fn place(page: &Figure, plan: &Plan) -> Vec<view::Location> {
    if plan.locations.is_empty() {
        return Vec::new();
    }
    let mut drawn = vec![Vec::new(); plan.edges.len()];
    for line in &page.lines {
        for part in &line.run.parts {
            drawn[part.edge].push(around(part.along.map(|along| line.point_at(along))));
        }
    }
    let (mut taken, size) = (obstacles(page), page.corners()[1].ceil() + MARGIN);
    let mut names = Vec::new();
    for location in &plan.locations {
        let Some(spots) = main_cluster(location.edges.iter().flat_map(|&edge| &drawn[edge]).copied().collect()) else {
            continue;
        };
        let half = DVec2::new(half_width(&location.name), 0.0);
        let at = free_place(&taken, spots, half, size);
        taken.insert(rectangle([at - half - DVec2::new(0.5, 0.4), at + half + DVec2::new(0.5, 0.4)]));
        let width = (spots[1].x - spots[0].x).ceil();
        names.push(view::Location::new(location.id.clone(), location.name.clone(), at.to_array(), width));
    }
    names.iter_mut().for_each(|name| shorten_rule(name, &mut taken, size.x));
    names
}

/// Keeps it clear of track, of the other names and of their rules.
fn shorten_rule(name: &mut view::Location, taken: &mut RTree<Rectangle<[f64; 2]>>, page_width: f64) {
    let at = DVec2::from(name.at);
    let area = |width: f64| rectangle([-1.0, 1.0].map(|side| at + side * DVec2::new(width / 2.0, 0.25)));
    let in_row = taken.locate_in_envelope_intersecting(area(name.width).envelope());
    // Its own letters are at no distance.
    let gaps = in_row.map(|it| (it.lower()[0] - at.x).max(at.x - it.upper()[0])).filter(|&gap| gap > 0.0);
    let free = gaps.fold(at.x.min(page_width - at.x), f64::min);
    name.width = name.width.min((2.0 * free - 1.0).floor()).max(0.0);
    taken.insert(area(name.width));
}

fn half_width(name: &str) -> f64 {
    name.chars().count() as f64 * LETTER_WIDTH / 2.0
}

/// A name may be longer than all the track.
pub(super) fn right_end(location: &view::Location) -> f64 {
    (location.at[0] + half_width(&location.name)).ceil()
}

fn around([one, other]: [DVec2; 2]) -> Area {
    [one.min(other), one.max(other)]
}

fn rectangle([least, most]: Area) -> Rectangle<[f64; 2]> {
    Rectangle::from_corners(least.to_array(), most.to_array())
}

fn obstacles(page: &Figure) -> RTree<Rectangle<[f64; 2]>> {
    let labels = page.marks.iter().filter_map(|mark| match mark.symbol {
        Symbol::Connector { facing, .. } => Some([mark.at, mark.at + DVec2::X * BEYOND_CONNECTOR * f64::from(facing)]),
        _ => None,
    });
    RTree::bulk_load(page.lines.iter().flat_map(|line| line.strokes()).chain(labels).map(rectangle).collect())
}

/// A location's spots may be on both sides of a fold. This is the area of the most that lie together.
fn main_cluster(mut areas: Vec<Area>) -> Option<Area> {
    for axis in [1, 0] {
        areas.sort_by(|one, other| one[0][axis].total_cmp(&other[0][axis]));
        let mut reached = f64::NEG_INFINITY;
        let clusters = areas.chunk_by(|one, next| {
            reached = reached.max(one[1][axis]);
            next[0][axis] - reached <= NEAR[axis]
        });
        let length = |cluster: &&[Area]| cluster.iter().map(|[least, most]| most.x - least.x).sum::<f64>() as i64;
        areas = clusters.max_by_key(length)?.to_vec();
    }
    areas.into_iter().reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])])
}

/// The nearest to the middle of the spots, and above them if below is no nearer.
fn free_place(taken: &RTree<Rectangle<[f64; 2]>>, [least, most]: Area, half: DVec2, page: DVec2) -> DVec2 {
    let x = |shift: i32| ((least.x + most.x).round() / 2.0 + f64::from(shift)).min(page.x - half.x).max(half.x);
    let rows = (1..=FURTHEST).flat_map(|rows| {
        [(rows * 3, least.y.round() - f64::from(rows)), (rows * 3 + 1, most.y.round() + f64::from(rows))]
    });
    let reach = (((most.x - least.x) / 2.0 + half.x) as i32).min(12);
    let places =
        rows.flat_map(|(cost, y)| (-reach..=reach).map(move |shift| (cost + shift.abs(), DVec2::new(x(shift), y))));
    let mut places = Vec::from_iter(places.filter(|(_, at)| (1.0..=page.y - 1.0).contains(&at.y)));
    places.sort_by_key(|&(cost, _)| cost);
    let is_free = |at: &DVec2| {
        let area = AABB::from_corners((at - half - CLEARANCE).to_array(), (at + half + CLEARANCE).to_array());
        taken.locate_in_envelope_intersecting(area).next().is_none()
    };
    places.into_iter().map(|(_, at)| at).find(is_free).unwrap_or(DVec2::new(x(0), least.y - 0.5))
}
