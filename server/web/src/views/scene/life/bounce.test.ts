import { describe, expect, test } from "vitest";
import { JUMP_HEIGHT, JUMP_S, jump, keepingVolume, lean, MOST_LEAN, squash, squashRate } from "./bounce";

describe("squash and stretch", () => {
  test.each([0.7, 1, 1.25])("a stretch of %f keeps the volume", (stretch) => {
    const [x, y, z] = keepingVolume(stretch);
    expect(x * y * z).toBeCloseTo(1, 12);
    expect([y, x]).toEqual([stretch, z]);
  });

  test("is absent at rest, and deeper and quicker with speed either way", () => {
    const peak = (speed: number) => squash(Math.PI / 2, speed);
    expect(peak(0)).toBe(1);
    expect(peak(5)).toBeGreaterThan(1);
    expect(peak(20)).toBeGreaterThan(peak(5));
    expect(peak(-20)).toBe(peak(20));
    expect(squashRate(-20)).toBeGreaterThan(squashRate(5));
  });

  test("never flattens a vehicle, at any speed", () => {
    expect(squash(-Math.PI / 2, 1e9)).toBeGreaterThan(0.8);
  });
});

describe("lean", () => {
  test("needs both a curve and speed", () => {
    expect([lean(0, 30), lean(1 / 50, 0)]).toEqual([0, 0]);
  });

  test("is into the curve, whichever way the train runs", () => {
    expect(lean(1 / 50, 10)).toBeGreaterThan(0);
    expect(lean(1 / 50, -10)).toBe(lean(1 / 50, 10));
    expect(lean(-1 / 50, 10)).toBe(-lean(1 / 50, 10));
  });

  test("grows with curvature and the square of speed, up to a limit", () => {
    expect(lean(1 / 500, 2) / lean(1 / 1000, 1)).toBeCloseTo(8, 3);
    expect(lean(1 / 5, 100)).toBeCloseTo(MOST_LEAN, 9);
  });
});

describe("a jump", () => {
  const moments = Array.from({ length: 2001 }, (_, index) => jump((JUMP_S * index) / 2000));

  test("leaves no trace before or after", () => {
    for (const seconds of [-1, 0, JUMP_S, Infinity]) expect(jump(seconds)).toEqual({ lift: 0, stretch: 1 });
  });

  test("crouches, stretches in the air, and squashes on landing", () => {
    const lifts = moments.map(({ lift }) => lift);
    expect(Math.min(...lifts)).toBe(0);
    expect(Math.max(...lifts)).toBeCloseTo(JUMP_HEIGHT, 3);
    for (const { lift, stretch } of moments) expect(stretch > 1).toBe(lift > 0);
    expect(jump(0.08).stretch).toBeLessThan(0.85);
    expect(jump(JUMP_S - 0.15).stretch).toBeLessThan(0.85);
  });

  test("has no jolt", () => {
    moments.reduce((before, now) => {
      expect(Math.abs(now.lift - before.lift)).toBeLessThan(0.02);
      expect(Math.abs(now.stretch - before.stretch)).toBeLessThan(0.005);
      return now;
    });
  });
});
