//! An instance of a track prototype, and the piece that it makes where Transforms put it.

use std::f64::consts::FRAC_PI_6;

use glam::DVec3;
use highball_protocol::{
    Problem,
    document::{Arc, General, GeneralEdge, GeneralNode, Piece, Section, SwitchState, Turnout},
    limits::NAME_LENGTH,
};

use super::placement::Placement;
use crate::{
    report::Report,
    xml::{Tag, fault, numbers},
};

/// A unit vector that has moved less than this has only been rounded.
const UNMOVED: f64 = 1e-9;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Prototype {
    Section,
    TurnoutLeft,
    TurnoutRight,
}

impl Prototype {
    pub(super) fn named(name: &str) -> Option<Self> {
        match name {
            "SrrTrackSectionA" => Some(Self::Section),
            "SrrTurnoutLeftA" => Some(Self::TurnoutLeft),
            "SrrTurnoutRightA" => Some(Self::TurnoutRight),
            _ => None,
        }
    }

    /// The fields that name its nodes' neighbours, in the order of the nodes.
    fn neighbours(self) -> &'static [&'static str] {
        match self {
            Self::Section => &["neighbourA", "neighbourB"],
            Self::TurnoutLeft | Self::TurnoutRight => &["neighbourA", "neighbourB0", "neighbourB1"],
        }
    }

    fn required(self) -> &'static [&'static str] {
        match self {
            Self::Section => &["objId", "vectorA", "vectorB"],
            Self::TurnoutLeft | Self::TurnoutRight => &["objId", "vectorA", "vectorB0", "R"],
        }
    }

    fn optional(self) -> &'static [&'static str] {
        if self == Self::Section { &["vectorI", "normalA", "normalB", "trackElementLength"] } else { &[] }
    }
}

enum Value {
    Text(String),
    Number(f64),
    Vector(DVec3),
    /// It has been reported.
    Faulty,
}

impl Value {
    fn read(field: &str, value: &str, line: usize) -> Result<Self, Problem> {
        if field.starts_with("vector") || field.starts_with("normal") {
            numbers(field, value, line).map(|vector| Self::Vector(DVec3::from_array(vector)))
        } else if field != "objId" && !field.starts_with("neighbour") {
            numbers(field, value, line).map(|[number]| Self::Number(number))
        } else if value.len() > NAME_LENGTH {
            // The layout has a tighter rule for ids. This one keeps each USE from copying a huge one.
            Err(fault(line, format!("{field} is too long for an id")))
        } else if value.contains(char::is_control) {
            // A problem would show such an id escaped, and its line could not then be found.
            Err(fault(line, format!("{field} has a control character")))
        } else {
            // Authors often quote an SFString as they must an MFString.
            Ok(Self::Text(value.trim().trim_matches('"').to_owned()))
        }
    }
}

pub(super) struct Instance {
    prototype: Prototype,
    pub(super) line: usize,
    fields: Vec<(&'static str, Value)>,
}

impl Instance {
    pub(super) fn new(prototype: Prototype, line: usize) -> Self {
        Self { prototype, line, fields: Vec::new() }
    }

    /// Takes in a `fieldValue`.
    pub(super) fn set(&mut self, tag: &Tag, report: &mut Report) -> Result<(), Problem> {
        let name = tag.attribute("name")?.ok_or_else(|| fault(tag.line, "expected a name on this fieldValue"))?;
        let known = [self.prototype.required(), self.prototype.optional(), self.prototype.neighbours()];
        let Some(&field) = known.into_iter().flatten().find(|&&field| field == name) else {
            report.left_out(&format!("\"{name}\" fields of track"), tag.line);
            return Ok(());
        };
        if self.value(field).is_some() {
            return Err(fault(tag.line, format!("{field} is given twice")));
        }
        let read = || Value::read(field, &tag.attribute("value")?.unwrap_or_default(), tag.line);
        self.fields.push((field, read().map_err(|problem| report.fault(problem)).unwrap_or(Value::Faulty)));
        Ok(())
    }

    /// The prototypes' defaults are not published, so none is guessed.
    pub(super) fn check(&self, report: &mut Report) {
        for field in self.prototype.required().iter().filter(|field| self.value(field).is_none()) {
            report.fault(fault(self.line, format!("expected a fieldValue named {field} in this ProtoInstance")));
        }
    }

