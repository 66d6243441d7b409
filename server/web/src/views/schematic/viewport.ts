// Between the schematic's grid and pixels.

import type { Point } from "../overlay/surface";

/** In pixels a grid unit: the closest view, and the closest in which a small layout is fitted. */
const CLOSEST = 90;
const CLOSEST_FIT = 46;
/** In pixels: room for the labels at the picture's edges. */
const MARGIN = { x: 26, y: 30 };

export class Viewport {
  width = 0;
  height = 0;
  /** Pixels a grid unit. */
  scale = 1;
  /** The pixel of the grid's origin. */
  #origin = { x: 0, y: 0 };
  #size = { width: 1, height: 1 };

  /** Of the picture, in grid units. The view cannot be moved right off it. */
  set size(size: { width: number; height: number }) {
    this.#size = { width: Math.max(size.width, 1), height: Math.max(size.height, 1) };
  }

  get middle(): Point {
    return { x: this.width / 2, y: this.height / 2 };
  }

  get #fittedScale(): number {
    const across = Math.max(this.width - 2 * MARGIN.x, 1) / this.#size.width;
    return Math.min(across, Math.max(this.height - 2 * MARGIN.y, 1) / this.#size.height, CLOSEST_FIT);
  }

  fit(): void {
    this.scale = this.#fittedScale;
    this.put({ x: this.#size.width / 2, y: this.#size.height / 2 }, this.middle);
  }

  project({ x, y }: Point): Point {
    return { x: this.#origin.x + x * this.scale, y: this.#origin.y + y * this.scale };
  }

  unproject({ x, y }: Point): Point {
    return { x: (x - this.#origin.x) / this.scale, y: (y - this.#origin.y) / this.scale };
  }

  /** Whether a pixel is at least that far inside the picture. */
  shows({ x, y }: Point, margin = 0): boolean {
    return x >= margin && y >= margin && x <= this.width - margin && y <= this.height - margin;
  }

  get showsAll(): boolean {
    const corners = [
      { x: 0, y: 0 },
      { x: this.#size.width, y: this.#size.height },
    ];
    return corners.every((corner) => this.shows(this.project(corner)));
  }

  /** Brings a point of the grid to a pixel. */
  put(point: Point, pixel: Point): void {
    const within = (origin: number, middle: number, size: number) =>
      Math.min(Math.max(origin, middle - size * this.scale - middle * 0.8), middle * 1.8);
    this.#origin = {
      x: within(pixel.x - point.x * this.scale, this.middle.x, this.#size.width),
      y: within(pixel.y - point.y * this.scale, this.middle.y, this.#size.height),
    };
  }

  pan(right: number, down: number): void {
    this.put(this.unproject({ x: 0, y: 0 }), { x: right, y: down });
  }

  /** What is under `about` stays there. */
  zoom(factor: number, about = this.middle): void {
    const point = this.unproject(about);
    this.scale = Math.min(Math.max(this.scale * factor, this.#fittedScale * 0.7), CLOSEST);
    this.put(point, about);
  }
}
