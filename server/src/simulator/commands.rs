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

use super::dice::Dice;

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
pub(super) fn bag(dice: &mut Dice) -> Vec<String> {
    let mut bag = Vec::new();
    for kind in kinds() {
        let weight = match kind.as_str() {
            "resume" => 16,
            "throttle" => 24 * dice.one_of([1, 1, 4]),
            "clear" | "pause" | "stopAll" | "removeSignals" => dice.one_of([0, 1, 2]),
            "extend" | "placeTrain" | "autopilot" | "toggle" | "couple" | "undo" => 10 * dice.one_of([0, 1, 1, 4]),
            _ => 3 * dice.one_of([0, 1, 1, 4]),
        };
        bag.extend(vec![kind; weight]);
    }
    bag
}

/// What a member sees, and the dice by which they choose from it. Where there is nothing to choose, an id is null.
pub(super) struct Inventor<'a> {
    dice: &'a mut Dice,
    world: &'a World,
    members: &'a [String],
    track: Track,
    pub(super) state: State,
}

impl<'a> Inventor<'a> {
    pub(super) fn new(dice: &'a mut Dice, world: &'a World, members: &'a [String]) -> Self {
        let (track, state) = (world.track().describe(false), world.snapshot().state(Detail::Vehicles));
        Self { dice, world, members, track, state }
    }

    pub(super) fn command(&mut self, kind: &str) -> Value {
        let fields = self
            .driving(kind)
            .or_else(|| self.dispatching(kind))
            .or_else(|| self.building(kind))
            .or_else(|| self.motoring(kind));
        let mut fields = fields.unwrap_or_else(|| panic!("the simulator cannot make up a {kind} yet"));
        drop_nulls(&mut fields);
        if self.dice.chance(0.08) {
            spoil(&mut fields, self.dice);
        }
        with(fields, json!({ "type": kind }))
    }

    fn driving(&mut self, kind: &str) -> Option<Value> {
        let dice = &mut *self.dice;
        let chosen = dice.pick(&self.state.trains);
        let (train, switch) = (chosen.map(|train| &train.id), dice.pick(&self.track.switches));
        let (switch, states) = (switch.map(|it| &it.obj_id), switch.map_or(2, |it| it.states as usize));
        Some(match kind {
            "deltaEss" => {
                json!({ "train": train, "deltaEss": dice.within(-1.0..1.0) * dice.one_of([1.0, 30.0, 900.0]) })
            }
            "throttle" => json!({ "train": train, "speed": dice.within(-1.0..1.0) * dice.one_of([5.0, 30.0, 100.0]) }),
            "stop" | "release" | "horn" | "jump" | "removeTrain" => json!({ "train": train }),
            "resumeAutopilot" | "cancelAutopilot" => {
                let scheduled = self.state.trains.iter().filter(|train| train.autopilot.is_some());
                json!({ "train": dice.pick(scheduled).map(|train| &train.id).or(train) })
            }
            "setLights" => json!({ "train": train, "on": dice.chance(0.5) }),
            "handOver" => json!({ "train": train, "to": dice.pick(self.members) }),
            "couple" => {
                let ends = self.state.trains.iter().flat_map(|train| {
                    let ahead = self.world.switches_ahead(&train.id).unwrap();
                    [
                        ahead.touching_front.map(|_| (&train.id, "front")),
                        ahead.touching_rear.map(|_| (&train.id, "rear")),
                    ]
                });
                let (touching, end) = dice.pick(ends.flatten()).unzip();
                json!({ "train": touching.or(train), "end": end.unwrap_or("front") })
            }
            "uncouple" => json!({
                "train": train, "after": chosen.and_then(|train| dice.pick(&train.vehicles)).map(|it| &it.id),
                "newTrain": dice.maybe(0.3, |dice| dice.common_id("t")), "leave": dice.one_of(["front", "rear"]),
            }),
            "toggle" => json!({ "switch": switch }),
            "setSwitch" => json!({ "switch": switch, "state": dice.below(states) }),
            "lockSwitch" => json!({ "switch": switch, "locked": dice.chance(0.4) }),
            "chat" => json!({ "text": "Line clear?" }),
            "setArea" => json!({ "area": dice.maybe(0.5, |_| [0, 0, 100, 100]) }),
            "step" => json!({ "ticks": dice.one_of([0, 1, 7, 100, 1_000]) }),
            "stopAll" | "ping" | "pause" | "resume" => json!({}),
            _ => return None,
        })
    }