    pub(super) fn obj_id(&self) -> &str {
        self.text("objId").unwrap_or_default()
    }

    /// In the order of the piece's nodes.
    pub(super) fn neighbours(&self) -> impl Iterator<Item = Option<&str>> {
        self.prototype.neighbours().iter().map(|field| self.text(field))
    }

    /// The piece, joined to nothing.
    pub(super) fn piece(&self, obj_id: &str, at: &Placement) -> Piece {
        match self.prototype {
            Prototype::Section => self.section(obj_id, at),
            Prototype::TurnoutLeft => self.turnout(obj_id, at, -1.0, Piece::TurnoutLeft),
            Prototype::TurnoutRight => self.turnout(obj_id, at, 1.0, Piece::TurnoutRight),
        }
    }

    fn section(&self, obj_id: &str, at: &Placement) -> Piece {
        let [a, b] = ["vectorA", "vectorB"].map(|field| at.point(self.vector(field).unwrap_or_default()));
        let tilted_up = (!at.direction(DVec3::Y).abs_diff_eq(DVec3::Y, UNMOVED)).then_some(DVec3::Y);
        let normal = |field| self.vector(field).or(tilted_up).map(|normal| at.direction(normal).into());
        let mut section = Section::new(obj_id, a, b);
        section.vector_i = self.vector("vectorI").map(|point| at.point(point));
        (section.normal_a, section.normal_b) = (normal("normalA"), normal("normalB"));
        section.track_element_length = self.number("trackElementLength").map(|length| length * at.scale);
        Piece::Section(section)
    }

    /// `side` is 1 for right. A document's turnout cannot lean sideways, so one that does is spelt out as a general piece.
    fn turnout(&self, obj_id: &str, at: &Placement, side: f64, upright: fn(Turnout) -> Piece) -> Piece {
        let [a, b0] = ["vectorA", "vectorB0"].map(|field| self.vector(field).unwrap_or_default());
        let radius = self.number("R").unwrap_or_default();
        let along = (b0 - a).normalize_or_zero();
        let right = along.cross(DVec3::Y).normalize_or_zero();
        let up = at.direction(right.cross(along));
        // The layout is left to refuse a bad radius.
        if radius <= 0.0 || (at.direction(right).y.abs() < UNMOVED && up.y >= 0.0) {
            return upright(Turnout::new(obj_id, at.point(a), at.point(b0), radius * at.scale));
        }
        let curve = |angle| at.point(a + (along * libm::sin(angle) + right * side * (1.0 - libm::cos(angle))) * radius);
        let ends = [("A", at.point(a)), ("B0", at.point(b0)), ("B1", curve(FRAC_PI_6))];
        let edge = |name: &str, middle, (node, end)| {
            let (mut edge, mut arc) = (GeneralEdge::new(name, "A", node), Arc::new(middle, end));
            (arc.normal_a, arc.normal_b) = (Some(up.into()), Some(up.into()));
            edge.arcs.push(arc);
            edge
        };
        let edges = vec![edge("0", None, ends[1]), edge("1", Some(curve(FRAC_PI_6 / 2.0)), ends[2])];
        let mut piece = General::new(obj_id, ends.map(|(name, end)| GeneralNode::new(name, end)).into(), edges);
        for (edge, name) in [("0", "straight"), ("1", "curve")] {
            let mut state = SwitchState::new(vec![edge.to_owned()]);
            state.name = Some(name.to_owned());
            piece.states.push(state);
        }
        Piece::General(piece)
    }

    fn value(&self, field: &str) -> Option<&Value> {
        self.fields.iter().find(|(name, _)| *name == field).map(|(_, value)| value)
    }

    fn text(&self, field: &str) -> Option<&str> {
        if let Value::Text(text) = self.value(field)? { (!text.is_empty()).then_some(text) } else { None }
    }

    fn number(&self, field: &str) -> Option<f64> {
        if let Value::Number(number) = self.value(field)? { Some(*number) } else { None }
    }

    fn vector(&self, field: &str) -> Option<DVec3> {
        if let Value::Vector(vector) = self.value(field)? { Some(*vector) } else { None }
    }
}
