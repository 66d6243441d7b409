// The shape of the baseboard: flat under the track, with hills and ponds wherever the track leaves room.

import { MathUtils, Vector3 } from "three";
import { noise } from "../kit/noise";
import type { Plan } from "../track/plan";

const FINEST_CELL = 4;
const MOST_CELLS = 130;
const HILL_HEIGHT = 30;
/** Larger cells cannot draw a hill, so a vast board is a plain. */
const COARSEST_HILLS = 45;
/** Ponds lie this far under the level of the ground. */
export const WATER_DEPTH = 0.7;

export class Terrain {
  /** The corner with the least x and z, at the level of the ground. */
  readonly corner: Vector3;
  readonly width: number;
  readonly depth: number;
  /** Points in each direction. */
  readonly columns: number;
  readonly rows: number;
  readonly #heights: Float32Array;

  constructor(plan: Plan) {
    const size = plan.bounds.getSize(new Vector3());
    const margin = MathUtils.clamp(0.075 * Math.max(size.x, size.z), 22, 120);
    this.corner = new Vector3(plan.bounds.min.x - margin, plan.groundLevel, plan.bounds.min.z - margin);
    [this.width, this.depth] = [size.x + 2 * margin, size.z + 2 * margin];
    const points = (length: number) => Math.min(MOST_CELLS, Math.ceil(length / FINEST_CELL)) + 1;
    [this.columns, this.rows] = [points(this.width), points(this.depth)];

    // Wide enough that no cell with track in it has a raised corner.
    const [cellX, cellZ] = this.#cell;
    const flat = 4 + plan.longestSegment / 4 + 1.5 * Math.hypot(cellX, cellZ);
    const tallest = Math.max(cellX, cellZ) > COARSEST_HILLS ? 0 : HILL_HEIGHT;
    this.#heights = this.#distancesFromTrack(plan).map((distance, index) => {
      const [x, z] = [(index % this.columns) * cellX, Math.floor(index / this.columns) * cellZ];
      const relief = 0.75 * noise(x / 95 + 3.4, z / 95 + 7.2) + 0.25 * noise(x / 34, z / 34) - 0.36;
      return Math.max(-3, tallest * relief * MathUtils.smoothstep(distance, flat, flat + 38));
    });
  }

  get hasPonds(): boolean {
    return this.#heights.some((height) => height < -WATER_DEPTH);
  }

  /** A point of the grid, relative to the corner. */
  point(column: number, row: number): Vector3 {
    const [cellX, cellZ] = this.#cell;
    return new Vector3(column * cellX, this.#height(column, row), row * cellZ);
  }

  /** The y of the surface, in the layout's coordinates. */
  levelAt(x: number, z: number): number {
    const [cellX, cellZ] = this.#cell;
    const across = MathUtils.clamp((x - this.corner.x) / cellX, 0, this.columns - 1);
    const down = MathUtils.clamp((z - this.corner.z) / cellZ, 0, this.rows - 1);
    const [column, row] = [Math.floor(across), Math.floor(down)];
    const along = (line: number) =>
      MathUtils.lerp(this.#height(column, line), this.#height(column + 1, line), across - column);
    return this.corner.y + MathUtils.lerp(along(row), along(row + 1), down - row);
  }

  contains({ x, z }: Vector3, inset: number): boolean {
    const [across, down] = [x - this.corner.x, z - this.corner.z];
    return Math.min(across, down, this.width - across, this.depth - down) > inset;
  }

  get #cell(): [number, number] {
    return [this.width / (this.columns - 1), this.depth / (this.rows - 1)];
  }

  #height(column: number, row: number): number {
    return this.#heights[row * this.columns + column] ?? 0;
  }

  /** Marks the points under track, then spreads distances from them in one pass forwards and one back. */
  #distancesFromTrack(plan: Plan): Float32Array {
    const { columns, rows, corner } = this;
    const [cellX, cellZ] = this.#cell;
    const distances = new Float32Array(columns * rows).fill(Number.POSITIVE_INFINITY);
    for (const { from, to } of plan.segments) {
      for (const { x, z } of [from.position, from.position.clone().lerp(to.position, 0.5), to.position]) {
        distances[Math.round((z - corner.z) / cellZ) * columns + Math.round((x - corner.x) / cellX)] = 0;
      }
    }
    const at = (column: number, row: number) =>
      (column >= 0 && column < columns ? distances[row * columns + column] : undefined) ?? Number.POSITIVE_INFINITY;
    const diagonal = Math.hypot(cellX, cellZ);
    for (const way of [1, -1]) {
      for (let step = 0; step < distances.length; step++) {
        const index = way > 0 ? step : distances.length - 1 - step;
        const [column, row] = [index % columns, Math.floor(index / columns)];
        const aslant = Math.min(at(column - 1, row - way), at(column + 1, row - way)) + diagonal;
        distances[index] = Math.min(
          at(column, row),
          at(column - way, row) + cellX,
          at(column, row - way) + cellZ,
          aslant,
        );
      }
    }
    return distances;
  }
}
