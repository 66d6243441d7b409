// All that lies round the track: the board, the countryside and members' scenery. The board grows and never shrinks.

import { Box3, Group, MathUtils, Vector3 } from "three";
import { hasDrawing } from "../../../geometry/drawing";
import type { Backdrop } from "../../../protocol";
import type { Segment } from "../track/line";
import type { Alteration, Plan } from "../track/plan";
import { Board } from "./board";
import { Countryside } from "./countryside";
import { Footprint } from "./footprint";
import { Scenery } from "./scenery";
import { Terrain } from "./terrain";

/** The radius of the meadow round the origin in which a new layout is built, and of the woods round that. */
const CLEARING = 100;
const WOODS = 132;
/** The least room between what is built and the board's edge. */
const MARGIN = 22;
/** A board that must grow takes this much more, so that it does not have to with every piece. */
const ROOM_TO_BUILD = 48;

export class Land extends Group {
  /** What the board covers. */
  readonly area: Box3;
  readonly #plan: Plan;
  readonly #clearing: number;
  readonly #drawing: Footprint | undefined;
  readonly #board = new Board();
  readonly #scenery: Scenery;
  readonly #countryside: Countryside;
  #terrain: Terrain;

  /** It takes over a `former` area, if it replaces another land. Under a plan's drawing it is level and dry. */
  constructor(plan: Plan, backdrop: Backdrop, hasClearing: boolean, former?: Box3) {
    super();
    this.#plan = plan;
    this.#clearing = hasClearing ? CLEARING : 0;
    this.#drawing = hasDrawing(backdrop) ? new Footprint(backdrop) : undefined;
    this.#scenery = new Scenery(plan);
    this.#countryside = new Countryside(plan, this.#scenery, this.#clearing, this.#drawing);
    this.add(this.#board, this.#scenery, this.#countryside);

    const built = this.#built(this.#scenery.follow().come);
    if (this.#drawing) built.union(this.#drawing.boundsAt(built.min.y));
    const { x, z } = built.getSize(new Vector3());
    this.area = former ?? built.clone().expandByScalar(MathUtils.clamp(0.075 * Math.max(x, z), MARGIN, 120));
    if (hasClearing) this.area.union(new Box3().expandByPoint(new Vector3()).expandByScalar(WOODS));
    this.#growTo(built);
    this.#terrain = this.#cover();
  }

  levelAt(x: number, z: number): number {
    return this.#terrain.levelAt(x, z);
  }

  follow({ gone, come }: Alteration): void {
    const scenery = this.#scenery.follow();
    const [lifted, laid] = [placesAlong(gone).concat(scenery.gone), placesAlong(come).concat(scenery.come)];
    if (this.#growTo(this.#built(scenery.come))) {
      this.#terrain = this.#cover();
    } else {
      const patch = this.#terrain.reshape(lifted, laid);
      if (patch) this.#board.reshape(this.#terrain, patch);
    }
    this.#countryside.tend(lifted.concat(laid));
  }

  #built(scenery: Vector3[]): Box3 {
    return scenery.reduce((bounds, place) => bounds.expandByPoint(place), this.#plan.bounds.clone());
  }

  /** Says whether the area had to grow. */
  #growTo(built: Box3): boolean {
    const { min, max } = built.clone().expandByScalar(MARGIN);
    const before = this.area.clone();
    for (const axis of ["x", "y", "z"] as const) {
      if (min[axis] < before.min[axis]) this.area.min[axis] = min[axis] - ROOM_TO_BUILD;
      if (max[axis] > before.max[axis]) this.area.max[axis] = max[axis] + ROOM_TO_BUILD;
    }
    return !this.area.equals(before);
  }

  #cover(): Terrain {
    const terrain = new Terrain(this.#plan, this.area, this.#clearing, this.#drawing !== undefined);
    terrain.reshape([], [...placesAlong(this.#plan.segments), ...this.#plan.paving.places, ...this.#scenery.places]);
    this.#board.cover(terrain);
    this.#countryside.cover(terrain);
    return terrain;
  }
}

function placesAlong(segments: Segment[]): Vector3[] {
  return segments.flatMap(({ from: { position: start }, to: { position: end } }) => [
    start,
    start.clone().lerp(end, 0.5),
    end,
  ]);
}
