import { expect, test } from "vitest";
import type { Spot, Track } from "../../protocol";
import { mainTrackOf } from "./main-track";
import { sampleRailway } from "./samples";

test("a train that is sent to a location goes to its platform, and not into an industry", () => {
  const railway = sampleRailway();
  expect(mainTrackOf(railway, "ashby")).toEqual({ spot: "platform" });
  expect(mainTrackOf(railway, "brill")).toEqual({ edge: "east" });
});

/** A siding leaves the line at `t0`, just before the loop between `t1` and `t2`. A turnout's toe is its node A. */
function townWithLoop(...spots: Partial<Spot>[]) {
  const lengths = { west: 300, siding: 250, link: 10, main: 180, loop: 170, east: 300 };
  const joints = [
    "west.B t0.A",
    "t0.1 siding.A",
    "t0.0 link.A",
    "link.B t1.A",
    "t1.0 main.A",
    "t1.1 loop.A",
    "main.B t2.0",
    "loop.B t2.1",
    "t2.A east.A",
  ].map((joint) => joint.split(" "));
  const turnouts = ["t0", "t1", "t2"];
  const edges = [
    ...Object.entries(lengths).map(([piece, length]) => ({
      objId: piece,
      piece,
      nodeA: `${piece}.A`,
      nodeB: `${piece}.B`,
      length,
      foulingPoints: piece === "main" ? [5, 175] : [],
    })),
    ...turnouts.flatMap((piece) =>
      [`${piece}.0`, `${piece}.1`].map((objId) => ({ objId, piece, nodeA: `${piece}.A`, nodeB: objId, length: 20 })),
    ),
  ];
  const nodes = [...new Set(edges.flatMap(({ nodeA, nodeB }) => [nodeA, nodeB]))].map((objId) => ({
    objId,
    position: [0, 0, 0],
    neighbour: joints.find((joint) => joint.includes(objId))?.find((other) => other !== objId),
  }));
  const switches = turnouts.map((piece) => ({
    objId: `${piece}.Switch`,
    piece,
    openEdges: [[`${piece}.0`], [`${piece}.1`]],
    stateNames: [],
    states: 2,
  }));
  const railway = sampleRailway({
    spots: spots.map((spot, index) => ({ id: `${index}`, name: "", location: "brill", edges: [], ...spot })),
  });
  railway.setTrack({ edges, nodes, switches } satisfies Track);
  return railway;
}

test.each(["industry", "yard"] as const)("a town's passing loop comes before its dead-end %s", (kind) => {
  const railway = townWithLoop({ kind, edges: ["siding"] });
  const from = (edge: string, isAtoB: boolean) => mainTrackOf(railway, "brill", [{ edge, ess: 100, isAtoB }]);
  expect(from("west", true)).toEqual({ edge: "main", ess: 165 });
  expect(from("east", false)).toEqual({ edge: "main", ess: 15 });
  expect(mainTrackOf(railway, "brill")).toEqual({ edge: "main", ess: 90 });
});

test("a spot in the loop comes before a longer one that is a dead end", () => {
  const railway = townWithLoop({ kind: "platform", edges: ["siding"] }, { kind: "yard", edges: ["loop"] });
  expect(mainTrackOf(railway, "brill")).toEqual({ spot: "1" });
});
