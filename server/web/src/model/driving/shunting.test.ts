import { afterEach, describe, expect, test, vi } from "vitest";
import type { Command, Problem, Switch, SwitchList, TrainState, VehicleState, Welcome } from "../../protocol";
import { freeId } from "../ids";
import { Pointer } from "../pointer";
import { Railway } from "../railway/railway";
import { bodyOf, liveryOf } from "../railway/vehicles";
import { trainName, turnoutName, vehicleName } from "../words/names";
import { blockageText, explainRefusal } from "../words/refusals";
import { Controls } from "./controls";
import { couplingsOf, outermost } from "./couplings";

const engine = { id: "e", stock: "shunter", powered: true, inverse: false } as VehicleState;
const wagon = (number: number) => ({ id: `w${number}`, stock: "boxcar", number: `${number}` }) as VehicleState;
let handles = 0;
const train = (id: string, ...vehicles: VehicleState[]) =>
  ({ id, handle: handles++, throttle: 0, vehicles }) as TrainState;

function yard(...trains: TrainState[]) {
  const railway = new Railway();
  const controls = new Controls(railway, async () => true);
  const member = { id: "me", name: "Me", role: "driver" };
  railway.welcome({ member, state: { trains, switches: {} }, present: [member], chat: [] } as unknown as Welcome);
  return { railway, controls };
}

afterEach(() => vi.restoreAllMocks());

describe("couplings", () => {
  test("always leave the part without the engine", () => {
    const couplings = couplingsOf(new Railway(), train("a", wagon(1), engine, wagon(2), wagon(3)), "e", {});
    expect(couplings).toMatchObject([
      { label: "Uncouple Van 1", command: { after: "w1", leave: "front" } },
      { label: "Uncouple Van 2", command: { after: "e", leave: "rear" } },
      { label: "Uncouple Van 3", command: { after: "w2", leave: "rear" } },
    ]);
    expect(outermost(couplings)?.gap).toBe(3);
    expect(outermost(couplingsOf(new Railway(), train("a", wagon(1), wagon(2), engine), "e", {}))?.gap).toBe(1);
  });

  test("join only at an end that is touched", () => {
    expect(couplingsOf(new Railway(), train("a", engine), "e", { rear: train("b", wagon(1), wagon(2)) })).toEqual([
      { gap: 1, label: "Couple to Van 1 and 1 more", command: { type: "couple", train: "a", end: "rear" } },
    ]);
  });
});

describe("the cab", () => {
  test("stays with its engine, and its way, when another train takes it in back to front and leaves it again", () => {
    const { railway, controls } = yard(train("a", engine), train("b", { ...engine, id: "other" }));
    const whole = train("b", { ...engine, id: "other" }, { ...engine, inverse: true });
    railway.applyEvent({ type: "coupled", train: whole, absorbed: "a" });
    expect([controls.train?.id, controls.engine, controls.reversed]).toEqual(["b", "e", true]);
    railway.applyEvent({
      type: "uncoupled",
      train: train("b", { ...engine, id: "other" }),
      newTrain: train("c", engine),
    });
    expect([controls.train?.id, controls.engine, controls.reversed]).toEqual(["c", "e", false]);
  });

  test("passes over cuts, and moves to a train that its member is given", () => {
    const { railway, controls } = yard(train("a", engine), train("cut", wagon(1)), train("b", { ...engine, id: "f" }));
    controls.pickNext();
    expect(controls.train?.id).toBe("b");
    railway.applyEvent({ type: "driverChanged", train: "a", driver: "me", driverName: "Me" });
    expect(controls.train?.id).toBe("a");
  });
});

test("a vehicle's look and colour win over its stock's, and its name falls back to its kind", () => {
  const own = { ...wagon(7), stock: "milk", look: "tanker", colour: "#ffffff" };
  expect([bodyOf(own), liveryOf(own), vehicleName(own)]).toEqual(["tanker", "#ffffff", "Tanker 7"]);
  expect([vehicleName({ ...own, name: "Milk" }), vehicleName({ ...own, number: null })]).toEqual(["Milk 7", "Tanker"]);
  expect(bodyOf({ ...wagon(1), stock: "constructor", length: 17 })).toBe("coach");
});

