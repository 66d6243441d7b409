// Where the camera is in each mode, and how gestures move it.

import { type Box3, MathUtils, Matrix4, type Vector2, Vector3 } from "three";
import { shortWay } from "../../../geometry/vector";
import { SIDES } from "../kit/model";
import type { Layout } from "../layout";
import type { Plan } from "../track/plan";
import { bodyMatrix, toMatrix } from "../trains/actor";
import type { Mount } from "../trains/mount";
import { ANGLE, Framing, type Orbit, offsetOf, outlineOf } from "./framing";
import { Lens, UPRIGHT } from "./lens";

export type CameraMode = "orbit" | "follow" | "cab";

/** Following a car is a stance of its own. */
type Stance = CameraMode | "chase";

const ANGLES: Record<Stance, number> = { orbit: ANGLE, follow: ANGLE, chase: 54, cab: 58 };
const NEAREST = 7;
const RADIANS_PER_PIXEL = 0.005;
/** The eye stays this far above the hills. */
const HEADROOM = 1.5;
const GLIDE_S = 0.7;
/** How quickly the following camera swings behind its train or car, in 1/s. */
const SWING_RATE = 1.5;
const CHASE_RATE = 5;
/** A layout that is shorter than this is framed with `ROOM` to either side of its middle, to build in. */
const JUST_BEGUN = 110;
const ROOM = new Vector3(95, 0, 65);
/** In pixels. A narrower picture gets less room, and not smaller track. */
const ROOMY_WIDTH = 800;
/** A growing layout is held whole up to this size, and fills this share of the picture after each step back. */
const HELD_WHOLE = 700;
const FILL_WITH_ROOM = 0.76;
/** From further off track is too thin to see. */
const FARTHEST = 8000;
const LINESIDE_DISTANCE = 300;
const CLOSE_DISTANCE = 140;
/** Running backwards, the driver looks along the side of the train. */
const LEANING_OUT = [0, 4.2, 2.3];

interface Shot {
  eye: Vector3;
  focus: Vector3;
  up: Vector3;
}

