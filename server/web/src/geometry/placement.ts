// A place on the track with its directions, and the way from one such place to another.

import type { Transformation } from "../protocol";
import { addScaled, cross, dot, magnitude, mix, negate, normalize, subtract, type Vector } from "./vector";

export interface Placement {
  position: Vector;
  forward: Vector;
  up: Vector;
}

/** Makes `up` square to `forward`, which must be a unit vector. */
export function placement(position: Vector, forward: Vector, up: Vector): Placement {
  return { position, forward, up: normalize(addScaled(up, forward, -dot(up, forward)), [0, 1, 0]) };
}

export function fromTransformation([position, forward, up]: Transformation, turnedRound: boolean): Placement {
  return { position, forward: turnedRound ? negate(forward) : forward, up };
}

export function toTransformation({ position, forward, up }: Placement, turnedRound: boolean): Transformation {
  const facing = turnedRound ? negate(forward) : forward;
  return [position, facing, up, cross(facing, up)];
}

/** How far it is from one to the other; negative is backwards. */
export function travel(from: Placement, to: Placement): number {
  const chord = subtract(to.position, from.position);
  return dot(chord, from.forward) < 0 ? -magnitude(chord) : magnitude(chord);
}

/**
 * Part of the way along a cubic that leaves and arrives along the rails, so that a long stride does not cut the corner.
 * Its tangents are as long as the chord, which keeps it from passing either end.
 */
export function between(from: Placement, to: Placement, share: number): Placement {
  const stride = travel(from, to);
  const rest = 1 - share;
  let position = mix(from.position, to.position, share * share * (3 - 2 * share));
  position = addScaled(position, from.forward, stride * share * rest * rest);
  position = addScaled(position, to.forward, -stride * share * share * rest);
  return placement(position, normalize(mix(from.forward, to.forward, share), to.forward), mix(from.up, to.up, share));
}
