// Layouts for the tests.

const vehicles = (train: string, stock: string[]) => stock.map((stock, index) => ({ id: `${train}-${index}`, stock }));

/** Goods 1 faces the turnout `far`, and creeps, so that no test depends on how soon it is stopped. The shunter holds `near`. */
export const YARD = {
  version: 1,
  name: "Test Yard",
  pieces: [
    { objId: "main", type: "section", vectorA: [0, 0, 0], vectorB: [150, 0, 0], neighbourB: "far.A" },
    { objId: "far", type: "turnoutLeft", vectorA: [150, 0, 0], vectorB0: [180, 0, 0], R: 60 },
    { objId: "near", type: "turnoutLeft", vectorA: [60, 0, 40], vectorB0: [90, 0, 40], R: 60 },
  ],
  trains: [
    {
      id: "goods",
      name: "Goods 1",
      edge: "main",
      ess: 40,
      maxSpeed: 0.5,
      vehicles: vehicles("goods", ["steam", "boxcar"]),
    },
    { id: "shunter", name: "Pilot", edge: "near.0", ess: 25, vehicles: vehicles("shunter", ["shunter"]) },
  ],
};

/** Pilot faces box car 12, which has to be pushed over the turnout to the Mill. The turnout is set the wrong way. */
export const MILL = {
  version: 1,
  name: "Mill Branch",
  pieces: [
    { objId: "main", type: "section", vectorA: [0, 0, 0], vectorB: [70, 0, 0], neighbourB: "t1.A" },
    {
      objId: "t1",
      name: "Mill points",
      type: "turnoutLeft",
      vectorA: [70, 0, 0],
      vectorB0: [100, 0, 0],
      R: 60,
      state: 1,
    },
    { objId: "siding", type: "section", vectorA: [100, 0, 0], vectorB: [130, 0, 0], neighbourA: "t1.B0" },
  ],
  trains: [
    { id: "pilot", name: "Pilot", edge: "main", ess: 30, maxSpeed: 12, vehicles: vehicles("pilot", ["shunter"]) },
    { id: "cut", edge: "main", ess: 48, vehicles: [{ id: "box", stock: "boxcar", number: "12" }] },
  ],
  spots: [{ id: "mill", name: "Mill", edges: ["siding"] }],
};

/** One line of `TWO_BRANCHES`: an engine faces a van, which is billed to the siding at the line's end. */
function branch(id: string, z: number, [town, industry, service]: [string, string, string], number: string) {
  const section = (name: string, from: number, to: number) => ({
    objId: `${id}-${name}`,
    type: "section",
    vectorA: [from, 0, z],
    vectorB: [to, 0, z],
  });
  const van = { id: `${id}-van`, stock: "boxcar", mark: "HB", number, load: "Grain", waybill: { to: `${id}-siding` } };
  return {
    pieces: [
      { ...section("lead", 0, 35), neighbourB: `${id}-yard.A` },
      { ...section("yard", 35, 70), neighbourB: `${id}-t.A` },
      { objId: `${id}-t`, type: "turnoutLeft", vectorA: [70, 0, z], vectorB0: [100, 0, z], R: 60, state: 1 },
      { ...section("siding", 100, 130), neighbourA: `${id}-t.B0` },
    ],
    trains: [
      { id, edge: `${id}-lead`, ess: 30, maxSpeed: 12, vehicles: vehicles(id, ["shunter"]) },
      { id: `${id}-cut`, edge: `${id}-yard`, ess: 16, vehicles: [van] },
    ],
    locations: [{ id, name: town }],
    spots: [
      { id: `${id}-yard`, name: "Yard", kind: "yard", location: id, edges: [`${id}-yard`] },
      { id: `${id}-siding`, name: industry, location: id, edges: [`${id}-siding`] },
    ],
    services: [{ id, name: service, engine: `${id}-0`, stops: [id] }],
  };
}

