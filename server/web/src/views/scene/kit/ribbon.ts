// Swept surfaces, merged into one mesh. Each panel has an owner, and only the panels that change go to the graphics card.

import {
  BufferAttribute,
  BufferGeometry,
  type Color,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  type Material,
  Mesh,
  Sphere,
  Vector3,
} from "three";
import { Shelf } from "./shelf";

/** A line across the sweep, from left to right as seen from the side that shows. */
export type Rib = Vector3[];

/** The texture's coordinates at a point, which is on the `end` rib (0 or 1) and has that index in it. */
export type Mapping = (point: Vector3, end: number, index: number) => [number, number];

/** Each attribute's size and offset among a corner's numbers. */
const ATTRIBUTES = { position: [3, 0], normal: [3, 3], color: [3, 6], uv: [2, 9] } as const;
const CORNER = 11;
const PANEL = 4 * CORNER;
const TRIANGLES = [0, 1, 3, 0, 3, 2];
const UNMAPPED: Mapping = () => [0, 0];

const [normal, diagonal] = [new Vector3(), new Vector3()];

export class Ribbon extends Mesh {
  readonly #shelf = new Shelf();
  #buffer: InterleavedBuffer;

  /** Points are stored in single precision relative to `anchor`. */
  constructor(anchor: Vector3, material: Material) {
    super(undefined, material);
    this.position.copy(anchor);
    this.receiveShadow = true;
    this.frustumCulled = false;
    this.#buffer = this.#allocate(256);
    this.#recount();
  }

  /** Joins two ribs with as many points by flat panels. */
  sweep(owner: unknown, start: Rib, end: Rib, { r, g, b }: Color, mapping = UNMAPPED): void {
    for (let panel = 0; panel < start.length - 1; panel++) {
      const [near, nearRight, far, farRight] = [start[panel], start[panel + 1], end[panel], end[panel + 1]];
      if (!near || !nearRight || !far || !farRight) continue;
      normal.subVectors(farRight, near).cross(diagonal.subVectors(far, nearRight)).normalize();
      const slot = this.#shelf.take(owner);
      if (slot * PANEL === this.#buffer.array.length) this.#grow();
      const { array } = this.#buffer;
      [near, nearRight, far, farRight].forEach((point, corner) => {
        const at = slot * PANEL + corner * CORNER;
        diagonal.subVectors(point, this.position).toArray(array, at);
        const [u, v] = mapping(point, corner >> 1, panel + (corner & 1));
        array.set([normal.x, normal.y, normal.z, r, g, b, u, v], at + 3);
      });
      this.#touch(slot);
    }
    this.#recount();
  }

  release(owner: unknown): void {
    this.#shelf.release(owner, (from, to) => {
      this.#buffer.array.copyWithin(to * PANEL, from * PANEL, (from + 1) * PANEL);
      this.#touch(to);
    });
    this.#recount();
  }

  #touch(slot: number): void {
    const last = this.#buffer.updateRanges.at(-1);
    if (last && last.start + last.count === slot * PANEL) last.count += PANEL;
    else this.#buffer.addUpdateRange(slot * PANEL, PANEL);
    this.#buffer.needsUpdate = true;
  }

  #recount(): void {
    this.geometry.setDrawRange(0, this.#shelf.count * TRIANGLES.length);
    this.visible = this.#shelf.count > 0;
  }

  #grow(): void {
    const full = this.#buffer.array;
    this.#buffer = this.#allocate((2 * full.length) / PANEL);
    this.#buffer.array.set(full);
  }

  #allocate(panels: number): InterleavedBuffer {
    const buffer = new InterleavedBuffer(new Float32Array(panels * PANEL), CORNER);
    // The first upload is whole, and three.js would keep the ranges for the second.
    buffer.onUpload(() => buffer.clearUpdateRanges());
    const indices = new Uint32Array(panels * 6).map((_, at) => 4 * Math.floor(at / 6) + (TRIANGLES[at % 6] ?? 0));
    this.geometry.dispose();
    this.geometry = new BufferGeometry().setIndex(new BufferAttribute(indices, 1));
    for (const [name, [size, offset]] of Object.entries(ATTRIBUTES)) {
      this.geometry.setAttribute(name, new InterleavedBufferAttribute(buffer, size, offset));
    }
    // It is never culled, so measuring it would be wasted.
    this.geometry.boundingSphere = new Sphere();
    return buffer;
  }
}
