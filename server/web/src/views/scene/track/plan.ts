// The track cut into nearly straight segments, which can be found by place. All that is drawn along the track starts here.
// It follows edits, and a segment stays the same object for as long as its edge keeps its shape.

import { Box3, Vector3 } from "three";
import { difference } from "../../../geometry/track-index";
import { turntablesOf } from "../../../model/motion/turntables";
import type { Edge, RoadGraph, Track } from "../../../protocol";
import { Grid } from "../kit/grid";
import { Paving } from "../paving";
import { Line, type Segment } from "./line";

/** From the tops of the lowest rails down to the ground. */
export const BED_DEPTH = 0.7;

/** A longer line gets longer segments, not more, which bounds the memory that it takes. */
const MOST_SEGMENTS = 40_000;
/** In metres: how far the lowest rails may move before the ground follows, and the track's middle before the anchor does. */
const SETTLING = 0.05;
const DRIFT = 5000;

/** What an edit did. The segments of an edge that changed in all but shape are in both lists. */
export interface Alteration {
  gone: Segment[];
  come: Segment[];
}

export class Plan {
  /** By the edge's objId. */
  readonly lines = new Map<string, Line>();
  /** The roads. Other roads need another plan. */
  readonly paving: Paving;
  /** Of the track and the roads. */
  readonly bounds = new Box3();
  /** Near the track, and never moved. */
  readonly anchor: Vector3;
  readonly groundLevel: number;
  /** Segments are about a whole number of these long. It is 1 m on all but a vast layout. */
  readonly step: number;
  /** No segment is longer. */
  readonly longestSegment: number;
  readonly #grid: Grid<Segment>;
  #track: Track = { nodes: [], edges: [], switches: [] };

  constructor(track: Track, roads: readonly RoadGraph[] = []) {
    this.paving = new Paving(roads);
    this.step = stepFor(track);
    this.longestSegment = Line.longestSegment(this.step);
    this.#grid = new Grid(2 * this.longestSegment, ({ from }) => from.position);
    this.follow(track);
    this.anchor = this.bounds.getCenter(new Vector3());
    this.groundLevel = this.bounds.min.y - BED_DEPTH;
  }

  get track(): Track {
    return this.#track;
  }

  /** Whether edits have gone so far that its ground, its anchor or its step no longer suit the track. */
  get isOutgrown(): boolean {
    return (
      Math.abs(this.bounds.min.y - BED_DEPTH - this.groundLevel) > SETTLING ||
      this.bounds.distanceToPoint(this.anchor) > DRIFT ||
      Math.abs(Math.log2(stepFor(this.#track) / this.step)) > 1
    );
  }

  get segments(): Segment[] {
    return [...this.lines.values()].flatMap(({ segments }) => segments);
  }

  follow(track: Track): Alteration {
    const edges = difference(this.#track.edges, track.edges);
    this.#track = track;
    const lifted = new Map(edges.gone.map(({ objId }) => [objId, this.lines.get(objId)]));
    const gone = [...lifted.values()].flatMap((line) => line?.segments ?? []);
    for (const objId of lifted.keys()) this.lines.delete(objId);
    for (const segment of gone) this.#grid.delete(segment);

    const come = this.#lay(edges.come, lifted);
    for (const segment of come) this.#grid.add(segment);
    this.bounds.copy(this.paving.bounds);
    for (const line of this.lines.values()) this.bounds.union(line.bounds);
    if (this.bounds.isEmpty()) this.bounds.set(new Vector3(), new Vector3());
    return { gone, come };
  }

  /** The segments that come within `radius` of a point, seen from above. */
  near(point: Vector3, radius: number): Segment[] {
    const candidates = this.#grid.within(point, radius + this.longestSegment);
    return candidates.filter((segment) => distanceInPlan(point, segment) <= radius);
  }

  /** Whether no track and no road comes within `radius` of a point. */
  isClear(point: Vector3, radius: number): boolean {
    return this.near(point, radius).length === 0 && this.paving.near(point, radius).length === 0;
  }

  /** Whether track or a road runs lower than a point and within `radius` of it, so that nothing may be built under it. */
  hasWayBelow(point: Vector3, radius: number, drop: number): boolean {
    const isBelow = (y: number) => y < point.y - drop;
    return (
      this.near(point, radius).some(({ from, to }) => isBelow(Math.max(from.position.y, to.position.y))) ||
      this.paving.near(point, radius).some(({ corners }) => corners.every(([, y]) => isBelow(y)))
    );
  }

  #lay(edges: Edge[], lifted: ReadonlyMap<string, Line | undefined>): Segment[] {
    const turntables = new Set([...turntablesOf(this.#track).values()].map(({ piece }) => piece));
    const ranks = new Map<string, number>();
    return edges.flatMap((edge) => {
      if (!edge.geometry) return [];
      const rank = ranks.get(edge.piece) ?? 0;
      ranks.set(edge.piece, rank + 1);
      const kind = turntables.has(edge.piece) ? "turntable" : edge.isPath ? "path" : "plain";
      const old = lifted.get(edge.objId);
      const line = old?.edge.geometry === edge.geometry ? old : new Line(edge, edge.geometry, kind, rank, this.step);
      line.edge = edge;
      this.lines.set(edge.objId, line);
      return line.segments;
    });
  }
}

function stepFor({ edges }: Track): number {
  return Math.max(1, edges.reduce((sum, edge) => sum + edge.length, 0) / MOST_SEGMENTS);
}

export function distanceInPlan({ x, z }: Vector3, { from: { position: a }, to: { position: b } }: Segment): number {
  const [dx, dz] = [b.x - a.x, b.z - a.z];
  const share = Math.max(0, Math.min(1, ((x - a.x) * dx + (z - a.z) * dz) / (dx * dx + dz * dz || 1)));
  return Math.hypot(x - a.x - dx * share, z - a.z - dz * share);
}
