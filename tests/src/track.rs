//! Lays track and builds trains for a layout document. Heading 0 is +x, and it grows in a left turn.

use std::f64::consts::{FRAC_PI_6, PI, TAU};

use serde_json::{Value, json};

pub const TURNOUT_RADIUS: f64 = 60.0;
pub const TURNOUT_LENGTH: f64 = 40.0;

/// An open end, looking out of the track.
#[derive(Clone, Debug, Default)]
pub struct End {
    pub x: f64,
    pub z: f64,
    pub heading: f64,
    pub node: Option<String>,
}

impl End {
    pub fn at(x: f64, z: f64, heading: f64) -> Self {
        Self { x, z, heading, node: None }
    }

    pub fn point(&self) -> [f64; 3] {
        [self.x, 0.0, self.z]
    }

    pub fn ahead(&self, length: f64) -> Self {
        Self::at(self.x + length * self.heading.cos(), self.z - length * self.heading.sin(), self.heading)
    }

    pub fn round(&self, radius: f64, angle: f64) -> Self {
        let chord =
            Self::at(self.x, self.z, self.heading + angle / 2.0).ahead(2.0 * radius * (angle.abs() / 2.0).sin());
        Self { heading: self.heading + angle, ..chord }
    }

    pub fn named(self, node: impl Into<String>) -> Self {
        Self { node: Some(node.into()), ..self }
    }
}

/// Pieces, as JSON that a test is free to spoil.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub pieces: Vec<Value>,
}

impl Plan {
    /// One straight, `s1`, from the origin along +x.
    pub fn line(length: f64) -> Self {
        let mut plan = Self::default();
        plan.straight("s1", &End::default(), length);
        plan
    }

    /// `s1`, the left turnout `t1`, then `main` and `branch`; each straight is 100 m.
    pub fn fork() -> Self {
        let mut plan = Self::default();
        let points = plan.straight("s1", &End::default(), 100.0);
        let [main, branch] = plan.turnout("t1", &points, "Left");
        plan.straight("main", &main, 100.0);
        plan.straight("branch", &branch, 100.0);
        plan
    }

    /// Straights with these ids and lengths, from the origin along +x.
    pub fn chain(straights: &[(&str, f64)]) -> Self {
        let mut plan = Self::default();
        straights.iter().fold(End::default(), |end, &(id, length)| plan.straight(id, &end, length));
        plan
    }

    /// `r0` to `r7`.
    pub fn circle(radius: f64) -> Self {
        let mut plan = Self::default();
        plan.ring("r", &End::default(), radius);
        plan
    }

    pub fn document(&self, trains: &[Value]) -> Value {
        json!({ "version": 1, "pieces": self.pieces, "trains": trains })
    }

    pub fn piece(&mut self, id: &str) -> &mut Value {
        self.pieces.iter_mut().rfind(|piece| piece["objId"] == id).unwrap()
    }

    fn add(&mut self, id: &str, start: &End, mut piece: Value) {
        (piece["objId"], piece["vectorA"], piece["neighbourA"]) = (json!(id), json!(start.point()), json!(start.node));
        self.pieces.push(piece);
    }

    pub fn straight(&mut self, id: &str, start: &End, length: f64) -> End {
        let end = start.ahead(length);
        self.add(id, start, json!({ "type": "section", "vectorB": end.point() }));
        end.named(format!("{id}.B"))
    }

    /// A positive angle turns left.
    pub fn curve(&mut self, id: &str, start: &End, radius: f64, angle: f64) -> End {
        let (middle, end) = (start.round(radius, angle / 2.0), start.round(radius, angle));
        self.add(id, start, json!({ "type": "section", "vectorI": middle.point(), "vectorB": end.point() }));
        end.named(format!("{id}.B"))
    }

    /// `side` is `Left` or `Right`. Gives the ends B0 and B1.
    pub fn turnout(&mut self, id: &str, start: &End, side: &str) -> [End; 2] {
        let b0 = start.ahead(TURNOUT_LENGTH);
        let b1 = start.round(TURNOUT_RADIUS, if side == "Left" { FRAC_PI_6 } else { -FRAC_PI_6 });
        self.add(id, start, json!({ "type": format!("turnout{side}"), "vectorB0": b0.point(), "R": TURNOUT_RADIUS }));
        [b0.named(format!("{id}.B0")), b1.named(format!("{id}.B1"))]
    }

    /// A left turnout whose legs end only 2 m apart.
    pub fn short_turnout(&mut self, id: &str, start: &End) -> [End; 2] {
        let (b0, b1) = (start.ahead(7.5), start.round(15.0, FRAC_PI_6));
        self.add(id, start, json!({ "type": "turnoutLeft", "vectorB0": b0.point(), "R": 15 }));
        [b0.named(format!("{id}.B0")), b1.named(format!("{id}.B1"))]
    }

