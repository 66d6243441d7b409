//! Makes up commands of every kind, most of which make sense on the world as it is.

use std::sync::LazyLock;

use highball_protocol::{
    Command,
    building::Shape,
    state::State,
    track::{Edge, Track},
};
use highball_sim::{Detail, World};
use highball_tests::track::with;
use serde_json::{Value, json};
use utoipa::PartialSchema;

use super::rng::Rng;

static SHAPES: LazyLock<Vec<Shape>> = LazyLock::new(highball_sim::catalogue);

/// Every command's `type`, from the protocol's own description. A new one fails the simulator until it is made up below.
pub(super) fn kinds() -> Vec<String> {
    let schema = json!(Command::schema());
    let kind = |variant: &Value| {
        let mut parts = variant["allOf"].as_array().into_iter().flatten().chain([variant]);
        parts.find_map(|part| part["properties"]["type"]["enum"][0].as_str()).unwrap().to_owned()
    };
    schema["oneOf"].as_array().unwrap().iter().map(kind).collect()
}

/// Each kind as often as one run is to use it. Every run leaves some out and favours others, so that no kind always undoes
/// the work of another.
pub(super) fn weighted_kinds(rng: &mut Rng) -> Vec<String> {
    let mut weighted_kinds = Vec::new();
    for kind in kinds() {
        let weight = match kind.as_str() {
            "resume" => 16,
            "takeJob" | "releaseJob" | "placeCar" | "startRace" | "endRace" => 10,
            "throttle" => 24 * rng.one_of([1, 1, 4]),
            "clear" | "pause" | "stopAll" | "removeSignals" => rng.one_of([0, 1, 2]),
            "extend" | "placeTrain" | "autopilot" | "toggle" | "couple" | "undo" => 10 * rng.one_of([0, 1, 1, 4]),
            _ => 3 * rng.one_of([0, 1, 1, 4]),
        };
        weighted_kinds.extend(vec![kind; weight]);
    }
    weighted_kinds
}

/// What a member sees, and how they choose from it. Where there is nothing to choose, an id is null.
pub(super) struct CommandGenerator<'a> {
    rng: &'a mut Rng,
    world: &'a World,
    members: &'a [String],
    track: Track,
    pub(super) state: State,
}

impl<'a> CommandGenerator<'a> {
    pub(super) fn new(rng: &'a mut Rng, world: &'a World, members: &'a [String]) -> Self {
        let (track, state) = (world.track().describe(false), world.snapshot().state(Detail::Vehicles));
        Self { rng, world, members, track, state }
    }

    pub(super) fn command(&mut self, kind: &str) -> Value {
        let fields = self
            .driving(kind)
            .or_else(|| self.dispatching(kind))
            .or_else(|| self.operations(kind))
            .or_else(|| self.building(kind))
            .or_else(|| self.roads(kind));
        let mut fields = fields.unwrap_or_else(|| panic!("the simulator cannot make up a {kind} yet"));
        drop_nulls(&mut fields);
        if self.rng.chance(0.08) {
            make_extreme(&mut fields, self.rng);
        }
        with(fields, json!({ "type": kind }))
    }

