// Between the plan and the map's pixels. It is worked out here in doubles, as a canvas loses precision far from the origin.

import type { Point, Projection } from "../overlay/surface";
import type { Track } from "../protocol";

/** Pixels a metre. */
const CLOSEST = 40;

export class Viewport implements Projection {
  width = 0;
  height = 0;
  /** Pixels a metre. */
  scale = 1;
  #fittedScale = 1;
  #centre = { x: 0, z: 0 };

  /** Shows the whole track, with a margin in pixels. */
  fit(track: Track, margin: number): void {
    let [west, north, east, south] = [Infinity, Infinity, -Infinity, -Infinity];
    for (const { geometry } of track.edges) {
      for (const [x = 0, , z = 0] of geometry?.trackCoordinates ?? []) {
        [west, east] = [Math.min(west, x), Math.max(east, x)];
        [north, south] = [Math.min(north, z), Math.max(south, z)];
      }
    }
    if (west > east) return;
    const room = (pixels: number) => Math.max(pixels - 2 * margin, 1);
    this.#centre = { x: (west + east) / 2, z: (north + south) / 2 };
    this.scale = Math.min(room(this.width) / (east - west), room(this.height) / (south - north), CLOSEST);
    this.#fittedScale = this.scale;
  }

  /** Seen from above: x runs to the right, and z down. */
  project([x = 0, , z = 0]: readonly number[]): Point {
    return {
      x: this.width / 2 + (x - this.#centre.x) * this.scale,
      y: this.height / 2 + (z - this.#centre.z) * this.scale,
    };
  }

  pixelsPerMetre(): number {
    return this.scale;
  }

  pan(right: number, down: number): void {
    this.#centre.x -= right / this.scale;
    this.#centre.z -= down / this.scale;
  }

  /** What is under `about` stays there. */
  zoom(factor: number, about: Point = { x: this.width / 2, y: this.height / 2 }): void {
    const [right, down] = [about.x - this.width / 2, about.y - this.height / 2];
    this.pan(-right, -down);
    this.scale = Math.min(Math.max(this.scale * factor, this.#fittedScale / 2), CLOSEST);
    this.pan(right, down);
  }
}
