// What the camera rides with: a train's vehicle, or a car.

import type { VehiclePose } from "../../../model/motion/pose";
import type { Design } from "./stock";

export interface Mount {
  id: string;
  /** It is followed from close behind, to steer by. */
  isRoadCar?: true;
  backing: boolean;
  pose: Pick<VehiclePose, "body" | "turn" | "length">;
  design: Pick<Design, "length" | "lookout">;
}