    /// Two 20 m routes that cross at right angles: `id.main` from A to B, and `id.across` from C, on the right, to D.
    /// Gives the ends B, C and D.
    pub fn crossing(&mut self, id: &str, start: &End) -> [End; 3] {
        let middle = start.ahead(10.0);
        let out = |turn: f64, name| {
            End { heading: start.heading + turn, ..middle.clone() }.ahead(10.0).named(format!("{id}.{name}"))
        };
        let ends = [out(0.0, "B"), out(-PI / 2.0, "C"), out(PI / 2.0, "D")];
        let mut nodes = vec![json!({ "name": "A", "position": start.point(), "neighbour": start.node })];
        nodes.extend(
            ["B", "C", "D"].iter().zip(&ends).map(|(name, end)| json!({ "name": name, "position": end.point() })),
        );
        let edges =
            json!([{ "name": "main", "nodeA": "A", "nodeB": "B" }, { "name": "across", "nodeA": "C", "nodeB": "D" }]);
        self.pieces.push(json!({ "objId": id, "type": "general", "nodes": nodes, "edges": edges }));
        ends
    }

    /// `end` is that of a section or a turnout.
    pub fn join(&mut self, end: &End, node: &str) {
        let (piece, name) = end.node.as_ref().unwrap().split_once('.').unwrap();
        self.piece(piece)[format!("neighbour{name}")] = json!(node);
    }

    /// A circle of the pieces `name0` to `name7`, turning left.
    pub fn ring(&mut self, name: &str, start: &End, radius: f64) {
        let end =
            (0..8).fold(start.clone(), |end, index| self.curve(&format!("{name}{index}"), &end, radius, TAU / 8.0));
        self.join(&end, &format!("{name}0.A"));
    }

    /// The turnouts `nameW` and `nameE`, with `nameMain` and, to its left, `nameSide` of this length between them.
    pub fn passing_loop(&mut self, name: &str, start: &End, length: f64) -> End {
        let [main, side] = self.turnout(&format!("{name}W"), start, "Left");
        let side = self.curve(&format!("{name}In"), &side, TURNOUT_RADIUS, -FRAC_PI_6);
        let side = self.straight(&format!("{name}Side"), &side, length);
        let side = self.curve(&format!("{name}Out"), &side, TURNOUT_RADIUS, -FRAC_PI_6);
        let span = length + 2.0 * TURNOUT_RADIUS;
        let main = self.straight(&format!("{name}Main"), &main, span - 2.0 * TURNOUT_LENGTH);
        let far = start.ahead(span);
        self.turnout(&format!("{name}E"), &End::at(far.x, far.z, far.heading + PI), "Right");
        self.join(&main, &format!("{name}E.B0"));
        self.join(&side, &format!("{name}E.B1"));
        far.named(format!("{name}E.A"))
    }

    /// A turnout whose B0 leads round to its own B1. Gives the length from its node A back to its node A.
    pub fn reversing_loop(&mut self, name: &str, start: &End) -> f64 {
        // Both legs are tangents to the loop, from the point where the turnout's two directions meet.
        let (apex, tangent) = (TURNOUT_RADIUS * (FRAC_PI_6 / 2.0).tan(), TURNOUT_RADIUS / (FRAC_PI_6 / 2.0).tan());
        let [end, _] = self.turnout(name, start, "Left");
        let end = self.straight(&format!("{name}Out"), &end, apex + tangent - TURNOUT_LENGTH);
        let end = self.curve(&format!("{name}Round"), &end, TURNOUT_RADIUS, PI + FRAC_PI_6);
        let end = self.straight(&format!("{name}Back"), &end, tangent - apex);
        self.join(&end, &format!("{name}.B1"));
        2.0 * tangent + TURNOUT_RADIUS * (PI + 2.0 * FRAC_PI_6)
    }
}

/// Vehicles `id1`, `id2`, ... of 12 m, with an axle 2 m from each buffer. The first is powered. It faces node B, runs at
/// up to 30 m/s, and gains or loses 5 m/s in a second.
pub fn train(id: &str, edge: &str, ess: f64, vehicles: usize) -> Value {
    let vehicle = |number: usize| json!({ "id": format!("{id}{number}"), "length": 12, "powered": number == 1, "axles": [{ "offset": 2 }, { "offset": 10 }] });
    let vehicles: Vec<_> = (1..=vehicles).map(vehicle).collect();
    json!({ "id": id, "edge": edge, "ess": ess, "vehicles": vehicles, "maxSpeed": 30, "acceleration": 5, "braking": 5 })
}

/// An object with some fields changed.
pub fn with(mut object: Value, changes: Value) -> Value {
    object.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    object
}

/// The same train, facing node A.
pub fn facing_a(train: Value) -> Value {
    with(train, json!({ "isAtoB": false }))
}
