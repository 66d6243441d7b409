//! Track as the file draws it, and the two plain kinds: STRAIGHT and CURVE.
//!
//! A kind of track is one function from its record to its routes.

use highball_protocol::Problem;

use super::{
    body::{Body, Endpoint, direction},
    line::Fields,
    record::Record,
    report::{Remark, Report},
};
use crate::plan::Path;

/// Parts of one piece that are nearer than this, in inches, are meant to meet. Real files stay within 0.06.
pub(super) const REACH: f64 = 0.25;

/// From this version, a head has a layer, options, a position and a line type between its id and its scale.
const LONG_HEADS: u32 = 3;

/// From this version, a point in a head is followed by a z.
const HEADS_WITH_Z: u32 = 9;

pub(super) struct Track {
    pub id: u32,
    pub line: usize,
    pub endpoints: Vec<Endpoint>,
    /// The selected position.
    pub position: usize,
    pub drawing: Drawing,
}

/// The routes of a piece. They are not yet tied to its endpoints, which the file leaves to geometry.
pub(super) struct Drawing {
    pub description: Option<String>,
    pub routes: Vec<Path>,
    pub positions: Vec<Position>,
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
        Self { description: None, routes: vec![route], positions: vec![Position { name: None, routes: vec![0] }] }
    }
}

/// A track record whose body has been read, and its head as far as all kinds agree.
pub(super) struct Source<'a> {
    pub record: &'a Record<'a>,
    pub id: u32,
    /// The rest of the head.
    pub fields: Fields<'a>,
    pub body: &'a Body<'a>,
}

impl Source<'_> {
    pub(super) fn has_z(&self) -> bool {
        self.record.version >= HEADS_WITH_Z
    }
}

/// Why a record gives no track.
pub(super) enum Refusal {
    Fault(Problem),
    Unsupported(Remark),
}

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self::Fault(problem)
    }
}

type Draw = fn(Source, &mut Report) -> Result<Drawing, Refusal>;

/// Gives the record's track, or reports why not.
pub(super) fn read(record: &Record, draw: Draw, report: &mut Report) -> Option<Track> {
    let head = head(record).map_err(|problem| report.fault(record.blame(problem)));
    let body = Body::read(record, report)?;
    let (id, position, fields) = head.ok()?;
    let line = record.head.number;
    match draw(Source { record, id, fields, body: &body }, report) {
        Ok(drawing) => return Some(Track { id, line, endpoints: body.endpoints, position, drawing }),
        Err(Refusal::Fault(problem)) => report.fault(record.blame(problem)),
        Err(Refusal::Unsupported(remark)) => report.remark(remark, line),
    }
    None
}

/// The id, the selected position, and the fields that are the kind's own.
fn head<'a>(record: &Record<'a>) -> Result<(u32, usize, Fields<'a>), Problem> {
    let mut fields = record.head.fields();
    let (id, mut position) = (fields.integer("id")?, 0);
    if record.version >= LONG_HEADS {
        fields.integer::<i64>("layer")?;
        fields.integer::<i64>("set of options")?;
        position = fields.integer::<i64>("position")?;
        fields.integer::<i64>("line type")?;
    }
    fields.word("scale")?;
    // Hidden track is in a tunnel, and is track all the same.
    fields.integer::<i64>("visibility")?;
    Ok((id, usize::try_from(position).unwrap_or(0), fields))
}

pub(super) fn straight(source: Source, _: &mut Report) -> Result<Drawing, Refusal> {
    let [start, end] = two_endpoints(&source)?;
    Ok(Path::straight(start.position, end.position).into())
}

/// A curve runs clockwise from its first endpoint to its second, and their bearings give its sweep.
pub(super) fn curve(mut source: Source, _: &mut Report) -> Result<Drawing, Refusal> {
    let centre = source.fields.flat_point(source.has_z())?;
    let radius = source.fields.number("radius")?;
    if !source.fields.is_empty() && source.fields.integer::<u32>("number of turns")? > 0 {
        return Err(Refusal::Unsupported(Remark::HELIX));
    }
    let [start, end] = two_endpoints(&source)?;
    let sweep = (end.bearing - start.bearing + 180.0).rem_euclid(360.0);
    let is_circle = (start.bearing, end.bearing) == (270.0, 90.0) || sweep < 1e-4 && start.joined_to == Some(source.id);
    let path =
        Path::arc(centre, centre + radius * direction(start.bearing + 90.0), if is_circle { -360.0 } else { -sweep });
    for (endpoint, tip) in [(start, path.start()), (end, path.end())] {
        let miss = endpoint.position.distance(tip);
        if miss > REACH {
            let detail = format!("this curve misses its endpoint on line {} by {miss:.2} in", endpoint.line);
            return Err(source.record.head.fault(detail).into());
        }
    }
    Ok(path.into())
}

fn two_endpoints<'a>(source: &Source<'a>) -> Result<&'a [Endpoint; 2], Problem> {
    let (head, endpoints) = (source.record.head, source.body.endpoints.as_slice());
    let miscounted = |_| head.fault(format!("a {} has two endpoint lines, not {}", head.keyword(), endpoints.len()));
    endpoints.try_into().map_err(miscounted)
}
