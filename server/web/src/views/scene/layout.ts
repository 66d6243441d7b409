// Everything that is built from one layout's track and roads, kept up with their edits.

import { Group, type Vector3 } from "three";
import { hasDrawing } from "../../geometry/drawing";
import { edgesOf } from "../../geometry/track-index";
import type { Railway } from "../../model/railway/railway";
import type { Backdrop, Edge, Track } from "../../protocol";
import { discard } from "./kit/discard";
import { Drawing } from "./land/drawing";
import { Land } from "./land/land";
import { distanceToSlab, SAME_LEVEL } from "./paving";
import { Roadwork } from "./roads/roadwork";
import { BANK_SPREAD } from "./track/bed";
import { distanceInPlan, Plan } from "./track/plan";
import { Trackwork } from "./track/trackwork";

/** A layout that is no further than this from the origin, and has no spots or drawing, is taken for one just begun. */
const JUST_BEGUN = 160;
/** In metres: how far from a road or a track a car is still on its verge, and on its bank. */
const VERGE = 1.5;
const BANKSIDE = 7;

export class Layout extends Group {
  plan: Plan;
  land: Land;
  trackwork: Trackwork;
  #roadwork: Roadwork;
  #backdrop: Backdrop;
  #drawing: Drawing | undefined;
  readonly #railway: Railway;
  readonly #hasClearing: boolean;

  constructor(track: Track, railway: Railway) {
    super();
    this.#railway = railway;
    this.plan = new Plan(track, railway.traffic.roads);
    this.#backdrop = railway.backdrop;
    const { min, max } = this.plan.bounds;
    this.#hasClearing =
      railway.spots.size === 0 && !hasDrawing(this.#backdrop) && Math.max(-min.x, -min.z, max.x, max.z) < JUST_BEGUN;
    this.land = new Land(this.plan, this.#backdrop, this.#hasClearing);
    this.trackwork = new Trackwork(this.plan, railway);
    this.#roadwork = new Roadwork(this.plan);
    this.add(this.land, this.trackwork, this.#roadwork);
    this.#draw();
  }

  /** Whether a track that has been fetched is this layout's, after a reconnect or a large edit, and not another's. */
  resembles(track: Track): boolean {
    const start = (edge: Edge | undefined) => edge?.geometry?.trackCoordinates[0]?.join();
    const known = edgesOf(this.plan.track);
    const shared = track.edges.filter((edge) => start(edge) === start(known.get(edge.objId)));
    return 2 * shared.length >= Math.min(track.edges.length, Math.max(known.size, 1));
  }

  follow(track: Track): void {
    const { roads } = this.#railway.traffic;
    const alteration = this.plan.follow(track);
    if (!this.plan.isOutgrown && this.#backdrop === this.#railway.backdrop && this.plan.paving.roads === roads) {
      this.land.follow(alteration);
      this.trackwork.follow(alteration);
      this.#roadwork.follow(alteration);
      return;
    }
    for (const part of [this.land, this.trackwork, this.#roadwork]) discard(part);
    this.plan = new Plan(track, roads);
    this.#backdrop = this.#railway.backdrop;
    const { area } = this.land;
    this.land = new Land(
      this.plan,
      this.#backdrop,
      this.#hasClearing,
      area.intersectsBox(this.plan.bounds) ? area : undefined,
    );
    this.trackwork = new Trackwork(this.plan, this.#railway);
    this.#roadwork = new Roadwork(this.plan);
    this.add(this.land, this.trackwork, this.#roadwork);
    this.#draw();
  }

  /** How high a car at that place is to be drawn: where it is, or down the bank and on the land once it is off the road. */
  footingAt(place: Vector3): number {
    const { plan } = this;
    const slabs = plan.paving.beside(place, BANKSIDE).map((slab) => distanceToSlab(place, slab));
    const rails = plan.near(place, BANKSIDE).filter(({ from }) => Math.abs(from.position.y - place.y) < SAME_LEVEL);
    const away = Math.min(...slabs, ...rails.map((segment) => distanceInPlan(place, segment)));
    if (away < VERGE) return place.y;
    return Math.max(this.land.levelAt(place.x, place.z), place.y - (away - VERGE) / BANK_SPREAD);
  }

  /** The land stays as it is, so no tree grows where a hidden layer's trains run. */
  matchLayers(): void {
    this.trackwork.matchLayers();
    this.#draw();
  }

  #draw(): void {
    if (this.#drawing) discard(this.#drawing);
    this.#drawing = new Drawing(this.#backdrop, this.#railway.shows, this.plan);
    this.add(this.#drawing);
  }
}
