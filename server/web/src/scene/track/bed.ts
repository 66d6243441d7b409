// What the whole layout shows from any distance: ballast or planks, banks and bridge decks, and a painted picture of
// rails and sleepers. A texture stays calm where solid sleepers, smaller than a pixel, would shimmer.

import { Color, Group, type Material, MeshLambertMaterial } from "three";
import type { Look } from "../../protocol";
import type { Outline } from "../kit/model";
import { hashText } from "../kit/noise";
import { flecks, paintTexture } from "../kit/textures";
import type { Station } from "./line";
import { BALLAST_TOP, COLOURS, HALF_GAUGE, HALF_PLANK, HALF_SLEEPER, type LookOf, liftOf } from "./looks";
import { BED_DEPTH, type Plan, type Segment } from "./plan";
import { type Mapping, Ribbon } from "./ribbon";

/** Over this range from the eye the painted track takes over from the solid. */
export const PAINT_FADES_IN = [55, 95] as const;
/** From the tops of the rails down to the underside of a bridge. */
export const DECK_DEPTH = 1.55;

const HIGHEST_BANK = 2.4;
const BANK_SPREAD = 1.4;
const BANK = new Color(0x86b255);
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

/** Whether a segment is carried by a bridge: it is too high for a bank, or a bank would bury other track. */
export function isBridged(plan: Plan, { from, to }: Segment): boolean {
  const middle = from.position.clone().lerp(to.position, 0.5);
  const height = middle.y - BED_DEPTH - plan.groundLevel;
  return height > HIGHEST_BANK || (height > 0.8 && plan.hasTrackBelow(middle, 3.8 + height * BANK_SPREAD, 0.8));
}

export function buildBed(plan: Plan, lookOf: LookOf): Group {
  const ribbon = () => new Ribbon(plan.centre);
  const [ballast, planks, bridges] = [ribbon(), ribbon(), ribbon()];
  const paint = { wood: ribbon(), concrete: ribbon(), toy: ribbon() };
  // Mapped from above, overlapping beds have the same gravel, and no seam shows.
  const fromAbove: Mapping = ({ x, z }) => [(x - plan.centre.x) / 7, (z - plan.centre.z) / 7];

  for (const segment of plan.segments) {
    const look = lookOf(segment.line);
    if (look === "toy") layPlank(planks, segment);
    else sweep(ballast, segment, SECTIONS.ballast, new Color(COLOURS[look].bed), fromAbove);
    layPaint(paint[look], segment, look);

    if (isBridged(plan, segment)) {
      if (look !== "toy") sweep(bridges, segment, SECTIONS.deck, DECK, fromAbove);
      sweep(bridges, segment, look === "toy" ? SECTIONS.toyGirder : SECTIONS.girder, GIRDER, fromAbove);
    } else if (Math.max(segment.from.position.y, segment.to.position.y) > plan.bounds.min.y + 0.02) {
      ballast.sweep(bankRib(plan, segment.from), bankRib(plan, segment.to), BANK, fromAbove);
    }
  }

  const bridgeMesh = bridges.build(new MeshLambertMaterial({ vertexColors: true }));
  bridgeMesh.castShadow = true;
  return new Group().add(
    ballast.build(new MeshLambertMaterial({ vertexColors: true, map: flecks(0.3, 1, 1) })),
    planks.build(new MeshLambertMaterial({ vertexColors: true, map: flecks(0.1, 4, 64) })),
    bridgeMesh,
    ...(["wood", "concrete", "toy"] as const).map((look) => paint[look].build(paintMaterial(look))),
  );
}

function sweep(ribbon: Ribbon, { from, to }: Segment, section: Outline, colour: Color, mapping: Mapping, lift = 0) {
  const rib = (station: Station) => section.map(([right, up]) => station.beside(right, up + lift));
  ribbon.sweep(rib(from), rib(to), colour, mapping);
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

function bankRib(plan: Plan, station: Station) {
  const foot = 2.6 + (station.position.y - BED_DEPTH - plan.groundLevel) * BANK_SPREAD;
  const ground = (right: number) => station.beside(right).setY(plan.groundLevel - 0.05);
  return [ground(-foot), station.beside(-2.5, -BED_DEPTH), station.beside(2.5, -BED_DEPTH), ground(foot)];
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
