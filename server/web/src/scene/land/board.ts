// The baseboard: grass over the terrain, water in its hollows, and a wooden fascia cut to its profile.

import {
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  Group,
  MathUtils,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  Vector3,
} from "three";
import { noise } from "../kit/noise";
import { flecks } from "../kit/textures";
import { Ribbon } from "../track/ribbon";
import { type Terrain, WATER_DEPTH } from "./terrain";

const MEADOW = new Color(0x9cc45c);
const PASTURE = new Color(0x69a648);
const HILLTOP = new Color(0xbcc76c);
const SHORE = new Color(0xdcd09c);
const TIMBER = new Color(0xc8935a);

export function buildBoard(terrain: Terrain): Group {
  const board = new Group().add(grass(terrain), fascia(terrain));
  if (terrain.hasPonds) board.add(water(terrain));
  board.position.copy(terrain.corner);
  return board;
}

function grass(terrain: Terrain): Mesh {
  const { columns, rows } = terrain;
  const [positions, colours, uvs, indices]: [number[], number[], number[], number[]] = [[], [], [], []];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const point = terrain.point(column, row);
      positions.push(...point);
      colours.push(...groundColour(point));
      uvs.push(point.x / 22, point.z / 22);
      const index = row * columns + column;
      if (row > 0 && column > 0) {
        indices.push(index, index - columns, index - 1, index - 1, index - columns, index - columns - 1);
      }
    }
  }
  const geometry = new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("color", new Float32BufferAttribute(colours, 3))
    .setAttribute("uv", new Float32BufferAttribute(uvs, 2))
    .setIndex(indices);
  geometry.computeVertexNormals();
  const mesh = new Mesh(geometry, new MeshLambertMaterial({ vertexColors: true, map: flecks(0.11, 1, 1) }));
  mesh.receiveShadow = true;
  return mesh;
}

function groundColour({ x, y, z }: Vector3): Color {
  const lushness = 0.65 * noise(x / 60, z / 60) + 0.35 * noise(x / 15, z / 15);
  return MEADOW.clone()
    .lerp(PASTURE, MathUtils.smoothstep(lushness, 0.2, 0.8))
    .lerp(HILLTOP, 0.7 * MathUtils.smoothstep(y, 3, 16))
    .lerp(SHORE, MathUtils.smoothstep(-y, 0.15, WATER_DEPTH));
}

function water({ width, depth }: Terrain): Mesh {
  const geometry = new PlaneGeometry(width, depth).rotateX(-Math.PI / 2).translate(width / 2, -WATER_DEPTH, depth / 2);
  // Pushed back, so that from afar it never shows through the grass just above it.
  const offset = { polygonOffset: true, polygonOffsetFactor: 0, polygonOffsetUnits: 4 };
  const mesh = new Mesh(geometry, new MeshLambertMaterial({ color: 0x58acd0, ...offset }));
  // After the grass, which hides nearly all of it and so saves shading it.
  mesh.renderOrder = 1;
  return mesh;
}

function fascia(terrain: Terrain): Mesh {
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
  const ribbon = new Ribbon(new Vector3());
  ribs.forEach((rib, index) => {
    ribbon.sweep(ribs.at(index - 1) ?? rib, rib, TIMBER, ({ x, y, z }) => [y / height / 2, (x + z) / 300]);
  });
  return ribbon.build(new MeshLambertMaterial({ vertexColors: true, map: flecks(0.14, 4, 64) }));
}
