//! What holds of every schematic, whatever the track.

use std::collections::{BTreeMap, BTreeSet};

use highball_protocol::{
    schematic::{Line, Schematic},
    track::Track,
};

use crate::Railway;

type Point = [f64; 2];

/// Draws a railway, and holds the picture to the rules.
#[track_caller]
pub(super) fn draw(railway: &Railway) -> Schematic {
    let (schematic, track) = (railway.world.schematic_source().draw(), railway.track());
    check_strokes(&schematic);
    check_corners(&schematic);
    check_marks(&schematic, &track);
    check_edges_are_whole(&schematic, &track);
    check_joints(&schematic, &track);
    schematic
}

fn strokes(line: &Line) -> impl Iterator<Item = [Point; 2]> {
    line.points.windows(2).map(|pair| [pair[0], pair[1]])
}

fn distance(one: Point, other: Point) -> f64 {
    (one[0] - other[0]).hypot(one[1] - other[1])
}

fn height_at([from, to]: [Point; 2], x: f64) -> f64 {
    from[1] + (to[1] - from[1]) / (to[0] - from[0]) * (x - from[0])
}

/// For each two strokes that pass the same columns: how far one is below the other at the first of those, and at the last.
fn gaps(schematic: &Schematic) -> Vec<[f64; 2]> {
    let strokes = Vec::from_iter(schematic.lines.iter().flat_map(strokes));
    let pairs =
        strokes.iter().enumerate().flat_map(|(index, one)| strokes[..index].iter().map(move |other| (one, other)));
    let gap = |(&one, &other): (&[Point; 2], &[Point; 2])| {
        let xs = [one[0][0].max(other[0][0]), one[1][0].min(other[1][0])];
        (xs[0] < xs[1]).then(|| xs.map(|x| height_at(one, x) - height_at(other, x)))
    };
    pairs.filter_map(gap).collect()
}

/// Of lines that have nothing to do with each other.
pub(super) fn crossings(schematic: &Schematic) -> usize {
    gaps(schematic).iter().filter(|[first, last]| first * last < 0.0).count()
}

fn check_strokes(schematic: &Schematic) {
    for line in &schematic.lines {
        assert!(line.points.len() > 1 && !line.edges.is_empty(), "{line:?} is empty");
        for [from, to] in strokes(line) {
            let (across, down) = (to[0] - from[0], to[1] - from[1]);
            assert!(across > 0.0 && (down == 0.0 || down.abs() == across), "{line:?} has a bad stroke");
        }
        let is_on_page = |&[x, y]: &Point| (0.0..schematic.width).contains(&x) && (0.0..schematic.height).contains(&y);
        assert!(line.points.iter().all(is_on_page), "{line:?} is off the page");
    }
    assert!(!gaps(schematic).contains(&[0.0; 2]), "one line lies along another");
}

/// A line that touched another's corner or turnout in passing would seem to join it. Only slips begin between the grid's points.
fn check_corners(schematic: &Schematic) {
    for (index, line) in schematic.lines.iter().enumerate() {
        for &at in line.points.iter().filter(|at| at[0].fract() == 0.0) {
            let ends_here = |line: &Line| [line.points.first(), line.points.last()].contains(&Some(&at));
            let touches =
                |[from, to]: [Point; 2]| (from[0]..=to[0]).contains(&at[0]) && height_at([from, to], at[0]) == at[1];
            for other in schematic.lines[..index].iter().chain(&schematic.lines[index + 1..]) {
                assert!(!strokes(other).any(touches) || ends_here(line) && ends_here(other), "lines touch at {at:?}");
            }
        }
    }
}

