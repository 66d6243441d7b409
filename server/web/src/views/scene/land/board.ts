// The baseboard: grass over the terrain, water in its hollows, and a wooden fascia cut to its profile.

import {
  BufferAttribute,
  BufferGeometry,
  Color,
  Group,
  MathUtils,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  Vector3,
} from "three";
import { noise } from "../../../geometry/noise";
import { Ribbon } from "../kit/ribbon";
import { flecks } from "../kit/textures";
import { type Patch, type Terrain, WATER_DEPTH } from "./terrain";

const MEADOW = new Color(0x9cc45c);
const PASTURE = new Color(0x69a648);
const HILLTOP = new Color(0xbcc76c);
const SHORE = new Color(0xdcd09c);
const TIMBER = new Color(0xc8935a);
/** The grass's texture repeats after this many metres. */
const TURF = 22;

export class Board extends Group {
  readonly #grass = new Mesh(undefined, new MeshLambertMaterial({ vertexColors: true, map: flecks(0.11, 1, 1) }));
  readonly #water = water();
  readonly #fascia = new Ribbon(
    new Vector3(),
    new MeshLambertMaterial({ vertexColors: true, map: flecks(0.14, 4, 64) }),
  );

  constructor() {
    super();
    Object.assign(this.#grass, { receiveShadow: true, frustumCulled: false });
    this.add(this.#grass, this.#water, this.#fascia);
  }

  /** Takes the size and the shape of a new terrain. */
  cover(terrain: Terrain): void {
    this.position.copy(terrain.corner);
    this.#water.scale.set(terrain.width, 1, terrain.depth);
    this.#grass.geometry.dispose();
    this.#grass.geometry = lattice(terrain);
    this.reshape(terrain, terrain.whole);
  }

  reshape(terrain: Terrain, { columns: [west, east], rows: [north, south] }: Patch): void {
    const { columns, rows, corner, cellX, cellZ } = terrain;
    const { geometry } = this.#grass;
    const [positions, normals, colours] = [
      geometry.getAttribute("position"),
      geometry.getAttribute("normal"),
      geometry.getAttribute("color"),
    ];
    const [normal, colour] = [new Vector3(), new Color()];
    // The slope changes one point further out than the height does.
    for (let row = Math.max(0, north - 1); row < Math.min(rows, south + 2); row++) {
      for (let column = Math.max(0, west - 1); column < Math.min(columns, east + 2); column++) {
        const index = row * columns + column;
        const { x, y, z } = terrain.point(column, row);
        const fallX = terrain.height(column - 1, row) - terrain.height(column + 1, row);
        const fallZ = terrain.height(column, row - 1) - terrain.height(column, row + 1);
        normal.set(fallX / cellX, 2, fallZ / cellZ).normalize();
        paintGround(colour, corner.x + x, y, corner.z + z);
        positions.setXYZ(index, x, y, z);
        normals.setXYZ(index, normal.x, normal.y, normal.z);
        colours.setXYZ(index, colour.r, colour.g, colour.b);
      }
    }
    positions.needsUpdate = normals.needsUpdate = colours.needsUpdate = true;
    if (Math.min(west, north, columns - 1 - east, rows - 1 - south) === 0) this.#cutFascia(terrain);
  }

  #cutFascia(terrain: Terrain): void {
    const { columns, rows, width, depth } = terrain;
    const run = (count: number, point: (index: number) => Vector3) => Array.from({ length: count }, (_, i) => point(i));
    const sides = [
      { outward: new Vector3(0, 0, -1), points: run(columns, (i) => terrain.point(i, 0)) },
      { outward: new Vector3(1, 0, 0), points: run(rows, (i) => terrain.point(columns - 1, i)) },
      { outward: new Vector3(0, 0, 1), points: run(columns, (i) => terrain.point(columns - 1 - i, rows - 1)) },
      { outward: new Vector3(-1, 0, 0), points: run(rows, (i) => terrain.point(0, rows - 1 - i)) },
    ];
    const height = MathUtils.clamp(0.022 * Math.max(width, depth), 5, 40);
    const ribs = sides.flatMap(({ outward, points }) =>
      points.map((point) => {
        const inner = point.clone().setY(Math.max(point.y, -WATER_DEPTH) + 0.4);
        const outer = inner.clone().addScaledVector(outward, height / 6);
        return [outer.clone().setY(-height), outer, inner, inner.clone().setY(point.y - 0.1)];
      }),
    );
    this.#fascia.release(this);
    ribs.forEach((rib, index) => {
      this.#fascia.sweep(this, ribs.at(index - 1) ?? rib, rib, TIMBER, ({ x, y, z }) => [
        y / height / 2,
        (x + z) / 300,
      ]);
    });
  }
}

/** The grass's triangles and texture, with no shape yet. */
function lattice({ columns, rows, corner, cellX, cellZ }: Terrain): BufferGeometry {
  const uvs = new Float32Array(2 * columns * rows);
  const indices: number[] = [];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const index = row * columns + column;
      uvs[2 * index] = ((corner.x % TURF) + column * cellX) / TURF;
      uvs[2 * index + 1] = ((corner.z % TURF) + row * cellZ) / TURF;
      if (row > 0 && column > 0) {
        indices.push(index, index - columns, index - 1, index - 1, index - columns, index - columns - 1);
      }
    }
  }
  const geometry = new BufferGeometry().setAttribute("uv", new BufferAttribute(uvs, 2)).setIndex(indices);
  for (const name of ["position", "normal", "color"]) {
    geometry.setAttribute(name, new BufferAttribute(new Float32Array(3 * columns * rows), 3));
  }
  return geometry;
}

function paintGround(colour: Color, x: number, height: number, z: number): void {
  const lushness = 0.65 * noise(x / 60, z / 60) + 0.35 * noise(x / 15, z / 15);
  colour
    .lerpColors(MEADOW, PASTURE, MathUtils.smoothstep(lushness, 0.2, 0.8))
    .lerp(HILLTOP, 0.7 * MathUtils.smoothstep(height, 3, 16))
    .lerp(SHORE, MathUtils.smoothstep(-height, 0.15, WATER_DEPTH));
}

/** One metre square. */
function water(): Mesh {
  const geometry = new PlaneGeometry().rotateX(-Math.PI / 2).translate(0.5, -WATER_DEPTH, 0.5);
  // Pushed back, so that from afar it never shows through the grass just above it.
  const offset = { polygonOffset: true, polygonOffsetFactor: 0, polygonOffsetUnits: 4 };
  const mesh = new Mesh(geometry, new MeshLambertMaterial({ color: 0x58acd0, ...offset }));
  // After the grass, which hides nearly all of it and so saves shading it.
  mesh.renderOrder = 1;
  return mesh;
}
