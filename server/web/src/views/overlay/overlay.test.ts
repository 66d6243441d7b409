import { expect, test } from "vitest";
import type { Track } from "../../protocol";
import { type Projection, trackUnder } from "./surface";
import { arrange } from "./tags";

const line = (objId: string, z: number) => {
  const trackCoordinates = [0, 50, 100].map((x) => [x, 0, z]);
  return { objId, length: 100, geometry: { trackCoordinates } };
};
const track = { edges: [line("near", 0), line("far", 10)] } as Track;
/** As in perspective, the further end is bunched up. */
const view: Projection = {
  width: 400,
  height: 400,
  project: ([x = 0, , z = 0]) => ({ x: (800 * x) / (100 + x), y: z * 4 }),
  pixelsPerMetre: () => 4,
  groundUnder: () => undefined,
};

test("the track under a pixel is the nearest edge, at the ess that is drawn there", () => {
  const place = trackUnder(track.edges, view, { x: 160, y: 33 }, 10);
  expect(place).toMatchObject({ edge: "far", ess: expect.closeTo(25, 1), along: [1, 0, 0] });
  expect(trackUnder(track.edges, view, { x: 160, y: 90 }, 10)).toBeUndefined();
});

test("tags take the next row when theirs is full, and are left out when all are", () => {
  const tags = ["a", "b", "c"].map((text) => ({ at: { x: 100, y: 100 }, text, colour: "#000000", rows: [0, -1] }));
  expect(arrange(tags, view, { taken: [], busy: [] }, () => 20).map(([{ text }, { y }]) => [text, y])).toEqual([
    ["a", 100],
    ["b", 80],
  ]);
});

test("a shy tag keeps off a wagon, and falls back to its other place", () => {
  const tag = (x: number) => ({ at: { x, y: 100 }, text: "Mill", colour: "#000000", rows: [0], shy: true });
  const room = { taken: [], busy: [{ x: 100, y: 100, width: 30, height: 8 }] };
  expect(arrange([{ ...tag(100), fallback: tag(200) }], view, room, () => 20)).toMatchObject([[{}, { x: 200 }]]);
});

test("a small picture has few tags, the earlier ones first, but always those that are essential", () => {
  const tags = Array.from({ length: 15 }, (_, row) => ({
    at: { x: 100, y: 20 + 25 * row },
    text: `${row}`,
    colour: "#000000",
    rows: [0],
    essential: row === 14,
  }));
  const shown = arrange(tags, view, { taken: [], busy: [] }, () => 20).map(([{ text }]) => Number(text));
  expect(shown).toEqual([0, 1, 2, 3, 4, 5, 14]);
});
