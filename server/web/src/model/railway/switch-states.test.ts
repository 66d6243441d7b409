import { expect, test } from "vitest";
import type { Track } from "../../protocol";
import { nextState, sidesOf } from "./switch-states";

/** Each route runs between two nodes, and changes its heading from east towards south, which is right. */
function names(...routes: [nodeA: string, nodeB: string, turn: number][]) {
  const edges = routes.map(([nodeA, nodeB, turn], index) => {
    const alongVectors = [0, turn].map((heading) => [Math.cos(heading), 0, Math.sin(heading)]);
    return { objId: `p${index}`, nodeA, nodeB, geometry: { alongVectors } };
  });
  const stateNames = edges.map(({ objId }) => objId);
  const switches = [{ objId: "t", stateNames, openEdges: stateNames.map((edge) => [edge]) }];
  return sidesOf({ edges, switches } as unknown as Track).get("t");
}

test("a three-way's routes are named by their sides", () => {
  expect(names(["A", "B", 0.2], ["A", "C", 0], ["A", "D", -0.2])).toEqual(["right", "straight", "left"]);
});

test("a route that was drawn towards the toe is seen from the toe", () => {
  expect(names(["A", "B", 0], ["C", "A", 0.2])).toEqual(["straight", "left"]);
});

test("on a curved turnout the gentler route is the other side", () => {
  expect(names(["A", "B", 0.2], ["A", "C", 0.4])).toEqual(["left", "right"]);
});

test("routes with no common toe have no sides", () => {
  expect(names(["A", "B", 0], ["C", "D", 0.2])).toBeUndefined();
});

test("a tap turns a turntable to the next road with track, either way round, and steps through any other switch", () => {
  const roads = [0, 1, 2, 3, 4, 5];
  const after = (turntable: boolean, joined: number[]) => {
    const nodes = roads.map((road) => ({ objId: `R${road}`, neighbour: joined.includes(road) ? "other.A" : null }));
    const edges = roads.map((road) => ({ objId: `e${road}`, nodeA: `R${road}`, nodeB: `R${(road + 3) % 6}` }));
    const switches = [{ objId: "t", states: 6, openEdges: edges.map(({ objId }) => [objId]), turntable }];
    return roads.map((state) => nextState({ nodes, edges, switches } as unknown as Track, "t", state));
  };
  expect(after(true, [0, 2])).toEqual([2, 2, 3, 5, 5, 0]);
  expect(after(true, [])).toEqual([1, 2, 3, 4, 5, 0]);
  expect(after(false, [0, 2])).toEqual([1, 2, 3, 4, 5, 0]);
});
