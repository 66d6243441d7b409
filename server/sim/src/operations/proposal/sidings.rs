//! Finds the tracks on which cars can be left and hinder nothing, and guesses what each is for.

use glam::DVec3;
use highball_protocol::{
    jobs::{Spot, SpotKind},
    limits,
};
use pathfinding::prelude::dijkstra_reach;
use rustc_hash::FxHashSet;

use crate::{
    operations::shunting::{Model, Nearness, Network, Path, Point, SectionId, SpotId},
    units::{Interval, Micrometres},
};

/// It holds one long car.
const SHORTEST: Micrometres = Micrometres::metres(18);
const SHORTEST_YARD_TRACK: Micrometres = Micrometres::metres(55);
/// Tracks lie side by side if their middles are this near, and on one deck.
const YARD_WIDTH: f64 = 45.0;
const DECK: f64 = 3.0;
/// So many other long tracks beside one make it a yard's.
const YARD_NEIGHBOURS: usize = 3;
/// A way round a through track may be so much longer than that.
const DETOUR: Micrometres = Micrometres::metres(600);
/// The sections that are looked through for a track's neighbours.
const NEIGHBOURHOOD: usize = 60;

pub(super) struct Siding {
    pub(super) section: SectionId,
    pub(super) room: Interval,
    pub(super) kind: SpotKind,
    pub(super) middle: DVec3,
    /// The name of its track's layer.
    pub(super) layer: Option<String>,
    /// The spot that it is already, and the one that it is to be.
    pub(super) spot: Option<SpotId>,
    pub(super) proposed: Option<Spot>,
}

impl Siding {
    fn new(network: &Network, section: SectionId, room: Interval, kind: SpotKind, spot: Option<SpotId>) -> Self {
        let half = Point { section, at: room.low, is_up: true }.span(room.length().half().max(Micrometres(1)));
        let middle = network.end_of(&Path::from_iter([half]));
        let layer = network.track.piece_of(middle.edge).settings.layer.clone();
        Self { section, room, kind, middle: network.track.sample(middle).position, layer, spot, proposed: None }
    }

    /// They face inwards.
    pub(super) fn ends(&self) -> [Point; 2] {
        [(self.room.low, true), (self.room.high, false)].map(|(at, is_up)| Point { section: self.section, at, is_up })
    }

    pub(super) fn edges(&self, network: &Network) -> Vec<String> {
        let edges = network.sections[self.section].edges().filter(|(part, _)| part.overlaps(self.room));
        edges.map(|(_, edge)| network.track[edge].obj_id.clone()).take(limits::EDGES_PER_SPOT).collect()
    }
}

