// A switch's states as a driver sees them: which way each leads, and which comes next.

import { edgesOf, nodesOf, switchesOf } from "../../geometry/track-index";
import type { Edge, Switch, Track } from "../../protocol";
import { switchOf } from "../../protocol/obj-id";

/** A route that turns by less than this, in radians, is straight. */
const STRAIGHT = 0.01;

export type Side = "straight" | "left" | "middle" | "right";

const known = new WeakMap<Track, ReadonlyMap<string, Side[] | undefined>>();

/** Whether a train can run on an edge as its switch is set. */
export function isOpen(
  railway: { track: Track | undefined; switches: ReadonlyMap<string, number> },
  edge: Edge,
): boolean {
  const device = railway.track && switchesOf(railway.track).get(switchOf(edge.piece));
  if (!device || device.openEdges[railway.switches.get(device.objId) ?? 0]?.includes(edge.objId)) return true;
  return !device.openEdges.some((edges) => edges.includes(edge.objId));
}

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

/** For each switch, where each of its states leads. */
export function sidesOf(track: Track): ReadonlyMap<string, Side[] | undefined> {
  const sides = known.get(track) ?? new Map(track.switches.map((it) => [it.objId, bySide(it, edgesOf(track))]));
  known.set(track, sides);
  return sides;
}

/** Only where two or three routes fan out from one node. Slips and turntables have no left and right. */
function bySide({ openEdges, turntable }: Switch, edges: ReadonlyMap<string, Edge>): Side[] | undefined {
  const routes = openEdges.flat().flatMap((id) => edges.get(id) ?? []);
  const isShared = (node: string) => routes.every(({ nodeA, nodeB }) => nodeA === node || nodeB === node);
  const toe = routes.flatMap(({ nodeA, nodeB }) => [nodeA, nodeB]).find(isShared);
  if (turntable || !toe || routes.length !== openEdges.length || routes.length > 3) return undefined;

  const turns = routes.map((route) => (route.nodeA === toe ? 1 : -1) * turnToRight(route));
  const names = turns.map((turn): Side => {
    if (Math.abs(turn) < STRAIGHT) return "straight";
    if (turn === Math.min(...turns)) return "left";
    return turn === Math.max(...turns) ? "right" : "middle";
  });
  return new Set(names).size === names.length ? names : undefined;
}

/** From node A to node B, in radians. */
function turnToRight({ geometry }: Edge): number {
  const [fromX = 0, , fromZ = 0] = geometry?.alongVectors[0] ?? [];
  const [toX = 0, , toZ = 0] = geometry?.alongVectors.at(-1) ?? [];
  return Math.atan2(fromX * toZ - fromZ * toX, fromX * toX + fromZ * toZ);
}
