// The rectangles that parts of the track take up, seen from above.

import type { EdgeGeometry, Scenery, Track } from "../protocol";
import { difference, edgesOf, switchesOf } from "./track-index";
import type { Vector } from "./vector";

/** In metres. North is the least z. */
export interface Extent {
  west: number;
  north: number;
  east: number;
  south: number;
}

const NOWHERE: Extent = { west: Infinity, north: Infinity, east: -Infinity, south: -Infinity };
/** No scenery reaches further from its middle. */
const SCENERY_REACH = 11;

const measured = new WeakMap<EdgeGeometry, Extent & { low: number; high: number }>();

/** The ground that a view shows, and the place in it that matters most. */
export interface Sight {
  extent: Extent;
  middle: Vector;
}

export function around([x = 0, , z = 0]: readonly number[], reach = 0): Extent {
  return { west: x - reach, north: z - reach, east: x + reach, south: z + reach };
}

export function widened({ west, north, east, south }: Extent, by: number): Extent {
  return { west: west - by, north: north - by, east: east + by, south: south + by };
}

export function union(extents: Iterable<Extent>): Extent {
  const whole = { ...NOWHERE };
  for (const { west, north, east, south } of extents) {
    whole.west = Math.min(whole.west, west);
    whole.north = Math.min(whole.north, north);
    whole.east = Math.max(whole.east, east);
    whole.south = Math.max(whole.south, south);
  }
  return whole;
}

export function intersection(one: Extent, other: Extent): Extent {
  if (!overlap(one, other)) return NOWHERE;
  return {
    west: Math.max(one.west, other.west),
    north: Math.max(one.north, other.north),
    east: Math.min(one.east, other.east),
    south: Math.min(one.south, other.south),
  };
}

/** Of points that are `[x, z]`. */
export function spanning(points: number[][]): Extent {
  return union(points.map(([x = 0, z = 0]) => around([x, 0, z])));
}

export const diagonal = ({ west, north, east, south }: Extent): number => Math.hypot(east - west, south - north);

export const isEmpty = ({ west, east }: Extent): boolean => west > east;

export function overlap(one: Extent, other: Extent): boolean {
  return one.west <= other.east && other.west <= one.east && one.north <= other.south && other.north <= one.south;
}

/** With its least and greatest height. Each edge is measured once. */
export function edgeExtent({ geometry }: { geometry?: EdgeGeometry | null }): Extent & { low: number; high: number } {
  if (!geometry) return { ...NOWHERE, low: Infinity, high: -Infinity };
  let extent = measured.get(geometry);
  if (!extent) {
    const heights = geometry.trackCoordinates.map(([, y = 0]) => y).sort((one, other) => one - other);
    const flat = union(geometry.trackCoordinates.map((point) => around(point)));
    extent = { ...flat, low: heights[0] ?? 0, high: heights.at(-1) ?? 0 };
    measured.set(geometry, extent);
  }
  return extent;
}

export const sceneryExtent = ({ position }: Scenery): Extent => around(position, SCENERY_REACH);

export function extentOf({ edges, scenery = [] }: Pick<Track, "edges" | "scenery">): Extent {
  return union([...edges.map(edgeExtent), ...scenery.map(sceneryExtent)]);
}

export function contains(outer: Extent, inner: Extent): boolean {
  return (
    outer.west <= inner.west && outer.north <= inner.north && outer.east >= inner.east && outer.south >= inner.south
  );
}

/** What holds every difference between two tracks, and those switches. A joint changes only beside such an edge. */
export function changedExtent(before: Track, after: Track, switches: Iterable<string>): Extent {
  const [edges, scenery] = [difference(before.edges, after.edges), difference(before.scenery, after.scenery)];
  const routes = [...switches].flatMap((objId) => switchesOf(after).get(objId)?.openEdges.flat() ?? []);
  return extentOf({
    edges: [...edges.gone, ...edges.come, ...routes.flatMap((objId) => edgesOf(after).get(objId) ?? [])],
    scenery: [...scenery.gone, ...scenery.come],
  });
}
