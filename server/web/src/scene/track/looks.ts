// The measures and colours of track. Heights are from the tops of the rails.

import type { Look } from "../../protocol";
import type { Line } from "./line";

/** From the centre line to the middle of a rail. */
export const HALF_GAUGE = 0.76;
export const RAIL_HEIGHT = 0.17;
export const BALLAST_TOP = -0.28;
export const HALF_SLEEPER = 1.3;
export const HALF_PLANK = 1.75;

export const COLOURS = {
  wood: { bed: 0xc2b39c, sleeper: 0x654630 },
  concrete: { bed: 0x7f8186, sleeper: 0xb8b5ac },
  toy: { bed: 0xf3cf96, sleeper: 0xa97742 },
} satisfies Record<Look, { bed: number; sleeper: number }>;

export type LookOf = (line: Line) => Look;

/** Keeps the overlapping edges of a piece from flickering through each other. */
export const liftOf = (line: Line): number => (line.rank % 4) * 0.006;
