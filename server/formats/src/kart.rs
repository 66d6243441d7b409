//! Reads SuperTuxKart's drivelines: the quads of quads.xml, and the edges between them of graph.xml.
//!
//! Whether the graph makes laps is for the simulation to say, as it does of any road.

mod graph;
mod quads;

use base64::{Engine, engine::general_purpose::STANDARD};
use highball_protocol::{
    Code, Problem, limits,
    roads::{KartTrack, Road},
};

use self::{graph::Graph, quads::Quad};
use crate::{
    text,
    xml::{Tag, Token, Xml, fault},
};

/// One of a track's two files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KartFile {
    Quads,
    Graph,
}

impl KartFile {
    /// Recognises one by its root element.
    pub fn of(text: &str) -> Option<Self> {
        let Ok(Some(Token::Open(root))) = Xml::new(text, "quads").next() else { return None };
        [Self::Quads, Self::Graph].into_iter().find(|file| file.root() == root.name())
    }

    /// Its field in a [`KartTrack`], which is the path of its problems.
    pub fn field(self) -> &'static str {
        match self {
            Self::Quads => "quadsXml",
            Self::Graph => "graphXml",
        }
    }

    pub(crate) fn root(self) -> &'static str {
        match self {
            Self::Quads => "quads",
            Self::Graph => "graph",
        }
    }

    /// Hands over each child of the root, and gives the root's line.
    fn read(self, text: &str, mut child: impl FnMut(&Tag) -> Result<(), Problem>) -> Result<usize, Problem> {
        // Text that came in JSON may still have its byte order mark and its own line ends.
        let (text, root) = (text::decode(text.as_bytes()), self.root());
        let (mut xml, mut depth, mut line) = (Xml::new(&text, root), 0, 1);
        while let Some(token) = xml.next()? {
            let Token::Open(tag) = token else {
                depth -= 1;
                continue;
            };
            match depth {
                0 if tag.name() == root => line = tag.line,
                0 => return Err(fault(tag.line, format!("expected <{root}>, as in {root}.xml, not <{}>", tag.name()))),
                1 => child(&tag)?,
                _ => {}
            }
            depth += 1;
        }
        Ok(line)
    }
}

/// For a track whose two fields hold its files' bytes in base64, and not yet their text.
pub fn decode_kart_files(track: &mut KartTrack) -> Result<(), Problem> {
    for (file, field) in [(KartFile::Quads, Some(&mut track.quads_xml)), (KartFile::Graph, track.graph_xml.as_mut())] {
        let Some(field) = field else { continue };
        let refusal = |error| Problem::new(Code::BadField, format!("this is not base64: {error}")).within(file.field());
        *field = text::decode(&STANDARD.decode(&field).map_err(refusal)?).into_owned();
    }
    Ok(())
}

/// The road as a race in the track's direction has it. Its objId is empty.
pub fn kart_road(track: &KartTrack) -> Result<Road, Problem> {
    let offset = track.offset.unwrap_or_default();
    if !offset.iter().all(|metres| metres.abs() <= limits::COORDINATE) {
        let detail = format!("an offset may be at most {} m each way", limits::COORDINATE);
        return Err(Problem::new(Code::OutOfRange, detail).within("offset"));
    }
    let within = |file: KartFile| move |problem: Problem| problem.within(file.field());
    let quads = quads::read(&track.quads_xml).map_err(within(KartFile::Quads))?;
    let mut graph = Graph::read(track.graph_xml.as_deref(), quads.len()).map_err(within(KartFile::Graph))?;
    if track.reverse {
        graph.turn_round();
    }
    let is_ignored = |quad: &Quad| quad.only_reversed == Some(!track.reverse);
    let (nodes, edges) = graph
        .without(&Vec::from_iter(quads.iter().map(is_ignored)))
        .map_err(|quad| within(KartFile::Quads)(one_way(quad, quads[quad].line, track.reverse)))?;

    let numbers = |test: &dyn Fn(&Quad) -> bool| (0..).zip(&quads).filter(|it| test(it.1)).map(|it| it.0).collect();
    let mut road = Road::new("");
    road.name.clone_from(&track.name);
    road.speed_limit = track.speed_limit;
    road.quads = quads.iter().map(|quad| corners(quad, track.reverse, offset)).collect();
    road.invisible = numbers(&|quad| quad.invisible || is_ignored(quad));
    road.avoided = numbers(&|quad| quad.avoided || is_ignored(quad));
    (road.nodes, road.edges) = (Some(nodes), Some(edges));
    Ok(road)
}

/// The game's axes are left-handed, so z is negated. Driven the other way, a quad starts at its old end.
fn corners(quad: &Quad, reverse: bool, [east, up, south]: [f64; 3]) -> [[f64; 3]; 4] {
    let mut corners = quad.corners.map(|[x, y, z]| [east + x, up + y, south - z]);
    corners.rotate_left(if reverse { 2 } else { 0 });
    corners
}

fn one_way(quad: usize, line: usize, reverse: bool) -> Problem {
    let (only, wanted) = if reverse { ("forward", "in reverse") } else { ("reverse", "forward") };
    let detail = format!("quad {quad} has direction=\"{only}\", and no lap is left to drive {wanted}");
    Problem::new(Code::BadGraph, detail).on_line(line)
}

fn required(tag: &Tag, name: &str) -> Result<String, Problem> {
    let value = tag.attribute(name)?.ok_or_else(|| fault(tag.line, format!("this <{}> has no {name}", tag.name())))?;
    Ok(value.trim().to_owned())
}
