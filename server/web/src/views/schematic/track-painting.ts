// Paints what changes only with an event: the track as its switches are set, routes, signals and connectors.

import { edgesOf } from "../../geometry/track-index";
import { isOpen } from "../../model/railway/switch-states";
import type { RoutePart } from "../../protocol";
import { ASPECT_INK, INK } from "../overlay/ink";
import type { Point } from "../overlay/surface";
import { pointOf, type Stroke } from "./diagram";
import type { LabelPlacer } from "./label-placer";
import {
  clamp,
  facing,
  fontOf,
  inSight,
  outlineAndFill,
  type PaintContext,
  SCHEMATIC_INK,
  strokeLines,
  traceArrow,
  traceCircle,
  trackWidthOf,
} from "./painting";
import { type HitBox, hitBox } from "./targets";

/** In pixels a grid unit. From further off, signals would hide the track. */
const SIGNAL_SCALE = 10;
/** In grid units: how far a signal is from its track. */
const SIGNAL_ASIDE = 0.36;
/** In grid units: how far a level line stops short of a diagonal that passes it. */
const OVERPASS_GAP = 0.4;

/** The legs that a switch has closed are dim. A level line has a gap where a diagonal passes it without a diamond. */
export function paintTrack({ brush, viewport, diagram, railway }: PaintContext, placer: LabelPlacer): void {
  const [trackWidth, edges] = [trackWidthOf(viewport), railway.track && edgesOf(railway.track)];
  const isSet = ({ edge: objId }: Stroke) => {
    const edge = edges?.get(objId);
    return edge !== undefined && isOpen(railway, edge);
  };
  const linesOf = (strokes: Stroke[]) =>
    inSight(
      viewport,
      strokes.map(({ from, to }) => [from, to]),
    );
  const paint = (strokes: Stroke[]) => {
    const [open, closed] = [linesOf(strokes.filter(isSet)), linesOf(strokes.filter((it) => !isSet(it)))];
    strokeLines(brush, closed, SCHEMATIC_INK.closed, trackWidth * 0.45);
    strokeLines(brush, open, INK.open, trackWidth);
    for (const [from, to] of [...open, ...closed]) placer.addTrack(from, to);
  };
  const gaps = diagram.overpasses.map(({ x, y }): [Point, Point] => [
    { x: x - OVERPASS_GAP, y },
    { x: x + OVERPASS_GAP, y },
  ]);
  paint(diagram.strokes.filter(({ from, to }) => from.y === to.y));
  strokeLines(brush, inSight(viewport, gaps), INK.board, trackWidth + 2);
  paint(diagram.strokes.filter(({ from, to }) => from.y !== to.y));

  const half = (0.22 * viewport.cell) / viewport.spacing;
  const stops = diagram.schematic.ends.map(({ at: [x = 0, y = 0] }): [Point, Point] => [
    { x, y: y - half },
    { x, y: y + half },
  ]);
  strokeLines(brush, inSight(viewport, stops), INK.buffer, trackWidth * 0.8);
}

/** It ends in an arrowhead. */
function paintWay(context: PaintContext, parts: readonly RoutePart[], colour: string): void {
  const [{ brush, viewport, diagram }, last] = [context, parts.at(-1)];
  const trackWidth = trackWidthOf(viewport);
  strokeLines(brush, inSight(viewport, diagram.linesOf(parts)), colour, trackWidth + 1.5);
  const goal = last && facing(context, { edge: last.edge, ess: last.to, isAtoB: last.to >= last.from });
  if (!goal) return;
  traceArrow(brush, goal.at, goal.ahead, trackWidth + 3);
  outlineAndFill(brush, colour, INK.board, 2);
}

export function paintRoutes(context: PaintContext, reserved: RoutePart[][]): void {
  for (const parts of reserved) paintWay(context, parts, SCHEMATIC_INK.reserved);
  for (const { parts, cancelled } of context.railway.signalling.routes.values()) {
    paintWay(context, parts, cancelled ? INK.buffer : INK.route);
  }
}

/** A turnout is a dot, which is a red square while it is locked. A turntable is a ring. */
export function paintSwitches({ brush, viewport, diagram, railway }: PaintContext): HitBox[] {
  const radius = trackWidthOf(viewport) * 0.7 + 1.2;
  return diagram.schematic.switches.flatMap(({ switch: id, at: point, turntable }) => {
    const at = viewport.project(pointOf(point));
    if (!viewport.shows(at, -viewport.cell)) return [];
    if (turntable) {
      traceCircle(brush, at, viewport.cell * 0.45);
      outlineAndFill(brush, undefined, INK.label, 1.5);
    }
    if (railway.locked.has(id)) {
      brush.beginPath();
      brush.rect(at.x - radius - 1, at.y - radius - 1, 2 * radius + 2, 2 * radius + 2);
      outlineAndFill(brush, INK.knob, INK.text, 3);
    } else {
      traceCircle(brush, at, radius);
      outlineAndFill(brush, INK.text, INK.board, 2);
    }
    return [hitBox({ kind: "turnout", id }, at)];
  });
}

/** Each is an arrowhead on its drivers' right, which points their way. */
export function paintSignals(context: PaintContext, placer: LabelPlacer): HitBox[] {
  const { brush, viewport, railway } = context;
  if (viewport.cell < SIGNAL_SCALE) return [];
  const [aside, size] = [Math.min(viewport.cell * SIGNAL_ASIDE, 14), clamp(viewport.cell * 0.24, 3, 7)];
  return [...railway.signalling.signals.values()].flatMap((signal) => {
    const found = facing(context, signal);
    if (!found || !viewport.shows(found.at, -aside)) return [];
    const { at, ahead } = found;
    // It stands back from its place, so that those of a turnout's two legs do not meet.
    const lamp = { x: at.x - ahead.y * aside - ahead.x * size, y: at.y + ahead.x * aside - ahead.y * size };
    traceArrow(brush, lamp, ahead, size);
    outlineAndFill(brush, ASPECT_INK[signal.aspect], INK.board, 1.5);
    placer.addTrack({ x: lamp.x - size, y: lamp.y }, { x: lamp.x + size, y: lamp.y });
    return [hitBox({ kind: "signal", id: signal.id }, lamp)];
  });
}

/** Each is its letter in a ring, beyond the end of its line. */
export function paintConnectors({ brush, viewport, diagram }: PaintContext, placer: LabelPlacer): HitBox[] {
  const radius = clamp(viewport.spacing * 0.46, 4, 10);
  Object.assign(brush, { font: fontOf(radius * 1.3, 700), textAlign: "center", textBaseline: "middle" });
  return diagram.schematic.connectors.flatMap(({ label, at: point, facing }, index) => {
    const end = viewport.project(pointOf(point));
    const at = { x: end.x + facing * radius, y: end.y };
    if (!viewport.shows(at, -radius)) return [];
    traceCircle(brush, at, radius - 1);
    outlineAndFill(brush, INK.end, INK.end, 1);
    brush.fillStyle = INK.board;
    brush.fillText(label, at.x, at.y + 0.5, radius * 1.7);
    const mark = hitBox({ kind: "connector", index }, at, 2 * radius);
    placer.addName([mark], true);
    return [mark];
  });
}
