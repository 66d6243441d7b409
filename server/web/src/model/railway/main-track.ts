// Where a train that is sent to a location stops. A location is only a list of spots, which may all be sidings.

import { edgesOf } from "../../geometry/track-index";
import { explore } from "../../geometry/track-walk";
import type { Spot, SpotKind, Track, TrackPoint } from "../../protocol";
import type { Railway } from "./railway";

/** The best first. An industry's siding is no place for a train. */
const FOR_TRAINS: SpotKind[] = ["platform", "staging", "yard", "interchange"];

/** Its longest spot of the best kind, or if it has only industries, the nearest plain track that runs past one. */
export function mainTrackOf({ track, spots }: Railway, location: string): TrackPoint | undefined {
  if (!track) return undefined;
  const lengthOf = ({ edges }: Spot) => edges.reduce((sum, objId) => sum + (edgesOf(track).get(objId)?.length ?? 0), 0);
  const own = [...spots.values()].filter((spot) => spot.location === location);
  own.sort((one, other) => lengthOf(other) - lengthOf(one));
  const [best] = FOR_TRAINS.flatMap((kind) => own.filter((spot) => spot.kind === kind));
  if (best) return { spot: best.id };
  const [siding] = own;
  return siding && (beyondTurnout(track, siding, own) ?? { spot: siding.id });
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
