// Surfaces swept along the track and merged into one mesh.

import { BufferGeometry, type Color, Float32BufferAttribute, type Material, Mesh, type Vector3 } from "three";

/** A line across the track, from left to right as seen from the side that shows. */
export type Rib = Vector3[];

/** The texture's coordinates at a point, which is on the `end` rib (0 or 1) and has that index in it. */
export type Mapping = (point: Vector3, end: number, index: number) => [number, number];

export class Ribbon {
  readonly #positions: number[] = [];
  readonly #colours: number[] = [];
  readonly #uvs: number[] = [];
  readonly #indices: number[] = [];

  /** Points are stored in single precision relative to `anchor`. */
  constructor(readonly anchor: Vector3) {}

  /** Joins two ribs with as many points by flat panels. */
  sweep(start: Rib, end: Rib, colour: Color, mapping: Mapping): void {
    for (let panel = 0; panel < start.length - 1; panel++) {
      const first = this.#positions.length / 3;
      [start, end].forEach((rib, which) => {
        rib.slice(panel, panel + 2).forEach((point, side) => {
          this.#positions.push(point.x - this.anchor.x, point.y - this.anchor.y, point.z - this.anchor.z);
          this.#colours.push(colour.r, colour.g, colour.b);
          this.#uvs.push(...mapping(point, which, panel + side));
        });
      });
      this.#indices.push(first, first + 1, first + 3, first, first + 3, first + 2);
    }
  }

  build(material: Material): Mesh {
    const geometry = new BufferGeometry()
      .setAttribute("position", new Float32BufferAttribute(this.#positions, 3))
      .setAttribute("color", new Float32BufferAttribute(this.#colours, 3))
      .setAttribute("uv", new Float32BufferAttribute(this.#uvs, 2))
      .setIndex(this.#indices);
    geometry.computeVertexNormals();
    const mesh = new Mesh(geometry, material);
    mesh.position.copy(this.anchor);
    mesh.receiveShadow = true;
    mesh.visible = this.#indices.length > 0;
    return mesh;
  }
}