    fn driving(&mut self, kind: &str) -> Option<Value> {
        let rng = &mut *self.rng;
        let chosen = rng.pick(&self.state.trains);
        let (train, switch) = (chosen.map(|train| &train.id), rng.pick(&self.track.switches));
        let (switch, states) = (switch.map(|it| &it.obj_id), switch.map_or(2, |it| it.states as usize));
        Some(match kind {
            "deltaEss" => {
                json!({ "train": train, "deltaEss": rng.within(-1.0..1.0) * rng.one_of([1.0, 30.0, 900.0]) })
            }
            "throttle" => json!({ "train": train, "speed": rng.within(-1.0..1.0) * rng.one_of([5.0, 30.0, 100.0]) }),
            "stop" | "release" | "horn" | "jump" | "removeTrain" => json!({ "train": train }),
            "resumeAutopilot" | "cancelAutopilot" => {
                let scheduled = self.state.trains.iter().filter(|train| train.autopilot.is_some());
                json!({ "train": rng.pick(scheduled).map(|train| &train.id).or(train) })
            }
            "setLights" => json!({ "train": train, "on": rng.chance(0.5) }),
            "handOver" => json!({ "train": train, "to": rng.pick(self.members) }),
            "couple" => {
                let ends = self.state.trains.iter().flat_map(|train| {
                    let ahead = self.world.ahead(&train.id).unwrap();
                    [
                        ahead.touching_front.map(|_| (&train.id, "front")),
                        ahead.touching_rear.map(|_| (&train.id, "rear")),
                    ]
                });
                let (touching, end) = rng.pick(ends.flatten()).unzip();
                json!({ "train": touching.or(train), "end": end.unwrap_or("front") })
            }
            "uncouple" => json!({
                "train": train, "after": chosen.and_then(|train| rng.pick(&train.vehicles)).map(|it| &it.id),
                "newTrain": rng.maybe(0.3, |rng| rng.common_id("t")), "leave": rng.one_of(["front", "rear"]),
            }),
            "toggle" => json!({ "switch": switch }),
            "setSwitch" => json!({ "switch": switch, "state": rng.below(states) }),
            "lockSwitch" => json!({ "switch": switch, "locked": rng.chance(0.4) }),
            "chat" => json!({ "text": "Line clear?" }),
            "setArea" => json!({ "area": rng.maybe(0.5, |_| [0, 0, 100, 100]) }),
            "step" => json!({ "ticks": rng.one_of([0, 1, 7, 100, 1_000]) }),
            "renameLayout" => json!({ "name": rng.one_of(["North", "South"]) }),
            "stopAll" | "ping" | "pause" | "resume" => json!({}),
            _ => return None,
        })
    }

    fn dispatching(&mut self, kind: &str) -> Option<Value> {
        let (rng, track, state) = (&mut *self.rng, &self.track, &self.state);
        let (train, piece) = (rng.pick(&state.trains).map(|it| &it.id), rng.pick(&track.edges).map(|it| &it.piece));
        Some(match kind {
            "autopilot" | "changeSchedule" => json!({
                "train": rng.pick(state.trains.iter().filter(|it| it.autopilot.is_some() || kind == "autopilot")).map(|it| &it.id).or(train),
                "stops": Vec::from_iter((0..=rng.below(3)).map(|_| stop(rng, track, state))),
                "repeat": rng.chance(0.8), "reverse": rng.chance(0.8), "every": rng.maybe(0.3, |rng| 1 + rng.below(9)),
            }),
            "setRoute" | "queueRoute" => {
                let start = if rng.chance(0.5) {
                    json!({ "train": train })
                } else {
                    json!({ "from": place(rng, track, state) })
                };
                with(
                    start,
                    json!({ "route": rng.maybe(0.5, |rng| rng.common_id("r")), "to": place(rng, track, state) }),
                )
            }
            "cancelRoute" => {
                let ids = state.routes.iter().map(|it| &it.id).chain(state.queued_routes.iter().map(|it| &it.id));
                json!({ "route": rng.pick(&Vec::from_iter(ids)) })
            }
            "giveOrder" => json!({
                "train": train, "to": rng.maybe(0.7, |rng| place(rng, track, state)),
                "waitFor": rng.maybe(0.5, |rng| rng.pick(&state.trains).map(|it| &it.id)),
            }),
            "acknowledgeOrder" => {
                rng.pick(&state.orders).map(|it| json!({ "train": it.train, "number": it.number })).unwrap_or(json!({}))
            }
            "cancelOrder" => json!({ "train": rng.pick(&state.orders).map(|it| &it.train) }),
            "setSignalRule" => json!({ "rule": rng.one_of(["tell", "brake"]) }),
            "setClock" => json!({ "clock": rng.maybe(0.8, |rng| {
                json!({ "time": rng.maybe(0.5, time), "rate": rng.one_of([0, 1, 12, 1_440]) })
            }) }),
            "placeTrain" => json!({ "train": new_train(rng, track, state, self.world) }),
            "placeSuitableTrain" => json!({ "train": rng.maybe(0.8, |rng| rng.common_id("t")) }),
            "setStock" => json!({ "stock": {
                "id": rng.common_id("type"), "look": rng.one_of(["diesel", "boxcar"]), "length": rng.within(6.0..20.0),
                "powered": rng.chance(0.5), "axles": [{ "offset": 1 }, { "offset": 5 }],
            } }),
            "removeStock" => json!({ "stock": rng.common_id("type") }),
            "namePiece" => json!({ "piece": piece, "name": rng.maybe(0.7, |rng| rng.new_id("Weiche ö")) }),
            _ => return None,
        })
    }

