import { expect, test } from "vitest";
import { around } from "../geometry/extent";
import type { Vector } from "../geometry/vector";
import { type Area, AreaChooser, NO_AREA, type Wish } from "./area";

/** A server that refuses any area wider than `widest`. */
function watching(widest: number, area: Area = NO_AREA) {
  const line = {
    area,
    asked: 0,
    async send({ area }: { area: Area }) {
      line.asked++;
      if (!area || Number(area[2]) - Number(area[0]) > widest) return { code: "area_required", detail: "" };
      line.area = area;
      return undefined;
    },
  };
  const chooser = new AreaChooser(line);
  /** Gives how many commands it took. */
  const look = async (x: number, reach: number, more: Partial<Wish> = {}, beats = 30) => {
    const middle: Vector = [x, 0, 0];
    line.asked = 0;
    for (let beat = 0; beat < beats; beat++) {
      await chooser.pursue({ isWhole: false, sight: { extent: around(middle, reach), middle }, held: [], ...more });
    }
    return line.asked;
  };
  const has = (x: number) => Number(line.area?.[0]) <= x && x <= Number(line.area?.[2]);
  return { chooser, look, has };
}

test("a small layout is never given an area, unless it has been refused whole", async () => {
  expect(await watching(5000, null).look(0, 100, { isWhole: true })).toBe(0);
  const { look, has } = watching(5000);
  expect([await look(0, 100, { isWhole: true }), has(0)]).toEqual([2, true]);
});

test("an area stands until the view leaves it, or needs much less", async () => {
  const { look, has } = watching(50_000);
  expect([await look(0, 1000), await look(250, 1000), await look(0, 700)]).toEqual([1, 0, 0]);
  expect([await look(400, 1000), has(1400)]).toEqual([1, true]);
  expect([await look(400, 200), has(1400)]).toEqual([1, false]);
});

test("too wide a view is narrowed about its middle, which it then follows", async () => {
  const { chooser, look, has } = watching(2000);
  expect(await look(0, 20_000)).toBeLessThan(8);
  expect([chooser.isNarrowed, has(0), has(1500)]).toEqual([true, true, false]);
  await look(1500, 20_000);
  expect([has(0), has(1500)]).toEqual([false, true]);
  await look(1500, 300);
  expect(chooser.isNarrowed).toBe(false);
});

test("a view that is zoomed in is shown whole, even by a little or in the middle of a search", async () => {
  for (const beats of [1, 30]) {
    const { chooser, look } = watching(2000);
    await look(0, 1000, {}, beats);
    await look(0, 700);
    expect(chooser.isNarrowed).toBe(false);
  }
});

test("what the member drives is kept, at the cost of the view if need be", async () => {
  const { chooser, look, has } = watching(5000);
  const held: Vector[] = [[3000, 0, 0]];
  await look(0, 200, { held });
  expect([chooser.isNarrowed, has(0), has(3000)]).toEqual([false, true, true]);
  await look(-9000, 200, { held: [...held, [20_000, 0, 0]] });
  expect([chooser.isNarrowed, has(-9000), has(3000)]).toEqual([true, false, true]);
});

test("when even the least is refused it stops asking, until the view moves", async () => {
  const { chooser, look } = watching(0);
  expect([await look(0, 200), await look(0, 200), chooser.isNarrowed]).toEqual([2, 0, true]);
  expect(await look(5000, 200)).toBe(2);
});