const BRANCHES = [
  branch("north", 0, ["Ashby", "Mill", "Mill Turn"], "12"),
  branch("south", 50, ["Brill", "Dairy", "Milk Run"], "34"),
];

/** Two services, each with a line of its own and one van to move. */
export const TWO_BRANCHES = {
  version: 1,
  name: "Two Branches",
  pieces: BRANCHES.flatMap(({ pieces }) => pieces),
  trains: BRANCHES.flatMap(({ trains }) => trains),
  locations: BRANCHES.flatMap(({ locations }) => locations),
  spots: BRANCHES.flatMap(({ spots }) => spots),
  services: BRANCHES.flatMap(({ services }) => services),
};

/**
 * An XTrackCAD plan with no heights. The main line ends in a tunnel, and the branch runs through it. A siding with a
 * turntable is on a layer of its own.
 */
export const BASEMENT = `VERSION 10 3.0.0
TITLE1 The Basement
ROOMSIZE 200 x 200
SCALE HO
LAYERS 0 1 0 1 255 0 0 0 0 "Main"
LAYERS 1 1 0 1 255 0 0 0 0 "<b>Benchwork</b>"
LAYERS 2 1 0 1 255 0 0 0 0 "Depot"
LAYERS CURRENT 0
NOTE MAIN 0 0 0 0 15
Mind your head.
    END
STRAIGHT 1 0 0 0 0 HO 2
\tE 0 100 270
\tT 2 200 100 90
\tEND
STRAIGHT 2 0 0 0 0 HO 0
\tT 1 200 100 270
\tE 260 100 90
\tEND
STRAIGHT 3 0 0 0 0 HO 2
\tE 100 5 180
\tE 100 195 0
\tEND
STRAIGHT 4 2 0 0 0 HO 2
\tE 150 40 270
\tT 5 194 40 90
\tEND
TURNTABLE 5 2 0 0 0 HO 2 200 40 0 6 0
\tT 4 194 40 270
\tEND
DRAW 6 1 0 0 0 0 0 0 0
\tL3 0 0 10 150 0 80 150 0
\tEND
TEXT 7 1 0 0 0 10 30 0 "MMMM" 1000
END
`;

/**
 * 1,000 pieces and 500 vehicles of every kind: 50 lines of 20 pieces, each with a turnout, a tunnel, a ramp and a train.
 * Under them are outlines of 200,000 points, and 2,000 labels.
 */
export function largePlan() {
  const consist = [
    "steam",
    "diesel",
    "shunter",
    "railcar",
    "coach",
    "boxcar",
    "tanker",
    "hopper",
    "flatcar",
    "caboose",
  ];
  const lines = Array.from({ length: 50 }, (_, line) => line);
  const pieces = lines.flatMap((line) =>
    Array.from({ length: 20 }, (_, place) => {
      const objId = `p${line}-${place}`;
      const at = (joint: number) => [joint * 30, Math.max(joint - 10, 0) * 0.6, line * 14];
      if (place === 0) return { objId, type: "turnoutLeft", vectorA: at(0), vectorB0: at(1), R: 60 };
      const neighbourA = `p${line}-${place - 1}.${place === 1 ? "B0" : "B"}`;
      return { objId, type: "section", vectorA: at(place), vectorB: at(place + 1), neighbourA, tunnel: place === 3 };
    }),
  );
  const trains = lines.map((line) => {
    const id = `t${line}`;
    return { id, edge: `p${line}-6`, ess: 15, throttle: 2, vehicles: vehicles(id, consist) };
  });
  const outlines = Array.from({ length: 2000 }, (_, row) => ({
    points: Array.from({ length: 100 }, (_, column) => [column * 6, row * 0.35 + (column % 2)]),
  }));
  const labels = Array.from({ length: 2000 }, (_, index) => ({
    text: `Label ${index}`,
    position: [(index % 40) * 15, Math.floor(index / 40) * 14 + 8],
    size: 2,
  }));
  return { version: 1, pieces, trains, backdrop: { outlines, labels } };
}

