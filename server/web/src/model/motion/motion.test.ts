import { afterEach, describe, expect, test, vi } from "vitest";
import { addScaled, cross, magnitude, negate, shortWay, subtract, type Vector } from "../../geometry/vector";
import type { Event, Track, TrainState, Transformation, VehicleState, Wheelset } from "../../protocol";
import { Railway } from "../railway/railway";
import { Motion, type VehiclePose } from "./motion";
import { headingOf } from "./turntables";

const TICK_MS = 1000 / 30;
const DISPLAY_MS = 1000 / 60;
const BOGIES: Wheelset[] = [2, 4, 14, 16].map((offset) => ({ offset, bogie: offset < 9 ? 0 : 1 }));

type Path = (ess: number) => [position: Vector, forward: Vector];
const straight =
  (start = 0): Path =>
  (ess) => [
    [start + ess, 0, start],
    [1, 0, 0],
  ];
/** To the right, about a centre at z = 50. */
const curve: Path = (ess) => {
  const [sin, cos] = [Math.sin(ess / 50), Math.cos(ess / 50)];
  return [
    [50 * sin, 0, 50 - 50 * cos],
    [cos, 0, sin],
  ];
};

interface Sending {
  tick: number;
  /** Of the vehicle's middle. */
  ess: number;
  speed: number;
  lateMs?: number;
  keyframe?: boolean;
  turns?: number[];
}

/** A train of one 18 m vehicle that stands at ess 0 at tick 0. */
function layout(path = straight(), { inverse = false, wheelsets = BOGIES } = {}) {
  const at = (ess: number, turned: boolean): Transformation => {
    const [position, along] = path(ess);
    const forward = turned ? negate(along) : along;
    return [position, forward, [0, 1, 0], cross(forward, [0, 1, 0])];
  };
  const transformation = at(0, inverse);
  const vehicle: VehicleState = { id: "v", length: 18, powered: true, inverse, wheelsets, transformation };
  const train = { id: "a", handle: 1, speed: 0, vehicles: [vehicle] } as TrainState;
  const railway = new Railway();
  const motion = new Motion(railway);
  railway.applyEvent({ type: "trainPlaced", train });

  const send = ({ tick, ess, speed, keyframe = false, turns }: Sending, nowMs: number) => {
    vi.spyOn(performance, "now").mockReturnValue(nowMs);
    const axles = wheelsets.map((set) => at(ess + (9 - set.offset) * (inverse ? -1 : 1), !!set.inverse !== inverse));
    railway.applyFrame({ tick, keyframe, movers: [{ handle: 1, speed, axles, turns }] });
  };
  const sample = (nowMs: number) => motion.sample(nowMs).get("a") ?? expect.unreachable();
  const pose = (nowMs: number) => sample(nowMs).vehicles[0] ?? expect.unreachable();
  /** The poses that a display shows from one time to another, while frames arrive in order. */
  const watch = (frames: Sending[], fromMs: number, toMs: number): VehiclePose[] => {
    const [queue, shown] = [[...frames], [] as VehiclePose[]];
    const arrival = ({ tick, lateMs = 0 }: Sending) => tick * TICK_MS + lateMs;
    let arrivedMs = 0;
    for (let nowMs = fromMs; nowMs < toMs; nowMs += DISPLAY_MS) {
      for (; queue[0] && arrival(queue[0]) <= nowMs; queue.shift()) {
        arrivedMs = Math.max(arrivedMs, arrival(queue[0]));
        send(queue[0], arrivedMs);
      }
      shown.push(pose(nowMs));
    }
    return shown;
  };
  send({ tick: 0, ess: 0, speed: 0, keyframe: true }, 0);
  return { railway, motion, send, sample, pose, watch };
}

/** Runs at 12 m/s for that many ticks after `start`. */
const run = (ticks: number, start = 0): Sending[] =>
  Array.from({ length: ticks }, (_, index) => ({ tick: start + index + 1, ess: 0.4 * (index + 1), speed: 12 }));

/** The speed that the eye sees from each picture to the next. */
const speeds = (shown: VehiclePose[]) =>
  shown.slice(1).map(({ body }, index) => ((body[0][0] - (shown[index]?.body[0][0] ?? 0)) * 1000) / DISPLAY_MS);

function expectSteady(seen: number[], tolerance: number): void {
  expect(seen.length).toBeGreaterThan(30);
  expect(Math.max(...seen.map((speed) => Math.abs(speed - 12)))).toBeLessThan(tolerance);
}

afterEach(() => vi.restoreAllMocks());

