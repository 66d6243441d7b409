// Woods and villages, scattered where they are clear of the track. The same plan always gets the same ones.

import { Color, Group, MathUtils, Matrix4, Vector3 } from "three";
import { Batch } from "../kit/batch";
import { about, LIVERY, Model, SIDES } from "../kit/model";
import { choose, noise, randomStream } from "../kit/noise";
import type { Plan } from "../track/plan";
import type { Terrain } from "./terrain";

const MOST_TRIES = 3200;
const SQUARE_METRES_PER_TRY = 75;
/** From the centre line. It leaves room for levers, banks and a camera that follows a train. */
const TREE_CLEARANCE = 11;
const HOUSE_CLEARANCE = 14;
const MOST_HOUSES = 26;

const LEAVES = [0x5da03c, 0x74b043, 0x4b8f3c, 0x8cba45, 0x5da03c, 0x69a840, 0xdba03a] as const;
const NEEDLES = [0x2f7046, 0x3a8050, 0x2a6444] as const;
const WALLS = [0xf6ecd6, 0xf3d9a0, 0xeec0a8, 0xffffff, 0xcfe0e6] as const;
const BARK = 0x6b4a32;

function broadleaf(): Model {
  return new Model()
    .round(BARK, "y", [0, 1.2, 0], 3.4, [0.4, 0.25], 4)
    .ball(LIVERY, [0, 4.9, 0], [2.7, 2.6, 2.7], 0)
    .ball({ livery: 0.85 }, [1.4, 3.6, 0.7], 1.9, 0)
    .ball({ livery: 1.15 }, [-1.3, 3.9, -0.8], 1.8, 0);
}

function conifer(): Model {
  return new Model()
    .round(BARK, "y", [0, 0.6, 0], 2.2, 0.3, 4)
    .round(LIVERY, "y", [0, 3.7, 0], 4.6, [2.4, 0], 6)
    .round({ livery: 1.25 }, "y", [0, 6.5, 0], 4.4, [1.7, 0], 6);
}

// biome-ignore format: an outline reads best on one line
function house(): Model {
  const model = new Model()
    .lengthwise(LIVERY, [[-3, -2], [3, -2], [3, 4], [0, 6.5], [-3, 4]], about(0, 4.4))
    .box(0x9a5a44, about(2, 0.4), [5, 7.4], about(0.9, 0.4))
    .box(0x3f5f7a, about(0, 4.44), [3.6, 4.7], about(0, 0.5))
    .box(0x5a3c2a, about(0, 0.55), [0, 2.4], about(0, 3.04));
  for (const side of SIDES) {
    model.lengthwise(0xb9503a, [[0, 6.5], [0, 6.9], [side * 3.6, 3.9], [side * 3.6, 3.5]], about(0, 4.9));
    model.box(0x3f5f7a, about(side * 2.6, 0.65), [1.3, 2.7], about(0, 3.04));
    model.box(0x3f5f7a, about(0, 4.44), [1.3, 2.7], about(side * 1.4, 0.55));
  }
  return model;
}

export function buildScenery(plan: Plan, terrain: Terrain): Group {
  const broadleaves = new Batch(broadleaf(), { surface: "faceted" });
  const conifers = new Batch(conifer(), { surface: "faceted" });
  const houses = new Batch(house());
  for (const batch of [broadleaves, conifers, houses]) batch.restart(plan.centre);

  const random = randomStream(5);
  const spots = scatter(plan, terrain, random);
  const field = (spot: Vector3, size: number, seed: number) =>
    noise((spot.x - terrain.corner.x) / size + seed, (spot.z - terrain.corner.z) / size);

  const homes: Vector3[] = [];
  const crowds = (spot: Vector3, room: number) => homes.some((home) => home.distanceTo(spot) < room);
  for (const spot of spots) {
    if (homes.length === MOST_HOUSES || field(spot, 110, 40) < 0.62 || spot.y > plan.groundLevel + 2) continue;
    if (crowds(spot, 15) || !terrain.contains(spot, 8) || plan.near(spot, HOUSE_CLEARANCE).length > 0) continue;
    homes.push(spot);
    const heading = Math.floor(random() * 2) * (Math.PI / 2) + 0.2 * random();
    houses.place(standing(spot, heading, 0.9 + 0.25 * random()), new Color(choose(WALLS, random())));
  }

  for (const spot of spots) {
    const woodland = MathUtils.smoothstep(field(spot, 55, 11), 0.45, 0.7);
    if (random() > 0.04 + 0.8 * woodland || crowds(spot, 9)) continue;
    const evergreen = field(spot, 80, 23) + 0.4 * random() > 0.72;
    const colour = new Color(choose(evergreen ? NEEDLES : LEAVES, random()));
    (evergreen ? conifers : broadleaves).place(standing(spot, 7 * random(), 0.75 + 0.6 * random()), colour);
  }
  return new Group().add(broadleaves, conifers, houses);
}

/** Dry spots clear of the track. On a board too large to fill, they keep near the line, where they will be seen. */
function scatter(plan: Plan, terrain: Terrain, random: () => number): Vector3[] {
  const wanted = (terrain.width * terrain.depth) / SQUARE_METRES_PER_TRY;
  const spots: Vector3[] = [];
  for (let tries = 0; tries < Math.min(wanted, MOST_TRIES); tries++) {
    const lineside = wanted > 8 * MOST_TRIES ? plan.segments[Math.floor(random() * plan.segments.length)] : undefined;
    const spot =
      lineside?.from.beside(160 * (random() - 0.5)) ??
      new Vector3(terrain.width * random(), 0, terrain.depth * random()).add(terrain.corner);
    spot.y = terrain.levelAt(spot.x, spot.z);
    const dry = spot.y > plan.groundLevel - 0.1;
    if (dry && terrain.contains(spot, 3) && plan.near(spot, TREE_CLEARANCE).length === 0) spots.push(spot);
  }
  return spots;
}

function standing(spot: Vector3, heading: number, size: number): Matrix4 {
  return new Matrix4()
    .makeRotationY(heading)
    .scale(new Vector3(size, size, size))
    .setPosition(spot);
}
