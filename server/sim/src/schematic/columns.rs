//! Gives each vertex a column.
//!
//! A group and the diagonals that leave it move as one. In each row, whatever groups have there stays in the order of the
//! groups and a column apart. So no stroke can lie on another, and nothing crosses that `rows` did not count. Within those
//! bounds, links are kept as short as they may be, the shortest first.

use super::{
    graph::{EAST, Graph, Kind, Link, Port, WEST},
    groups::Groups,
    lanes::Lanes,
    range_map::RangeMap,
    shapes::{HOOK, Shapes},
};

const TIGHTENINGS: usize = 4;

/// What a group takes of some rows.
#[derive(Clone, Copy)]
struct Footprint {
    group: usize,
    rows: [i64; 2],
    /// In row 0 it would take these columns, from the group's, and they move by `slope` with each row.
    columns: [i64; 2],
    slope: i64,
    /// A ladder's step has no level stretch, so its corner is the next turnout's own point.
    step: Option<usize>,
}

/// For each group and each side, the groups that have to lie there, and how many columns off at least.
struct Bounds(Vec<[Vec<(usize, i64)>; 2]>);

struct Columns<'a> {
    graph: &'a Graph,
    groups: &'a Groups,
    shapes: &'a Shapes,
    /// Of each vertex, from its group's column.
    offsets: Vec<i64>,
}

/// By vertex.
pub(super) fn assign(graph: &Graph, lanes: &Lanes, groups: &Groups, shapes: &Shapes) -> Vec<i64> {
    let columns = Columns { graph, groups, shapes, offsets: offsets(graph, lanes, groups, shapes) };
    let on_main = (0..graph.vertices.len()).filter(|&vertex| lanes.of_vertex[vertex] == lanes.main);
    let anchors = Vec::from_iter(on_main.filter(|&vertex| graph.vertices[vertex].is_junction()));
    let of_group = columns.solve(&columns.bounds(lanes), &anchors);
    groups.of_vertex.iter().zip(&columns.offsets).map(|(&group, offset)| of_group[group] + offset).collect()
}

fn offsets(graph: &Graph, lanes: &Lanes, groups: &Groups, shapes: &Shapes) -> Vec<i64> {
    let mut offsets = vec![0; graph.vertices.len()];
    for &vertex in groups.members.iter().flatten() {
        for (link, next) in graph.beside(vertex, EAST).filter(|&(link, _)| lanes.of_link[link].is_none()) {
            offsets[next] = offsets[vertex] + shapes.links[link].least_width();
        }
    }
    offsets
}

impl Bounds {
    fn add(&mut self, [west, east]: [usize; 2], columns: i64) {
        if west != east {
            self.0[west][EAST].push((east, columns));
            self.0[east][WEST].push((west, columns));
        }
    }

    /// As far to one side as a group can go while the others stay.
    fn limit(&self, columns: &[i64], group: usize, side: usize) -> Option<i64> {
        let bounds = self.0[group][side].iter();
        match side {
            WEST => bounds.map(|&(other, least)| columns[other] + least).max(),
            _ => bounds.map(|&(other, least)| columns[other] - least).min(),
        }
    }

    /// Moves groups east until all bounds hold.
    fn push_east(&self, columns: &mut [i64]) {
        for group in 0..columns.len() {
            columns[group] = columns[group].max(self.limit(columns, group, WEST).unwrap_or(i64::MIN));
        }
    }
}

