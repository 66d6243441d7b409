// Woods and villages, which give way to whatever is built. The land is divided into plots, and what a plot bears
// depends only on where it is and on what is near, so an edit disturbs no tree but those in its way.

import { Color, MathUtils, Vector3 } from "three";
import { choose, hash, noise, randomStream } from "../../../geometry/noise";
import { Layer } from "../kit/layer";
import { SIDES, standing } from "../kit/model";
import type { Plan } from "../track/plan";
import type { Footprint } from "./footprint";
import { broadleaf, conifer, cottage, flowers } from "./models";
import type { Scenery } from "./scenery";
import type { Terrain } from "./terrain";

/** A plot's side, in metres. It bears one house, or up to four trees. */
const PLOT = 18;
/** About as many plots are planted at first. Building may add to them, up to `MOST_PLOTS`. */
const PLOTS = 900;
const MOST_PLOTS = 4 * PLOTS;
/** On a board of more plots, only those within `LINESIDE` of the track are planted, where they will be seen. */
const MOST_BOARD_PLOTS = 8 * PLOTS;
const LINESIDE = 45;
/**
 * From the centre line, which leaves room for levers, banks and a camera that follows a train. Members' own scenery
 * gets twice as much, so that it is not lost in a wood.
 */
const TREE_CLEARANCE = 11;
const HOUSE_CLEARANCE = 14;
const FLOWER_CLEARANCE = 5;

const LEAVES = [0x5da03c, 0x74b043, 0x4b8f3c, 0x8cba45, 0x5da03c, 0x69a840, 0xdba03a] as const;
const NEEDLES = [0x2f7046, 0x3a8050, 0x2a6444] as const;
const PETALS = [0xffffff, 0xffe14a, 0xffffff, 0xff9ec4] as const;
const WALLS = [0xf6ecd6, 0xf3d9a0, 0xeec0a8, 0xffffff, 0xcfe0e6] as const;

/** The middles of plots, by a name for each. */
type Plots = Map<string, Vector3>;

export class Countryside extends Layer {
  readonly #broadleaves = this.batch(broadleaf(), { surface: "faceted" });
  readonly #conifers = this.batch(conifer(), { surface: "faceted" });
  readonly #houses = this.batch(cottage());
  readonly #flowers = this.batch(flowers(), { castsShadow: false });
  readonly #planted = new Set<string>();
  #terrain: Terrain | undefined;
  /** The share of the plots that bear anything. */
  #share = 1;

  /** Only flowers grow within `clearing` of the origin. A plan with a `drawing` has its own buildings, and gets no others. */
  constructor(
    readonly plan: Plan,
    readonly scenery: Scenery,
    readonly clearing: number,
    readonly drawing: Footprint | undefined,
  ) {
    super(plan.anchor);
  }

  /** Plants a new terrain. Where that has only grown, the plots well inside the old one are left alone. */
  cover(terrain: Terrain): void {
    const old = this.#terrain;
    this.#terrain = terrain;
    const lineLength = this.plan.track.edges.reduce((sum, edge) => sum + edge.length, this.plan.paving.length);
    const area = isVast(terrain) ? 2 * LINESIDE * lineLength : terrain.width * terrain.depth;
    const wanted = Math.min(area, terrain.width * terrain.depth) / PLOT ** 2;
    const isCrowded = wanted * this.#share > MOST_PLOTS;
    if (!old || isCrowded) this.#share = Math.min(1, PLOTS / wanted);

    const hasOnlyGrown = !isCrowded && old?.cellX === terrain.cellX && old.cellZ === terrain.cellZ;
    const keeps = hasOnlyGrown && isVast(old) === isVast(terrain);
    if (keeps && isVast(terrain)) return;
    if (!keeps) for (const name of this.#planted) this.#fell(name);
    const { corner, width, depth } = terrain;
    const plots: Plots = new Map();
    if (isVast(terrain)) for (const place of this.#waysides()) this.#gather(plots, place, LINESIDE);
    else this.#gather(plots, new Vector3(width / 2, 0, depth / 2).add(corner), width / 2, depth / 2);
    for (const [name, middle] of plots) if (!(keeps && old.contains(middle, PLOT))) this.#plant(name, middle, terrain);
  }

  /** Plants again round the places where something has been built or lifted. */
  tend(places: Vector3[]): void {
    const terrain = this.#terrain;
    if (!terrain) return;
    const reach = Math.max(terrain.influence, LINESIDE + this.plan.longestSegment);
    const plots: Plots = new Map();
    const onePerPlot = new Map(places.map((at) => [`${Math.floor(at.x / PLOT)} ${Math.floor(at.z / PLOT)}`, at]));
    for (const place of onePerPlot.values()) this.#gather(plots, place, reach + PLOT);
    for (const [name, middle] of plots) this.#plant(name, middle, terrain);
  }

  #waysides(): Vector3[] {
    const { segments, paving } = this.plan;
    return [
      ...segments.map(({ from }) => from.position),
      ...paving.slabs.map(({ position }) => new Vector3(...position)),
    ];
  }

  #gather(plots: Plots, { x, z }: Vector3, reachX: number, reachZ = reachX): void {
    for (let column = Math.floor((x - reachX) / PLOT); column * PLOT <= x + reachX; column++) {
      for (let row = Math.floor((z - reachZ) / PLOT); row * PLOT <= z + reachZ; row++) {
        if (hash(column, row) >= this.#share) continue;
        plots.set(`${column} ${row}`, new Vector3((column + 0.5) * PLOT, 0, (row + 0.5) * PLOT));
      }
    }
  }

  #fell(name: string): void {
    this.release(name);
    this.#planted.delete(name);
  }

