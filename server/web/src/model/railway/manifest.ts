// A job's moves as a crew reads them: stop by stop, a line for each pick-up and each set-out.

import type { JobStop, Move, ServiceJob, Session } from "../../protocol";

export interface Line {
  kind: "pick-up" | "set-out";
  move: Move;
  done: boolean;
}

export interface Call extends JobStop {
  lines: Line[];
}

/** At each stop, the cars that were brought come first. Those that move within the town are set out last. */
export function callsOf({ stops, moves }: ServiceJob): Call[] {
  const pickUp = (move: Move): Line => ({ kind: "pick-up", move, done: Boolean(move.pickedUp || move.done) });
  const setOut = (move: Move): Line => ({ kind: "set-out", move, done: Boolean(move.done) });
  return stops.map((stop, index) => {
    const left = moves.filter((move) => move.setOut === index);
    const lines = [
      ...left.filter((move) => move.pickUp !== index).map(setOut),
      ...moves.filter((move) => move.pickUp === index).map(pickUp),
      ...left.filter((move) => move.pickUp === index).map(setOut),
    ];
    return { ...stop, lines };
  });
}

/** The first stop that has work left, with only the lines that can be worked now. */
export function nextCall(job: ServiceJob): Call | undefined {
  const isDue = ({ kind, move, done }: Line) => !done && (kind === "pick-up" || move.pickedUp);
  const call = callsOf(job).find(({ lines }) => lines.some(isDue));
  return call && { ...call, lines: call.lines.filter(isDue) };
}

/** Where a line's work is. */
export function spotOf({ kind, move }: Line): string | undefined {
  return kind === "pick-up" ? (move.from ?? undefined) : move.to;
}

export function progressOf(...jobs: ServiceJob[]): { done: number; all: number } {
  const moves = jobs.flatMap(({ moves }) => moves);
  return { done: moves.filter(({ done }) => done).length, all: moves.length };
}

/** Each location's switch list: the calls that have work there, by the location's id. Timed calls come first, in order. */
export function callsByLocation({ jobs }: Session): Map<string, { job: ServiceJob; call: Call }[]> {
  const all = jobs.flatMap((job) => callsOf(job).map((call) => ({ job, call })));
  all.sort((one, other) => (one.call.due ?? Number.MAX_VALUE) - (other.call.due ?? Number.MAX_VALUE));
  const lists = new Map<string, typeof all>();
  for (const visit of all.filter(({ call }) => call.lines.length > 0)) {
    lists.set(visit.call.location, [...(lists.get(visit.call.location) ?? []), visit]);
  }
  return lists;
}
