// The measures and colours of track. Heights are from the tops of the rails.

import type { Look } from "../../../protocol";
import type { Line } from "./line";

/** From the centre line to the middle of a rail. */
export const HALF_GAUGE = 0.76;
export const RAIL_HEIGHT = 0.17;
export const BALLAST_TOP = -0.28;
export const HALF_SLEEPER = 1.3;
export const HALF_PLANK = 1.75;

export const COLOURS = {
  wood: {
    bed: 0xc2b39c,
    sleeper: 0x654630,
    coaster: { rail: 0xf4f1e8, spine: 0xd8382c, support: 0xf4f1e8 },
    turntable: { wall: 0xd6c5a5, deck: 0xa47c52 },
  },
  concrete: {
    bed: 0x7f8186,
    sleeper: 0xb8b5ac,
    coaster: { rail: 0xe3e6ea, spine: 0x2468c4, support: 0x9aa0a8 },
    turntable: { wall: 0xc4c4c0, deck: 0x9aa0a8 },
  },
  toy: {
    bed: 0xf3cf96,
    sleeper: 0xa97742,
    coaster: { rail: 0xe8231a, spine: 0xffc81e, support: 0x3a86e0 },
    turntable: { wall: 0xf3cf96, deck: 0xf3cf96 },
  },
} satisfies Record<Look, unknown>;

/** Takes any part of a piece. */
export type LookOf = (part: { piece: string }) => Look;

/** Keeps the overlapping edges of a piece from flickering through each other. */
export const liftOf = (line: Line): number => (line.rank % 4) * 0.006;
