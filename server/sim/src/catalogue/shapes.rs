//! The shapes that `extend` lays. Each is a row of sizes, and a function that draws a document's piece from them.

use std::f64::consts::{FRAC_PI_4, FRAC_PI_6, TAU};

use glam::DVec3;
use highball_protocol::{
    Code, Problem,
    building::{self, Extension},
    document::{Easement, Piece},
    limits, obj_id,
};

use super::{
    drawing::{BRIDGE_HEIGHT, Bend, LEFT, LevelPose, RIGHT, Sketch, USUAL_RADIUS, chain},
    junctions, paths,
};
use crate::{
    check::{self, Within},
    geometry::biarc,
    track::{PieceId, Track},
};

type Sizes = &'static [(&'static str, f64)];
type Draw = fn(&Sketch) -> Result<Piece, Problem>;

pub(crate) struct Shape {
    id: &'static str,
    description: &'static str,
    /// The sizes that it takes, each with its usual value.
    sizes: Sizes,
    /// Which way it bends, if that matters.
    side: f64,
    pub(crate) draw: Draw,
}

const LENGTH: (&str, f64) = ("length", USUAL_RADIUS / 2.0);
const RADIUS: (&str, f64) = ("radius", USUAL_RADIUS);
const ANGLE: (&str, f64) = ("angle", FRAC_PI_6);
const LEVEL: (&str, f64) = ("rise", 0.0);
const UPRIGHT: (&str, f64) = ("bank", 0.0);

const CURVE: Sizes = &[RADIUS, ANGLE, LEVEL, UPRIGHT];
const BANKED: Sizes = &[RADIUS, ANGLE, LEVEL, ("bank", 0.15)];
const HELIX: Sizes = &[RADIUS, ("angle", TAU), ("rise", BRIDGE_HEIGHT), UPRIGHT];
const EASEMENT: Sizes = &[LENGTH, RADIUS, LEVEL, UPRIGHT];
const CURVED: Sizes = &[RADIUS, ("angle", FRAC_PI_4)];

const fn shape(id: &'static str, description: &'static str, sizes: Sizes, side: f64, draw: Draw) -> Shape {
    Shape { id, description, sizes, side, draw }
}

const SHAPES: &[Shape] = &[
    shape("straight", "Straight", &[LENGTH, LEVEL], 0.0, |sketch| plain(sketch, Bend::straight(sketch.length))),
    shape("left", "Left curve", CURVE, LEFT, curve),
    shape("right", "Right curve", CURVE, RIGHT, curve),
    shape("turnoutLeft", "Left turnout", &[LENGTH, RADIUS], LEFT, junctions::turnout),
    shape("turnoutRight", "Right turnout", &[LENGTH, RADIUS], RIGHT, junctions::turnout),
    shape("wye", "Y turnout", &[("radius", 2.0 * USUAL_RADIUS), ("angle", FRAC_PI_6 / 2.0)], 0.0, junctions::wye),
    shape("curvedLeft", "Left curved turnout", CURVED, LEFT, junctions::curved),
    shape("curvedRight", "Right curved turnout", CURVED, RIGHT, junctions::curved),
    shape("threeWay", "Three-way turnout", &[LENGTH, RADIUS, ANGLE], 0.0, junctions::three_way),
    shape("crossing", "Crossing", &[LENGTH, ANGLE], 0.0, |sketch| junctions::diamond(sketch, 0)),
    shape("singleSlip", "Single slip", &[LENGTH, ANGLE], 0.0, |sketch| junctions::diamond(sketch, 1)),
    shape("doubleSlip", "Double slip", &[LENGTH, ANGLE], 0.0, |sketch| junctions::diamond(sketch, 2)),
    shape("turntable", "Turntable", &[("length", 26.0), ANGLE], 0.0, junctions::turntable),
    shape("ramp", "Ramp", &[("length", 60.0), ("rise", BRIDGE_HEIGHT)], 0.0, ramp),
    shape("helixLeft", "Left helix", HELIX, LEFT, curve),
    shape("helixRight", "Right helix", HELIX, RIGHT, curve),
    shape("bankedLeft", "Banked left curve", BANKED, LEFT, curve),
    shape("bankedRight", "Banked right curve", BANKED, RIGHT, curve),
    shape("easementLeft", "Left easement", EASEMENT, LEFT, easement),
    shape("easementRight", "Right easement", EASEMENT, RIGHT, easement),
    shape("loop", "Vertical loop", &[("radius", 15.0)], 0.0, paths::vertical_loop),
    shape("corkscrew", "Corkscrew", &[("length", 80.0)], 0.0, paths::corkscrew),
    shape(PATH, "Path through points", &[], 0.0, paths::path),
];
const PATH: &str = "path";

fn curve(sketch: &Sketch) -> Result<Piece, Problem> {
    plain(sketch, Bend::arc(sketch.radius, sketch.side * sketch.angle))
}

