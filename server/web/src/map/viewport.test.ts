import { expect, test } from "vitest";
import type { Track } from "../protocol";
import { Viewport } from "./viewport";

const FAR = 9_000_000;

function fitted(): Viewport {
  const viewport = Object.assign(new Viewport(), { width: 220, height: 220 });
  const trackCoordinates = [
    [FAR, 0, 0],
    [FAR + 100, 0, 50],
  ];
  viewport.fit({ edges: [{ geometry: { trackCoordinates } }] } as unknown as Track, 10);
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
