import { expect, test } from "vitest";
import { around, contains, extentOf } from "../../geometry/extent";
import type { Track } from "../../protocol";
import { Viewport } from "./viewport";

const FAR = 9_000_000;

function fitted(): Viewport {
  const viewport = Object.assign(new Viewport(), { width: 220, height: 220 });
  const trackCoordinates = [
    [FAR, 0, 0],
    [FAR + 100, 0, 50],
  ];
  viewport.fit(extentOf({ edges: [{ geometry: { trackCoordinates } }] } as unknown as Track), 10);
  return viewport;
}

test("a distant plan fills the map to its margin", () => {
  expect(fitted().project([FAR, 0, 0])).toEqual({ x: 10, y: 60 });
  expect(fitted().project([FAR + 100, 0, 50])).toEqual({ x: 210, y: 160 });
});

test("zooming keeps what is under the pointer", () => {
  const viewport = fitted();
  viewport.zoom(4, { x: 10, y: 60 });
  expect(viewport.project([FAR, 0, 0])).toEqual({ x: 10, y: 60 });
  expect(viewport.project([FAR + 1, 0, 0])).toEqual({ x: 18, y: 60 });
});

test("an empty layout has room to build round the origin, and a pixel has its place there", () => {
  const viewport = Object.assign(new Viewport(), { width: 500, height: 340 });
  viewport.fit(extentOf({ edges: [] }), 10);
  expect(viewport.groundUnder({ x: 270, y: 130 }, 3)).toEqual([10, 3, -20]);
});

test("reaching for a place pans no further than it must, and zooms out only for what will not fit", () => {
  const viewport = fitted();
  viewport.reach(around([FAR + 130, 0, 25]), 10);
  expect(viewport.project([FAR + 130, 0, 25])).toEqual({ x: 210, y: 110 });
  expect(viewport.scale).toBe(2);
  viewport.reach(around([FAR, 0, 0], 100), 10);
  expect(viewport.scale).toBe(1);
  expect(contains(viewport.sight(10), around([FAR, 0, 0], 100))).toBe(true);
});
