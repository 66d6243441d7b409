// The three pieces of toy mode.

import type { Choice } from "../../../model/building/builder";

/** Eight curves make a circle that is three straights across, so a figure of eight crosses in the middle of a piece. */
const CURVE = { radius: 30, angle: Math.PI / 4 };

export const TOY_PIECES = {
  left: { shape: "left", ...CURVE },
  straight: { shape: "straight", length: 20 },
  right: { shape: "right", ...CURVE },
} satisfies Record<string, Choice>;
