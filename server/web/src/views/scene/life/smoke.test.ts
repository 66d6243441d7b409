import { expect, test } from "vitest";
import { appearance, BUOYANCY, DRAG, emissionRate, MOST_PUFFS, type Puff, Smoke } from "./smoke";

function onePuff(age = 0): { smoke: Smoke; puff: Puff } {
  const smoke = new Smoke(() => 0.5);
  smoke.emit([0, 0, 0], 1, age);
  return { smoke, puff: smoke.puffs[0] ?? expect.unreachable() };
}

test("a step is symplectic Euler's: the new velocity moves the puff", () => {
  const { smoke, puff } = onePuff();
  const rising = puff.velocity[1] + (BUOYANCY[1] - DRAG * puff.velocity[1]) * 0.04;
  smoke.advance(0.04);
  expect(puff.velocity[1]).toBeCloseTo(rising, 12);
  expect(puff.position[1]).toBeCloseTo(rising * 0.04, 12);
});

test("a slow frame takes a puff where quick ones would, and so does a late start", () => {
  const [slow, quick] = [onePuff(), onePuff()];
  slow.smoke.advance(1);
  for (let frame = 0; frame < 20; frame++) quick.smoke.advance(0.05);
  expect(slow.puff.position).toEqual(quick.puff.position);
  expect(onePuff(1).puff).toEqual(slow.puff);
});

test("a puff swells, whitens and fades until it is gone", () => {
  const { smoke, puff } = onePuff();
  let before = appearance(puff);
  for (smoke.advance(0.25); smoke.puffs.length > 0; smoke.advance(0.25)) {
    const now = appearance(puff);
    expect(now.radius).toBeGreaterThan(before.radius);
    expect(now.whiteness).toBeGreaterThan(before.whiteness);
    expect(now.opacity).toBeLessThan(before.opacity);
    before = now;
  }
  expect(before.opacity).toBeLessThan(0.02);
});

test("smoke comes thicker with speed either way, and not at all at rest", () => {
  expect(emissionRate(0)).toBe(0);
  expect(emissionRate(-15)).toBeGreaterThan(emissionRate(3));
});

test("the oldest puffs make way when there are too many", () => {
  const { smoke, puff } = onePuff();
  for (let count = 0; count < MOST_PUFFS; count++) smoke.emit([1, 0, 0], 1);
  expect(smoke.puffs).toHaveLength(MOST_PUFFS);
  expect(smoke.puffs).not.toContain(puff);
});
