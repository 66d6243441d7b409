// Paths, drawn as a roller coaster: two tubes tied to a spine, which needs no bed and so may be any way up.

import { Color, Line3, MeshPhongMaterial, Vector3 } from "three";
import { Layer } from "../kit/layer";
import { about, LIVERY, Model, type Outline, SIDES, spread, standing } from "../kit/model";
import { reach, type Segment, type Station, stationsOn } from "./line";
import { COLOURS, HALF_GAUGE, type LookOf } from "./looks";
import type { Plan } from "./plan";

const TIE_SPACING = 1.5;
const SUPPORT_SPACING = 8;
/** The middle of the spine is this far under the rails. */
const SPINE = -0.72;
/** Trains keep within `TRAIN_RADIUS` of a line this far above the rails, and supports keep out of that. */
const TRAIN_MIDDLE = 2;
const TRAIN_RADIUS = 2.6;
/** How far aside a column may stand, with an arm to the spine; the best first. */
const OFFSETS = [0, 3.6, -3.6, 6.5, -6.5];
const LEAST_COLUMN = 0.3;

/** Clockwise as seen along the track. */
function tube(right: number, up: number, radius: number, sides: number): Outline {
  return spread(0, 2 * Math.PI, sides + 1).map((a) => [right + radius * Math.sin(a), up + radius * Math.cos(a)]);
}

const RAILS = SIDES.map((side) => tube(side * HALF_GAUGE, -0.13, 0.14, 5));
const BACKBONE = tube(0, SPINE, 0.3, 6);

function tieModel(): Model {
  // biome-ignore format: an outline reads best on one line
  return new Model().lengthwise(LIVERY, [[-HALF_GAUGE, -0.12], [HALF_GAUGE, -0.12], [0.25, SPINE], [-0.25, SPINE]], about(0, 0.07));
}

/** The bars that hold a station up, from the spine to the ground, if there is a way down that no train takes. */
export function supportAt(plan: Plan, station: Station): Line3[] {
  const spine = station.beside(0, SPINE);
  if (spine.y < plan.groundLevel + LEAST_COLUMN) return [];
  const trains = plan
    .near(spine, Math.max(...OFFSETS) + TRAIN_RADIUS + TRAIN_MIDDLE)
    .map(({ from, to }) => new Line3(from.beside(0, TRAIN_MIDDLE), to.beside(0, TRAIN_MIDDLE)));
  const isClear = (bar: Line3) => trains.every((train) => train.distanceSqToLine3(bar) > TRAIN_RADIUS ** 2);

  // Square to the track, and level. Where the track is steep, that is its own right.
  const { along, right } = station;
  const aside = (Math.abs(along.y) > 0.7 ? right.clone().setY(0) : new Vector3(-along.z, 0, along.x)).normalize();
  for (const offset of OFFSETS) {
    const top = spine.clone().addScaledVector(aside, offset);
    const column = new Line3(top, top.clone().setY(plan.groundLevel));
    const bars = offset === 0 ? [column] : [new Line3(spine, top), column];
    if (bars.every(isClear)) return bars;
  }
  return [];
}

export class Coaster extends Layer {
  readonly #tubes = this.ribbon(new MeshPhongMaterial({ vertexColors: true, shininess: 45 }), { castsShadow: true });
  readonly #ties = this.batch(tieModel(), { castsShadow: false });
  readonly #bars = this.batch(new Model().round(LIVERY, "x", [0.5, 0, 0], 1, 0.22, 6));
  readonly #footings = this.batch(new Model().box(0xcfc8b8, about(0, 0.6), [0, 0.3], about(0, 0.6)), {
    castsShadow: false,
  });

  constructor(
    readonly plan: Plan,
    readonly lookOf: LookOf,
  ) {
    super(plan.anchor);
  }

  lay(segment: Segment): void {
    const { line, from, to } = segment;
    if (line.kind !== "path") return;
    const colours = COLOURS[this.lookOf(line.edge)].coaster;
    const [rail, spine, support] = [new Color(colours.rail), new Color(colours.spine), new Color(colours.support)];
    for (const section of RAILS) this.#tubes.sweep(segment, from.rib(section), to.rib(section), rail);
    this.#tubes.sweep(segment, from.rib(BACKBONE), to.rib(BACKBONE), spine);
    for (const tie of stationsOn(segment, TIE_SPACING * this.plan.step)) this.#ties.keep(segment, tie.matrix(), spine);

    for (const station of stationsOn(segment, SUPPORT_SPACING * this.plan.step)) {
      const bars = supportAt(this.plan, station);
      for (const { start, end } of bars) {
        const square = start.y === end.y ? new Vector3(0, 1, 0) : new Vector3(1, 0, 0);
        this.#bars.keep(segment, reach(start, end, square), support);
      }
      const foot = bars.at(-1)?.end;
      if (foot) this.#footings.keep(segment, standing(foot));
    }
  }
}