export class Rig {
  readonly lens = new Lens();
  /** Whether the overview has been moved by hand since it was framed. */
  handled = false;
  #mode: Stance = "orbit";
  readonly #focus = new Vector3();
  readonly #orbits: Record<Stance, Orbit> = {
    orbit: { yaw: 0, pitch: 0.7, distance: 200 },
    follow: { yaw: -2.25, pitch: 0.34, distance: 52 },
    chase: { yaw: Math.PI, pitch: 0.2, distance: 12 },
    cab: { yaw: Math.PI, pitch: 0.06, distance: 35 },
  };
  #farthest = 2000;
  /** The id of the vehicle that it rides with. */
  #subject: string | undefined;
  #heading = 0;
  #glide: (Shot & { progress: number }) | undefined;

  /** Without a train to ride with, every mode is the overview. */
  get mode(): Stance {
    return this.#mode;
  }

  /**
   * Shows the whole layout, with its long side along the picture's, or if it is too large the place of a train.
   * A `board` is shown in place of the track.
   */
  frame(plan: Plan, train: Vector3 | undefined, board?: Box3): void {
    const { lens } = this;
    const bounds = board ?? plan.bounds;
    const size = bounds.getSize(new Vector3());
    const portrait = lens.size.y > lens.size.x;
    const orbit = this.#orbits.orbit;
    Object.assign(orbit, { yaw: size.x >= size.z === portrait ? -1.5 : -0.2, pitch: portrait ? 0.95 : 0.66 });
    orbit.distance = size.length() * 2 + 60;
    bounds.getCenter(this.#focus).setY(plan.bounds.min.y);
    const points = outlineOf(plan);
    if (board || Math.max(size.x, size.z) < JUST_BEGUN) {
      const room = board ? size.divideScalar(2) : ROOM.clone().multiplyScalar(Math.min(1, lens.size.x / ROOMY_WIDTH));
      for (const x of SIDES) for (const z of SIDES) points.push(new Vector3(x, 0, z).multiply(room).add(this.#focus));
    }
    new Framing(lens, orbit, this.#focus).fit(points, 50);
    if (orbit.distance > FARTHEST) {
      orbit.distance = LINESIDE_DISTANCE;
      this.#focus.copy(train ?? points[0] ?? this.#focus);
    }
    this.handled = false;
  }

  /** Until the overview has been moved by hand, it backs away to hold a small layout whole. */
  keepInSight(points: Vector3[], plan: Plan, smooth: boolean): void {
    const framing = new Framing(this.lens, this.#orbits.orbit, this.#focus);
    if (points.length === 0 || framing.sees(points)) return;
    if (!this.handled && plan.bounds.getSize(new Vector3()).length() < HELD_WHOLE) {
      framing.fit([...outlineOf(plan), ...points], framing.orbit.distance, FILL_WITH_ROOM);
    }
    if (!framing.sees(points)) framing.reach(points);
    if (this.#mode === "orbit") this.#startGlide(smooth);
  }

  /** Takes the overview close to a place. */
  lookAt(point: Vector3, smooth: boolean): void {
    const orbit = this.#orbits.orbit;
    this.#focus.copy(point);
    orbit.distance = Math.min(orbit.distance, CLOSE_DISTANCE);
    this.handled = true;
    this.#startGlide(smooth);
  }

  turn({ x, y }: Vector2): void {
    const orbit = this.#orbits[this.#mode];
    const [rate, lowest] = this.#mode === "cab" ? [-RADIANS_PER_PIXEL / 2, -0.6] : [RADIANS_PER_PIXEL, 0.04];
    orbit.yaw -= x * rate;
    orbit.pitch = MathUtils.clamp(orbit.pitch + y * rate, lowest, 1.5);
    this.handled ||= this.#mode === "orbit";
  }

  pan({ x, y }: Vector2): void {
    if (this.#mode !== "orbit") return;
    const { yaw, pitch } = this.#orbits.orbit;
    const shift = new Vector3(x, 0, y / Math.max(0.35, Math.sin(pitch))).applyAxisAngle(new Vector3(0, 1, 0), yaw);
    this.#focus.addScaledVector(shift, -this.lens.metresPerPixel(this.lens.focus));
    this.handled = true;
  }

  /** Multiplies the distance, keeping what is under that pixel in its place. */
  zoom(factor: number, pixel: Vector2): void {
    if (this.#mode === "cab") return;
    const orbit = this.#orbits[this.#mode];
    const before = orbit.distance;
    orbit.distance = MathUtils.clamp(before * factor, NEAREST, this.#farthest);
    if (this.#mode !== "orbit") return;
    this.#focus.lerp(this.lens.pointUnder(pixel) ?? this.#focus, 1 - orbit.distance / before);
    this.handled = true;
  }

  /** Aims the lens, and says whether it has moved. Changes of view glide if `smooth`, and otherwise cut. */
  advance(seconds: number, wanted: CameraMode, car: Mount | undefined, layout: Layout | undefined, smooth: boolean) {
    const { lens } = this;
    const subject = wanted === "orbit" ? undefined : car;
    const riding = wanted === "follow" && subject?.isRoadCar ? "chase" : wanted;
    const mode = subject ? riding : "orbit";
    const cut = mode !== this.#mode || subject?.id !== this.#subject;
    if (cut) this.#startGlide(smooth);
    [this.#mode, this.#subject] = [mode, subject?.id];
    if (layout) {
      layout.land.area.clampPoint(this.#focus, this.#focus);
      this.#farthest = Math.min(FARTHEST, 5 * layout.land.area.getSize(new Vector3()).length());
    }

    const { eye, focus, up } = (subject && this.#ride(subject, cut ? Number.POSITIVE_INFINITY : seconds)) ?? {
      eye: offsetOf(this.#orbits.orbit).add(this.#focus),
      focus: this.#focus.clone(),
      up: UPRIGHT.clone(),
    };
    if (this.#glide) {
      this.#glide.progress += seconds / GLIDE_S;
      const left = 1 - MathUtils.smootherstep(this.#glide.progress, 0, 1);
      eye.lerp(this.#glide.eye, left);
      focus.lerp(this.#glide.focus, left);
      up.lerp(this.#glide.up, left);
      if (left === 0) this.#glide = undefined;
    }
    if (layout) eye.y = Math.max(eye.y, layout.land.levelAt(eye.x, eye.z) + HEADROOM);
    const moved = cut || eye.distanceTo(lens.eye) + focus.distanceTo(lens.focus) > 1e-3;
    lens.aim(eye, focus, ANGLES[mode], eye.distanceTo(focus) / (mode === "cab" ? 100 : 30), up);
    return moved;
  }

  #startGlide(smooth: boolean): void {
    const { eye, focus, camera } = this.lens;
    this.#glide = smooth ? { eye: eye.clone(), focus: focus.clone(), up: camera.up.clone(), progress: 0 } : undefined;
  }

  #ride(car: Mount, seconds: number): Shot {
    return this.#mode === "cab" ? this.#sitIn(car) : this.#trail(car, seconds);
  }

  /** It stays upright, and swings behind the train only while that is upright too. So it watches a loop from one side. */
  #trail({ pose, isRoadCar }: Mount, seconds: number): Shot {
    const [, [x, , z], [, upright]] = pose.body;
    const eagerness = Number.isFinite(seconds) ? (isRoadCar ? CHASE_RATE : SWING_RATE) * Math.max(0, upright) ** 2 : 1;
    this.#heading += shortWay(Math.atan2(x, z) - this.#heading) * (1 - Math.exp(-eagerness * seconds));
    // A bus needs more room than a kart.
    const room = isRoadCar ? 0.5 + pose.length / 9 : 1;
    const focus = new Vector3(isRoadCar ? 0 : -4, 2 * room, 0).applyMatrix4(toMatrix(pose.body, new Matrix4()));
    return {
      eye: offsetOf(this.#orbits[this.#mode], this.#heading).multiplyScalar(room).add(focus),
      focus,
      up: UPRIGHT.clone(),
    };
  }

  /** It is fixed to the body, however that leans or turns. */
  #sitIn({ pose, design, backing }: Mount): Shot {
    const body = bodyMatrix(pose, new Matrix4());
    const lookout = backing ? LEANING_OUT : (design.lookout ?? [design.length / 2, 3.2, 0]);
    const eye = new Vector3(...lookout).multiply(new Vector3(pose.length / design.length, 1, 1));
    const focus = eye.clone().sub(offsetOf(this.#orbits.cab, ((backing ? -1 : 1) * Math.PI) / 2));
    return { eye: eye.applyMatrix4(body), focus: focus.applyMatrix4(body), up: new Vector3(...pose.body[2]) };
  }
}
