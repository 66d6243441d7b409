import { expect, test } from "vitest";
import type { Schematic } from "../../protocol";
import { type Box, isClear } from "../overlay/tags";
import { Diagram } from "./diagram";
import { LabelPlacer } from "./label-placer";
import { nextToward } from "./targets";
import { Viewport } from "./viewport";

const line = (y: number, ess: number[]) => ({
  edges: ["ring"],
  points: [
    [0, y],
    [10, y],
  ],
  parts: [{ edge: "ring", ess, along: [0, 10] }],
});

/** One edge that is cut in two. Its second half is drawn from right to left. */
const CUT = new Diagram({ lines: [line(0, [0, 100]), line(4, [200, 100])], switches: [] } as unknown as Schematic);

test("a place on the track and a point of the schematic lead to each other, whichever way an edge is drawn", () => {
  expect(CUT.bearingAt("ring", 30)).toEqual({ x: 3, y: 0, along: { x: 1, y: 0 } });
  expect(CUT.bearingAt("ring", 150)).toEqual({ x: 5, y: 4, along: { x: -1, y: 0 } });
  expect(CUT.trackNear({ x: 5, y: 3.5 })).toEqual({ edge: "ring", ess: 150, miss: 0.5 });
  expect(CUT.bearingAt("lifted", 0)).toBeUndefined();
});

test("a train that stands over a cut is drawn on both sides of it", () => {
  const ends = CUT.linesOf([{ edge: "ring", from: 120, to: 90 }]).flat();
  expect(ends.flatMap(({ x, y }) => [x, y])).toEqual([9, 0, 10, 0, 10, 4, 8, 4]);
});

test("a line that passes over another is told from a diamond", () => {
  const through = (...points: number[][]) => ({ points, parts: [] });
  const diamond = [through([0, 1], [2, 1]), through([2, 1], [9, 1]), through([0, 3], [2, 1]), through([2, 1], [3, 0])];
  const lines = [...diamond, through([4, 0], [5, 0], [8, 3])];
  expect(new Diagram({ lines, switches: [] } as unknown as Schematic).overpasses).toEqual([{ x: 6, y: 1 }]);
});

test("the labels of trains that stand together cover neither each other nor the track, and keep their places", () => {
  const placer = new LabelPlacer(400, 300);
  placer.addTrack({ x: 0, y: 150 }, { x: 400, y: 150 });
  const [wanted, labels]: [Box, Box[]] = [{ x: 390, y: 150, width: 80, height: 20 }, []];
  for (let count = 0; count < 6; count++) {
    const found = placer.findSlot(wanted, undefined, labels, []) ?? expect.unreachable();
    expect(isClear(found.box, [...labels, { x: 200, y: 150, width: 400, height: 4 }])).toBe(true);
    expect(found.box.x).toBeLessThanOrEqual(360);
    labels.push(found.box);
  }
  const last = { row: 2, column: 0 };
  expect(placer.findSlot(wanted, last, [], [])?.slot).toBe(last);
});

test("the schematic fills the height, zooms about the fingers, and cannot be dragged out of sight", () => {
  const viewport = Object.assign(new Viewport(), { width: 800, height: 600, size: { width: 100, height: 40 } });
  viewport.fit();
  expect(viewport.showsAll).toBe(true);
  expect(viewport.spacing).toBe(540 / 40);
  const [pixel, point] = [{ x: 300, y: 250 }, viewport.unproject({ x: 300, y: 250 })];
  viewport.zoom(3, pixel);
  expect(viewport.project(point)).toEqual({ x: expect.closeTo(300), y: expect.closeTo(250) });
  viewport.pan(1e6, 1e6);
  expect(viewport.shows(viewport.project({ x: 0, y: 0 }))).toBe(true);
});

test("an arrow key keeps to its track, though something beside it is nearer", () => {
  const [ahead, beside, behind] = [{ at: { x: 4, y: 0 } }, { at: { x: 2, y: 1 } }, { at: { x: -1, y: 0 } }];
  expect(nextToward([behind, beside, ahead], { x: 0, y: 0 }, { x: 1, y: 0 })).toBe(ahead);
});
