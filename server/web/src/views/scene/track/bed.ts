// What the whole layout shows from any distance: ballast or planks, banks and bridge decks, and a painted picture of
// rails and sleepers. A texture stays calm where solid sleepers, smaller than a pixel, would shimmer.

import { Color, type Material, MeshLambertMaterial } from "three";
import { hashText } from "../../../geometry/noise";
import type { Look } from "../../../protocol";
import { Layer } from "../kit/layer";
import type { Outline } from "../kit/model";
import type { Mapping, Rib, Ribbon } from "../kit/ribbon";
import { flecks, paintTexture } from "../kit/textures";
import type { Segment, Station } from "./line";
import { BALLAST_TOP, COLOURS, HALF_GAUGE, HALF_PLANK, HALF_SLEEPER, type LookOf, liftOf } from "./looks";
import { BED_DEPTH, type Plan } from "./plan";

/** Over this range from the eye the painted track takes over from the solid. */
export const PAINT_FADES_IN = [55, 95] as const;
/** From the tops of the rails down to the underside of a bridge. */
export const DECK_DEPTH = 1.55;

const HIGHEST_BANK = 2.4;
export const BANK_SPREAD = 1.4;
export const BANK = new Color(0x86b255);
const DECK = new Color(0xd9cdb4);
const GIRDER = new Color(0xb8442f);

const mirrored = (left: Outline): Outline => [...left, ...left.map(([z, y]): [number, number] => [-z, y]).reverse()];

/** Cross-sections, clockwise as seen along the track. */
// biome-ignore format: a cross-section reads best on one line
const SECTIONS = {
  ballast: mirrored([[-2.35, -BED_DEPTH], [-1.65, BALLAST_TOP]]),
  plank: mirrored([[-HALF_PLANK, -BED_DEPTH], [-HALF_PLANK, -0.14], [0.12 - HALF_PLANK, -0.03]]),
  deck: mirrored([[-2.3, -0.9], [-2.65, -0.9], [-2.65, -0.62]]),
  girder: mirrored([[2.3, -0.9], [2.3, -DECK_DEPTH]]),
  toyGirder: mirrored([[HALF_PLANK, -BED_DEPTH], [HALF_PLANK - 0.3, -DECK_DEPTH]]),
};

/** Whether a segment is carried by a bridge: it is too high for a bank, or a bank would bury other track or a road. */
export function isBridged(plan: Plan, { from, to }: Segment): boolean {
  const middle = from.position.clone().lerp(to.position, 0.5);
  const height = middle.y - BED_DEPTH - plan.groundLevel;
  return height > HIGHEST_BANK || (height > 0.8 && plan.hasWayBelow(middle, 3.8 + height * BANK_SPREAD, 0.8));
}

