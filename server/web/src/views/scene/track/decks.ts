// The boards of a level crossing, which carry a road over the sleepers and flush with the rails.

import { Color, MeshLambertMaterial } from "three";
import { Layer } from "../kit/layer";
import type { Outline } from "../kit/model";
import type { Segment } from "./line";
import { BALLAST_TOP, HALF_GAUGE } from "./looks";
import type { Plan } from "./plan";

/** In metres: a board's length along the track, and how far boards go on beyond the road. */
const BOARD = 0.6;
const OVERHANG = 0.7;
const MOST_BOARDS = 40;
// biome-ignore format: a cross-section reads best on one line
const SECTION: Outline = [[-2.1, BALLAST_TOP], [-1.7, -0.016], [1.7, -0.016], [2.1, BALLAST_TOP]];
/** They stand for the rails from afar, where those are only painted on the ballast. */
const GROOVES = [-HALF_GAUGE, HALF_GAUGE].map(
  (rail): Outline => [
    [rail - 0.13, -0.008],
    [rail + 0.13, -0.008],
  ],
);
const TIMBER = [new Color(0xb9a27e), new Color(0xab936f)] as const;
const GROOVE = new Color(0x3a3330);

export class Decks extends Layer {
  readonly #boards = this.ribbon(new MeshLambertMaterial({ vertexColors: true }));

  constructor(readonly plan: Plan) {
    super(plan.anchor);
  }

  lay(segment: Segment): void {
    const { line, from, to } = segment;
    const [{ paving }, length] = [this.plan, to.ess - from.ess];
    if (line.kind !== "plain" || paving.near(from.position, length + OVERHANG).length === 0) return;
    const count = Math.min(Math.ceil(length / BOARD), MOST_BOARDS);
    const station = (boards: number) => line.at(from.ess + (length * boards) / count);
    for (let board = 0; board < count; board++) {
      if (paving.beside(station(board + 0.5).position, OVERHANG).length === 0) continue;
      const [start, end] = [station(board), station(board + 1)];
      this.#boards.sweep(segment, start.rib(SECTION), end.rib(SECTION), TIMBER[board % 2] ?? TIMBER[0]);
      for (const groove of GROOVES) this.#boards.sweep(segment, start.rib(groove), end.rib(groove), GROOVE);
    }
  }
}
