// Finds the track at a point in space. Frames say where axles are, and not on which edges.

import type { Edge, Track } from "../protocol";
import type { Heading } from "./track-walk";
import { dot, magnitude, mix, normalize, subtract, type Vector, vectorOf } from "./vector";

/** In metres. Nothing further than this from a point is found. */
const CELL = 20;
/** Track that runs square to what is sought counts as this many metres further off. */
const ACROSS = 20;

/** The line from one of an edge's samples to the next. */
interface Chord {
  edge: Edge;
  index: number;
}

const grids = new WeakMap<Track, Map<string, Chord[]>>();

const cellOf = ([x, , z]: Vector, east = 0, south = 0) =>
  `${Math.floor(x / CELL) + east} ${Math.floor(z / CELL) + south}`;

function endsOf({ edge, index }: Chord): [Vector, Vector] {
  const samples = edge.geometry?.trackCoordinates ?? [];
  return [vectorOf(samples[index]), vectorOf(samples[index + 1])];
}

const chordCount = ({ geometry }: Edge) => (geometry?.trackCoordinates.length ?? 0) - 1;

function gridOf(track: Track): Map<string, Chord[]> {
  let grid = grids.get(track);
  if (grid) return grid;
  grid = new Map();
  for (const edge of track.edges) {
    const steps = Math.ceil(edge.length / chordCount(edge) / CELL);
    for (let index = 0; index < chordCount(edge); index++) {
      const chord = { edge, index };
      const [from, to] = endsOf(chord);
      const cells = new Set(Array.from({ length: steps + 1 }, (_, step) => cellOf(mix(from, to, step / steps))));
      for (const cell of cells) grid.get(cell)?.push(chord) ?? grid.set(cell, [chord]);
    }
  }
  grids.set(track, grid);
  return grid;
}

/** `handicap` adds metres to an edge's distance, to choose among tracks that lie on each other, as at a turnout's toe. */
export function findTrack(
  track: Track,
  position: Vector,
  forward?: Vector,
  handicap: (edge: Edge) => number = () => 0,
): Heading | undefined {
  const grid = gridOf(track);
  const cells = [-1, 0, 1].flatMap((east) => [-1, 0, 1].map((south) => cellOf(position, east, south)));
  let [best, least]: [Heading | undefined, number] = [undefined, Infinity];
  for (const chord of cells.flatMap((cell) => grid.get(cell) ?? [])) {
    const [{ edge, index }, [from, to]] = [chord, endsOf(chord)];
    const line = subtract(to, from);
    const share = Math.min(Math.max(dot(subtract(position, from), line) / (dot(line, line) || 1), 0), 1);
    const miss = magnitude(subtract(position, mix(from, to, share)));
    if (miss >= least) continue;
    const alignment = forward ? dot(normalize(line, forward), forward) : 1;
    const cost = miss + ACROSS * (1 - Math.abs(alignment)) + handicap(edge);
    if (cost >= least) continue;
    least = cost;
    best = { edge: edge.objId, ess: ((index + share) / chordCount(edge)) * edge.length, isAtoB: alignment > 0 };
  }
  return best;
}
