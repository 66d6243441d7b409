// A switch's states as a driver sees them: their names, and which comes next.

import type { Edge, Switch, Track } from "../protocol";
import { edgesOf, nodesOf, switchesOf } from "./track-index";
import { capitalized } from "./words";

/** A route that turns by less than this, in radians, is straight. */
const STRAIGHT = 0.01;

const named = new WeakMap<Track, ReadonlyMap<string, string[]>>();

/** What a tap asks for. A turntable passes over the positions where neither end of its bridge meets track. */
export function nextState(track: Track, objId: string, state: number): number | undefined {
  const device = switchesOf(track).get(objId);
  if (!device) return undefined;
  const later = Array.from({ length: device.states - 1 }, (_, step) => (state + 1 + step) % device.states);
  const meetsTrack = (candidate: number) => {
    const bridge = edgesOf(track).get(device.openEdges[candidate]?.[0] ?? "");
    return bridge && [bridge.nodeA, bridge.nodeB].some((node) => nodesOf(track).get(node)?.neighbour);
  };
  return (device.turntable ? later.find(meetsTrack) : undefined) ?? later[0];
}

/** For each switch, a name for each state. A plan's own names, such as "P0", say nothing about the way. */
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
function bySide({ openEdges, turntable }: Switch, edges: ReadonlyMap<string, Edge>): string[] | undefined {
  const routes = openEdges.flat().flatMap((id) => edges.get(id) ?? []);
  const isShared = (node: string) => routes.every(({ nodeA, nodeB }) => nodeA === node || nodeB === node);
  const toe = routes.flatMap(({ nodeA, nodeB }) => [nodeA, nodeB]).find(isShared);
  if (turntable || !toe || routes.length !== openEdges.length || routes.length > 3) return undefined;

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
