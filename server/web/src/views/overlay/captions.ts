// Chooses what is named in a picture: wagons, spots, turnouts, and whoever is in the way.

import { bufferStops, edgesOf } from "../../geometry/track-index";
import { placeOn } from "../../geometry/track-places";
import { addScaled } from "../../geometry/vector";
import type { TrainPose } from "../../model/motion/motion";
import type { WorkMarks } from "../../model/operations/work-marks";
import { paintOf } from "../../model/railway/cars";
import type { Railway } from "../../model/railway/railway";
import type { Traffic } from "../../model/railway/traffic";
import { liveryOf } from "../../model/railway/vehicles";
import { turnoutName, vehicleName } from "../../model/words/names";
import { positionOfSpot } from "../../model/words/places";
import type { Spot, TrainState } from "../../protocol";
import { pieceOf } from "../../protocol/obj-id";
import { dotted, t } from "../../text/messages";
import { INK, spotColour } from "./ink";
import type { Point, Projection } from "./surface";
import type { Box, Tag } from "./tags";

/** How long a vehicle must be in the picture, in pixels, to show its number, where it is to go, and its name. */
const ROOM = { numberWhenShunting: 24, number: 55, destination: 80, name: 150 };

/** A spot that is shorter in the picture, in pixels, is not named. */
const LEAST_SPOT = 45;
/** In pixels a metre. From nearer, a location is not named. */
const LOCATION_SCALE = 1.5;

/** How a view pins tags to vehicles: how far above the rails, in metres, and in which rows. */
export interface Pinning {
  height: number;
  rows: number[];
}

/** The wagons that are to be moved come first, and are named however small they are. */
export function vehicleTags(
  { trains, spots }: Railway,
  jobs: WorkMarks["vehicles"],
  poses: ReadonlyMap<string, TrainPose>,
  view: Projection,
  { height, rows }: Pinning,
  isShunting: boolean,
): { listed: Tag[]; others: Tag[] } {
  const [listed, others]: [Tag[], Tag[]] = [[], []];
  for (const [id, pose] of poses) {
    for (const [index, vehicle] of trains.get(id)?.vehicles.entries() ?? []) {
      const [job, body] = [jobs.get(vehicle.id), pose.vehicles[index]?.body];
      if (!body || !(job || vehicle.number || vehicle.name)) continue;
      const room = view.pixelsPerMetre(body[0]) * vehicle.length;
      const at =
        (job || room > (isShunting ? ROOM.numberWhenShunting : ROOM.number)) &&
        view.project(addScaled(body[0], body[2], height));
      if (!at) continue;
      const text =
        vehicle.number && !((vehicle.name || vehicle.mark) && room > ROOM.name) ? vehicle.number : vehicleName(vehicle);
      const tag = { at, text, colour: liveryOf(vehicle), rows };
      if (!job) {
        others.push(tag);
        continue;
      }
      const destination = room > ROOM.destination && spots.get(job.spot ?? "")?.name;
      const remark = job.done ? " ✓" : destination && ` → ${destination}`;
      listed.push({ ...tag, text: text + (remark || ""), outline: INK.text, essential: true });
    }
  }
  return { listed, others };
}

/** Points out the train that fouls the picked one's way, which may be on quite another track. */
export function blockerTags(
  picked: TrainState | undefined,
  poses: ReadonlyMap<string, TrainPose>,
  view: Projection,
): Tag[] {
  const [blocked, own] = [picked?.blocked, poses.get(picked?.id ?? "")?.vehicles[0]];
  if (!own || (blocked?.obstacle !== "fouling" && blocked?.obstacle !== "crossing")) return [];
  const apart = ([x, , z]: number[]) => Math.hypot((x ?? 0) - own.body[0][0], (z ?? 0) - own.body[0][2]);
  const places = poses.get(blocked.by)?.vehicles.map(({ body }) => body[0]) ?? [];
  const [nearest] = places.sort((one, other) => apart(one) - apart(other));
  const at = nearest && view.project(nearest);
  return at ? [{ at, text: t("in-the-way"), colour: INK.knob, outline: INK.text, rows: [1.4, -2.4, 2.4] }] : [];
}

