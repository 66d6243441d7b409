// Paints roads, level crossings and cars on the map.

import { around, type Extent, overlap, union } from "../../geometry/extent";
import { type Corners, slabsOf, startLineOf } from "../../geometry/slabs";
import { addScaled } from "../../geometry/vector";
import type { CarPose } from "../../model/motion/cars";
import { paintOf } from "../../model/railway/cars";
import type { Traffic } from "../../model/railway/traffic";
import type { RoadGraph } from "../../protocol";
import { INK } from "../overlay/ink";
import { type Easel, stroke, type Target } from "./painting";

const ASPHALT = "#5d6a78";

const measured = new WeakMap<RoadGraph, Extent>();

const cornersExtent = (corners: Corners): Extent => union(corners.map((corner) => around(corner)));

const shownSlabs = (road: RoadGraph) => slabsOf(road).filter(({ invisible }) => !invisible);

export function roadExtent(road: RoadGraph): Extent {
  const extent = measured.get(road) ?? union(shownSlabs(road).map(({ corners }) => cornersExtent(corners)));
  measured.set(road, extent);
  return extent;
}

export function paintRoads(easel: Easel, roads: readonly RoadGraph[], area: Extent): void {
  const near = roads.filter((road) => overlap(roadExtent(road), area));
  const slabs = near.flatMap(shownSlabs).filter(({ corners }) => overlap(cornersExtent(corners), area));
  for (const { corners } of slabs) paintPatch(easel, corners, ASPHALT);
  for (const line of near.map(startLineOf)) if (line) paintPatch(easel, line, INK.text);
}

/** Its outline hides the seams between patches, and keeps a far road in sight. */
function paintPatch(easel: Easel, corners: Corners, colour: string): void {
  stroke(easel, [[...corners, corners[0]]], colour, 1);
  easel.brush.fillStyle = colour;
  easel.brush.fill();
}

/** Only those that are down. */
export function paintBarriers(easel: Easel, { crossings }: Traffic): void {
  const booms = [...crossings.values()].flatMap(({ closed, barriers }) => (closed ? barriers : []));
  const lines = booms.map(({ post, tip }) => [post, tip]);
  stroke(easel, lines, INK.refused, Math.max(easel.gauge * 0.7, easel.viewport.scale * 0.4));
}

/** Returns a target for each that is in sight. Cars of one colour take one stroke, as there may be thousands. */
export function paintCars(easel: Easel, { cars }: Traffic, poses: ReadonlyMap<string, CarPose>, picked?: string) {
  const { gauge, viewport } = easel;
  const sight = viewport.sight(-10);
  const breadth = Math.max(gauge * 1.4, viewport.scale * 1.9);
  const byPaint = new Map<string, number[][][]>();
  const targets: Target[] = [];
  for (const [id, { body }] of poses) {
    const [car, [middle, forward]] = [cars.get(id), body];
    if (!car || !overlap(around(middle, car.length), sight)) continue;
    const half = Math.max(car.length, (1.5 * breadth) / viewport.scale) / 2;
    const line = [addScaled(middle, forward, -half), addScaled(middle, forward, half)];
    if (id === picked) stroke(easel, [line], INK.text, breadth + gauge, "square");
    const lines = byPaint.get(paintOf(car)) ?? [];
    lines.push(line);
    byPaint.set(paintOf(car), lines);
    targets.push({ ...viewport.project(middle), id });
  }
  for (const [paint, lines] of byPaint) stroke(easel, lines, paint, breadth, "butt");
  return targets;
}
