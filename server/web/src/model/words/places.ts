// Where things are, and what a place is called.

import { findTrack } from "../../geometry/track-finder";
import { edgesOf, nodesOf, switchesOf } from "../../geometry/track-index";
import { middleOf, placeOn } from "../../geometry/track-places";
import { turned } from "../../geometry/track-walk";
import { type Vector, vectorOf } from "../../geometry/vector";
import type { Spot, TrackPoint } from "../../protocol";
import { switchOf } from "../../protocol/obj-id";
import { t } from "../../text/messages";
import type { Railway } from "../railway/railway";
import { endsOf, spotOn, stretchText } from "./landmarks";

/** Of an edge, node, switch or piece. */
export function positionOnTrack({ track }: Railway, objId: string): Vector | undefined {
  if (!track) return undefined;
  const node = nodesOf(track).get(objId);
  if (node) return vectorOf(node.position);
  const device = switchesOf(track).get(objId) ?? switchesOf(track).get(switchOf(objId));
  const edge =
    edgesOf(track).get(device?.openEdges[0]?.[0] ?? objId) ?? track.edges.find(({ piece }) => piece === objId);
  return edge && middleOf(edge);
}

export function positionOfSpot(railway: Railway, { edges }: Spot): Vector | undefined {
  return positionOnTrack(railway, edges[Math.floor(edges.length / 2)] ?? "");
}

export function positionOfPoint(railway: Railway, { spot: id, edge: objId = "", ess }: TrackPoint): Vector | undefined {
  const [spot, edge] = [railway.spots.get(id ?? ""), railway.track && edgesOf(railway.track).get(objId)];
  return spot ? positionOfSpot(railway, spot) : edge && placeOn(edge, ess ?? edge.length / 2).position;
}

/** As "near the Mill", going by the track that is there. */
export function nearName(railway: Railway, position: Vector): string {
  const found = railway.track && findTrack(railway.track, position);
  return (found && stretchText(railway, turned(found), found)) ?? t("some-place");
}

/** An edge goes by its spot, by its piece's name, or else by what lies along the track from it. */
export function edgeName(railway: Railway, objId: string): string {
  const edge = railway.track && edgesOf(railway.track).get(objId);
  const own = spotOn(railway, objId)?.name ?? railway.pieceNames.get(edge?.piece ?? "");
  return own ?? t("place-track", { place: (edge && stretchText(railway, ...endsOf(edge))) ?? t("some-place") });
}
