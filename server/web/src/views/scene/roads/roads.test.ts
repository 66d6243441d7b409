import { Vector3 } from "three";
import { expect, test } from "vitest";
import { type Corners, slabsOf } from "../../../geometry/slabs";
import type { RoadGraph } from "../../../protocol";
import { Paving } from "../paving";
import { isBridged } from "../track/bed";
import { piersUnder } from "../track/piers";
import { Plan } from "../track/plan";
import { edge, trackOf } from "../track/samples";
import { quad, roadOf } from "./samples";
import { sidesOf } from "./sides";

const covers = (road: RoadGraph, x: number, z = 0) => new Paving([road]).near(new Vector3(x, 0, z), 0.001).length > 0;

test("only the quads that nodes use are paved, and once however often they are used", () => {
  const road = roadOf([quad([0, 0, 0], 10), quad([0, 0, 50], 10), quad([10, 0, 0], 10)], [0, 2, 2]);
  expect([covers(road, 2), covers(road, 18), covers(road, 2, 50)]).toEqual([true, true, false]);
  expect(slabsOf(road)).toHaveLength(4);
});

test.each([
  ["forwards", [0, 1]],
  ["backwards", [1, 0]],
])("a gap is paved when the road is driven %s, and maps leave it off with its quad", (_, used) => {
  const road = { ...roadOf([quad([0, 0, 0], 10), quad([16, 0, 0], 10)], used), invisible: [1] };
  expect([covers(road, 13, 3.9), covers(road, 13, -3.9), covers(road, 13, 4.1)]).toEqual([true, true, false]);
  const shown = slabsOf(road).filter(({ invisible }) => !invisible);
  expect(shown.map(({ position }) => position[0])).toEqual([2.5, 7.5]);
});

test("a quad with left and right swapped is the same slab", () => {
  const [a, b, c, d] = quad([0, 0, 0], 5);
  expect(slabsOf(roadOf([[b, a, d, c]]))).toEqual(slabsOf(roadOf([[a, b, c, d]])));
});

test("a vast quad makes a bounded number of slabs, which are found as small ones are", () => {
  const vast = roadOf([quad([0, 0, 0], 400_000, 3000)]);
  expect(slabsOf(vast)).toHaveLength(10_000);
  expect([covers(vast, 5000, 1499), covers(vast, 5000, 1501)]).toEqual([true, false]);
});

/** What lies beyond the first quad's near end, right side, far end and left side. */
function beyond(quads: Corners[], ...edges: ReturnType<typeof edge>[]): string[] {
  const roads = quads.map((corners, index) => {
    const road = roadOf([corners], [0], `road${index}`);
    return { ...road, nodes: road.nodes.map((node) => ({ ...node, distance: 100 * index })) };
  });
  const plan = new Plan(trackOf(...edges), roads);
  return sidesOf(plan, plan.paving.slabs[0] ?? expect.unreachable()).map((side) => side.beyond);
}

test("a side is a verge unless it meets an oncoming lane, more road or rails on its own level", () => {
  const own = quad([0, 0, 0], 5, 4);
  expect(beyond([own, quad([5, 0, 0], 5, 4)])).toEqual(["verge", "verge", "road", "verge"]);
  expect(beyond([own, quad([5, 0, -4], -5, 4)])).toEqual(["verge", "verge", "verge", "lane"]);
  expect(beyond([own, quad([0, 0, -4], 5, 4)])).toEqual(["verge", "verge", "verge", "road"]);
  expect(beyond([own, quad([0, 6, -4], 5, 4)])).toEqual(["verge", "verge", "verge", "verge"]);
  expect(beyond([own], edge("main", 40, 0, [-20, 0, 3.5]))[1]).toBe("rails");
});

test("the ground lies under the lowest road, and track over a road is a bridge with no pier on it", () => {
  const [track, road] = [trackOf(edge("over", 130, 0, [0, 6, 0])), roadOf([quad([50, 0, 0], 30, 20)])];
  const plan = new Plan(track, [road]);
  expect(plan.groundLevel).toBe(-0.7);
  expect(plan.segments.every((segment) => isBridged(plan, segment))).toBe(true);
  const places = plan.segments.flatMap((segment) => piersUnder(plan, segment)).map(({ station }) => station.ess);
  expect(places.length).toBeGreaterThan(4);
  expect(places.filter((ess) => ess > 48 && ess < 82)).toEqual([]);
});
