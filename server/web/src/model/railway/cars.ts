// What a car looks like.

import { choose, hashText } from "../../geometry/noise";
import type { CarState } from "../../protocol";

export const CAR_LOOKS = ["saloon", "kart", "lorry", "bus"] as const;
export type KnownLook = (typeof CAR_LOOKS)[number];

const PAINTS = ["#d2382b", "#2470c2", "#f0be2c", "#1f8a4c", "#ee7d1c", "#e8eaec", "#8a4fc0", "#2a9d8f"] as const;

export function lookOf({ look }: CarState): KnownLook {
  return CAR_LOOKS.find((known) => known === look) ?? "saloon";
}

/** As `#rrggbb`. */
export function paintOf({ id, colour }: Pick<CarState, "id" | "colour">): string {
  return colour ?? choose(PAINTS, hashText(id));
}