describe("a running train", () => {
  test.each([0, 1e7])("moves evenly between frames, %d m from the origin", (start) => {
    expectSteady(speeds(layout(straight(start)).watch(run(90), 0, 3000)).slice(10), 0.001);
  });

  test("keeps within a tenth of its pace when frames come up to 120 ms late", () => {
    const frames = run(300).map((frame) => ({ ...frame, lateMs: (frame.tick * 7919) % 121 }));
    expectSteady(speeds(layout().watch(frames, 0, 10_000)).slice(120), 1.2);
  });

  test("runs on through a missed frame", () => {
    const frames = run(90).filter(({ tick }) => tick % 10 !== 0);
    expectSteady(speeds(layout().watch(frames, 0, 2900)).slice(60), 1.2);
  });

  test("stays on a curve across many missed frames", () => {
    const frames = run(120).filter(({ tick }) => tick < 30 || tick > 55);
    for (const { axles } of layout(curve).watch(frames, 0, 4000)) {
      for (const [[x, , z]] of axles) expect(Math.hypot(x, z - 50)).toBeCloseTo(50, 2);
    }
  });

  test("never passes the place where it stops dead, and then rests", () => {
    const { watch, motion, sample } = layout();
    const shown = watch([...run(30), { tick: 31, ess: 12, speed: 0, lateMs: 300 }], 0, 2000);
    expect(Math.min(...speeds(shown))).toBeGreaterThanOrEqual(0);
    expect(shown.at(-1)?.body[0][0]).toBe(12);
    expect(motion.isMoving()).toBe(false);
    expect(sample(2100)).toBe(sample(2200));
  });

  test("starts smoothly after an hour's stand", () => {
    const seen = speeds(layout().watch(run(60, 108_000), 3_600_000, 3_602_000));
    expect(Math.max(...seen)).toBeLessThan(12.001);
    expectSteady(seen.slice(7), 0.001);
  });

  test("is taken to stand when its frames cease", () => {
    const { watch, sample } = layout();
    watch(run(30), 0, 1100);
    expect([sample(1200).speed, sample(3000).speed]).toEqual([12, 0]);
  });
});

test("a step on a paused layout shows at once, and running resumes from there", () => {
  const { railway, send, pose, sample } = layout();
  railway.applyEvent({ type: "pauseChanged", paused: true });
  send({ tick: 9000, ess: 500, speed: 12 }, 100);
  expect([pose(101).body[0][0], sample(102).speed]).toEqual([500, 0]);
  railway.applyEvent({ type: "pauseChanged", paused: false });
  send({ tick: 9001, ess: 500.4, speed: 12 }, 700);
  expect(pose(701).body[0][0]).toBe(500);
  expect(pose(800).body[0][0]).toBeCloseTo(500.4, 9);
});

test("a removed train has no pose", () => {
  const { railway, motion } = layout();
  expect(motion.sample(1).size).toBe(1);
  railway.applyEvent({ type: "trainRemoved", train: "a" });
  expect(motion.sample(2).size).toBe(0);
});

describe("when trains couple or part", () => {
  const regrouped = (railway: Railway, fields: Partial<VehicleState>, speed = 0) => {
    const old = railway.trains.get("a") ?? expect.unreachable();
    const train = { ...old, handle: 2, speed, vehicles: old.vehicles.map((vehicle) => ({ ...vehicle, ...fields })) };
    railway.applyEvent({ type: "coupled", train, absorbed: "b" });
  };

  test("a vehicle whose train now faces the other way keeps its body, bogies and wheels just as they were", () => {
    const { railway, watch, pose } = layout(curve);
    const before = watch([...run(30), { tick: 31, ess: 12, speed: 0 }], 0, 2000).at(-1) ?? expect.unreachable();
    regrouped(railway, { inverse: true, wheelsets: BOGIES.toReversed() });
    const after = pose(2100);
    const near = (values: number[][]) => values.flat().map((value) => expect.closeTo(value, 9));
    expect(after.body.flat()).toEqual(near(before.body));
    expect(after.axles.toReversed().flat(2)).toEqual(near(before.axles.flat()));
    expect(after.rolled).toBeCloseTo(before.rolled, 9);
  });

  test("a running vehicle plays out the frames that were still to be shown", () => {
    const { railway, watch } = layout();
    const before = watch(run(30), 0, 1020);
    regrouped(railway, {}, 12);
    const seen = speeds([...before.slice(-1), ...watch([], 1000 + 2 * DISPLAY_MS, 1055)]);
    expect(seen).toEqual([expect.closeTo(12, 2), expect.closeTo(12, 2)]);
  });
});

