import { InstancedMesh, Matrix4, Vector3 } from "three";
import { expect, test, vi } from "vitest";
import type { Backdrop, RoadGraph, Track } from "../../../protocol";
import { quad, roadOf } from "../roads/samples";
import { Plan } from "../track/plan";
import { edge, trackOf } from "../track/samples";
import { Countryside } from "./countryside";
import { Land } from "./land";

// Textures need a canvas.
vi.mock("../kit/textures", () => ({ flecks: () => null }));

const SQUARE = [edge("north", 300, 0, [0, 0, -150]), edge("south", 300, 0, [0, 0, 150])];

function landOf(track: Track, hasClearing = false, backdrop: Backdrop = {}, roads: RoadGraph[] = []) {
  const plan = new Plan(track, roads);
  const land = new Land(plan, backdrop, hasClearing);
  /** Where each tree, house and flower stands, to the decimetre. */
  const plants = () => {
    const found: Vector3[] = [];
    land.children
      .find((child) => child instanceof Countryside)
      ?.traverse((mesh) => {
        for (let index = 0; mesh instanceof InstancedMesh && index < mesh.count; index++) {
          const place = new Vector3().setFromMatrixPosition(mesh.getMatrixAt(index, new Matrix4())).add(plan.anchor);
          found.push(place.multiplyScalar(10).round().divideScalar(10));
        }
      });
    return found.sort((one, other) => one.x - other.x || one.z - other.z);
  };
  return { land, plan, plants, edit: (edited: Track) => land.follow(plan.follow(edited)) };
}

const fromAbove = (places: Vector3[]) => places.map(({ x, z }) => `${x} ${z}`);

test("new track fells the trees in its way and no others, and they are back when it is lifted", () => {
  const { plan, land, plants, edit } = landOf(trackOf(...SQUARE));
  const before = plants();
  edit(trackOf(...SQUARE, edge("middle", 300)));

  const away = (clearance: number) => (place: Vector3) => plan.near(place, clearance).length === 0;
  expect(before.every(away(10))).toBe(false);
  expect(plants().every(away(10))).toBe(true);
  expect(fromAbove(plants().filter(away(15)))).toEqual(fromAbove(before.filter(away(15))));
  expect(plants().filter(({ x, y, z }) => Math.abs(y - land.levelAt(x, z)) > 0.2)).toEqual([]);
  expect(plan.segments.filter(({ from }) => land.levelAt(from.position.x, from.position.z) !== -0.7)).toEqual([]);
  edit(trackOf(...SQUARE));
  expect(plants()).toEqual(before);
});

test("the board grows with the track, and its land and trees stay as they were", () => {
  const { land, plants, edit } = landOf(trackOf(...SQUARE));
  const isOld = ({ x }: Vector3) => x < 220;
  const before = plants().filter(isOld);
  edit(trackOf(...SQUARE, edge("out", 200, 0, [300, 0, 150])));

  expect(land.area.max.x).toBeGreaterThan(520);
  expect(before.length).toBeGreaterThan(100);
  expect(plants().filter(isOld)).toEqual(before);
  expect(plants().some(({ x }) => x > 450)).toBe(true);
});

test("the woods stand back from a member's own tree", () => {
  const { plants, edit } = landOf(trackOf(...SQUARE));
  const { x, z } = plants()[200] ?? expect.unreachable();
  edit({ ...trackOf(...SQUARE), scenery: [{ id: "mine", kind: "tree", position: [x, 0, z] }] });
  expect(Math.min(...plants().map((place) => Math.hypot(place.x - x, place.z - z)))).toBeGreaterThan(20);
});

test("a plan's drawing lies on level ground, on the board, with nothing planted on it", () => {
  const shed = {
    points: [
      [100, 0],
      [140, 0],
      [140, 40],
      [100, 40],
      [100, 0],
    ],
  };
  const wall = {
    points: [
      [-200, -60],
      [500, -60],
    ],
  };
  const labels = [{ text: "Engine shed", position: [100, 100], size: 20 }];
  const isOnIt = ({ x, z }: Vector3) =>
    (x > -200 && x < 500 && Math.abs(z + 60) < 8) ||
    (x > 100 && x < 140 && z > 0 && z < 40) ||
    (x > 100 && x < 220 && z > 80 && z < 100);
  expect(
    landOf(trackOf(...SQUARE))
      .plants()
      .some(isOnIt),
  ).toBe(true);

  const { land, plants } = landOf(trackOf(...SQUARE), false, { outlines: [shed, wall], labels });
  expect(plants().length).toBeGreaterThan(100);
  expect(plants().filter(isOnIt)).toEqual([]);
  expect(plants().filter(({ y }) => Math.abs(y + 0.7) > 0.01)).toEqual([]);
  expect([land.area.min.x < -200, land.area.max.x > 500]).toEqual([true, true]);
});

test("a road alone has a board, which is level under it and bears nothing on it", () => {
  const road = roadOf([quad([1000, 0, 500], 400, 30), quad([1400, 0, 700], -400, 30)]);
  const { land, plan, plants } = landOf(trackOf(), false, {}, [road]);
  expect(land.area.containsBox(plan.paving.bounds)).toBe(true);
  expect(plan.paving.places.filter(({ x, z }) => land.levelAt(x, z) !== -0.7)).toEqual([]);
  expect(plants().length).toBeGreaterThan(100);
  expect(plants().filter((place) => plan.paving.near(place, 10).length > 0)).toEqual([]);
});

test("an empty layout is a level meadow on a board that reaches beyond it", () => {
  const { land } = landOf(trackOf(), true);
  expect([-80, 0, 80].flatMap((x) => [-50, 50].map((z) => land.levelAt(x, z)))).toEqual(Array(6).fill(-0.7));
  expect(land.area.containsPoint(new Vector3(120, 0, -120))).toBe(true);
});

test("a vast layout has a bounded number of trees, all near the line", () => {
  const { plan, plants } = landOf(trackOf(edge("north", 50_000), edge("south", 50_000, 0, [0, 0, 30_000])));
  expect(plants().length).toBeGreaterThan(300);
  expect(plants().length).toBeLessThan(4000);
  expect(plants().every((place) => plan.near(place, 60).length > 0)).toBe(true);
});
