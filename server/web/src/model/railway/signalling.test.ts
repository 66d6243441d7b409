import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { SignalState, State, Welcome } from "../../protocol";
import { timeOfDay } from "./fast-clock";
import { Railway } from "./railway";

const SIGNAL: SignalState = {
  id: "home",
  edge: "main",
  ess: 10,
  isAtoB: true,
  position: [10, 0, 0],
  forward: [1, 0, 0],
  aspect: "red",
};

function welcomed(fields: Partial<State>): Railway {
  const railway = new Railway();
  const state = { trains: [], switches: {}, tick: 0, paused: false, ...fields };
  railway.welcome({ member: { id: "me" }, tickRate: 30, state, present: [], chat: [] } as unknown as Welcome);
  return railway;
}

beforeEach(() => {
  vi.useFakeTimers();
});
afterEach(() => {
  vi.useRealTimers();
});

test("the clock runs on with no frames, stands while paused, and is put right by a frame", () => {
  const railway = welcomed({ tick: 600, clock: { seconds: 1000, tick: 300, rate: 6 } });
  const { clock } = railway.signalling;
  expect(clock.seconds).toBe(1060);
  vi.advanceTimersByTime(5000);
  expect(clock.seconds).toBe(1090);

  railway.applyEvent({ type: "pauseChanged", paused: true });
  vi.advanceTimersByTime(60_000);
  expect(clock.seconds).toBe(1090);
  railway.applyEvent({ type: "pauseChanged", paused: false });
  vi.advanceTimersByTime(1000);
  expect(clock.seconds).toBe(1096);

  railway.applyFrame({ tick: 900, keyframe: false, movers: [] });
  expect(clock.seconds).toBe(1120);
});

test("a clock that is set reads that time at once, and one that is taken away reads none", () => {
  const railway = welcomed({});
  expect(railway.signalling.clock.seconds).toBeUndefined();
  railway.applyEvent({ type: "clockChanged", clock: { seconds: 500, tick: 9000, rate: 60 } });
  expect(railway.signalling.clock.seconds).toBe(500);
  railway.applyEvent({ type: "clockChanged", clock: null });
  expect(railway.signalling.clock.seconds).toBeUndefined();
});

test("the time of day comes round at midnight", () => {
  expect([0, 30_659, 86_399, 86_460, -1].map(timeOfDay)).toEqual(["00:00", "08:30", "23:59", "00:01", "23:59"]);
});

test("a mast stands on its drivers' right, and changes sides when the signal is turned", () => {
  const railway = welcomed({ signals: [SIGNAL] });
  const signal = () => railway.signalling.signals.get("home");
  expect(signal()?.foot[2]).toBeGreaterThan(0);
  railway.applyEvent({ type: "signalsChanged", removed: ["home"], placed: [{ ...SIGNAL, forward: [-1, 0, 0] }] });
  expect(signal()?.foot[2]).toBeLessThan(0);
  railway.applyEvent({ type: "aspectChanged", signal: "home", aspect: "green" });
  expect(signal()?.aspect).toBe("green");
});
