// From axles to bogies and bodies, by the same rule as the server's: a body lies on the line through its outer supports.

import { fromTransformation, type Placement, placement, toTransformation } from "../../geometry/placement";
import { add, addScaled, dot, mix, normalize, subtract } from "../../geometry/vector";
import type { Transformation, VehicleState } from "../../protocol";
import type { Snapshot } from "./timeline";

/** Every transformation faces the vehicle's own front. Lists run from the train's front. */
export interface VehiclePose {
  /** At its middle, at the height of the rails. */
  body: Transformation;
  /** How far a path turns the body on its wheels, about `body`'s up; positive is to the left. */
  turn: number;
  length: number;
  bogies: { pivot: Transformation; wheelbase: number }[];
  axles: Transformation[];
  /** Metres run towards its own front. */
  rolled: number;
  /** Of the track under it, in 1/m; positive when the centre of the curve is on its right. */
  curvature: number;
}

export interface TrainPose {
  speed: number;
  vehicles: VehiclePose[];
}

/** An axle, or a rigid frame on two supports. It faces the train's front. */
interface Support extends Placement {
  /** From the vehicle's middle towards the train's front. */
  ahead: number;
}

function aheadOfMiddle(vehicle: VehicleState, offset: number): number {
  return (vehicle.length / 2 - offset) * (vehicle.inverse ? -1 : 1);
}

/** Turns a frame's axles to face the train's front, however they and their vehicles were put in. */
export function alignAxles(vehicles: VehicleState[], axles: Transformation[]): Placement[] {
  const turned = vehicles.flatMap(({ wheelsets, inverse }) => wheelsets.map((set) => !!set.inverse !== inverse));
  return axles.map((axle, index) => fromTransformation(axle, turned[index] ?? false));
}

/** Axles in a straight line under each body, which serve until the first frame. */
export function axlesUnderBodies(vehicles: VehicleState[]): Placement[] {
  return vehicles.flatMap((vehicle) => {
    const body = fromTransformation(vehicle.transformation, vehicle.inverse);
    return vehicle.wheelsets.map(({ offset }) => ({
      ...body,
      position: addScaled(body.position, body.forward, aheadOfMiddle(vehicle, offset)),
    }));
  });
}

/** `before` is how far each vehicle had rolled, towards its own front, when its train had not yet. */
export function poseVehicles(
  vehicles: VehicleState[],
  { axles, turns, rolled }: Snapshot,
  before: number[],
): VehiclePose[] {
  let next = 0;
  return vehicles.map((vehicle, index) => {
    const own = axles.slice(next, next + vehicle.wheelsets.length);
    next += own.length;
    return poseVehicle(vehicle, own, (vehicle.inverse ? -rolled : rolled) + (before[index] ?? 0), turns[index] ?? 0);
  });
}

function poseVehicle(vehicle: VehicleState, axles: Placement[], rolled: number, turn: number): VehiclePose {
  const { inverse, length } = vehicle;
  const groups = groupByBogie(vehicle, axles);
  const [front, rear] = [groups[0], groups.at(-1)];
  let body = vehicle.transformation;
  let curvature = 0;
  if (front && rear) {
    const frame = span(span(front.first, front.last), span(rear.first, rear.last));
    body = toTransformation({ ...frame, position: addScaled(frame.position, frame.forward, -frame.ahead) }, inverse);
    const wheelbase = front.first.ahead - rear.last.ahead;
    if (wheelbase > 0) curvature = dot(subtract(front.first.forward, rear.last.forward), body[3]) / wheelbase;
  }
  const bogies = groups
    .filter(({ bogie }) => bogie !== undefined)
    .map(({ first, last }) => ({
      pivot: toTransformation(span(first, last), inverse),
      wheelbase: first.ahead - last.ahead,
    }));
  return {
    body,
    turn,
    length,
    bogies,
    axles: axles.map((axle) => toTransformation(axle, inverse)),
    rolled,
    curvature,
  };
}

/** The outer axles of each bogie. An axle without one is a group by itself. */
function groupByBogie(vehicle: VehicleState, axles: Placement[]) {
  const groups: { bogie: number | undefined; first: Support; last: Support }[] = [];
  vehicle.wheelsets.forEach((wheelset, index) => {
    const axle = axles[index];
    if (!axle) return;
    const support = { ...axle, ahead: aheadOfMiddle(vehicle, wheelset.offset) };
    const [bogie, group] = [wheelset.bogie ?? undefined, groups.at(-1)];
    if (bogie !== undefined && group?.bogie === bogie) group.last = support;
    else groups.push({ bogie, first: support, last: support });
  });
  return groups;
}

/** Midway on the line through two supports. Two in one place give no line, and the front one's direction serves. */
function span(front: Support, rear: Support): Support {
  const forward = normalize(subtract(front.position, rear.position), front.forward);
  const middle = placement(mix(front.position, rear.position, 0.5), forward, add(front.up, rear.up));
  return { ...middle, ahead: (front.ahead + rear.ahead) / 2 };
}
