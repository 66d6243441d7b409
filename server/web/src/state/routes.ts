// Names a switch's states as a driver sees them. A plan's own names, such as "P0", say nothing about the way.

import type { Edge, Switch, Track } from "../protocol";
import { edgesOf } from "./track-index";
import { capitalized } from "./words";

/** A route that turns by less than this, in radians, is straight. */
const STRAIGHT = 0.01;

const named = new WeakMap<Track, ReadonlyMap<string, string[]>>();

/** For each switch, a name for each state. */
export function routeNames(track: Track): ReadonlyMap<string, string[]> {
  let names = named.get(track);
  if (!names) {
    const edges = edgesOf(track);
    names = new Map(track.switches.map((it) => [it.objId, bySide(it, edges) ?? it.stateNames.map(capitalized)]));
    named.set(track, names);
  }
  return names;
}

/** Only where two or three routes fan out from one node. Slips and turntables have no left and right. */
function bySide({ openEdges }: Switch, edges: ReadonlyMap<string, Edge>): string[] | undefined {
  const routes = openEdges.flat().flatMap((id) => edges.get(id) ?? []);
  const isShared = (node: string) => routes.every(({ nodeA, nodeB }) => nodeA === node || nodeB === node);
  const toe = routes.flatMap(({ nodeA, nodeB }) => [nodeA, nodeB]).find(isShared);
  if (!toe || routes.length !== openEdges.length || routes.length > 3) return undefined;

  const turns = routes.map((route) => (route.nodeA === toe ? 1 : -1) * turnToRight(route));
  const names = turns.map((turn) => {
    if (Math.abs(turn) < STRAIGHT) return "Straight";
    if (turn === Math.min(...turns)) return "Left";
    return turn === Math.max(...turns) ? "Right" : "Middle";
  });
  return new Set(names).size === names.length ? names : undefined;
}

/** From node A to node B, in radians. */
function turnToRight({ geometry }: Edge): number {
  const [fromX = 0, , fromZ = 0] = geometry?.alongVectors[0] ?? [];
  const [toX = 0, , toZ = 0] = geometry?.alongVectors.at(-1) ?? [];
  return Math.atan2(fromX * toZ - fromZ * toX, fromX * toX + fromZ * toZ);
}
