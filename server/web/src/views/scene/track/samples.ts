// Edges for tests to draw.

import type { Vector } from "../../../geometry/vector";
import type { Edge, Track } from "../../../protocol";
import { joinObjId } from "../../../protocol/obj-id";

/** A level edge from node A at `start`, heading +x and bending right by `curvature`, with a sample every 5 m. */
export function edge(objId: string, length: number, curvature = 0, [x, y, z]: Vector = [0, 0, 0]): Edge {
  const places = Array.from({ length: length / 5 + 1 }, (_, index) => index * 5);
  const point = (ess: number): Vector =>
    curvature === 0
      ? [x + ess, y, z]
      : [x + Math.sin(ess * curvature) / curvature, y, z + (1 - Math.cos(ess * curvature)) / curvature];
  const geometry = {
    length,
    trackElementLength: 5,
    trackCoordinates: places.map(point),
    alongVectors: places.map((ess): Vector => [Math.cos(ess * curvature), 0, Math.sin(ess * curvature)]),
    normalVectors: places.map((): Vector => [0, 1, 0]),
  };
  return { objId, piece: objId, nodeA: "A", nodeB: joinObjId(objId, "B"), length, geometry };
}

/** An upright circle, entered at its bottom at height `y`, with a sample every metre. It steps `aside` on the way. */
export function loop(objId: string, radius: number, aside: number, y: number): Edge {
  const count = Math.round(2 * Math.PI * radius);
  const angles = Array.from({ length: count + 1 }, (_, index) => (2 * Math.PI * index) / count);
  const geometry = {
    length: 2 * Math.PI * radius,
    trackElementLength: 1,
    trackCoordinates: angles.map(
      (a): Vector => [radius * Math.sin(a), y + radius * (1 - Math.cos(a)), (aside * a) / (2 * Math.PI)],
    ),
    alongVectors: angles.map((a): Vector => [Math.cos(a), Math.sin(a), 0]),
    normalVectors: angles.map((a): Vector => [-Math.sin(a), Math.cos(a), 0]),
  };
  return {
    objId,
    piece: objId,
    nodeA: "A",
    nodeB: joinObjId(objId, "B"),
    length: geometry.length,
    isPath: true,
    geometry,
  };
}

export const trackOf = (...edges: Edge[]): Track => ({ nodes: [], edges, switches: [] });
