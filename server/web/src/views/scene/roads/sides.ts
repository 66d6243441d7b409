// What lies beyond each side of a slab, which decides where lines are painted and where banks are built.

import { Vector3 } from "three";
import type { Slab } from "../../../geometry/slabs";
import { distanceToSlab, isLevelWith, reachOf, SAME_LEVEL } from "../paving";
import type { Plan } from "../track/plan";

/** Open country, a lane that runs the other way, rails, or more of the same road or of another. */
export type Beyond = "verge" | "lane" | "rails" | "road";

/** A stretch of one side, which has the slab on its left. */
export interface Side {
  beyond: Beyond;
  /** The point that far along it, from 0 to 1, and that many metres out from the slab. */
  at(share: number, out?: number): Vector3;
  /** How far round the lap its start and its end are. */
  from: number;
  to: number;
}

/** In metres: how far beyond a side it looks, and how near to a track's centre line its rails and sleepers are. */
const PROBE = 0.3;
const RAILS = 1.5;
/** A side with more than one thing beyond it is taken in this many stretches. */
const STRETCHES = 10;

export function sidesOf(plan: Plan, slab: Slab): Side[] {
  const middle = new Vector3(...slab.position);
  const others = plan.paving.near(middle, reachOf(slab) + 2 * PROBE).filter((other) => other !== slab);
  const hasRails = plan.near(middle, reachOf(slab) + RAILS).length > 0;
  const corner = (index: number) => new Vector3(...(slab.corners.at(index % 4) ?? slab.position));
  const way = wayOf(slab);

  return [0, 1, 2, 3].flatMap((index) => {
    const [start, end] = [corner(index), corner(index + 1)];
    const normal = new Vector3(start.z - end.z, 0, end.x - start.x);
    if (normal.length() < 0.01) return [];
    normal.normalize();
    // Along the slab's own ends, which its neighbours share, so that their lines and banks meet on a bend.
    const outward = (across: Vector3) => (across.normalize().dot(normal) > 0.6 ? across : normal);
    const outs = [outward(start.clone().sub(corner(index - 1))), outward(end.clone().sub(corner(index + 2)))] as const;
    const at = (share: number, out = 0) =>
      start
        .clone()
        .lerp(end, share)
        .addScaledVector(new Vector3().lerpVectors(...outs, share), out);

    const beyondAt = (share: number): Beyond => {
      const outside = at(share, PROBE);
      const rails = hasRails ? plan.near(outside, RAILS) : [];
      if (rails.some(({ from }) => Math.abs(from.position.y - outside.y) < SAME_LEVEL)) return "rails";
      const met = others.filter((other) => distanceToSlab(outside, other) < 0.01 && isLevelWith(outside, other));
      if (met.length === 0) return "verge";
      const inside = at(share, -PROBE);
      const isOncoming = (other: Slab) => wayOf(other).dot(way) < -0.9 && distanceToSlab(inside, other) > 0;
      // Only one of two lanes paints the line between them.
      const paints = (other: Slab) => other.from > slab.from && isOncoming(other);
      return index % 2 === 1 && met.every(paints) ? "lane" : "road";
    };

    const lapAt = (share: number) => slab.from + (slab.to - slab.from) * (index === 3 ? 1 - share : share);
    const count = new Set([0.1, 0.5, 0.9].map(beyondAt)).size > 1 ? STRETCHES : 1;
    return Array.from({ length: count }, (_, part) => ({
      beyond: beyondAt((part + 0.5) / count),
      at: (share: number, out?: number) => at((part + share) / count, out),
      from: lapAt(part / count),
      to: lapAt((part + 1) / count),
    }));
  });
}

/** The unit vector from its near end to its far one. */
export function wayOf({ corners: [a, b, c, d] }: Slab): Vector3 {
  return new Vector3(c[0] + d[0] - a[0] - b[0], 0, c[2] + d[2] - a[2] - b[2]).normalize();
}
