// A road's surface as short four-cornered slabs: the quads that its nodes use, and whatever closes the gaps between them.

import type { RoadGraph } from "../protocol";
import { add, magnitude, mix, subtract, type Vector, vectorOf } from "./vector";

/** Near left, near right, far right, far left: anticlockwise from above, whichever way the road gave them. */
export type Corners = [Vector, Vector, Vector, Vector];

export interface Slab {
  road: string;
  corners: Corners;
  /** Its middle. */
  position: Vector;
  /** How far round the lap its near and its far end are. */
  from: number;
  to: number;
  /** Whether maps leave it off. */
  invisible: boolean;
}

/** In metres. A long road gets longer slabs, not more. */
const SLAB_LENGTH = 5;
const MOST_CUTS = 10_000;
/** In square metres. A smaller gap is a rounding error. */
const LEAST_GAP = 0.02;

const cut = new WeakMap<RoadGraph, Slab[]>();

export function slabsOf(road: RoadGraph): Slab[] {
  const slabs = cut.get(road) ?? pave(road);
  cut.set(road, slabs);
  return slabs;
}

/** Across the middle of node 0, from which laps are counted. */
export function startLineOf({ quads, nodes }: RoadGraph): Corners | undefined {
  const quad = quads[nodes[0]?.quad ?? -1];
  if (!quad) return undefined;
  const corners = cornersOf(quad);
  const half = Math.min(1 / lengthOf(corners), 0.5);
  return partOf(corners, 0.5 - half, 0.5 + half);
}

function pave({ objId, quads, nodes, invisible }: RoadGraph): Slab[] {
  const hidden = new Set(invisible);
  // By quad, or by pair of quads, since several nodes may pass over the same.
  const patches = new Map<string, Pick<Slab, "corners" | "from" | "invisible">>();
  for (const { quad, distance, successors } of nodes) {
    const corners = cornersOf(quads[quad]);
    const half = lengthOf(corners) / 2;
    patches.set(`${quad}`, { corners, from: distance - half, invisible: hidden.has(quad) });
    for (const next of successors.map((node) => nodes[node]?.quad ?? quad)) {
      const gap = gapBetween(corners, cornersOf(quads[next]));
      const invisible = hidden.has(quad) || hidden.has(next);
      if (gap) patches.set(`${quad} ${next}`, { corners: gap, from: distance + half, invisible });
    }
  }
  const whole = [...patches.values()].reduce((sum, { corners }) => sum + lengthOf(corners), 0);
  const longest = Math.max(SLAB_LENGTH, whole / MOST_CUTS);
  return [...patches.values()].flatMap(({ corners, from, invisible }) => {
    const length = lengthOf(corners);
    const count = Math.max(1, Math.round(length / longest));
    return Array.from({ length: count }, (_, index): Slab => {
      const [near, far] = [index / count, (index + 1) / count];
      const part = partOf(corners, near, far);
      const position = mix(add(part[0], part[1]), add(part[2], part[3]), 0.5).map((sum) => sum / 2) as Vector;
      return { road: objId, corners: part, position, from: from + near * length, to: from + far * length, invisible };
    });
  });
}

/** It joins the two ends that are nearest, as a reversed road is driven from each quad's far end to its near one. */
function gapBetween(one: Corners, other: Corners): Corners | undefined {
  const endsOf = ([a, b, c, d]: Corners): [Vector, Vector][] => [
    [d, c],
    [a, b],
  ];
  const pairs = endsOf(one).flatMap(([a, b]) => endsOf(other).map(([d, c]): Corners => [a, b, c, d]));
  const [a, b, c, d] = pairs.reduce((best, next) => (lengthOf(next) < lengthOf(best) ? next : best));
  // The ends may cross, or face each other. Of the ways round their corners, the largest has no twist.
  const ways: Corners[] = [
    [a, b, c, d],
    [a, b, d, c],
    [a, d, b, c],
  ];
  const gap = ways.map(cornersOf).reduce((best, next) => (areaOf(next) > areaOf(best) ? next : best));
  return areaOf(gap) > LEAST_GAP ? gap : undefined;
}

function cornersOf([first, second, third, fourth]: readonly (readonly number[])[] = []): Corners {
  const [a, b, c, d] = [vectorOf(first), vectorOf(second), vectorOf(third), vectorOf(fourth)];
  return areaOf([a, b, c, d]) < 0 ? [b, a, d, c] : [a, b, c, d];
}

/** Seen from above; negative if left and right are swapped. */
function areaOf([a, b, c, d]: Corners): number {
  return ((c[2] - a[2]) * (d[0] - b[0]) - (c[0] - a[0]) * (d[2] - b[2])) / 2;
}

function lengthOf([a, b, c, d]: Corners): number {
  return magnitude(subtract(add(c, d), add(a, b))) / 2;
}

function partOf([a, b, c, d]: Corners, near: number, far: number): Corners {
  return [mix(a, d, near), mix(b, c, near), mix(b, c, far), mix(a, d, far)];
}
