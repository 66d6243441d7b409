//! Track as the file draws it, and every kind but TURNOUT.
//!
//! A kind of track is one function from its record to its routes.

use glam::DVec2;
use highball_protocol::{Problem, limits};

use super::{
    body::{Body, Endpoint, at_most},
    line::{Fields, Line},
    record::Record,
    segment::{self, Easement, direction},
};
use crate::{report::Report, xtrackcad::plan::Path};

/// Parts of one piece that are nearer than this, in inches, are meant to meet. Real files stay within 0.06.
pub(super) const REACH: f64 = 0.25;

/// From this version, a head has a layer, options, a position and a line type between its id and its scale.
const LONG_HEADS: u32 = 3;

/// From this version, a point in a head is followed by a z.
pub(super) const HEADS_WITH_Z: u32 = 9;

/// Healing may make two arcs of each, and a few more at the ends.
const ARCS_PER_ROUTE: usize = limits::ARCS_PER_EDGE / 2 - 12;

const VISIBLE: i64 = 2;
const HELIX_TURNS: usize = 40;

pub(super) struct Track {
    pub id: u32,
    pub line: usize,
    pub endpoints: Vec<Endpoint>,
    pub layer: u32,
    pub scale: String,
    pub is_hidden: bool,
    pub drawing: Drawing,
}

/// The routes of a piece. They are not yet tied to its endpoints, which the file leaves to geometry.
pub(super) struct Drawing {
    pub description: Option<String>,
    pub routes: Vec<Path>,
    pub positions: Vec<Position>,
    pub selected: usize,
    pub is_turntable: bool,
}

pub(super) struct Position {
    pub name: Option<String>,
    pub routes: Vec<usize>,
}

impl Track {
    /// A measure of the memory that it takes.
    pub(super) fn parts(&self) -> usize {
        let arcs: usize = self.drawing.routes.iter().map(|route| route.span_count().max(1)).sum();
        let settings: usize = self.drawing.positions.iter().map(|position| position.routes.len().max(1)).sum();
        self.endpoints.len() + arcs + settings
    }
}

impl From<Path> for Drawing {
    fn from(route: Path) -> Self {
        let positions = vec![Position { name: None, routes: vec![0] }];
        Self { description: None, routes: vec![route], positions, selected: 0, is_turntable: false }
    }
}

/// A track record whose body has been read, and its head as far as all kinds agree.
pub(super) struct Source<'a> {
    pub record: &'a Record<'a>,
    pub id: u32,
    pub position: usize,
    /// The rest of the head.
    pub fields: Fields<'a>,
    pub body: &'a Body<'a>,
}

impl Source<'_> {
    pub(super) fn has_z(&self) -> bool {
        self.record.version >= HEADS_WITH_Z
    }
}

type Draw = fn(Source, &mut Report) -> Result<Drawing, Problem>;

/// Gives the record's track, or reports why not.
pub(super) fn read(record: &Record, draw: Draw, report: &mut Report) -> Option<Track> {
    let head = Head::read(record).map_err(|problem| report.fault(record.about_piece(problem)));
    let body = Body::read(record, report)?;
    let Head { id, layer, position, scale, is_hidden, fields } = head.ok()?;
    let drawing = draw(Source { record, id, position, fields, body: &body }, report);
    let drawing = drawing.map_err(|problem| report.fault(record.about_piece(problem))).ok()?;
    let (line, scale) = (record.head.number, scale.to_owned());
    Some(Track { id, line, layer, scale, is_hidden, endpoints: body.endpoints, drawing })
}

/// How the head of every track record begins, and of a structure.
pub(super) struct Head<'a> {
    id: u32,
    pub layer: u32,
    position: usize,
    scale: &'a str,
    is_hidden: bool,
    /// Those that are the kind's own.
    pub fields: Fields<'a>,
}

impl<'a> Head<'a> {
    pub(super) fn read(record: &Record<'a>) -> Result<Self, Problem> {
        let mut fields = record.head.fields();
        let (id, mut layer, mut position) = (fields.integer("id")?, 0, 0);
        if record.version >= LONG_HEADS {
            layer = fields.integer::<i64>("layer")?;
            fields.integer::<i64>("set of options")?;
            position = fields.integer::<i64>("position")?;
            fields.number("line type")?;
        }
        let (scale, visibility) = (fields.word("scale")?, fields.integer::<i64>("visibility")?);
        // Before there were other bits, any value but 0 meant visible.
        let is_hidden = if record.version >= LONG_HEADS { visibility & VISIBLE == 0 } else { visibility == 0 };
        let (layer, position) = (layer.try_into().unwrap_or(0), position.try_into().unwrap_or(0));
        Ok(Self { id, layer, position, scale, is_hidden, fields })
    }
}

pub(super) fn straight(source: Source, _: &mut Report) -> Result<Drawing, Problem> {
    let [start, end] = two_endpoints(&source)?;
    Ok(Path::straight(start.position, end.position).into())
}

/// A curve runs clockwise from its first endpoint to its second, and their bearings give its sweep.
pub(super) fn curve(mut source: Source, _: &mut Report) -> Result<Drawing, Problem> {
    let centre = source.fields.flat_point(source.has_z())?;
    let radius = source.fields.number("radius")?;
    let turns: u32 = if source.fields.is_empty() { 0 } else { source.fields.integer("number of turns")? };
    at_most(HELIX_TURNS, turns as usize, "turns", source.record.head)?;
    let [start, end] = two_endpoints(&source)?;
    let sweep = (end.bearing - start.bearing + 180.0).rem_euclid(360.0);
    let is_circle = (start.bearing, end.bearing) == (270.0, 90.0) || sweep < 1e-4 && start.joined_to == Some(source.id);
    let sweep = if is_circle && turns == 0 { 360.0 } else { sweep + 360.0 * f64::from(turns) };
    between_endpoints(&source, Path::arc(centre, centre + radius * direction(start.bearing + 90.0), -sweep))
}

