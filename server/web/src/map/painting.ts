// Paints the map's parts. Each returns where it put things, so that a tap can find them.

import type { TrainPose } from "../motion/motion";
import { addScaled } from "../motion/vector";
import { INK, spotColour } from "../overlay/ink";
import { type Point, placeOn } from "../overlay/surface";
import type { Edge, Spot, Track, TrainState } from "../protocol";
import type { Railway } from "../state/railway";
import { edgesOf } from "../state/track-index";
import { inkOn, liveryOf } from "../state/vehicles";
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

const lines = (edges: Edge[]) => edges.map(({ geometry }) => geometry?.trackCoordinates ?? []);

/** A band of colour, for the track to be painted over. */
export function paintSpots(easel: Easel, track: Track, spots: Iterable<Spot>): void {
  for (const { kind, edges } of spots) {
    const own = edges.flatMap((id) => edgesOf(track).get(id) ?? []);
    stroke(easel, lines(own), `${spotColour(kind)}59`, easel.gauge * 4.6, "butt");
  }
}

/** A bar across the track: a wagon that stands beyond it is clear of the turnout. */
export function paintFoulingPoints(easel: Easel, track: Track): void {
  const half = (easel.gauge * 1.9) / easel.viewport.scale;
  const bars = track.edges.flatMap((edge) =>
    (edge.foulingPoints ?? []).map((ess) => {
      const { position, along } = placeOn(edge, ess);
      return [half, -half].map((aside) => addScaled(position, [-along[2], 0, along[0]], aside));
    }),
  );
  stroke(easel, bars, INK.marked, easel.gauge * 0.55);
}

/** Routes that the switches close are dim, and open ones are painted over them. */
export function paintTrack(easel: Easel, track: Track, states: Railway["switches"]): void {
  const closed = new Set<string>();
  for (const { objId, openEdges } of track.switches) {
    for (const edge of openEdges.flat()) closed.add(edge);
    for (const edge of openEdges[states.get(objId) ?? 0] ?? []) closed.delete(edge);
  }
  stroke(easel, lines(track.edges.filter(({ objId }) => closed.has(objId))), INK.closed, easel.gauge);
  stroke(easel, lines(track.edges.filter(({ objId }) => !closed.has(objId))), INK.open, easel.gauge);
  for (const { neighbour, position } of track.nodes) {
    if (!neighbour) disc(easel, easel.viewport.project(position), easel.gauge * 0.9, INK.buffer);
  }
}

/** A knob stands a little way in from the toe: the way that is set still shows, and toe-to-toe turnouts have one each. */
export function paintSwitches(easel: Easel, track: Track, locked: ReadonlySet<string>): Target[] {
  const edges = edgesOf(track);
  return track.switches.flatMap(({ objId, openEdges }) => {
    const routes = [...new Set(openEdges.flat())].flatMap((id) => edges.get(id) ?? []);
    const ends = routes.flatMap(({ nodeA, nodeB }) => [nodeA, nodeB]);
    const toe = ends.find((end, index) => ends.indexOf(end) < index) ?? ends[0];
    const route = routes.find(({ nodeA, nodeB }) => nodeA === toe || nodeB === toe);
    if (!route) return [];
    const at = easel.viewport.project(placeOn(route, route.length * (route.nodeA === toe ? 0.25 : 0.75)).position);
    disc(easel, at, easel.gauge * 2.1, INK.text);
    disc(easel, at, easel.gauge * 1.65, locked.has(objId) ? INK.locked : INK.knob);
    return [{ ...at, id: objId }];
  });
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
  stroke(easel, bodies, picked ? INK.text : INK.open, gauge * (picked ? 3.7 : 3));
  for (const [index, body] of bodies.entries()) stroke(easel, [body], liveries[index] ?? INK.text, gauge * 2.5);
  const front = bodies[0]?.[0];
  if (front) disc(easel, viewport.project(front), gauge * 0.6, inkOn(liveries[0] ?? INK.text));
  return pose.vehicles.map(({ body }) => ({ ...viewport.project(body[0]), id: train.id }));
}

function stroke(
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
