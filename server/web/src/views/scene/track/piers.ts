// What holds bridges up. Over other track, as in a helix, a frame straddles it in place of a pier.

import { Color, Matrix4, Vector3 } from "three";
import { Layer } from "../kit/layer";
import { about, DARK_LIVERY, LIVERY, Model, type Point, SIDES } from "../kit/model";
import { DECK_DEPTH, isBridged } from "./bed";
import { reach, type Segment, type Station, stationsOn } from "./line";
import type { LookOf } from "./looks";
import type { Plan } from "./plan";

const SPACING = 13;
/** How far a pier, and a frame's leg, keep from the centre of any track beneath them. */
const PIER_CLEARANCE = 4.2;
const LEG_CLEARANCE = 3.1;
/** How far to either side a leg may stand, the best first. */
const LEG_OFFSETS = [3.5, 5.5, 8];
const BEAM_DEPTH = 0.45;
const UP = new Vector3(0, 1, 0);
export const STONE = new Color(0xd6c5a5);
const TOY_BLOCK = new Color(0x3c9a5a);

export interface Pier {
  station: Station;
  /** The tops of a frame's two legs. Without them it is a solid pier. */
  legs?: [Vector3, Vector3];
}

/** Evenly along bridges, but never on track below. The routes of a turnout share theirs until they part. */
export function piersUnder(plan: Plan, segment: Segment): Pier[] {
  const { line } = segment;
  if (line.kind !== "plain" || !isBridged(plan, segment)) return [];
  const isElder = (other: Segment) => other.line.edge.piece === line.edge.piece && other.line.rank < line.rank;
  return stationsOn(segment, Math.max(SPACING, plan.longestSegment)).flatMap((station): Pier[] => {
    const { position } = station;
    if (position.y - DECK_DEPTH <= plan.groundLevel || plan.near(position, 3).some(isElder)) return [];
    if (!plan.hasWayBelow(position, PIER_CLEARANCE, DECK_DEPTH)) return [{ station }];
    const [left, right] = SIDES.map((side) =>
      LEG_OFFSETS.map((offset) => station.beside(side * offset, -DECK_DEPTH)).find(
        (top) => !plan.hasWayBelow(top, LEG_CLEARANCE, 0),
      ),
    );
    return left && right ? [{ station, legs: [left, right] }] : [];
  });
}

/** One metre high. */
export function pierModel(): Model {
  const course = (y: number, x: number, z: number): Point[] => [
    [-x, y, -z],
    [x, y, -z],
    [x, y, z],
    [-x, y, z],
  ];
  return new Model()
    .box(DARK_LIVERY, about(0, 1.15), [0, 0.1], about(0, 2.3))
    .loft(LIVERY, course(0.1, 0.95, 2.1), course(0.8, 0.7, 1.7))
    .loft(LIVERY, course(0.8, 0.7, 1.7), course(0.94, 1.25, 2.3))
    .box(LIVERY, about(0, 1.35), [0.94, 1], about(0, 2.45));
}

export class Piers extends Layer {
  readonly #piers = this.batch(pierModel());
  /** Both legs and beams. */
  readonly #bars = this.batch(new Model().box(LIVERY, [0, 1], about(0, BEAM_DEPTH / 2), about(0, 0.45)));

  constructor(
    readonly plan: Plan,
    readonly lookOf: LookOf,
  ) {
    super(plan.anchor);
  }

  lay(segment: Segment): void {
    const { groundLevel } = this.plan;
    const colour = this.lookOf(segment.line.edge) === "toy" ? TOY_BLOCK : STONE;
    for (const { station, legs } of piersUnder(this.plan, segment)) {
      const { position, along, right, up } = station;
      if (legs) {
        this.#bars.keep(segment, reach(...legs, up), colour);
        const across = right.clone().setY(0).setLength(1.5);
        for (const leg of legs) {
          const top = leg.clone().addScaledVector(UP, BEAM_DEPTH);
          this.#bars.keep(segment, reach(leg.clone().setY(groundLevel), top, across), colour);
        }
      } else {
        const matrix = new Matrix4()
          .makeRotationY(Math.atan2(-along.z, along.x))
          .scale(new Vector3(1, position.y - DECK_DEPTH + 0.05 - groundLevel, 1))
          .setPosition(position.x, groundLevel, position.z);
        this.#piers.keep(segment, matrix, colour);
      }
    }
  }
}