pub(super) fn easement(mut source: Source, _: &mut Report) -> Result<Drawing, Problem> {
    let (has_z, fields) = (source.has_z(), &mut source.fields);
    let easement = Easement::read(fields)?;
    let [_, is_negated, is_s_curve] =
        ["flip", "negate", "S-curve"].map(|flag| fields.integer::<u32>(flag).map(|it| it != 0));
    let path = easement.path(is_negated?, is_s_curve?, source.record.head)?;
    let path = path.placed(fields.flat_point(has_z)?, fields.number("bearing")?);
    between_endpoints(&source, path)
}

pub(super) fn bezier(mut source: Source, _: &mut Report) -> Result<Drawing, Problem> {
    let path = segment::bezier(&mut source.fields)?;
    between_endpoints(&source, path)
}

/// XTrackCAD solves the spiral anew on loading, but also lists its solution as segments.
pub(super) fn cornu(source: Source, _: &mut Report) -> Result<Drawing, Problem> {
    let segments = source.body.segments.iter().map(|segment| Ok((segment.number as i32, segment.path.clone())));
    between_endpoints(&source, chain(segments, source.record.head)?)
}

/// The bridge can lie along the diameter from each endpoint, whether or not there is track opposite. Track that is nearly
/// opposite counts, and the bridge goes straight to it.
pub(super) fn turntable(mut source: Source, _: &mut Report) -> Result<Drawing, Problem> {
    let (centre, radius) = (source.fields.flat_point(source.has_z())?, source.fields.number("radius")?);
    let current = if source.fields.is_empty() { 0 } else { source.fields.integer::<i64>("current endpoint")? };
    let (head, endpoints) = (source.record.head, &source.body.endpoints);
    at_most(limits::NODES_PER_PIECE / 2, endpoints.len(), "tracks round a turntable", head)?;
    let (mut routes, mut selected) = (Vec::<Path>::new(), 0);
    for (index, endpoint) in (0..).zip(endpoints) {
        if (endpoint.position.distance(centre) - radius).abs() > REACH {
            return Err(head.fault(format!("the endpoint on line {} is not on this turntable's rim", endpoint.line)));
        }
        let opposite = routes.iter().position(|route| route.end().distance(endpoint.position) <= REACH);
        selected = if index == current { opposite.unwrap_or(routes.len()) } else { selected };
        match opposite {
            Some(route) => routes[route] = Path::straight(routes[route].start(), endpoint.position),
            None => routes.push(Path::straight(endpoint.position, 2.0 * centre - endpoint.position)),
        }
    }
    if routes.is_empty() {
        routes.push(Path::straight(centre - DVec2::X * radius, centre + DVec2::X * radius));
    }
    let positions = (0..routes.len()).map(|route| Position { name: None, routes: vec![route] }).collect();
    Ok(Drawing { description: Some("Turntable".to_owned()), routes, positions, selected, is_turntable: true })
}

/// A route that has to reach both endpoints. It is given from the first to the second.
fn between_endpoints(source: &Source, path: Path) -> Result<Drawing, Problem> {
    let endpoints = two_endpoints(source)?;
    let misfit = |path: &Path| {
        endpoints.iter().zip(path.tips()).map(|(end, (tip, leaving))| end.misfit(tip, leaving)).sum::<f64>()
    };
    let reversed = path.reversed();
    let path = if misfit(&reversed) + 1e-3 < misfit(&path) { reversed } else { path };
    for (endpoint, (tip, _)) in endpoints.iter().zip(path.tips()) {
        let miss = endpoint.position.distance(tip);
        if miss > REACH {
            let detail = format!("this curve misses its endpoint on line {} by {miss:.2} in", endpoint.line);
            return Err(source.record.head.fault(detail));
        }
    }
    Ok(path.into())
}

fn two_endpoints<'a>(source: &Source<'a>) -> Result<&'a [Endpoint; 2], Problem> {
    let (head, endpoints) = (source.record.head, source.body.endpoints.as_slice());
    let miscounted = |_| head.fault(format!("a {} has two endpoint lines, not {}", head.keyword, endpoints.len()));
    endpoints.try_into().map_err(miscounted)
}

/// Strings segments, each with its number, into one route.
pub(super) fn chain(
    mut segments: impl Iterator<Item = Result<(i32, Path), Problem>>,
    line: Line,
) -> Result<Path, Problem> {
    let (_, mut path) = segments.next().ok_or_else(|| line.fault("this route has no segments"))??;
    let mut end = path.end();
    for segment in segments {
        let (step, segment) = segment?;
        let gap = end.distance(segment.start());
        if gap > REACH {
            return Err(line.fault(format!("this route jumps {gap:.2} in to reach segment {step}")));
        }
        path.extend(&segment);
        end = segment.end();
    }
    // Closing the small gaps between segments has moved the far end. It goes back if there is room to bend.
    let has_room = end.distance(path.end()) < path.length() / 4.0;
    let path = if has_room { path.bent_to(path.start(), end) } else { path };
    at_most(ARCS_PER_ROUTE, path.span_count(), "arcs and straights in a route", line).map(|()| path)
}