fn plain(sketch: &Sketch, bend: Bend) -> Result<Piece, Problem> {
    if !limits::PIECE_LENGTH.contains(&bend.length) {
        let (least, most) = limits::PIECE_LENGTH.into_inner();
        let detail = format!("a piece is from {least} to {most} m long, and this would be {:.3} m", bend.length);
        return Err(Problem::new(Code::OutOfRange, detail).within("angle"));
    }
    bend.check_gradient(sketch.rise).within("rise")?;
    Ok(sketch.start.piece(sketch.id, bend, sketch.rise, sketch.slopes))
}

fn ramp(&Sketch { id, start, length, rise, .. }: &Sketch) -> Result<Piece, Problem> {
    Bend::straight(length).check_gradient(rise).within("rise")?;
    let end = start.point(DVec3::new(length, rise, 0.0));
    Ok(chain(id, &biarc((start.position, start.forward()), (end, start.forward()))))
}

fn easement(&Sketch { id, start, side, length, radius, rise, slopes, .. }: &Sketch) -> Result<Piece, Problem> {
    check::in_range("length", length, *limits::PIECE_LENGTH.start()..=radius)?;
    Bend::straight(length).check_gradient(rise).within("rise")?;
    let along = start.forward() * length + DVec3::Y * rise;
    let end = start.point(DVec3::new(length, rise, -side * length * length / (6.0 * radius)));
    let mut easement = Easement::new(id, start.position.to_array(), along.normalize().to_array(), end.to_array());
    [easement.cross_slope_a, easement.cross_slope_b] = slopes;
    Ok(Piece::Easement(easement))
}

impl Shape {
    pub(crate) fn find(id: &str) -> Result<&'static Self, Problem> {
        SHAPES.iter().find(|shape| shape.id == id).ok_or_else(|| {
            let all = Vec::from_iter(SHAPES.iter().map(|shape| shape.id)).join(", ");
            Problem::new(Code::UnknownShape, format!("there is no shape \"{id}\"; the shapes are {all}"))
                .within("shape")
        })
    }

    /// At the origin. Its far end has the bank that was asked for.
    pub(crate) fn sketch<'a>(&self, id: &'a str, wanted: &'a Extension) -> Result<Sketch<'a>, Problem> {
        let not_taken = |name: &str| Problem::new(Code::BadField, format!("{} takes no {name}", self.id)).within(name);
        let size = |name: &str, given: Option<f64>, range| match self.sizes.iter().find(|(taken, _)| *taken == name) {
            Some(&(_, usual)) => check::in_range(name, given.unwrap_or(usual), range),
            None if given.is_some() => Err(not_taken(name)),
            None => Ok(0.0),
        };
        if self.id != PATH && (wanted.points.is_some() || wanted.sections.is_some()) {
            return Err(not_taken(if wanted.points.is_some() { "points" } else { "sections" }));
        }
        Ok(Sketch {
            id,
            description: self.description,
            start: LevelPose::default(),
            side: self.side,
            length: size("length", wanted.length, limits::PIECE_LENGTH)?,
            radius: size("radius", wanted.radius, limits::RADIUS)?,
            angle: size("angle", wanted.angle, 1e-4..=limits::HELIX_ANGLE)?,
            rise: size("rise", wanted.rise, -limits::COORDINATE..=limits::COORDINATE)?,
            slopes: [0.0, -self.side * size("bank", wanted.bank, -limits::BANK..=limits::BANK)?],
            points: wanted.points.as_deref(),
            sections: wanted.sections.as_deref(),
        })
    }

    /// The piece on a track of its own, from which its nodes can be read.
    pub(crate) fn sample(&self, sketch: &Sketch) -> Result<(Track, PieceId), Problem> {
        let mut track = Track::default();
        let (piece, _) = track.add((self.draw)(sketch)?)?;
        Ok((track, piece))
    }

    fn describe(&self) -> Result<building::Shape, Problem> {
        let mut usual = Extension::new(self.id);
        usual.points = (self.id == PATH).then(|| paths::EXAMPLE.to_vec());
        let (track, _) = self.sample(&self.sketch(self.id, &usual)?)?;
        let described = track.describe(true);
        let ends = described.nodes.iter().filter_map(|node| Some(obj_id::split(&node.obj_id)?.1.to_owned())).collect();
        let outline = described.edges.into_iter().filter_map(|edge| Some(edge.geometry?.track_coordinates)).collect();
        let sizes = self.sizes.iter().map(|&(name, usual)| (name.to_owned(), usual)).collect();
        Ok(building::Shape::new(self.id.to_owned(), self.description.to_owned(), sizes, ends, outline))
    }
}

/// Every shape, as clients see it.
pub fn catalogue() -> Vec<building::Shape> {
    SHAPES.iter().map(|shape| shape.describe().expect("a shape can be drawn with its usual sizes")).collect()
}