/** To go with the large plan: a road over its lines on the level, a raised one, and 2,000 cars of every kind. */
export function busyRoads() {
  const roads = [
    { objId: "across", twoWay: true, points: [-40, 40].map((z) => [250, 0, z]) },
    {
      objId: "raised",
      points: [
        [0, 0, -300],
        [200, 8, -300],
        [200, 8, -400],
        [0, 0, -400],
      ],
    },
  ];
  const cars = Array.from({ length: 2000 }, (_, index) => ({
    id: `car${index}`,
    look: ["kart", "saloon", "lorry", "bus"][index % 4],
    ...(index < 20 ? { road: "raised" } : { position: [(index % 40) * 14, 0, -80 - Math.floor(index / 40) * 4] }),
  }));
  return { roads, cars };
}

/** A ring road crosses the one line twice. The train stands well clear, and so does the parked saloon. */
export const RING = {
  version: 1,
  name: "Ring Road",
  pieces: [{ objId: "main", type: "section", vectorA: [-300, 0, 0], vectorB: [100, 0, 0] }],
  trains: [{ id: "goods", name: "Goods 1", edge: "main", ess: 40, vehicles: vehicles("goods", ["shunter"]) }],
  roads: [
    {
      objId: "ring",
      name: "Ring",
      points: [
        [0, 0, 40],
        [40, 0, 0],
        [0, 0, -40],
        [-40, 0, 0],
      ],
    },
  ],
  cars: [{ id: "red", name: "Red", look: "saloon", colour: "#d2382b", position: [-120, 0, 90], maxSpeed: 2 }],
};

/** A square of four quads, and a fifth that only the graph makes a branch, as SuperTuxKart gives it. */
export const KART_TRACK = {
  quads: `<?xml version="1.0"?>
<!-- Not a <graph>. -->
<quads>
  <quad p0="0 -5 0" p1="8 -5 8" p2="8 -5 52" p3="0 -5 60"/>
  <quad p0="0:3" p1="0:2" p2="52 -5 52" p3="60 -5 60"/>
  <quad p0="1:3" p1="1:2" p2="52 -5 8" p3="60 -5 0"/>
  <quad p0="2:3" p1="2:2" p2="0:1" p3="0:0"/>
  <quad p0="0 -5 0" p1="8 -5 0" p2="8 -5 8" p3="0 -5 8"/>
</quads>`,
  graph: `<graph>
  <edge-loop from="0" to="3"/>
  <edge from="3" to="4"/>
</graph>`,
};

/**
 * Too large to watch whole, with 53,760 axles. Twelve yards lie 4 km apart along x, each with one train, from Yard 0
 * to Yard 11, and a car beside it.
 */
export function vastPlan() {
  const yards = Array.from({ length: 12 }, (_, yard) => yard);
  const axles = Array.from({ length: 64 }, (_, index) => ({ offset: 0.5 + index / 10 }));
  const pieces = yards.map((yard) => {
    return { objId: `y${yard}`, type: "section", vectorA: [yard * 4000, 0, 0], vectorB: [yard * 4000 + 800, 0, 0] };
  });
  const trains = yards.map((yard) => ({
    id: `t${yard}`,
    name: `Yard ${yard}`,
    edge: `y${yard}`,
    ess: 660,
    maxSpeed: 0.5,
    vehicles: Array.from({ length: 70 }, (_, index) => {
      return { id: `t${yard}-${index}`, stock: index === 0 ? "shunter" : "boxcar", length: 7.5, axles };
    }),
  }));
  const cars = yards.map((yard) => ({ id: `c${yard}`, name: `Van ${yard}`, position: [yard * 4000 + 400, 0, 30] }));
  return { version: 1, pieces, trains, cars };
}
