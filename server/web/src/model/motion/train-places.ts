// Which track each train stands on, from its pose. So it is as true of the past as of the present.

import { findTrack } from "../../geometry/track-finder";
import { distanceAlong, type Heading, startOf, turned, walk } from "../../geometry/track-walk";
import { negate } from "../../geometry/vector";
import type { Edge, RoutePart, Track, TrainState } from "../../protocol";
import type { Railway } from "../railway/railway";
import { isOpen } from "../railway/switch-states";
import type { TrainPose } from "./pose";

/** In metres, for `findTrack`. No axle is on a closed edge, and few are far from where they last were. */
const HANDICAP = { closed: 1, elsewhere: 0.3 };
/** In metres: how far beyond its last place a train is looked for first. */
const LOOK_AHEAD = 60;
/** In metres: a reservation begins at a buffer, which may be just over a joint from where the page has it. */
const BEYOND_BUFFER = 1;

export interface TrainPlace {
  /** From its front to its rear. */
  parts: RoutePart[];
  /** Each faces away from the train. */
  front: Heading;
  rear: Heading;
  /** Whether its rear leads, or did when it last moved. Undefined until it has been seen to move. */
  isBacking: boolean | undefined;
}

const known = new WeakMap<TrainState, { pose: TrainPose; track: Track; place: TrainPlace | undefined }>();

/** It stays the same object for as long as the train stands. */
export function placeOfTrain(railway: Railway, train: TrainState, pose: TrainPose | undefined): TrainPlace | undefined {
  const [{ track }, last] = [railway, known.get(train)];
  if (!track || !pose) return undefined;
  if (last?.pose === pose && last.track === track) return last.place;
  const place = locate(railway, track, train, pose, last?.place);
  known.set(train, { pose, track, place });
  return place;
}

function locate(railway: Railway, track: Track, train: TrainState, pose: TrainPose, last: TrainPlace | undefined) {
  const [vehicle, axle] = [train.vehicles[0], pose.vehicles[0]?.axles[0]];
  if (!vehicle || !axle) return undefined;
  const open = (edge: Edge) => isOpen(railway, edge);
  const onward = (heading: Heading, metres: number) => walk(track, heading, metres, open);
  const near = last
    ? [...last.parts, ...onward(last.front, LOOK_AHEAD).parts].map(({ edge }) => edge)
    : (vehicle.axles ?? []).map(({ parentEdge }) => parentEdge);
  const handicap = (edge: Edge) =>
    (open(edge) ? 0 : HANDICAP.closed) + (near.includes(edge.objId) ? 0 : HANDICAP.elsewhere);
  const found = findTrack(track, axle[0], vehicle.inverse ? negate(axle[1]) : axle[1], handicap);
  if (!found) return undefined;

  const offset = vehicle.wheelsets[0]?.offset ?? 0;
  const overhang = vehicle.inverse ? vehicle.length - offset : offset;
  const length = train.vehicles.reduce((sum, { length }) => sum + length, 0);
  const [ahead, behind] = [onward(found, overhang), onward(turned(found), length - overhang)];
  const nose = ahead.parts.map(({ edge, from, to }) => ({ edge, from: to, to: from })).reverse();
  const isBacking = pose.speed === 0 ? last?.isBacking : pose.speed < 0;
  return { parts: [...nose, ...behind.parts], front: ahead.end, rear: behind.end, isBacking };
}

/**
 * The end that leads, if that is known. A train that drives itself may set off either way, so while it stands only
 * the track that it has reserved tells.
 */
export function leadingEnd(
  railway: Railway,
  train: TrainState,
  place: TrainPlace,
  reserved: RoutePart[] = [],
): Heading | undefined {
  const [{ track }, { front, rear, isBacking }] = [railway, place];
  if (train.speed !== 0 || !train.autopilot) return isBacking === undefined ? undefined : isBacking ? rear : front;
  if (!track) return undefined;
  const headings = (parts: RoutePart[]) => parts.filter(({ from, to }) => from !== to).map(startOf);
  const exits = [front, rear].flatMap((end) => {
    const { parts } = walk(track, end, BEYOND_BUFFER, (edge) => isOpen(railway, edge));
    return [end, ...headings(parts)].map((heading) => ({ ...heading, end }));
  });
  for (const { edge, isAtoB } of headings(reserved)) {
    const exit = exits.find((it) => it.edge === edge && it.isAtoB === isAtoB);
    if (exit) return exit.end;
  }
  return undefined;
}

/** From whichever end of the train is nearer to a place that it is to reach facing that way. */
export function distanceTo(track: Track, { front, rear }: TrainPlace, goal: Heading): number | undefined {
  const distances = [front, rear].flatMap((end) => distanceAlong(track, end, goal) ?? []);
  return distances.length > 0 ? Math.min(...distances) : undefined;
}
