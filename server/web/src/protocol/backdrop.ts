// Unpacks a backdrop.

import type { Backdrop, PackedBackdrop } from "./generated";

export function unpackBackdrop({ rest, step, outlines }: PackedBackdrop): Backdrop {
  let [x, z] = [0, 0];
  const pointsOf = (steps: number[]) =>
    Array.from({ length: steps.length / 2 }, (_, index): [number, number] => {
      x += steps[2 * index] ?? 0;
      z += steps[2 * index + 1] ?? 0;
      return [x * step, z * step];
    });
  return { ...rest, outlines: outlines.map(({ layer, steps }) => ({ layer, points: pointsOf(steps) })) };
}
