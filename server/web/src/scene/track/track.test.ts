import { describe, expect, test } from "vitest";
import type { Vector } from "../../motion/vector";
import type { Edge } from "../../protocol";
import { distanceInPlan, Plan } from "./plan";
import { pierSites } from "./structures";
import { findTurnouts } from "./turnout";

/** A level edge from node A at `start`, heading +x and bending right by `curvature`, with a sample every 5 m. */
function edge(objId: string, length: number, curvature = 0, [x, y, z]: Vector = [0, 0, 0]): Edge {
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
  return { objId, piece: "p", nodeA: "A", nodeB: `${objId}.B`, length, geometry };
}

const planOf = (...edges: Edge[]) => new Plan({ nodes: [], edges, switches: [] });

/** A piece with one state for each edge. */
function turnoutOf(...edges: Edge[]) {
  const openEdges = edges.map(({ objId }) => [objId]);
  const device = { objId: "p.Switch", piece: "p", states: edges.length, stateNames: [], openEdges };
  const plan = new Plan({ nodes: [], edges, switches: [device] });
  const turnout = findTurnouts(plan)[0] ?? expect.unreachable();
  return { ...turnout, plan, rails: turnout.blades.map(({ line, side }) => `${line.edge.objId} ${side}`) };
}

describe("a plan", () => {
  test("follows a tight curve between its samples", () => {
    const { position } =
      planOf(edge("e", 30, 1 / 20))
        .lines.get("e")
        ?.at(12.5) ?? expect.unreachable();
    expect(Math.hypot(position.x, position.z - 20)).toBeCloseTo(20, 2);
  });

  test("of a very long line has a bounded number of segments", () => {
    expect(planOf(edge("e", 1_000_000)).segments.length).toBeLessThanOrEqual(40_000);
  });

  test("has piers under raised track, but none on the track below", () => {
    const plan = planOf(edge("high", 130, 0, [0, 7, 0]), edge("low", 65));
    expect(pierSites(plan).map(({ station }) => Math.round(station.position.x * 10) / 10)).toEqual([
      71.5, 84.5, 97.5, 110.5, 123.5,
    ]);
  });
});

describe("a switch", () => {
  test("has blades on its inner rails, and a lever that points the way and stands clear", () => {
    const { rails, leans, lever, plan } = turnoutOf(edge("straight", 30), edge("left", 30, -1 / 50));
    expect(rails).toEqual(["left 1", "straight -1"]);
    expect(leans).toEqual([1, -1]);
    const foot = lever.station.beside(lever.offset);
    expect(Math.min(...plan.segments.map((segment) => distanceInPlan(foot, segment)))).toBeGreaterThan(3);
  });

  test("with three ways has four blades and three positions", () => {
    const { rails, leans } = turnoutOf(edge("straight", 30), edge("right", 30, 1 / 50), edge("left", 30, -1 / 50));
    expect(rails).toEqual(["left 1", "straight -1", "straight 1", "right -1"]);
    expect(leans).toEqual([0, 1, -1]);
  });

  test("whose edges share no node has a lever but no blades", () => {
    const { rails, leans } = turnoutOf(edge("one", 30), { ...edge("other", 30, 0, [0, 0, 9]), nodeA: "C" });
    expect(rails).toEqual([]);
    expect(new Set(leans).size).toBe(2);
  });
});
