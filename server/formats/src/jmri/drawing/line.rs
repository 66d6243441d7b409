//! Draws a double line that winds to and fro in rows, with a station on its left for each location.
//!
//! ```text
//!                     /-- stubs: industries and engines
//!                   /------ yards, interchanges and staging ------\
//!                 /------------------ run-round --------------------\
//!   lead  -----/------------------------------------------------------\-----
//!   main  ---/----------------------------------------------------------\---
//! ```
//!
//! All shunting can be done from the lead, which is also the head shunt at either end. So the main stays clear.

use std::f64::consts::{FRAC_PI_6, PI};

use highball_protocol::{backdrop::Label, document::Piece};

use super::pen::{End, LEFT, Pen, RADIUS, RIGHT, TURNOUT_LENGTH};

/// What a run-round holds, and the lead between two stations.
const TRAIN_METRES: f64 = 400.0;
/// Between the main and the lead.
const SPACING: f64 = 8.0;
/// Plain track between a ladder and a siding's own edge, so that nothing on that edge fouls a turnout.
const CLEARANCE: f64 = 6.0;
/// Between a crossover and a ladder.
const LINK: f64 = 10.0;
const LEAST_TURN_RADIUS: f64 = 80.0;
const LABEL_SIZE: f64 = 14.0;

pub(super) struct Siding {
    pub(super) length: f64,
    pub(super) is_double_ended: bool,
}

pub(super) struct Station {
    pub(super) name: String,
    pub(super) sidings: Vec<Siding>,
}

pub(super) struct Drawing {
    pub(super) pieces: Vec<Piece>,
    pub(super) labels: Vec<Label>,
    /// For each station, the edge of each siding. Node A is the end at which a stub is entered.
    pub(super) edges: Vec<Vec<String>>,
}

pub(super) fn draw(stations: &[Station]) -> Drawing {
    let main = End::default();
    let mut line = Line { pen: Pen::default(), lead: main.moved(0.0, SPACING), main };
    let (mut labels, mut edges) = (Vec::new(), Vec::new());
    // Few stations to a row keep the whole from being a thin strip.
    let rows = Vec::from_iter(stations.chunks((stations.len() / 3).isqrt().max(1) + 1));
    let depth =
        |row: &[Station]| row.iter().map(|it| it.sidings.len() + 3).max().unwrap_or(0) as f64 * TURNOUT_LENGTH / 2.0;
    line.straight(TRAIN_METRES);
    for (number, row) in rows.iter().enumerate() {
        for (column, station) in row.iter().enumerate() {
            if column > 0 {
                line.straight(TRAIN_METRES);
            }
            labels.push(label(&station.name, &line.main, number % 2 == 1));
            edges.push(line.station(&station.sidings));
        }
        if let Some(next) = rows.get(number + 1) {
            // Stations are on the left, so a left turn has to go round those of both rows.
            let (side, between) = if number % 2 == 0 { (RIGHT, 0.0) } else { (LEFT, depth(row) + depth(next)) };
            line.straight(TRAIN_METRES / 4.0);
            line.turn(side, LEAST_TURN_RADIUS + between / 2.0);
            line.straight(TRAIN_METRES / 4.0);
        }
    }
    line.straight(TRAIN_METRES);
    Drawing { pieces: line.pen.pieces, labels, edges }
}

/// Across the line from its station, and reading along +x.
fn label(name: &str, start: &End, runs_back: bool) -> Label {
    let corner = if runs_back { start.moved(TRAIN_METRES, -LABEL_SIZE) } else { start.moved(100.0, -2.0 * LABEL_SIZE) };
    Label::new(name.to_owned(), corner.at.round().to_array(), 0.0, LABEL_SIZE)
}

/// The two ends are abreast between calls.
struct Line {
    pen: Pen,
    main: End,
    lead: End,
}

impl Line {
    fn straight(&mut self, length: f64) {
        (self.main, self.lead) = (self.pen.straight(&self.main, length), self.pen.straight(&self.lead, length));
    }

    fn turn(&mut self, side: f64, radius: f64) {
        for _ in 0..2 {
            self.main = self.pen.curve(&self.main, radius, side * PI / 2.0);
            self.lead = self.pen.curve(&self.lead, radius - side * SPACING, side * PI / 2.0);
        }
    }

    /// Leads from one line to the other, which is on that side.
    fn crossover(&mut self, side: f64) {
        let (from, to) = if side == LEFT { (&mut self.main, &mut self.lead) } else { (&mut self.lead, &mut self.main) };
        let between_curves = SPACING - 2.0 * RADIUS * (1.0 - libm::cos(FRAC_PI_6));
        let length = RADIUS + between_curves / libm::tan(FRAC_PI_6);
        let (facing, trailing) = (self.pen.turnout(from, side), self.pen.trailing_turnout(to, length, -side));
        self.pen.connect(&facing.curve, &trailing.curve);
        (*from, *to) = (self.pen.straight(&facing.straight, length - TURNOUT_LENGTH), trailing.toe);
    }

    /// Gives each siding's edge.
    fn station(&mut self, sidings: &[Siding]) -> Vec<String> {
        self.crossover(LEFT);
        self.straight(LINK);
        // The longest lie nearest to the line, where there is most room between the ladders.
        let mut order = Vec::from_iter(0..sidings.len());
        order.sort_by(|&a, &b| {
            let (a, b) = (&sidings[a], &sidings[b]);
            b.is_double_ended.cmp(&a.is_double_ended).then(b.length.total_cmp(&a.length))
        });
        let double_ended = sidings.iter().filter(|siding| siding.is_double_ended).count();

        let entry = self.pen.turnout(&self.lead, LEFT);
        let starts = self.pen.ladder(entry.curve, LEFT, sidings.len() + 1);
        let lengths = [TRAIN_METRES].into_iter().chain(order.iter().map(|&index| sidings[index].length));
        let spans =
            starts.iter().zip(lengths).map(|(start, length)| (self.lead.way_to(start), length + 2.0 * CLEARANCE));
        let (mut between_toes, mut reach) = (0.0_f64, 0.0_f64);
        for (place, (ladder, length)) in spans.enumerate() {
            reach = reach.max(ladder + length);
            if place <= double_ended {
                between_toes = between_toes.max(2.0 * ladder + length);
            }
        }
        let exit = self.pen.trailing_turnout(&entry.straight, between_toes - TURNOUT_LENGTH, LEFT);
        let ends = self.pen.ladder(exit.curve, RIGHT, double_ended + 1);
        self.pen.connect(&starts[0], &ends[0]);

        let mut edges = vec![String::new(); sidings.len()];
        for (place, (start, &index)) in starts.iter().zip([&0].into_iter().chain(&order)).enumerate().skip(1) {
            let clear = self.pen.straight(start, CLEARANCE);
            let end = self.pen.straight(&clear, sidings[index].length);
            edges[index] = self.pen.last_id();
            if let Some(far) = ends.get(place) {
                self.pen.connect(&end, far);
            }
        }
        (self.main, self.lead) = (self.pen.straight(&self.main, between_toes), exit.toe);
        self.straight(LINK);
        self.crossover(RIGHT);
        if reach > between_toes + LINK {
            self.straight(reach - between_toes);
        }
        edges
    }
}
