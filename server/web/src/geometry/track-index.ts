// A track's parts by objId, and what an edit does to it. A track never changes: an edit makes a new one, which shares
// every part that the edit left alone. So `===` tells what is different, and each index is mended, not made again.

import type { Track, TrackChange } from "../protocol";
import { pieceOf } from "../protocol/obj-id";

/** Each passes one index on from a track to the next. */
const heirs: ((before: Track, after: Track) => void)[] = [];

/** What it gives holds only until the track is edited. */
function index<Part extends { objId: string }>(partsOf: (track: Track) => Part[], wanted = (_: Part) => true) {
  const made = new WeakMap<Track, Map<string, Part>>();
  const enter = (parts: Map<string, Part>, fresh: Part[]) => {
    for (const part of fresh) if (wanted(part)) parts.set(part.objId, part);
    return parts;
  };
  heirs.push((before, after) => {
    const parts = made.get(before);
    if (!parts) return;
    const { gone, come } = difference(partsOf(before), partsOf(after));
    for (const { objId } of gone) parts.delete(objId);
    made.delete(before);
    made.set(after, enter(parts, come));
  });
  return (track: Track): ReadonlyMap<string, Part> => {
    const parts = made.get(track) ?? enter(new Map(), partsOf(track));
    made.set(track, parts);
    return parts;
  };
}

export const edgesOf = index(({ edges }) => edges);

export const nodesOf = index(({ nodes }) => nodes);

export const switchesOf = index(({ switches }) => switches);

export const bufferStops = index(
  ({ nodes }) => nodes,
  ({ neighbour }) => !neighbour,
);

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
  const after = {
    nodes: replaced(track.nodes, added.nodes, ({ objId }) => pieceOf(objId)).map((node) =>
      joints.has(node.objId) ? { ...node, neighbour: joints.get(node.objId) ?? null } : node,
    ),
    edges: replaced(track.edges, added.edges, ({ piece }) => piece).map((edge) =>
      foulingPoints.has(edge.objId) ? { ...edge, foulingPoints: foulingPoints.get(edge.objId) } : edge,
    ),
    switches: replaced(track.switches, added.switches, ({ piece }) => piece),
    scenery: (track.scenery ?? []).filter(({ id }) => !goneScenery.has(id)).concat(added.scenery ?? []),
  };
  for (const passOn of heirs) passOn(track, after);
  return after;
}

/** The parts that only one of two lists has. An edit keeps the order and adds at the end, so the lists are walked in step. */
export function difference<Part extends { objId: string } | { id: string }>(before: Part[] = [], after: Part[] = []) {
  const idOf = (part: Part) => ("objId" in part ? part.objId : part.id);
  const gone = new Set<Part>();
  const changed: Part[] = [];
  let next = 0;
  for (const part of before) {
    const other = after[next];
    if (other !== part) {
      gone.add(part);
      if (!other || idOf(other) !== idOf(part)) continue;
      changed.push(other);
    }
    next++;
  }
  const come = [...changed, ...after.slice(next)].filter((part) => !gone.delete(part));
  return { gone: [...gone], come };
}
