//! Where on the track one of a schedule's stops is, for one train.

use highball_protocol::{End, Problem, signalling::Stop};

use crate::{
    check::Within,
    movers::TrainId,
    railway::{Consist, Line, Railway},
    signalling::{goals::Goals, way::TrainBody},
    track::Place,
    units::Micrometres,
};

/// What is left between a train at its stop and the end of that edge, or of the track.
const SHORT_OF_END: Micrometres = Micrometres::metres(1);
/// The edges over which half a train is measured.
const EDGES_UNDER_TRAIN: usize = 10_000;

pub(super) struct Target {
    /// Where its leading buffer stops.
    pub(super) goals: Goals,
    /// The stop's own place, or the middle of each of a spot's lines.
    centres: Vec<Place>,
    /// A spot's.
    lines: Vec<Line>,
}

impl Target {
    /// In a spot, it may also stop beside the trains that are parked there.
    pub(super) fn new(
        railway: &Railway,
        consist: &Consist,
        stop: &Stop,
        is_parked: impl Fn(TrainId) -> bool,
    ) -> Result<Self, Problem> {
        let Some(spot) = &stop.spot else {
            let (centre, goals) = goals_on_edge(railway, consist, stop)?;
            return Ok(Self { goals: Goals::new(&railway.track, goals.into()), centres: vec![centre], lines: vec![] });
        };
        let lines = railway.room_in(railway.spots.find(spot).within("spot")?, consist.label(), consist.length)?;
        let free = railway.between_trains(&lines, consist.length, is_parked);
        let goals = lines.iter().chain(&free).flat_map(Line::both_ways).map(|line| line.head_of(consist.length));
        let centres = lines.iter().map(Line::middle).collect();
        Ok(Self { goals: Goals::new(&railway.track, goals.collect()), centres, lines })
    }

    pub(super) fn lies_under(&self, body: &TrainBody) -> bool {
        let is_under = |centre: &Place| {
            body.legs().any(|leg| leg.edge == centre.edge && (leg.part.low..=leg.part.high).contains(&centre.ess))
        };
        self.centres.iter().any(is_under)
    }

    /// Whether a whole train is within its spot.
    pub(super) fn holds(&self, body: &TrainBody) -> bool {
        self.lines.iter().any(|line| body.legs().all(|leg| line.holds(leg)))
    }
}

/// The stop's own place, and where the leading buffer stops on coming from node A and from node B.
fn goals_on_edge(railway: &Railway, consist: &Consist, stop: &Stop) -> Result<(Place, [Place; 2]), Problem> {
    let edge = railway.track.find_edge(&stop.edge).within("edge")?;
    let length = railway.track[edge].length;
    let field = if stop.ess.is_some() { "ess" } else { "around" };
    let named = |problem: Problem| Problem::new(problem.code, format!("a stop's {}", problem.detail)).within(field);
    let given = stop.ess.or(stop.around).map(|ess| railway.track[edge].check_ess(ess).map_err(named)).transpose()?;
    let ess = given.map_or(Micrometres(length.0 / 2), |ess| Micrometres::from_si(ess).min(length));
    let (centre, half) = (Place { edge, ess, is_a_to_b: true }, Micrometres(consist.length.0 / 2));
    let [from_a, from_b] = match given {
        Some(_) if stop.ess.is_none() => {
            return Ok((centre, [centre, centre.turned()].map(|from| place_beyond(railway, from, half))));
        }
        // A train has to come onto the edge to be at its stop.
        Some(_) => [ess.max(Micrometres(1)), ess.min(length - Micrometres(1))],
        None => {
            let centred = (ess + half).min(length - SHORT_OF_END).max(ess);
            [centred, length - centred]
        }
    };
    Ok((centre, [Place { ess: from_a, ..centre }, Place { ess: from_b, ..centre.turned() }]))
}

/// So far on by the main route of each turnout, or short of the end of the track.
fn place_beyond(railway: &Railway, mut place: Place, mut left: Micrometres) -> Place {
    for _ in 0..EDGES_UNDER_TRAIN {
        let (rest, exit) = (railway.track.rest_of_edge(place), railway.track.exits(place).first());
        let short_of_end = (rest.length() - SHORT_OF_END).max(Micrometres(1));
        match exit {
            Some(&exit) if left > rest.length() => (place, left) = (exit, left - rest.length()),
            Some(_) => return rest.first(left).tip(End::Front),
            None => return rest.first(left.min(short_of_end)).tip(End::Front),
        }
    }
    place
}