    fn operations(&mut self, kind: &str) -> Option<Value> {
        let (rng, state) = (&mut *self.rng, &self.state);
        let vehicles = || state.trains.iter().flat_map(|train| &train.vehicles);
        let (spot, location) = (rng.pick(&state.spots).map(|it| &it.id), rng.pick(&state.locations).map(|it| &it.id));
        let jobs = || state.session.iter().flat_map(|session| &session.jobs);
        Some(match kind {
            "setSpot" => json!({ "spread": rng.chance(0.5), "spot": {
                "id": rng.common_id("spot"), "name": "Spot", "edges": [rng.pick(&self.track.edges).map(|it| &it.obj_id)],
                "kind": rng.one_of(["industry", "yard", "platform", "interchange", "staging"]), "location": location,
                "rate": rng.maybe(0.3, |rng| rng.within(0.0..3.0)), "ships": rng.maybe(0.3, |_| ["coal"]),
            } }),
            "removeSpot" => json!({ "spot": spot }),
            "dealJobs" => json!({
                "seed": rng.maybe(0.5, |rng| rng.below(1_000)), "count": 1 + rng.below(3),
                "kind": rng.one_of([None, Some("deliver"), Some("makeUp")]),
            }),
            "clearJobs" | "workJobs" | "endSession" => json!({}),
            "setLocation" => json!({ "location": { "id": rng.common_id("town"), "name": rng.new_id("Town ") } }),
            "removeLocation" => json!({ "location": location }),
            "setService" => json!({ "service": {
                "id": rng.common_id("service"), "name": "Goods", "engine": rng.pick(vehicles().filter(|it| it.powered)).map(|it| &it.id),
                "stops": Vec::from_iter((0..rng.below(4)).filter_map(|_| Some(&rng.pick(&state.locations)?.id))),
                "times": rng.maybe(0.2, |_| ["12:05"]), "maxLength": rng.maybe(0.3, |rng| rng.within(10.0..100.0)),
            } }),
            "removeService" => json!({ "service": rng.pick(&state.services).map(|it| &it.id) }),
            "setVehicles" => json!({ "vehicles": [{
                "id": rng.pick(vehicles()).map(|it| &it.id), "load": rng.one_of(["", "coal"]), "to": spot, "mark": "Ö&W",
            }] }),
            "setUp" if rng.chance(0.5) => json!({ "setup": self.world.proposal().ok()?().setup }),
            "setUp" => json!({ "setup": {
                "locations": [{ "id": rng.common_id("town"), "name": "Town" }],
                "trains": [{ "id": rng.new_id("cut"), "spot": spot, "vehicles": [{ "id": rng.new_id("car"), "stock": "hopper" }] }],
            } }),
            "startSession" => json!({ "seed": rng.maybe(0.5, |rng| rng.below(1_000)), "robots": rng.chance(0.8) }),
            "setRobots" => json!({ "on": rng.chance(0.8) }),
            "takeJob" => json!({ "job": rng.pick(jobs()).map(|job| &job.id) }),
            "releaseJob" => json!({ "job": rng.pick(jobs().filter(|job| job.member.is_some())).map(|job| &job.id) }),
            _ => return None,
        })
    }

