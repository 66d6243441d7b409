// The lamps at the leading end of an engine whose lights are on, and their beams.

import { Matrix4 } from "three";
import { Batch } from "../kit/batch";
import { Model } from "../kit/model";
import type { Car } from "./actor";

const GLOW = 0xfff3b8;
/** Cones within cones, in metres, so that a beam fades with distance. */
const BEAM_LENGTHS = [5, 9, 14, 20];
const SPREAD = 0.11;

const [matrix, step] = [new Matrix4(), new Matrix4()];

function beam(): Model {
  const model = new Model();
  for (const length of BEAM_LENGTHS) model.round(GLOW, "x", [length / 2, 0, 0], length, [0.2, 0.2 + length * SPREAD]);
  return model;
}

export class Headlights {
  readonly batches = [
    new Batch(new Model().ball(GLOW, [0, 0, 0], [0.16, 0.3, 0.3]), { surface: "glowing", castsShadow: false }),
    new Batch(beam(), { surface: "haze", castsShadow: false }),
  ];

  place({ design, backing, matrix: body }: Car): void {
    for (const lamp of design.lamps.filter(([x]) => x < 0 === backing)) {
      matrix.multiplyMatrices(body, step.makeRotationY(backing ? Math.PI : 0).setPosition(...lamp));
      for (const batch of this.batches) batch.place(matrix);
    }
  }
}
