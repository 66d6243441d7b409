// Draws smoke as soft discs that face the eye, all in one call.

import { InstancedBufferAttribute, InstancedMesh, PlaneGeometry, ShaderMaterial, type Vector3 } from "three";
import { appearance, MOST_PUFFS, type Puff } from "./smoke";

const vertexShader = `
  attribute vec4 ball;
  attribute vec2 shade;
  varying vec2 vCorner;
  varying vec2 vShade;
  void main() {
    vec4 centre = modelViewMatrix * vec4(ball.xyz, 1.0);
    vCorner = position.xy;
    // It thins out near the eye, or a driver would see nothing else.
    vShade = vec2(shade.x, shade.y * smoothstep(2.0, 12.0, -centre.z));
    gl_Position = projectionMatrix * (centre + vec4(position.xy * ball.w, 0.0, 0.0));
  }`;

const fragmentShader = `
  varying vec2 vCorner;
  varying vec2 vShade;
  void main() {
    float cover = 1.0 - smoothstep(0.55, 1.0, length(vCorner));
    gl_FragColor = vec4(vec3(vShade.x * (0.92 + 0.12 * vCorner.y)), vShade.y * cover);
  }`;

export class Plumes extends InstancedMesh {
  readonly #balls = new InstancedBufferAttribute(new Float32Array(4 * MOST_PUFFS), 4);
  readonly #shades = new InstancedBufferAttribute(new Float32Array(2 * MOST_PUFFS), 2);

  constructor() {
    const material = new ShaderMaterial({ vertexShader, fragmentShader, transparent: true, depthWrite: false });
    super(new PlaneGeometry(2, 2), material, MOST_PUFFS);
    this.geometry.setAttribute("ball", this.#balls).setAttribute("shade", this.#shades);
    this.frustumCulled = false;
    this.renderOrder = 2;
  }

  draw(puffs: Puff[], anchor: Vector3): void {
    this.position.copy(anchor);
    this.count = puffs.length;
    this.visible = puffs.length > 0;
    puffs.forEach((puff, index) => {
      const [x, y, z] = puff.position;
      const { radius, whiteness, opacity } = appearance(puff);
      this.#balls.setXYZW(index, x - anchor.x, y - anchor.y, z - anchor.z, radius);
      this.#shades.setXY(index, whiteness, opacity);
    });
    this.#balls.needsUpdate = this.#shades.needsUpdate = true;
  }
}
