// An edge's centre line, and things placed along it.

import { Box3, Matrix4, Vector3 } from "three";
import { between, type Placement } from "../../../geometry/placement";
import type { Vector } from "../../../geometry/vector";
import type { Edge, EdgeGeometry } from "../../../protocol";
import type { Outline } from "../kit/model";

/** Sleepers are about this far apart, in metres. */
const SLEEPER_PITCH = 0.8;
/** A segment ends when it has turned this far, in radians, or grown this long. */
const MOST_TURN = 0.04;
const MOST_LENGTH = 10;
/** A curve that is fitted through points may sag this far under its ends, and then only sinks into its bed. */
const SAG = 0.2;

/** A nearly straight part of a line. */
export interface Segment {
  line: Line;
  from: Station;
  to: Station;
}

/** A point on the centre line, at the height of the rails' tops. */
export class Station {
  readonly right: Vector3;

  constructor(
    readonly ess: number,
    readonly position: Vector3,
    readonly along: Vector3,
    readonly up: Vector3,
  ) {
    this.right = along.clone().cross(up);
  }

  beside(right: number, up = 0): Vector3 {
    return this.position.clone().addScaledVector(this.right, right).addScaledVector(this.up, up);
  }

  /** A cross-section of (right, up) points, put there. */
  rib(section: Outline, lift = 0): Vector3[] {
    return section.map(([right, up]) => this.beside(right, up + lift));
  }

  /** Stands a model there, facing along the line. */
  matrix(right = 0, up = 0): Matrix4 {
    return new Matrix4().makeBasis(this.along, this.up, this.right).setPosition(this.beside(right, up));
  }

  turnedRound(): Station {
    return new Station(this.ess, this.position, this.along.clone().negate(), this.up);
  }
}

export class Line {
  readonly length: number;
  /** Fitted so that a whole number of sleepers fills the edge. */
  readonly sleeperPitch: number;
  readonly segments: Segment[] = [];
  /** The lowest of all decides the level of the ground. */
  readonly bounds = new Box3();
  readonly #geometry: EdgeGeometry;

  static longestSegment(step: number): number {
    return MOST_LENGTH + step;
  }

  /** `rank` counts the edges of its piece before it. Those overlap, and each is drawn a hair higher than the last. */
  constructor(
    public edge: Edge,
    geometry: EdgeGeometry,
    readonly kind: "plain" | "path" | "turntable",
    readonly rank: number,
    step: number,
  ) {
    this.#geometry = geometry;
    this.length = geometry.length;
    this.sleeperPitch = fitted(SLEEPER_PITCH, this.length);
    this.#cut(step);
    const ends = Math.min(this.at(0).position.y, this.at(this.length).position.y);
    if (this.bounds.min.y > ends - SAG) this.bounds.min.y = ends;
  }

  at(ess: number): Station {
    const elements = this.#geometry.trackCoordinates.length - 1;
    const place = Math.max(0, Math.min(1, ess / this.length)) * elements;
    const index = Math.min(Math.floor(place), elements - 1);
    const { position, forward, up } = between(this.#sample(index), this.#sample(index + 1), place - index);
    return new Station(ess, new Vector3(...position), new Vector3(...forward), new Vector3(...up));
  }

  /** The station at that distance from one of its nodes, facing away from the node. */
  leaving(node: string, distance: number): Station {
    return node === this.edge.nodeA ? this.at(distance) : this.at(this.length - distance).turnedRound();
  }

  #cut(step: number): void {
    const steps = Math.max(1, Math.ceil(this.length / step));
    let from = this.at(0);
    this.bounds.expandByPoint(from.position);
    for (let index = 1; index <= steps; index++) {
      const to = this.at((this.length * index) / steps);
      const turn = Math.max(from.along.distanceTo(to.along), from.up.distanceTo(to.up));
      if (index < steps && turn < MOST_TURN && to.ess - from.ess < MOST_LENGTH) continue;
      this.segments.push({ line: this, from, to });
      this.bounds.expandByPoint(to.position);
      from = to;
    }
  }

  #sample(index: number): Placement {
    const { trackCoordinates, alongVectors, normalVectors } = this.#geometry;
    const vector = ([x = 0, y = 0, z = 0]: number[] = []): Vector => [x, y, z];
    return {
      position: vector(trackCoordinates[index]),
      forward: vector(alongVectors[index]),
      up: vector(normalVectors[index]),
    };
  }
}

/** The nearest spacing that goes into a length a whole number of times. */
function fitted(spacing: number, length: number): number {
  return length / Math.max(1, Math.round(length / spacing));
}

/** A segment's share of the stations that lie evenly along its line, about `spacing` apart. */
export function stationsOn({ line, from, to }: Segment, spacing: number): Station[] {
  const pitch = fitted(spacing, line.length);
  const before = ({ ess }: Station) => Math.ceil(ess / pitch - 0.5);
  return Array.from({ length: before(to) - before(from) }, (_, index) => line.at((before(from) + index + 0.5) * pitch));
}

/** Stretches a model that runs from x = 0 to 1 between two points. */
export function reach(from: Vector3, to: Vector3, up: Vector3): Matrix4 {
  const along = to.clone().sub(from);
  return new Matrix4().makeBasis(along, up, along.clone().cross(up).normalize()).setPosition(from);
}