fn check_marks(schematic: &Schematic, track: &Track) {
    assert!(schematic.switches.iter().map(|it| &it.switch).eq(track.switches.iter().map(|it| &it.obj_id)));
    for connector in &schematic.connectors {
        assert_eq!(schematic.connectors.iter().filter(|other| other.label == connector.label).count(), 2);
    }
    for at in schematic.connectors.iter().map(|it| it.at).chain(schematic.ends.iter().map(|it| it.at)) {
        assert_eq!(schematic.lines.iter().filter(|line| line.points.contains(&at)).count(), 1, "lines at {at:?}");
    }
    for name in &schematic.locations {
        let half = name.name.chars().count() as f64 * 0.55 / 2.0;
        assert!(name.at[0] >= half && name.at[0] + half <= schematic.width, "{name:?} is off the page");
        let [left, right] = [-0.5, 0.5].map(|share| name.at[0] + share * name.width);
        let is_crossed = |stroke: [Point; 2]| {
            let xs = [left.max(stroke[0][0]), right.min(stroke[1][0])];
            xs[0] < xs[1] && xs.map(|x| height_at(stroke, x) - name.at[1]).iter().product::<f64>() <= 0.0
        };
        assert!(!schematic.lines.iter().flat_map(strokes).any(is_crossed), "the rule of {name:?} meets track");
    }
}

fn check_edges_are_whole(schematic: &Schematic, track: &Track) {
    let mut drawn = BTreeMap::<&str, f64>::new();
    for line in &schematic.lines {
        assert_eq!(BTreeSet::from_iter(&line.edges), line.parts.iter().map(|part| &part.edge).collect());
        let length = strokes(line).map(|[from, to]| distance(from, to)).sum::<f64>();
        for part in &line.parts {
            assert!(part.along.is_sorted() && part.along[0] >= 0.0 && part.along[1] <= length + 1e-5, "{line:?}");
            *drawn.entry(&part.edge).or_default() += (part.ess[1] - part.ess[0]).abs();
        }
    }
    assert_eq!(drawn.len(), track.edges.len());
    for edge in &track.edges {
        assert!((drawn[&*edge.obj_id] - edge.length).abs() < 1e-4, "{} is not drawn just once", edge.obj_id);
    }
}

fn point_at(line: &Line, mut along: f64) -> Point {
    for [from, to] in strokes(line) {
        let share = along / distance(from, to);
        if share <= 1.0 {
            return [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
        }
        along -= distance(from, to);
    }
    line.points[line.points.len() - 1]
}

/// Where a place on the track is drawn. One that is at a cut has two points.
pub(super) fn points_of(schematic: &Schematic, edge: &str, ess: f64) -> Vec<Point> {
    let parts = schematic.lines.iter().flat_map(|line| line.parts.iter().map(move |part| (line, part)));
    let points = parts.filter(|(_, part)| part.edge == edge).filter_map(|(line, part)| {
        let ([first, last], [from, to]) = (part.ess, part.along);
        let share = if first == last { 0.0 } else { ((ess - first) / (last - first)).clamp(0.0, 1.0) };
        ((first + (last - first) * share - ess).abs() < 1e-5).then(|| point_at(line, from + (to - from) * share))
    });
    points.collect()
}

/// A train that passes from one edge to the next stays where it is in the picture, or goes from a connector to its twin.
fn check_joints(schematic: &Schematic, track: &Track) {
    let is_near = |one: Point, other: Point| distance(one, other) < 1e-3;
    let label = |at: Point| schematic.connectors.iter().find(|it| is_near(it.at, at)).map(|it| &it.label);
    let ends_at = |node: &str| {
        let ends = track.edges.iter().flat_map(|edge| [(edge, &edge.node_a, 0.0), (edge, &edge.node_b, edge.length)]);
        Vec::from_iter(ends.filter(|end| end.1 == node).map(|(edge, _, ess)| points_of(schematic, &edge.obj_id, ess)))
    };
    for node in &track.nodes {
        let (Some(neighbour), here) = (&node.neighbour, ends_at(&node.obj_id)) else { continue };
        for (ones, others) in ends_at(neighbour).iter().flat_map(|ones| here.iter().map(move |others| (ones, others))) {
            let meet =
                |one: Point, other: Point| is_near(one, other) || label(one).is_some() && label(one) == label(other);
            let is_joined = ones.iter().any(|&one| others.iter().any(|&other| meet(one, other)));
            assert!(is_joined, "a train jumps from {ones:?} to {others:?} at {}", node.obj_id);
        }
    }
}
