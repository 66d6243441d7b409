// Turntables: a walled pit, and one bridge in it. The knob on the bridge's arch turns it.

import { Color, Group, LatheGeometry, Matrix4, Vector2, Vector3 } from "three";
import type { Shows } from "../../../geometry/drawing";
import { type Turntable, turntablesOf } from "../../../model/motion/turntables";
import { Batch } from "../kit/batch";
import { about, DARK_LIVERY, LIVERY, Model, SIDES, spread, standing } from "../kit/model";
import type { Viewpoint } from "../kit/viewpoint";
import { DECK_DEPTH } from "./bed";
import { COLOURS, HALF_GAUGE, type LookOf, RAIL_HEIGHT } from "./looks";
import { BED_DEPTH, type Plan } from "./plan";
import { growthAt, type Handle, KNOB } from "./switches";

const ARCH_HEIGHT = 5.6;
const HALF_DECK = 2.1;
const PIT_FLOOR = 0.04 - BED_DEPTH;
const STEEL = 0xd4d8de;
const GIRDER = 0xb8442f;
const ROUND = 48;

/** A profile of (radius, y) points, from the outside in. */
const lathed = (...profile: [number, number][]) =>
  new LatheGeometry(
    profile.map((point) => new Vector2(...point)),
    ROUND,
  );

/** Of radius 1. */
function pitModel(): Model {
  const kerb = -RAIL_HEIGHT - 0.03;
  return new Model()
    .add(DARK_LIVERY, lathed([1.1, -BED_DEPTH], [1.08, kerb]))
    .add(LIVERY, lathed([1.08, kerb], [1, kerb]))
    .add(DARK_LIVERY, lathed([1, kerb], [1, PIT_FLOOR]))
    .add({ livery: 0.2 }, lathed([1, PIT_FLOOR], [0, PIT_FLOOR]))
    .add(STEEL, lathed([0.91, PIT_FLOOR + 0.06], [0.895, PIT_FLOOR + 0.06]));
}

/** From x = -1 to 1, with its deck in livery. */
function bridgeModel(): Model {
  const model = new Model().box(LIVERY, about(0, 0.995), [-0.3, -RAIL_HEIGHT], about(0, HALF_DECK));
  for (const x of spread(-0.96, 0.96, 25)) model.box(DARK_LIVERY, about(x, 0.014), [-0.2, -0.14], about(0, 1.3));
  for (const side of SIDES) {
    model.box(STEEL, about(0, 1), [-RAIL_HEIGHT, 0], about(side * HALF_GAUGE, 0.07));
    model.box(GIRDER, about(0, 0.97), [PIT_FLOOR + 0.1, 0.35], about(side * HALF_DECK, 0.14));
    model.box(0xf4f4f0, about(0, 0.95), [1.1, 1.18], about(side * HALF_DECK, 0.04));
    for (const x of spread(-0.95, 0.95, 9)) {
      model.box(0xf4f4f0, about(x, 0.004), [0.35, 1.1], about(side * HALF_DECK, 0.04));
    }
  }
  return model;
}

/** It is not stretched with the bridge. The hut shows which end is which. */
function archModel(): Model {
  const model = new Model()
    .box(GIRDER, about(0, 0.18), [ARCH_HEIGHT - 0.3, ARCH_HEIGHT], about(0, HALF_DECK + 0.14))
    .box(0xf5e9c8, [0.4, 2.4], [-0.3, 2.1], [HALF_DECK + 0.1, HALF_DECK + 1.7])
    .box(0x2f4a60, [0.37, 2.43], [1.1, 1.8], [HALF_DECK + 0.4, HALF_DECK + 1.4])
    .box(0x2f4a60, [0.7, 2.1], [1.1, 1.8], [HALF_DECK + 0.07, HALF_DECK + 1.73])
    .box(0x55595f, [0.25, 2.55], [2.1, 2.25], [HALF_DECK - 0.05, HALF_DECK + 1.85]);
  for (const side of SIDES) model.box(GIRDER, about(0, 0.18), [0, ARCH_HEIGHT - 0.3], about(side * HALF_DECK, 0.13));
  return model;
}

export class Turntables extends Group {
  /** By the switch's objId, as last drawn. */
  readonly handles = new Map<string, Handle>();
  readonly #pits = new Batch(pitModel(), { castsShadow: false });
  readonly #plinths = new Batch(new Model().add(DARK_LIVERY, lathed([1.1, 0], [1.1, 1])));
  readonly #bridges = new Batch(bridgeModel());
  readonly #arches = new Batch(archModel());
  readonly #knobs = new Batch(new Model().ball(LIVERY, [0, 0, 0], 0.5), { surface: "gloss", castsShadow: false });
  readonly #batches = [this.#pits, this.#plinths, this.#bridges, this.#arches, this.#knobs];
  readonly #plan: Plan;
  readonly #lookOf: LookOf;
  readonly #shows: Shows;
  #headings: ReadonlyMap<string, number> = new Map();

  constructor(plan: Plan, lookOf: LookOf, shows: Shows) {
    super();
    this.#plan = plan;
    this.#lookOf = lookOf;
    this.#shows = shows;
    this.add(...this.#batches);
  }

  /** Says whether any bridge has turned. */
  advance(headings: ReadonlyMap<string, number>): boolean {
    const turned = [...headings].some(([objId, heading]) => this.#headings.get(objId) !== heading);
    if (turned) this.#headings = new Map(headings);
    return turned;
  }

  draw(view: Viewpoint, highlighted: (objId: string) => boolean): void {
    for (const batch of this.#batches) batch.restart(view.focus);
    this.handles.clear();
    for (const table of turntablesOf(this.#plan.track).values()) {
      if (!this.#shows(table)) continue;
      const centre = new Vector3(...table.centre);
      const size = growthAt(view, centre) * (highlighted(table.objId) ? 1.25 : 1);
      const knob = centre.clone().setY(centre.y + ARCH_HEIGHT + 0.4 * size);
      this.handles.set(table.objId, { foot: knob, knob });
      if (!view.sees(centre, 2 * table.radius + centre.y - this.#plan.groundLevel)) continue;
      this.#knobs.place(standing(knob, 0, size), KNOB);
      this.#drawTable(table, centre);
    }
  }

  #drawTable(table: Turntable, centre: Vector3): void {
    const { radius, objId } = table;
    const { groundLevel } = this.#plan;
    const { wall, deck } = COLOURS[this.#lookOf(table)].turntable;
    this.#pits.place(new Matrix4().makeScale(radius, 1, radius).setPosition(centre), new Color(wall));
    const underside = centre.y - BED_DEPTH;
    // A plinth down to the ground would bury a lower deck.
    const foot = this.#plan.hasWayBelow(centre, 1.1 * radius + HALF_DECK, DECK_DEPTH)
      ? centre.y - DECK_DEPTH
      : groundLevel;
    const height = underside - foot;
    if (height > 0.05) {
      const plinth = new Matrix4().makeScale(radius, height, radius).setPosition(centre.x, foot, centre.z);
      this.#plinths.place(plinth, new Color(wall));
    }
    const matrix = standing(centre, this.#headings.get(objId) ?? 0);
    this.#arches.place(matrix);
    this.#bridges.place(matrix.scale(new Vector3(radius, 1, 1)), new Color(deck));
  }
}