    fn dispatching(&mut self, kind: &str) -> Option<Value> {
        let (dice, track, state) = (&mut *self.dice, &self.track, &self.state);
        let (train, piece) = (dice.pick(&state.trains).map(|it| &it.id), dice.pick(&track.edges).map(|it| &it.piece));
        Some(match kind {
            "autopilot" => json!({
                "train": train, "stops": Vec::from_iter((0..=dice.below(3)).map(|_| stop(dice, track, state))),
                "repeat": dice.chance(0.8), "reverse": dice.chance(0.8), "every": dice.maybe(0.3, |dice| 1 + dice.below(9)),
            }),
            "setRoute" => {
                let start = if dice.chance(0.5) {
                    json!({ "train": train })
                } else {
                    json!({ "from": place(dice, track, state) })
                };
                with(
                    start,
                    json!({ "route": dice.maybe(0.5, |dice| dice.common_id("r")), "to": place(dice, track, state) }),
                )
            }
            "cancelRoute" => json!({ "route": dice.pick(&state.routes).map(|it| &it.id) }),
            "setSignalRule" => json!({ "rule": dice.one_of(["tell", "brake"]) }),
            "setClock" => json!({ "clock": dice.maybe(0.8, |dice| {
                json!({ "time": dice.maybe(0.5, time), "rate": dice.one_of([0, 1, 12, 1_440]) })
            }) }),
            "placeTrain" => json!({ "train": new_train(dice, track, state, self.world) }),
            "placeSuitableTrain" => json!({ "train": dice.maybe(0.8, |dice| dice.common_id("t")) }),
            "setStock" => json!({ "stock": {
                "id": dice.common_id("type"), "look": dice.one_of(["diesel", "boxcar"]), "length": dice.within(6.0..20.0),
                "powered": dice.chance(0.5), "axles": [{ "offset": 1 }, { "offset": 5 }],
            } }),
            "removeStock" => json!({ "stock": dice.common_id("type") }),
            "namePiece" => json!({ "piece": piece, "name": dice.maybe(0.7, |dice| dice.new_id("Weiche ö")) }),
            "setSpot" => json!({ "spread": dice.chance(0.5), "spot": {
                "id": dice.common_id("spot"), "name": "Spot", "kind": dice.one_of(["industry", "yard", "platform"]),
                "edges": [dice.pick(&track.edges).map(|it| &it.obj_id)],
            } }),
            "removeSpot" => json!({ "spot": dice.pick(&state.spots).map(|it| &it.id) }),
            "dealJobs" => json!({
                "seed": dice.maybe(0.5, |dice| dice.below(1_000)), "count": 1 + dice.below(5),
                "kind": dice.one_of([None, Some("deliver"), Some("makeUp")]),
            }),
            "clearJobs" => json!({}),
            _ => return None,
        })
    }

