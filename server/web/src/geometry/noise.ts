// Repeatable chance, so that every member sees the same trees and the same liveries.

/** A number from 0 up to 1 for each pair of integers. */
export function hash(a: number, b = 0): number {
  let bits = Math.imul(a, 0x27d4eb2d) ^ Math.imul(b + 0x3c6e, 0x165667b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export function hashText(text: string): number {
  return hash([...text].reduce((sum, letter) => Math.imul(sum, 31) + letter.charCodeAt(0), 7));
}

/** The same stream of numbers from 0 up to 1 for the same seed. */
export function randomStream(seed: number): () => number {
  let drawn = 0;
  return () => hash(drawn++, seed);
}

/** The choice that a number from 0 up to 1 falls on. */
export function choose<T>(choices: readonly [T, ...T[]], chance: number): T {
  return choices[Math.floor(chance * choices.length)] ?? choices[0];
}

/** Smooth hills from 0 to 1, about one unit across. */
export function noise(x: number, z: number): number {
  const [column, row] = [Math.floor(x), Math.floor(z)];
  const ease = (share: number) => share * share * (3 - 2 * share);
  const [across, down] = [ease(x - column), ease(z - row)];
  const along = (line: number) => hash(column, line) * (1 - across) + hash(column + 1, line) * across;
  return along(row) * (1 - down) + along(row + 1) * down;
}
