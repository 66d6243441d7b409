// Roads as they are drawn: asphalt and its lines, on banks or on bridges. Every part belongs to one slab.

import { Color, DoubleSide, Matrix4, MeshLambertMaterial, Vector3 } from "three";
import { type Corners, type Slab, startLineOf } from "../../../geometry/slabs";
import { Layer } from "../kit/layer";
import type { Mapping, Ribbon } from "../kit/ribbon";
import { flecks } from "../kit/textures";
import { BANK, BANK_SPREAD } from "../track/bed";
import { pierModel, STONE } from "../track/piers";
import type { Alteration, Plan } from "../track/plan";
import { type Side, sidesOf, wayOf } from "./sides";

/** From a road's own height, at which the rails of a level crossing have their tops. */
const SURFACE = -0.04;
const PAINT = SURFACE + 0.012;
const DECK_DEPTH = 0.9;
const PARAPET = 0.35;
const HIGHEST_BANK = 4;
const PIER_SPACING = 18;
/** In metres: half a pier as it is modelled, a dash with its gap, and a square of the start line. */
const HALF_PIER = 2.45;
const DASH_PERIOD = 6;
const SQUARE = 0.7;
const MOST_SQUARES = 40;
/** Track further off than this makes no difference to a slab. */
const INFLUENCE = 22;

const ASPHALT = new Color(0x5c6068);
const WHITE = new Color(0xf4f4ee);
const BLACK = new Color(0x1d1f22);
const CONCRETE = new Color(0xcfcabd);

const raised = (point: Vector3, by: number) => point.clone().setY(point.y + by);

