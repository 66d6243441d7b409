import { Vector3 } from "three";
import { expect, test } from "vitest";
import { Plan } from "../track/plan";
import { edge, trackOf } from "../track/samples";
import type { Car } from "../trains/actor";
import { type CameraMode, Rig } from "./rig";

/** The eye's offset from the focus, and the camera's up, at each step of a ride round an upright loop. */
function rideLoop(mode: CameraMode) {
  const rig = new Rig();
  return Array.from({ length: 101 }, (_, step) => {
    const [sin, cos] = [Math.sin((step * Math.PI) / 50), Math.cos((step * Math.PI) / 50)];
    // biome-ignore format: a matrix reads best on one line
    const body = [[15 * sin, 15 - 15 * cos, 0], [cos, sin, 0], [-sin, cos, 0], [0, 0, 1]];
    const car = { id: "car", design: { length: 10 }, pose: { body, turn: 0, length: 10 } } as Car;
    rig.advance(0.05, mode, car, undefined, false);
    return { offset: rig.lens.eye.clone().sub(rig.lens.focus), up: rig.lens.camera.up.clone() };
  });
}

test("the following camera watches a loop upright, and from one side", () => {
  const shots = rideLoop("follow");
  expect(shots.filter(({ offset }) => offset.distanceTo(shots[0]?.offset ?? new Vector3()) > 0.01)).toEqual([]);
  expect(shots.every(({ up }) => up.y === 1)).toBe(true);
});

test("the cab goes over the top with the train", () => {
  const { offset, up } = rideLoop("cab")[50] ?? expect.unreachable();
  expect(up.y).toBeCloseTo(-1);
  expect(offset.normalize().x).toBeGreaterThan(0.99);
});

test.each([
  ["backs away to hold a small layout whole", false],
  ["only pans once it has been moved by hand", true],
])("to keep new track in sight, the overview %s", (_, handled) => {
  const [rig, plan] = [new Rig(), new Plan(trackOf(edge("first", 20)))];
  rig.lens.size.set(800, 600);
  rig.frame(plan, undefined);
  rig.handled = handled;
  const offsetFor = (point: Vector3) => {
    rig.keepInSight([point], plan, false);
    rig.advance(0, "orbit", undefined, undefined, false);
    return rig.lens.eye.clone().sub(rig.lens.focus);
  };
  const [start, end] = [new Vector3(), new Vector3(300, 0, 0)];
  const before = offsetFor(start);
  plan.follow(trackOf(edge("longer", 300)));
  const after = offsetFor(end);

  expect([rig.lens.sees(end, 0), rig.lens.sees(start, 0)]).toEqual([true, !handled]);
  expect(after.angleTo(before)).toBeCloseTo(0, 5);
  expect(after.length() > before.length() + 1).toBe(!handled);
});
