import { expect, test } from "vitest";
import { waymarks } from "../../geometry/route-line";
import type { AutopilotState, Route, Track, TrainState } from "../../protocol";
import { Railway } from "../railway/railway";
import { sampleRailway } from "../railway/samples";
import { progressText } from "./schedules";

const geometry = { trackCoordinates: [0, 20].map((x) => [x, 0, 0]) };
const TRACK = { edges: [{ objId: "main", piece: "main", length: 20, geometry }] } as unknown as Track;

test("a route's marks run its way, and keep still as it shrinks", () => {
  const marks = (from: number, to: number) => {
    const route: Route = { id: "one", cancelled: false, parts: [{ edge: "main", from, to }] };
    return waymarks(TRACK, route).map(({ position, forward }) => Math.round(position[0] * forward[0]));
  };
  expect(marks(1, 14)).toEqual([1, 4, 8, 12, 14]);
  expect(marks(6, 14)).toEqual([6, 8, 12, 14]);
  expect(marks(14, 6)).toEqual([-14, -12, -8, -6]);
});

test.each<[Partial<AutopilotState>, string]>([
  [{ status: "running", late: 59 }, "To Harbour"],
  [{ status: "running", late: 200 }, "To Harbour · 3 min late"],
  [{ status: "dwelling", due: 86_400 + 8 * 3600 }, "At Harbour · due out 08:00"],
  [{ status: "waiting", waitsFor: "goods" }, "To Harbour · waits for Goods"],
  [{ status: "deadlocked", waitsFor: "goods" }, "Stuck behind Goods, which cannot make way"],
  [{ status: "suspended" }, "Schedule suspended · next stop Harbour"],
  [{ status: "finished", next: 1 }, "Schedule finished"],
])("%o is %s", (fields, words) => {
  const railway = new Railway();
  railway.applyEvent({ type: "spotChanged", spot: { id: "harbour", name: "Harbour", edges: ["main"] } });
  railway.applyEvent({ type: "trainPlaced", train: { id: "goods", name: "Goods" } as TrainState });
  const autopilot = { stops: [{ edge: "main", dwell: 0 }], next: 0, ...fields } as AutopilotState;
  expect(progressText(railway, autopilot)).toBe(words);
});

test("lateness counts up with no event, and a departure on the next day is tomorrow's", () => {
  const railway = sampleRailway({ clock: { seconds: 23 * 3600, tick: 0, rate: 60 } });
  const words = (fields: Partial<AutopilotState>) =>
    progressText(railway, { stops: [{ spot: "mill" }], next: 0, ...fields } as AutopilotState);
  const held = { status: "waiting", late: 120, lateFrom: 23 * 3600 - 120 } as const;
  expect(words(held)).toMatch(/ · 2 min late$/);
  railway.applyFrame({ tick: 41 * 30, keyframe: false, movers: [] });
  expect(words(held)).toMatch(/ · 43 min late$/);
  const due = 86_400 + 8 * 3600;
  expect(words({ status: "dwelling", due, late: 0, lateFrom: due })).toBe("At Mill · due out tomorrow 08:00");
});
