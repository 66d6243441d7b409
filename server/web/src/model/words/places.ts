// Where things are, and what a place is called.

import { edgesOf, nodesOf, switchesOf } from "../../geometry/track-index";
import { middleOf } from "../../geometry/track-places";
import { magnitude, subtract, type Vector, vectorOf } from "../../geometry/vector";
import type { Spot } from "../../protocol";
import { switchOf } from "../../protocol/obj-id";
import { t } from "../../text/messages";
import type { Railway } from "../railway/railway";
import { turnoutName } from "./names";

/** A numbered turnout has to be this many times nearer than a named place, to be the better landmark. */
const NAMED_ADVANTAGE = 3;

export interface Landmark {
  name: string;
  position: Vector;
}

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

/** As "near the Mill". */
export function nearName(railway: Railway, position: Vector): string {
  const { spots, pieceNames, track } = railway;
  let best = { name: "", distance: Infinity };
  const consider = (at: Vector | undefined, weight: number, name: () => string) => {
    const distance = at ? magnitude(subtract(at, position)) * weight : Infinity;
    if (distance < best.distance) best = { name: name(), distance };
  };
  for (const spot of spots.values()) consider(positionOfSpot(railway, spot), 1, () => spot.name);
  for (const [piece, name] of pieceNames) consider(positionOnTrack(railway, piece), 1, () => name);
  for (const { objId } of track?.switches ?? []) {
    consider(positionOnTrack(railway, objId), NAMED_ADVANTAGE, () => turnoutName(railway, objId));
  }
  return best.name ? t("place-near", { name: best.name }) : t("some-place");
}

/** An edge goes by its spot, by its piece's name, or else by what is near. */
export function edgeName(railway: Railway, objId: string): string {
  const spot = [...railway.spots.values()].find(({ edges }) => edges.includes(objId));
  const edge = railway.track && edgesOf(railway.track).get(objId);
  const own = spot?.name ?? railway.pieceNames.get(edge?.piece ?? "");
  return own ?? t("place-track", { place: edge ? nearName(railway, middleOf(edge)) : t("some-place") });
}
