// The things in the schematic that can be tapped, or reached by the arrow keys.

import { distance, type Point } from "../overlay/surface";
import type { Box } from "../overlay/tags";

export type Target =
  | { kind: "train" | "signal" | "turnout" | "spot"; id: string }
  | { kind: "connector"; index: number }
  | { kind: "track"; edge: string; ess: number };

/** A target as it was painted, in pixels. One with no size is a point. */
export interface HitBox extends Box {
  target: Target;
}

export const hitBox = (target: Target, { x, y }: Point, size = 0): HitBox => ({
  target,
  x,
  y,
  width: size,
  height: size,
});

export const isSame = (one: Target | undefined, other: Target | undefined): boolean =>
  JSON.stringify(one) === JSON.stringify(other);

/** How far a pixel is outside a box. */
export function gapTo({ x, y, width, height }: Box, at: Point): number {
  return Math.hypot(Math.max(Math.abs(at.x - x) - width / 2, 0), Math.max(Math.abs(at.y - y) - height / 2, 0));
}

/** The nearest that is within reach. Of two that are hit, it is the one whose middle is nearer. */
export function nearestTo(all: HitBox[], at: Point, reach: number): HitBox | undefined {
  const rank = (it: HitBox) => gapTo(it, at) + distance(it, at) / 1000;
  return all.filter((it) => gapTo(it, at) <= reach).sort((one, other) => rank(one) - rank(other))[0];
}

/** The next in the direction of a unit vector. One straight ahead is preferred to a nearer one off to the side. */
export function nextToward<Item extends { at: Point }>(items: Item[], from: Point, way: Point): Item | undefined {
  let [best, least]: [Item | undefined, number] = [undefined, Infinity];
  for (const item of items) {
    const [right, down] = [item.at.x - from.x, item.at.y - from.y];
    const ahead = right * way.x + down * way.y;
    const cost = ahead + 3 * Math.abs(right * way.y - down * way.x);
    if (ahead > 0.01 && cost < least) [best, least] = [item, cost];
  }
  return best;
}
