// The bodies of cars, each about its middle and with the ground at y = 0, and their wheel.

import type { KnownLook } from "../../../model/railway/cars";
import { about, DARK_LIVERY, LIVERY, Model, type Point, SIDES, spread } from "../kit/model";
import { CREAM, GLASS, IRON, LAMP, SIGNAL_RED, windows } from "../trains/parts";

export interface CarDesign {
  /** At which it is modelled. */
  length: number;
  width: number;
  height: number;
  /** Where the driver's eye is. */
  lookout: Point;
  model(): Model;
}

const CHROME = 0xc9ccd1;

/** Bumpers and lamps, at both ends. */
function trim(model: Model, half: number, halfWidth: number, bumper: number, lamps: number): Model {
  for (const end of SIDES) {
    model.box(IRON, about(end * (half - 0.08), 0.08), about(bumper, 0.1), about(0, halfWidth));
    for (const side of SIDES) {
      const across = about(side * (halfWidth - 0.3), 0.19);
      model.box(end > 0 ? LAMP : SIGNAL_RED, about(end * (half - 0.1), 0.06), about(lamps, 0.08), across);
    }
  }
  return model;
}

/** A level rectangle, for a loft. */
const tier = (y: number, rear: number, front: number, half: number): Point[] => [
  [rear, y, -half],
  [front, y, -half],
  [front, y, half],
  [rear, y, half],
];

function kart(): Model {
  const model = new Model()
    .box(IRON, about(0, 1), [0.1, 0.18], about(0, 0.36))
    .loft(LIVERY, tier(0.14, 0.2, 1.1, 0.36), tier(0.42, 0.25, 0.65, 0.2))
    .box(LIVERY, about(0, 0.42), [0.14, 0.34], about(0, 0.62))
    .box(DARK_LIVERY, [0.98, 1.1], [0.12, 0.22], about(0, 0.6))
    .box(IRON, [-0.95, -0.5], [0.18, 0.5], about(0, 0.24))
    .box(LIVERY, [-1.1, -0.82], [0.68, 0.73], about(0, 0.55))
    .ball(CREAM, [-0.22, 0.52, 0], [0.2, 0.3, 0.25])
    .ball(LIVERY, [-0.18, 0.93, 0], 0.19)
    .box(GLASS, [-0.1, 0.02], [0.88, 0.99], about(0, 0.12))
    .round(IRON, "x", [0.2, 0.56, 0], 0.04, 0.15, 8);
  for (const side of SIDES) model.box(IRON, about(-0.93, 0.03), [0.4, 0.7], about(side * 0.2, 0.02));
  return model;
}

function saloon(): Model {
  const model = new Model()
    .box(LIVERY, about(0, 2.08), [0.26, 0.74], about(0, 0.88))
    .loft(LIVERY, tier(0.74, -2.08, 2.08, 0.88), tier(0.92, -1.98, 1.5, 0.82))
    .loft(GLASS, tier(0.92, -1.45, 0.95, 0.8), tier(1.38, -0.95, 0.35, 0.66))
    .loft(LIVERY, tier(1.38, -0.99, 0.39, 0.68), tier(1.45, -0.85, 0.25, 0.6))
    .loft(LIVERY, tier(0.92, -0.36, -0.24, 0.815), tier(1.38, -0.36, -0.24, 0.675))
    .box(CHROME, [2.05, 2.1], [0.5, 0.68], about(0, 0.34));
  return trim(model, 2.15, 0.9, 0.36, 0.62);
}

function lorry(): Model {
  const model = new Model()
    .box(IRON, about(0, 3.1), [0.5, 1], about(0, 0.7))
    .box(LIVERY, [1.35, 3.17], [0.6, 1.7], about(0, 1.15))
    .loft(GLASS, tier(1.7, 1.9, 3.15, 1.13), tier(2.4, 1.9, 2.95, 1.08))
    .box(LIVERY, [1.35, 1.95], [1.7, 2.4], about(0, 1.15))
    .box(LIVERY, [1.35, 3], [2.4, 2.55], about(0, 1.15))
    .box(CHROME, [3.15, 3.2], [1.05, 1.5], about(0, 0.55))
    .box(CREAM, [-3.2, 1.2], [1.05, 3.2], about(0, 1.18))
    .box(LIVERY, [-3.22, 1.22], [1.6, 2.1], about(0, 1.2));
  return trim(model, 3.25, 1.2, 0.6, 0.86);
}

function bus(): Model {
  const model = new Model()
    .box(LIVERY, about(0, 4.92), [0.38, 1.5], about(0, 1.22))
    .box(CREAM, about(0, 4.92), [1.5, 2.7], about(0, 1.22))
    .loft(LIVERY, tier(2.7, -4.92, 4.92, 1.22), tier(3, -4.7, 4.7, 0.95))
    .box(GLASS, [-4.95, 4.95], [1.6, 2.5], about(0, 1.05))
    .box(GLASS, [3.75, 4.65], [0.55, 1.7], [1.1, 1.25]);
  return trim(windows(model, spread(-4.1, 4.1, 7), 1.15, [1.65, 2.45], 1.22), 5, 1.25, 0.5, 0.95);
}

export const CAR_DESIGNS: Record<KnownLook, CarDesign> = {
  kart: { length: 2.2, width: 1.3, height: 1.1, lookout: [0.1, 1.05, 0], model: kart },
  saloon: { length: 4.3, width: 1.8, height: 1.45, lookout: [0.6, 1.4, 0], model: saloon },
  lorry: { length: 6.5, width: 2.4, height: 3.2, lookout: [3.2, 2.2, 0], model: lorry },
  bus: { length: 10, width: 2.5, height: 3, lookout: [5, 2.2, 0], model: bus },
};

/** Of radius 1 and breadth 1 along z, with spokes that show it turn. */
export function wheel(): Model {
  return new Model()
    .round(0x1e1f22, "z", [0, 0, 0], 1, 1, 12)
    .box(CHROME, about(0, 0.62), about(0, 0.17), about(0, 0.53))
    .box(CHROME, about(0, 0.17), about(0, 0.62), about(0, 0.53));
}
