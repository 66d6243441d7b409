// The speed limits, as tags on their pieces, and the limit of a train's order.

import { placeOn } from "../../geometry/track-places";
import { vectorOf } from "../../geometry/vector";
import type { Pin } from "../../model/pointer";
import type { Railway } from "../../model/railway/railway";
import type { Edge, Track, TrainState } from "../../protocol";
import { t } from "../../text/messages";
import { formatSpeed } from "../../text/units";
import { INK } from "./ink";
import type { Projection } from "./surface";
import type { Tag } from "./tags";

/** In pixels a metre. From further off they would hide the track. */
const LIMIT_SCALE = 0.4;

const edgesByPiece = new WeakMap<Track, ReadonlyMap<string, Edge>>();

export function limitPins({ signalling }: Railway, train: TrainState | undefined): Pin[] {
  const limit = signalling.orderFor(train?.id)?.limit;
  return limit ? [{ position: vectorOf(limit.position), text: t("order-limit") }] : [];
}

export function limitTags({ track, signalling, shows }: Railway, view: Projection): Tag[] {
  if (!track || signalling.speedLimits.size === 0) return [];
  const edges = edgesByPiece.get(track) ?? new Map(track.edges.map((edge) => [edge.piece, edge]));
  edgesByPiece.set(track, edges);
  return [...signalling.speedLimits].flatMap(([piece, speed]) => {
    const edge = edges.get(piece);
    if (!edge || !shows(edge)) return [];
    const { position } = placeOn(edge, edge.length / 2);
    const at = view.pixelsPerMetre(position) > LIMIT_SCALE && view.project(position);
    const text = formatSpeed(speed);
    return at ? [{ at, text, colour: INK.text, outline: INK.refused, rows: [-1, 1], shy: true }] : [];
  });
}
