// The sky, its clouds, the sun and its shadows.

import {
  BackSide,
  Color,
  DirectionalLight,
  Float32BufferAttribute,
  Group,
  HemisphereLight,
  MathUtils,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import { Batch } from "../kit/batch";
import { Model } from "../kit/model";
import { randomStream } from "../kit/noise";
import type { Viewpoint } from "../kit/viewpoint";

const ZENITH = new Color(0x4f9be0);
const HORIZON = new Color(0xdcecf2);
const NADIR = new Color(0x7fa3b8);
const CLOUDS = 16;
const CLOUD_DISTANCE = 4000;
const TO_SUN = new Vector3(-0.68, 0.66, 0.3).normalize();

export class Daylight extends Group {
  readonly #sun = new DirectionalLight(0xfff1d8, 2.6);
  readonly #sky = skyDome();
  readonly #clouds = clouds();
  readonly #sunward = new Quaternion();

  constructor() {
    super();
    this.add(new HemisphereLight(0xd4e6ff, 0xb0a88c, 1.65), this.#sun, this.#sun.target, this.#sky, this.#clouds);
    const { shadow } = this.#sun;
    shadow.camera.lookAt(TO_SUN.clone().negate());
    this.#sunward.copy(shadow.camera.quaternion);
  }

  /** The side of the shadow map in texels; 0 for no shadows. */
  setShadowSize(size: number): void {
    const { shadow } = this.#sun;
    this.#sun.castShadow = size > 0;
    if (size === 0 || size === shadow.mapSize.x) return;
    shadow.mapSize.set(size, size);
    shadow.dispose();
    shadow.map = null;
  }

  /** Keeps the sky round the eye, and spends the shadow map on what the eye looks at. */
  follow({ eye, focus }: Viewpoint): void {
    const distance = eye.distanceTo(focus);
    this.#sky.position.copy(eye);
    this.#clouds.position.copy(eye);
    this.#sky.scale.setScalar(distance + 10);

    // The map grows in steps and moves by whole texels, or the shadows' edges would crawl.
    const half = 1.3 ** Math.ceil(Math.log(MathUtils.clamp(distance * 0.9 + 45, 70, 1500)) / Math.log(1.3));
    const { shadow, target, position } = this.#sun;
    const texel = (2 * half) / shadow.mapSize.x;
    target.position.copy(focus).applyQuaternion(this.#sunward.clone().invert());
    target.position.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(this.#sunward);
    position.copy(target.position).addScaledVector(TO_SUN, 2 * half);
    Object.assign(shadow.camera, { left: -half, right: half, top: half, bottom: -half, near: 0, far: 4 * half });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = texel;
    shadow.bias = -0.0001;
  }

  freeShadows(): void {
    this.#sun.shadow.dispose();
  }
}

/** A ring of them, low over the horizon. */
function clouds(): Batch {
  const model = new Model()
    .ball(0xe6eff8, [0, 0, 0], [2.6, 0.3, 1])
    .ball(0xffffff, [0.2, 0.45, 0], [1.1, 0.7, 1])
    .ball(0xf8fbff, [-1.1, 0.25, 0], [0.9, 0.42, 0.9])
    .ball(0xf8fbff, [1.35, 0.2, 0], [0.8, 0.36, 0.9]);
  const batch = new Batch(model, { surface: "glowing", castsShadow: false });
  const random = randomStream(3);
  for (let index = 0; index < CLOUDS; index++) {
    const bearing = (2 * Math.PI * (index + 0.7 * random())) / CLOUDS;
    const place = new Vector3().setFromSphericalCoords(CLOUD_DISTANCE, 1.5 - 0.24 * random(), bearing);
    const size = new Vector3().setScalar(CLOUD_DISTANCE * (0.022 + 0.025 * random()));
    batch.place(new Matrix4().makeRotationY(bearing).scale(size).setPosition(place));
  }
  return batch;
}

function skyDome(): Mesh {
  const geometry = new SphereGeometry(1, 16, 32);
  const positions = geometry.getAttribute("position");
  const colours = Array.from({ length: positions.count }, (_, index) => {
    const height = positions.getY(index);
    return HORIZON.clone()
      .lerp(height > 0 ? ZENITH : NADIR, 1 - (1 - Math.abs(height)) ** (height > 0 ? 5 : 2))
      .toArray();
  });
  geometry.setAttribute("color", new Float32BufferAttribute(colours.flat(), 3));
  const material = new MeshBasicMaterial({ vertexColors: true, side: BackSide, depthTest: false, depthWrite: false });
  const dome = new Mesh(geometry, material);
  dome.renderOrder = -1;
  return dome;
}
