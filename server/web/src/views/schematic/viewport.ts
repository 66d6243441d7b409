// Between the schematic's grid and pixels. Where the screen has height to spare, tracks are drawn further apart.

import type { Point } from "../overlay/surface";

/** In pixels a grid unit: the closest view, and the closest in which a small layout is fitted. */
const CLOSEST = 90;
const CLOSEST_FIT = 46;
/** Beyond this, a diagonal would look like an upright line. */
const MOST_STRETCH = 2.2;
/** In pixels: room for the labels at the picture's edges. */
const MARGIN = { x: 26, y: 30 };

export class Viewport {
  width = 0;
  height = 0;
  /** Pixels a grid unit, from left to right. */
  scale = 1;
  /** How many times larger a grid unit may be from top to bottom. */
  #stretch = 1;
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

  /** In pixels: how far apart tracks are that lie side by side. */
  get spacing(): number {
    return Math.max(this.scale, Math.min(this.scale * this.#stretch, CLOSEST_FIT));
  }

  get #fittedSpacing(): number {
    return Math.max(this.height - 2 * MARGIN.y, 1) / this.#size.height;
  }

  get #fittedScale(): number {
    return Math.min(Math.max(this.width - 2 * MARGIN.x, 1) / this.#size.width, this.#fittedSpacing, CLOSEST_FIT);
  }

  /** The size of a signal or a mark goes by this. It is the side of a square with a grid cell's area. */
  get cell(): number {
    return Math.sqrt(this.scale * this.spacing);
  }

  fit(): void {
    this.scale = this.#fittedScale;
    this.#stretch = Math.min(this.#fittedSpacing / this.scale, MOST_STRETCH);
    this.put({ x: this.#size.width / 2, y: this.#size.height / 2 }, this.middle);
  }

  project({ x, y }: Point): Point {
    return { x: this.#origin.x + x * this.scale, y: this.#origin.y + y * this.spacing };
  }

  unproject({ x, y }: Point): Point {
    return { x: (x - this.#origin.x) / this.scale, y: (y - this.#origin.y) / this.spacing };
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
      Math.min(Math.max(origin, middle - size - middle * 0.8), middle * 1.8);
    this.#origin = {
      x: within(pixel.x - point.x * this.scale, this.middle.x, this.#size.width * this.scale),
      y: within(pixel.y - point.y * this.spacing, this.middle.y, this.#size.height * this.spacing),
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
