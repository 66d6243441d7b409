// All roads' slabs, which can be found by place.

import { Box3, Vector3 } from "three";
import { type Slab, slabsOf } from "../../geometry/slabs";
import type { RoadGraph } from "../../protocol";
import { Grid } from "./kit/grid";

/** In metres: the least reach that slabs are sorted by, and the difference in height within which two things meet. */
const SMALLEST = 8;
export const SAME_LEVEL = 1;

export class Paving {
  readonly slabs: Slab[];
  readonly bounds = new Box3();
  /** By how far their slabs reach from their middles, so that one huge slab does not slow the search for the rest. */
  readonly #grids = new Map<number, Grid<Slab>>();

  constructor(readonly roads: readonly RoadGraph[]) {
    this.slabs = roads.flatMap(slabsOf);
    for (const slab of this.slabs) {
      for (const corner of slab.corners) this.bounds.expandByPoint(new Vector3(...corner));
      const reach = SMALLEST * 2 ** Math.max(0, Math.ceil(Math.log2(reachOf(slab) / SMALLEST)));
      const grid = this.#grids.get(reach) ?? new Grid<Slab>(2 * reach, ({ position: [x, , z] }) => ({ x, z }));
      this.#grids.set(reach, grid);
      grid.add(slab);
    }
  }

  get length(): number {
    return this.slabs.reduce((sum, { from, to }) => sum + to - from, 0);
  }

  /** Enough places to level the land by. */
  get places(): Vector3[] {
    return this.slabs.flatMap(({ corners, position }) => [position, ...corners].map((at) => new Vector3(...at)));
  }

  /** The slabs that come within `radius` of a point, seen from above. */
  near(point: Vector3, radius: number): Slab[] {
    const candidates = [...this.#grids].flatMap(([reach, grid]) => grid.within(point, radius + reach));
    return candidates.filter((slab) => distanceToSlab(point, slab) <= radius);
  }

  /** Those of them that are about as high as the point. */
  beside(point: Vector3, radius: number): Slab[] {
    return this.near(point, radius).filter((slab) => isLevelWith(point, slab));
  }
}

export function reachOf({ corners, position }: Slab): number {
  return Math.max(...corners.map(([x, , z]) => Math.hypot(x - position[0], z - position[2])));
}

export function isLevelWith({ y }: Vector3, { corners }: Slab): boolean {
  return corners.some(([, top]) => top > y - SAME_LEVEL) && corners.some(([, foot]) => foot < y + SAME_LEVEL);
}

/** Seen from above. It is 0 on the slab. */
export function distanceToSlab({ x, z }: Vector3, { corners }: Slab): number {
  let [least, inside] = [Number.POSITIVE_INFINITY, false];
  let [fromX, , fromZ] = corners[3];
  for (const [toX, , toZ] of corners) {
    const [dx, dz, offX, offZ] = [toX - fromX, toZ - fromZ, x - fromX, z - fromZ];
    if (fromZ > z !== toZ > z && offX < (offZ * dx) / dz) inside = !inside;
    const share = Math.max(0, Math.min(1, (offX * dx + offZ * dz) / (dx * dx + dz * dz || 1)));
    least = Math.min(least, (offX - dx * share) ** 2 + (offZ - dz * share) ** 2);
    [fromX, fromZ] = [toX, toZ];
  }
  return inside ? 0 : Math.sqrt(least);
}
