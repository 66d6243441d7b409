// The shape of the baseboard: flat under what is built, with hills and ponds wherever that leaves room.
// Its points and its hills belong to the layout's coordinates, so a larger board has the same land, and more.

import { type Box3, MathUtils, Vector3 } from "three";
import { noise } from "../../../geometry/noise";
import type { Plan } from "../track/plan";

const FINEST_CELL = 4;
const MOST_CELLS = 170;
const HILL_HEIGHT = 30;
/** Hills rise to their full height over this distance from the flat. */
const FOOTHILLS = 38;
/** Larger cells cannot draw a hill, so a vast board is a plain. */
const COARSEST_HILLS = 45;
/** Ponds lie this far under the level of the ground. */
export const WATER_DEPTH = 0.7;

/** Some of the grid's points, both ends included. */
export interface Patch {
  columns: [number, number];
  rows: [number, number];
}

export class Terrain {
  /** The corner with the least x and z, at the level of the ground. */
  readonly corner: Vector3;
  readonly width: number;
  readonly depth: number;
  /** Points in each direction, and the distances between them. */
  readonly columns: number;
  readonly rows: number;
  readonly cellX: number;
  readonly cellZ: number;
  /** What is built changes no height further off than this. */
  readonly influence: number;
  readonly #clearing: number;
  readonly #flat: number;
  readonly #tallest: number;
  /** How many places are built on at each point. */
  readonly #built: Float32Array;
  readonly #natural: Float32Array;
  readonly #heights: Float32Array;

  /** It covers `area`, with no hills if `isPlain`, and none within `clearing` of the origin. It is flat until reshaped. */
  constructor(plan: Plan, { min, max }: Box3, clearing: number, isPlain: boolean) {
    this.#clearing = clearing;
    const cell = (length: number) =>
      FINEST_CELL * 2 ** Math.max(0, Math.ceil(Math.log2(length / FINEST_CELL / MOST_CELLS)));
    const [cellX, cellZ] = [cell(max.x - min.x), cell(max.z - min.z)];
    [this.cellX, this.cellZ] = [cellX, cellZ];
    this.corner = new Vector3(Math.floor(min.x / cellX) * cellX, plan.groundLevel, Math.floor(min.z / cellZ) * cellZ);
    this.columns = Math.ceil((max.x - this.corner.x) / cellX) + 1;
    this.rows = Math.ceil((max.z - this.corner.z) / cellZ) + 1;
    [this.width, this.depth] = [(this.columns - 1) * cellX, (this.rows - 1) * cellZ];

    // Wide enough that no cell with track in it has a raised corner.
    this.#flat = 4 + plan.longestSegment / 4 + 1.5 * Math.hypot(cellX, cellZ);
    this.#tallest = isPlain || Math.max(cellX, cellZ) > COARSEST_HILLS ? 0 : HILL_HEIGHT;
    this.influence = this.#tallest > 0 ? this.#flat + FOOTHILLS + 1.5 * Math.hypot(cellX, cellZ) : 0;
    this.#heights = new Float32Array(this.columns * this.rows);
    this.#built = new Float32Array(this.columns * this.rows);
    this.#natural = this.#heights.map((_, index) => {
      const [column, row] = [index % this.columns, Math.floor(index / this.columns)];
      return this.naturalHeight(this.corner.x + column * cellX, this.corner.z + row * cellZ);
    });
  }

  get whole(): Patch {
    return { columns: [0, this.columns - 1], rows: [0, this.rows - 1] };
  }

  /** Above the ground's level, were nothing built. */
  naturalHeight(x: number, z: number): number {
    const relief = 0.75 * noise(x / 95 + 3.4, z / 95 + 7.2) + 0.25 * noise(x / 34, z / 34) - 0.36;
    const wildness = this.#clearing > 0 ? MathUtils.smoothstep(Math.hypot(x, z) - this.#clearing, 0, FOOTHILLS) : 1;
    return this.#tallest * relief * wildness;
  }

  /** Levels the land where something has come, and lets it rise where the last thing has gone. Returns what changed. */
  reshape(gone: Vector3[], come: Vector3[]): Patch | undefined {
    if (this.#tallest === 0) return undefined;
    for (const place of gone) this.#count(place, -1);
    for (const place of come) this.#count(place, 1);
    const distances = this.#distances();
    let [west, east, north, south] = [this.columns, -1, this.rows, -1];
    distances.forEach((distance, index) => {
      const freedom = MathUtils.smoothstep(distance, this.#flat, this.#flat + FOOTHILLS);
      const height = Math.fround(Math.max(-3, (this.#natural[index] ?? 0) * freedom));
      if (height === this.#heights[index]) return;
      this.#heights[index] = height;
      const [column, row] = [index % this.columns, Math.floor(index / this.columns)];
      [west, east, north, south] = [Math.min(west, column), Math.max(east, column), Math.min(north, row), row];
    });
    return east < 0 ? undefined : { columns: [west, east], rows: [north, south] };
  }

  /** Above the ground's level. Beyond the edge it is that of the edge. */
  height(column: number, row: number): number {
    const index = MathUtils.clamp(row, 0, this.rows - 1) * this.columns + MathUtils.clamp(column, 0, this.columns - 1);
    return this.#heights[index] ?? 0;
  }

  /** A point of the grid, relative to the corner. */
  point(column: number, row: number): Vector3 {
    return new Vector3(column * this.cellX, this.height(column, row), row * this.cellZ);
  }

  /** The y of the surface, in the layout's coordinates. */
  levelAt(x: number, z: number): number {
    const [across, down] = [(x - this.corner.x) / this.cellX, (z - this.corner.z) / this.cellZ];
    const [column, row] = [Math.floor(across), Math.floor(down)];
    const along = (line: number) =>
      MathUtils.lerp(this.height(column, line), this.height(column + 1, line), across - column);
    return this.corner.y + MathUtils.lerp(along(row), along(row + 1), down - row);
  }

  contains({ x, z }: Vector3, inset: number): boolean {
    const [across, down] = [x - this.corner.x, z - this.corner.z];
    return Math.min(across, down, this.width - across, this.depth - down) > inset;
  }

  #count({ x, z }: Vector3, by: number): void {
    const [column, row] = [Math.round((x - this.corner.x) / this.cellX), Math.round((z - this.corner.z) / this.cellZ)];
    const index = row * this.columns + column;
    this.#built[index] = (this.#built[index] ?? 0) + by;
  }

  /** Spreads distances from the points that are built on, in one pass forwards and one back. */
  #distances(): Float32Array {
    const { columns, rows, cellX, cellZ } = this;
    const distances = this.#built.map((count) => (count > 0 ? 0 : Number.POSITIVE_INFINITY));
    const at = (column: number, row: number) =>
      column >= 0 && column < columns && row >= 0 && row < rows
        ? (distances[row * columns + column] ?? 0)
        : Number.POSITIVE_INFINITY;
    const diagonal = Math.hypot(cellX, cellZ);
    for (const way of [1, -1]) {
      for (let step = 0; step < distances.length; step++) {
        const index = way > 0 ? step : distances.length - 1 - step;
        const column = index % columns;
        const row = (index - column) / columns;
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