    fn building(&mut self, kind: &str) -> Option<Value> {
        let (dice, track) = (&mut *self.dice, &self.track);
        let (edge, meeting) = (dice.pick(&track.edges), dice.one_of([None, Some("crossing"), Some("bridge")]));
        let (piece, ess) = (edge.map(|edge| &edge.piece), edge.map(|edge| ess(dice, edge)));
        let [open, other] = [(); 2]
            .map(|()| dice.pick(track.nodes.iter().filter(|node| node.neighbour.is_none())).map(|node| &node.obj_id));
        Some(match kind {
            "extend" => {
                let start = match open.filter(|_| dice.chance(0.9)) {
                    Some(node) => json!({ "node": node, "meeting": meeting }),
                    None => {
                        json!({ "position": near(dice, track), "heading": dice.within(0.0..6.0), "meeting": meeting })
                    }
                };
                with(start, shape(dice))
            }
            "addPiece" => json!({ "piece": {
                "objId": dice.common_id("added"), "type": "section", "vectorA": near(dice, track), "vectorB": near(dice, track),
            } }),
            "connect" => json!({ "node": open, "to": other.filter(|_| dice.chance(0.7)), "meeting": meeting }),
            "insertTurnout" => json!({
                "edge": edge.map(|edge| &edge.obj_id), "ess": ess, "side": dice.one_of(["left", "right"]),
                "isAtoB": dice.chance(0.5), "radius": dice.one_of([15, 40]),
            }),
            "setHeight" => {
                json!({ "node": dice.pick(&track.nodes).map(|it| &it.obj_id), "height": dice.within(-1.0..4.0) })
            }
            "removePiece" => json!({ "piece": piece }),
            "back" => json!({ "piece": piece.filter(|_| dice.chance(0.5)) }),
            "takeBack" => json!({ "member": dice.pick(self.members), "since": dice.one_of([0, 10, 100, 1_000]) }),
            "clear" => json!({ "trains": dice.chance(0.7) }),
            "placeScenery" => json!({ "scenery": {
                "id": dice.common_id("s"), "kind": dice.one_of(["tree", "house", "platform"]), "position": near(dice, track),
            } }),
            "removeScenery" => json!({ "scenery": dice.pick(&track.scenery).map(|it| &it.id) }),
            "placeSignal" => json!({ "signal": {
                "id": dice.common_id("sig"), "edge": edge.map(|edge| &edge.obj_id), "ess": ess, "isAtoB": dice.chance(0.5),
            } }),
            "removeSignal" => json!({ "signal": dice.pick(&self.state.signals).map(|it| &it.id) }),
            "setSpeedLimit" => json!({ "piece": piece, "speed": dice.maybe(0.7, |dice| dice.within(1.0..30.0)) }),
            "setLook" => {
                json!({ "look": dice.one_of([None, Some("toy")]), "piece": piece.filter(|_| dice.chance(0.5)) })
            }
            "point" => json!({ "position": near(dice, track) }),
            "bridgeCrossings" | "placeSignals" | "removeSignals" | "undo" | "redo" => json!({}),
            _ => return None,
        })
    }

    fn motoring(&mut self, kind: &str) -> Option<Value> {
        let (dice, state) = (&mut *self.dice, &self.state);
        let (car, road) = (dice.pick(&state.cars).map(|car| &car.id), dice.pick(&state.roads));
        Some(match kind {
            "setRoad" => {
                let (mut at, mut heading) = (near(dice, &self.track), dice.within(0.0..6.0));
                let points = Vec::from_iter((0..3 + dice.below(3)).map(|_| {
                    heading += dice.within(-1.0..1.0);
                    at = [at[0] + 40.0 * heading.cos(), 0.0, at[2] + 40.0 * heading.sin()];
                    at
                }));
                json!({ "road": { "objId": dice.common_id("road"), "width": 8, "twoWay": dice.chance(0.7), "points": points } })
            }
            "removeRoad" => json!({ "road": road }),
            "placeCar" => {
                let place = match road.filter(|_| dice.chance(0.7)) {
                    Some(road) => json!({ "road": road, "parked": dice.chance(0.2) }),
                    None => json!({ "position": near(dice, &self.track), "heading": dice.within(-3.0..3.0) }),
                };
                json!({ "car": with(place, json!({ "id": dice.common_id("c"), "look": dice.one_of(["kart", "saloon", "bus"]) })) })
            }
            "removeCar" | "parkCar" => json!({ "car": car }),
            "steer" => json!({ "car": car, "theta": dice.within(-0.6..0.6), "speed": dice.within(-10.0..30.0) }),
            "selfDrive" => json!({ "car": car, "road": road.filter(|_| dice.chance(0.4)) }),
            "startRace" => json!({ "road": road, "laps": 1 + dice.below(2), "cars": dice.maybe(0.4, |_| [car]) }),
            "endRace" => json!({ "road": dice.pick(&state.races).map(|race| &race.road).or(road) }),
            _ => return None,
        })
    }
}

