//! A layout as the writers need it: piece by piece, and from above.

use std::{
    collections::{HashMap, HashSet},
    f64::consts::{FRAC_PI_8, TAU},
};

use glam::{DVec2, DVec3};
use highball_protocol::{
    Code, Problem,
    document::{self, Document, Settings},
    roads::Road,
    scenery::{Scenery, SceneryKind},
    track::{Edge, Switch, Track},
};
use highball_sim::Snapshot;

use crate::{
    bend::{self, Bend},
    output::too_large,
    scale::Scale,
};

/// Arcs and straights in a plan, before they are simplified. A helix of a few bytes has hundreds.
const BENDS: usize = 1_000_000;
/// How far a turntable's nodes may be from its rim, as a share of the radius.
const OUT_OF_ROUND: f64 = 0.01;

pub(crate) struct LayoutView<'a> {
    pub snapshot: &'a Snapshot,
    pub document: Document,
    pub track: Track,
    /// The one that was asked for, or else the backdrop's if that is known.
    pub scale: Option<Scale>,
}

pub(crate) struct PieceView<'a> {
    pub definition: &'a document::Piece,
    pub settings: Settings,
    pub edges: &'a [Edge],
    pub switch: Option<&'a Switch>,
}

/// A piece from above.
pub(crate) struct DrawnPiece<'a> {
    pub piece: PieceView<'a>,
    /// For each edge, from node A to node B. None is empty.
    pub routes: Vec<Vec<Bend>>,
}

/// Where an edge stops.
#[derive(Clone, Copy)]
pub(crate) struct Tip {
    pub position: DVec2,
    pub outward: DVec2,
    pub height: f64,
}

impl<'a> LayoutView<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, with_geometry: bool, scale: Option<Scale>) -> Self {
        let document = snapshot.document();
        let scale = scale.or_else(|| Scale::find(document.backdrop.scale.as_ref()?));
        Self { snapshot, document, track: snapshot.track().describe(with_geometry), scale }
    }

    pub(crate) fn title(&self) -> &str {
        self.document.name.as_deref().unwrap_or("Untitled layout")
    }

    pub(crate) fn hidden_layers(&self) -> HashSet<&str> {
        self.document.backdrop.layers.iter().filter(|layer| layer.hidden).map(|layer| layer.name.as_str()).collect()
    }

    /// The warnings of a format that holds no roads and no signalling.
    pub(crate) fn left_out(&self) -> impl Iterator<Item = Problem> + use<> {
        let document = &self.document;
        let counts = [
            ("roads", document.roads.len()),
            ("road vehicles", document.cars.len()),
            ("races", document.races.len()),
            ("signals", document.signals.len()),
            ("schedules", document.trains.iter().filter(|train| train.autopilot.is_some()).count()),
            ("speed limits", self.pieces().filter(|piece| piece.settings.speed_limit.is_some()).count()),
            ("fast clocks", document.clock.iter().count()),
        ];
        let counts = counts.into_iter().filter(|(_, count)| *count > 0);
        counts.map(|(what, count)| Problem::new(Code::LeftOut, format!("{what} that are left out: {count}")))
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = PieceView<'_>> {
        let edges = self.track.edges.chunk_by(|one, next| one.piece == next.piece);
        let edges: HashMap<_, _> = edges.map(|edges| (edges[0].piece.as_str(), edges)).collect();
        let switches: HashMap<_, _> = self.track.switches.iter().map(|it| (it.piece.as_str(), it)).collect();
        self.document.pieces.iter().filter_map(move |definition| {
            let (id, settings) = (definition.obj_id(), definition.settings());
            Some(PieceView { definition, settings, edges: edges.get(id)?, switch: switches.get(id).copied() })
        })
    }

    pub(crate) fn draw(&self) -> Result<Vec<DrawnPiece<'_>>, Problem> {
        let mut count = 0;
        let mut route = |edge: &Edge| {
            let (start, arcs) = self.snapshot.track().arcs(&edge.obj_id)?;
            let (bends, mut simple) = (bend::project(start.into(), &arcs), Vec::new());
            count += bends.len();
            if count > BENDS {
                return Err(too_large(format_args!("{BENDS} arcs and straights")));
            }
            bend::simplify(&bends, &mut simple);
            Ok(simple)
        };
        let draw = |piece| {
            let PieceView { edges, .. } = piece;
            Ok(DrawnPiece { routes: edges.iter().map(&mut route).collect::<Result<_, _>>()?, piece })
        };
        self.pieces().map(draw).collect()
    }

    /// The names of some pieces, and those of the spots on them, each with the middle of its track.
    pub(crate) fn names<'b>(&'b self, pieces: &'b [DrawnPiece]) -> Vec<(&'b str, DVec2)> {
        let middle = |route: &[Bend]| route[route.len() / 2].at(route.len() as f64 % 2.0 / 2.0);
        let routes = pieces.iter().flat_map(|drawn| drawn.piece.edges.iter().zip(&drawn.routes));
        let routes: HashMap<_, _> = routes.map(|(edge, route)| (&edge.obj_id, route)).collect();
        let named = pieces.iter().filter_map(|it| Some((it.piece.settings.name.as_deref()?, middle(&it.routes[0]))));
        let middle_of = |edges: &[String]| Some(middle(routes.get(edges.get(edges.len() / 2)?)?));
        let spots = self.document.spots.iter().filter_map(|spot| Some((spot.name.as_str(), middle_of(&spot.edges)?)));
        named.chain(spots).collect()
    }
}

