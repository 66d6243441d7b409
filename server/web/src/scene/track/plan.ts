// The track cut into nearly straight segments, which can be found by place. All that is drawn along the track starts here.

import { Box3, Vector3 } from "three";
import type { Track } from "../../protocol";
import { Line, type Station } from "./line";

/** From the tops of the lowest rails down to the ground. */
export const BED_DEPTH = 0.7;

/** A segment ends when it has turned this far, in radians, or grown this long. */
const MOST_TURN = 0.04;
const MOST_LENGTH = 10;
/** A longer line gets longer segments, not more, which bounds the memory that it takes. */
const MOST_SEGMENTS = 40_000;

export interface Segment {
  line: Line;
  from: Station;
  to: Station;
}

export class Plan {
  /** By the edge's objId. */
  readonly lines = new Map<string, Line>();
  readonly segments: Segment[] = [];
  readonly bounds = new Box3();
  readonly centre = new Vector3();
  readonly groundLevel: number;
  /** No segment is longer. */
  readonly longestSegment: number;
  readonly #cellSize: number;
  readonly #cells = new Map<string, Segment[]>();

  constructor(readonly track: Track) {
    const step = Math.max(1, track.edges.reduce((sum, edge) => sum + edge.length, 0) / MOST_SEGMENTS);
    this.longestSegment = MOST_LENGTH + step;
    this.#cellSize = 2 * this.longestSegment;
    const ranks = new Map<string, number>();
    for (const edge of track.edges) {
      if (!edge.geometry) continue;
      const line = new Line(edge, edge.geometry, ranks.get(edge.piece) ?? 0);
      ranks.set(edge.piece, line.rank + 1);
      this.lines.set(edge.objId, line);
      this.#cut(line, step);
    }
    if (this.bounds.isEmpty()) this.bounds.set(new Vector3(-40, 0, -25), new Vector3(40, 0, 25));
    this.bounds.getCenter(this.centre);
    this.groundLevel = this.bounds.min.y - BED_DEPTH;
  }

  /** The segments that come within `radius` of a point, seen from above. */
  near(point: Vector3, radius: number): Segment[] {
    const reach = radius + this.longestSegment;
    const found: Segment[] = [];
    for (let column = this.#cell(point.x - reach); column <= this.#cell(point.x + reach); column++) {
      for (let row = this.#cell(point.z - reach); row <= this.#cell(point.z + reach); row++) {
        for (const segment of this.#cells.get(`${column} ${row}`) ?? []) {
          if (distanceInPlan(point, segment) <= radius) found.push(segment);
        }
      }
    }
    return found;
  }

  /** Whether other track runs lower than a point and within `radius` of it, so that nothing may be built under it. */
  hasTrackBelow(point: Vector3, radius: number, drop: number): boolean {
    return this.near(point, radius).some(({ from, to }) => Math.max(from.position.y, to.position.y) < point.y - drop);
  }

  #cut(line: Line, step: number): void {
    const steps = Math.max(1, Math.ceil(line.length / step));
    let from = line.at(0);
    for (let index = 1; index <= steps; index++) {
      const to = line.at((line.length * index) / steps);
      const turn = Math.max(from.along.distanceTo(to.along), from.up.distanceTo(to.up));
      if (index < steps && turn < MOST_TURN && to.ess - from.ess < MOST_LENGTH) continue;
      this.#add({ line, from, to });
      from = to;
    }
  }

  #add(segment: Segment): void {
    const { position } = segment.from;
    this.segments.push(segment);
    this.bounds.expandByPoint(position).expandByPoint(segment.to.position);
    const key = `${this.#cell(position.x)} ${this.#cell(position.z)}`;
    const cell = this.#cells.get(key);
    if (cell) cell.push(segment);
    else this.#cells.set(key, [segment]);
  }

  #cell(coordinate: number): number {
    return Math.floor(coordinate / this.#cellSize);
  }
}

export function distanceInPlan({ x, z }: Vector3, { from: { position: a }, to: { position: b } }: Segment): number {
  const [dx, dz] = [b.x - a.x, b.z - a.z];
  const share = Math.max(0, Math.min(1, ((x - a.x) * dx + (z - a.z) * dz) / (dx * dx + dz * dz || 1)));
  return Math.hypot(x - a.x - dx * share, z - a.z - dz * share);
}