/// Often at an end.
fn ess(dice: &mut Dice, edge: &Edge) -> f64 {
    edge.length * dice.within(-0.1..1.1).clamp(0.0, 1.0)
}

fn near(dice: &mut Dice, track: &Track) -> [f64; 3] {
    let [x, _, z] = dice.pick(&track.nodes).map_or([0.0; 3], |node| node.position);
    [x + dice.within(-40.0..40.0), 0.0, z + dice.within(-40.0..40.0)]
}

fn place(dice: &mut Dice, track: &Track, state: &State) -> Value {
    if let Some(spot) = dice.pick(&state.spots).filter(|_| dice.chance(0.3)) {
        return json!({ "spot": spot.id });
    }
    let edge = dice.pick(&track.edges);
    json!({ "edge": edge.map(|edge| &edge.obj_id), "ess": edge.filter(|_| dice.chance(0.4)).map(|edge| ess(dice, edge)) })
}

fn time(dice: &mut Dice) -> String {
    format!("08:{:02}", dice.below(20))
}

fn stop(dice: &mut Dice, track: &Track, state: &State) -> Value {
    with(place(dice, track, state), json!({ "dwell": dice.below(4), "departure": dice.maybe(0.1, time) }))
}

fn shape(dice: &mut Dice) -> Value {
    match dice.below(5) {
        0 => json!({ "shape": dice.one_of(["left", "right"]), "angle": dice.within(0.2..2.2), "radius": 25 }),
        1 => json!({ "shape": "straight", "length": 0.1 + dice.within(0.0..10.0).powi(2) }),
        2 => json!({ "shape": "turnoutLeft", "length": 7, "radius": 12 }),
        _ => {
            let shape = &SHAPES[dice.below(SHAPES.len())];
            json!({ "shape": shape.id, "entry": dice.pick(&shape.ends) })
        }
    }
}

fn new_train(dice: &mut Dice, track: &Track, state: &State, world: &World) -> Value {
    let (stock, count) = (world.stock(), dice.one_of([1, 1, 2, 4, 7]));
    let vehicles = Vec::from_iter((0..count).map(|index| {
        let stock = dice.pick(stock.iter().filter(|stock| index > 0 || stock.powered)).map(|stock| &stock.id);
        json!({ "id": dice.new_id("v"), "stock": stock, "inverse": dice.chance(0.3) })
    }));
    let train = json!({
        "id": dice.common_id("t"), "vehicles": vehicles, "isAtoB": dice.chance(0.5), "maxSpeed": dice.within(5.0..100.0),
        "acceleration": dice.one_of([0.5, 6.0, 60.0]), "braking": dice.one_of([1, 8, 80]), "throttle": dice.one_of([0, 0, 9]),
        "autopilot": dice.maybe(0.2, |dice| json!({ "stops": [stop(dice, track, state), stop(dice, track, state)], "repeat": true })),
    });
    with(train, place(dice, track, state))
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
fn spoil(value: &mut Value, dice: &mut Dice) {
    match value {
        Value::Object(fields) => dice.pick(fields.values_mut()).into_iter().for_each(|field| spoil(field, dice)),
        Value::Array(items) => dice.pick(items).into_iter().for_each(|item| spoil(item, dice)),
        Value::Number(number) if number.is_f64() => {
            *value = json!(dice.one_of([0.0, -0.0, 1e-9, 0.01, -1.0, 99.9, 1e300]))
        }
        Value::Number(_) => *value = json!(dice.one_of([0, -1, 100, i64::from(u32::MAX)])),
        Value::String(_) => *value = json!(dice.one_of(["", "unknown", "a\u{0}b", "start", "é.A"])),
        _ => {}
    }
}
