// Where a track's turntables are, worked out from their edges.

import type { Track } from "../protocol";
import { edgesOf } from "../state/track-index";
import { mix, type Vector } from "./vector";

export interface Turntable {
  /** Its switch's. */
  objId: string;
  piece: string;
  /** At the height of the rails. */
  centre: Vector;
  radius: number;
  /** For each state, which way the bridge runs from its node A: 0 is along +x, and it grows to the left. */
  headings: number[];
}

const found = new WeakMap<Track, ReadonlyMap<string, Turntable>>();

export const headingOf = ([x = 0, , z = 0]: readonly number[]): number => Math.atan2(-z, x);

/** By the switch's objId. */
export function turntablesOf(track: Track): ReadonlyMap<string, Turntable> {
  const tables = found.get(track) ?? new Map(findTurntables(track).map((table) => [table.objId, table]));
  found.set(track, tables);
  return tables;
}

function findTurntables(track: Track): Turntable[] {
  return track.switches.flatMap(({ objId, piece, openEdges, turntable }) => {
    if (!turntable) return [];
    const bridges = openEdges.map(([edge = ""]) => edgesOf(track).get(edge)?.geometry);
    const [first] = bridges;
    if (!first) return [];
    const centre = mix(first.trackCoordinates[0] as Vector, first.trackCoordinates.at(-1) as Vector, 0.5);
    const headings = bridges.map((bridge) => headingOf(bridge?.alongVectors[0] ?? []));
    return { objId, piece, centre, radius: first.length / 2, headings };
  });
}
