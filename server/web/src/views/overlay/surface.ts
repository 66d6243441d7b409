// A flat picture of the railway, which the scene and the map both are, and finding the track in it.

import { placeOn, type TrackPlace } from "../../geometry/track-places";
import type { Vector } from "../../geometry/vector";
import type { Edge } from "../../protocol";

export interface Point {
  x: number;
  y: number;
}

export interface Projection {
  /** In CSS pixels. */
  readonly width: number;
  readonly height: number;
  /** A point behind the eye has no place. */
  project(position: readonly number[]): Point | undefined;
  pixelsPerMetre(position: readonly number[]): number;
  /** Where the line of sight through a pixel meets that level, unless it looks at the sky. */
  groundUnder(at: Point, height: number): Vector | undefined;
}

/** Perspective bunches up a stretch's far end, so the nearest point is found in rounds that each halve the stretch. */
const HALVINGS = 14;
/** In metres. */
const HALF_BALLAST = 1.5;

export function distance(one: Point, other: Point): number {
  return Math.hypot(one.x - other.x, one.y - other.y);
}

/** The place on the track that is drawn nearest to a pixel, if that is within `reach` pixels or on the ballast. */
export function trackUnder(edges: Edge[], view: Projection, at: Point, reach: number): TrackPlace | undefined {
  let best: { edge: Edge; from: number; to: number; miss: number } | undefined;
  for (const edge of edges) {
    const samples = edge.geometry?.trackCoordinates ?? [];
    if (leastMiss(edge, view, at) > Math.min(best?.miss ?? Infinity, reach)) continue;
    const step = edge.length / (samples.length - 1);
    const pixels = samples.map((sample) => view.project(sample));
    for (const [index, end] of pixels.entries()) {
      const start = pixels[index - 1];
      const miss = start && end ? missOf(start, end, at) : Infinity;
      if (miss < (best?.miss ?? Infinity)) best = { edge, from: (index - 1) * step, to: index * step, miss };
    }
  }
  if (!best) return undefined;

  let { edge, from, to, miss } = best;
  const pixelAt = (ess: number) => view.project(placeOn(edge, ess).position) ?? at;
  for (let round = 0; round < HALVINGS; round++) {
    const middle = (from + to) / 2;
    if (missOf(pixelAt(from), pixelAt(middle), at) < missOf(pixelAt(middle), pixelAt(to), at)) to = middle;
    else from = middle;
  }
  const place = placeOn(edge, (from + to) / 2);
  return miss < reach + HALF_BALLAST * view.pixelsPerMetre(place.position) ? place : undefined;
}

/** A cheap bound, which spares projecting every sample of a large layout. Doubling allows for perspective. */
function leastMiss({ geometry, length }: Edge, view: Projection, at: Point): number {
  const start = geometry?.trackCoordinates[0] ?? [];
  const pixel = view.project(start);
  return pixel ? distance(pixel, at) - 2 * (length + HALF_BALLAST) * view.pixelsPerMetre(start) : 0;
}

/** How far a pixel is from a line between two others. */
export function missOf(start: Point, end: Point, at: Point): number {
  const [right, down] = [end.x - start.x, end.y - start.y];
  const along = ((at.x - start.x) * right + (at.y - start.y) * down) / (right * right + down * down || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return distance({ x: start.x + right * share, y: start.y + down * share }, at);
}
