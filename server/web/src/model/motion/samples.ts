// Poses for unit tests.

import type { Vector } from "../../geometry/vector";
import type { TrainPose } from "./pose";

/** Of a sample train whose first axle is at `position`. */
export function samplePose(position: Vector, forward: Vector, speed = 0): TrainPose {
  return { speed, vehicles: [{ axles: [[position, forward]] }] } as unknown as TrainPose;
}
