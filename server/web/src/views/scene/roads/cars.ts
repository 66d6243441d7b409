// Draws every car, with one batch for each kind of body and one for all wheels.

import { Color, Group, MathUtils, Matrix4, Vector3 } from "three";
import { add } from "../../../geometry/vector";
import { type CarPose, wheelPaths } from "../../../model/motion/cars";
import { lookOf, paintOf } from "../../../model/railway/cars";
import type { CarState, Transformation } from "../../../protocol";
import { Batch } from "../kit/batch";
import type { Viewpoint } from "../kit/viewpoint";
import { toMatrix } from "../trains/actor";
import type { Mount } from "../trains/mount";
import { CAR_DESIGNS, type CarDesign, wheel } from "./models";

/** In metres a pixel: beyond the first wheels are too small to see, and beyond the second whole cars. */
const WHEEL_DETAIL = 0.25;
const BODY_DETAIL = 6;
const SHADOW_REACH = 5;
/** How quickly a car that has left the road comes down to the land, in 1/s. */
const SETTLING_RATE = 9;

const [matrix, chassis, step, scale] = [new Matrix4(), new Matrix4(), new Matrix4(), new Vector3()];

export interface DrawnCar {
  car: CarState;
  pose: CarPose;
  design: CarDesign;
  paint: Color;
  /** The server knows no hills or banks, so a car off the road is drawn this far above its place, and is bound for `rest`. */
  lift: number;
  rest: number;
  /** Of the body, as it is drawn. */
  centre: Vector3;
}

export class Cars extends Group {
  /** By car id. */
  readonly drawn = new Map<string, DrawnCar>();
  readonly #bodies = new Map(
    Object.values(CAR_DESIGNS).map((design) => [design, new Batch(design.model(), { surface: "gloss" })]),
  );
  readonly #wheels = new Batch(wheel(), { castsShadow: false });
  #land: unknown;

  constructor() {
    super();
    this.add(this.#wheels, ...this.#bodies.values());
  }

  /** `land` says how high something at a place would stand. Says whether anything now looks different. */
  advance(
    seconds: number,
    cars: ReadonlyMap<string, CarState>,
    poses: ReadonlyMap<string, CarPose>,
    land: { footingAt(place: Vector3): number } | undefined,
  ): boolean {
    let changed = false;
    for (const id of this.drawn.keys()) if (!cars.has(id)) changed = this.drawn.delete(id);
    for (const [id, pose] of poses) {
      const [car, old] = [cars.get(id), this.drawn.get(id)];
      const isSame = old && old.car === car && old.pose === pose && land === this.#land;
      if (!car || (isSame && Math.abs(old.lift - old.rest) < 0.005)) continue;
      const centre = new Vector3(...pose.body[0]);
      const rest = land && !car.selfDriving ? land.footingAt(centre) - centre.y : 0;
      const lift = old?.car.handle === car.handle ? MathUtils.damp(old.lift, rest, SETTLING_RATE, seconds) : rest;
      const design = CAR_DESIGNS[lookOf(car)];
      const paint = old?.car === car ? old.paint : new Color(paintOf(car));
      centre.y += lift + (design.height * car.width) / design.width / 2;
      this.drawn.set(id, { car, pose, design, paint, lift, rest, centre });
      changed = true;
    }
    this.#land = land;
    return changed;
  }

  /** For the camera to ride with. */
  mount(id: string): Mount | undefined {
    const drawn = this.drawn.get(id);
    if (!drawn) return undefined;
    const { car, design } = drawn;
    const [x, y] = design.lookout;
    return {
      id,
      isRoadCar: true,
      backing: false,
      pose: { body: bodyOf(drawn), turn: 0, length: car.length },
      design: { length: design.length, lookout: [x, (y * car.width) / design.width, 0] },
    };
  }

  draw(view: Viewpoint): void {
    for (const batch of [this.#wheels, ...this.#bodies.values()]) batch.restart(view.focus);
    for (const drawn of this.drawn.values()) {
      const { car, design, paint, centre } = drawn;
      const detail = view.metresPerPixel(centre);
      if (detail > BODY_DETAIL || !view.sees(centre, car.length / 2 + SHADOW_REACH)) continue;
      toMatrix(bodyOf(drawn), chassis);
      scale.set(car.length / design.length, car.width / design.width, car.width / design.width);
      this.#bodies.get(design)?.place(matrix.copy(chassis).scale(scale), paint);
      if (detail < WHEEL_DETAIL) this.#drawWheels(drawn);
    }
  }

  #drawWheels({ car, pose }: DrawnCar): void {
    const { wheelbase, trackWidth, wheelRadius, width } = car;
    const { angles } = wheelPaths(car, pose.theta);
    // Broad enough to show beside the body.
    scale.set(wheelRadius, wheelRadius, Math.max(0.7 * wheelRadius, width - trackWidth + 0.06));
    pose.spins.forEach((spin, index) => {
      const [ahead, right] = [index < 2 ? 0.5 : -0.5, index % 2 ? 0.5 : -0.5];
      step.makeRotationY(-(angles[index] ?? 0)).setPosition(ahead * wheelbase, wheelRadius, right * trackWidth);
      this.#wheels.place(matrix.multiplyMatrices(chassis, step).multiply(step.makeRotationZ(-spin)).scale(scale));
    });
  }
}

function bodyOf({ pose: { body }, lift }: DrawnCar): Transformation {
  return [add(body[0], [0, lift, 0]), body[1], body[2], body[3]];
}