export class Bed extends Layer {
  readonly #ballast = this.ribbon(new MeshLambertMaterial({ vertexColors: true, map: flecks(0.3, 1, 1) }));
  readonly #planks = this.ribbon(new MeshLambertMaterial({ vertexColors: true, map: flecks(0.1, 4, 64) }));
  readonly #bridges = this.ribbon(new MeshLambertMaterial({ vertexColors: true }), { castsShadow: true });
  readonly #paint = {
    wood: this.ribbon(paintMaterial("wood")),
    concrete: this.ribbon(paintMaterial("concrete")),
    toy: this.ribbon(paintMaterial("toy")),
  };
  /** Mapped from above, overlapping beds have the same gravel, and no seam shows. */
  readonly #fromAbove: Mapping = ({ x, z }) => [(x - this.anchor.x) / 7, (z - this.anchor.z) / 7];

  constructor(
    readonly plan: Plan,
    readonly lookOf: LookOf,
  ) {
    super(plan.anchor);
  }

  lay(segment: Segment): void {
    const { plan } = this;
    const { line, from, to } = segment;
    if (line.kind !== "plain") return;
    const look = this.lookOf(line.edge);
    if (look === "toy") layPlank(this.#planks, segment);
    else sweep(this.#ballast, segment, SECTIONS.ballast, new Color(COLOURS[look].bed), this.#fromAbove);
    layPaint(this.#paint[look], segment, look);

    if (isBridged(plan, segment)) {
      if (look !== "toy") sweep(this.#bridges, segment, SECTIONS.deck, DECK);
      sweep(this.#bridges, segment, look === "toy" ? SECTIONS.toyGirder : SECTIONS.girder, GIRDER);
    } else {
      const [start, end] = [bankRib(plan, from), bankRib(plan, to)];
      const isRaised = [...start, ...end].some(({ y }) => y > plan.groundLevel + 0.02);
      if (isRaised) this.#ballast.sweep(segment, start, end, BANK, this.#fromAbove);
    }
  }
}

function sweep(ribbon: Ribbon, segment: Segment, section: Outline, colour: Color, mapping?: Mapping, lift = 0) {
  ribbon.sweep(segment, segment.from.rib(section, lift), segment.to.rib(section, lift), colour, mapping);
}

function layPlank(ribbon: Ribbon, segment: Segment): void {
  const { line, from, to } = segment;
  const timber = new Color(COLOURS.toy.bed).multiplyScalar(0.86 + 0.14 * hashText(line.edge.piece));
  const alongGrain: Mapping = (_, end, index) => [(SECTIONS.plank[index]?.[0] ?? 0) / 4, (end ? to : from).ess / 40];
  sweep(ribbon, segment, SECTIONS.plank, timber, alongGrain, liftOf(line));
}

function layPaint(ribbon: Ribbon, segment: Segment, look: Look): void {
  const { line, from, to } = segment;
  const skipped = Math.floor(from.ess / line.sleeperPitch);
  const bySleeper: Mapping = (_, end, index) => [index, (end ? to : from).ess / line.sleeperPitch - skipped];
  const section = mirrored([[-HALF_SLEEPER, look === "toy" ? 0 : BALLAST_TOP + 0.02]]);
  sweep(ribbon, segment, section, new Color(), bySleeper);
}

/** Each side has its own height, so the outside of a banked curve gets a bank even on the level. */
function bankRib({ groundLevel }: Plan, station: Station): Rib {
  const shoulder = (side: number) => station.beside(side * 2.5, -BED_DEPTH);
  const foot = (side: number) => {
    const spread = 0.1 + Math.max(0, shoulder(side).y - groundLevel) * BANK_SPREAD;
    return shoulder(side)
      .addScaledVector(station.right, side * spread)
      .setY(groundLevel - 0.05);
  };
  return [foot(-1), shoulder(-1), shoulder(1), foot(1)];
}

/** One sleeper with its rails, or a toy's two grooves. */
function paintMaterial(look: Look): Material {
  const [width, height] = [128, 16];
  const map = paintTexture(width, height, (pen) => {
    const stripes = (style: string, breadth: number) => {
      const scale = width / (2 * HALF_SLEEPER);
      pen.fillStyle = style;
      for (const rail of [-HALF_GAUGE, HALF_GAUGE]) {
        pen.fillRect(width / 2 + (rail - breadth / 2) * scale, 0, breadth * scale, height);
      }
    };
    const sleeper = new Color(COLOURS[look].sleeper).getStyle();
    if (look === "toy") {
      stripes("#8a5c30", 0.46);
      stripes(sleeper, 0.34);
    } else {
      pen.fillStyle = sleeper;
      pen.fillRect(0, 4, width, 8);
      stripes("#3a3330", 0.24);
    }
  });
  const material = new MeshLambertMaterial({ map, transparent: true, depthWrite: false });
  Object.assign(material, { polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -2 });
  if (look !== "toy") {
    material.onBeforeCompile = (shader) => {
      const [near, far] = PAINT_FADES_IN.map((distance) => distance.toFixed(1));
      const fade = `diffuseColor.a *= smoothstep(${near}, ${far}, length(vViewPosition));`;
      shader.fragmentShader = shader.fragmentShader.replace("#include <alphamap_fragment>", fade);
    };
  }
  return material;
}
