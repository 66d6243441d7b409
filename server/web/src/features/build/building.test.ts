import { afterEach, expect, test, vi } from "vitest";
import { Builder } from "../../model/building/builder";
import { Ghost } from "../../model/building/ghost";
import { paced } from "../../model/building/pace";
import { platformSite } from "../../model/building/sites";
import { Pointer } from "../../model/pointer";
import { Railway } from "../../model/railway/railway";
import type { Command, Preview, Problem, Track, TrackChange, Welcome } from "../../protocol";
import { LENGTH_UNITS } from "../../text/units";
import { parsePoints } from "./points";

afterEach(() => vi.useRealTimers());

const NO_TRACK: Track = { nodes: [], edges: [], switches: [] };

/** A piece that is joined to the open node `after`. */
function laid(piece: string, after?: string): TrackChange {
  const [nodeA, nodeB] = [`${piece}.A`, `${piece}.B`];
  const nodes = [
    { objId: nodeA, position: [0, 0, 0], neighbour: after },
    { objId: nodeB, position: [1, 0, 0] },
  ];
  const added = { ...NO_TRACK, nodes, edges: [{ objId: piece, piece, nodeA, nodeB, length: 1 }] };
  const joints = after ? { [after]: nodeA } : {};
  return { removed: [], removedScenery: [], added, joints, foulingPoints: {}, openEnds: [nodeB] } as TrackChange;
}

/** A builder on an empty layout, whose commands wait for the test to answer them. */
function workshop() {
  const railway = new Railway();
  const sent: { command: Command; answer(refusal?: Problem): void }[] = [];
  const send = (command: Command) => new Promise<Problem | undefined>((answer) => sent.push({ command, answer }));
  const builder = new Builder({ railway, send, onRefusal: () => {} });
  const state = { trains: [], switches: {} };
  railway.welcome({ member: { id: "me" }, state, present: [], chat: [] } as unknown as Welcome);
  railway.setTrack(NO_TRACK);
  builder.setMode("build");
  const hear = (by: string, change: TrackChange) => railway.applyEvent({ type: "trackChanged", by, change });
  const next = (count: number) => vi.waitUntil(() => sent[count - 1]);
  return { railway, builder, sent, hear, next };
}

test("each quick press starts where the one before it ended, whatever others lay meanwhile", async () => {
  const { builder, hear, next } = workshop();
  for (const shape of ["left", "right"]) void builder.lay({ shape });
  const first = await next(1);
  expect(first.command).toMatchObject({ shape: "left", position: [0, 0, 0] });
  hear("me", laid("mine"));
  hear("other", laid("theirs"));
  first.answer();
  expect((await next(2)).command).toEqual({ type: "extend", shape: "right", node: "mine.B" });
});

test("presses that were to follow a refused piece are dropped", async () => {
  const { builder, sent, next } = workshop();
  const presses = [builder.lay({ shape: "left" }), builder.lay({ shape: "right" })];
  (await next(1)).answer({ code: "track_collision", detail: "in the way" });
  expect(await Promise.all(presses)).toEqual([false, false]);
  expect(sent).toHaveLength(1);
  expect(builder.refused).toMatchObject({ shape: "left" });
});

test("the working end moves on when somebody else builds at it", () => {
  const { builder, hear } = workshop();
  hear("other", laid("first"));
  hear("other", laid("second", "first.B"));
  expect(builder.site).toEqual({ node: "second.B" });
});

test("a preview of a piece that is no longer chosen is never shown", async () => {
  const { railway, builder } = workshop();
  const answers: (() => void)[] = [];
  const preview = () => new Promise<Preview>((resolve) => answers.push(() => resolve({ change: laid("ghost") })));
  const ghost = new Ghost(railway, builder, new Pointer(), preview);
  const shown: unknown[] = [];
  ghost.subscribe(() => shown.push(ghost.shown?.edit));
  for (const shape of ["left", "ramp", "right"]) builder.choose({ shape });
  for (const index of [0, 1]) (await vi.waitUntil(() => answers[index]))();
  await vi.waitUntil(() => ghost.shown);
  expect(shown).toMatchObject([{ shape: "right" }]);
});

test("paced work runs at once, then no oftener than its rest, and once more after the last wish", async () => {
  vi.useFakeTimers();
  const work = vi.fn(async () => {});
  const ask = paced(100, work);
  for (let step = 0; step < 25; step++) {
    ask();
    await vi.advanceTimersByTimeAsync(10);
  }
  expect(work).toHaveBeenCalledTimes(3);
  await vi.advanceTimersByTimeAsync(1000);
  expect(work).toHaveBeenCalledTimes(4);
});

test("a platform stands further off inside a curve than outside it", () => {
  const curve = Array.from({ length: 31 }, (_, step) => [step - 15, 0, (step - 15) ** 2 / 100]);
  const track = { edges: [{ geometry: { trackCoordinates: curve } }] } as Track;
  const beside = (z: number) =>
    platformSite(track, { edge: "curve", ess: 15, position: [0, 0, 0], along: [1, 0, 0] }, [0, 0, z]).position[2];
  expect([beside(-20), beside(20)]).toEqual([expect.closeTo(-3.7), expect.closeTo(4.7)]);
});

test("points are read from lines or from JSON", () => {
  const points = [
    [0, 1, 2],
    [3.5, -4, 5],
  ];
  expect(parsePoints("0 1 2\n\n3.5, -4, 5\n", LENGTH_UNITS.metres)).toEqual(points);
  expect(parsePoints(JSON.stringify(points), LENGTH_UNITS.metres)).toEqual(points);
  expect(() => parsePoints("0 1 two", LENGTH_UNITS.metres)).toThrow("not three numbers");
});
