// Following the track from edge to edge.

import type { Edge, RoutePart, Track } from "../protocol";
import { edgesOf, nodesOf } from "./track-index";

/** A place on the track, and a way to face there. */
export interface Heading {
  edge: string;
  ess: number;
  isAtoB: boolean;
}

/** An edge that a search has come to. `distance` is to where it is entered, so it is negative for the first. */
export interface Reached {
  edge: Edge;
  isAtoB: boolean;
  distance: number;
}

/** A ring of very short edges must not hold up the page. */
const MOST_STEPS = 5000;

const edgesByNode = new WeakMap<Track, Map<string, Edge[]>>();

export const turned = (heading: Heading): Heading => ({ ...heading, isAtoB: !heading.isAtoB });

export const startOf = ({ edge, from, to }: RoutePart): Heading => ({ edge, ess: from, isAtoB: to >= from });

function edgesAt(track: Track, node: string): Edge[] {
  let index = edgesByNode.get(track);
  if (!index) {
    index = new Map();
    for (const edge of track.edges) {
      for (const end of [edge.nodeA, edge.nodeB]) index.get(end)?.push(edge) ?? index.set(end, [edge]);
    }
    edgesByNode.set(track, index);
  }
  return index.get(node) ?? [];
}

/** With `mayReverse`, also the other legs of a turnout that is left by its toe. */
export function following(track: Track, { edge, isAtoB, distance }: Reached, mayReverse = false): Reached[] {
  const end = isAtoB ? edge.nodeB : edge.nodeA;
  const nodes = [nodesOf(track).get(end)?.neighbour, mayReverse && end];
  return nodes.flatMap((node) =>
    (node ? edgesAt(track, node) : [])
      .filter((next) => next !== edge || node !== end)
      .map((next) => ({ edge: next, isAtoB: next.nodeA === node, distance: distance + edge.length })),
  );
}

function first(track: Track, { edge: objId, ess, isAtoB }: Heading): Reached | undefined {
  const edge = edgesOf(track).get(objId);
  return edge && { edge, isAtoB, distance: isAtoB ? -ess : ess - edge.length };
}

/** The track for so many metres, as the switches are set, and where that ends. It ends sooner if the track does. */
export function walk(track: Track, start: Heading, metres: number, isOpen: (edge: Edge) => boolean) {
  const parts: RoutePart[] = [];
  let [step, end] = [first(track, start), start];
  while (step && step.distance < metres && parts.length < MOST_STEPS) {
    const { edge, isAtoB, distance } = step;
    const essAt = (run: number) => (isAtoB ? run : edge.length - run);
    end = { edge: edge.objId, ess: essAt(Math.min(metres - distance, edge.length)), isAtoB };
    parts.push({ edge: edge.objId, from: essAt(Math.max(-distance, 0)), to: end.ess });
    step = following(track, step).find((next) => isOpen(next.edge));
  }
  return { parts, end };
}

/** Every edge that can be reached however the switches are set, the nearest first. Round a loop, the first comes again. */
export function* explore(track: Track, start: Heading, mayReverse = false): Generator<Reached> {
  const seen = new Set<string>();
  /** The nearest last. */
  const waiting: Reached[] = [];
  for (let step = first(track, start); step && seen.size < MOST_STEPS; step = waiting.pop()) {
    yield step;
    for (const next of following(track, step, mayReverse)) {
      // Edges are left in another order than they are entered, so a shorter way may be found later.
      const key = `${next.isAtoB} ${next.edge.objId}`;
      const rival = waiting.findIndex(({ edge, isAtoB }) => edge === next.edge && isAtoB === next.isAtoB);
      if (seen.has(key) && (waiting[rival]?.distance ?? -Infinity) <= next.distance) continue;
      if (rival >= 0) waiting.splice(rival, 1);
      seen.add(key);
      waiting.splice(waiting.findLastIndex(({ distance }) => distance > next.distance) + 1, 0, next);
    }
  }
}

/** By the shortest way that arrives facing as the goal does. */
export function distanceAlong(track: Track, start: Heading, goal: Heading): number | undefined {
  for (const { edge, isAtoB, distance } of explore(track, start)) {
    if (edge.objId !== goal.edge || isAtoB !== goal.isAtoB) continue;
    const whole = distance + (isAtoB ? goal.ess : edge.length - goal.ess);
    if (whole >= 0) return whole;
  }
  return undefined;
}
