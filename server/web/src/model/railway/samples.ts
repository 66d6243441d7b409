// A small railway for unit tests.

import type { Vector } from "../../geometry/vector";
import type { Edge, State, Track, TrainState, Welcome } from "../../protocol";
import { Railway } from "./railway";

/** `over` passes 6 m above `west`, but is far from it by rail. */
const EDGES: [objId: string, nodeA: string, nodeB: string, from: Vector, to: Vector][] = [
  ["west", "west.A", "west.B", [0, 0, 0], [200, 0, 0]],
  ["line", "line.A", "line.B", [200, 0, 0], [700, 0, 0]],
  ["t1.0", "t1.A", "t1.B0", [730, 0, 0], [700, 0, 0]],
  ["t1.1", "t1.A", "t1.B1", [730, 0, 0], [700, 0, 5]],
  ["spur", "spur.A", "spur.B", [700, 0, 5], [640, 0, 5]],
  ["east", "east.A", "east.B", [730, 0, 0], [780, 0, 0]],
  ["over", "over.A", "over.B", [100, 6, -20], [100, 6, 20]],
];
const JOINTS = [
  ["west.B", "line.A"],
  ["line.B", "t1.B0"],
  ["t1.B1", "spur.A"],
  ["t1.A", "east.A"],
  ["east.B", "over.A"],
];

function sampleTrack(): Track {
  const edges = EDGES.map(([objId, nodeA, nodeB, from, to]) => {
    const length = Math.round(Math.hypot(to[0] - from[0], to[2] - from[2]));
    return { objId, piece: objId.split(".")[0], nodeA, nodeB, length, geometry: { trackCoordinates: [from, to] } };
  });
  const node = (objId: string, position: Vector) => ({
    objId,
    position,
    neighbour: JOINTS.find((joint) => joint.includes(objId))?.find((other) => other !== objId),
  });
  return {
    edges: edges as unknown as Edge[],
    nodes: EDGES.flatMap(([, nodeA, nodeB, from, to]) => [node(nodeA, from), node(nodeB, to)]),
    switches: [{ objId: "t1.Switch", piece: "t1", openEdges: [["t1.0"], ["t1.1"]], stateNames: [], states: 2 }],
  };
}

/** An engine of 20 m, whose first axle is 2 m behind its front. */
export function sampleTrain(name: string, fields: Partial<TrainState> = {}): TrainState {
  const vehicles = [{ id: `${name}-1`, length: 20, powered: true, inverse: false, wheelsets: [{ offset: 2 }] }];
  return { id: name.toLowerCase(), name, speed: 0, vehicles, ...fields } as TrainState;
}

/** Ashby's platform is in the west. Brill's mill is on a spur that trails into the line. The member dispatches. */
export function sampleRailway(fields: Partial<State> = {}): Railway {
  const state = {
    trains: [],
    switches: { "t1.Switch": 0 },
    tick: 0,
    paused: true,
    locations: [
      { id: "ashby", name: "Ashby" },
      { id: "brill", name: "Brill" },
    ],
    spots: [
      { id: "platform", name: "Platform", kind: "platform", location: "ashby", edges: ["west"] },
      { id: "mill", name: "Mill", kind: "industry", location: "brill", edges: ["spur"] },
    ],
    ...fields,
  };
  const [railway, member] = [new Railway(), { id: "me", role: "dispatcher" }];
  railway.welcome({ member, tickRate: 30, state, present: [], chat: [] } as unknown as Welcome);
  railway.setTrack(sampleTrack());
  return railway;
}
