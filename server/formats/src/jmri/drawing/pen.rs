//! Lays level track piece by piece, each from an open end.

use std::f64::consts::{FRAC_PI_6, PI};

use glam::DVec2;
use highball_protocol::document::{Piece, Section, Turnout};

pub(super) const RADIUS: f64 = 24.0;
/// Of a turnout's straight. In a ladder, that puts tracks 7 m apart.
pub(super) const TURNOUT_LENGTH: f64 = 14.0;

pub(super) const LEFT: f64 = 1.0;
pub(super) const RIGHT: f64 = -1.0;

/// Where the next piece starts.
#[derive(Clone, Default)]
pub(super) struct End {
    /// As x and z.
    pub(super) at: DVec2,
    /// 0 is along +x, and it grows to the left.
    pub(super) heading: f64,
    /// The node that is there, if any.
    node: Option<String>,
}

impl End {
    pub(super) fn along(&self) -> DVec2 {
        DVec2::new(libm::cos(self.heading), -libm::sin(self.heading))
    }

    /// A place with no track, so far ahead and so far to the left.
    pub(super) fn moved(&self, ahead: f64, left: f64) -> Self {
        let at = self.at + self.along() * ahead - self.along().perp() * left;
        Self { at, heading: self.heading, node: None }
    }

    pub(super) fn reversed(self) -> Self {
        Self { heading: self.heading + PI, ..self }
    }

    /// How far ahead of this the other is.
    pub(super) fn way_to(&self, other: &Self) -> f64 {
        (other.at - self.at).dot(self.along())
    }

    fn turned(&self, radius: f64, angle: f64) -> Self {
        let left = radius * (1.0 - libm::cos(angle)) * angle.signum();
        Self { heading: self.heading + angle, ..self.moved(radius * libm::sin(angle.abs()), left) }
    }

    fn named(self, piece: &str, node: &str) -> Self {
        Self { node: Some(format!("{piece}.{node}")), ..self }
    }

    /// To the micrometre, which keeps a document readable.
    fn vector(&self) -> [f64; 3] {
        [self.at.x, 0.0, self.at.y].map(|metres| (metres * 1e6).round() / 1e6)
    }
}

/// A turnout's three ends, each pointing away from it.
pub(super) struct Legs {
    pub(super) toe: End,
    pub(super) straight: End,
    pub(super) curve: End,
}

#[derive(Default)]
pub(super) struct Pen {
    pub(super) pieces: Vec<Piece>,
}

impl Pen {
    /// That of the piece that was laid last.
    pub(super) fn last_id(&self) -> String {
        self.pieces.last().map(|piece| piece.obj_id().to_owned()).unwrap_or_default()
    }

    fn section(&mut self, from: &End, by: Option<&End>, to: End) -> End {
        let id = format!("s{}", self.pieces.len() + 1);
        let mut section = Section::new(&id, from.vector(), to.vector());
        section.vector_i = by.map(End::vector);
        (section.neighbour_a, section.neighbour_b) = (from.node.clone(), to.node.clone());
        self.pieces.push(Piece::Section(section));
        to.named(&id, "B")
    }

    pub(super) fn straight(&mut self, from: &End, length: f64) -> End {
        self.section(from, None, from.moved(length, 0.0))
    }

    /// A positive angle turns left.
    pub(super) fn curve(&mut self, from: &End, radius: f64, angle: f64) -> End {
        self.section(from, Some(&from.turned(radius, angle / 2.0)), from.turned(radius, angle))
    }

    /// Joins two ends that face each other with a straight.
    pub(super) fn connect(&mut self, from: &End, to: &End) {
        self.section(from, None, to.clone());
    }

    pub(super) fn turnout(&mut self, toe: &End, side: f64) -> Legs {
        let (id, straight) = (format!("t{}", self.pieces.len() + 1), toe.moved(TURNOUT_LENGTH, 0.0));
        let mut turnout = Turnout::new(&id, toe.vector(), straight.vector(), RADIUS);
        turnout.neighbour_a = toe.node.clone();
        self.pieces.push(if side == LEFT { Piece::TurnoutLeft(turnout) } else { Piece::TurnoutRight(turnout) });
        Legs {
            toe: toe.clone().reversed().named(&id, "A"),
            straight: straight.named(&id, "B0"),
            curve: toe.turned(RADIUS, side * FRAC_PI_6).named(&id, "B1"),
        }
    }

    /// Carries a line on into a trailing turnout, whose toe is so far ahead. `side` is that of its curve, seen along the line.
    pub(super) fn trailing_turnout(&mut self, line: &End, ahead: f64, side: f64) -> Legs {
        let legs = self.turnout(&line.moved(ahead, 0.0).reversed(), -side);
        self.connect(line, &legs.straight);
        Legs { toe: End { heading: line.heading, ..legs.toe }, ..legs }
    }

    /// The starts of `count` parallel tracks, from the curve of a turnout that bends to `side`.
    pub(super) fn ladder(&mut self, mut lead: End, side: f64, count: usize) -> Vec<End> {
        let mut starts = Vec::new();
        for _ in 1..count {
            let legs = self.turnout(&lead, -side);
            starts.push(legs.curve);
            lead = legs.straight;
        }
        starts.push(self.curve(&lead, RADIUS, -side * FRAC_PI_6));
        starts
    }
}
