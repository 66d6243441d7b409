// The camera, seen from the layout's coordinates. The graphics card has only single precision, so the world is
// shifted to put the focus at its origin; the camera that three.js uses lives in that shifted world.

import { Frustum, MathUtils, Matrix4, PerspectiveCamera, Sphere, Vector2, Vector3 } from "three";
import { around, type Sight, union } from "../../../geometry/extent";
import type { Point, Projection } from "../../overlay/surface";
import type { Viewpoint } from "../kit/viewpoint";

export const UPRIGHT = new Vector3(0, 1, 0);
/** In metres: how far the trains are wanted, however near the focus is. */
const LEAST_SIGHT = 1000;

export class Lens implements Viewpoint {
  readonly camera = new PerspectiveCamera();
  readonly eye = new Vector3(0, 1, 1);
  readonly focus = new Vector3();
  /** Of the canvas, in CSS pixels. */
  readonly size = new Vector2(1, 1);
  readonly #frustum = new Frustum();
  readonly #ball = new Sphere();
  #radiansPerPixel = 1;

  /** `angle` is the field of view across the shorter side of the picture, in degrees. */
  aim(eye: Vector3, focus: Vector3, angle: number, near: number, up = UPRIGHT): void {
    const { camera, size } = this;
    this.eye.copy(eye);
    this.focus.copy(focus);
    this.#radiansPerPixel = (2 * Math.tan(MathUtils.degToRad(angle / 2))) / Math.min(size.x, size.y);
    camera.fov = 2 * MathUtils.radToDeg(Math.atan((this.#radiansPerPixel * size.y) / 2));
    camera.near = near;
    camera.far = 5000 + 8 * eye.distanceTo(focus);
    camera.position.subVectors(eye, focus);
    camera.up.copy(up);
    camera.lookAt(0, 0, 0);
    camera.aspect = size.x / size.y;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    this.#frustum.setFromProjectionMatrix(
      new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse),
    );
  }

  metresPerPixel(point: Vector3): number {
    return point.distanceTo(this.eye) * this.#radiansPerPixel;
  }

  sees(centre: Vector3, radius: number): boolean {
    this.#ball.set(centre, radius).center.sub(this.focus);
    return this.#frustum.intersectsSphere(this.#ball);
  }

  /** In pixels from the canvas's top left corner. A point behind the eye has no place. */
  project(point: Vector3): Vector2 | undefined {
    const { x, y, z } = point.clone().sub(this.focus).project(this.camera);
    return Math.abs(z) <= 1 ? new Vector2((1 + x) / 2, (1 - y) / 2).multiply(this.size) : undefined;
  }

  /** Towards the horizon it ends where a train would be a speck beside what is in focus. */
  sight(): Sight {
    const { eye, focus, size } = this;
    const reach = Math.max(LEAST_SIGHT, 3 * eye.distanceTo(focus));
    const pixels = [0, 0.5, 1].flatMap((x) => [0, 0.5, 1].map((y) => ({ x: x * size.x, y: y * size.y })));
    const ends = pixels.map(
      (pixel) => this.pointUnder(pixel, focus.y, reach) ?? this.#rayThrough(pixel).multiplyScalar(reach).add(eye),
    );
    return { extent: union([focus, ...ends].map((end) => around(end.toArray()))), middle: focus.toArray() };
  }

  /** Where the ray through a pixel meets a level, unless that is further off than `reach`. */
  pointUnder(pixel: Point, level = this.focus.y, reach = 3 * this.camera.position.length()): Vector3 | undefined {
    const ray = this.#rayThrough(pixel);
    const length = (level - this.eye.y) / ray.y;
    return length > 0 && length < reach ? ray.multiplyScalar(length).add(this.eye) : undefined;
  }

  #rayThrough({ x, y }: Point): Vector3 {
    const { camera, size } = this;
    const point = new Vector3((2 * x) / size.x - 1, 1 - (2 * y) / size.y, 0).unproject(camera);
    return point.sub(camera.position).normalize();
  }
}

/** The picture through a lens, for what is painted over it. */
export function projectionOf(lens: Lens): Projection {
  return {
    get width() {
      return lens.size.x;
    },
    get height() {
      return lens.size.y;
    },
    project: (position) => lens.project(new Vector3(...position)),
    groundUnder: (at, height) => lens.pointUnder(at, height, lens.camera.far / 4)?.toArray(),
    pixelsPerMetre: (position) => 1 / lens.metresPerPixel(new Vector3(...position)),
  };
}
