// Paints the map's parts. Each returns where it put things, so that a tap can find them.

import { edgeExtent } from "../../geometry/extent";
import { edgesOf, nodesOf, switchesOf } from "../../geometry/track-index";
import { placeOn } from "../../geometry/track-places";
import { addScaled, type Vector } from "../../geometry/vector";
import type { TrainPose } from "../../model/motion/motion";
import { type Turntable, turntablesOf } from "../../model/motion/turntables";
import type { Railway } from "../../model/railway/railway";
import { liveryOf } from "../../model/railway/vehicles";
import type { Edge, Scenery, Switch, Track, TrainState } from "../../protocol";
import { switchOf } from "../../protocol/obj-id";
import { inkOn } from "../../ui/colours";
import { INK, spotColour } from "../overlay/ink";
import type { Point } from "../overlay/surface";
import type { Viewport } from "./viewport";

/** Something that can be tapped. */
export interface Target extends Point {
  id: string;
}

export interface Easel {
  brush: CanvasRenderingContext2D;
  viewport: Viewport;
  /** The width of a track, in pixels. All other sizes follow from it. */
  gauge: number;
}

/** Track that is this far above the lowest is painted over the rest, as a bridge. */
const RAISED = 3;
/** In pixels a metre. From further off knobs shrink, or those of a yard would hide it. */
const FULL_KNOBS = 0.8;
/** In gauges. */
const DASH_PERIOD = 3.5;
const COLOURS = {
  path: "#f08a7a",
  pit: "#2b3a34",
  tree: "#3f9e58",
  house: "#5b9be0",
  platform: "#a39a86",
  lights: "#ffe98a80",
};
/** Half the length and half the width, in metres. */
const FOOTPRINTS = { house: [5, 3.5], platform: [10, 2] } as const;

const lines = (edges: Edge[]) => edges.map(({ geometry }) => geometry?.trackCoordinates ?? []);

/** A band of colour, for the track to be painted over. */
export function paintSpots(easel: Easel, track: Track, { spots, shows }: Railway): void {
  for (const { kind, edges } of spots.values()) {
    const own = edges.flatMap((id) => edgesOf(track).get(id) ?? []);
    stroke(easel, lines(own.filter(shows)), `${spotColour(kind)}59`, easel.gauge * 4.6, "butt");
  }
}

/** A bar across the track: a wagon that stands beyond it is clear of the turnout. */
export function paintFoulingPoints(easel: Easel, edges: Edge[]): void {
  const half = (easel.gauge * 1.9) / easel.viewport.scale;
  const bars = edges.flatMap((edge) =>
    (edge.foulingPoints ?? []).map((ess) => {
      const { position, along } = placeOn(edge, ess);
      return [half, -half].map((aside) => addScaled(position, [-along[2], 0, along[0]], aside));
    }),
  );
  stroke(easel, bars, INK.marked, easel.gauge * 0.55);
}

export function paintScenery(easel: Easel, scenery: Scenery[]): void {
  const { scale } = easel.viewport;
  for (const { kind, position, heading = 0 } of scenery) {
    if (kind === "tree") disc(easel, easel.viewport.project(position), Math.max(2 * scale, 1.5), COLOURS.tree);
    if (kind !== "house" && kind !== "platform") continue;
    const [half, halfWidth] = FOOTPRINTS[kind];
    stroke(easel, [bar(position as Vector, heading, half)], COLOURS[kind], 2 * halfWidth * scale, "butt");
  }
}

/** Paints those of the track's edges. Routes that the switches close are dim, and open ones are painted over them. */
export function paintTrack(easel: Easel, track: Track, edges: Edge[], states: Railway["switches"]): void {
  const { gauge, viewport } = easel;
  const tables = turntablesOf(track);
  const pieces = new Set(edges.map(({ piece }) => piece));
  for (const { piece, centre, radius } of tables.values()) {
    if (!pieces.has(piece)) continue;
    disc(easel, viewport.project(centre), radius * viewport.scale + gauge * 0.4, INK.closed);
    disc(easel, viewport.project(centre), radius * viewport.scale, COLOURS.pit);
  }
  const isClosed = ({ objId, piece }: Edge) => {
    const device = objId === piece ? undefined : switchesOf(track).get(switchOf(piece));
    return device !== undefined && !device.openEdges[states.get(device.objId) ?? 0]?.includes(objId);
  };
  const lowest = track.edges.reduce((least, edge) => Math.min(least, edgeExtent(edge).low), Infinity);
  const fixed = edges.filter(({ piece }) => !tables.has(switchOf(piece)));
  for (const raised of [false, true]) {
    const level = fixed.filter((edge) => edgeExtent(edge).high > lowest + RAISED === raised);
    const open = level.filter((edge) => !isClosed(edge));
    if (raised) stroke(easel, lines(level), INK.board, gauge * 2.6, "butt");
    paintEdges(easel, level.filter(isClosed), INK.closed);
    paintEdges(
      easel,
      open.filter(({ isPath }) => !isPath),
      INK.open,
    );
    paintEdges(
      easel,
      open.filter(({ isPath }) => isPath),
      COLOURS.path,
    );
  }
  for (const node of fixed.flatMap(({ nodeA, nodeB }) =>
    [nodeA, nodeB].flatMap((id) => nodesOf(track).get(id) ?? []),
  )) {
    if (!node.neighbour) disc(easel, viewport.project(node.position), gauge * 0.9, INK.buffer);
  }
}

