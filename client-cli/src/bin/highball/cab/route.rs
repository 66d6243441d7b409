//! Where a train is heading. Frames name no edges, so its place is found from the geometry.

use glam::{DVec2, DVec3};
use highball_protocol::{Transformation, state::VehicleState};

use super::plan::{Access, Bounds, Plan, Way, on_map};

/// How far an axle may be from the line that is drawn for its edge, which cuts the corners of a curve.
const REACH: f64 = 5.0;
/// On a crossing, lying across an edge counts as this many metres from it.
const MISALIGNMENT: f64 = 10.0;
const LONGEST_ROUTE: usize = 2_000;

/// The front or the rear of a train.
#[derive(Clone, Copy)]
pub(super) struct End {
    axle: DVec3,
    /// A unit vector away from the train.
    pub(super) outwards: DVec3,
    overhang: f64,
}

impl End {
    /// The front and the rear of a train's vehicles, or of one of them, from their own axles.
    pub(super) fn both(vehicles: &[VehicleState], axles: &[Transformation]) -> Option<(Self, Self)> {
        Some((Self::new(vehicles.first()?, axles.iter(), 1.0)?, Self::new(vehicles.last()?, axles.iter().rev(), -1.0)?))
    }

    /// `axles` run inwards from this end. `sign` gives a train with one axle its direction.
    fn new<'a>(
        vehicle: &VehicleState,
        axles: impl Iterator<Item = &'a Transformation> + Clone,
        sign: f64,
    ) -> Option<Self> {
        let place = |number: usize| axles.clone().nth(number).map(|axle| on_map(axle.translation()));
        let (axle, forward) = (place(0)?, on_map(axles.clone().next()?.forward()));
        // An axle may be put in backwards, so its neighbour tells which way is out.
        let outwards = forward * place(1).map_or(sign, |next| forward.dot(axle - next).signum());
        let wheelbase = place(vehicle.wheelsets.len().saturating_sub(1))?.distance(axle);
        Some(Self { axle, outwards, overhang: (vehicle.length - wheelbase).max(0.0) / 2.0 })
    }

    pub(super) fn buffer(&self) -> DVec2 {
        (self.axle + self.outwards * self.overhang).truncate()
    }
}

/// The track ahead of a train: through the next switch, and up to the one after it.
#[derive(Default)]
pub(super) struct Route {
    /// What is left of the edge that the train is on.
    pub(super) first: Vec<DVec3>,
    pub(super) edges: Vec<usize>,
    /// Its place in the plan, and its distance from the train's buffer.
    pub(super) next_switch: Option<(usize, f64)>,
    /// The ways into that switch from this side, open or not.
    pub(super) ways_in: Vec<Way>,
    /// The place of the turntable that this end of the train is on.
    pub(super) turntable: Option<usize>,
    /// The distance to the end of the track, if the route gets there.
    pub(super) end_of_track: Option<f64>,
    /// The way that this end of the train is on, and the distance from its buffer to the far end of that.
    pub(super) start: Option<(Way, f64)>,
}

impl Route {
    pub(super) fn ahead(plan: &Plan, end: &End) -> Option<Self> {
        let (start, first) = locate(plan, end)?;
        let mut distance = first.array_windows().map(|[from, to]| from.distance(*to)).sum::<f64>() - end.overhang;
        let turntable = plan.edges[start.edge].switch.filter(|&place| plan.switches[place].is_turntable);
        let (mut route, mut way) =
            (Self { first, turntable, start: Some((start, distance)), ..Self::default() }, start);
        while route.edges.len() < LONGEST_ROUTE {
            let ways_on = plan.after(way);
            let Some(any) = ways_on.first() else {
                route.end_of_track = Some(distance.max(0.0));
                break;
            };
            match plan.edges[any.edge].switch {
                Some(_) if route.next_switch.is_some() => break,
                Some(switch) => {
                    (route.next_switch, route.ways_in) = (Some((switch, distance.max(0.0))), ways_on.to_vec())
                }
                None => {}
            }
            match ways_on.iter().find(|way| !plan.is_closed(**way)) {
                Some(&next) if way != start || route.edges.is_empty() => way = next,
                _ => break,
            }
            route.edges.push(way.edge);
            distance += plan.edges[way.edge].length;
        }
        Some(route)
    }
}