    fn building(&mut self, kind: &str) -> Option<Value> {
        let (rng, track) = (&mut *self.rng, &self.track);
        let (edge, meeting) = (rng.pick(&track.edges), rng.one_of([None, Some("crossing"), Some("bridge")]));
        let (piece, ess) = (edge.map(|edge| &edge.piece), edge.map(|edge| ess(rng, edge)));
        let [open, other] = [(); 2]
            .map(|()| rng.pick(track.nodes.iter().filter(|node| node.neighbour.is_none())).map(|node| &node.obj_id));
        Some(match kind {
            "extend" => {
                let start = match open.filter(|_| rng.chance(0.9)) {
                    Some(node) => json!({ "node": node, "meeting": meeting }),
                    None => {
                        json!({ "position": near(rng, track), "heading": rng.within(0.0..6.0), "meeting": meeting })
                    }
                };
                with(start, shape(rng))
            }
            "addPiece" => json!({ "piece": {
                "objId": rng.common_id("added"), "type": "section", "vectorA": near(rng, track), "vectorB": near(rng, track),
            } }),
            "connect" => json!({ "node": open, "to": other.filter(|_| rng.chance(0.7)), "meeting": meeting }),
            "insertTurnout" => json!({
                "edge": edge.map(|edge| &edge.obj_id), "ess": ess, "side": rng.one_of(["left", "right"]),
                "isAtoB": rng.chance(0.5), "radius": rng.one_of([15, 40]),
            }),
            "setHeight" => {
                json!({ "node": rng.pick(&track.nodes).map(|it| &it.obj_id), "height": rng.within(-1.0..4.0) })
            }
            "removePiece" => json!({ "piece": piece }),
            "back" => json!({ "piece": piece.filter(|_| rng.chance(0.5)) }),
            "takeBack" => json!({ "member": rng.pick(self.members), "since": rng.one_of([0, 10, 100, 1_000]) }),
            "clear" => json!({ "trains": rng.chance(0.7) }),
            "placeScenery" => json!({ "scenery": {
                "id": rng.common_id("s"), "kind": rng.one_of(["tree", "house", "platform"]), "position": near(rng, track),
            } }),
            "removeScenery" => json!({ "scenery": rng.pick(&track.scenery).map(|it| &it.id) }),
            "placeSignal" => json!({ "signal": {
                "id": rng.common_id("sig"), "edge": edge.map(|edge| &edge.obj_id), "ess": ess, "isAtoB": rng.chance(0.5),
            } }),
            "removeSignal" => json!({ "signal": rng.pick(&self.state.signals).map(|it| &it.id) }),
            "setSpeedLimit" => json!({ "piece": piece, "speed": rng.maybe(0.7, |rng| rng.within(1.0..30.0)) }),
            "setLook" => {
                json!({ "look": rng.one_of([None, Some("toy")]), "piece": piece.filter(|_| rng.chance(0.5)) })
            }
            "point" => json!({ "position": near(rng, track) }),
            "bridgeCrossings" | "placeSignals" | "removeSignals" | "undo" | "redo" => json!({}),
            _ => return None,
        })
    }

    fn roads(&mut self, kind: &str) -> Option<Value> {
        let (rng, state) = (&mut *self.rng, &self.state);
        let (car, road) = (rng.pick(&state.cars).map(|car| &car.id), rng.pick(&state.roads));
        Some(match kind {
            "setRoad" => {
                let (mut at, mut heading) = (near(rng, &self.track), rng.within(0.0..6.0));
                let points = Vec::from_iter((0..3 + rng.below(3)).map(|_| {
                    heading += rng.within(-1.0..1.0);
                    at = [at[0] + 40.0 * heading.cos(), 0.0, at[2] + 40.0 * heading.sin()];
                    at
                }));
                json!({ "road": { "objId": rng.common_id("road"), "width": 8, "twoWay": rng.chance(0.7), "points": points } })
            }
            "removeRoad" => json!({ "road": road }),
            "placeCar" => {
                let place = match road.filter(|_| rng.chance(0.7)) {
                    Some(road) => json!({ "road": road, "parked": rng.chance(0.2) }),
                    None => json!({ "position": near(rng, &self.track), "heading": rng.within(-3.0..3.0) }),
                };
                json!({ "car": with(place, json!({ "id": rng.common_id("c"), "look": rng.one_of(["kart", "saloon", "bus"]) })) })
            }
            "removeCar" | "parkCar" => json!({ "car": car }),
            "steer" => json!({ "car": car, "theta": rng.within(-0.6..0.6), "speed": rng.within(-10.0..30.0) }),
            "selfDrive" => json!({ "car": car, "road": road.filter(|_| rng.chance(0.4)) }),
            "startRace" => json!({ "road": road, "laps": 1 + rng.below(2), "cars": rng.maybe(0.4, |_| [car]) }),
            "endRace" => json!({ "road": rng.pick(&state.races).map(|race| &race.road).or(road) }),
            _ => return None,
        })
    }
}

