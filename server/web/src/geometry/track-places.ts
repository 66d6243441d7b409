// Places on the track.

import type { Edge, Track } from "../protocol";
import { mix, normalize, subtract, type Vector, vectorOf } from "./vector";

export interface TrackPlace {
  edge: string;
  ess: number;
  position: Vector;
  /** The unit vector towards the edge's node B. */
  along: Vector;
}

/** The ground is at the height of the lowest joint. */
export function groundLevel(track: Track | undefined): number {
  return track?.nodes.length
    ? track.nodes.reduce((least, { position }) => Math.min(least, position[1] ?? 0), Infinity)
    : 0;
}

export function placeOn({ objId, length, geometry }: Edge, ess: number): TrackPlace {
  const samples = geometry?.trackCoordinates ?? [];
  const place = Math.min(Math.max(ess / length, 0), 1) * (samples.length - 1);
  const index = Math.min(Math.floor(place), samples.length - 2);
  const [from, to] = [vectorOf(samples[index]), vectorOf(samples[index + 1])];
  return { edge: objId, ess, position: mix(from, to, place - index), along: normalize(subtract(to, from), [1, 0, 0]) };
}

export function middleOf(edge: Edge): Vector {
  return placeOn(edge, edge.length / 2).position;
}
