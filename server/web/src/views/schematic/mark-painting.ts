// Paints what is marked on the track: orders' limits, the goals of queued routes, and what the member has chosen.

import { findTrack } from "../../geometry/track-finder";
import type { Pin } from "../../model/pointer";
import { obstacleName } from "../../model/words/names";
import type { TrackPoint } from "../../protocol";
import { dotted, t } from "../../text/messages";
import { INK } from "../overlay/ink";
import type { Point } from "../overlay/surface";
import { type Box, shortened } from "../overlay/tags";
import type { LabelPlacer } from "./label-placer";
import {
  clamp,
  facing,
  fontOf,
  outlineAndFill,
  type PaintContext,
  SCHEMATIC_INK,
  strokeLines,
  traceCircle,
} from "./painting";

/** In pixels. */
const CAPTION_HEIGHT = 17;

export interface Caption {
  at: Point;
  text: string;
  colour: string;
}

/** In grid units. */
export function placeOfPoint({ diagram, railway }: Omit<PaintContext, "brush">, { spot, edge, ess }: TrackPoint) {
  return spot ? diagram.longestRun(railway.spots.get(spot)?.edges ?? [])?.at : diagram.bearingAt(edge ?? "", ess);
}

export function placeOfPin({ diagram, railway: { track } }: Omit<PaintContext, "brush">, { position }: Pin) {
  const found = track && findTrack(track, position);
  return found && diagram.bearingAt(found.edge, found.ess);
}

/** A limit is a bracket across the track, open towards its train. */
export function paintLimits(context: PaintContext): Caption[] {
  const { brush, viewport, railway } = context;
  const size = clamp(viewport.cell * 0.36, 6, 12);
  return [...railway.signalling.orders.values()].flatMap(({ limit, train, status }) => {
    const found = limit && facing(context, limit);
    if (!found) return [];
    const [{ at, ahead }, colour] = [found, status === "overrun" ? INK.refused : SCHEMATIC_INK.order];
    const corner = (side: number, back: number) => ({
      x: at.x - (ahead.y * side + ahead.x * back) * size,
      y: at.y + (ahead.x * side - ahead.y * back) * size,
    });
    const lines = [1, -1].flatMap((side): [Point, Point][] => [
      [at, corner(side, 0)],
      [corner(side, 0), corner(side, 0.6)],
    ]);
    strokeLines(brush, lines, INK.board, 6);
    strokeLines(brush, lines, colour, 3);
    return [{ at, text: t("order-limit-of", { train: obstacleName(railway, train) ?? t("another-train") }), colour }];
  });
}

export function paintQueuedRoutes(context: PaintContext): Caption[] {
  const { brush, viewport, railway } = context;
  return railway.signalling.queuedRoutes.flatMap(({ to, train }) => {
    const goal = placeOfPoint(context, to);
    if (!goal) return [];
    const at = viewport.project(goal);
    brush.setLineDash([3, 5]);
    paintRing(context, at, INK.route);
    brush.setLineDash([]);
    return [{ at, text: dotted(t("route-queued"), obstacleName(railway, train)), colour: INK.route }];
  });
}

export function paintPins(context: PaintContext, pins: Pin[]): Caption[] {
  return pins.flatMap((pin) => {
    const place = placeOfPin(context, pin);
    if (!place) return [];
    const at = context.viewport.project(place);
    paintRing(context, at, INK.marked);
    return pin.text ? [{ at, text: pin.text, colour: INK.marked }] : [];
  });
}

export function paintRing({ brush, viewport }: PaintContext, at: Point, colour: string, wider = 0): void {
  traceCircle(brush, at, clamp(viewport.cell * 0.45, 9, 14) + wider);
  outlineAndFill(brush, undefined, colour, 2.5);
}

/** They make way for the trains' `labels`. */
export function paintCaptions(
  { brush, viewport }: PaintContext,
  placer: LabelPlacer,
  captions: Caption[],
  labels: Box[],
): void {
  const taken = [...labels];
  Object.assign(brush, { font: fontOf(11), textAlign: "center", textBaseline: "middle" });
  for (const { at, text: whole, colour } of captions) {
    const text = shortened(whole);
    const wanted = { ...at, width: brush.measureText(text).width + 10, height: CAPTION_HEIGHT + 4 };
    const box = viewport.shows(at) && placer.findSlot(wanted, undefined, taken, [])?.box;
    if (!box) continue;
    taken.push(box);
    strokeLines(brush, [[at, box]], colour, 1);
    brush.beginPath();
    brush.roundRect(box.x - box.width / 2 + 1, box.y - CAPTION_HEIGHT / 2, box.width - 2, CAPTION_HEIGHT, 4);
    outlineAndFill(brush, INK.board, colour, 2);
    brush.fillStyle = colour;
    brush.fillText(text, box.x, box.y + 0.5);
  }
}