/// The spots that there are, and the tracks that could be.
pub(super) fn find(model: &Model) -> Vec<Siding> {
    let network = &*model.network;
    let longest = |spot: SpotId| network.room[spot].iter().max_by_key(|(_, part)| part.length());
    let spots = (0..network.spots.len()).filter_map(|spot| Some((spot, *longest(spot)?)));
    let mut sidings = Vec::from_iter(
        spots.map(|(spot, (section, room))| Siding::new(network, section, room, network.spots[spot].kind, Some(spot))),
    );

    let track = |section: SectionId| {
        let room = *network.sections[section].clear.iter().max_by_key(|part| part.length())?;
        (room.length() >= SHORTEST).then(|| Siding::new(network, section, room, SpotKind::Industry, None))
    };
    let mut tracks = Vec::from_iter((0..network.sections.len()).map(track));
    let neighbours = Vec::from_iter(
        tracks.iter().map(|it| it.as_ref().map_or(Vec::new(), |it| long_neighbours(network, it, &tracks))),
    );
    let mut order = Vec::from_iter(tracks.iter().flatten().map(|it| (it.room.length(), it.section)));
    order.sort_unstable();

    let engines =
        FxHashSet::from_iter(model.cuts.iter().filter(|cut| model.has_engine(cut)).flat_map(|cut| cut.sections()));
    let mut taken = FxHashSet::from_iter(sidings.iter().map(|it| it.section));
    let is_through = |section: &SectionId| network.sections[*section].dead_end().is_none();
    for (length, section) in order.into_iter().take(limits::SPOTS.saturating_sub(network.spots.len())) {
        let is_in_yard = length >= SHORTEST_YARD_TRACK && neighbours[section].len() >= YARD_NEIGHBOURS;
        let is_free = match network.sections[section].dead_end() {
            _ if !network.sections[section].spots.is_empty() || engines.contains(&section) => false,
            // One that leads out into a choice of ways is a head shunt.
            Some(is_up) => network.exits(Point { section, at: Micrometres::ZERO, is_up: !is_up }).len() == 1,
            // A main line and a run-round stay free.
            None => {
                let running_lines =
                    neighbours[section].iter().filter(|it| is_through(it) && !taken.contains(*it)).count();
                is_in_yard && running_lines >= 2 && has_way_round(network, section, &taken)
            }
        };
        let Some(mut siding) = tracks[section].take().filter(|_| is_free) else { continue };
        let is_hidden = siding
            .layer
            .as_ref()
            .is_some_and(|layer| ["staging", "fiddle", "schatten"].iter().any(|it| layer.to_lowercase().contains(it)));
        siding.kind = match (is_in_yard, is_hidden) {
            (true, true) => SpotKind::Staging,
            (true, false) => SpotKind::Yard,
            (false, _) => SpotKind::Industry,
        };
        taken.insert(section);
        sidings.push(siding);
    }
    // Cars have to come from somewhere.
    if sidings.len() > 1 && sidings.iter().all(|it| it.kind == SpotKind::Industry) {
        sidings
            .iter_mut()
            .filter(|it| it.spot.is_none())
            .max_by_key(|it| it.room.length())
            .into_iter()
            .for_each(|it| it.kind = SpotKind::Yard);
    }
    sidings
}

fn long_neighbours(network: &Network, track: &Siding, tracks: &[Option<Siding>]) -> Vec<SectionId> {
    let near = Nearness::to(network, vec![(track.section, track.room)], NEIGHBOURHOOD).sections;
    let lies_beside = |other: &&Siding| {
        let apart = other.middle - track.middle;
        other.section != track.section
            && other.room.length() >= SHORTEST_YARD_TRACK
            && apart.length() < YARD_WIDTH
            && apart.y.abs() < DECK
    };
    near.into_iter()
        .filter_map(|section| tracks[section].as_ref())
        .filter(lies_beside)
        .map(|other| other.section)
        .collect()
}

/// Whether a train could get from the track before a section to the track beyond it without that or any that are taken.
fn has_way_round(network: &Network, section: SectionId, taken: &FxHashSet<SectionId>) -> bool {
    let start = Point { section, at: Micrometres::ZERO, is_up: true };
    // A way round may part from it anywhere along a ladder.
    let beyond = |from: Point| {
        let mut points = network.exits(from).to_vec();
        for index in 0..NEIGHBOURHOOD {
            let Some(&point) = points.get(index).filter(|_| points.len() < NEIGHBOURHOOD) else { break };
            points.extend(
                network.exits(point).iter().filter(|_| network.sections[point.section].length < SHORTEST_YARD_TRACK),
            );
        }
        points
    };
    let (goals, most) = (beyond(start), network.sections[section].length + DETOUR);
    let onward = |point: &Point| {
        let exits =
            network.exits(*point).iter().filter(|exit| exit.section != section && !taken.contains(&exit.section));
        Vec::from_iter(exits.map(|&exit| (exit, network.sections[exit.section].length.0)))
    };
    beyond(start.turned()).into_iter().any(|from| {
        dijkstra_reach(&from.turned(), onward)
            .take(4 * NEIGHBOURHOOD)
            .take_while(|it| it.total_cost < most.0)
            .any(|it| network.exits(it.node).iter().any(|exit| goals.contains(exit)))
    })
}
