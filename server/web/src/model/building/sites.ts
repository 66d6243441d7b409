// Where things can go: the place of the next piece, and the place of a platform.

import { nodesOf } from "../../geometry/track-index";
import type { TrackPlace } from "../../geometry/track-places";
import { addScaled, dot, negate, normalize, subtract, type Vector, vectorOf } from "../../geometry/vector";
import type { Node, Track } from "../../protocol";

/** An open end, or bare ground. These are the fields that `extend` takes. */
export type Site = { node: string } | { position: Vector; heading: number };

export interface Bearing {
  position: Vector;
  /** The unit vector along which new track would leave. */
  outward: Vector;
}

/** In metres: half a platform's length, and from the middle of the track to its own, with a hand's width to spare. */
const PLATFORM = { reach: 11, offset: 3.7 };
/** Track that is further to the side than this, in metres, is another line. */
const GREATEST_BULGE = 3;

export function nodeOf(site: Site | undefined): string | undefined {
  return site && "node" in site ? site.node : undefined;
}

/** A heading of 0 is along +x, and it grows to the left. */
export function directionOf(heading: number): Vector {
  return [Math.cos(heading), 0, -Math.sin(heading)];
}

export function headingOf([x, , z]: Vector): number {
  return Math.atan2(-z, x);
}

export function bearingOf(track: Track, site: Site): Bearing | undefined {
  if (!("node" in site)) return { position: site.position, outward: directionOf(site.heading) };
  const node = nodesOf(track).get(site.node);
  return node && { position: vectorOf(node.position), outward: outwardOf(track, node) };
}

function outwardOf({ edges }: Track, { objId }: Node): Vector {
  // The working end is nearly always on new track, which is listed last.
  const edge = edges.findLast(({ nodeA, nodeB }) => nodeA === objId || nodeB === objId);
  const along = edge?.geometry?.alongVectors ?? [];
  return edge?.nodeB === objId ? vectorOf(along.at(-1)) : negate(vectorOf(along[0]));
}

/** Beside that place, on the side towards `ground`. Inside a curve it stands further off, so that its ends are clear. */
export function platformSite(track: Track, { position, along }: TrackPlace, ground: Vector) {
  const ahead = normalize([along[0], 0, along[2]], [1, 0, 0]);
  const right: Vector = [-ahead[2], 0, ahead[0]];
  const aside = dot(subtract(ground, position), right) < 0 ? negate(right) : right;
  let bulge = 0;
  for (const { geometry } of track.edges) {
    for (const sample of geometry?.trackCoordinates ?? []) {
      const offset = subtract(vectorOf(sample), position);
      const across = dot(offset, aside);
      const isAlongside = Math.abs(dot(offset, ahead)) < PLATFORM.reach && Math.abs(offset[1]) < GREATEST_BULGE;
      if (isAlongside && across < GREATEST_BULGE) bulge = Math.max(bulge, across);
    }
  }
  return { position: addScaled(position, aside, PLATFORM.offset + bulge), heading: headingOf(ahead) };
}
