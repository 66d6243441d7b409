// What lies along the track from a place. On a layout with several decks, what is near in space may be far by rail.

import { edgesOf, switchesOf } from "../../geometry/track-index";
import { explore, type Heading, turned } from "../../geometry/track-walk";
import type { Edge, Spot } from "../../protocol";
import { switchOf } from "../../protocol/obj-id";
import { t } from "../../text/messages";
import { formatLength } from "../../text/units";
import { changesTrack, type Railway } from "../railway/railway";
import { turnoutName } from "./names";

/** A search gives up after this many edges, and makes do with a turnout's number. */
const MOST_EDGES = 300;
/** In metres. */
const NEAR = 100;

interface Landmark {
  name: string;
  /** In metres along the track. */
  distance: number;
}

const spotsByEdge = new WeakMap<Railway, Map<string, Spot> | undefined>();

export function spotOn(railway: Railway, edge: string): Spot | undefined {
  if (!spotsByEdge.has(railway)) {
    railway.subscribe((change) => {
      if (changesTrack(change) || ["welcome", "spotChanged", "spotRemoved"].includes(change.type))
        spotsByEdge.set(railway, undefined);
    });
  }
  const spots =
    spotsByEdge.get(railway) ??
    new Map([...railway.spots.values()].flatMap((spot) => spot.edges.map((objId) => [objId, spot] as const)));
  spotsByEdge.set(railway, spots);
  return spots.get(edge);
}

/** Of the location that an edge's spot is in, or else of the spot. */
function placeName(railway: Railway, { objId }: Edge): string | undefined {
  const spot = spotOn(railway, objId);
  return railway.operations.locations.get(spot?.location ?? "")?.name ?? spot?.name;
}

/** A siding counts whichever way its turnout faces. */
function nearest(railway: Railway, start: Heading, nameOf: (edge: Edge) => string | undefined): Landmark | undefined {
  let count = 0;
  for (const { edge, distance } of railway.track ? explore(railway.track, start, true) : []) {
    const name = nameOf(edge);
    if (name) return { name, distance: Math.max(distance, 0) };
    if (++count > MOST_EDGES) break;
  }
  return undefined;
}

/** The first of these kinds that lies either way: locations, whatever else has a name, or turnouts. */
function landmarks(railway: Railway, ends: Heading[]): Landmark[] {
  const { track, operations, pieceNames } = railway;
  const kinds = [
    ({ objId }: Edge) => operations.locations.get(spotOn(railway, objId)?.location ?? "")?.name,
    (edge: Edge) => placeName(railway, edge) ?? pieceNames.get(edge.piece),
    ({ piece }: Edge) => (track && switchesOf(track).has(switchOf(piece)) ? turnoutName(railway, piece) : undefined),
  ];
  for (const kind of kinds.slice(operations.locations.size > 0 ? 0 : 1)) {
    const found = ends.flatMap((end) => nearest(railway, end, kind) ?? []);
    if (found.length > 0) return found;
  }
  return [];
}

/** As "between Ashby and Brill", "near Ashby" or "400 m from Ashby". Both ends face away from what is meant. */
export function stretchText(railway: Railway, behind: Heading, ahead: Heading): string | undefined {
  const [one, other = one] = landmarks(railway, [behind, ahead]);
  if (!one || !other) return undefined;
  const { name, distance } = one.distance < other.distance ? one : other;
  if (distance < NEAR) return t("place-near", { name });
  if (one.name !== other.name) return t("place-between", { one: one.name, other: other.name });
  return t("place-from", { name, distance: formatLength(Math.round(distance / 10) * 10) });
}

/** Both face away from the edge. */
export function endsOf({ objId: edge, length }: Edge): [Heading, Heading] {
  return [
    { edge, ess: 0, isAtoB: false },
    { edge, ess: length, isAtoB: true },
  ];
}

/** The location or spot that is nearest by rail. */
export function nearestPlaceName(railway: Railway, objId: string): string | undefined {
  const edge = railway.track && edgesOf(railway.track).get(objId);
  if (!edge || railway.spots.size === 0) return undefined;
  const middle = { edge: objId, ess: edge.length / 2, isAtoB: true };
  const found = [middle, turned(middle)].flatMap(
    (start) => nearest(railway, start, (it) => placeName(railway, it)) ?? [],
  );
  return found.sort((one, other) => one.distance - other.distance)[0]?.name;
}