export class Roadwork extends Layer {
  readonly #surfaces = this.ribbon(
    new MeshLambertMaterial({ vertexColors: true, map: flecks(0.16, 1, 1), side: DoubleSide }),
  );
  readonly #paint = this.ribbon(
    new MeshLambertMaterial({ vertexColors: true, polygonOffset: true, polygonOffsetFactor: -1 }),
  );
  readonly #bridges = this.ribbon(new MeshLambertMaterial({ vertexColors: true }), { castsShadow: true });
  readonly #piers = this.batch(pierModel());
  /** Mapped from above, overlapping slabs have the same grain, and no seam shows. */
  readonly #fromAbove: Mapping = ({ x, z }) => [(x - this.anchor.x) / 9, (z - this.anchor.z) / 9];

  constructor(readonly plan: Plan) {
    super(plan.anchor);
    for (const slab of plan.paving.slabs) this.#lay(slab);
    for (const line of plan.paving.roads.map(startLineOf)) if (line) this.#chequer(line);
  }

  /** Lays the slabs near an edit of the track again. */
  follow({ gone, come }: Alteration): void {
    const near = [...gone, ...come].flatMap(({ from }) => this.plan.paving.near(from.position, INFLUENCE));
    for (const slab of new Set(near)) {
      this.release(slab);
      this.#lay(slab);
    }
  }

  #lay(slab: Slab): void {
    const rib = (lift: number, ...corners: number[][]) => corners.map((at) => raised(new Vector3(...at), lift));
    const [a, b, c, d] = slab.corners;
    this.#surfaces.sweep(slab, rib(SURFACE, a, b), rib(SURFACE, d, c), ASPHALT, this.#fromAbove);
    const sides = sidesOf(this.plan, slab);
    for (const side of sides) this.#mark(slab, side);
    if (this.#isBridged(slab, sides)) {
      this.#bridges.sweep(slab, rib(-DECK_DEPTH, b, a), rib(-DECK_DEPTH, c, d), CONCRETE);
      for (const side of sides) if (side.beyond === "verge") this.#parapet(slab, side);
      this.#support(slab);
    } else {
      for (const side of sides) this.#bank(slab, side);
    }
  }

  #mark(slab: Slab, side: Side): void {
    const stripe = (start: number, end: number, inner: number, outer: number) =>
      along(this.#paint, slab, WHITE, (share) => [inner, outer].map((out) => raised(side.at(share, out), PAINT)), [
        start,
        end,
      ]);
    if (side.beyond === "verge") stripe(0, 1, -0.4, -0.22);
    if (side.beyond !== "lane") return;
    const [low, high] = [Math.min(side.from, side.to), Math.max(side.from, side.to)];
    const period = Math.max(DASH_PERIOD, (high - low) / 4);
    for (let dash = Math.floor(low / period) * period; dash < high; dash += period) {
      const shares = [dash, dash + period / 2].map((lap) => (lap - side.from) / (side.to - side.from));
      const [start, end] = [Math.max(Math.min(...shares), 0), Math.min(Math.max(...shares), 1)];
      if (start < end) stripe(start, end, -0.08, 0.08);
    }
  }

  #heightOf({ y }: Vector3): number {
    return Math.max(0, y - this.plan.groundLevel);
  }

  /** It is too high for a bank, or a bank would bury track or another road. */
  #isBridged(slab: Slab, sides: Side[]): boolean {
    const middle = new Vector3(...slab.position);
    if (this.#heightOf(middle) > HIGHEST_BANK) return true;
    if (this.#heightOf(middle) < 2 * DECK_DEPTH) return false;
    const slopes = sides.map(({ at }) => at(0.5, (this.#heightOf(at(0.5)) * BANK_SPREAD) / 2));
    return [middle, ...slopes].some((point) => this.plan.hasWayBelow(point, 3, 1.5));
  }

  /** A high bank is walled in all round, which shows only where a bridge begins. */
  #bank(slab: Slab, { beyond, at }: Side): void {
    const grounded = (point: Vector3) => point.setY(this.plan.groundLevel - 0.05);
    const slope = (share: number) => [
      ...[0, 0.5].map((out) => raised(at(share, out), 2 * SURFACE)),
      grounded(at(share, 0.6 + this.#heightOf(at(share)) * BANK_SPREAD)),
    ];
    if (beyond === "verge") along(this.#surfaces, slab, BANK, slope, [0, 1], this.#fromAbove);
    if (this.#heightOf(at(0.5)) < 2 * DECK_DEPTH) return;
    along(this.#surfaces, slab, STONE, (share) => [raised(at(share), -0.3), grounded(at(share))]);
    for (const top of beyond === "verge" ? [slope(0), slope(1)] : []) {
      const [crest, base] = [top.map((point) => raised(point, -0.1)), top.map((point) => grounded(point.clone()))];
      this.#surfaces.sweep(slab, crest, base, STONE);
    }
  }

  #parapet(slab: Slab, { at }: Side): void {
    // biome-ignore format: a cross-section reads best on one line
    const section = [[0, SURFACE], [0, PARAPET], [0.35, PARAPET], [0.35, -0.4], [0, -DECK_DEPTH]] as const;
    along(this.#bridges, slab, CONCRETE, (share) => section.map(([out, up]) => raised(at(share, out), up)));
  }

  #support(slab: Slab): void {
    if (Math.floor(slab.from / PIER_SPACING) === Math.floor(slab.to / PIER_SPACING)) return;
    const [middle, way] = [new Vector3(...slab.position), wayOf(slab)];
    const width = new Vector3(...slab.corners[0]).distanceTo(new Vector3(...slab.corners[1]));
    const half = Math.min(0.35 * width, 2 * HALF_PIER);
    if (this.plan.hasWayBelow(middle, half + 2.5, 2.5)) return;
    const top = Math.min(middle.y - 0.7, ...slab.corners.map(([, y]) => y - 0.1));
    const matrix = new Matrix4()
      .makeRotationY(Math.atan2(-way.z, way.x))
      .scale(new Vector3(0.8, top - this.plan.groundLevel, half / HALF_PIER))
      .setPosition(middle.x, this.plan.groundLevel, middle.z);
    this.#piers.keep(slab, matrix, STONE);
  }

  #chequer(line: Corners): void {
    const [a, b, c, d] = line.map((corner) => raised(new Vector3(...corner), PAINT + 0.01)) as [
      Vector3,
      Vector3,
      Vector3,
      Vector3,
    ];
    const [columns, rows] = [Math.min(Math.ceil(a.distanceTo(b) / SQUARE), MOST_SQUARES), 3];
    const rib = (column: number, row: number) => {
      const [left, right] = [a.clone().lerp(d, row / rows), b.clone().lerp(c, row / rows)];
      return [column, column + 1].map((at) => left.clone().lerp(right, at / columns));
    };
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        this.#paint.sweep(line, rib(column, row), rib(column, row + 1), (row + column) % 2 ? BLACK : WHITE);
      }
    }
  }
}

/** Sweeps a rib, which runs outwards from the slab, along some of a side. */
function along(
  ribbon: Ribbon,
  slab: Slab,
  colour: Color,
  rib: (share: number) => Vector3[],
  [start, end]: [number, number] = [0, 1],
  mapping?: Mapping,
): void {
  ribbon.sweep(slab, rib(start), rib(end), colour, mapping);
}
