// What is at one pixel of a view. It is judged on the screen, so that far things are as easy to hit as near ones.

import { slabsOf } from "../../geometry/slabs";
import { groundLevel } from "../../geometry/track-places";
import { addScaled } from "../../geometry/vector";
import type { TrainPose } from "../../model/motion/motion";
import type { Aim, Handhold } from "../../model/pointer";
import type { Railway } from "../../model/railway/railway";
import { distance, missOf, type Point, type Projection, trackUnder } from "./surface";

/** In metres: from the rails to the middle of a vehicle's side, and from there to its roof. */
const BODY = 2;
/** In metres: from the middle of a usual road to its edge. */
const HALF_ROAD = 3;

export interface Picture {
  railway: Railway;
  view: Projection;
  poses(): ReadonlyMap<string, TrainPose>;
}

/** `reach` is how far a tap may miss. Whatever is further off than `rival` is left to that rival. Both are in pixels. */
export function aimAt(picture: Picture, at: Point, reach: number, rival = Infinity): Aim {
  const { railway, view } = picture;
  const isContested = rival < reach;
  const aim: Aim = {
    track: (anyDistance) =>
      trackUnder(railway.track?.edges.filter(railway.shows) ?? [], view, at, anyDistance ? Infinity : reach),
    ground: (level = groundLevel(railway.track)) => (isContested ? undefined : view.groundUnder(at, level)),
    nearest(things, size = 0) {
      const misses = [...things].flatMap((thing) => {
        const pixel = view.project(thing.position);
        const miss = pixel ? distance(pixel, at) : Infinity;
        return miss < rival && miss < reach + size * view.pixelsPerMetre(thing.position) ? [{ thing, miss }] : [];
      });
      return misses.sort((one, other) => one.miss - other.miss)[0]?.thing;
    },
    road: () => aim.nearest(railway.traffic.roads.flatMap(slabsOf), HALF_ROAD),
    vehicle: () => vehicleUnder(picture, at, reach),
  };
  return aim;
}

function vehicleUnder({ railway, view, poses }: Picture, at: Point, reach: number): Handhold | undefined {
  let best: { train: string; index: number; miss: number } | undefined;
  for (const [train, { vehicles }] of poses()) {
    for (const [index, { body, length }] of vehicles.entries()) {
      const middle = addScaled(body[0], body[2], BODY);
      const [front, rear] = [0.5, -0.5].map((share) => view.project(addScaled(middle, body[1], share * length)));
      const miss = front && rear ? missOf(front, rear, at) - BODY * view.pixelsPerMetre(middle) : Infinity;
      if (miss < (best?.miss ?? reach)) best = { train, index, miss };
    }
  }
  if (!best) return undefined;
  const { train, index } = best;
  const locate = () => {
    const [pose, vehicle] = [poses().get(train)?.vehicles[index], railway.trains.get(train)?.vehicles[index]];
    return pose && vehicle && { pose, inverse: vehicle.inverse };
  };
  return { train, locate };
}
