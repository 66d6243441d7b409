// The ground that a plan's drawing takes up, as a coarse grid, so that nothing is planted on it.

import { Box3, Vector3 } from "three";
import { cornersOf } from "../../../geometry/drawing";
import { around, diagonal, type Extent, spanning, union } from "../../../geometry/extent";
import type { Backdrop } from "../../../protocol";

const FINEST_CELL = 4;
const MOST_CELLS = 256;
/** In metres across. A smaller figure, such as a building, is taken whole; of a larger one, only its line. */
const SOLID = 70;

export class Footprint {
  readonly #extent: Extent;
  readonly #cell: number;
  readonly #taken = new Uint8Array(MOST_CELLS ** 2);

  constructor({ outlines = [], labels = [] }: Backdrop) {
    const [figures, texts] = [outlines.map(({ points }) => points), labels.map((label) => cornersOf(label))];
    this.#extent = union([...figures, ...texts].map(spanning));
    const { west, north, east, south } = this.#extent;
    this.#cell = Math.max(FINEST_CELL, Math.max(east - west, south - north) / (MOST_CELLS - 1));
    for (const corners of texts) this.#take(spanning(corners));
    for (const points of figures) {
      const extent = spanning(points);
      if (diagonal(extent) < SOLID) this.#take(extent);
      else for (const [index, point] of points.entries()) this.#takeLine(points[index - 1] ?? point, point);
    }
  }

  boundsAt(level: number): Box3 {
    const { west, north, east, south } = this.#extent;
    return new Box3(new Vector3(west, level, north), new Vector3(east, level, south));
  }

  isNear({ x, z }: Vector3, radius: number): boolean {
    return this.#rowsOf(around([x, 0, z], radius)).some((row) => row.includes(1));
  }

  #take(extent: Extent): void {
    for (const row of this.#rowsOf(extent)) row.fill(1);
  }

  #takeLine([x = 0, z = 0]: number[], [toX = 0, toZ = 0]: number[]): void {
    const steps = Math.ceil(Math.hypot(toX - x, toZ - z) / this.#cell) || 1;
    for (let step = 0; step <= steps; step++) {
      const column = this.#column(x + ((toX - x) * step) / steps);
      this.#taken[this.#row(z + ((toZ - z) * step) / steps) * MOST_CELLS + column] = 1;
    }
  }

  /** The cells that an extent touches. */
  #rowsOf({ west, north, east, south }: Extent): Uint8Array[] {
    const [left, right] = [Math.max(this.#column(west), 0), Math.min(this.#column(east) + 1, MOST_CELLS)];
    const rows: Uint8Array[] = [];
    for (let row = Math.max(this.#row(north), 0); left < right && row <= this.#row(south) && row < MOST_CELLS; row++) {
      rows.push(this.#taken.subarray(row * MOST_CELLS + left, row * MOST_CELLS + right));
    }
    return rows;
  }

  #column(x: number): number {
    return Math.floor((x - this.#extent.west) / this.#cell);
  }

  #row(z: number): number {
    return Math.floor((z - this.#extent.north) / this.#cell);
  }
}