/// The way that this end of a train is on, and the points from its axle to the far end of that way.
fn locate(plan: &Plan, end: &End) -> Option<(Way, Vec<DVec3>)> {
    let nearby = Bounds::near(end.axle.truncate(), DVec2::splat(REACH));
    let edges =
        plan.edges.iter().enumerate().filter(|(_, edge)| edge.access != Access::Closed && edge.bounds.touches(&nearby));
    let segments = edges.flat_map(|(place, edge)| {
        edge.points.array_windows().enumerate().map(move |(segment, &[from, to])| {
            let along = (to - from).normalize_or_zero();
            let nearest = from + along * along.dot(end.axle - from).max(0.0).min(from.distance(to));
            let alignment = along.dot(end.outwards);
            let misfit = nearest.distance(end.axle) + (1.0 - alignment.abs()) * MISALIGNMENT;
            (misfit, Way { edge: place, a_to_b: alignment > 0.0 }, segment)
        })
    });
    let (_, way, segment) = segments.min_by(|one, other| one.0.total_cmp(&other.0))?;
    let (behind, beyond) = plan.edges[way.edge].points.split_at(segment + 1);
    let mut points = vec![end.axle];
    if way.a_to_b {
        points.extend(beyond);
    } else {
        points.extend(behind.iter().rev());
    }
    Some((way, points))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// `lead` runs east to the turnout `t`, whose routes go on to `main` and `siding`.
    fn fork(state: u32) -> Plan {
        let node = |id: &str, x: f64, z: f64, neighbour: Option<&str>| json!({ "objId": id, "position": [x, 0.0, z], "neighbour": neighbour });
        let edge = |id: &str, a: &str, b: &str, length: f64| json!({ "objId": id, "piece": "", "nodeA": a, "nodeB": b, "length": length });
        let track = json!({
            "nodes": [
                node("lead.A", 0.0, 0.0, None), node("lead.B", 100.0, 0.0, Some("t.A")),
                node("t.A", 100.0, 0.0, Some("lead.B")),
                node("t.B0", 130.0, 0.0, Some("main.A")), node("t.B1", 130.0, 8.0, Some("siding.A")),
                node("main.A", 130.0, 0.0, Some("t.B0")), node("main.B", 230.0, 0.0, None),
                node("siding.A", 130.0, 8.0, Some("t.B1")), node("siding.B", 180.0, 8.0, None),
            ],
            "edges": [
                edge("lead", "lead.A", "lead.B", 100.0), edge("t.0", "t.A", "t.B0", 30.0), edge("t.1", "t.A", "t.B1", 31.0),
                edge("main", "main.A", "main.B", 100.0), edge("siding", "siding.A", "siding.B", 50.0),
            ],
            "switches": [
                { "objId": "t.Switch", "piece": "t", "states": 2, "stateNames": ["a", "b"], "openEdges": [["t.0"], ["t.1"]] },
            ],
        });
        let mut plan = Plan::new(&serde_json::from_value(track).unwrap());
        plan.set_switches(&[("t.Switch".to_owned(), state)].into());
        plan
    }

    fn ahead(plan: &Plan, x: f64, outwards: DVec3) -> Route {
        Route::ahead(plan, &End { axle: DVec3::new(x, 0.0, 0.0), outwards, overhang: 2.0 }).unwrap()
    }

    #[test]
    fn the_route_goes_the_way_that_the_switch_lies() {
        let route = ahead(&fork(1), 40.0, DVec3::X);
        assert_eq!((route.edges, route.next_switch, route.end_of_track), (vec![2, 4], Some((0, 58.0)), Some(139.0)));
    }

    #[test]
    fn a_switch_behind_is_not_ahead() {
        let route = ahead(&fork(0), 40.0, DVec3::NEG_X);
        assert_eq!((route.next_switch, route.end_of_track), (None, Some(38.0)));
    }

    #[test]
    fn the_route_ends_at_a_switch_set_against_the_train() {
        let route = ahead(&fork(1), 150.0, DVec3::NEG_X);
        assert_eq!((route.edges, route.next_switch, route.end_of_track), (vec![], Some((0, 18.0)), None));
    }

    #[test]
    fn a_siding_behind_a_closed_route_is_cut_off() {
        let access: Vec<_> = fork(0).edges.iter().map(|edge| edge.access).collect();
        assert_eq!(access, [Access::Open, Access::Open, Access::Closed, Access::Open, Access::CutOff]);
    }
}
