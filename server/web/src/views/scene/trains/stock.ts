// How each type of vehicle is drawn. A body is modelled at one length, and stretched to its vehicle's.

import { BODIES, type BodyName, bodyOf } from "../../../model/railway/vehicles";
import type { VehicleState } from "../../../protocol";
import { type Model, type Point, SIDES } from "../kit/model";
import { diesel, railcar, shunter, steam } from "./engines";
import { boxcar, caboose, coach, flatcar, hopper, tanker } from "./wagons";

export interface Design {
  model: () => Model;
  length: number;
  /** The radius of wheels that are joined by rods. */
  drivingWheel?: number;
  exhaust?: { at: Point; size: number };
  /** At both ends. */
  lamps: Point[];
  /** Where the driver looks out, if not from the very front. */
  lookout?: Point;
}

const twinLamps = (x: number): Point[] =>
  SIDES.flatMap((end) => SIDES.map((side): Point => [end * x, 1.9, side * 0.72]));

const SHAPES: Record<BodyName, Partial<Design> & Pick<Design, "model">> = {
  steam: {
    model: steam,
    drivingWheel: 0.68,
    exhaust: { at: [3.55, 4.5, 0], size: 1 },
    lookout: [-1.05, 3.85, 1.3],
    lamps: [
      [4.35, 3.45, 0],
      [-4.4, 2.5, 0],
    ],
  },
  diesel: { model: diesel, exhaust: { at: [2.5, 4.1, 0], size: 0.42 } },
  shunter: {
    model: shunter,
    drivingWheel: 0.54,
    exhaust: { at: [1.9, 3.7, 0], size: 0.42 },
    lookout: [-0.8, 3.5, 0.85],
    lamps: [
      [3.2, 2.75, 0],
      [-3.15, 2.35, 0],
    ],
  },
  railcar: { model: railcar, exhaust: { at: [0, 4.2, 0], size: 0.3 } },
  coach: { model: coach },
  boxcar: { model: boxcar },
  tanker: { model: tanker },
  hopper: { model: hopper },
  flatcar: { model: flatcar },
  caboose: { model: caboose },
};

const designs = new Map<BodyName, Design>();

/** The same object for all vehicles with the same body. */
export function designOf(vehicle: VehicleState): Design {
  const name = bodyOf(vehicle);
  const { length } = BODIES[name];
  const design = designs.get(name) ?? { lamps: twinLamps(length / 2 - 0.5), ...SHAPES[name], length };
  designs.set(name, design);
  return design;
}
