// Any number of copies of one model, in one draw. Either it is filled afresh by `restart` and `place`, or its copies
// are kept and released by owner.

import {
  type BufferGeometry,
  Color,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  type Matrix4,
  MeshBasicMaterial,
  MeshLambertMaterial,
  MeshPhongMaterial,
  type Vector3,
} from "three";
import type { Model } from "./model";
import { Shelf } from "./shelf";

const WHITE = new Color(0xffffff);

const SURFACES = {
  matt: () => new MeshLambertMaterial({ vertexColors: true }),
  faceted: () => new MeshLambertMaterial({ vertexColors: true, flatShading: true }),
  gloss: () => new MeshPhongMaterial({ vertexColors: true, shininess: 45, specular: 0x303030 }),
  glowing: () => new MeshBasicMaterial({ vertexColors: true }),
  haze: () => new MeshBasicMaterial({ vertexColors: true, transparent: true, opacity: 0.16, depthWrite: false }),
};

export interface BatchOptions {
  surface?: keyof typeof SURFACES;
  castsShadow?: boolean;
}

/** Gives an instance's colour only to the parts of its model that are in livery. */
function withLivery(material: Material): Material {
  material.onBeforeCompile = (shader) => {
    const colouring = "vColor = vec4(color * mix(vec3(1.0), instanceColor, livery), 1.0);";
    shader.vertexShader = `attribute float livery;\n${shader.vertexShader.replace("#include <color_vertex>", colouring)}`;
  };
  return material;
}

export class Batch extends Group {
  readonly #geometry: BufferGeometry;
  readonly #material: Material;
  readonly #castsShadow: boolean;
  readonly #shelf = new Shelf();
  #mesh: InstancedMesh;

  constructor(model: Model, { surface = "matt", castsShadow = true }: BatchOptions = {}) {
    super();
    this.#geometry = model.build();
    this.#material = withLivery(SURFACES[surface]());
    this.#castsShadow = castsShadow;
    this.#mesh = this.#allocate(16);
    this.visible = false;
  }

  /** Empties it. Copies are stored in single precision relative to `anchor`, which should be near them. */
  restart(anchor: Vector3): void {
    this.position.copy(anchor);
    this.#mesh.count = 0;
    this.visible = false;
  }

  /** Adds a copy, in the layout's coordinates. */
  place(matrix: Matrix4, livery: Color = WHITE): void {
    if (this.#mesh.count === this.#mesh.instanceMatrix.count) this.#grow();
    const mesh = this.#mesh;
    const index = mesh.count++;
    const { elements } = matrix;
    mesh.setMatrixAt(index, matrix);
    mesh.instanceMatrix.array[index * 16 + 12] = elements[12] - this.position.x;
    mesh.instanceMatrix.array[index * 16 + 13] = elements[13] - this.position.y;
    mesh.instanceMatrix.array[index * 16 + 14] = elements[14] - this.position.z;
    mesh.setColorAt(index, livery);
    if (index === 0) this.#touch();
  }

  /** Adds a copy that stays until its owner is released. */
  keep(owner: unknown, matrix: Matrix4, livery?: Color): void {
    this.#shelf.take(owner);
    this.place(matrix, livery);
    this.#touch();
  }

  release(owner: unknown): void {
    const { instanceMatrix, instanceColor } = this.#mesh;
    const hadAny = this.#shelf.release(owner, (from, to) => {
      instanceMatrix.copyAt(to, instanceMatrix, from);
      instanceColor?.copyAt(to, instanceColor, from);
    });
    if (!hadAny) return;
    this.#mesh.count = this.#shelf.count;
    this.#touch();
  }

  #touch(): void {
    const mesh = this.#mesh;
    this.visible = mesh.count > 0;
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
  }

  #allocate(capacity: number): InstancedMesh {
    const mesh = new InstancedMesh(this.#geometry, this.#material, capacity);
    mesh.instanceColor = new InstancedBufferAttribute(new Float32Array(capacity * 3), 3);
    mesh.count = 0;
    mesh.frustumCulled = false;
    mesh.castShadow = this.#castsShadow;
    mesh.receiveShadow = true;
    this.add(mesh);
    return mesh;
  }

  #grow(): void {
    const full = this.#mesh;
    this.#mesh = this.#allocate(full.count * 2);
    this.#mesh.count = full.count;
    this.#mesh.instanceMatrix.array.set(full.instanceMatrix.array);
    this.#mesh.instanceColor?.array.set(full.instanceColor?.array ?? []);
    this.remove(full);
    full.dispose();
  }
}
