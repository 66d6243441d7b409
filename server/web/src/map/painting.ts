// Paints the map's parts. Each returns where it put things, so that a tap can find them.

import type { TrainPose } from "../motion/motion";
import type { Edge, Track, TrainState } from "../protocol";
import type { Railway } from "../state/railway";
import { trainName } from "../state/words";
import { INK, trainColour } from "./colours";
import type { Point, Viewport } from "./viewport";

/** More would hide the track. */
const MOST_NAMES = 60;

/** Something that can be tapped. */
export interface Spot extends Point {
  id: string;
}

export interface Easel {
  brush: CanvasRenderingContext2D;
  viewport: Viewport;
  /** The width of a track, in pixels. All other sizes follow from it. */
  gauge: number;
}

/** Routes that the switches close are dim, and open ones are painted over them. */
export function paintTrack(easel: Easel, track: Track, states: Railway["switches"]): void {
  const closed = new Set<string>();
  for (const { objId, openEdges } of track.switches) {
    for (const edge of openEdges.flat()) closed.add(edge);
    for (const edge of openEdges[states.get(objId) ?? 0] ?? []) closed.delete(edge);
  }
  const lines = (edges: Edge[]) => edges.map(({ geometry }) => geometry?.trackCoordinates ?? []);
  stroke(easel, lines(track.edges.filter(({ objId }) => closed.has(objId))), INK.closed, easel.gauge);
  stroke(easel, lines(track.edges.filter(({ objId }) => !closed.has(objId))), INK.open, easel.gauge);
  for (const { neighbour, position } of track.nodes) {
    if (!neighbour) disc(easel, easel.viewport.project(position), easel.gauge * 0.9, INK.buffer);
  }
}

/** A knob stands a little way in from the toe: the way that is set still shows, and toe-to-toe turnouts have one each. */
export function paintSwitches(easel: Easel, track: Track): Spot[] {
  const edges = new Map(track.edges.map((edge) => [edge.objId, edge]));
  return track.switches.flatMap(({ objId, openEdges }) => {
    const routes = [...new Set(openEdges.flat())].flatMap((id) => edges.get(id) ?? []);
    const ends = routes.flatMap(({ nodeA, nodeB }) => [nodeA, nodeB]);
    const toe = ends.find((end, index) => ends.indexOf(end) < index) ?? ends[0];
    const route = routes.find(({ nodeA, nodeB }) => nodeA === toe || nodeB === toe);
    if (!route) return [];
    const at = pointAlong(easel, route, route.nodeA === toe ? 0.25 : 0.75);
    disc(easel, at, easel.gauge * 2.1, INK.text);
    disc(easel, at, easel.gauge * 1.65, INK.knob);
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

/** Returns a spot for each vehicle, front first. A lamp marks the train's front. */
export function paintTrain(easel: Easel, train: TrainState, pose: TrainPose, picked: boolean): Spot[] {
  const bodies = pose.vehicles.map(({ body: [[x, y, z], [forwardX, , forwardZ]], length }, index) => {
    const half = (train.vehicles[index]?.inverse ? -0.45 : 0.45) * length;
    return [half, -half].map((reach) => [x + forwardX * reach, y, z + forwardZ * reach]);
  });
  stroke(easel, bodies, picked ? INK.text : INK.board, easel.gauge * 3.2);
  stroke(easel, bodies, trainColour(train), easel.gauge * 2.2);
  const front = bodies[0]?.[0];
  if (front) disc(easel, easel.viewport.project(front), easel.gauge * 0.7, INK.board);
  return pose.vehicles.map(({ body }) => ({ ...easel.viewport.project(body[0]), id: train.id }));
}

/** Writes each train's name above it, or else below. A name that would cover an earlier one is left out. */
export function paintNames({ brush, viewport, gauge }: Easel, trains: [TrainState, Point][]): void {
  const height = Math.min(10 + gauge * 3, 21);
  const taken: (Point & { width: number })[] = [];
  brush.font = `600 ${height * 0.62}px system-ui, sans-serif`;
  brush.textAlign = "center";
  brush.textBaseline = "middle";
  for (const [train, at] of trains) {
    if (taken.length === MOST_NAMES) break;
    if (at.x < 0 || at.x > viewport.width || at.y < 0 || at.y > viewport.height) continue;
    const text = train.driverName ? `${trainName(train)} · ${train.driverName}` : trainName(train);
    const width = Math.min(brush.measureText(text).width + 10, 200);
    const x = Math.min(Math.max(at.x, width / 2), viewport.width - width / 2);
    const isFree = (y: number) =>
      y > height / 2 &&
      taken.every((other) => Math.abs(other.x - x) > (other.width + width) / 2 || Math.abs(other.y - y) > height);
    const places = [at.y - height * 1.1, at.y + height * 1.1].filter(isFree);
    const hidesTrain = (y: number) =>
      trains.some(([, other]) => Math.abs(other.x - x) < width && Math.abs(other.y - y) < height * 0.7);
    const y = places.find((y) => !hidesTrain(y)) ?? places[0];
    if (y === undefined) continue;
    taken.push({ x, y, width });
    brush.fillStyle = trainColour(train);
    brush.beginPath();
    brush.roundRect(x - width / 2, y - height / 2, width, height, 4);
    brush.fill();
    brush.fillStyle = INK.board;
    brush.fillText(text, x, y + 0.5, width - 8);
  }
}

function pointAlong({ viewport }: Easel, { geometry }: Edge, fraction: number): Point {
  const samples = geometry?.trackCoordinates ?? [];
  const place = fraction * (samples.length - 1);
  const [before, after] = [samples[Math.floor(place)] ?? [], samples[Math.ceil(place)] ?? []];
  return viewport.project(before.map((value, axis) => value + ((after[axis] ?? value) - value) * (place % 1)));
}

function stroke({ brush, viewport }: Easel, lines: number[][][], colour: string, width: number): void {
  brush.beginPath();
  for (const line of lines) {
    for (const [index, position] of line.entries()) {
      const { x, y } = viewport.project(position);
      if (index === 0) brush.moveTo(x, y);
      else brush.lineTo(x, y);
    }
  }
  brush.lineCap = brush.lineJoin = "round";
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
