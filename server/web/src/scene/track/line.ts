// An edge's centre line, and things placed along it.

import { Matrix4, Vector3 } from "three";
import { between, type Placement } from "../../motion/placement";
import type { Vector } from "../../motion/vector";
import type { Edge, EdgeGeometry } from "../../protocol";

/** Sleepers are about this far apart, in metres. */
const SLEEPER_PITCH = 0.8;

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
  readonly #geometry: EdgeGeometry;

  /** `rank` counts the edges of its piece before it. Those overlap, and each is drawn a hair higher than the last. */
  constructor(
    readonly edge: Edge,
    geometry: EdgeGeometry,
    readonly rank: number,
  ) {
    this.#geometry = geometry;
    this.length = geometry.length;
    this.sleeperPitch = this.length / Math.max(1, Math.round(this.length / SLEEPER_PITCH));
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

/** Stretches a model that runs from x = 0 to 1 between two points. */
export function reach(from: Vector3, to: Vector3, up: Vector3): Matrix4 {
  const along = to.clone().sub(from);
  return new Matrix4().makeBasis(along, up, along.clone().cross(up).normalize()).setPosition(from);
}
