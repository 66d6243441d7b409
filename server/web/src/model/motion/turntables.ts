// Where a track's turntables are, worked out from their edges.

import { edgesOf } from "../../geometry/track-index";
import { mix, type Vector } from "../../geometry/vector";
import type { Track } from "../../protocol";

export interface Turntable {
  /** Its switch's. */
  objId: string;
  piece: string;
  layer?: string | null;
  /** At the height of the rails. */
  centre: Vector;
  radius: number;
  /** For each state, which way the bridge runs from its own first end: 0 is along +x, and it grows to the left. */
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
  return track.switches.flatMap(({ objId, piece, openEdges, turntable, reversedStates }) => {
    if (!turntable) return [];
    const bridges = openEdges.map(([edge = ""]) => edgesOf(track).get(edge)?.geometry);
    const [first] = bridges;
    if (!first) return [];
    const centre = mix(first.trackCoordinates[0] as Vector, first.trackCoordinates.at(-1) as Vector, 0.5);
    const reversed = new Set(reversedStates);
    const headings = bridges.map(
      (bridge, state) => headingOf(bridge?.alongVectors[0] ?? []) + (reversed.has(state) ? Math.PI : 0),
    );
    // An imported turntable's edges differ a little in length.
    const radius = Math.max(...bridges.map((bridge) => bridge?.length ?? 0)) / 2;
    const { layer } = edgesOf(track).get(openEdges[0]?.[0] ?? "") ?? {};
    return { objId, piece, layer, centre, radius, headings };
  });
}
