// One train on the stage: its liveries, and the state of its squash, lean, jump and smoke.

import { Color, MathUtils, Matrix4, Vector3 } from "three";
import { addScaled } from "../../../geometry/vector";
import type { TrainPose, VehiclePose } from "../../../model/motion/motion";
import { liveryOf } from "../../../model/railway/vehicles";
import type { TrainState, Transformation } from "../../../protocol";
import { JUMP_S, jump, keepingVolume, lean, squash, squashRate } from "../life/bounce";
import { emissionRate, type Smoke } from "../life/smoke";
import { type Design, designOf } from "./stock";

/** A jump ripples down the train at this much a vehicle, and has reached its rear after `LONGEST_RIPPLE_S`. */
const RIPPLE_S = 0.07;
const LONGEST_RIPPLE_S = 1.5;
/** How quickly a lean follows the curve, which may begin abruptly. */
const LEAN_RATE = 5;
/** Bodies squash and lean about this height, and so stay on their wheels. */
const PIVOT_HEIGHT = 0.9;
const WHITE = new Color(0xffffff);

export interface Car {
  /** Its vehicle's. */
  id: string;
  /** Whether it last ran towards its own rear. */
  backing: boolean;
  /** Whether its headlights are on. */
  lit: boolean;
  design: Design;
  pose: VehiclePose;
  livery: Color;
  /** The body as it is drawn. */
  matrix: Matrix4;
  centre: Vector3;
  /** How far it is drawn above the rails. */
  lift: number;
  lean: number;
  /** Smoke owed, in puffs. */
  smokeDue: number;
}

export function toMatrix([p, f, u, r]: Transformation, matrix: Matrix4): Matrix4 {
  return matrix.set(f[0], u[0], r[0], p[0], f[1], u[1], r[1], p[1], f[2], u[2], r[2], p[2], 0, 0, 0, 1);
}

const step = new Matrix4();

/** Turned on its wheels, but with nothing playful. */
export function bodyMatrix({ body, turn }: Pick<VehiclePose, "body" | "turn">, matrix: Matrix4): Matrix4 {
  return toMatrix(body, matrix).multiply(step.makeRotationY(turn));
}

export class Actor {
  readonly cars: Car[];
  #pose: TrainPose | undefined;
  #playful = false;
  #phase = 0;
  #sinceJump = Number.POSITIVE_INFINITY;
  #settled = false;

  /** `earlier` has its vehicles as they were drawn in other trains, by id. */
  constructor(
    readonly train: TrainState,
    { vehicles }: TrainPose,
    earlier?: ReadonlyMap<string, Car>,
  ) {
    this.cars = train.vehicles.flatMap((vehicle, index) => {
      const [design, pose] = [designOf(vehicle), vehicles[index]];
      const { id, inverse } = vehicle;
      const { backing = inverse, lean = 0, smokeDue = 0 } = earlier?.get(id) ?? {};
      const [livery, matrix, centre] = [new Color(liveryOf(vehicle)), new Matrix4(), new Vector3()];
      return pose ? { id, backing, lit: false, design, pose, livery, matrix, centre, lift: 0, lean, smokeDue } : [];
    });
  }

  jump(): void {
    this.#sinceJump = 0;
    this.#settled = false;
  }

  /** Where a jump is not played, the paint brightens for a moment instead. */
  paintOf({ livery }: Car): Color {
    if (this.#playful || this.#sinceJump >= JUMP_S) return livery;
    return livery.clone().lerp(WHITE, 0.3 * Math.sin((Math.PI * this.#sinceJump) / JUMP_S));
  }

  /** Says whether it now looks any different. */
  advance(seconds: number, pose: TrainPose, playful: boolean, smoke: Smoke): boolean {
    this.cars.forEach((car, index) => {
      const lit = Boolean(this.train.vehicles[index]?.lights);
      this.#settled &&= car.lit === lit;
      car.lit = lit;
    });
    if (this.#settled && pose === this.#pose && playful === this.#playful) return false;
    const { speed } = pose;
    [this.#pose, this.#playful] = [pose, playful];
    this.#phase += squashRate(speed) * seconds;
    this.#sinceJump += seconds;
    const ripple = Math.min(RIPPLE_S, LONGEST_RIPPLE_S / this.cars.length);
    this.#settled = speed === 0 && this.#sinceJump > JUMP_S + ripple * this.cars.length;

    this.cars.forEach((car, index) => {
      car.pose = pose.vehicles[index] ?? car.pose;
      const leap = jump(playful ? this.#sinceJump - index * ripple : 0);
      // Wagons only echo the engine's beat, each a little later than the one ahead.
      const beat = squash(this.#phase - index, car.design.exhaust ? speed : speed / 5);
      car.lean = playful ? MathUtils.damp(car.lean, lean(car.pose.curvature, speed), LEAN_RATE, seconds) : 0;
      car.lift = leap.lift;
      if (Math.abs(car.lean) > 1e-3) this.#settled = false;
      shape(car, playful ? beat * leap.stretch : 1);
      const ownSpeed = this.train.vehicles[index]?.inverse ? -speed : speed;
      if (speed !== 0) car.backing = ownSpeed < 0;
      exhale(car, ownSpeed, seconds, smoke);
    });
    return true;
  }
}

function shape(car: Car, stretch: number): void {
  const { pose, design, matrix } = car;
  const [x, y, z] = keepingVolume(stretch);
  bodyMatrix(pose, matrix)
    .multiply(step.makeRotationX(car.lean).setPosition(0, PIVOT_HEIGHT + car.lift, 0))
    .multiply(step.makeScale((x * pose.length) / design.length, y, z).setPosition(0, -PIVOT_HEIGHT * y, 0));
  car.centre.set(0, 2.2, 0).applyMatrix4(matrix);
}

/** Each puff starts where the chimney was when it fell due. `speed` is towards the vehicle's own front. */
function exhale(car: Car, speed: number, seconds: number, smoke: Smoke): void {
  const { exhaust } = car.design;
  if (!exhaust) return;
  const rate = emissionRate(speed);
  const chimney = new Vector3(...exhaust.at).applyMatrix4(car.matrix).toArray();
  for (car.smokeDue += rate * seconds; car.smokeDue >= 1; car.smokeDue--) {
    const age = (car.smokeDue - 1) / rate;
    smoke.emit(addScaled(chimney, car.pose.body[1], -speed * age), exhaust.size, age);
  }
}
