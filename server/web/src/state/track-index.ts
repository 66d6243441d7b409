// A track's parts by objId, and what an edit does to it. A track never changes: an edit makes a new one, which shares
// every part that the edit left alone. So each index is made once for a track, and `===` tells what is different.

import type { Track, TrackChange } from "../protocol";

function index<Part extends { objId: string }>(partsOf: (track: Track) => Part[]) {
  const made = new WeakMap<Track, ReadonlyMap<string, Part>>();
  return (track: Track): ReadonlyMap<string, Part> => {
    const parts = made.get(track) ?? new Map(partsOf(track).map((part) => [part.objId, part]));
    made.set(track, parts);
    return parts;
  };
}

export const edgesOf = index(({ edges }) => edges);

export const nodesOf = index(({ nodes }) => nodes);

export const switchesOf = index(({ switches }) => switches);

export const bufferStops = index(({ nodes }) => nodes.filter(({ neighbour }) => !neighbour));

/** The objId of a node or a switch is its piece's, a dot and a name. */
export function pieceOf(objId: string): string {
  return objId.slice(0, objId.indexOf("."));
}

export const switchOf = (piece: string): string => `${piece}.Switch`;

/** A change that the track already has does no harm, if the later ones follow it. */
export function edited(track: Track, change: TrackChange): Track {
  const { added } = change;
  const removed = new Set(change.removed);
  const joints = new Map(Object.entries(change.joints));
  const foulingPoints = new Map(Object.entries(change.foulingPoints));

  function replaced<Part extends { objId: string }>(old: Part[], fresh: Part[], piece: (part: Part) => string): Part[] {
    const ids = new Set(fresh.map(({ objId }) => objId));
    return old.filter((part) => !ids.has(part.objId) && !(removed.size > 0 && removed.has(piece(part)))).concat(fresh);
  }

  const goneScenery = new Set([...change.removedScenery, ...(added.scenery ?? []).map(({ id }) => id)]);
  return {
    nodes: replaced(track.nodes, added.nodes, ({ objId }) => pieceOf(objId)).map((node) =>
      joints.has(node.objId) ? { ...node, neighbour: joints.get(node.objId) ?? null } : node,
    ),
    edges: replaced(track.edges, added.edges, ({ piece }) => piece).map((edge) =>
      foulingPoints.has(edge.objId) ? { ...edge, foulingPoints: foulingPoints.get(edge.objId) } : edge,
    ),
    switches: replaced(track.switches, added.switches, ({ piece }) => piece),
    scenery: (track.scenery ?? []).filter(({ id }) => !goneScenery.has(id)).concat(added.scenery ?? []),
  };
}

/** The parts that only one of two lists has. An edit leaves both ends of a list alone, so those are skipped first. */
export function difference<Part>(before: Part[] = [], after: Part[] = []): { gone: Part[]; come: Part[] } {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const gone = new Set(before.slice(head, before.length - tail));
  const come = after.slice(head, after.length - tail).filter((part) => !gone.delete(part));
  return { gone: [...gone], come };
}
