import { expect, test } from "vitest";
import type { CarState, Command, Race, Welcome } from "../../protocol";
import { Railway } from "../railway/railway";
import { CarControls } from "./car-controls";

const SALOON = { id: "red", handle: 7, wheelbase: 2.7, maxSpeed: 40, speed: 0, driver: null } as CarState;
const LOCK = Math.PI / 6;

function seated(accepts = true) {
  const [railway, sent] = [new Railway(), [] as Command[]];
  const welcome = (car: Partial<CarState> = {}) => {
    const state = { tick: 300, trains: [], switches: {}, cars: [{ ...SALOON, ...car }] };
    railway.welcome({ tickRate: 30, member: { id: "me" }, state, present: [], chat: [] } as unknown as Welcome);
  };
  const carControls = new CarControls(railway, async (command) => sent.push(command) > 0 && accepts);
  welcome();
  carControls.pick("red");
  return {
    railway,
    carControls,
    welcome,
    change: (car: Partial<CarState>) => railway.applyEvent({ type: "carChanged", car: { ...SALOON, ...car } }),
    runAt: (speed: number) =>
      railway.applyFrame({ tick: 1, keyframe: false, movers: [{ handle: 7, speed, axles: [] }] }),
    /** What has been sent since it was last asked. */
    orders: () => sent.splice(0).map((order) => (order.type === "steer" ? [order.theta, order.speed] : order.type)),
  };
}

test("a command goes only when the wish changes", () => {
  const { carControls, orders, runAt } = seated();
  carControls.release();
  carControls.press("Space", "go");
  carControls.press(1, "go");
  carControls.press("KeyA", "left");
  runAt(1);
  carControls.release("Space");
  carControls.press("KeyS", "brake");
  carControls.release(1);
  carControls.release();
  expect(orders()).toEqual([
    [0, 40],
    [-LOCK, 40],
    [-LOCK, 0],
    [-LOCK, -5],
    [0, 0],
  ]);
});

test("the lock narrows in a few steps as the car gathers speed", () => {
  const { carControls, orders, runAt } = seated();
  carControls.press("KeyD", "right");
  for (let speed = 0; speed < 80; speed += 0.1) runAt(speed);
  expect(orders()).toEqual([1, 2, 4, 8, 16].map((part) => [LOCK / part, 0]));
});

test("a key that comes up does not take back a car that was given up or taken away", () => {
  const { carControls, orders, change } = seated();
  carControls.press("Space", "go");
  carControls.leave("selfDrive");
  carControls.release("Space");
  expect(orders()).toEqual([[0, 40], "selfDrive"]);
  carControls.press("Space", "go");
  for (const driver of ["me", null]) change({ driver });
  carControls.release("Space");
  expect(orders()).toEqual([[0, 40]]);
});

test("after a refusal nothing is held", async () => {
  const { carControls, orders } = seated(false);
  carControls.press("Space", "go");
  await expect.poll(() => carControls.holds("go")).toBe(false);
  carControls.release("Space");
  expect(orders()).toEqual([[0, 40]]);
});

test.each([
  ["stays freed", null, []],
  ["is braked if the server has not missed the page", "me", [[0, 0]]],
])("after a reconnect the car %s", async (_, driver, expected) => {
  const { carControls, orders, change, welcome } = seated();
  carControls.press("Space", "go");
  change({ driver: "me" });
  orders();
  welcome({ driver });
  await Promise.resolve();
  carControls.release("Space");
  expect(orders()).toEqual(expected);
});

test("a car that is left is parked only if it was driven here", () => {
  const { carControls, orders, change } = seated();
  carControls.press("Space", "go");
  change({ driver: "me" });
  for (const id of [undefined, "red", undefined]) carControls.pick(id);
  expect(orders()).toEqual([[0, 40], "parkCar"]);
});

test("a race counts down from its start, and stands still on a paused layout", () => {
  const { railway } = seated();
  const race: Race = { road: "ring", laps: 1, startTick: 990, standings: [] };
  railway.applyEvent({ type: "pauseChanged", paused: true });
  railway.applyEvent({ type: "raceChanged", race });
  expect(railway.traffic.timeOf(race)).toBe(-3);
  railway.applyFrame({ tick: 1050, keyframe: false, movers: [] });
  railway.applyEvent({ type: "raceChanged", race: { ...race } });
  expect(railway.traffic.timeOf(race)).toBe(2);
});
