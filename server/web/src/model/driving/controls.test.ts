import { beforeEach, expect, test, vi } from "vitest";
import type { Command, TrainState, Welcome } from "../../protocol";
import { Railway } from "../railway/railway";
import { Controls } from "./controls";

function train(id: string, fields: Partial<TrainState> = {}) {
  return { id, handle: 1, speed: 0, throttle: 0, maxSpeed: 25, vehicles: [{ powered: true }], ...fields };
}

/** The server accepts every command or none. */
function cab(trains = [train("goods")], accepts = true) {
  const railway = new Railway();
  const sent: Command[] = [];
  const controls = new Controls(railway, async (command) => {
    sent.push(command);
    if (accepts && command.type === "throttle") {
      railway.applyEvent({ type: "throttleChanged", train: command.train, throttle: command.speed });
    }
    return accepts;
  });
  const state = { trains, switches: {} };
  railway.welcome({ member: { id: "me" }, state, present: [], chat: [] } as unknown as Welcome);
  const orders = () => sent.map((command) => (command.type === "throttle" ? command.speed : command.type));
  return { railway, controls, orders };
}

beforeEach(() => {
  vi.useFakeTimers();
});

test("a member starts on their own train, or else on one that stands free", () => {
  const others = [train("taken", { driver: "other" }), train("running", { throttle: 9 }), train("standing")];
  expect(cab(others).controls.train?.id).toBe("standing");
  expect(cab([...others, train("own", { driver: "me" })]).controls.train?.id).toBe("own");
});

test("a dragged throttle is sent ten times a second, and its last place always", async () => {
  const { controls, orders } = cab();
  for (let step = 1; step <= 25; step++) {
    controls.setThrottle(step);
    await vi.advanceTimersByTimeAsync(9);
  }
  await vi.advanceTimersByTimeAsync(1000);
  expect(orders()).toEqual([1, 12, 23, 25]);
});

test("stop cancels a throttle that is waiting its turn", async () => {
  const { controls, orders } = cab();
  controls.setThrottle(5);
  controls.setThrottle(9);
  controls.act("stop");
  await vi.advanceTimersByTimeAsync(1000);
  expect(orders()).toEqual([5, "stop"]);
});

test("a refused throttle springs back", async () => {
  const { controls } = cab([train("goods", { throttle: 4 })], false);
  controls.setThrottle(20);
  expect(controls.throttle).toBe(20);
  await vi.advanceTimersByTimeAsync(1);
  expect(controls.throttle).toBe(4);
});

test("the fine range slows a fast train, and the reverser turns its throttle round", async () => {
  const { controls, orders } = cab([train("goods", { throttle: 20 })]);
  controls.setShunting(true);
  await vi.advanceTimersByTimeAsync(200);
  controls.setReversed(true);
  expect(orders()).toEqual([3, -3]);
});

test("the controls follow a throttle that was set elsewhere", () => {
  const { railway, controls } = cab();
  controls.setShunting(true);
  railway.applyEvent({ type: "throttleChanged", train: "goods", throttle: -12 });
  expect([controls.reversed, controls.shunting, controls.throttle]).toEqual([true, false, 12]);
});

test("a newcomer is given a train that drives itself only if there is no other", () => {
  const timetabled = train("express", { autopilot: { status: "dwelling" } as TrainState["autopilot"] });
  expect(cab([timetabled, train("goods", { throttle: 9 })]).controls.train?.id).toBe("goods");
  expect(cab([train("taken", { driver: "other" }), timetabled]).controls.train?.id).toBe("express");
});

test("a train that drives itself backwards is taken over backwards", () => {
  const { controls, orders } = cab([
    train("local", { speed: -5, autopilot: { status: "running" } as TrainState["autopilot"] }),
  ]);
  controls.setThrottle(3);
  expect(orders()).toEqual([-3]);
});

test("Reverse after a Stop that a slow line has not yet answered does not set the train off", async () => {
  const railway = new Railway();
  const sent: Command["type"][] = [];
  const controls = new Controls(railway, ({ type }) => new Promise(() => sent.push(type)));
  const state = { trains: [train("goods", { throttle: 20, speed: 20 })], switches: {} };
  railway.welcome({ member: { id: "me" }, state, present: [], chat: [] } as unknown as Welcome);
  controls.act("stop");
  await vi.advanceTimersByTimeAsync(200);
  controls.setReversed(true);
  await vi.advanceTimersByTimeAsync(1000);
  expect([sent, controls.throttle, controls.reversed]).toEqual([["stop"], 0, true]);
});
