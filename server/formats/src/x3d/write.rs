//! A scene in X3D 3.3's XML encoding, made of standard nodes only.

use std::fmt::Display;

use glam::DVec3;
use highball_protocol::{
    Problem, limits,
    scenery::{Scenery, SceneryKind},
    state::VehicleState,
    track::EdgeGeometry,
};
use highball_sim::Detail;

use crate::{
    layout_view::{LayoutView, PieceView, size},
    output::{Output, decimals, too_large},
    xml,
};

/// The two sides of a strip that follows the track, as metres to the right, and then its metres up.
type Strip = [f64; 3];

const BED: &[Strip] = &[[-1.5, 1.5, -0.15]];
const RAILS: &[Strip] = &[[-0.82, -0.7175, 0.0], [0.7175, 0.82, 0.0]];
/// A vehicle's height and width, and how far it is above the rails.
const BODY: [f64; 3] = [3.2, 2.9, 0.5];
/// How far the first viewpoint looks down, in radians.
const DIP: f64 = 0.9;

pub(crate) fn write(layout: &LayoutView) -> Result<String, Problem> {
    if layout.document.trains.iter().map(|train| train.vehicles.len()).sum::<usize>() > limits::VEHICLES_PER_STATE {
        return Err(too_large(format_args!("{} vehicles", limits::VEHICLES_PER_STATE)));
    }
    let mut scene = SceneWriter::default();
    scene.head(layout)?;
    layout.pieces().try_for_each(|piece| scene.piece(&piece))?;
    for train in layout.snapshot.state(Detail::Vehicles).trains {
        scene.open("Group", format_args!(r#"DEF="train-{}""#, train.id), train.name.as_deref())?;
        train.vehicles.iter().try_for_each(|vehicle| scene.vehicle(vehicle))?;
        writeln!(scene.out, "</Group>")?;
    }
    layout.document.scenery.iter().try_for_each(|scenery| scene.scenery(scenery))?;
    scene.outlines(layout)?;
    writeln!(scene.out, "</Scene>\n</X3D>")?;
    Ok(scene.out.text)
}

#[derive(Default)]
struct SceneWriter {
    out: Output,
    /// The appearances that have had their DEF.
    defined: Vec<&'static str>,
}

impl SceneWriter {
    fn head(&mut self, layout: &LayoutView) -> Result<(), Problem> {
        let points = layout.track.edges.iter().flat_map(|edge| &edge.geometry).flat_map(|it| &it.track_coordinates);
        let corners = points.map(|&point| [DVec3::from(point); 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let [low, high] = corners.unwrap_or_default();
        // From here, the sphere round the track fills the default field of view.
        let (centre, distance) = (low.midpoint(high), 1.3 * low.distance(high) + 20.0);
        let eye = centre + DVec3::new(0.0, libm::sin(DIP), libm::cos(DIP)) * distance;
        let [eye, centre] = [eye, centre].map(|point| decimals(point.to_array(), 3));
        let (title, near) = (xml::escape(layout.title()), decimals([distance / 200.0], 3));
        writeln!(
            self.out,
            r#"<?xml version="1.0" encoding="UTF-8"?>
<X3D profile="Immersive" version="3.3">
<head><meta name="title" content="{title}"/><meta name="generator" content="Highball"/></head>
<Scene>
<WorldInfo title="{title}"/>
<NavigationInfo avatarSize="{near} 1.6 0.75"/>
<Background skyColor="0.8 0.87 0.93"/>
<Viewpoint DEF="overview" description="Overview" position="{eye}" orientation="1 0 0 -{DIP}" centerOfRotation="{centre}"/>"#
        )
    }

    fn open(&mut self, node: &str, fields: impl Display, name: Option<&str>) -> Result<(), Problem> {
        writeln!(self.out, "<{node} {fields}>")?;
        let Some(name) = name else { return Ok(()) };
        // An MFString has quotes and escapes of its own, inside those of XML.
        let name = xml::escape(&name.replace('\\', r"\\").replace('"', r#"\""#));
        writeln!(self.out, r#"<MetadataString containerField="metadata" name="name" value='"{name}"'/>"#)
    }

    fn piece(&mut self, piece: &PieceView) -> Result<(), Problem> {
        let id = piece.definition.obj_id();
        self.open("Group", format_args!(r#"DEF="piece-{id}""#), piece.settings.name.as_deref())?;
        let edges = piece.edges.iter().filter(|edge| piece.has_rails(edge));
        let lines: Vec<_> = edges.filter_map(|edge| edge.geometry.as_ref()).map(samples_of).collect();
        let bed = if piece.settings.tunnel { ("tunnel", "0.25 0.25 0.28") } else { ("bed", "0.6 0.55 0.48") };
        self.strips(bed, BED, &lines)?;
        self.strips(("rail", "0.2 0.2 0.22"), RAILS, &lines)?;
        writeln!(self.out, "</Group>")
    }

    fn strips(&mut self, look: (&'static str, &str), strips: &[Strip], lines: &[Vec<Sample>]) -> Result<(), Problem> {
        let (name, colour) = look;
        if self.defined.contains(&name) {
            write!(self.out, r#"<Shape><Appearance USE="{name}"/>"#)?;
        } else {
            self.defined.push(name);
            write!(self.out, r#"<Shape><Appearance DEF="{name}"><Material diffuseColor="{colour}"/></Appearance>"#)?;
        }
        let each = || lines.iter().flat_map(|line| strips.iter().map(move |strip| (line, strip)));
        let counts = Vec::from_iter(each().map(|(line, _)| (2 * line.len()).to_string())).join(" ");
        write!(self.out, r#"<TriangleStripSet solid="false" stripCount="{counts}"><Coordinate point=""#)?;
        for (line, &[from, to, height]) in each() {
            for Sample { position, up, right } in line {
                let [left, right] = [from, to].map(|side| (position + right * side + up * height).to_array());
                write!(self.out, "{} {} ", decimals(left, 3), decimals(right, 3))?;
            }
        }
        writeln!(self.out, r#""/></TriangleStripSet></Shape>"#)
    }

    /// The outer two Transforms are those of transfToX3D. The third lifts the body, and turns it as a path says.
    fn vehicle(&mut self, vehicle: &VehicleState) -> Result<(), Problem> {
        let (pose, [height, width, clearance]) = (vehicle.transformation.to_x3d(), BODY);
        let (place, aim) = (decimals(pose.translation, 4), decimals(pose.rotation1, 7));
        let outer = format_args!(r#"DEF="vehicle-{}" translation="{place}" rotation="{aim}""#, vehicle.id);
        self.open("Transform", outer, vehicle.name.as_deref())?;
        write!(self.out, r#"<Transform rotation="{}">"#, decimals(pose.rotation2, 7))?;
        let usual = if vehicle.powered { 0xb0_30_28 } else { 0x3a_62_8c };
        let colour = vehicle.colour.as_ref().and_then(|it| u32::from_str_radix(it.strip_prefix('#')?, 16).ok());
        let body = format_args!(r#"<Box size="{}"/>"#, decimals([0.95 * vehicle.length, height, width], 3));
        self.solid("", DVec3::Y * (clearance + height / 2.0), vehicle.turn, colour.unwrap_or(usual), body)?;
        writeln!(self.out, "</Transform></Transform>")
    }

    fn scenery(&mut self, scenery: &Scenery) -> Result<(), Problem> {
        let size = size(scenery.kind);
        let block = || format!(r#"<Box size="{}"/>"#, decimals(size.to_array(), 3));
        let (colour, geometry) = match scenery.kind {
            SceneryKind::Tree => {
                (0x3d_7a_3a, format!(r#"<Cone bottomRadius="{}" height="{}"/>"#, size.x / 2.0, size.y))
            }
            SceneryKind::House => (0xc9_a2_7c, block()),
            _ => (0xa8_a8_a4, block()),
        };
        let middle = DVec3::from(scenery.position) + DVec3::Y * size.y / 2.0;
        self.solid(format_args!(r#"DEF="scenery-{}" "#, scenery.id), middle, scenery.heading, colour, geometry)
    }

    fn solid(&mut self, def: impl Display, at: DVec3, turn: f64, rgb: u32, shape: impl Display) -> Result<(), Problem> {
        let colour = decimals([16, 8, 0].map(|shift| f64::from((rgb >> shift) & 0xff) / 255.0), 3);
        let (at, turn) = (decimals(at.to_array(), 3), decimals([turn], 7));
        write!(self.out, r#"<Transform {def}translation="{at}" rotation="0 1 0 {turn}"><Shape>"#)?;
        writeln!(self.out, r#"<Appearance><Material diffuseColor="{colour}"/></Appearance>{shape}</Shape></Transform>"#)
    }

    fn outlines(&mut self, layout: &LayoutView) -> Result<(), Problem> {
        let (hidden, outlines) = (layout.hidden_layers(), layout.document.backdrop.outlines.iter());
        let shown = Vec::from_iter(outlines.filter(|it| it.layer.as_deref().is_none_or(|it| !hidden.contains(it))));
        if shown.is_empty() {
            return Ok(());
        }
        let counts = Vec::from_iter(shown.iter().map(|outline| outline.points.len().to_string())).join(" ");
        write!(self.out, r#"<Shape DEF="outlines"><Appearance><Material emissiveColor="0.4 0.4 0.4"/></Appearance>"#)?;
        write!(self.out, r#"<LineSet vertexCount="{counts}"><Coordinate point=""#)?;
        for &[x, z] in shown.iter().flat_map(|outline| &outline.points) {
            write!(self.out, "{} ", decimals([x, -0.2, z], 3))?;
        }
        writeln!(self.out, r#""/></LineSet></Shape>"#)
    }
}

struct Sample {
    position: DVec3,
    up: DVec3,
    right: DVec3,
}

/// An edge's samples. A straight with no twist needs only those at its ends.
fn samples_of(edge: &EdgeGeometry) -> Vec<Sample> {
    let is_flat = edge.abi.is_some_and(|abi| abi.radius.is_none() && abi.cross_slope_a == abi.cross_slope_b);
    let stride = if is_flat { edge.track_coordinates.len().max(2) - 1 } else { 1 };
    let samples = edge.track_coordinates.iter().zip(&edge.along_vectors).zip(&edge.normal_vectors).step_by(stride);
    let sample = |((&position, &along), &up): ((&[f64; 3], &[f64; 3]), &[f64; 3])| Sample {
        position: position.into(),
        up: up.into(),
        right: DVec3::from(along).cross(up.into()),
    };
    samples.map(sample).collect()
}
