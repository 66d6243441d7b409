// Spots, as a stripe of colour between the rails, and a white sleeper at each fouling point.

import { Color, Group } from "three";
import { spotColour } from "../../overlay/ink";
import type { Spot } from "../../protocol";
import { Batch } from "../kit/batch";
import { about, LIVERY, Model } from "../kit/model";
import { reach } from "./line";
import type { Plan } from "./plan";

export function buildMarkings(plan: Plan, spots: Iterable<Spot>): Group {
  const stripes = new Batch(new Model().box(LIVERY, [0, 1], [-0.1, 0.01], about(0, 0.36)), { castsShadow: false });
  const boards = new Batch(new Model().box(0xffffff, about(0, 0.2), [-0.3, -0.03], about(0, 1.45)), {
    castsShadow: false,
  });
  for (const batch of [stripes, boards]) batch.restart(plan.centre);

  const colours = new Map<string, Color>();
  for (const { kind, edges } of spots) for (const edge of edges) colours.set(edge, new Color(spotColour(kind)));
  for (const { line, from, to } of plan.segments) {
    const colour = colours.get(line.edge.objId);
    if (colour) stripes.place(reach(from.position, to.position, from.up), colour);
  }
  for (const line of plan.lines.values()) {
    for (const ess of line.edge.foulingPoints ?? []) boards.place(line.at(ess).matrix());
  }
  return new Group().add(stripes, boards);
}
