// Where the camera is in each mode, and how gestures move it.

import { MathUtils, type Vector2, Vector3 } from "three";
import type { Layout } from "../layout";
import { type Car, toMatrix } from "../trains/actor";
import { Lens } from "./lens";

export type CameraMode = "orbit" | "follow" | "cab";

const ANGLE = 38;
const CAB_ANGLE = 58;
const NEAREST = 7;
/** How far the overview may be panned beyond the track. */
const OFF_THE_TRACK = 60;
const RADIANS_PER_PIXEL = 0.005;
/** The eye stays this far above the hills. */
const HEADROOM = 1.5;
const GLIDE_S = 0.7;
/** The share of the picture that a framed layout fills. */
const FILL = 0.94;
/** From further off track is too thin to see. */
const FARTHEST = 8000;
const LINESIDE_DISTANCE = 300;
/** Running backwards, the driver looks along the side of the train. */
const LEANING_OUT = [0, 4.2, 2.3];

/** A place on a sphere round a focus. At yaw 0 the eye is towards +z. */
interface Orbit {
  yaw: number;
  pitch: number;
  distance: number;
}

const offsetOf = ({ yaw, pitch, distance }: Orbit, heading = 0) =>
  new Vector3().setFromSphericalCoords(distance, Math.PI / 2 - pitch, yaw + heading);

export class Rig {
  readonly lens = new Lens();
  /** Whether the overview has been moved by hand since it was framed. */
  handled = false;
  #mode: CameraMode = "orbit";
  readonly #focus = new Vector3();
  readonly #orbits: Record<CameraMode, Orbit> = {
    orbit: { yaw: 0, pitch: 0.7, distance: 200 },
    follow: { yaw: -2.25, pitch: 0.34, distance: 52 },
    cab: { yaw: Math.PI, pitch: 0.06, distance: 35 },
  };
  #farthest = 2000;
  /** The id of the vehicle that it rides with. */
  #subject: string | undefined;
  #heading = 0;
  #glide: { eye: Vector3; focus: Vector3; progress: number } | undefined;

  /** Without a train to ride with, every mode is the overview. */
  get mode(): CameraMode {
    return this.#mode;
  }

  /** Shows the whole layout, with its long side along the picture's, or if it is too large the place of a train. */
  frame({ plan }: Layout, train: Vector3 | undefined): void {
    const { lens } = this;
    const size = plan.bounds.getSize(new Vector3());
    const portrait = lens.size.y > lens.size.x;
    const orbit = this.#orbits.orbit;
    Object.assign(orbit, { yaw: size.x >= size.z === portrait ? -1.5 : -0.2, pitch: portrait ? 0.95 : 0.66 });
    orbit.distance = size.length() * 2 + 60;
    this.#farthest = Math.min(FARTHEST, 3 * orbit.distance);
    this.#focus.copy(plan.centre).setY(plan.bounds.min.y);
    const stride = Math.ceil(plan.segments.length / 500);
    const points = plan.segments.filter((_, index) => index % stride === 0).flatMap(({ from, to }) => [from, to]);
    // Perspective makes the picture no simple function of the distance, so close in on it.
    for (let round = 0; round < 14 && points.length > 0; round++) {
      lens.aim(offsetOf(orbit).add(this.#focus), this.#focus, ANGLE, orbit.distance / 50);
      const pixels = points.flatMap(({ position }) => lens.project(position) ?? []);
      const least = pixels.reduce((corner, pixel) => corner.min(pixel), lens.size.clone().multiplyScalar(9));
      const most = pixels.reduce((corner, pixel) => corner.max(pixel), lens.size.clone().multiplyScalar(-9));
      const { x, y } = most.clone().sub(least).divide(lens.size);
      const filled = Math.max(x, y / (lens.clear.bottom - lens.clear.top));
      this.#focus.copy(lens.pointUnder(least.lerp(most, 0.5)) ?? this.#focus);
      orbit.distance = Math.max(50, orbit.distance * Math.sqrt(filled / FILL));
    }
    if (orbit.distance > FARTHEST) {
      orbit.distance = LINESIDE_DISTANCE;
      this.#focus.copy(train ?? points[0]?.position ?? plan.centre);
    }
    this.handled = false;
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
  advance(seconds: number, wanted: CameraMode, car: Car | undefined, layout: Layout | undefined, smooth: boolean) {
    const { lens } = this;
    const [mode, subject] = car && wanted !== "orbit" ? [wanted, car] : (["orbit", undefined] as const);
    const cut = mode !== this.#mode || subject?.id !== this.#subject;
    if (cut) this.#glide = smooth ? { eye: lens.eye.clone(), focus: lens.focus.clone(), progress: 0 } : undefined;
    [this.#mode, this.#subject] = [mode, subject?.id];
    layout?.plan.bounds.clone().expandByScalar(OFF_THE_TRACK).clampPoint(this.#focus, this.#focus);

    const { eye, focus } = (subject && this.#ride(subject, cut ? Number.POSITIVE_INFINITY : seconds)) ?? {
      eye: offsetOf(this.#orbits.orbit).add(this.#focus),
      focus: this.#focus.clone(),
    };
    if (this.#glide) {
      this.#glide.progress += seconds / GLIDE_S;
      const left = 1 - MathUtils.smootherstep(this.#glide.progress, 0, 1);
      eye.lerp(this.#glide.eye, left);
      focus.lerp(this.#glide.focus, left);
      if (left === 0) this.#glide = undefined;
    }
    if (layout) eye.y = Math.max(eye.y, layout.terrain.levelAt(eye.x, eye.z) + HEADROOM);
    const moved = cut || eye.distanceTo(lens.eye) + focus.distanceTo(lens.focus) > 1e-3;
    lens.aim(eye, focus, mode === "cab" ? CAB_ANGLE : ANGLE, eye.distanceTo(focus) / (mode === "cab" ? 100 : 30));
    return moved;
  }

  #ride(car: Car, seconds: number): { eye: Vector3; focus: Vector3 } {
    const inCab = this.#mode === "cab";
    const { pose, design } = car;
    const facing = inCab && car.backing ? -1 : 1;
    const [, [x, , z]] = pose.body;
    const turn = Math.atan2(facing * x, facing * z) - this.#heading;
    this.#heading += Math.atan2(Math.sin(turn), Math.cos(turn)) * (inCab ? 1 : 1 - Math.exp(-1.5 * seconds));

    const body = toMatrix(pose.body, car.matrix.clone());
    const offset = offsetOf(this.#orbits[this.#mode], this.#heading);
    if (!inCab) {
      const focus = new Vector3(-facing * 4, 2, 0).applyMatrix4(body);
      return { eye: offset.add(focus), focus };
    }
    const lookout = facing > 0 ? (design.lookout ?? [design.length / 2, 3.2, 0]) : LEANING_OUT;
    const eye = new Vector3(...lookout).multiply(new Vector3(pose.length / design.length, 1, 1)).applyMatrix4(body);
    return { eye, focus: eye.clone().sub(offset) };
  }
}