impl PieceView<'_> {
    pub(crate) fn is_turntable(&self) -> bool {
        self.switch.is_some_and(|switch| switch.turntable)
    }

    /// Whether there are rails on an edge. A turntable has them only where its bridge lies.
    pub(crate) fn has_rails(&self, edge: &Edge) -> bool {
        let bridge =
            self.switch.filter(|it| it.turntable).and_then(|it| it.open_edges.get(self.settings.state as usize));
        bridge.is_none_or(|open| open.contains(&edge.obj_id))
    }
}

impl<'a> DrawnPiece<'a> {
    /// Each node that an edge reaches, once, by objId.
    pub(crate) fn tips(&self) -> Vec<(&'a str, Tip)> {
        let ends = self.piece.edges.iter().zip(&self.routes).flat_map(|(edge, route)| {
            [(edge.node_a.as_str(), Tip::of(&route[0], 0)), (edge.node_b.as_str(), Tip::of(&route[route.len() - 1], 1))]
        });
        let mut seen = HashSet::new();
        ends.filter(|(node, _)| seen.insert(*node)).collect()
    }

    /// A turntable's centre and radius. They are medians, since a few of its edges may be off the diameter.
    pub(crate) fn pit(&self) -> Option<(DVec2, f64)> {
        let routes = self.piece.is_turntable().then_some(&self.routes)?;
        let median = |measure: fn(DVec2, DVec2) -> f64| {
            let mut all = Vec::from_iter(routes.iter().map(|it| measure(it[0].ends[0], it[it.len() - 1].ends[1])));
            all.sort_by(f64::total_cmp);
            all[all.len() / 2]
        };
        let centre = DVec2::new(median(|a, b| a.midpoint(b).x), median(|a, b| a.midpoint(b).y));
        Some((centre, median(DVec2::distance) / 2.0))
    }

    /// The same, if all its nodes are on the rim.
    pub(crate) fn round_pit(&self) -> Option<(DVec2, f64)> {
        self.pit().filter(|&(centre, radius)| {
            self.tips().iter().all(|(_, tip)| (tip.position.distance(centre) / radius - 1.0).abs() <= OUT_OF_ROUND)
        })
    }

    /// Points that span it.
    pub(crate) fn points(&self) -> impl Iterator<Item = DVec2> {
        let one_turn = |bend: &Bend| bend.part(0.0, (TAU / bend.sweep.abs()).min(1.0));
        let parts = self.routes.iter().flatten().map(one_turn).flat_map(|it| it.parts(it.sweep.abs() / FRAC_PI_8));
        parts.flat_map(|part| part.ends)
    }
}

impl Tip {
    /// End 0 is the start.
    pub(crate) fn of(bend: &Bend, end: usize) -> Self {
        Self { position: bend.ends[end], outward: bend.outwards()[end], height: bend.heights[end] }
    }
}

/// A backdrop's `[x, z]` from above.
pub(crate) fn on_ground(&[x, z]: &[f64; 2]) -> DVec2 {
    DVec2::new(x, -z)
}

/// The lowest and the highest corner of the box round some points.
pub(crate) fn extent(points: impl Iterator<Item = DVec2>) -> [DVec2; 2] {
    let corners = points.map(|point| [point; 2]).reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])]);
    corners.unwrap_or_default()
}

/// A closed line round each quad that maps show.
pub(crate) fn surface(road: &Road) -> impl Iterator<Item = [DVec2; 5]> {
    let (used, invisible) =
        (road.nodes.as_ref().map(HashSet::<&u32>::from_iter), HashSet::<&u32>::from_iter(&road.invisible));
    let is_shown = move |quad: &u32| used.as_ref().is_none_or(|used| used.contains(quad)) && !invisible.contains(quad);
    let shown = (0..).zip(&road.quads).filter(move |(quad, _)| is_shown(quad));
    shown.map(|(_, corners)| [0, 1, 2, 3, 0].map(|corner| bend::from_above(corners[corner].into())))
}

/// Length, height and width.
pub(crate) fn size(kind: SceneryKind) -> DVec3 {
    match kind {
        SceneryKind::House => DVec3::new(10.0, 7.0, 7.0),
        SceneryKind::Platform => DVec3::new(20.0, 1.0, 4.0),
        _ => DVec3::new(4.0, 9.0, 4.0),
    }
}

/// A closed line round its base.
pub(crate) fn footprint(scenery: &Scenery) -> Vec<DVec2> {
    let size = size(scenery.kind);
    let corners: Vec<_> = match scenery.kind {
        SceneryKind::Tree => (0..=12).map(|step| DVec2::from_angle(f64::from(step % 12) * TAU / 12.0)).collect(),
        _ => [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [1.0, 1.0]].map(DVec2::from).into(),
    };
    let (middle, along) = (bend::from_above(scenery.position.into()), DVec2::from_angle(scenery.heading));
    corners.into_iter().map(|corner| middle + along.rotate(corner * DVec2::new(size.x, size.z) / 2.0)).collect()
}
