// The sky, its clouds, the sun and its shadows.

import {
  BackSide,
  type Color,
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
import { randomStream } from "../../../geometry/noise";
import { Batch } from "../kit/batch";
import { Model } from "../kit/model";
import type { Viewpoint } from "../kit/viewpoint";
import { type Light, lightAt } from "./hours";

const CLOUDS = 16;
const CLOUD_DISTANCE = 4000;
/** In the fast clock's seconds. The light changes in such steps, so that a still picture is seldom drawn again. */
const TIME_STEP = 30;

export class Daylight extends Group {
  readonly #sun = new DirectionalLight();
  readonly #ambience = new HemisphereLight();
  readonly #sky = skyDome();
  readonly #clouds = new Batch(cloud(), { surface: "glowing", castsShadow: false });
  readonly #sunward = new Quaternion();
  readonly #toSun = new Vector3();
  #time: number | undefined;

  constructor() {
    super();
    this.add(this.#ambience, this.#sun, this.#sun.target, this.#sky, this.#clouds);
    this.#shine(lightAt(undefined));
  }

  /** Takes the fast clock's seconds, if there is one. Says whether the light has changed. */
  setTime(seconds: number | undefined): boolean {
    const time = seconds && Math.round(seconds / TIME_STEP) * TIME_STEP;
    if (time === this.#time) return false;
    this.#time = time;
    this.#shine(lightAt(time));
    return true;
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
    position.copy(target.position).addScaledVector(this.#toSun, 2 * half);
    Object.assign(shadow.camera, { left: -half, right: half, top: half, bottom: -half, near: 0, far: 4 * half });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = texel;
    shadow.bias = -0.0001;
  }

  freeShadows(): void {
    this.#sun.shadow.dispose();
  }

  #shine(light: Light): void {
    this.#sun.color.copy(light.beam);
    this.#sun.intensity = light.direct;
    this.#ambience.color.copy(light.sky);
    this.#ambience.groundColor.copy(light.ground);
    this.#ambience.intensity = light.ambient;
    this.#toSun.copy(light.towards);
    this.#sunward.setFromRotationMatrix(new Matrix4().lookAt(light.towards, new Vector3(), this.up));
    paintSky(this.#sky, light);
    placeClouds(this.#clouds, light.cloud);
  }
}

function cloud(): Model {
  return new Model()
    .ball({ livery: 0.86 }, [0, 0, 0], [2.6, 0.3, 1])
    .ball({ livery: 1 }, [0.2, 0.45, 0], [1.1, 0.7, 1])
    .ball({ livery: 0.96 }, [-1.1, 0.25, 0], [0.9, 0.42, 0.9])
    .ball({ livery: 0.96 }, [1.35, 0.2, 0], [0.8, 0.36, 0.9]);
}

/** A ring of them, low over the horizon. */
function placeClouds(batch: Batch, colour: Color): void {
  batch.restart(new Vector3());
  const random = randomStream(3);
  for (let index = 0; index < CLOUDS; index++) {
    const bearing = (2 * Math.PI * (index + 0.7 * random())) / CLOUDS;
    const place = new Vector3().setFromSphericalCoords(CLOUD_DISTANCE, 1.5 - 0.24 * random(), bearing);
    const size = new Vector3().setScalar(CLOUD_DISTANCE * (0.022 + 0.025 * random()));
    batch.place(new Matrix4().makeRotationY(bearing).scale(size).setPosition(place), colour);
  }
}

function skyDome(): Mesh {
  const geometry = new SphereGeometry(1, 16, 32);
  geometry.setAttribute("color", new Float32BufferAttribute(3 * geometry.getAttribute("position").count, 3));
  const material = new MeshBasicMaterial({ vertexColors: true, side: BackSide, depthTest: false, depthWrite: false });
  const dome = new Mesh(geometry, material);
  dome.renderOrder = -1;
  return dome;
}

function paintSky({ geometry }: Mesh, { zenith, horizon, nadir }: Light): void {
  const [positions, colours] = [geometry.getAttribute("position"), geometry.getAttribute("color")];
  for (let index = 0; index < positions.count; index++) {
    const height = positions.getY(index);
    const share = 1 - (1 - Math.abs(height)) ** (height > 0 ? 5 : 2);
    const { r, g, b } = horizon.clone().lerp(height > 0 ? zenith : nadir, share);
    colours.setXYZ(index, r, g, b);
  }
  colours.needsUpdate = true;
}