/// Often at an end.
fn ess(rng: &mut Rng, edge: &Edge) -> f64 {
    edge.length * rng.within(-0.1..1.1).clamp(0.0, 1.0)
}

fn near(rng: &mut Rng, track: &Track) -> [f64; 3] {
    let [x, _, z] = rng.pick(&track.nodes).map_or([0.0; 3], |node| node.position);
    [x + rng.within(-40.0..40.0), 0.0, z + rng.within(-40.0..40.0)]
}

fn place(rng: &mut Rng, track: &Track, state: &State) -> Value {
    if let Some(spot) = rng.pick(&state.spots).filter(|_| rng.chance(0.3)) {
        return json!({ "spot": spot.id });
    }
    let edge = rng.pick(&track.edges);
    json!({ "edge": edge.map(|edge| &edge.obj_id), "ess": edge.filter(|_| rng.chance(0.4)).map(|edge| ess(rng, edge)) })
}

fn time(rng: &mut Rng) -> String {
    format!("08:{:02}", rng.below(20))
}

fn stop(rng: &mut Rng, track: &Track, state: &State) -> Value {
    with(place(rng, track, state), json!({ "dwell": rng.below(4), "departure": rng.maybe(0.1, time) }))
}

fn shape(rng: &mut Rng) -> Value {
    match rng.below(5) {
        0 => json!({ "shape": rng.one_of(["left", "right"]), "angle": rng.within(0.2..2.2), "radius": 25 }),
        1 => json!({ "shape": "straight", "length": 0.1 + rng.within(0.0..10.0).powi(2) }),
        2 => json!({ "shape": "turnoutLeft", "length": 7, "radius": 12 }),
        _ => {
            let shape = &SHAPES[rng.below(SHAPES.len())];
            json!({ "shape": shape.id, "entry": rng.pick(&shape.ends) })
        }
    }
}

fn new_train(rng: &mut Rng, track: &Track, state: &State, world: &World) -> Value {
    let (stock, count) = (world.stock(), rng.one_of([1, 1, 2, 4, 7]));
    let vehicles = Vec::from_iter((0..count).map(|index| {
        let stock = rng.pick(stock.iter().filter(|stock| index > 0 || stock.powered)).map(|stock| &stock.id);
        json!({ "id": rng.new_id("v"), "stock": stock, "inverse": rng.chance(0.3) })
    }));
    let train = json!({
        "id": rng.common_id("t"), "vehicles": vehicles, "isAtoB": rng.chance(0.5), "maxSpeed": rng.within(5.0..100.0),
        "acceleration": rng.one_of([0.5, 6.0, 60.0]), "braking": rng.one_of([1, 8, 80]), "throttle": rng.one_of([0, 0, 9]),
        "autopilot": rng.maybe(0.2, |rng| json!({ "stops": [stop(rng, track, state), stop(rng, track, state)], "repeat": true })),
    });
    with(train, place(rng, track, state))
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.retain(|_, field| {
            drop_nulls(field);
            !field.is_null()
        }),
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// Makes one number or text in it extreme.
fn make_extreme(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Object(fields) => rng.pick(fields.values_mut()).into_iter().for_each(|field| make_extreme(field, rng)),
        Value::Array(items) => rng.pick(items).into_iter().for_each(|item| make_extreme(item, rng)),
        Value::Number(number) if number.is_f64() => {
            *value = json!(rng.one_of([0.0, -0.0, 1e-9, 0.01, -1.0, 99.9, 1e300]))
        }
        Value::Number(_) => *value = json!(rng.one_of([0, -1, 100, i64::from(u32::MAX)])),
        Value::String(_) => *value = json!(rng.one_of(["", "unknown", "a\u{0}b", "start", "é.A"])),
        _ => {}
    }
}
