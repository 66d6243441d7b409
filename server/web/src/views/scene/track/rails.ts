// Solid rails and sleepers. They are laid only round the eye, so their number does not grow with the layout.

import { Color, Group, Vector3 } from "three";
import type { Shows } from "../../../geometry/drawing";
import { hash } from "../../../geometry/noise";
import { Batch } from "../kit/batch";
import { about, LIVERY, Model, type Range, SIDES } from "../kit/model";
import { PAINT_FADES_IN } from "./bed";
import { type Line, reach, type Segment, stationsOn } from "./line";
import { BALLAST_TOP, COLOURS, HALF_GAUGE, HALF_SLEEPER, type LookOf, liftOf, RAIL_HEIGHT } from "./looks";
import type { Plan } from "./plan";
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
  readonly #shows: Shows;
  readonly #bladesOn: (line: Line) => Blade[];
  readonly #laidAt = new Vector3().setScalar(Number.POSITIVE_INFINITY);

  /** Leaves gaps for the blades. */
  constructor(plan: Plan, lookOf: LookOf, shows: Shows, bladesOn: (line: Line) => Blade[]) {
    super();
    this.#plan = plan;
    this.#lookOf = lookOf;
    this.#shows = shows;
    this.#bladesOn = bladesOn;
    this.add(this.#rails, this.#sleepers);
  }

  /** The track has changed. */
  forget(): void {
    this.#laidAt.setScalar(Number.POSITIVE_INFINITY);
  }

  layAround(eye: Vector3): void {
    if (eye.distanceTo(this.#laidAt) < SLACK) return;
    this.#laidAt.copy(eye);
    this.#rails.restart(eye);
    this.#sleepers.restart(eye);
    const distance = ({ from }: Segment) => from.position.distanceTo(eye);
    const segments = this.#plan
      .near(eye, RANGE)
      .filter(({ line }) => line.kind === "plain" && this.#shows(line.edge) && this.#lookOf(line.edge) !== "toy")
      .filter((segment) => distance(segment) < RANGE + this.#plan.longestSegment)
      .sort((a, b) => distance(a) - distance(b));
    for (const segment of segments.slice(0, MOST_SEGMENTS)) {
      this.#laySleepers(segment);
      for (const side of SIDES) this.#layRail(segment, side);
    }
  }

  #laySleepers(segment: Segment): void {
    const { line } = segment;
    const colour = new Color();
    for (const station of stationsOn(segment, line.sleeperPitch)) {
      const weathering = 0.8 + 0.3 * hash(Math.floor(station.ess / line.sleeperPitch));
      colour.set(COLOURS[this.#lookOf(line.edge)].sleeper).multiplyScalar(weathering);
      this.#sleepers.place(station.matrix(0, liftOf(line)), colour);
    }
  }

  #layRail({ line, from, to }: Segment, side: number): void {
    let stretches: Range[] = [[from.ess, to.ess]];
    for (const { tip, heel } of this.#bladesOn(line).filter((blade) => blade.side === side)) {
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
