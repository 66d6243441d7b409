import { expect, test } from "vitest";
import { lightAt } from "./hours";

const at = (hours: number) => lightAt(hours * 3600);
const brightness = (hours: number) => {
  const { sky, ambient, beam, direct, towards } = at(hours);
  return sky.g * ambient + beam.g * direct * towards.y;
};

test("the sun goes from east to west, on any day", () => {
  expect(at(7).towards.x).toBeGreaterThan(0.5);
  expect(at(17).towards.x).toBeLessThan(-0.5);
  expect(at(48 + 7).towards.distanceTo(at(7).towards)).toBeCloseTo(0);
});

test("night is darker than day but never black, and the light does not jump", () => {
  expect(brightness(0)).toBeLessThan(brightness(12) / 3);
  for (let minute = 0; minute < 24 * 60; minute++) {
    expect(brightness(minute / 60)).toBeGreaterThan(brightness(12) / 10);
    expect(Math.abs(brightness(minute / 60) - brightness((minute + 1) / 60))).toBeLessThan(0.05);
  }
});
