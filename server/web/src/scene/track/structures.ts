// What stands along the track and never moves: piers, buffer stops, and the joints of toy track.

import { Color, Group, Matrix4, RingGeometry, Vector3 } from "three";
import { Batch } from "../kit/batch";
import { about, DARK_LIVERY, LIVERY, Model, type Point, SIDES } from "../kit/model";
import { DECK_DEPTH, isBridged } from "./bed";
import type { Line, Station } from "./line";
import { HALF_GAUGE, HALF_PLANK, type LookOf } from "./looks";
import type { Plan } from "./plan";

const PIER_SPACING = 13;
/** A pier keeps this far from the centre of any track beneath it. */
const PIER_CLEARANCE = 4.2;
const STONE = new Color(0xd6c5a5);
const TOY_BLOCK = new Color(0x3c9a5a);

export function buildStructures(plan: Plan, lookOf: LookOf): Group {
  return new Group().add(piers(plan, lookOf), bufferStops(plan), toyJoints(plan, lookOf));
}

/** Where piers stand: evenly along bridges, but never on track below or crowding each other. */
export function pierSites(plan: Plan): { station: Station; line: Line }[] {
  const sites = [];
  const taken = new Set<string>();
  const spacing = Math.max(PIER_SPACING, plan.longestSegment);
  for (const segment of plan.segments) {
    if (!isBridged(plan, segment)) continue;
    const { line, from, to } = segment;
    const pitch = line.length / Math.max(1, Math.round(line.length / spacing));
    for (let index = Math.ceil(from.ess / pitch - 0.5); (index + 0.5) * pitch < to.ess; index++) {
      const station = line.at((index + 0.5) * pitch);
      const { x, y, z } = station.position;
      const plot = `${Math.round(x / 4)} ${Math.round(z / 4)}`;
      if (taken.has(plot) || y - DECK_DEPTH <= plan.groundLevel) continue;
      if (plan.hasTrackBelow(station.position, PIER_CLEARANCE, DECK_DEPTH)) continue;
      taken.add(plot);
      sites.push({ station, line });
    }
  }
  return sites;
}

function piers(plan: Plan, lookOf: LookOf): Batch {
  const course = (y: number, x: number, z: number): Point[] => [
    [-x, y, -z],
    [x, y, -z],
    [x, y, z],
    [-x, y, z],
  ];
  const batch = new Batch(
    new Model()
      .box(DARK_LIVERY, about(0, 1.15), [0, 0.1], about(0, 2.3))
      .loft(LIVERY, course(0.1, 0.95, 2.1), course(0.8, 0.7, 1.7))
      .loft(LIVERY, course(0.8, 0.7, 1.7), course(0.94, 1.25, 2.3))
      .box(LIVERY, about(0, 1.35), [0.94, 1], about(0, 2.45)),
  );
  batch.restart(plan.centre);
  for (const { station, line } of pierSites(plan)) {
    const { position, along } = station;
    const matrix = new Matrix4()
      .makeRotationY(Math.atan2(-along.z, along.x))
      .scale(new Vector3(1, position.y - DECK_DEPTH + 0.05 - plan.groundLevel, 1))
      .setPosition(position.x, plan.groundLevel, position.z);
    batch.place(matrix, lookOf(line) === "toy" ? TOY_BLOCK : STONE);
  }
  return batch;
}

/** It faces the track, with its buffers at x = 0, where a train's stop. */
function bufferStop(): Model {
  const model = new Model()
    .box(0xb3a892, [-2.4, 0], [-0.75, -0.2], about(0, 1.6))
    .box(0xd8382c, [-0.6, -0.3], [0.75, 1.35], about(0, 1.4))
    .box(0xf6f1e4, [-0.61, -0.29], [0.74, 1.36], about(0, 0.35))
    .ball(0xff4a36, [-0.45, 1.55, 0], 0.2, 0);
  for (const side of SIDES) {
    // biome-ignore format: an outline reads best on one line
    model.crosswise(0x3b3d42, [[-0.6, -0.2], [-0.6, 1.3], [-0.9, 1.3], [-2.3, -0.2]], about(side * HALF_GAUGE, 0.1));
    model.round(0x2a2b2e, "x", [-0.15, 1.05, side * 0.87], 0.3, [0.12, 0.24], 8);
  }
  return model;
}

function bufferStops(plan: Plan): Batch {
  const batch = new Batch(bufferStop());
  batch.restart(plan.centre);
  const openEnds = new Set(plan.track.nodes.filter((node) => !node.neighbour).map((node) => node.objId));
  for (const line of plan.lines.values()) {
    for (const node of [line.edge.nodeA, line.edge.nodeB]) {
      if (openEnds.delete(node)) batch.place(line.leaving(node, 0).matrix());
    }
  }
  return batch;
}

/** The seam and the round peg by which wooden pieces hold together. */
function toyJoints(plan: Plan, lookOf: LookOf): Batch {
  const seam = 0x7a5028;
  const peg = new RingGeometry(0.33, 0.41, 14, 1, -2.6, 5.2).rotateX(-Math.PI / 2).translate(0.75, 0.01, 0);
  const model = new Model().add(seam, peg);
  for (const side of SIDES) {
    model.box(seam, about(0, 0.04), [-0.68, 0.01], [side * 0.16, side * (HALF_PLANK + 0.01)]);
    model.box(seam, [0, 0.45], [-0.1, 0.01], about(side * 0.19, 0.035));
  }
  const batch = new Batch(model, { castsShadow: false });
  batch.restart(plan.centre);
  const pegged = new Set(plan.track.nodes.filter((node) => node.objId < (node.neighbour ?? "")).map((n) => n.objId));
  for (const line of plan.lines.values()) {
    for (const node of [line.edge.nodeA, line.edge.nodeB]) {
      if (lookOf(line) === "toy" && pegged.delete(node)) batch.place(line.leaving(node, 0).matrix());
    }
  }
  return batch;
}
