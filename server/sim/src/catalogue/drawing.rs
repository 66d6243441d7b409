//! What track is drawn from, and the pieces that straights and arcs make.

use std::f64::consts::PI;

use glam::{DQuat, DVec3};
use highball_protocol::{
    Code, Problem,
    document::{General, GeneralEdge, GeneralNode, Helix, PathSection, Piece, Section, SwitchState},
    limits,
};
use libm::{atan2, sin, sincos};

use crate::geometry::{Sample, Span, level_frame, spirals};

/// The radius of the catalogue's curves and turnouts.
pub(crate) const USUAL_RADIUS: f64 = 40.0;
/// How far one track is lifted to pass over another.
pub(crate) const BRIDGE_HEIGHT: f64 = 6.0;
pub(crate) const LEFT: f64 = 1.0;
pub(crate) const RIGHT: f64 = -1.0;

/// What a shape is drawn from. A size that it does not take is 0.
pub(crate) struct Sketch<'a> {
    pub(crate) id: &'a str,
    pub(crate) description: &'static str,
    /// Of node A.
    pub(crate) start: LevelPose,
    pub(crate) side: f64,
    pub(crate) length: f64,
    pub(crate) radius: f64,
    pub(crate) angle: f64,
    pub(crate) rise: f64,
    /// The cross slopes at A and at B.
    pub(crate) slopes: [f64; 2],
    pub(crate) points: Option<&'a [[f64; 3]]>,
    pub(crate) sections: Option<&'a [PathSection]>,
}

/// A point, and a level direction: 0 is +x, and it grows to the left.
#[derive(Clone, Copy, Default)]
pub(crate) struct LevelPose {
    pub(crate) position: DVec3,
    pub(crate) heading: f64,
}

/// A straight or an arc, seen from above. A positive curvature turns left.
#[derive(Clone, Copy)]
pub(crate) struct Bend {
    pub(crate) curvature: f64,
    pub(crate) length: f64,
}

impl Bend {
    pub(crate) fn straight(length: f64) -> Self {
        Self { curvature: 0.0, length }
    }

    /// A positive angle turns left.
    pub(crate) fn arc(radius: f64, angle: f64) -> Self {
        Self { curvature: angle.signum() / radius, length: radius * angle.abs() }
    }

    pub(crate) fn angle(self) -> f64 {
        self.curvature * self.length
    }

    pub(crate) fn check_gradient(self, rise: f64) -> Result<(), Problem> {
        if rise.abs() <= limits::GRADIENT * self.length {
            return Ok(());
        }
        let (rise, length, most) = (rise.abs(), self.length, limits::GRADIENT * 100.0);
        Err(unsuitable(format!("{rise:.2} m up or down in {length:.1} m is too steep; {most}% is the most")))
    }
}

impl From<Sample> for LevelPose {
    fn from(Sample { position, along, .. }: Sample) -> Self {
        Self { position, heading: -atan2(along.z, along.x) }
    }
}

impl LevelPose {
    /// A point that is given as so far ahead, up and to the right.
    pub(crate) fn point(self, local: DVec3) -> DVec3 {
        self.position + DQuat::from_rotation_y(self.heading) * local
    }

    pub(crate) fn forward(self) -> DVec3 {
        let (sin, cos) = sincos(self.heading);
        DVec3::new(cos, 0.0, -sin)
    }

    pub(crate) fn turned(self, angle: f64) -> Self {
        Self { heading: self.heading + angle, ..self }
    }

    pub(crate) fn raised(self, rise: f64) -> Self {
        Self { position: self.position + DVec3::Y * rise, ..self }
    }

    pub(crate) fn after(self, bend: Bend) -> Self {
        let half = bend.angle() / 2.0;
        let chord = if bend.curvature == 0.0 { bend.length } else { 2.0 * sin(half) / bend.curvature };
        Self { position: self.position + self.turned(half).forward() * chord, heading: self.heading + 2.0 * half }
    }

    /// Where a piece starts if its point `local`, as it is when it starts at the origin, is to be here.
    pub(crate) fn origin_for(self, local: Self) -> Self {
        let turned = self.turned(-local.heading);
        Self { position: turned.point(-local.position), ..turned }
    }

