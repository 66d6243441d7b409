// Between the plan and the map's pixels. It is worked out here in doubles, as a canvas loses precision far from the origin.

import { around, type Extent, isEmpty } from "../../geometry/extent";
import type { Vector } from "../../geometry/vector";
import type { Point, Projection } from "../overlay/surface";

/** Pixels a metre. */
const CLOSEST = 40;
/** However small the track was when it was fitted, the view may go out this far. */
const FARTHEST = 0.25;
/** In metres: a layout that is shorter than the first is shown in a square as large as the second. */
const JUST_BEGUN = 90;
const ROOM_TO_BUILD = 160;

export class Viewport implements Projection {
  width = 0;
  height = 0;
  /** Pixels a metre. */
  scale = 1;
  #fittedScale = 1;
  #centre = { x: 0, z: 0 };

  /** Shows all of an extent, with a margin in pixels. */
  fit(extent: Extent, margin: number): void {
    const { west, north, east, south } = isEmpty(extent) ? around([0, 0, 0]) : extent;
    const room = (pixels: number) => Math.max(pixels - 2 * margin, 1);
    const least = Math.max(east - west, south - north) < JUST_BEGUN ? ROOM_TO_BUILD : 0;
    this.#centre = { x: (west + east) / 2, z: (north + south) / 2 };
    this.scale = Math.min(
      room(this.width) / Math.max(east - west, least),
      room(this.height) / Math.max(south - north, least),
    );
    this.#fittedScale = this.scale;
  }

  /** What is in the picture, less a margin in pixels. */
  sight(margin = 0): Extent {
    const { x, z } = this.#centre;
    const half = (pixels: number) => Math.max(pixels / 2 - margin, 1) / this.scale;
    return {
      west: x - half(this.width),
      north: z - half(this.height),
      east: x + half(this.width),
      south: z + half(this.height),
    };
  }

  /** Pans as little as will bring an extent that far inside the picture, and zooms out only if it is too large. */
  reach(extent: Extent, margin: number): void {
    let sight = this.sight(margin);
    const across = (sight.east - sight.west) / (extent.east - extent.west);
    this.scale *= Math.min(1, across, (sight.south - sight.north) / (extent.south - extent.north));
    this.#fittedScale = Math.min(this.#fittedScale, this.scale);
    sight = this.sight(margin);
    this.#centre.x += Math.max(0, extent.east - sight.east) + Math.min(0, extent.west - sight.west);
    this.#centre.z += Math.max(0, extent.south - sight.south) + Math.min(0, extent.north - sight.north);
  }

  /** Seen from above: x runs to the right, and z down. */
  project([x = 0, , z = 0]: readonly number[]): Point {
    return {
      x: this.width / 2 + (x - this.#centre.x) * this.scale,
      y: this.height / 2 + (z - this.#centre.z) * this.scale,
    };
  }

  groundUnder({ x, y }: Point, height: number): Vector {
    return [
      this.#centre.x + (x - this.width / 2) / this.scale,
      height,
      this.#centre.z + (y - this.height / 2) / this.scale,
    ];
  }

  pixelsPerMetre(): number {
    return this.scale;
  }

  /** Puts a place in the middle, from at least that near. */
  lookAt([x, , z]: Vector, scale: number): void {
    this.#centre = { x, z };
    this.scale = Math.max(this.scale, scale);
  }

  pan(right: number, down: number): void {
    this.#centre.x -= right / this.scale;
    this.#centre.z -= down / this.scale;
  }

  /** What is under `about` stays there. */
  zoom(factor: number, about: Point = { x: this.width / 2, y: this.height / 2 }): void {
    const [right, down] = [about.x - this.width / 2, about.y - this.height / 2];
    this.pan(-right, -down);
    this.scale = Math.min(Math.max(this.scale * factor, Math.min(this.#fittedScale / 2, FARTHEST)), CLOSEST);
    this.pan(right, down);
  }
}