/** Where the vehicles are in the picture. */
export function vehicleBoxes(poses: ReadonlyMap<string, TrainPose>, view: Projection): Box[] {
  return [...poses.values()].flatMap(({ vehicles }) =>
    vehicles.flatMap(({ body: [middle, forward], length }) => {
      const [front, rear] = [0.5, -0.5].map((share) => view.project(addScaled(middle, forward, share * length)));
      if (!front || !rear) return [];
      const [width, height] = [Math.abs(front.x - rear.x), Math.abs(front.y - rear.y) + 8];
      return [{ x: (front.x + rear.x) / 2, y: (front.y + rear.y) / 2, width, height }];
    }),
  );
}

/** Beside its track a name could be taken for the next one's, so it goes beyond the buffer stop where it can. */
export function spotTags({ track, shows }: Railway, spots: Spot[], view: Projection, least = LEAST_SPOT): Tag[] {
  if (!track) return [];
  const stops = bufferStops(track);
  return spots.flatMap(({ name, kind, edges }): Tag[] => {
    const own = edges
      .flatMap((id) => edgesOf(track).get(id) ?? [])
      .filter(shows)
      .sort((one, other) => other.length - one.length);
    const middle = own[0] && placeOn(own[0], own[0].length / 2).position;
    const at = middle && view.project(middle);
    if (!at || view.pixelsPerMetre(middle) * own.reduce((sum, { length }) => sum + length, 0) < least) return [];
    const tag = { at, text: name, colour: spotColour(kind), rows: [0, 1.1, -1.1, 2.2, -2.2], shy: true };
    const stop = own.flatMap(({ nodeA, nodeB }) => stops.get(nodeA) ?? stops.get(nodeB) ?? [])[0];
    const end = stop && view.project(stop.position);
    return [end ? { ...tag, at: end, rows: [0, -1, 1], aside: Math.sign(end.x - at.x), fallback: tag } : tag];
  });
}

/** A location is named at its first spot, from too far off for the spot's own name. */
export function locationTags(railway: Railway, view: Projection): Tag[] {
  const tags = new Map<string, Tag | undefined>();
  for (const spot of railway.spots.values()) {
    const text = railway.operations.locations.get(spot.location ?? "")?.name;
    if (!text || tags.has(text)) continue;
    const position = positionOfSpot(railway, spot);
    const at = position && view.pixelsPerMetre(position) < LOCATION_SCALE && view.project(position);
    tags.set(text, at ? { at, text, colour: INK.text, rows: [-1.5, 1.5, -2.5, 2.5], shy: true } : undefined);
  }
  return [...tags.values()].filter((tag) => tag !== undefined);
}

/** Members' names over their cars. `pixelOf` says where each car that may be named is drawn. */
export function driverTags({ cars }: Traffic, pixelOf: (car: string) => Point | undefined): Tag[] {
  const tags: Tag[] = [];
  for (const car of cars.values()) {
    const at = car.driverName && pixelOf(car.id);
    if (at) tags.push({ at, text: car.driverName ?? "", colour: paintOf(car), rows: [-1.2, -2.2, 1.2] });
  }
  return tags;
}

/** `knobs` says where each switch that may be named is drawn. One that has only a number is named if it `matters`. */
export function turnoutTags(
  railway: Railway,
  knobs: (Point & { id: string })[],
  matters: (knob: { id: string }) => boolean,
): Tag[] {
  return knobs.flatMap((at) => {
    const isNamed = railway.pieceNames.has(pieceOf(at.id)) || matters(at);
    const text = dotted(isNamed && turnoutName(railway, at.id), railway.locked.has(at.id) && t("locked"));
    const tag = { at, text, colour: "#2b3d36", rows: [-1.1], shy: true };
    return text ? [{ ...tag, fallback: { ...tag, aside: -1, rows: [0, -0.7, 1.1] } }] : [];
  });
}
