// What marks a node: a buffer stop where the track ends, and a seam where toy track joins.

import { RingGeometry } from "three";
import { nodesOf } from "../../../geometry/track-index";
import { Layer } from "../kit/layer";
import { about, Model, SIDES } from "../kit/model";
import type { Segment } from "./line";
import { HALF_GAUGE, HALF_PLANK, type LookOf } from "./looks";
import type { Plan } from "./plan";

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

/** The seam and the round peg by which wooden pieces hold together. */
function toyJoint(): Model {
  const seam = 0x7a5028;
  const peg = new RingGeometry(0.33, 0.41, 14, 1, -2.6, 5.2).rotateX(-Math.PI / 2).translate(0.75, 0.01, 0);
  const model = new Model().add(seam, peg);
  for (const side of SIDES) {
    model.box(seam, about(0, 0.04), [-0.68, 0.01], [side * 0.16, side * (HALF_PLANK + 0.01)]);
    model.box(seam, [0, 0.45], [-0.1, 0.01], about(side * 0.19, 0.035));
  }
  return model;
}

export class Fittings extends Layer {
  readonly #bufferStops = this.batch(bufferStop());
  readonly #toyJoints = this.batch(toyJoint(), { castsShadow: false });

  constructor(
    readonly plan: Plan,
    readonly lookOf: LookOf,
  ) {
    super(plan.anchor);
  }

  /** A turntable's unused roads have nothing to stop. */
  lay(segment: Segment): void {
    const { edge, kind, segments } = segment.line;
    if (kind === "turntable") return;
    if (segment === segments[0]) this.#fit(segment, edge.nodeA);
    if (segment === segments.at(-1)) this.#fit(segment, edge.nodeB);
  }

  #fit(segment: Segment, node: string): void {
    const { line } = segment;
    const station = line.leaving(node, 0);
    // Of the routes that share a node, the first sees to it.
    const isElder = ({ line: { edge, rank } }: Segment) => rank < line.rank && [edge.nodeA, edge.nodeB].includes(node);
    if (line.rank > 0 && this.plan.near(station.position, 1).some(isElder)) return;
    const neighbour = nodesOf(this.plan.track).get(node)?.neighbour;
    const isPegged = line.kind === "plain" && this.lookOf(line.edge) === "toy";
    if (!neighbour) this.#bufferStops.keep(segment, station.matrix());
    else if (isPegged && node < neighbour) this.#toyJoints.keep(segment, station.matrix());
  }
}
