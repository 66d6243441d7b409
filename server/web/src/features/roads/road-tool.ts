// Drawing a road: each tap adds a point, and the road goes to the server whole.

import { around, edgeExtent, overlap, union, widened } from "../../geometry/extent";
import { between, type Placement } from "../../geometry/placement";
import { placeOn } from "../../geometry/track-places";
import { add, addScaled, normalize, subtract, type Vector } from "../../geometry/vector";
import type { Sketch, Tool } from "../../model/pointer";
import type { Railway } from "../../model/railway/railway";
import { nearName } from "../../model/words/places";
import type { Command, Road } from "../../protocol";
import { t } from "../../text/messages";
import { missOf } from "../../views/overlay/surface";

/** In metres. A tap this near to an earlier point means that point. */
const SNAP = 3;
const SAMPLES = 24;
/** In metres. Track that is higher above a road than this gets no level crossing. */
const LEVEL = 2.5;
/** In metres: the least radius that the server gives a turning circle. */
const TURNING_RADIUS = 13;

export type RoadChoice = Pick<Road, "objId" | "name" | "speedLimit"> & { width: number; twoWay: boolean };

/** `edit` resolves to whether it was accepted. After a refusal the points stay, to be mended. */
export function drawingRoad(railway: Railway, choice: RoadChoice, edit: (command: Command) => Promise<boolean>): Tool {
  const points: Vector[] = [];
  const least = choice.twoWay ? 2 : 3;
  const lay = () => edit({ type: "setRoad", road: { ...choice, points } });
  const back = async () => {
    points.pop();
    return false;
  };
  const [begun, ready] = [{ "option-last-point-off": back }, { "option-last-point-off": back, "option-lay-road": lay }];
  return {
    get prompt() {
      const under = trackAbove(railway, sketchOf(points, choice));
      if (under) return t("prompt-road-under", { place: nearName(railway, under) });
      return t(points.length === 0 ? "prompt-road-start" : "prompt-road-next");
    },
    get options() {
      return points.length >= least ? ready : points.length > 0 ? begun : undefined;
    },
    sketch: (next) => sketchOf(next && !points.includes(next) ? [...points, next] : points, choice),
    find(aim) {
      // A loop ends at its first point, and a road with two ends at its last.
      const ends = [points[0], points.at(-1)].flatMap((position) => (position ? [{ position }] : []));
      const met = aim.nearest(ends, SNAP)?.position;
      const finishes = points.length >= least && met === points.at(choice.twoWay ? -1 : 0);
      if (met) return { position: met, use: finishes ? lay : async () => false };
      const position = aim.ground();
      const use = async () => {
        if (position) points.push(position);
        return false;
      };
      return position && { position, use };
    },
  };
}

/** A place where raised track passes over a road. */
export function trackAbove({ track }: Pick<Railway, "track">, { bands }: Sketch): Vector | undefined {
  for (const { line, width } of bands) {
    const extent = widened(union(line.map((point) => around(point))), width);
    const stretches = line.slice(1).map((to, index) => [line[index] ?? to, to] as const);
    const flat = ([x = 0, , y = 0]: readonly number[]) => ({ x, y });
    for (const edge of track?.edges.filter((it) => overlap(edgeExtent(it), extent)) ?? []) {
      for (let ess = 0; ess <= edge.length; ess += width / 2) {
        const { position } = placeOn(edge, ess);
        const isOver = ([from, to]: readonly [Vector, Vector]) =>
          position[1] > from[1] + LEVEL && missOf(flat(from), flat(to), flat(position)) < width / 2;
        if (stretches.some(isOver)) return position;
      }
    }
  }
  return undefined;
}

/** By the server's rule: a cubic from each point to the next, which passes a point parallel to its two neighbours. */
function sketchOf(points: Vector[], { width, twoWay }: RoadChoice): Sketch {
  const isLoop = !twoWay && points.length > 2;
  const places = points.map((position, index): Placement => {
    const neighbour = (at: number) => (isLoop ? points.at(at % points.length) : points[at]) ?? position;
    const forward = normalize(subtract(neighbour(index + 1), neighbour(index - 1)), [1, 0, 0]);
    return { position, forward, up: [0, 1, 0] };
  });
  const shares = Array.from({ length: SAMPLES + 1 }, (_, index) => index / SAMPLES);
  const bands = places.slice(0, isLoop ? undefined : -1).map((from, index) => {
    const to = places[(index + 1) % places.length] ?? from;
    return { line: shares.map((share) => between(from, to, share).position), width };
  });
  const radius = Math.max(TURNING_RADIUS, width);
  const circle = ({ position, forward }: Placement, way: number) => {
    const centre = addScaled(position, forward, way * Math.sqrt((2 * radius) ** 2 - (radius + width / 4) ** 2));
    const rim = (angle: number) => add(centre, [radius * Math.cos(angle), 0, radius * Math.sin(angle)]);
    return { line: shares.map((share) => rim(2 * Math.PI * share)), width: width / 2 };
  };
  const [first, last] = [places[0], places.at(-1)];
  if (twoWay && first && last && first !== last) bands.push(circle(first, -1), circle(last, 1));
  return { points, bands };
}
