// What the parts of the scene may know of the camera. All of it is in the layout's coordinates.

import type { Vector3 } from "three";

export interface Viewpoint {
  readonly eye: Vector3;
  /** What it looks at. */
  readonly focus: Vector3;
  /** The size of one CSS pixel at that point, in metres. */
  metresPerPixel(point: Vector3): number;
  /** Whether any of that ball is in the picture. */
  sees(centre: Vector3, radius: number): boolean;
}
