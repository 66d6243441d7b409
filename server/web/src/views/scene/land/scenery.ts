// The trees, houses and platforms that members have put down.

import { Color, Vector3 } from "three";
import { choose, hashText } from "../../../geometry/noise";
import { difference } from "../../../geometry/track-index";
import type { Scenery as Item } from "../../../protocol";
import { Grid } from "../kit/grid";
import { Layer } from "../kit/layer";
import { standing } from "../kit/model";
import type { Plan } from "../track/plan";
import { platform, platformWall, toyHouse, toyTree } from "./models";

const LEAVES = [0x2fb344, 0x1f9e4a, 0x52c234] as const;
const ROOFS = [0x2f7de0, 0xe8352a, 0xffb81e, 0x9a55d8] as const;
const SHELTER = new Color(0x1f8a70);
/** From the rails up to the underside of a platform's top. */
const PLATFORM_WALL = 0.8;

export class Scenery extends Layer {
  readonly #trees = this.batch(toyTree(), { surface: "gloss" });
  readonly #houses = this.batch(toyHouse());
  readonly #platforms = this.batch(platform());
  readonly #walls = this.batch(platformWall());
  readonly #places = new Map<Item, Vector3>();
  readonly #grid = new Grid<Vector3>(32, (place) => place);
  #items: Item[] | undefined;

  constructor(readonly plan: Plan) {
    super(plan.anchor);
  }

  get places(): Iterable<Vector3> {
    return this.#places.values();
  }

  isNear(point: Vector3, radius: number): boolean {
    return this.#grid.within(point, radius).length > 0;
  }

  /** Takes up the scenery of the plan's track. Returns where any has come or gone. */
  follow(): { gone: Vector3[]; come: Vector3[] } {
    const { scenery } = this.plan.track;
    const { gone, come } = difference(this.#items, scenery);
    this.#items = scenery;
    return { gone: gone.flatMap((item) => this.#lift(item) ?? []), come: come.map((item) => this.#put(item)) };
  }

  #lift(item: Item): Vector3 | undefined {
    const place = this.#places.get(item);
    if (place) this.#grid.delete(place);
    this.#places.delete(item);
    this.release(item);
    return place;
  }

  /** Everything stands on the ground. Only a platform has to be as high as it says, for the rails beside it. */
  #put(item: Item): Vector3 {
    const { id, kind, position, heading } = item;
    const given = new Vector3(...position);
    const place = given.clone().setY(this.plan.groundLevel);
    const matrix = standing(place, heading);
    if (kind === "tree") this.#trees.keep(item, matrix, new Color(choose(LEAVES, hashText(id))));
    if (kind === "house") this.#houses.keep(item, matrix, new Color(choose(ROOFS, hashText(id))));
    if (kind === "platform") {
      given.y = Math.max(given.y, place.y);
      this.#platforms.keep(item, standing(given, heading), SHELTER);
      this.#walls.keep(item, matrix.scale(new Vector3(1, given.y + PLATFORM_WALL - place.y, 1)));
    }
    this.#places.set(item, place);
    this.#grid.add(place);
    return place;
  }
}
