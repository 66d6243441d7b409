// The little vector algebra that poses need, on the protocol's own tuples and in double precision.

export type Vector = [number, number, number];

export const add = (a: Vector, b: Vector): Vector => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];

export const subtract = (a: Vector, b: Vector): Vector => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

export const negate = (a: Vector): Vector => [-a[0], -a[1], -a[2]];

/** `a + b * times`. */
export const addScaled = (a: Vector, b: Vector, times: number): Vector => [
  a[0] + b[0] * times,
  a[1] + b[1] * times,
  a[2] + b[2] * times,
];

export const mix = (a: Vector, b: Vector, share: number): Vector => addScaled(a, subtract(b, a), share);

export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export const magnitude = (a: Vector): number => Math.sqrt(dot(a, a));

export const cross = (a: Vector, b: Vector): Vector => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** The unit vector along `a`, or `fallback` if `a` is too short to have a direction. */
export function normalize(a: Vector, fallback: Vector): Vector {
  const size = magnitude(a);
  return size < 1e-6 ? fallback : [a[0] / size, a[1] / size, a[2] / size];
}

/** The same turn by the shorter way round, from -π to π. */
export const shortWay = (angle: number): number => Math.atan2(Math.sin(angle), Math.cos(angle));

export function vectorOf([x = 0, y = 0, z = 0]: readonly number[] = []): Vector {
  return [x, y, z];
}