/** Tunnels are dashed. Each edge starts and ends in the middle of a dash, so a run of short pieces is dashed too. */
function paintEdges(easel: Easel, edges: Edge[], colour: string): void {
  const { brush, gauge, viewport } = easel;
  for (const edge of edges.filter(({ tunnel }) => tunnel)) {
    const pixels = edge.length * viewport.scale;
    const period = pixels / Math.max(1, Math.round(pixels / (DASH_PERIOD * gauge)));
    brush.setLineDash([0.6 * period, 0.4 * period]);
    brush.lineDashOffset = 0.3 * period;
    stroke(easel, lines([edge]), colour, gauge * 0.7, "butt");
  }
  brush.setLineDash([]);
  stroke(easel, lines(edges.filter(({ tunnel }) => !tunnel)), colour, gauge);
}

/** A knob stands a little way in from the toe: the way that is set still shows, and toe-to-toe turnouts have one each. */
function knobOf(track: Track, { objId, openEdges }: Switch, state: number): Vector | undefined {
  const table = turntablesOf(track).get(objId);
  // Beside the bridge, where the engine on it leaves room.
  if (table) return bar(table.centre, (table.headings[state] ?? 0) + Math.PI / 2, table.radius * 0.6)[0];
  const routes = [...new Set(openEdges.flat())].flatMap((id) => edgesOf(track).get(id) ?? []);
  const ends = routes.flatMap(({ nodeA, nodeB }) => [nodeA, nodeB]);
  const toe = ends.find((end, index) => ends.indexOf(end) < index) ?? ends[0];
  const route = routes.find(({ nodeA, nodeB }) => nodeA === toe || nodeB === toe);
  return route && placeOn(route, route.length * (route.nodeA === toe ? 0.25 : 0.75)).position;
}

/** Paints the knobs of the switches that have any of those edges. */
export function paintSwitches(
  easel: Easel,
  track: Track,
  edges: Edge[],
  { locked, switches }: Pick<Railway, "locked" | "switches">,
): Target[] {
  return [...new Set(edges.map(({ piece }) => switchOf(piece)))].flatMap((objId) => {
    const device = switchesOf(track).get(objId);
    const knob = device && knobOf(track, device, switches.get(objId) ?? 0);
    if (!knob) return [];
    const at = easel.viewport.project(knob);
    const size = easel.gauge * Math.min(Math.max(easel.viewport.scale / FULL_KNOBS, 0.5), 1);
    disc(easel, at, size * 2.1, INK.text);
    disc(easel, at, size * 1.65, locked.has(objId) ? INK.locked : INK.knob);
    return [{ ...at, id: objId }];
  });
}

export function paintBridge(easel: Easel, { centre, radius }: Turntable, heading: number): void {
  stroke(easel, [bar(centre, heading, radius)], INK.open, easel.gauge, "butt");
}

export function paintRing({ brush, gauge }: Easel, { x, y }: Point): void {
  brush.beginPath();
  brush.arc(x, y, gauge * 3.4, 0, 2 * Math.PI);
  brush.strokeStyle = INK.marked;
  brush.lineWidth = gauge * 0.6;
  brush.stroke();
}

/** Returns a target for each vehicle, front first. A lamp marks the train's front. */
export function paintTrain(easel: Easel, train: TrainState, pose: TrainPose, picked: boolean): Target[] {
  const { gauge, viewport } = easel;
  const bodies = pose.vehicles.map(({ body: [middle, forward], length }, index) => {
    // The round ends of a stroke reach beyond its points.
    const half = Math.max(length * 0.47 - (gauge * 1.3) / viewport.scale, length * 0.1);
    return [half, -half].map((reach) => addScaled(middle, forward, train.vehicles[index]?.inverse ? -reach : reach));
  });
  const liveries = train.vehicles.map(liveryOf);
  const lamps = bodies.filter((_, index) => train.vehicles[index]?.lights);
  if (lamps.length > 0) stroke(easel, lamps, COLOURS.lights, gauge * 6);
  stroke(easel, bodies, picked ? INK.text : INK.open, gauge * (picked ? 3.7 : 3));
  for (const [index, body] of bodies.entries()) stroke(easel, [body], liveries[index] ?? INK.text, gauge * 2.5);
  const front = bodies[0]?.[0];
  if (front) disc(easel, viewport.project(front), gauge * 0.6, inkOn(liveries[0] ?? INK.text));
  return pose.vehicles.map(({ body }) => ({ ...viewport.project(body[0]), id: train.id }));
}

/** The ends of a level line that reaches `half` to either side of its middle. */
function bar(middle: Vector, heading: number, half: number): Vector[] {
  return [half, -half].map((reach) => addScaled(middle, [Math.cos(heading), 0, -Math.sin(heading)], reach));
}

export function stroke(
  { brush, viewport }: Easel,
  lines: number[][][],
  colour: string,
  width: number,
  cap: CanvasLineCap = "round",
): void {
  brush.beginPath();
  for (const line of lines) {
    for (const [index, position] of line.entries()) {
      const { x, y } = viewport.project(position);
      if (index === 0) brush.moveTo(x, y);
      else brush.lineTo(x, y);
    }
  }
  brush.lineCap = cap;
  brush.lineJoin = "round";
  brush.strokeStyle = colour;
  brush.lineWidth = width;
  brush.stroke();
}

function disc({ brush }: Easel, { x, y }: Point, radius: number, colour: string): void {
  brush.beginPath();
  brush.arc(x, y, radius, 0, 2 * Math.PI);
  brush.fillStyle = colour;
  brush.fill();
}
