// Where a route lies.

import type { Route, Track } from "../protocol";
import { edgesOf } from "./track-index";
import { placeOn } from "./track-places";
import { negate, type Vector } from "./vector";

/** In metres, at most. */
const APART = 4;

export interface Waymark {
  position: Vector;
  /** The way that its train is to run. */
  forward: Vector;
}

const known = new WeakMap<Route, { track: Track; marks: Waymark[] }>();

/** From start to goal. They are fixed to the track, so that they keep still while the route shrinks. */
export function waymarks(track: Track, route: Route): Waymark[] {
  const before = known.get(route);
  if (before?.track === track) return before.marks;
  const marks = route.parts.flatMap(({ edge: objId, from, to }, index) => {
    const edge = edgesOf(track).get(objId);
    if (!edge) return [];
    const [low, high] = [Math.min(from, to), Math.max(from, to)];
    const between: number[] = [];
    for (let ess = (Math.floor(low / APART) + 1) * APART; ess < high; ess += APART) between.push(ess);
    if (to < from) between.reverse();
    return [...(index === 0 ? [from] : []), ...between, to].map((ess) => {
      const { position, along } = placeOn(edge, ess);
      return { position, forward: to < from ? negate(along) : along };
    });
  });
  known.set(route, { track, marks });
  return marks;
}