impl Columns<'_> {
    /// The groups at a link's ends, and the least number of columns between them.
    fn stretch(&self, link: usize) -> ([usize; 2], i64) {
        let [west, east] = self.graph.links[link].vertices();
        let columns = self.offsets[west] + self.shapes.links[link].least_width() - self.offsets[east];
        ([west, east].map(|vertex| self.groups.of_vertex[vertex]), columns)
    }

    fn bounds(&self, lanes: &Lanes) -> Bounds {
        let mut bounds = Bounds(vec![Default::default(); self.groups.members.len()]);
        for (groups, columns) in (0..self.graph.links.len()).map(|link| self.stretch(link)) {
            bounds.add(groups, columns);
        }
        let mut latest = RangeMap::<Footprint>::new();
        for members in &self.groups.members {
            let mut footprints = Vec::from_iter(members.iter().flat_map(|&vertex| self.footprints(lanes, vertex)));
            for new in &footprints {
                for (rows, old) in latest.within(new.rows).filter(|(_, old)| old.step.is_none() || old.step != new.step)
                {
                    let [top, bottom] =
                        rows.map(|row| old.columns[EAST] - new.columns[WEST] + row * (old.slope - new.slope));
                    bounds.add([old.group, new.group], top.max(bottom) + 1);
                }
            }
            footprints.drain(..).for_each(|footprint| latest.cover(footprint.rows, footprint));
        }
        bounds
    }

    /// From west to east.
    fn footprints(&self, lanes: &Lanes, vertex: usize) -> Vec<Footprint> {
        let (group, column, row) = (self.groups.of_vertex[vertex], self.offsets[vertex], self.shapes.rows[vertex]);
        let (here, mut footprints) = (&self.graph.vertices[vertex], Vec::new());
        let is_step = |link: &usize| self.shapes.links[*link].level == 0 && lanes.of_link[*link].is_some();
        let toe = here.sides.iter().find(|side| side.len() == 1).map(|side| side[0].link);
        let columns = [WEST, EAST].map(|side| column + [-1, 1][side] * self.margin(vertex, side));
        let point = Footprint { group, rows: [row; 2], columns, slope: 0, step: toe.filter(is_step) };
        for side in [WEST, EAST] {
            footprints.extend((side == EAST).then_some(point));
            let Some((link, _)) = lanes.branch(self.graph, vertex, side) else { continue };
            let (shape, way) = (&self.shapes.links[link], [-1, 1][side]);
            let (last, heading) = (shape.rows[1], shape.heading(1 - side));
            if last == row {
                continue;
            }
            let (corner, slope) = (column + way * shape.slope(1 - side), way * heading);
            let is_scissors = lanes.of_link[link].is_none() && self.is_in_scissors(vertex, link);
            let diagonal = |rows: [i64; 2], step| match is_scissors {
                true => Footprint { rows, columns: [column, corner], slope: 0, step, group },
                false => Footprint { rows, columns: [corner - slope * last; 2], slope, step, group },
            };
            let (first, before_last) = (row + heading, last - heading);
            footprints
                .extend((first != last).then(|| diagonal([first.min(before_last), first.max(before_last)], None)));
            footprints.extend(lanes.of_link[link].map(|_| diagonal([last; 2], Some(link).filter(is_step))));
        }
        footprints
    }

    fn is_in_scissors(&self, vertex: usize, crossover: usize) -> bool {
        let mut onward = self.graph.beside(vertex, EAST).filter(|&(link, _)| link != crossover);
        onward.any(|(_, next)| self.groups.of_vertex[next] == self.groups.of_vertex[vertex])
    }

    /// The columns that a vertex needs beside it in its own row, for a symbol or a label.
    fn margin(&self, vertex: usize, side: usize) -> i64 {
        let vertex = &self.graph.vertices[vertex];
        let has_hook = |port: &Port| side == EAST && self.shapes.links[port.link].has_hook;
        match &vertex.kind {
            _ if vertex.sides[side].iter().any(has_hook) => HOOK,
            Kind::End if vertex.sides[side].is_empty() => i64::from(side == EAST),
            Kind::Connector { .. } if vertex.sides[side].is_empty() => 2,
            _ => 0,
        }
    }

    /// The main line's junctions go as far west as they can. All else hangs from them by its shortest links.
    fn solve(&self, bounds: &Bounds, anchors: &[usize]) -> Vec<i64> {
        let count = self.groups.members.len();
        let mut earliest = vec![0; count];
        bounds.push_east(&mut earliest);
        let mut is_anchor = vec![false; count];
        anchors.iter().for_each(|&vertex| is_anchor[self.groups.of_vertex[vertex]] = true);
        let mut latest = earliest.clone();
        for group in (0..count).rev().filter(|&group| !is_anchor[group]) {
            latest[group] = bounds.limit(&latest, group, EAST).unwrap_or(i64::MAX / 2);
        }
        let (mut columns, mut pulls) = (earliest.clone(), vec![None; count]);
        for Port { link, end } in self.graph.spanning_tree(anchors, Link::size) {
            let (groups, least) = self.stretch(link);
            let group = groups[end];
            if groups[1 - end] != group && !is_anchor[group] && pulls[group].is_none() {
                let wanted = columns[groups[1 - end]] + [-least, least][end];
                (columns[group], pulls[group]) = (wanted.min(latest[group]).max(earliest[group]), Some(1 - end));
            }
        }
        bounds.push_east(&mut columns);
        for _ in 0..TIGHTENINGS {
            for (group, side) in
                (0..count).rev().map(|group| (group, EAST)).chain((0..count).map(|group| (group, WEST)))
            {
                if pulls[group] == Some(side) {
                    columns[group] = bounds.limit(&columns, group, side).unwrap_or(columns[group]);
                }
            }
        }
        columns
    }
}
