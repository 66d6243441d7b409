// What a pointer is on. It is judged on the screen, so that a far lever is as easy to hit as a near one.

import { MathUtils, type Vector2, Vector3 } from "three";
import type { DrawnCar } from "../roads/cars";
import type { Handle } from "../track/switches";
import type { Actor } from "../trains/actor";
import type { Lens } from "./lens";

export interface Pick {
  kind: "switch" | "train" | "car";
  id: string;
}

/** The nearest thing within `slack` pixels. */
export function pick(
  lens: Lens,
  pixel: Vector2,
  slack: number,
  levers: Iterable<[string, Handle]>,
  trains: ReadonlyMap<string, Actor>,
  roadCars: ReadonlyMap<string, DrawnCar>,
): Pick | undefined {
  let best: Pick | undefined;
  let least = Number.POSITIVE_INFINITY;
  const consider = (candidate: Pick, from: Vector3, to: Vector3, thickness: number, handicap: number) => {
    const [start, end] = [lens.project(from), lens.project(to)];
    if (!start || !end) return;
    const along = end.sub(start);
    const share = MathUtils.clamp(pixel.clone().sub(start).dot(along) / (along.lengthSq() || 1), 0, 1);
    const miss = start.addScaledVector(along, share).distanceTo(pixel);
    if (miss > slack + thickness / lens.metresPerPixel(from) || miss + handicap >= least) return;
    [best, least] = [candidate, miss + handicap];
  };
  for (const [id, { foot, knob }] of levers) consider({ kind: "switch", id }, foot, knob, 0.5, 0);
  for (const [id, { cars }] of trains) {
    for (const { design, matrix } of cars) {
      const end = (way: number) => new Vector3(way * design.length * 0.45, 2.2, 0).applyMatrix4(matrix);
      // A train is the larger target, so a lever wins a close call.
      consider({ kind: "train", id }, end(1), end(-1), 1.6, 4);
    }
  }
  for (const [id, { car, pose, centre }] of roadCars) {
    const end = (way: number) => new Vector3(...pose.body[1]).multiplyScalar(way * car.length * 0.4).add(centre);
    consider({ kind: "car", id }, end(1), end(-1), car.width / 2, 4);
  }
  return best;
}
