//! The records of track. An object's id is its index plus one.

use std::{collections::HashMap, f64::consts::TAU, fmt::Display};

use glam::DVec2;
use highball_protocol::Problem;

use super::{
    PlanWriter,
    objects::{Attachment, Object, Shape, description},
    text::{path_name, quoted},
    turnout::Turnout,
};
use crate::{
    bend::Bend,
    layout_view::{LayoutView, Tip},
    output::decimals,
};

/// Track without this bit is in a tunnel.
const VISIBLE: u8 = 2;

impl PlanWriter<'_> {
    pub(super) fn track(&mut self, layout: &LayoutView, objects: &[Object]) -> Result<(), Problem> {
        let ends = || objects.iter().enumerate().flat_map(|(index, it)| it.ends.iter().map(move |end| (index, end)));
        let has_heights = ends().any(|(_, (_, tip))| tip.height.abs() > 1e-3);
        let owners = ends()
            .filter_map(|(index, end)| if let Attachment::Node(node) = end.0 { Some((node, index)) } else { None });
        let owners: HashMap<_, _> = owners.collect();
        let nodes = layout.track.nodes.iter();
        let joints = nodes.filter_map(|node| Some((node.obj_id.as_str(), *owners.get(node.neighbour.as_deref()?)?)));
        let joints: HashMap<_, _> = joints.collect();

        for object in objects {
            self.head(object)?;
            for (attached, tip) in &object.ends {
                let mate = match *attached {
                    Attachment::Node(node) => joints.get(node).copied(),
                    Attachment::Object(index) => Some(index),
                };
                self.endpoint(mate, tip, has_heights)?;
            }
            if let Shape::Turnout(turnout) = &object.shape {
                self.paths(object, turnout)?;
            }
            self.end()?;
        }
        Ok(())
    }

    fn head(&mut self, object: &Object) -> Result<(), Problem> {
        let (piece, mut position) = (&object.of.piece, 0);
        let (keyword, rest) = match object.shape {
            Shape::Plain(Bend { centre: None, .. }) => ("STRAIGHT", "0 0".to_owned()),
            Shape::Plain(bend @ Bend { centre: Some(centre), .. }) => {
                let turns = (bend.sweep.abs() / TAU).floor();
                ("CURVE", format!("{} 0 {} {turns} 0 0", self.point(centre), self.inches([bend.radius()])))
            }
            Shape::Turntable { centre, radius } => {
                ("TURNTABLE", format!("{} 0 {} {}", self.point(centre), self.inches([radius]), aligned_end(object)))
            }
            Shape::Turnout(_) => {
                position = piece.settings.state;
                // A title is a maker, a description and a part number.
                let name = piece.settings.name.as_deref().unwrap_or_default();
                let title = format!("\t{}\t{name}", description(object.of).unwrap_or(piece.definition.obj_id()));
                ("TURNOUT", format!("{} 0 0 {}", self.point(origin(object)), quoted(&title)))
            }
        };
        self.begin(keyword, piece.settings.layer.as_deref())?;
        let bits = if piece.settings.tunnel { 0 } else { VISIBLE };
        writeln!(self.out, " 0 {position} 0 {} {bits} {rest}", self.track_scale)
    }

    fn endpoint(&mut self, mate: Option<usize>, tip: &Tip, has_height: bool) -> Result<(), Problem> {
        match mate {
            Some(index) => write!(self.out, "\tT4 {}", index + 1)?,
            None => write!(self.out, "\tE4")?,
        }
        let (point, bearing) = (self.point(tip.position), bearing(tip.outward));
        let (kind, height) = (u8::from(has_height), self.inches([tip.height]));
        writeln!(self.out, " {point} {bearing} {kind} 0 0 {height} {height} 0 {kind} 0 {height}")
    }

    fn paths(&mut self, object: &Object, turnout: &Turnout) -> Result<(), Problem> {
        writeln!(self.out, "\tD 0 0")?;
        for (index, steps) in turnout.positions.iter().enumerate() {
            let name = object.of.piece.switch.and_then(|switch| switch.state_names.get(index));
            write!(self.out, "\tP {}", path_name(name.map_or("Normal", String::as_str)))?;
            steps.iter().try_for_each(|step| write!(self.out, " {step}"))?;
            writeln!(self.out)?;
        }
        turnout.segments().try_for_each(|bend| self.segment(bend, origin(object)))
    }

    /// An arc is given by the bearings that it covers clockwise, and a negative radius runs it the other way.
    fn segment(&mut self, bend: &Bend, origin: DVec2) -> Result<(), Problem> {
        let Some(centre) = bend.centre else {
            let [start, end] = bend.ends.map(|end| self.inches((end - origin).to_array()));
            return writeln!(self.out, "\tS 0 0 {start} {end}");
        };
        let from = bearing(bend.ends[usize::from(bend.sweep > 0.0)] - centre);
        let circle = self.inches([-bend.sweep.signum() * bend.radius(), centre.x - origin.x, centre.y - origin.y]);
        writeln!(self.out, "\tC 0 0 {circle} {from} {}", decimals([bend.sweep.abs().to_degrees()], 9))
    }
}

fn origin(object: &Object) -> DVec2 {
    object.of.routes[0][0].ends[0]
}

/// The number of the endpoint at which a turntable's bridge starts.
fn aligned_end(object: &Object) -> usize {
    let piece = &object.of.piece;
    let is_reversed = piece.switch.is_some_and(|switch| switch.reversed_states.contains(&piece.settings.state));
    let bridge = piece.edges.iter().find(|edge| piece.has_rails(edge));
    let node = bridge.map(|edge| Attachment::Node(if is_reversed { &edge.node_b } else { &edge.node_a }));
    object.ends.iter().position(|&(attached, _)| Some(attached) == node).unwrap_or(0)
}

/// Degrees clockwise from north, below 360. A gentle curve's radius multiplies their error, so they have many places.
fn bearing(direction: DVec2) -> impl Display {
    let degrees = libm::atan2(direction.x, direction.y).to_degrees();
    decimals([((degrees * 1e9).round() / 1e9).rem_euclid(360.0)], 9)
}