    /// Plain track from here, at an even gradient, and with a cross slope that changes evenly.
    pub(crate) fn piece(self, id: &str, bend: Bend, rise: f64, slopes: [f64; 2]) -> Piece {
        let is_straight = bend.curvature == 0.0;
        // Three points give a poor circle when its ends are close, and a tilted one is no even climb.
        if !is_straight && (rise != 0.0 || bend.angle().abs() > 1.5 * PI) {
            return Piece::Helix(self.helix(id, bend, rise, slopes));
        }
        let (middle, end) = (self.after(Bend { length: bend.length / 2.0, ..bend }), self.after(bend).raised(rise));
        let mut section = Section::new(id, self.position.to_array(), end.position.to_array());
        section.vector_i = (!is_straight).then(|| middle.position.to_array());
        [section.normal_a, section.normal_b] = [(self, slopes[0]), (end, slopes[1])].map(|(pose, slope)| {
            let (up, right) = level_frame((pose.forward() * bend.length + DVec3::Y * rise).normalize());
            let (sin, cos) = sincos(slope);
            (slope.abs() > 1e-9).then(|| (up * cos + right * sin).to_array())
        });
        Piece::Section(section)
    }

    fn helix(self, id: &str, bend: Bend, rise: f64, slopes: [f64; 2]) -> Helix {
        let centre = self.point(DVec3::NEG_Z / bend.curvature);
        let mut helix = Helix::new(id, self.position.to_array(), centre.to_array(), bend.angle(), rise);
        [helix.cross_slope_a, helix.cross_slope_b] = slopes;
        helix
    }

    /// The same track as spans, for one edge of a general piece. A straight is not banked.
    pub(crate) fn spans(self, bend: Bend, rise: f64, slopes: [f64; 2]) -> Result<Vec<Span>, Problem> {
        let end = self.after(bend).raised(rise).position;
        if bend.angle().abs() < 1e-4 {
            Ok(vec![Span::through(self.position, None, end)?])
        } else if rise == 0.0 && slopes == [0.0; 2] {
            Ok(vec![Span::towards(self.position, self.forward(), end)])
        } else {
            spirals::helix(&self.helix("", bend, rise, slopes))
        }
    }
}

/// Puts a general piece together. Its edges are named by their numbers.
pub(crate) struct GeneralBuilder(pub(crate) General);

impl GeneralBuilder {
    pub(crate) fn new(id: &str, description: Option<&str>) -> Self {
        let mut piece = General::new(id, Vec::new(), Vec::new());
        piece.description = description.map(str::to_owned);
        Self(piece)
    }

    /// Adds an edge of one span or more between two nodes. Each node is made when it is first named.
    pub(crate) fn edge(mut self, names: [&str; 2], spans: &[Span]) -> Self {
        let ends = [spans[0].ends()[0], spans[spans.len() - 1].ends()[1]];
        for (name, end) in names.into_iter().zip(ends) {
            if self.0.nodes.iter().all(|node| node.name != name) {
                self.0.nodes.push(GeneralNode::new(name, end.position.to_array()));
            }
        }
        let mut edge = GeneralEdge::new(self.0.edges.len().to_string(), names[0], names[1]);
        edge.arcs = spans.iter().map(Span::definition).collect();
        self.0.edges.push(edge);
        self
    }

    pub(crate) fn state(mut self, name: &str, edges: &[usize]) -> Self {
        let mut state = SwitchState::new(edges.iter().map(usize::to_string).collect());
        state.name = Some(name.to_owned());
        self.0.states.push(state);
        self
    }

    pub(crate) fn finish(self) -> Piece {
        Piece::General(self.0)
    }
}

/// One span or more as plain track.
pub(crate) fn chain(id: &str, spans: &[Span]) -> Piece {
    let [only] = spans else { return GeneralBuilder::new(id, None).edge(["A", "B"], spans).finish() };
    let arc = only.definition();
    let mut section = Section::new(id, only.ends()[0].position.to_array(), arc.vector_b);
    (section.vector_i, section.normal_a, section.normal_b) = (arc.vector_i, arc.normal_a, arc.normal_b);
    Piece::Section(section)
}

pub(crate) fn unsuitable(detail: impl AsRef<str>) -> Problem {
    Problem::new(Code::TrackUnsuitable, detail)
}
