// Chooses what is named in a picture: wagons, spots, turnouts, and whoever is in the way.

import type { TrainPose } from "../motion/motion";
import { addScaled } from "../motion/vector";
import type { Edge, Track, TrainState } from "../protocol";
import type { Railway } from "../state/railway";
import { liveryOf, vehicleName } from "../state/vehicles";
import { INK, spotColour } from "./ink";
import { type Point, type Projection, placeOn } from "./surface";
import type { Tag } from "./tags";

/** How long a vehicle must be in the picture, in pixels, to show its number, where it is to go, and its name. */
const ROOM = { number: 30, destination: 80, name: 150 };

/** How a view pins tags to vehicles: how far above the rails, in metres, and in which rows. */
export interface Pinning {
  height: number;
  rows: number[];
}

/** The wagons on the switch list come first, and are named however small they are. */
export function vehicleTags(
  { trains, switchList, spots }: Railway,
  poses: ReadonlyMap<string, TrainPose>,
  view: Projection,
  { height, rows }: Pinning,
): { listed: Tag[]; others: Tag[] } {
  const jobs = new Map(switchList?.jobs.map((job) => [job.vehicle, job]));
  const [listed, others]: [Tag[], Tag[]] = [[], []];
  for (const [id, pose] of poses) {
    for (const [index, vehicle] of trains.get(id)?.vehicles.entries() ?? []) {
      const [job, body] = [jobs.get(vehicle.id), pose.vehicles[index]?.body];
      if (!body || !(job || vehicle.number || vehicle.name)) continue;
      const room = view.pixelsPerMetre(body[0]) * vehicle.length;
      const at = (job || room > ROOM.number) && view.project(addScaled(body[0], body[2], height));
      if (!at) continue;
      const text = vehicle.number && !(vehicle.name && room > ROOM.name) ? vehicle.number : vehicleName(vehicle);
      const tag = { at, text, colour: liveryOf(vehicle), rows };
      if (!job) {
        others.push(tag);
        continue;
      }
      const destination = room > ROOM.destination && spots.get(job.spot ?? "")?.name;
      const remark = job.done ? " ✓" : destination && ` → ${destination}`;
      listed.push({ ...tag, text: text + (remark || ""), outline: INK.text });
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
  return at ? [{ at, text: "In the way", colour: INK.knob, outline: INK.text, rows: [1.4, -2.4, 2.4] }] : [];
}

export function spotTags({ track, spots }: Railway, view: Projection): Tag[] {
  if (!track) return [];
  return [...spots.values()].flatMap(({ name, kind, edges }) => {
    const own = edges.flatMap((id) => edgesOf(track).get(id) ?? []);
    const [longest] = own.sort((one, other) => other.length - one.length);
    const at = longest && view.project(placeOn(longest, longest.length / 2).position);
    return at ? [{ at, text: name, colour: spotColour(kind), rows: [1.1, -1.1, 2.1, -2.1] }] : [];
  });
}

/** `knobs` says where each switch that may be named is drawn. */
export function turnoutTags(railway: Railway, knobs: (Point & { id: string })[]): Tag[] {
  return knobs.flatMap((at) => {
    const text = [railway.switchName(at.id), railway.locked.has(at.id) && "locked"].filter(Boolean).join(" · ");
    return text ? [{ at, text, colour: "#2b3d36", rows: [-1.1, 1.1] }] : [];
  });
}

const indexed = new WeakMap<Track, ReadonlyMap<string, Edge>>();

/** By objId. */
export function edgesOf(track: Track): ReadonlyMap<string, Edge> {
  const edges = indexed.get(track) ?? new Map(track.edges.map((edge) => [edge.objId, edge]));
  indexed.set(track, edges);
  return edges;
}
