import { Box3, Matrix4, Vector3 } from "three";
import { expect, test } from "vitest";
import type { TrainPose, VehiclePose } from "../../../model/motion/motion";
import type { TrainState } from "../../../protocol";
import { Smoke } from "../life/smoke";
import { Actor, toMatrix } from "./actor";
import { Headlights } from "./headlights";

// biome-ignore format: a matrix reads best on one line
const body: VehiclePose["body"] = [[5, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]];
const train = { id: "a", vehicles: [{ id: "a1", stock: "steam", length: 10 }] } as TrainState;

/** An engine on a curve to its right, which is towards +z. */
function engine(speed: number, playful: boolean) {
  const pose: TrainPose = {
    speed,
    vehicles: [{ body, turn: 0, length: 10, bogies: [], axles: [], rolled: 0, curvature: 0.02 }],
  };
  const [actor, smoke] = [new Actor(structuredClone(train), pose), new Smoke()];
  const run = (seconds: number) => actor.advance(seconds, pose, playful, smoke);
  return { actor, smoke, run, car: actor.cars[0] ?? expect.unreachable() };
}

test("a playful body changes shape but not volume, and leans into the curve", () => {
  const { run, car } = engine(15, true);
  run(0.1);
  expect(new Vector3().setFromMatrixScale(car.matrix).y).toBeGreaterThan(1.02);
  expect(car.matrix.determinant()).toBeCloseTo(1, 12);
  expect(car.centre.z).toBeGreaterThan(0.05);
});

test("a realistic body lies exactly as posed, and only brightens for a jump", () => {
  const { actor, run, car } = engine(15, false);
  actor.jump();
  run(0.5);
  expect(car.matrix.equals(toMatrix(body, new Matrix4()))).toBe(true);
  expect(actor.paintOf(car).g).toBeGreaterThan(car.livery.g);
});

test("a standing train needs drawing only while it jumps", () => {
  const { actor, run, car } = engine(0, true);
  expect([run(0.1), run(0.1)]).toEqual([true, false]);
  actor.jump();
  expect(run(0.45)).toBe(true);
  expect(car.lift).toBeGreaterThan(2);
  expect([run(1), run(0.1), car.lift]).toEqual([true, false, 0]);
});

test("a standing engine is drawn again when its lights come on, and they shine the way it goes", () => {
  const { actor, run, car } = engine(0, false);
  run(0.1);
  for (const vehicle of actor.train.vehicles) vehicle.lights = true;
  expect([run(0.1), car.lit, run(0.1)]).toEqual([true, true, false]);
  const reach = (backing: boolean) => {
    const headlights = new Headlights();
    headlights.place({ ...car, backing });
    const { min, max } = headlights.batches.reduce((box, batch) => box.expandByObject(batch), new Box3());
    return [min.x, max.x].map(Math.round);
  };
  expect([reach(false), reach(true)]).toEqual([
    [9, 29],
    [-19, 1],
  ]);
});

test("a slow frame leaves a trail of smoke, not a heap", () => {
  const { run, smoke } = engine(20, false);
  run(0.25);
  const places = smoke.puffs.map(({ position }) => position[0]);
  expect(Math.max(...places) - Math.min(...places)).toBeGreaterThan(3.5);
});
