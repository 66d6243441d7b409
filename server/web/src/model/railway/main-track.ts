// Where a train that is sent to a location stops. A location is only a list of spots, which may all be sidings.

import {
  clearLengthOf,
  hasTrackBeside,
  lengthOf,
  pointAlong,
  reversed,
  type Stretch,
  stretchAt,
} from "../../geometry/passing-loops";
import { edgesOf } from "../../geometry/track-index";
import { explore, type Heading } from "../../geometry/track-walk";
import type { Edge, Spot, SpotKind, Track, TrackPoint } from "../../protocol";
import type { Railway } from "./railway";

/** The best first. An industry's siding is no place for a train. */
const FOR_TRAINS: SpotKind[] = ["platform", "staging", "yard", "interchange"];
/** In metres along the rails: how far from its spots a location's passing loop may begin. */
const NEAR = 400;

/**
 * A track of its passing loop, where trains can meet. With no loop, its longest spot of the best kind, or if it has only
 * industries, the nearest plain track that runs past one. `ends` face away from the train that is sent.
 */
export function mainTrackOf({ track, spots }: Railway, location: string, ends: Heading[] = []): TrackPoint | undefined {
  if (!track) return undefined;
  const sizeOf = ({ edges }: Spot) => edges.reduce((sum, objId) => sum + (edgesOf(track).get(objId)?.length ?? 0), 0);
  const own = [...spots.values()].filter((spot) => spot.location === location);
  own.sort((one, other) => sizeOf(other) - sizeOf(one));
  const ranked = FOR_TRAINS.flatMap((kind) => own.filter((spot) => spot.kind === kind));
  const isInLoop = ({ edges: [first = ""] }: Spot) => {
    const edge = edgesOf(track).get(first);
    return edge && hasTrackBeside(track, stretchAt(track, edge));
  };
  // Trains end their runs in staging, so a dead end will do there.
  const best = ranked.find(isInLoop) ?? ranked.find(({ kind }) => kind === "staging");
  if (best) return { spot: best.id };
  const loop = loopNear(track, own, [...spots.values()]);
  if (loop) return stopIn(track, loop, ends);
  if (ranked[0]) return { spot: ranked[0].id };
  const [siding] = own;
  return siding && (beyondTurnout(track, siding, own) ?? { spot: siding.id });
}

/** The longest track of a loop that has no spot on it, and is no nearer to another location. */
function loopNear(track: Track, own: Spot[], all: Spot[]): Stretch | undefined {
  const near = distancesFrom(track, own);
  const rivals = distancesFrom(
    track,
    all.filter((spot) => spot.location && !own.includes(spot)),
  );
  const inSpots = new Set(all.flatMap(({ edges }) => edges));
  const [seen, stretches] = [new Set<Edge>(), [] as Stretch[]];
  for (const start of near.keys()) {
    if (seen.has(start)) continue;
    const stretch = stretchAt(track, start);
    for (const { edge } of stretch) seen.add(edge);
    const least = (distances: Map<Edge, number>) =>
      Math.min(...stretch.map(({ edge }) => distances.get(edge) ?? Infinity));
    if (least(near) <= least(rivals) && !stretch.some(({ edge }) => inSpots.has(edge.objId))) stretches.push(stretch);
  }
  return stretches.sort((one, other) => lengthOf(other) - lengthOf(one)).find((it) => hasTrackBeside(track, it));
}

/** Of the edges that are near any of the spots. */
function distancesFrom(track: Track, spots: Spot[]): Map<Edge, number> {
  const distances = new Map<Edge, number>();
  for (const {
    edges: [first = ""],
  } of spots) {
    for (const isAtoB of [true, false]) {
      const ess = isAtoB ? (edgesOf(track).get(first)?.length ?? 0) : 0;
      for (const { edge, distance } of explore(track, { edge: first, ess, isAtoB }, true)) {
        if (distance > NEAR) break;
        distances.set(edge, Math.min(distance, distances.get(edge) ?? Infinity));
      }
    }
  }
  return distances;
}

/** At the far end, so that the train's tail is in too. If it cannot be told which end that is, in the middle. */
function stopIn(track: Track, stretch: Stretch, ends: Heading[]): TrackPoint | undefined {
  const arrivals = ends.flatMap((end) => {
    for (const { edge, isAtoB, distance } of explore(track, end)) {
      const step = stretch.find((it) => it.edge === edge);
      if (step) return [{ distance: Math.max(distance, 0), way: step.isAtoB === isAtoB ? stretch : reversed(stretch) }];
    }
    return [];
  });
  const way = arrivals.sort((one, other) => one.distance - other.distance)[0]?.way;
  return way ? pointAlong(way, clearLengthOf(way)) : pointAlong(stretch, lengthOf(stretch) / 2);
}

function beyondTurnout(track: Track, { edges: [first = ""] }: Spot, spots: Spot[]): TrackPoint | undefined {
  const turnouts = new Set(track.switches.map(({ piece }) => piece));
  for (const isAtoB of [true, false]) {
    let hasLeft = false;
    for (const { edge } of explore(track, { edge: first, ess: 0, isAtoB })) {
      if (turnouts.has(edge.piece)) hasLeft = true;
      else if (hasLeft && !spots.some(({ edges }) => edges.includes(edge.objId))) return { edge: edge.objId };
    }
  }
  return undefined;
}
