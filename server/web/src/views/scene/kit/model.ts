// A small modelling kit. Coloured solids are glued into one geometry, so that a whole model is one draw.
// Models face +x, with y up and z to their right, in metres.

import {
  BoxGeometry,
  BufferGeometry,
  Color,
  CylinderGeometry,
  Float32BufferAttribute,
  IcosahedronGeometry,
  Matrix4,
  Vector3,
} from "three";

export type Point = [x: number, y: number, z: number];
export type Range = [from: number, to: number];
export type Outline = [number, number][];

/** A fixed colour, or each instance's own at some brightness. */
export type Finish = number | { livery: number };
export const LIVERY: Finish = { livery: 1 };
export const DARK_LIVERY: Finish = { livery: 0.55 };

/** The range that reaches `half` to either side of `middle`. */
export const about = (middle: number, half: number): Range => [middle - half, middle + half];

/** `count` evenly spaced values, both ends included. */
export const spread = (from: number, to: number, count: number): number[] =>
  Array.from({ length: count }, (_, index) => from + ((to - from) * index) / (count - 1));

export const SIDES = [-1, 1] as const;

/** Stands a model upright. A heading of 0 is along +x, and it grows to the left. */
export function standing(place: Vector3, heading = 0, size = 1): Matrix4 {
  return new Matrix4()
    .makeRotationY(heading)
    .scale(new Vector3(size, size, size))
    .setPosition(place);
}

export class Model {
  readonly #positions: number[] = [];
  readonly #normals: number[] = [];
  readonly #colours: number[] = [];
  readonly #liveries: number[] = [];

  box(finish: Finish, [x0, x1]: Range, [y0, y1]: Range, [z0, z1]: Range): this {
    const solid = new BoxGeometry(Math.abs(x1 - x0), Math.abs(y1 - y0), Math.abs(z1 - z0));
    return this.add(finish, solid.translate((x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2));
  }

  /** A cylinder, or with two radii a cone, along an axis. */
  round(
    finish: Finish,
    axis: "x" | "y" | "z",
    centre: Point,
    length: number,
    radius: number | Range,
    sides = 12,
  ): this {
    const [start, end] = typeof radius === "number" ? [radius, radius] : radius;
    const solid = new CylinderGeometry(end, start, length, sides);
    if (axis === "x") solid.rotateZ(-Math.PI / 2);
    if (axis === "z") solid.rotateX(Math.PI / 2);
    return this.add(finish, solid.translate(...centre));
  }

  ball(finish: Finish, centre: Point, radii: number | Point, detail = 1): this {
    const scale: Point = typeof radii === "number" ? [radii, radii, radii] : radii;
    const solid = new IcosahedronGeometry(1, detail).scale(...scale);
    return this.add(finish, solid.translate(...centre));
  }

  /** A convex cross-section of (z, y) points, drawn out along x. */
  lengthwise(finish: Finish, section: Outline, [x0, x1]: Range): this {
    const ring = (x: number) => section.map(([z, y]): Point => [x, y, z]);
    return this.loft(finish, ring(x0), ring(x1));
  }

  /** A convex side view of (x, y) points, drawn out along z. */
  crosswise(finish: Finish, side: Outline, [z0, z1]: Range): this {
    const ring = (z: number) => side.map(([x, y]): Point => [x, y, z]);
    return this.loft(finish, ring(z0), ring(z1));
  }

  /** The convex solid between two polygons with as many corners, in either winding. */
  loft(finish: Finish, start: Point[], end: Point[]): this {
    const corners = [...start, ...end].map((point) => new Vector3(...point));
    const centre = corners.reduce((sum, corner) => sum.add(corner), new Vector3()).divideScalar(corners.length);
    const triangles: Vector3[] = [];
    const face = (...indices: number[]) => {
      const [a, b, c] = indices.map((index) => corners[index]);
      if (!a || !b || !c) return;
      const outward = b.clone().sub(a).cross(c.clone().sub(a)).dot(a.clone().sub(centre)) > 0;
      triangles.push(a, outward ? b : c, outward ? c : b);
    };
    const count = start.length;
    for (let index = 0; index < count; index++) {
      const next = (index + 1) % count;
      face(index, next, next + count);
      face(index, next + count, index + count);
      if (index > 0 && next > 0) for (const cap of [0, count]) face(cap, cap + index, cap + next);
    }
    const solid = new BufferGeometry().setFromPoints(triangles);
    solid.computeVertexNormals();
    return this.add(finish, solid);
  }

  add(finish: Finish, solid: BufferGeometry): this {
    const flat = solid.index ? solid.toNonIndexed() : solid;
    const fixed = typeof finish === "number";
    const { r, g, b } = fixed ? new Color(finish) : new Color().setScalar(finish.livery);
    const positions = flat.getAttribute("position");
    this.#positions.push(...positions.array);
    this.#normals.push(...flat.getAttribute("normal").array);
    for (let vertex = 0; vertex < positions.count; vertex++) {
      this.#colours.push(r, g, b);
      this.#liveries.push(fixed ? 0 : 1);
    }
    return this;
  }

  build(): BufferGeometry {
    return new BufferGeometry()
      .setAttribute("position", new Float32BufferAttribute(this.#positions, 3))
      .setAttribute("normal", new Float32BufferAttribute(this.#normals, 3))
      .setAttribute("color", new Float32BufferAttribute(this.#colours, 3))
      .setAttribute("livery", new Float32BufferAttribute(this.#liveries, 1));
  }
}
