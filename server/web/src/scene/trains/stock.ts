// How each type of vehicle is drawn. A body is modelled at one length, and stretched to its vehicle's.

import type { VehicleState } from "../../protocol";
import { BODIES, type BodyName, bodyOf } from "../../state/vehicles";
import type { Model, Point } from "../kit/model";
import { diesel, railcar, shunter, steam } from "./engines";
import { boxcar, caboose, coach, flatcar, hopper, tanker } from "./wagons";

export interface Design {
  model: () => Model;
  length: number;
  /** The radius of wheels that are joined by rods. */
  drivingWheel?: number;
  exhaust?: { at: Point; size: number };
  /** Where the driver looks out, if not from the very front. */
  lookout?: Point;
}

const SHAPES: Record<BodyName, Omit<Design, "length">> = {
  steam: { model: steam, drivingWheel: 0.68, exhaust: { at: [3.55, 4.5, 0], size: 1 }, lookout: [-1.05, 3.85, 1.3] },
  diesel: { model: diesel, exhaust: { at: [2.5, 4.1, 0], size: 0.42 } },
  shunter: {
    model: shunter,
    drivingWheel: 0.54,
    exhaust: { at: [1.9, 3.7, 0], size: 0.42 },
    lookout: [-0.8, 3.5, 0.85],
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
  const design = designs.get(name) ?? { ...SHAPES[name], length: BODIES[name].length };
  designs.set(name, design);
  return design;
}