  /** Every chance is drawn before the ground is looked at, so that one tree's going does not change the next. */
  #plant(name: string, middle: Vector3, terrain: Terrain): void {
    this.#fell(name);
    if (isVast(terrain) && this.plan.isClear(middle, LINESIDE)) return;
    this.#planted.add(name);
    const random = randomStream(hash(middle.z, middle.x) * 2 ** 31);
    const field = ({ x, z }: Vector3, size: number, seed: number) => noise(x / size + seed, z / size);
    const about = (x: number, z: number, room: number) =>
      new Vector3(x + room * (random() - 0.5), 0, z + room * (random() - 0.5)).add(middle);

    if (middle.length() < this.clearing) {
      const spot = about(0, 0, PLOT);
      const [heading, colour] = [7 * random(), new Color(choose(PETALS, random()))];
      if (this.#settle(spot, FLOWER_CLEARANCE, 3, terrain)) this.#flowers.keep(name, standing(spot, heading), colour);
      return;
    }
    const isLowland = terrain.naturalHeight(middle.x, middle.z) < 5;
    if (!this.drawing && isLowland && field(middle, 110, 40) > 0.62 && random() < 0.6) {
      const spot = about(0, 0, 5);
      const [heading, size] = [Math.floor(random() * 2) * (Math.PI / 2) + 0.2 * random(), 0.9 + 0.25 * random()];
      const colour = new Color(choose(WALLS, random()));
      if (this.#settle(spot, HOUSE_CLEARANCE, 8, terrain))
        this.#houses.keep(name, standing(spot, heading, size), colour);
      return;
    }
    for (const [x, z] of SIDES.flatMap((x) => SIDES.map((z) => [(x * PLOT) / 4, (z * PLOT) / 4] as const))) {
      const spot = about(x, z, PLOT / 2);
      if (random() > 0.04 + 0.8 * MathUtils.smoothstep(field(spot, 55, 11), 0.45, 0.7)) continue;
      const evergreen = field(spot, 80, 23) + 0.4 * random() > 0.72;
      const colour = new Color(choose(evergreen ? NEEDLES : LEAVES, random()));
      const [heading, size] = [7 * random(), 0.75 + 0.6 * random()];
      if (!this.#settle(spot, TREE_CLEARANCE, 3, terrain)) continue;
      (evergreen ? this.#conifers : this.#broadleaves).keep(name, standing(spot, heading, size), colour);
    }
  }

  /** Puts a spot on the ground, and says whether it is dry, on the board and in nothing's way. */
  #settle(spot: Vector3, clearance: number, inset: number, terrain: Terrain): boolean {
    const { x, z } = spot;
    spot.y = terrain.levelAt(x, z);
    return (
      terrain.naturalHeight(x, z) > -0.3 &&
      terrain.contains(spot, inset) &&
      !this.scenery.isNear(spot, 2 * clearance) &&
      !this.drawing?.isNear(spot, clearance) &&
      this.plan.isClear(spot, clearance)
    );
  }
}

function isVast({ width, depth }: Terrain): boolean {
  return width * depth > MOST_BOARD_PLOTS * PLOT ** 2;
}
