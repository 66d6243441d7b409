// Solid rails and sleepers. They are laid only round the eye, so their number does not grow with the layout.

import { Color, Group, Vector3 } from "three";
import { Batch } from "../kit/batch";
import { about, LIVERY, Model, type Range, SIDES } from "../kit/model";
import { hash } from "../kit/noise";
import { PAINT_FADES_IN } from "./bed";
import { type Line, reach } from "./line";
import { BALLAST_TOP, COLOURS, HALF_GAUGE, HALF_SLEEPER, type LookOf, liftOf, RAIL_HEIGHT } from "./looks";
import type { Plan, Segment } from "./plan";
import type { Blade } from "./turnout";

/** They are laid afresh when the eye has moved this far. */
const SLACK = 20;
const RANGE = PAINT_FADES_IN[1] + SLACK;
/** Bounds the work where a plan heaps track on track. */
const MOST_SEGMENTS = 3000;

/** One metre of rail, with its head in livery. */
export function railModel(): Model {
  return new Model()
    .box(0x6b4a38, [0, 1], [-RAIL_HEIGHT, -0.045], about(0, 0.05))
    .box(LIVERY, [0, 1], [-0.045, 0], about(0, 0.058));
}

const STEEL = new Color(0xd4d8de);

export class Rails extends Group {
  readonly #rails = new Batch(railModel(), { castsShadow: false });
  readonly #sleepers = new Batch(
    new Model().box(LIVERY, about(0, 0.17), [BALLAST_TOP, -RAIL_HEIGHT], about(0, HALF_SLEEPER)),
    { castsShadow: false },
  );
  readonly #plan: Plan;
  readonly #lookOf: LookOf;
  readonly #blades = new Map<Line, Blade[]>();
  readonly #laidAt = new Vector3().setScalar(Number.POSITIVE_INFINITY);

  /** Leaves gaps for the blades. */
  constructor(plan: Plan, lookOf: LookOf, blades: Blade[]) {
    super();
    this.#plan = plan;
    this.#lookOf = lookOf;
    for (const blade of blades) this.#blades.set(blade.line, [...(this.#blades.get(blade.line) ?? []), blade]);
    this.add(this.#rails, this.#sleepers);
  }

  layAround(eye: Vector3): void {
    if (eye.distanceTo(this.#laidAt) < SLACK) return;
    this.#laidAt.copy(eye);
    this.#rails.restart(eye);
    this.#sleepers.restart(eye);
    const distance = ({ from }: Segment) => from.position.distanceTo(eye);
    const segments = this.#plan
      .near(eye, RANGE)
      .filter((segment) => this.#lookOf(segment.line) !== "toy")
      .filter((segment) => distance(segment) < RANGE + this.#plan.longestSegment)
      .sort((a, b) => distance(a) - distance(b));
    for (const segment of segments.slice(0, MOST_SEGMENTS)) {
      this.#laySleepers(segment);
      for (const side of SIDES) this.#layRail(segment, side);
    }
  }

  #laySleepers({ line, from, to }: Segment): void {
    const colour = new Color();
    for (
      let index = Math.ceil(from.ess / line.sleeperPitch - 0.5);
      (index + 0.5) * line.sleeperPitch < to.ess;
      index++
    ) {
      colour.set(COLOURS[this.#lookOf(line)].sleeper).multiplyScalar(0.8 + 0.3 * hash(index));
      this.#sleepers.place(line.at((index + 0.5) * line.sleeperPitch).matrix(0, liftOf(line)), colour);
    }
  }

  #layRail({ line, from, to }: Segment, side: number): void {
    let stretches: Range[] = [[from.ess, to.ess]];
    for (const { tip, heel } of this.#blades.get(line)?.filter((blade) => blade.side === side) ?? []) {
      stretches = stretches.flatMap(([start, end]): Range[] => [
        [start, Math.min(end, tip, heel)],
        [Math.max(start, tip, heel), end],
      ]);
    }
    const point = (ess: number) => line.at(ess).beside(side * HALF_GAUGE);
    for (const [start, end] of stretches) {
      if (end > start) this.#rails.place(reach(point(start), point(end), from.up), STEEL);
    }
  }
}
