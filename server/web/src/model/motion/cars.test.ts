import { expect, test } from "vitest";
import type { CarState, Transformation } from "../../protocol";
import { CarMotion } from "./cars";

const [WHEELBASE, TRACK_WIDTH, WHEEL_RADIUS] = [4, 2, 0.5];

/** The front and the rear axle, once the car has gone `swept` radians round its circle from the origin. */
function axles(theta: number, swept: number): Transformation[] {
  const [side, radius] = [Math.sign(theta), WHEELBASE / Math.tan(Math.abs(theta)) + TRACK_WIDTH / 2];
  const [x, z, right] = [radius * Math.sin(swept), side * radius * (1 - Math.cos(swept)), side * swept];
  const axle = (ahead: number, angle: number): Transformation => [
    [x + ahead * Math.cos(right), 0, z + ahead * Math.sin(right)],
    [Math.cos(angle), 0, Math.sin(angle)],
    [0, 1, 0],
    [-Math.sin(angle), 0, Math.cos(angle)],
  ];
  return [axle(WHEELBASE, right + theta), axle(0, right)];
}

function circling(theta: number) {
  const motion = new CarMotion();
  const sizes = { wheelbase: WHEELBASE, trackWidth: TRACK_WIDTH, wheelRadius: WHEEL_RADIUS };
  const car = { id: "car", handle: 1, axles: axles(theta, 0), ...sizes } as CarState;
  motion.put(car, 30);
  for (let tick = 0; tick <= 100; tick++) {
    motion.receive(tick, { handle: 1, speed: 2, axles: axles(theta, tick / 100) }, false, false);
  }
  const poseAt = (tick: number) => {
    motion.sample(tick);
    return motion.poses.get("car") ?? expect.unreachable();
  };
  return { motion, car, poseAt };
}

test.each([Math.PI / 6, -Math.PI / 6])("at an angle of %f each wheel turns by its own circle", (theta) => {
  const { poseAt } = circling(theta);
  for (let tick = 0; tick < 100; tick += 0.5) poseAt(tick);
  const inner = WHEELBASE / Math.tan(Math.PI / 6);
  const rear = theta > 0 ? [inner + TRACK_WIDTH, inner] : [inner, inner + TRACK_WIDTH];
  const radii = [...rear.map((radius) => Math.hypot(radius, WHEELBASE)), ...rear];
  expect(poseAt(100).spins).toEqual(radii.map((radius) => expect.closeTo(radius / WHEEL_RADIUS, 2)));
  expect(poseAt(100).theta).toBeCloseTo(theta);
});

test("a car runs on through a change of driver, and appears where a new handle puts it", () => {
  const { motion, car, poseAt } = circling(0.3);
  const start = poseAt(0).body;
  motion.put({ ...car, driver: "ann" }, 30);
  expect(poseAt(50.5).body[1][2]).toBeCloseTo(Math.sin(0.505), 4);
  expect(motion.hasMore).toBe(true);
  motion.put({ ...car, handle: 2 }, 30);
  expect(poseAt(51).body).toEqual(start);
  expect(poseAt(52)).toBe(poseAt(53));
  expect(motion.allStand).toBe(true);
});
