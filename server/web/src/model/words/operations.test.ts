import { expect, test } from "vitest";
import type { Robot, TrainState, VehicleRecord, Welcome } from "../../protocol";
import { arranged, type Column, fleetRows } from "../operations/fleet";
import { workMarks } from "../operations/work-marks";
import { robotOn } from "../railway/crews";
import { Railway } from "../railway/railway";
import { crewText, robotText } from "./operations";

function evening(member: string | null = null) {
  const railway = new Railway();
  const moves = [{ vehicle: "v1", from: "mill", to: "track", pickUp: 0, setOut: 0 }];
  const job = {
    id: "local",
    name: "Local",
    engine: "e1",
    status: "open",
    member,
    stops: [{ location: "village" }],
    moves,
  };
  const state = {
    switches: {},
    trains: [
      { id: "light", handle: 1, vehicles: [{ id: "e1", stock: "shunter", powered: true }] },
      { id: "cut", handle: 2, vehicles: [{ id: "v1", stock: "boxcar", mark: "HB", number: "12" }] },
    ],
    locations: [{ id: "village", name: "Village" }],
    spots: ["Mill", "Track"].map((name) => ({ id: name.toLowerCase(), name, location: "village", edges: [] })),
    session: { number: 1, jobs: [job] },
  };
  railway.welcome({ tickRate: 30, member: { id: "ann" }, state, present: [], chat: [] } as unknown as Welcome);
  return { railway, engine: railway.trains.get("light") as TrainState };
}

test.each<[Robot, string]>([
  [{ activity: "coupling", vehicles: ["v1"], spot: "mill" }, "Fetching HB 12 · Mill"],
  [{ activity: "leaving", vehicles: ["v1", "v2", "v3", "v4"] }, "Setting out HB 12 and 3 more"],
  [{ activity: "running", location: "village" }, "Running to Village"],
  [{ activity: "waitingForTrain", waitsFor: "light" }, "Waiting for Shunter"],
  [{ activity: "waitingForTrain", waitsFor: "far-7" }, "Waiting for another train"],
  [{ activity: "stuck", reason: "noRoom" }, "Stuck. The spot is full."],
  [{ activity: "dancing" } as unknown as Robot, "At work"],
])("a robot's %j is in words", (robot, text) => {
  expect(robotText(evening().railway, robot)).toBe(text);
});

test("a job's train is its robot's, until a member drives it", () => {
  const { railway, engine } = evening();
  const crew = () => railway.operations.session?.jobs.map((job) => crewText(railway, job));
  expect([robotOn(railway, engine), crew()]).toEqual([undefined, ["Free"]]);
  railway.applyEvent({ type: "robotChanged", job: "local", robot: { activity: "running", location: "village" } });
  expect([robotOn(railway, engine)?.job?.id, crew()]).toEqual(["local", ["Robot: Running to Village"]]);
  railway.applyEvent({ type: "driverChanged", train: "light", driver: "ann", driverName: "Ann" });
  expect(robotOn(railway, engine)).toBeUndefined();
});

test("only the member's own next work is marked", () => {
  const marks = (member: string) => workMarks(evening(member).railway, undefined);
  expect(marks("ann")).toMatchObject({ vehicles: new Map([["v1", { spot: "track" }]]), spots: [{ id: "mill" }] });
  expect(marks("bob")).toEqual({ vehicles: new Map(), spots: [] });
});

test("the table sorts numbers by size, puts blanks last, and finds words in any column", () => {
  const records = [
    { id: "a", mark: "HB", number: "100", carType: "boxcar", to: "mill" },
    { id: "b", mark: "HB", number: "9", carType: "Reefer", load: "Crème" },
  ] as VehicleRecord[];
  const names = (search: string, by: Column) =>
    arranged(fleetRows(evening().railway, records), search, by).map(({ name }) => name);
  expect([names("", "name"), names("", "to")]).toEqual([
    ["HB 9", "HB 100"],
    ["HB 100", "HB 9"],
  ]);
  expect([names("creme", "name"), names("van village", "name")]).toEqual([["HB 9"], ["HB 100"]]);
});
