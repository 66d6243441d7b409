// Cars between frames: where each body is, how far it steers, and how far each of its wheels has turned.

import { fromTransformation, type Placement, placement, toTransformation } from "../../geometry/placement";
import { dot, mix, normalize, subtract } from "../../geometry/vector";
import type { CarState, Mover, Transformation } from "../../protocol";
import { type Snapshot, type Stance, Timeline } from "./timeline";

/** Front left, front right, rear left, rear right. */
export type Wheels = [number, number, number, number];

export interface CarPose {
  /** On the ground, midway between its axles. */
  body: Transformation;
  /** The angle of the inner front wheel; positive steers right. */
  theta: number;
  /** How far each has turned, in radians. */
  spins: Wheels;
}

type Chassis = Pick<CarState, "wheelbase" | "trackWidth">;

interface Runner {
  car: CarState;
  timeline: Timeline;
  posed?: Snapshot;
}

/**
 * Ackermann steering: all four wheels circle one point on the line of the rear axle. Gives each wheel's angle to the
 * right, and how far it runs for each metre that the middle of that axle does.
 */
export function wheelPaths({ wheelbase, trackWidth }: Chassis, theta: number): { angles: Wheels; runs: Wheels } {
  // Radii are in those of the inner rear wheel, which keeps them finite on a straight.
  const ahead = Math.tan(theta);
  const outer = 1 + (Math.abs(ahead) * trackWidth) / wheelbase;
  const [left, right] = theta > 0 ? [outer, 1] : [1, outer];
  const middle = (1 + outer) / 2;
  return {
    angles: [Math.atan(ahead / left), Math.atan(ahead / right), 0, 0],
    runs: [Math.hypot(left, ahead) / middle, Math.hypot(right, ahead) / middle, left / middle, right / middle],
  };
}

export class CarMotion {
  /** By car id. A pose stays the same object for as long as its car stands. */
  readonly poses = new Map<string, CarPose>();
  readonly #byHandle = new Map<number, Runner>();
  readonly #byId = new Map<string, Runner>();

  /** Whether frames are waiting to be shown. */
  get hasMore(): boolean {
    for (const { timeline } of this.#byId.values()) if (timeline.hasMore) return true;
    return false;
  }

  get allStand(): boolean {
    for (const { timeline } of this.#byId.values()) if (timeline.hasMore || timeline.newest.speed !== 0) return false;
    return true;
  }

  restart(cars: Iterable<CarState>, tickRate: number): void {
    for (const id of this.#byId.keys()) this.remove(id);
    for (const car of cars) this.put(car, tickRate);
  }

  /** Those that it has already run on. */
  match(cars: ReadonlyMap<string, CarState>, tickRate: number): void {
    for (const id of this.#byId.keys()) if (!cars.has(id)) this.remove(id);
    for (const car of cars.values()) this.put(car, tickRate);
  }

  /** A car that keeps its handle runs on. With a new one it has been moved, and appears there. */
  put(car: CarState, tickRate: number): void {
    const known = this.#byHandle.get(car.handle);
    if (known) {
      known.car = car;
      return;
    }
    this.remove(car.id);
    const runner = { car, timeline: new Timeline(stanceOf(car.axles), tickRate) };
    this.#byHandle.set(car.handle, runner);
    this.#byId.set(car.id, runner);
  }

  remove(id: string): void {
    const runner = this.#byId.get(id);
    if (runner) this.#byHandle.delete(runner.car.handle);
    this.#byId.delete(id);
    this.poses.delete(id);
  }

  /** Passes over a mover that is no car. On a paused layout only `step` moves anything, and by any amount. */
  receive(tick: number, { handle, speed, axles }: Mover, keyframe: boolean, paused: boolean): void {
    const timeline = this.#byHandle.get(handle)?.timeline;
    if (paused) timeline?.cut(tick, speed, stanceOf(axles));
    else timeline?.push(tick, speed, stanceOf(axles), keyframe);
  }

  sample(tick: number): void {
    for (const runner of this.#byId.values()) {
      const { car, timeline, posed } = runner;
      const snapshot = timeline.at(tick);
      const [rear, front] = snapshot.axles;
      if (snapshot.axles === posed?.axles || !rear || !front) continue;
      const run = snapshot.rolled - (posed ?? snapshot).rolled;
      this.poses.set(car.id, poseOf(car, rear, front, run, this.poses.get(car.id)?.spins));
      runner.posed = snapshot;
    }
  }
}

/** The rear axle goes first, since a timeline measures the way of its first. */
function stanceOf(axles: Transformation[]): Stance {
  return { axles: axles.map((axle) => fromTransformation(axle, false)).reverse(), turns: [] };
}

function poseOf(car: CarState, rear: Placement, front: Placement, run: number, before: Wheels = [0, 0, 0, 0]): CarPose {
  const forward = normalize(subtract(front.position, rear.position), rear.forward);
  const body = toTransformation(placement(mix(front.position, rear.position, 0.5), forward, rear.up), false);
  const theta = Math.atan2(dot(front.forward, body[3]), dot(front.forward, forward));
  const { runs } = wheelPaths(car, theta);
  const spins = before.map((spin, wheel) => spin + (run * (runs[wheel] ?? 1)) / car.wheelRadius) as Wheels;
  return { body, theta, spins };
}
