// Spots, as a stripe of colour between the rails, and a white sleeper at each fouling point.

import { Color } from "three";
import type { Spot } from "../../../protocol";
import { spotColour } from "../../overlay/ink";
import { Layer } from "../kit/layer";
import { about, LIVERY, Model } from "../kit/model";
import { reach, type Segment } from "./line";
import type { Plan } from "./plan";

const FLAT = { castsShadow: false };

export class Markings extends Layer {
  readonly #stripes = this.batch(new Model().box(LIVERY, [0, 1], [-0.1, 0.01], about(0, 0.36)), FLAT);
  readonly #boards = this.batch(new Model().box(0xffffff, about(0, 0.2), [-0.3, -0.004], about(0, 1.45)), FLAT);
  /** By the edge's objId. */
  #colours = new Map<string, string>();

  constructor(plan: Plan) {
    super(plan.anchor);
  }

  /** Returns the objIds of the edges that have to be laid again. */
  follow(spots: Iterable<Spot>): string[] {
    const old = this.#colours;
    this.#colours = new Map([...spots].flatMap(({ kind, edges }) => edges.map((edge) => [edge, spotColour(kind)])));
    return [...old.keys(), ...this.#colours.keys()].filter((edge) => old.get(edge) !== this.#colours.get(edge));
  }

  lay(segment: Segment): void {
    const { line, from, to } = segment;
    if (line.kind === "turntable") return;
    const colour = this.#colours.get(line.edge.objId);
    if (colour) this.#stripes.keep(segment, reach(from.position, to.position, from.up), new Color(colour));
    for (const ess of line.edge.foulingPoints ?? []) {
      const isHere = ess >= from.ess && (ess < to.ess || segment === line.segments.at(-1));
      if (isHere) this.#boards.keep(segment, line.at(ess).matrix());
    }
  }
}
