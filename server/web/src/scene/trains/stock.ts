// How each type of vehicle is drawn. A body is modelled at one length, and stretched to its vehicle's.

import type { VehicleState } from "../../protocol";
import type { Model, Point } from "../kit/model";
import { diesel, railcar, shunter, steam } from "./engines";
import { boxcar, caboose, coach, flatcar, hopper, tanker } from "./wagons";

export interface Design {
  model: () => Model;
  length: number;
  liveries: readonly [number, ...number[]];
  /** Whether a train's vehicles of this type all wear one livery. */
  matched?: boolean;
  /** The radius of wheels that are joined by rods. */
  drivingWheel?: number;
  exhaust?: { at: Point; size: number };
  /** Where the driver looks out, if not from the very front. */
  lookout?: Point;
}

const DESIGNS = {
  steam: {
    model: steam,
    length: 10,
    liveries: [0x1f8a4c, 0x2470c2, 0xb32a2a],
    drivingWheel: 0.68,
    exhaust: { at: [3.55, 4.5, 0], size: 1 },
    lookout: [-1.05, 3.85, 1.3],
  },
  diesel: {
    model: diesel,
    length: 16,
    liveries: [0xcc2f2a, 0x1f62b0, 0x1d7a58],
    exhaust: { at: [2.5, 4.1, 0], size: 0.42 },
  },
  shunter: {
    model: shunter,
    length: 8,
    liveries: [0xee7d1c, 0x2a9d8f, 0xcc2f2a],
    drivingWheel: 0.54,
    exhaust: { at: [1.9, 3.7, 0], size: 0.42 },
    lookout: [-0.8, 3.5, 0.85],
  },
  railcar: {
    model: railcar,
    length: 18,
    liveries: [0xc8283a, 0x188a8a],
    matched: true,
    exhaust: { at: [0, 4.2, 0], size: 0.3 },
  },
  coach: { model: coach, length: 18, liveries: [0xa82832, 0x1f5aa6, 0x236b4a], matched: true },
  boxcar: { model: boxcar, length: 12, liveries: [0xa8532f, 0xd9a032, 0x4f7fa8] },
  tanker: { model: tanker, length: 9, liveries: [0xdfe3e6, 0xf0be2c, 0x3f86c6] },
  hopper: { model: hopper, length: 8, liveries: [0x7d8894, 0x9c4a30, 0x4c7a8c] },
  flatcar: { model: flatcar, length: 14, liveries: [0x8c4a32, 0x51606e] },
  caboose: { model: caboose, length: 8, liveries: [0xd2382b, 0xe0862a] },
} satisfies Record<string, Design>;

const BY_STOCK = new Map<string, Design>(Object.entries(DESIGNS));

/** A vehicle of no known type gets the body that needs least stretching. */
export function designOf({ stock, powered, length }: VehicleState): Design {
  const { shunter, steam, diesel, hopper, boxcar, coach } = DESIGNS;
  const misfit = (design: Design) => Math.abs(design.length - length);
  const candidates: Design[] = powered ? [shunter, steam, diesel] : [hopper, boxcar, coach];
  return BY_STOCK.get(stock ?? "") ?? candidates.reduce((best, next) => (misfit(next) < misfit(best) ? next : best));
}
