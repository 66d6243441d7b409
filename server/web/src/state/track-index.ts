// A track's parts by objId. Each index is made once for a track.

import type { Track } from "../protocol";

function index<Part extends { objId: string }>(partsOf: (track: Track) => Part[]) {
  const made = new WeakMap<Track, ReadonlyMap<string, Part>>();
  return (track: Track): ReadonlyMap<string, Part> => {
    const parts = made.get(track) ?? new Map(partsOf(track).map((part) => [part.objId, part]));
    made.set(track, parts);
    return parts;
  };
}

export const edgesOf = index(({ edges }) => edges);

export const bufferStops = index(({ nodes }) => nodes.filter(({ neighbour }) => !neighbour));