test("a blocked driver is told who is in the way, and a turnout's name", () => {
  const { railway } = yard({ ...train("b", engine), name: "Pilot", driverName: "Second" }, train("cut", wagon(4)));
  railway.applyEvent({ type: "switchChanged", switch: "t1.Switch", actualState: 0 });
  railway.applyEvent({ type: "pieceNamed", piece: "t1", name: "Mill points" });
  const words = (obstacle: "fouling" | "train" | "switch", by: string) =>
    blockageText(railway, { obstacle, by, detail: `${by} is locked` });
  expect(words("fouling", "b")).toBe("Pilot (Second) is fouling the turnout");
  expect(words("train", "cut")).toBe("Buffered up to Van 4");
  expect(words("switch", "t1.Switch")).toBe("Mill points is set against you");
});

test("a switch list's time runs from the first move, and not while paused or finished", () => {
  const now = vi.spyOn(performance, "now").mockReturnValue(0);
  const { railway } = yard();
  const list = (fields: Partial<SwitchList>) =>
    railway.applyEvent({ type: "jobsChanged", switchList: { kind: "deliver", jobs: [], ...fields } as SwitchList });
  const later = () => now.mockReturnValue(performance.now() + 10_000) && railway.stopwatch.seconds;
  list({ moves: 0, seconds: 0 });
  expect(later()).toBe(0);
  list({ moves: 1, seconds: 2 });
  expect(later()).toBe(12);
  railway.applyEvent({ type: "pauseChanged", paused: true });
  expect(later()).toBe(12);
  railway.applyEvent({ type: "pauseChanged", paused: false });
  expect(later()).toBe(22);
  list({ moves: 1, seconds: 23, finished: true });
  expect(later()).toBe(23);
});

test("unnamed trains that look alike are numbered, and a turnout keeps its plan's number", () => {
  const { railway } = yard(train("x9", engine), train("x1", { ...engine, id: "f" }), train("x5", wagon(1)));
  expect([...railway.trains.values()].map((it) => trainName(railway, it))).toEqual([
    "Shunter (2)",
    "Shunter (1)",
    "Van 1",
  ]);
  const switches = ["far", "x1", "p1", "x68"].map((piece) => ({ piece, objId: `${piece}.Switch` }) as Switch);
  railway.setTrack({ nodes: [], edges: [], switches });
  expect(switches.map(({ objId }) => turnoutName(railway, objId))).toEqual([
    "Turnout 2",
    "Turnout 1",
    "Turnout 3",
    "Turnout 68",
  ]);
});

test("a refusal has names and the member's units, and nothing of the server's sentence", () => {
  const { railway } = yard(train("goods-5", wagon(5)));
  const explain = (command: Command, problem: Omit<Problem, "detail">) =>
    explainRefusal(railway, command, { ...problem, detail: "goods-5 is 21.997296619999997 m" }).text;
  expect(explain({ type: "throttle", train: "goods-5", speed: 1 }, { code: "no_power" })).toBe(
    "Van 5 has no engine. Push it with the arrows.",
  );
  const angle = { code: "out_of_range", path: "angle", range: [Math.PI / 180, Math.PI] };
  expect(explain({ type: "extend", shape: "left" }, angle)).toBe("Angle must be from 1° to 180°.");
  expect(explain({ type: "stop", train: "gone" }, { code: "unknown_train" })).toMatch(/^That is no longer there/);
});

test("an id is made from any name", () => {
  expect([freeId("Coal Yard!", ["coal-yard"]), freeId("駅", [])]).toEqual(["coal-yard-2", "own"]);
});

test("a tool stays in hand until it has worked, and a double tap works it once", async () => {
  const pointer = new Pointer();
  const action = vi.fn().mockResolvedValueOnce(false).mockResolvedValue(true);
  pointer.hold({ prompt: "Point", use: action });
  await Promise.all([pointer.work(action), pointer.work(action)]);
  expect([action.mock.calls.length, pointer.tool?.prompt]).toEqual([1, "Point"]);
  await pointer.work(action);
  expect(pointer.tool).toBeUndefined();
});
