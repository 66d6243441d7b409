// Draws every train, with one batch for each type of body and each kind of running gear.

import { Color, Group, Matrix4, Vector3 } from "three";
import type { TrainPose } from "../../../model/motion/motion";
import type { TrainState, Transformation } from "../../../protocol";
import { Batch } from "../kit/batch";
import { Model, SIDES } from "../kit/model";
import type { Viewpoint } from "../kit/viewpoint";
import { Plumes } from "../life/plumes";
import { Smoke } from "../life/smoke";
import { reach } from "../track/line";
import { Actor, type Car, toMatrix } from "./actor";
import { Headlights } from "./headlights";
import { bogie, rod, SIGNAL_RED, wheelset } from "./parts";
import type { Design } from "./stock";

const WHEEL_RADIUS = 0.47;
const CRANK = 0.55;
/** In metres a pixel: beyond the first wheels are too small to see, and beyond the second whole vehicles. */
const GEAR_DETAIL = 0.3;
const BODY_DETAIL = 12;
/** A vehicle this far out of the picture may still cast a shadow into it. */
const SHADOW_REACH = 8;
const DRIVING_SPOKES = new Color(SIGNAL_RED);
const SPOKES = new Color(0x8a8f96);

const [matrix, step, scale] = [new Matrix4(), new Matrix4(), new Vector3()];

export class Fleet extends Group {
  /** By train id. */
  readonly actors = new Map<string, Actor>();
  readonly #bodies = new Map<Design, Batch>();
  readonly #wheels = new Batch(wheelset(), { castsShadow: false });
  readonly #bogies = new Batch(bogie(), { castsShadow: false });
  readonly #rods = new Batch(rod(), { castsShadow: false });
  readonly #marker = new Batch(new Model().round(0xffd23e, "y", [0, 0.6, 0], 1.2, [0, 0.55], 8), {
    surface: "glowing",
    castsShadow: false,
  });
  readonly #headlights = new Headlights();
  readonly #smoke = new Smoke();
  readonly #plumes = new Plumes();

  constructor() {
    super();
    this.add(this.#wheels, this.#bogies, this.#rods, this.#marker, this.#plumes, ...this.#headlights.batches);
  }

  /** Says whether anything now looks different. */
  advance(
    seconds: number,
    trains: ReadonlyMap<string, TrainState>,
    poses: ReadonlyMap<string, TrainPose>,
    isPlayful: (id: string) => boolean,
  ): boolean {
    let changed = this.#smoke.puffs.length > 0;
    this.#smoke.advance(seconds);
    const earlier = new Map<string, Car>();
    for (const [id, actor] of this.actors) {
      if (trains.get(id) === actor.train) continue;
      for (const car of actor.cars) earlier.set(car.id, car);
      changed = this.actors.delete(id);
    }
    for (const [id, pose] of poses) {
      const train = trains.get(id);
      if (!train) continue;
      const actor = this.actors.get(id) ?? new Actor(train, pose, earlier);
      this.actors.set(id, actor);
      if (actor.advance(seconds, pose, isPlayful(id), this.#smoke)) changed = true;
    }
    return changed;
  }

  /** It marks the vehicle whose middle is at `head`. */
  draw(view: Viewpoint, head: Vector3 | undefined): void {
    for (const batch of this.children) if (batch instanceof Batch) batch.restart(view.focus);
    for (const actor of this.actors.values()) {
      for (const car of actor.cars) {
        const detail = view.metresPerPixel(car.centre);
        if (detail > BODY_DETAIL || !view.sees(car.centre, car.pose.length / 2 + SHADOW_REACH)) continue;
        this.#bodyBatch(car.design, view).place(car.matrix, actor.paintOf(car));
        if (car.lit) this.#headlights.place(car);
        if (detail < GEAR_DETAIL) this.#drawGear(car);
      }
    }
    if (head) {
      const size = 14 * view.metresPerPixel(head);
      this.#marker.place(matrix.makeScale(size, size, size).setPosition(head.x, head.y + 3 + size / 3, head.z));
    }
    this.#plumes.draw(this.#smoke.puffs, view.focus);
  }

  #bodyBatch(design: Design, view: Viewpoint): Batch {
    let batch = this.#bodies.get(design);
    if (!batch) {
      batch = new Batch(design.model(), { surface: "gloss" });
      batch.restart(view.focus);
      this.#bodies.set(design, batch);
      this.add(batch);
    }
    return batch;
  }

  #drawGear({ design, pose, lift }: Car): void {
    const coupled = pose.bogies.length === 0 ? design.drivingWheel : undefined;
    const radius = coupled ?? WHEEL_RADIUS;
    const angle = -pose.rolled / radius;
    const wheel = (axle: Transformation) =>
      toMatrix(axle, matrix)
        .multiply(step.makeRotationZ(angle).setPosition(0, radius + lift, 0))
        .scale(scale.set(radius, radius, 1));
    for (const axle of pose.axles) this.#wheels.place(wheel(axle), coupled ? DRIVING_SPOKES : SPOKES);
    for (const { pivot, wheelbase } of pose.bogies) {
      this.#bogies.place(toMatrix(pivot, matrix).multiply(step.makeScale(wheelbase, 1, 1).setPosition(0, lift, 0)));
    }

    const [first, last] = [pose.axles[0], pose.axles.at(-1)];
    if (!coupled || !first || !last || first === last) return;
    for (const side of SIDES) {
      // The cranks of the two sides are a quarter turn apart, as on a real engine.
      const pin = (axle: Transformation) =>
        new Vector3(side > 0 ? CRANK : 0, side > 0 ? 0 : CRANK, side * 0.97).applyMatrix4(wheel(axle));
      this.#rods.place(reach(pin(first), pin(last), new Vector3(...pose.body[2])));
    }
  }
}
