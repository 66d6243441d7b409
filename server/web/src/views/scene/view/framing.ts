// Finds the place from which the overview shows some points.

import { Box2, Vector2, Vector3 } from "three";
import type { Plan } from "../track/plan";
import { Lens } from "./lens";

/** The overview's field of view, in degrees. */
export const ANGLE = 38;
/** The share of the picture that a framed layout fills. */
const FILL = 0.94;
const MOST_POINTS = 500;
/** In pixels. A point nearer than this to the edge of the picture is not in sight. */
const MARGIN = 40;
/** Perspective makes the picture no simple function of the camera's place, so each search closes in on it. */
const ROUNDS = 14;

/** A place on a sphere round a focus. At yaw 0 the eye is towards +z. */
export interface Orbit {
  yaw: number;
  pitch: number;
  distance: number;
}

export const offsetOf = ({ yaw, pitch, distance }: Orbit, heading = 0): Vector3 =>
  new Vector3().setFromSphericalCoords(distance, Math.PI / 2 - pitch, yaw + heading);

/** Enough of the track and the roads to frame them by. */
export function outlineOf({ segments, paving }: Plan): Vector3[] {
  const some = <Part>(parts: Part[]) => parts.filter((_, index) => index % Math.ceil(parts.length / MOST_POINTS) === 0);
  return [
    ...some(segments).flatMap(({ from, to }) => [from.position, to.position]),
    ...some(paving.slabs).flatMap(({ corners: [left, right] }) => [new Vector3(...left), new Vector3(...right)]),
  ];
}

/** Moves an orbit's focus and distance, and never turns it. */
export class Framing {
  readonly #lens = new Lens();

  /** It takes the size of its picture from `like`. */
  constructor(
    like: Lens,
    readonly orbit: Orbit,
    readonly focus: Vector3,
  ) {
    this.#lens.size.copy(like.size);
  }

  sees(points: Vector3[]): boolean {
    return this.#sight.containsBox(this.#pixelsOf(points));
  }

  /** Fills the picture with the points, from no nearer than `nearest`. */
  fit(points: Vector3[], nearest: number, fill = FILL): void {
    const { size } = this.#lens;
    for (let round = 0; round < ROUNDS; round++) {
      const pixels = this.#pixelsOf(points);
      const { x, y } = pixels.getSize(new Vector2()).divide(size);
      const filled = Number.isFinite(x + y) ? Math.max(x, y) : 4;
      this.focus.copy(this.#lens.pointUnder(pixels.getCenter(new Vector2())) ?? this.focus);
      this.orbit.distance = Math.max(nearest, this.orbit.distance * Math.sqrt(filled / fill));
    }
  }

  /** Goes towards the points until they are well in sight, and backs away only if they cannot all be. */
  reach(points: Vector3[]): void {
    const middle = points.reduce((sum, point) => sum.add(point), new Vector3()).divideScalar(points.length);
    const start = this.focus.clone();
    for (let round = 1; round <= ROUNDS && !this.sees(points); round++) {
      this.focus.lerpVectors(start, middle, round / ROUNDS);
    }
    this.focus.lerp(middle, 0.3);
    for (let round = 0; round < ROUNDS && !this.sees(points); round++) this.orbit.distance *= 1.15;
  }

  get #sight(): Box2 {
    const { size } = this.#lens;
    return new Box2(new Vector2(), size.clone()).expandByScalar(-Math.min(0.1 * size.y, MARGIN));
  }

  /** A point behind the eye makes it endless. */
  #pixelsOf(points: Vector3[]): Box2 {
    const { orbit, focus } = this;
    this.#lens.aim(offsetOf(orbit).add(focus), focus, ANGLE, orbit.distance / 50);
    const nowhere = new Vector2().setScalar(Number.POSITIVE_INFINITY);
    return new Box2().setFromPoints(points.map((point) => this.#lens.project(point) ?? nowhere));
  }
}
