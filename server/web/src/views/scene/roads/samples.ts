// Roads for tests to draw.

import type { Corners } from "../../../geometry/slabs";
import type { Vector } from "../../../geometry/vector";
import type { RoadGraph } from "../../../protocol";

/** A level quad from `start`, heading +x, or -x if `length` is negative. */
export function quad([x, y, z]: Vector, length: number, width = 8): Corners {
  const right = (Math.sign(length) * width) / 2;
  return [
    [x, y, z - right],
    [x, y, z + right],
    [x + length, y, z + right],
    [x + length, y, z - right],
  ];
}

/** One node on each of `used`, each leading to the next, and the last nowhere. */
export function roadOf(quads: Corners[], used = quads.map((_, index) => index), objId = "road"): RoadGraph {
  const nodes = used.map((quad, index) => ({
    quad,
    successors: index + 1 < used.length ? [index + 1] : [],
    distance: 10 * index,
  }));
  return { objId, name: null, speedLimit: 14, lapLength: 10 * used.length, quads, invisible: [], nodes };
}
