// The tracks on which trains can pass each other.

import type { Edge, Track } from "../protocol";
import { switchOf } from "../protocol/obj-id";
import { switchesOf } from "./track-index";
import { following, type Reached } from "./track-walk";

/** In metres either way from a stretch. Two lines that part and join further off are no passing loop. */
const REACH = 600;
/** In metres: how far short of a turnout's fouling point a train is to stop. */
const MARGIN = 10;

/** Plain track from one turnout or end to the next, in the order in which it is run over. */
export type Stretch = Reached[];

export const lengthOf = (stretch: Stretch): number => stretch.reduce((sum, { edge }) => sum + edge.length, 0);

const back = ({ edge, isAtoB }: Reached): Reached => ({ edge, isAtoB: !isAtoB, distance: 0 });

export const reversed = (stretch: Stretch): Stretch => stretch.map(back).reverse();

const keyOf = ({ edge, isAtoB }: Reached) => `${isAtoB} ${edge.objId}`;

/** A turnout's edge is in none. */
export function stretchAt(track: Track, edge: Edge): Stretch {
  const taken = new Set<Edge>();
  const isFree = (it: Edge) => !taken.has(it) && !switchesOf(track).has(switchOf(it.piece));
  const extend = (stretch: Stretch, start: Reached | undefined) => {
    for (let step = start; step && isFree(step.edge); step = following(track, step)[0]) {
      taken.add(step.edge);
      stretch.push(step);
    }
    return stretch;
  };
  const start = { edge, isAtoB: true, distance: 0 };
  const ahead = extend([], start);
  return ahead.length > 0 ? extend(reversed(ahead), following(track, back(start))[0]) : [];
}

/** Whether a train can leave the line before the stretch and join it again after. */
export function hasTrackBeside(track: Track, stretch: Stretch): boolean {
  const [first, last] = [stretch[0], stretch.at(-1)];
  if (!first || !last) return false;
  const own = new Set(stretch.map(({ edge }) => edge));
  const beyond = (step: Reached) => following(track, { ...step, distance: -step.edge.length });
  const reach = (starts: Reached[], metres: number) => {
    const [found, waiting] = [new Map<string, Reached>(), [...starts]];
    for (const step of waiting) {
      if (step.distance > metres || own.has(step.edge) || found.has(keyOf(step))) continue;
      found.set(keyOf(step), step);
      waiting.push(...following(track, step));
    }
    return [...found.values()];
  };
  const ahead = new Set(reach(beyond(last), REACH).map(keyOf));
  const approaches = reach(beyond(back(first)), REACH).map(back);
  return reach(approaches, 2 * REACH + lengthOf(stretch)).some((step) => ahead.has(keyOf(step)));
}

/** So many metres from its start. */
export function pointAlong(stretch: Stretch, metres: number): { edge: string; ess: number } | undefined {
  let left = metres;
  for (const { edge, isAtoB } of stretch) {
    if (left <= edge.length) return { edge: edge.objId, ess: isAtoB ? left : edge.length - left };
    left -= edge.length;
  }
  return undefined;
}

/** How many metres a train may run into it and still be clear of the turnout at its far end. */
export function clearLengthOf(stretch: Stretch): number {
  const length = lengthOf(stretch);
  let [run, clear] = [0, length];
  for (const { edge, isAtoB } of stretch) {
    for (const ess of edge.foulingPoints ?? []) {
      const at = run + (isAtoB ? ess : edge.length - ess);
      if (at > length / 2) clear = Math.min(clear, at);
    }
    run += edge.length;
  }
  return Math.max(clear - MARGIN, length / 2);
}
