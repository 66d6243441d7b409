import { Vector3 } from "three";
import { describe, expect, test } from "vitest";
import type { Edge } from "../../../protocol";
import { Grid } from "../kit/grid";
import { supportAt } from "./coaster";
import { piersUnder } from "./piers";
import { distanceInPlan, Plan } from "./plan";
import { edge, loop, trackOf } from "./samples";
import { findTurnout } from "./turnout";

const planOf = (...edges: Edge[]) => new Plan(trackOf(...edges));

const piersOf = (plan: Plan) => plan.segments.flatMap((segment) => piersUnder(plan, segment));

/** A piece with one state for each edge. */
function turnoutOf(...edges: Edge[]) {
  const openEdges = edges.map(({ objId }) => [objId]);
  const device = { objId: "p.Switch", piece: "p", states: edges.length, stateNames: [], openEdges };
  const plan = new Plan({ nodes: [], edges, switches: [device] });
  const turnout = findTurnout(plan, device, new Grid(20, (foot) => foot)) ?? expect.unreachable();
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

  test("follows an edit, and touches only the segments of the edges in it", () => {
    const [kept, lifted, laid] = [
      edge("kept", 30),
      edge("lifted", 20, 0, [0, 0, 50]),
      edge("laid", 40, 0, [0, 0, -50]),
    ];
    const plan = planOf(kept, lifted);
    const before = plan.lines.get("kept");
    const { gone, come } = plan.follow(trackOf(kept, laid));

    expect([gone, come].map((segments) => segments.map(({ line }) => line.edge.objId).join())).toEqual([
      "lifted,lifted",
      "laid,laid,laid,laid",
    ]);
    expect(plan.lines.get("kept")).toBe(before);
    expect([50, -50].map((z) => plan.near(new Vector3(5, 0, z), 1).length)).toEqual([0, 1]);
    expect(plan.bounds).toEqual(planOf(kept, laid).bounds);
    expect(plan.isOutgrown).toBe(false);
  });

  test.each([
    ["under the ground", edge("new", 20, 0, [0, -3, 9])],
    ["many times as long", edge("new", 200_000, 0, [0, 0, 9])],
  ])("is outgrown by track %s", (_, added) => {
    const plan = planOf(edge("old", 20));
    plan.follow(trackOf(...plan.track.edges, added));
    expect(plan.isOutgrown).toBe(true);
  });
});

describe("raised track", () => {
  test("has piers, and over other track frames whose legs stand beside that", () => {
    const piers = piersOf(planOf(edge("high", 130, 0, [0, 7, 0]), edge("low", 65)));
    const solid = piers.filter(({ legs }) => !legs).map(({ station }) => Math.round(station.position.x * 10) / 10);
    expect(solid).toEqual([71.5, 84.5, 97.5, 110.5, 123.5]);
    expect(piers.flatMap(({ legs = [] }) => legs.map(({ z }) => z))).toEqual(Array(5).fill([-3.5, 3.5]).flat());
  });

  test("has no leg on a wide yard below", () => {
    const yard = [-8, -4, 0, 4, 8].map((z) => edge(`low${z}`, 65, 0, [0, 0, z]));
    expect(piersOf(planOf(edge("high", 65, 0, [0, 7, 0]), ...yard))).toEqual([]);
  });

  test("is held at the top of a loop from the side, and at its foot from below", () => {
    const plan = planOf(loop("loop", 15, 5, 4), edge("ground", 20, 0, [0, 0, 90]));
    const line = plan.lines.get("loop") ?? expect.unreachable();
    expect(supportAt(plan, line.at(3))).toHaveLength(1);
    const [, column] = supportAt(plan, line.at(line.length / 2));
    expect(column?.end.y).toBe(plan.groundLevel);
    expect(plan.near(column?.end ?? expect.unreachable(), 2.5)).toEqual([]);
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
