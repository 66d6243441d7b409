import { expect, test } from "vitest";
import { Quality } from "./quality";

function draw(quality: Quality, frameMs: number, seconds: number): number {
  for (let ms = 0; ms < seconds * 1000; ms += frameMs) quality.record(frameMs);
  return quality.level.resolution;
}

test("slow frames lower the quality, and a long quick spell restores it", () => {
  const quality = new Quality();
  expect(draw(quality, 100, 1)).toBeLessThan(1);
  expect(draw(quality, 16, 2)).toBeLessThan(1);
  expect(draw(quality, 16, 5)).toBe(1);
});

test("one hitch, or a steady 30 frames a second, changes nothing", () => {
  const quality = new Quality();
  quality.record(5000);
  expect(draw(quality, 33, 10)).toBe(1);
});
