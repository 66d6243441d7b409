import { expect, test } from "vitest";
import type { Move, ServiceJob, Session } from "../../protocol";
import { callsByLocation, callsOf, type Line, nextCall, progressOf } from "./manifest";

const move = (vehicle: string, pickUp: number, setOut: number, more: Partial<Move> = {}): Move => ({
  vehicle,
  from: "here",
  to: "there",
  pickUp,
  setOut,
  ...more,
});

function local(moves: Move[], id = "local", due: number | null = null): ServiceJob {
  const stops = ["yard", "village", "yard"].map((location) => ({ location, due }));
  return { id, name: id, engine: "engine", status: "working", stops, moves };
}

const words = (lines: Line[] = []) => lines.map(({ kind, move, done }) => `${kind} ${move.vehicle}${done ? " ✓" : ""}`);

test("a town has the cars that were brought, then its pick-ups, then those that move within it", () => {
  const job = local([move("within", 1, 1), move("out", 1, 2), move("in", 0, 1, { pickedUp: true })]);
  expect(callsOf(job).map(({ lines }) => words(lines))).toEqual([
    ["pick-up in ✓"],
    ["set-out in", "pick-up within", "pick-up out", "set-out within"],
    ["set-out out"],
  ]);
  expect(words(nextCall(job)?.lines)).toEqual(["set-out in", "pick-up within", "pick-up out"]);
});

test("a car that was forgotten stays the next work, and one that is on its spot needs no picking up", () => {
  const job = local([move("forgotten", 0, 1), move("pushed", 1, 2, { done: true })]);
  expect(nextCall(job)).toMatchObject({ location: "yard" });
  expect(progressOf(job)).toEqual({ done: 1, all: 2 });
  expect(nextCall(local(job.moves.slice(1)))).toBeUndefined();
});

test("a location's switch list has the calls with work, by their times", () => {
  const jobs = [
    local([move("a", 1, 1)], "extra"),
    local([move("b", 0, 1)], "noon", 12),
    local([move("c", 1, 1)], "dawn", 6),
  ];
  const lists = [...callsByLocation({ jobs } as Session)].map(([place, visits]) => [
    place,
    visits.map(({ job }) => job.id),
  ]);
  expect(Object.fromEntries(lists)).toEqual({ village: ["dawn", "noon", "extra"], yard: ["noon"] });
});