describe("a vehicle", () => {
  test("on a curve lies on the chord between its bogies, which swivel", () => {
    const { body, bogies, curvature } = layout(curve).pose(1);
    expect(body[0][2]).toBeCloseTo(50 - 50 * Math.cos(1 / 50) * Math.cos(6 / 50), 9);
    expect(body[1][0]).toBeCloseTo(1, 12);
    expect(bogies.map(({ pivot }) => Math.asin(pivot[1][2]))).toEqual([expect.closeTo(0.12), expect.closeTo(-0.12)]);
    expect(curvature).toBeCloseTo(1 / 50, 3);
  });

  test("that is turned round faces, rolls and curves the other way, however its uneven axles are put in", () => {
    const wheelsets = [{ offset: 12, inverse: true }, { offset: 1 }];
    const last = layout(straight(), { inverse: true, wheelsets }).watch(run(10), 0, 1000).at(-1);
    expect(last?.body[0][0]).toBeCloseTo(4, 9);
    expect(last?.rolled).toBeCloseTo(-4, 9);
    expect([last?.body[1][0], ...(last?.axles.map((axle) => axle[1][0]) ?? [])]).toEqual([-1, -1, -1]);
    expect(layout(curve, { inverse: true, wheelsets }).pose(1).curvature).toBeCloseTo(-1 / 50, 3);
  });
});

test("a body turns the short way round between frames, while its wheels stay on the rails", () => {
  const frames = run(60).map((frame) => ({ ...frame, turns: [frame.tick % 2 ? 3.1 : -3.1] }));
  const shown = layout().watch(frames, 0, 2000).slice(30);
  expect(Math.min(...shown.map(({ turn }) => Math.abs(turn)))).toBeGreaterThan(3.09);
  expect(new Set(shown.map(({ turn }) => turn)).size).toBeGreaterThan(10);
  expect(shown.flatMap(({ axles }) => axles).filter(([, forward]) => forward[0] !== 1)).toEqual([]);
});

describe("a turntable", () => {
  /** Its bridge is 24 m long, with its middle that far to the side of the vehicle's. */
  function turned(angle: number, aside: number, reversed = false) {
    let heading = 0;
    const along = (to: number): Vector => [Math.cos(to), 0, -Math.sin(to)];
    const stage = layout((ess) => [addScaled([0, 0, 0], along(heading), ess), along(heading)]);
    const edges = [0, reversed ? angle - Math.PI : angle].map((to, state) => {
      const trackCoordinates = [-12, 12].map((reach) => addScaled([0, 0, aside], along(to), reach));
      return { objId: `t.${state}`, geometry: { length: 24, trackCoordinates, alongVectors: [along(to)] } };
    });
    const switches = [
      {
        objId: "t.Switch",
        piece: "t",
        openEdges: [["t.0"], ["t.1"]],
        turntable: true,
        reversedStates: reversed ? [1] : [],
      },
    ];
    stage.railway.setTrack({ nodes: [], edges, switches } as unknown as Track);
    stage.pose(0);
    stage.railway.applyEvent({ type: "switchChanged", switch: "t.Switch", actualState: 1 } as Event);
    return Array.from({ length: 250 }, (_, step) => {
      if (step === 3 && aside === 0) {
        heading = angle;
        stage.send({ tick: 1, ess: 0, speed: 0 }, step * DISPLAY_MS);
      }
      const { body, axles } = stage.pose(step * DISPLAY_MS);
      const wheelbase = magnitude(subtract(axles[0]?.[0] ?? body[0], axles[3]?.[0] ?? body[0]));
      return { train: headingOf(body[1]), wheelbase, bridge: stage.motion.bridges.get("t.Switch") ?? Number.NaN };
    });
  }

  const turns = [0.5, -2, Math.PI].flatMap((angle) => [false, true].map((reversed) => ({ angle, reversed })));
  test.each(turns)(
    "turns by $angle smoothly, with its engine whole and along the bridge (reversed: $reversed)",
    ({ angle, reversed }) => {
      const shown = turned(angle, 0, reversed);
      for (const [step, { train, bridge, wheelbase }] of shown.entries()) {
        expect(shortWay(train - bridge)).toBeCloseTo(0, 6);
        expect(wheelbase).toBeCloseTo(14, 6);
        expect(Math.abs(bridge - (shown[step - 1]?.bridge ?? 0))).toBeLessThan(0.03);
      }
      expect(shortWay((shown.at(-1)?.train ?? 0) - angle)).toBeCloseTo(0, 6);
    },
  );

  test("leaves a train beside its pit alone", () => {
    expect(turned(2, 15).filter(({ train }) => train !== 0)).toEqual([]);
  });
});
